//! A JavaScript function as an [`Llm`]. Requests go out as events and replies come back by id, so no promise is awaited here.

use std::sync::{
    Arc,
    atomic::{AtomicU32, AtomicUsize, Ordering},
};

use dashmap::DashMap;
use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::llm::{Failure, Limits, Llm, Reply, Request, Usage, wait_in_headers};

/// Sends one event to JavaScript.
pub(super) type Emit = Arc<dyn Fn(Value) + Send + Sync>;

/// The requests of one operation that wait for JavaScript's answer.
#[derive(Default)]
pub struct Replies {
    last_id: AtomicU32,
    waiting: DashMap<u32, oneshot::Sender<Value>>,
}

impl Replies {
    /// Takes the JSON `{text, usage, isCutOff}` or `{error, status, headers}` that answers request `id`.
    /// An answer to a request that was given up is dropped.
    pub fn deliver(&self, id: u32, reply: &str) {
        if let Some((_, sender)) = self.waiting.remove(&id) {
            let _ = sender.send(serde_json::from_str(reply).unwrap_or_default());
        }
    }
}

/// The host's model. A host that knows its window, or has one cap for many runs, sets `llm_context_window` and
/// `llm_max_tokens` in the project's config.
pub struct Callback {
    emit: Emit,
    replies: Arc<Replies>,
    spent: AtomicUsize,
}

impl Callback {
    /// A model that sends each request as the event `{id, llm}`, and takes the answer from `replies`.
    /// The event `{id, isGivenUp}` says that nobody waits for that answer any more.
    pub fn new(emit: Emit, replies: Arc<Replies>) -> Self {
        Self { emit, replies, spent: AtomicUsize::new(0) }
    }

    /// The tokens that its runs have spent, those that failed or were aborted included.
    pub fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed)
    }
}

impl Llm for Callback {
    fn complete<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(async move {
            let id = self.replies.last_id.fetch_add(1, Ordering::Relaxed);
            let (sender, receiver) = oneshot::channel();
            self.replies.waiting.insert(id, sender);
            let _waiting = Waiting { callback: self, id };
            (self.emit)(json!({ "id": id, "llm": request }));
            outcome(&receiver.await.unwrap_or_default())
        })
    }

    fn limits(&self) -> Limits {
        Limits::default()
    }

    fn note_usage(&self, usage: &Usage) {
        self.spent.fetch_add(usage.tokens(), Ordering::Relaxed);
    }
}

/// A request that has gone out. If it is dropped unanswered, JavaScript is told to end the call, which would
/// otherwise go on being billed, or hold a local server's only slot.
struct Waiting<'a> {
    callback: &'a Callback,
    id: u32,
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        if self.callback.replies.waiting.remove(&self.id).is_some() {
            (self.callback.emit)(json!({ "id": self.id, "isGivenUp": true }));
        }
    }
}

/// Anything that is neither a failure nor text is an empty reply.
fn outcome(answer: &Value) -> Result<Reply, Failure> {
    if let Some(message) = answer["error"].as_str() {
        let status = answer["status"].as_u64().and_then(|status| u16::try_from(status).ok());
        let wait = wait_in_headers(|name| answer["headers"][name].as_str());
        return Err(Failure::classify(status, message, wait));
    }
    // A callback often hands on its SDK's usage as it is.
    let tokens =
        |names: [&str; 5]| names.into_iter().find_map(|name| answer["usage"][name].as_u64()?.try_into().ok());
    Ok(Reply {
        text: answer["text"].as_str().unwrap_or_default().to_owned(),
        is_cut_off: answer["isCutOff"] == true,
        input_tokens: tokens(["inputTokens", "input", "input_tokens", "promptTokens", "prompt_tokens"]),
        output_tokens: tokens([
            "outputTokens",
            "output",
            "output_tokens",
            "completionTokens",
            "completion_tokens",
        ]),
    })
}

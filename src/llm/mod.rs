//! The one way to a language model: the [`Llm`] trait, its limiter and the HTTP providers.

mod client;
mod failure;
mod http;
mod limiter;
mod protocol;
mod provider;
mod wait;

use std::time::Duration;

pub use failure::{Failure, FailureKind};
use futures_util::future::BoxFuture;
pub use limiter::Limiter;
pub use provider::{connect, limits_of};
use serde::Serialize;
use ts_rs::TS;
pub use wait::in_headers as wait_in_headers;

use crate::text;

/// A model that completes prompts. Reach it through [`call`].
pub trait Llm: Send + Sync {
    /// Makes one call. Dropping the future gives the call up.
    fn complete<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Reply, Failure>>;

    /// What the model and its server can take.
    fn limits(&self) -> Limits;

    /// Hears what a run spent, even one that fails and so has no result to say it in.
    fn note_usage(&self, _usage: &Usage) {}
}

/// Makes one call. Every request passes here, so this is where credentials are taken out.
pub async fn call(llm: &dyn Llm, request: &Request, timeout: Duration) -> Result<Reply, Failure> {
    let redacted = |text: &String| text::redact(text).into_owned();
    let request = Request {
        system: redacted(&request.system),
        prompt: redacted(&request.prompt),
        items: request.items.iter().map(redacted).collect(),
        max_tokens: request.max_tokens,
    };
    tokio::time::timeout(timeout, llm.complete(&request)).await.unwrap_or_else(|_| {
        Err(Failure::new(FailureKind::TimedOut, &format!("timed out: no reply in {timeout:?}")))
    })
}

/// What a model and its server can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The context window in tokens, prompt and reply together.
    pub window: usize,
    /// How many calls may run at once.
    pub concurrency: usize,
    /// How long one call may take.
    pub timeout: Duration,
}

impl Limits {
    /// For a server on the user's own hardware. Ollama drops the start of an oversized prompt without a word, so
    /// its smallest window is assumed.
    pub const LOCAL: Self = Self { window: 4096, concurrency: 1, timeout: Duration::from_secs(600) };
}

impl Default for Limits {
    /// Safe for any hosted model.
    fn default() -> Self {
        Self { window: 32_000, concurrency: 4, timeout: Duration::from_secs(180) }
    }
}

/// One call to a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LlmRequest")]
pub struct Request {
    /// The system prompt.
    pub system: String,
    /// The user message.
    pub prompt: String,
    /// The ids that the prompt asks about. The reply has one line for each: `<id>: <text>`.
    pub items: Vec<String>,
    /// The most tokens that the reply may take, reasoning included.
    pub max_tokens: usize,
}

/// What a model answered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// The text, which may be empty or useless.
    pub text: String,
    /// Whether it ran out of room, so that its last line is incomplete.
    pub is_cut_off: bool,
    /// The prompt's tokens, if the provider counted them.
    pub input_tokens: Option<usize>,
    /// The reply's tokens, if the provider counted them.
    pub output_tokens: Option<usize>,
}

/// What a run spent on a model, or in a dry run would spend.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Calls made, failed ones included.
    pub calls: usize,
    /// Tokens sent: the provider's count, or else four characters a token.
    pub input_tokens: usize,
    /// Tokens received, counted in the same way.
    pub output_tokens: usize,
    /// Files and directories that the model summarized.
    pub summarized: usize,
    /// Summaries that were paid for earlier and taken from the user's store.
    pub reused: usize,
    /// Summaries that were asked for and are left undone.
    pub owed: usize,
    /// Why some are left undone, and how to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub notice: Option<String>,
}

impl Usage {
    /// The tokens that count against the cap.
    pub fn tokens(&self) -> usize {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

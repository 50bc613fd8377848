//! The addon's exports: the only module that knows napi.
//!
//! Each call runs on a thread of its own and reports through one stream of JSON events, so the event loop is
//! never held and no promise or error object crosses the boundary. `lib/call.js` is the other end.

#[cfg(unix)]
mod exec;
mod pi;

use std::{path::PathBuf, sync::Arc, thread};

use napi::{
    Status,
    threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode},
};
use napi_derive::napi;
use serde_json::{Value, json};

use super::{
    callback::{Callback, Emit, Replies},
    error_json, silence_panics,
};
use crate::{
    error::{Error, Result, catch_panic},
    model::Control,
    parser,
    project::{Arguments, Project, Request, STACK_BYTES},
};

/// A running operation.
#[napi]
pub struct Call {
    control: Control,
    replies: Arc<Replies>,
}

#[napi]
impl Call {
    /// Asks the operation to stop.
    #[napi]
    pub fn abort(&self) {
        self.control.abort();
    }

    /// Answers the model request `id`.
    #[napi(catch_unwind)]
    pub fn reply(&self, id: u32, reply: String) {
        self.replies.deliver(id, &reply);
    }
}

/// JavaScript holds a call until its last event. If one is dropped sooner, its `Worker` has ended, and no reply
/// will ever arrive.
impl Drop for Call {
    fn drop(&mut self) {
        self.control.abort();
    }
}

/// Starts `operation`. `on_event` gets `progress` and `llm` events, and last one `result` or `error`.
#[napi(catch_unwind)]
pub fn start(
    operation: String,
    options: String,
    on_event: ThreadsafeFunction<String, (), String, Status, false>,
) -> Call {
    spawn(on_event, move |emit, control, replies| {
        let mut arguments = Arguments(
            serde_json::from_str(&options).map_err(|error| Error::Usage(format!("options: {error}")))?,
        );
        let root: Option<PathBuf> = arguments.take("root", "a path")?;
        let has_llm = arguments.take("llm", "a function")?.unwrap_or(false);
        let llm = has_llm.then(|| Arc::new(Callback::new(emit.clone(), replies)) as _);
        let wants_progress = arguments.take("onProgress", "a function")?.unwrap_or(false);
        let request = Request::parse(&operation, &mut arguments)?;
        let control = if wants_progress { with_progress_events(control, emit) } else { control };
        Ok(Project { control, llm, ..Project::open(root.as_deref(), &arguments.0)? }.run(&request)?.json)
    })
}

/// Names the executable that files are parsed in.
#[napi(catch_unwind)]
pub fn set_executable(path: String) {
    parser::set_executable(path.into());
}

fn with_progress_events(control: Control, emit: Emit) -> Control {
    control.with_progress(move |progress| emit(json!({ "progress": progress })))
}

/// Runs `work` on a new thread, and ends the stream of events with its outcome.
fn spawn(
    on_event: ThreadsafeFunction<String, (), String, Status, false>,
    work: impl FnOnce(Emit, Control, Arc<Replies>) -> Result<Value> + Send + 'static,
) -> Call {
    silence_panics();
    let emit: Emit = Arc::new(move |event| {
        on_event.call(event.to_string(), ThreadsafeFunctionCallMode::NonBlocking);
    });
    let call = Call { control: Control::default(), replies: Arc::default() };
    let (events, control, replies) = (emit.clone(), call.control.clone(), call.replies.clone());
    let outcome = |result: Result<Value>| match result {
        Ok(result) => Value::from_iter([("result", result)]),
        Err(error) => error_json(&error),
    };
    let run = move || events(outcome(catch_panic(|| work(events.clone(), control, replies))));
    if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        emit(outcome(Err(Error::Limit(format!("no thread could be started: {error}")))));
    }
    call
}

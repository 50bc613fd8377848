//! The Pi session as JavaScript holds it. `lib/pi-session.js` is the other end.

use std::sync::Arc;

use napi::{Status, threadsafe_function::ThreadsafeFunction};
use napi_derive::napi;
use serde_json::json;

use super::{Call, spawn, with_progress_events};
use crate::{
    error::Error,
    hosts::{
        callback::Callback,
        pi::{Link, Session},
    },
};

/// One Pi session.
#[napi]
#[derive(Default)]
pub struct PiSession {
    session: Arc<Session>,
}

#[napi]
impl PiSession {
    /// A session that has seen no event.
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Hands over the JSON `event`. The result that `on_event` gets last holds the actions to carry out.
    #[napi(catch_unwind)]
    pub fn handle(
        &self,
        event: String,
        on_event: ThreadsafeFunction<String, (), String, Status, false>,
    ) -> Call {
        let session = self.session.clone();
        spawn(on_event, move |emit, control, replies| {
            let event =
                serde_json::from_str(&event).map_err(|error| Error::Internal(format!("event: {error}")))?;
            let llm = Arc::new(Callback::new(emit.clone(), replies));
            let control = with_progress_events(control, emit);
            Ok(json!(session.handle(event, &Link { control, llm })))
        })
    }
}

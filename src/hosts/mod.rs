//! The ways in. Each converts, calls the facade and converts back.

mod agents;
mod callback;
mod cli;
mod executable;
mod hook;
mod mcp;
mod node;
mod pi;
mod setup;
mod unasked;
mod view;

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use serde_json::{Value, json};

use crate::error::Error;
pub use agents::{Agent, Moment};
pub use executable::run_executable;
pub use hook::HookEvent;

/// A panic reaches the caller as an error, so it must not also print over the host's terminal.
/// `PI_MAP_DEBUG` lets it print. In the addon, the hook belongs to its own copy of the standard library.
fn silence_panics() {
    static SILENCE: Once = Once::new();
    if std::env::var_os("PI_MAP_DEBUG").is_none() {
        SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    }
}

/// A failure as `--json` prints it and as JavaScript gets it.
fn error_json(error: &Error) -> Value {
    json!({ "error": { "code": error.code(), "message": error.to_string() } })
}

/// Ignores poisoning: the panic has been reported by then, and the host must go on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

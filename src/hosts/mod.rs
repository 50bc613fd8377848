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

pub use agents::{Agent, Moment};
pub use executable::run_executable;
pub use hook::HookEvent;

/// A panic reaches the caller as an error, so it must not also print over the host's terminal.
/// `PI_MAP_DEBUG` lets it print. In the addon, the hook belongs to its own copy of the standard library.
fn silence_panics() {
    static SILENCE: std::sync::Once = std::sync::Once::new();
    if std::env::var_os("PI_MAP_DEBUG").is_none() {
        SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    }
}

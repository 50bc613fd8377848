//! Runs [`crate::extract`] in child processes, so that no file can crash, exhaust or hold up the host.
//!
//! The host's side is [`Pool`], and the child's is [`serve`]. A child takes one file at a time, so the culprit
//! of its death is always known. `docs/parsers.md` has the limits and what users see.

mod allocator;
mod child;
#[cfg(unix)]
mod crash;
mod limits;
mod pool;
mod process;
mod protocol;
mod watchdog;

pub use allocator::{CountingAllocator, release_memory};
pub use child::serve;
pub use pool::Pool;
pub use process::set_executable;
pub use protocol::CHILD_ARGUMENT;

//! Model-written prose: what is sent, what it costs, what comes back and where it is kept.
//!
//! Maps read it only through [`Summaries`]. [`Update`] is the only writer.

mod details;
mod item;
mod key;
mod lines;
mod outline;
mod plan;
mod prompt;
mod reply;
mod reply_store;
mod scheduler;
mod summaries;
mod summary;
mod update;

pub use item::{Item, items};
pub use lines::{MAX_SUMMARIES_BYTES, SUMMARIES_FILE, SUMMARIES_OPENING};
pub use reply::parse as parse_reply;
pub use reply_store::folder as reply_store_folder;
pub use scheduler::Scheduler;
pub use summaries::{DirectoryText, FileText, Summaries};
pub use summary::Summary;
pub use update::Update;

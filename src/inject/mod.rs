//! What an agent is told without asking: the block of maps, where it goes, and the words around it.

mod block;
mod brief;
mod broken;
mod budget;
mod changes;
mod digest;
mod entries;
mod guard;
mod intent;
mod pages;
mod payload;
pub mod wording;

pub use block::Block;
pub use broken::broken_note;
pub use budget::{Budget, BudgetSource};
pub use changes::{Changes, Note, Versions};
pub use entries::Entry;
pub use guard::{Cause, Delivery, has_bypass};
pub use intent::{Intent, own_text};
pub use pages::{Page, Style};
pub use payload::{DIGEST_BLOCK_TOKENS, END_MARKER, InjectionPayload, Preamble, START_MARKER};
pub use wording::Upkeep;

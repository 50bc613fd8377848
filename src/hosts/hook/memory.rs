//! What one session's hooks know between them.

use serde::{Deserialize, Serialize};

use crate::{hosts::unasked::Edits, store::SessionFile, text};

/// The latest part of what was said is kept, and the start of any one message.
const MAX_SAID_BYTES: usize = 200_000;
const MAX_MESSAGE_BYTES: usize = 20_000;

/// Whether the agent's context has the block.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum BlockState {
    /// The session's start was not seen. No block is sent then, or an unwritable cache would cause one on every event.
    #[default]
    Unknown,
    /// It goes with the next output that has room.
    Owed,
    Sent,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    pub block: BlockState,
    /// The prompts and bundles that the model still sees, without secrets.
    pub said: String,
    /// How far the transcript has been searched for a compaction.
    pub searched: Option<u64>,
    pub edits: Edits,
}

impl Memory {
    pub fn load(file: &mut SessionFile) -> Self {
        file.read().and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
    }

    /// Writes it down, if need be without the edits, which may hold many large files.
    pub fn save(mut self, file: &mut SessionFile) {
        let mut write = |memory: &Self| postcard::to_stdvec(memory).is_ok_and(|bytes| file.write(&bytes));
        if !write(&self) {
            self.edits = Edits::default();
            write(&self);
        }
    }

    /// Notes that the model has seen `message`.
    pub fn record(&mut self, message: &str) {
        self.said += &text::redact(&message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]);
        self.said.push('\n');
        self.said.drain(..self.said.ceil_char_boundary(self.said.len().saturating_sub(MAX_SAID_BYTES)));
    }

    /// Notes that the model has lost all that we told it.
    pub fn forget(&mut self) {
        (self.block, self.said) = (BlockState::Owed, String::new());
    }
}

//! What set-up found, so that removal can put it back to the byte. It holds no copy of the user's settings.

use std::{
    collections::BTreeMap,
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use xxhash_rust::xxh3::xxh3_64;

use super::launcher::ORIGIN;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Receipt {
    about: String,
    /// The folders that were missing.
    pub folders: Vec<PathBuf>,
    /// By file of the user's.
    pub settings: BTreeMap<PathBuf, Undo>,
}

/// The way back from a text that we wrote.
#[derive(Serialize, Deserialize)]
pub(super) struct Undo {
    hash: String,
    /// The text before, or `None` if there was no file.
    pieces: Option<Vec<Piece>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    Kept(Range<usize>),
    Replaced(Vec<u8>),
}

impl Receipt {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join("undo.json")
    }

    /// The one in `folder`. Without it, our entries can still be taken out.
    pub fn read(folder: &Path) -> Self {
        let found = fs::read(Self::path(folder)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { about: format!("{ORIGIN}, for its --remove."), ..found.unwrap_or_default() }
    }

    pub fn text(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }
}

impl Undo {
    pub fn new(before: Option<&str>, after: &str) -> Self {
        let pieces = before.map(|before| {
            let steps = similar::capture_diff_slices(Algorithm::Myers, before.as_bytes(), after.as_bytes());
            let piece = |step: &similar::DiffOp| match step.tag() {
                DiffTag::Equal => Some(Piece::Kept(step.new_range())),
                DiffTag::Insert => None,
                DiffTag::Delete | DiffTag::Replace => {
                    Some(Piece::Replaced(before.as_bytes()[step.old_range()].to_vec()))
                }
            };
            steps.iter().filter_map(piece).collect()
        });
        Self { hash: hash(after), pieces }
    }

    /// What the file held before, which may be nothing at all, if its `text` is still as we wrote it.
    pub fn apply(&self, text: &str) -> Option<Option<String>> {
        if hash(text) != self.hash {
            return None;
        }
        let Some(pieces) = &self.pieces else { return Some(None) };
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Kept(range) => text.as_bytes().get(range.clone()),
            Piece::Replaced(bytes) => Some(&bytes[..]),
        });
        String::from_utf8(parts.collect::<Option<Vec<_>>>()?.concat()).ok().map(Some)
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

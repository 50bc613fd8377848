//! The two files of a pair: how they read, how they are read back, and what they are called.

mod entries;
mod parse;

mod render;

pub use entries::fit_files;
pub use parse::{Parsed, declared_directory, is_ours, parse};

pub use render::{Framing, PROTOCOL, TRUST_BOUNDARY, render, render_framed};

use crate::{
    model::{INDEX_FILE, MAP_FILE, MIRROR, Pair},
    text::path,
};

/// A pair's file that is larger than this is not ours, and is not read.
pub const MAX_ARTIFACT_BYTES: u64 = 64 << 20;

/// Where `project-map view` puts its page by default.
pub const VIEW_FILE: &str = ".pi-map/view.html";

/// One of a pair's two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It says where to go next.
    Index,
    /// It says what is in the directory.
    Map,
}

impl Side {
    /// The index, then the map.
    pub const BOTH: [Self; 2] = [Self::Index, Self::Map];

    /// This side's path in `pair`.
    pub fn of(self, pair: &Pair) -> &str {
        match self {
            Self::Index => &pair.index,
            Self::Map => &pair.map,
        }
    }

    /// Its sections, in their fixed order.
    fn sections(self) -> [&'static str; 7] {
        match self {
            Self::Index => ["role", "parent", "children", "files", "links", "workflows", "dirty"],
            Self::Map => ["role", "files", "arch", "tags", "symbols", "workflows", "dirty"],
        }
    }
}

/// The two places where a root pair may be.
pub fn root_pairs() -> [Pair; 2] {
    ["", MIRROR].map(pair_in)
}

/// The two files of a pair that lies in `directory`.
pub fn pair_in(directory: &str) -> Pair {
    Pair { index: path::join(directory, INDEX_FILE), map: path::join(directory, MAP_FILE) }
}

/// The directory that a pair's `file` describes, going by where it lies.
pub fn directory_of(file: &str) -> &str {
    path::strip(path::parent(file), MIRROR).unwrap_or(path::parent(file))
}

/// Whether a file with this `start` is a page that `project-map view` drew.
pub fn is_picture(start: &str) -> bool {
    ["<title>Project map</title>", "require-trusted-types-for 'script'"]
        .iter()
        .all(|sign| start.contains(sign))
}

//! The ways in which the pairs on disk can be wrong.

use serde::Serialize;
use ts_rs::TS;

use crate::text::{self, path};

/// What sort of fault a [`Discrepancy`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DiscrepancyKind {
    /// A pair's file is not there, or a file is not in its map.
    Missing,
    /// A pair, or a line in a map, describes what is gone.
    Orphaned,
    /// A file's exports differ from those in its map.
    StaleSignature,
    /// Model text predates the file's outline.
    Dirty,
    /// A map is out of date.
    StaleMap,
    /// An index is out of date.
    StaleIndex,
    /// A link or a likely file leads nowhere.
    BrokenLink,
    /// Exports or the shape of a directory changed, or a pair is damaged or at odds with itself.
    Structural,
}

/// One way in which the maps are not true.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct Discrepancy {
    /// The file or directory concerned, from the root.
    pub path: String,
    /// What sort of fault it is.
    pub kind: DiscrepancyKind,
    /// What is wrong.
    pub message: String,
}

/// Why a change is structural, weakest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    /// It reaches pairs other than its own and its ancestors' indexes.
    Routing,
    /// A file's exports changed.
    Exports,
    /// Files or directories came or went.
    Shape,
}

impl Shift {
    /// The reason as people read it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Routing => "routing impact",
            Self::Exports => "export change",
            Self::Shape => "directory-shape change",
        }
    }
}

/// What is wrong with the pairs on disk.
#[derive(Default)]
pub struct Diagnosis {
    /// Sorted by path.
    pub discrepancies: Vec<Discrepancy>,
    /// The strongest structural change among them.
    pub shift: Option<Shift>,
}

impl Diagnosis {
    pub(super) fn add(&mut self, kind: DiscrepancyKind, path: &str, message: &str) {
        self.discrepancies.push(Discrepancy {
            path: path::display(path).to_owned(),
            kind,
            message: message.to_owned(),
        });
    }

    pub(super) fn structural(&mut self, path: &str, shift: Shift) {
        self.add(DiscrepancyKind::Structural, path, shift.reason());
        self.shift = self.shift.max(Some(shift));
    }

    pub(super) fn broken_link(&mut self, file: &str, link: &str) {
        self.add(DiscrepancyKind::BrokenLink, file, &format!("{} does not exist", shown(link)));
    }
}

/// A path that was read from an artifact, made fit for a message.
pub(super) fn shown(path: &str) -> String {
    text::quote(&text::shorten(path, 200)).into_owned()
}

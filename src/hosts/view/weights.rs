//! How much room each file and directory takes.

use crate::{
    model::{File, FileKind},
    snapshot::Snapshot,
};

/// A tile's area is its lines, but an empty file still shows, and a lock file does not hide the code.
const MIN_WEIGHT: u32 = 12;
const MAX_BACKGROUND_WEIGHT: u32 = 600;

/// Tests and docs often outweigh the product, so source is enlarged until it has this many times their room.
const SOURCE_LEAD: u64 = 2;
/// A project that is nearly all docs should still look so.
const MAX_SOURCE_SCALE: u64 = 6;

pub(super) struct Weights {
    /// The files', then the folders'.
    pub of_nodes: Vec<u64>,
    /// How many times the room of any other line a line of source takes.
    pub source_scale: u64,
}

impl Weights {
    pub fn new(snapshot: &Snapshot) -> Self {
        let total = |of_source: bool| -> u64 {
            let mapped = (0..snapshot.folders.len()).filter(|&id| snapshot.folders[id].is_mapped());
            let files = mapped.flat_map(|id| snapshot.files_in(id));
            files.filter(|file| (file.kind == FileKind::Source) == of_source).map(weight).sum()
        };
        let source_scale =
            (total(false) * SOURCE_LEAD).checked_div(total(true)).unwrap_or(1).clamp(1, MAX_SOURCE_SCALE);
        let scaled =
            |file: &File| weight(file) * if file.kind == FileKind::Source { source_scale } else { 1 };
        let first_folder = snapshot.files.len();
        let mut of_nodes: Vec<_> =
            snapshot.files.iter().map(scaled).chain(snapshot.folders.iter().map(|_| 0)).collect();
        for (id, folder) in snapshot.folders.iter().enumerate().rev() {
            let children = folder.children.iter().map(|child| first_folder + child);
            let sum: u64 = children.chain(folder.files.iter().copied()).map(|child| of_nodes[child]).sum();
            of_nodes[first_folder + id] =
                if folder.is_mapped() { sum } else { sum.min(MAX_BACKGROUND_WEIGHT.into()) };
        }
        Self { of_nodes, source_scale }
    }
}

fn weight(file: &File) -> u64 {
    let is_background = matches!(file.kind, FileKind::Config | FileKind::Generated | FileKind::Vendored)
        || file.facts.language.is_none() && file.kind != FileKind::Docs;
    file.facts.lines.clamp(MIN_WEIGHT, if is_background { MAX_BACKGROUND_WEIGHT } else { u32::MAX }).into()
}

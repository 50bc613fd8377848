//! Committed maps in a checkout that lacks part of the project: a sparse one, or one without its submodules.
//!
//! Any pair may draw on the absent files, so a difference proves nothing, unless it is in a map's own list of files.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Maps, Plan, pair_check::own_file_faults, plan::Write};
use crate::{artifact, git::Tracked, model::MIRROR, text::path};

impl Plan<'_> {
    /// Leaves alone the committed pairs that are not certainly wrong, or that cannot be rebuilt without the `absent`
    /// paths.
    pub fn spare_committed(&mut self, root: &Path, tracked: &Tracked, absent: &[String], maps: &Maps) {
        let sources = absent.iter().filter(|file| !path::name(file).starts_with(MIRROR));
        let incomplete: FxHashSet<_> = sources.flat_map(|file| path::ancestors(file)).collect();
        let submodules: Vec<_> = absent.iter().filter_map(|file| file.strip_suffix("/.git")).collect();
        let is_unknown = |directory: &str| {
            incomplete.contains(directory)
                || submodules.iter().any(|top| path::strip(directory, top).is_some())
        };
        let is_safe = |write: &Write| {
            !tracked.has_file(write.file())
                || !is_unknown(&write.model.dir) && !own_file_faults(root, maps, write.model).is_empty()
        };
        (self.writes, self.withheld) = self.writes.iter().partition(|write| is_safe(write));
        // In a folder that is partly here, a file that seems to be gone may only be absent.
        let partly_here: FxHashSet<_> = absent.iter().map(|file| path::parent(file)).collect();
        self.withheld.retain(|write| !partly_here.contains(write.model.dir.as_str()));
        self.removals.retain(|file| !tracked.has_file(file) || !is_unknown(artifact::directory_of(file)));
        self.markers.retain(|marker| !tracked.has_file(marker.file));
    }
}

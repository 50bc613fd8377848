//! Walks outwards through the import graph.

use std::cmp::Reverse;

use super::result::Dependent;
use crate::{
    graph::Graph,
    model::{File, FileId},
    snapshot::Snapshot,
};

/// Past this many imports, everything reaches everything.
pub(super) const MAX_TEST_DISTANCE: usize = 3;
pub(super) const UNREACHED: usize = usize::MAX;

/// By [`FileId`], the steps from `sources`, which `users` use: as far as `depth`, and as far as tests are looked for.
pub(super) fn distances(
    Snapshot { files, graph, .. }: &Snapshot,
    sources: &[FileId],
    users: Vec<FileId>,
    depth: usize,
) -> Vec<usize> {
    let (mut distances, mut frontier) = (vec![UNREACHED; files.len()], users);
    sources.iter().for_each(|&file| distances[file] = 0);
    for distance in 1..=depth.max(MAX_TEST_DISTANCE) {
        frontier.retain(|&file| {
            let is_new = distances[file] == UNREACHED;
            distances[file] = distances[file].min(distance);
            is_new
        });
        if frontier.is_empty() {
            break;
        }
        frontier = frontier.iter().flat_map(|&file| &graph.dependents[file]).copied().collect();
    }
    distances
}

/// The files within `depth` steps, the nearest first.
pub(super) fn dependents(
    Snapshot { files, graph, .. }: &Snapshot,
    distances: &[usize],
    depth: usize,
) -> Vec<Dependent> {
    let is_reached = |&file: &FileId| (1..=depth.min(UNREACHED - 1)).contains(&distances[file]);
    let mut reached: Vec<_> = (0..files.len()).filter(is_reached).collect();
    reached.sort_unstable_by_key(|&file| (distances[file], rank(files, graph, file)));
    reached
        .into_iter()
        .map(|file| Dependent { path: files[file].path.to_string(), depth: distances[file] as u32 })
        .collect()
}

/// The order in which files are shown: the project's own code first, the most leaned-on first.
pub(super) fn rank(files: &[File], graph: &Graph, file: FileId) -> impl Ord + use<> {
    (files[file].kind, Reverse(graph.importance[file]), file)
}

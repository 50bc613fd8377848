//! Walks outwards through the import graph, to the dependents and the nearest tests.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Dependent, family};
use crate::{
    graph::Graph,
    language,
    model::{File, FileId, FileKind},
    text::path,
};

/// Past this many imports, everything reaches everything.
const MAX_TEST_DISTANCE: u32 = 3;
const UNREACHED: u32 = u32::MAX;
/// Names that say nothing without their directory's, besides those of indexes and entry points.
const GENERIC_STEMS: [&str; 3] = ["base", "tests", "test"];

/// The dependents within `depth` steps and the nearest tests of `sources`, which `direct` use.
pub(super) fn from(
    files: &[File],
    graph: &Graph,
    sources: &[FileId],
    direct: impl Iterator<Item = FileId>,
    depth: u32,
) -> (Vec<Dependent>, Vec<String>) {
    let mut distances = vec![UNREACHED; files.len()];
    sources.iter().for_each(|&file| distances[file] = 0);
    let mut frontier: Vec<_> = direct.collect();
    let mut reached = Vec::new();
    for distance in 1..=depth.max(MAX_TEST_DISTANCE) {
        frontier.retain(|&file| {
            let is_new = distances[file] == UNREACHED;
            distances[file] = distances[file].min(distance);
            is_new
        });
        if frontier.is_empty() {
            break;
        }
        reached.extend(frontier.iter().filter(|_| distance <= depth));
        frontier = frontier.iter().flat_map(|&file| &graph.dependents[file]).copied().collect();
    }
    reached.sort_unstable_by_key(|&file: &FileId| (distances[file], rank(files, graph, file)));
    let dependent = |file: FileId| Dependent { path: files[file].path.to_string(), depth: distances[file] };
    (reached.into_iter().map(dependent).collect(), tests(files, sources, &distances, depth))
}

/// The order in which files are shown: the project's own code first, the most leaned-on first.
pub(super) fn rank(files: &[File], graph: &Graph, file: FileId) -> impl Ord + use<> {
    (files[file].kind, Reverse(graph.importance[file]), file)
}

/// Tests named after a source, and those at the least distance where there are any, or within `depth`.
fn tests(files: &[File], sources: &[FileId], distances: &[u32], depth: u32) -> Vec<String> {
    let source_files = || sources.iter().map(|&file| &files[file]).filter(|file| file.kind != FileKind::Test);
    let subjects: FxHashSet<_> = source_files().map(|file| (family(file), subject(&file.path))).collect();
    let directories: FxHashSet<_> = source_files().map(|file| path::parent(&file.path)).collect();
    let source_words: FxHashSet<_> = source_files().flat_map(|file| words(&file.path)).collect();

    let is_test = |&file: &FileId| files[file].kind == FileKind::Test && files[file].facts.language.is_some();
    let all: Vec<_> = (0..files.len()).filter(is_test).collect();
    let runnable = all.iter().filter(|&&file| is_runnable(&files[file].path) && distances[file] > 0);
    let nearest = runnable.map(|&file| distances[file]).min().unwrap_or_default();
    let limit = nearest.min(MAX_TEST_DISTANCE).max(depth);
    let is_namesake = |file: FileId| {
        let test = &files[file];
        // A test that reaches its subject through a command or a framework has only its place to show for it.
        let is_near = || {
            let directory = path::parent(&test.path);
            directories.contains(directory) || directories.contains(path::parent(directory))
        };
        subjects.contains(&(family(test), subject(&test.path))) && (distances[file] <= 2 || is_near())
    };
    let mut chosen: Vec<_> =
        all.into_iter().filter(|&file| distances[file] <= limit || is_namesake(file)).collect();
    chosen.sort_by_cached_key(|&file| {
        let path = &files[file].path;
        let shared = words(path).filter(|word| source_words.contains(word)).count();
        let is_own = is_namesake(file);
        (!is_runnable(path), !(is_own && distances[file] <= limit), distances[file], !is_own, Reverse(shared))
    });
    chosen.into_iter().map(|file| files[file].path.to_string()).collect()
}

/// Whether a file among the tests is one itself, rather than a helper or a fixture.
fn is_runnable(file: &str) -> bool {
    let stem = path::stem(file);
    language::tested_name(stem).is_some()
        || stem.starts_with("test")
        || language::is_test_name(file) && stem != "conftest"
        || path::extension(file) == "rs"
        || path::name(path::parent(file)) == "__tests__"
}

/// What a source or a test is named after.
fn subject(file: &str) -> &str {
    let stem = path::stem(file);
    let is_generic =
        language::is_index_name(file) || language::is_entry_name(file) || GENERIC_STEMS.contains(&stem);
    let name = if is_generic { path::name(path::parent(file)) } else { stem };
    language::tested_name(name).unwrap_or(name)
}

fn words(file: &str) -> impl Iterator<Item = &str> {
    file.split(['/', '_', '-', '.']).filter(|word| !word.is_empty())
}

//! Picks the tests to run, from the evidence for each and from its name and place.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    evidence::{Evidence, THROUGH_HELPER, USES},
    family,
    reach::{MAX_TEST_DISTANCE, UNREACHED},
    test_files::{is_in_test_folder, is_runnable, subject, words},
};
use crate::{
    model::{File, FileId, FileKind, Language},
    references::Code,
    snapshot::Snapshot,
    text::{path, terms::Term},
};

/// What each sign is worth, on the scale of [`USES`].
const IS_TARGET: f32 = 10.0;
const HAS_INLINE_TESTS: f32 = 3.0;
const NAMED_AFTER: f32 = 4.0;
const NAMED_ALIKE: f32 = 2.0;
const NAMED_AFTER_USER: f32 = 1.5;
const IN_FOLDER: f32 = 1.5;
const BY_DISTANCE: f32 = 1.0;
/// A test that does not use a target itself needs this share of the best one's evidence.
const LEAST_SHARE: f32 = 0.15;
/// A diff gets so many, or one for every two changed files, besides the tests that changed.
const DIFF_TESTS: usize = 5;
/// Of more files than this, the first speak for the rest.
const MAX_FILES: usize = 200;

impl Evidence {
    /// The tests, the likeliest first. Those of a diff are only the likely ones.
    pub fn tests(
        mut self,
        snapshot: &Snapshot,
        code: &Code,
        distances: &[usize],
        depth: usize,
        is_diff: bool,
    ) -> Vec<String> {
        let files = &snapshot.files;
        self.follow_helpers(snapshot, code);
        let sources: Vec<_> = self
            .sources
            .iter()
            .map(|&file| &files[file])
            .filter(|it| it.kind != FileKind::Test && it.facts.language.is_some())
            .collect();

        let named = subjects(sources.iter().copied());
        let users = self.used_by.keys().map(|&file| &files[file]).filter(|it| it.kind == FileKind::Source);
        let (user_count, named_users) = (users.clone().count(), subjects(users));
        let folders: FxHashSet<_> = sources.iter().map(|it| path::parent(&it.path)).collect();
        let source_words: Vec<_> = sources.iter().take(MAX_FILES).map(|it| words(&it.path)).collect();

        let tests: Vec<_> = (0..files.len()).filter(|&file| is_runnable(&files[file])).collect();
        let is_beside = |file: FileId| {
            // The root's folder of tests is that of the whole project.
            let folder = path::parent(&files[file].path);
            let outer =
                Some(path::parent(folder)).filter(|it| !it.is_empty() && is_in_test_folder(&files[file]));
            folders.contains(folder) || outer.is_some_and(|it| folders.contains(it))
        };
        let beside = tests.iter().filter(|&&file| is_beside(file)).count() as f32;
        let mut at_distance = [0f32; MAX_TEST_DISTANCE + 1];
        tests
            .iter()
            .filter(|&&file| distances[file] <= MAX_TEST_DISTANCE)
            .for_each(|&file| at_distance[distances[file]] += 1.0);
        // Tests are listed as far as the nearest one lies, even if that is past `depth`.
        let nearest = tests
            .iter()
            .map(|&file| distances[file])
            .filter(|&it| it > 0)
            .min()
            .unwrap_or(0)
            .min(MAX_TEST_DISTANCE)
            .max(depth);
        let judge = |file: FileId| {
            let (test, distance) = (&files[file], distances[file]);
            let own = (family(test), subject(&test.path));
            let is_namesake = named.contains(&own);
            let imports_source =
                || self.sources.iter().any(|&it| snapshot.graph.dependents[it].contains(&file));
            let is_reached = distance != UNREACHED || is_beside(file) || self.used_by.contains_key(&file);
            if !is_reached && !is_namesake && !is_diff {
                return None;
            }
            let likeness = likeness(&words(&test.path), &source_words);
            let signs = [
                (self.sources.contains(&file), IS_TARGET),
                (is_namesake, NAMED_AFTER * if is_reached { 0.5 + likeness / 2.0 } else { likeness }),
                (named_users.contains(&own), NAMED_AFTER_USER / (user_count as f32).sqrt()),
                (is_beside(file), IN_FOLDER / beside.sqrt()),
                (
                    distance > 0 && distance <= MAX_TEST_DISTANCE,
                    BY_DISTANCE / distance as f32 / at_distance.get(distance).map_or(1.0, |it| it.sqrt()),
                ),
                (true, NAMED_ALIKE * likeness * likeness * if is_reached { 1.0 } else { 0.5 }),
            ];
            let used = self.used_by.get(&file).copied().unwrap_or_default();
            let score = used + signs.iter().filter(|(holds, _)| *holds).map(|(_, worth)| worth).sum::<f32>();
            let is_listed = distance <= nearest
                || is_namesake && (distance <= 2 || is_beside(file) || likeness > 0.6 || imports_source())
                || is_beside(file) && beside <= 3.0
                || used >= THROUGH_HELPER / 4.0;
            (is_listed || is_diff && (is_reached || likeness > 0.4)).then_some((file, score))
        };
        let inline = self
            .sources
            .iter()
            .take(MAX_FILES)
            .filter(|&&file| has_inline_tests(code, file))
            .map(|&file| (file, HAS_INLINE_TESTS));
        let mut chosen: Vec<_> = tests.iter().copied().filter_map(judge).chain(inline).collect();
        chosen.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let changed = chosen.iter().filter(|(file, _)| self.sources.contains(file)).count();
        let best =
            chosen.iter().find(|(file, _)| !self.sources.contains(file)).map_or(0.0, |&(_, score)| score);
        let is_user = |file: FileId| (1..=depth).contains(&distances[file]);
        chosen.retain(|&(file, score)| {
            score >= best.min(NAMED_AFTER + USES) * LEAST_SHARE || is_user(file) || is_diff
        });
        chosen.truncate(if is_diff { changed + DIFF_TESTS.max(sources.len() / 2) } else { usize::MAX });
        chosen.into_iter().map(|(file, _)| files[file].path.to_string()).collect()
    }
}

/// What each of `files` is named after, with its family of languages.
fn subjects<'f>(files: impl Iterator<Item = &'f File>) -> FxHashSet<(Option<Language>, String)> {
    files.map(|it| (family(it), subject(&it.path))).collect()
}

/// From 0 to 1, the largest share of words that `own` has in common with one of `others`.
fn likeness(own: &BTreeSet<Term>, others: &[BTreeSet<Term>]) -> f32 {
    let share = |other: &BTreeSet<Term>| {
        other.intersection(own).count() as f32 / other.union(own).count().max(1) as f32
    };
    others.iter().map(share).fold(0.0, f32::max)
}

/// Whether `file` is Rust source with a module of tests.
fn has_inline_tests(code: &Code, file: FileId) -> bool {
    let File { facts, kind, .. } = &code.files[file];
    let is_module = |name| code.named_in(file, name).any(|(_, it)| it.symbol.kind.is_type());
    facts.language == Some(Language::Rust)
        && *kind != FileKind::Test
        && (is_module("tests") || is_module("test"))
}

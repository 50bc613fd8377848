//! Picks the tests to run, by adding up the evidence for each.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::reach::{MAX_TEST_DISTANCE, UNREACHED};
use crate::{
    extract::keys::Space,
    language,
    model::{File, FileId, FileKind, Language},
    references::{Code, Declaration, SymbolId, Use},
    snapshot::Snapshot,
    text::{self, path},
};

/// What each sort of evidence is worth. That of a use is shared among the tests that have one.
const IS_TARGET: f32 = 10.0;
const HAS_INLINE_TESTS: f32 = 3.0;
const NAMED_AFTER: f32 = 4.0;
const NAMED_ALIKE: f32 = 2.0;
const NAMED_AFTER_USER: f32 = 1.5;
const USES: f32 = 3.0;
const MAY_USE: f32 = 1.0;
const THROUGH_HELPER: f32 = 1.5;
const IN_FOLDER: f32 = 1.5;
const CHANGED_TOGETHER: f32 = 4.0;
const CHANGED_LATELY: f32 = 1.5;
const SAYS_NAME: f32 = 1.0;
const NAMED_AFTER_SYMBOL: f32 = 2.0;
const SAYS_CALLER: f32 = 1.5;
const BY_DISTANCE: f32 = 1.0;
/// A test that does not use a target itself needs this share of the best one's evidence.
const LEAST_SHARE: f32 = 0.15;
/// A diff gets so many, or one for every two changed files, besides the tests that changed.
const DIFF_TESTS: usize = 5;
/// Of more files than this, the first speak for the rest.
const MAX_FILES: usize = 200;
/// A helper's uses are followed for so many of its functions.
const MAX_HELPERS: usize = 30;
/// Names that say nothing without their directory's, besides those of indexes and entry points.
const GENERIC_STEMS: [&str; 3] = ["base", "tests", "test"];

#[derive(Default)]
pub(super) struct Evidence {
    /// The files that hold the targets.
    sources: BTreeSet<FileId>,
    /// What uses have shown for each file, be it a test or not.
    used_by: BTreeMap<FileId, f32>,
    /// The places in helpers that use a target. No line stands for all that the helper has.
    helpers: BTreeSet<(FileId, Option<u32>)>,
}

impl Evidence {
    pub fn add_file(&mut self, file: FileId) {
        self.sources.insert(file);
    }

    /// Adds the files that use a whole file.
    pub fn add_users(&mut self, snapshot: &Snapshot, users: &[FileId]) {
        self.helpers
            .extend(users.iter().filter(|&&file| is_helper(&snapshot.files[file])).map(|&file| (file, None)));
        self.share(snapshot, USES, users.iter().copied());
    }

    /// Adds the uses of one symbol.
    pub fn add_uses(&mut self, snapshot: &Snapshot, uses: &[Use]) {
        let is_sure = |it: &&Use| it.definition.is_some();
        let in_helpers = uses.iter().filter(is_sure).filter(|it| is_helper(&snapshot.files[it.site.file]));
        self.helpers.extend(in_helpers.map(|it| (it.site.file, Some(it.line))));
        self.share(snapshot, USES, uses.iter().filter(is_sure).map(|it| it.site.file));
        self.share(snapshot, MAY_USE, uses.iter().filter(|it| !is_sure(it)).map(|it| it.site.file));
    }

    /// Adds the tests that earlier `commits` changed together with a source, and those of the last few, since work
    /// goes on where it was. Later ones count for more.
    pub fn add_history(&mut self, snapshot: &Snapshot, commits: &[Vec<FileId>]) {
        const FADING: f32 = 0.85;
        const LATEST_COMMITS: usize = 8;
        for (changed, age) in commits.iter().zip(0..).take(LATEST_COMMITS) {
            self.share(snapshot, CHANGED_LATELY * FADING.powi(age), changed.iter().copied());
        }
        let mut weights = BTreeMap::new();
        for changed in commits {
            let tests = || changed.iter().filter(|&&file| is_runnable(&snapshot.files[file]));
            for source in changed
                .iter()
                .filter(|&file| self.sources.contains(file) && snapshot.files[*file].kind == FileKind::Source)
            {
                let (weight, count) = (weights.entry(*source).or_insert(1.0 - FADING), tests().count());
                tests().for_each(|&test| {
                    *self.used_by.entry(test).or_default() +=
                        CHANGED_TOGETHER * *weight / (count as f32).sqrt()
                });
                *weight *= if count > 0 { FADING } else { 1.0 };
            }
        }
    }

    /// Adds the tests that have the words of a changed symbol, or the name of a function with one of its `uses`.
    pub fn add_changed_name(&mut self, snapshot: &Snapshot, code: &Code, symbol: SymbolId, uses: &[Use]) {
        const MAX_CALLERS: usize = 4;
        let mut parts = Vec::new();
        text::terms::each(&code.entry(symbol).name, |term, piece| {
            parts.extend((piece != text::terms::Piece::Compound).then_some(term))
        });
        let postings = snapshot.postings.find(&parts);
        let having = |space| {
            postings.iter().map(move |list| {
                list.iter().filter(|it| it.space == space).map(|it| it.file).collect::<BTreeSet<_>>()
            })
        };
        let is_kin = |&file: &FileId| code.same_family(file, symbol.file);
        self.share(
            snapshot,
            SAYS_NAME,
            having(Space::Text).reduce(|all, next| &all & &next).into_iter().flatten().filter(is_kin),
        );
        for named in having(Space::FileName) {
            self.share(snapshot, NAMED_AFTER_SYMBOL / parts.len() as f32, named.into_iter().filter(is_kin));
        }
        let in_source = uses
            .iter()
            .filter(|it| it.definition.is_some() && snapshot.files[it.site.file].kind == FileKind::Source);
        let callers: BTreeSet<_> = in_source
            .filter_map(|it| {
                Some(&code.symbols(it.site.file).list[code.symbols(it.site.file).around(it.line)?].name)
            })
            .collect();
        for caller in callers.iter().take(MAX_CALLERS) {
            let tests = snapshot.postings.files_saying(caller).unwrap_or_default();
            self.share(
                snapshot,
                SAYS_CALLER / (callers.len() as f32).sqrt(),
                tests.into_iter().filter(is_kin),
            );
        }
    }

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
        let subjects = |files: &mut dyn Iterator<Item = &File>| {
            files.map(|it| (family(it), subject(&it.path))).collect::<FxHashSet<_>>()
        };
        let named = subjects(&mut sources.iter().copied());
        let users = self.used_by.keys().map(|&file| &files[file]).filter(|it| it.kind == FileKind::Source);
        let (user_count, named_users) = (users.clone().count(), subjects(&mut users.clone()));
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
            let own_words = words(&test.path);
            let likeness = source_words
                .iter()
                .map(|it| {
                    it.intersection(&own_words).count() as f32 / it.union(&own_words).count().max(1) as f32
                })
                .fold(0.0, f32::max);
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
        let has_inline_tests = |&&file: &&FileId| {
            files[file].facts.language == Some(Language::Rust)
                && files[file].kind != FileKind::Test
                && code
                    .named_in(file, "tests")
                    .chain(code.named_in(file, "test"))
                    .any(|(_, it)| it.symbol.kind.is_type())
        };
        let inline = self
            .sources
            .iter()
            .take(MAX_FILES)
            .filter(has_inline_tests)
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

    /// Adds the tests that name a helper's function or fixture which uses a target.
    fn follow_helpers(&mut self, snapshot: &Snapshot, code: &Code) {
        let mut functions = BTreeSet::new();
        for &(file, line) in &self.helpers {
            let symbols = code.symbols(file);
            let calls_source = |&index: &usize| {
                let callees = code.callees(Declaration::Symbol(SymbolId { file, index }));
                callees.iter().any(|call| self.sources.contains(&call.callee.file))
            };
            match line {
                Some(line) => functions.extend(symbols.around(line).map(|index| (file, index))),
                None => functions.extend(
                    (0..symbols.list.len())
                        .take(MAX_HELPERS * 4)
                        .filter(calls_source)
                        .map(|index| (file, index)),
                ),
            }
            if functions.len() >= MAX_HELPERS {
                break;
            }
        }
        for (helper, index) in functions {
            let (folder, entry) =
                (path::parent(&snapshot.files[helper].path), &code.symbols(helper).list[index]);
            // Fixtures need no import.
            let sees_it = |&file: &FileId| {
                snapshot.graph.dependents[helper].contains(&file)
                    || language::is_test_name(&snapshot.files[helper].path)
                        && path::strip(&snapshot.files[file].path, folder).is_some()
            };
            let users = snapshot.postings.files_saying(&entry.name).unwrap_or_default();
            self.share(snapshot, THROUGH_HELPER, users.into_iter().filter(sees_it));
        }
    }

    fn share(&mut self, snapshot: &Snapshot, worth: f32, users: impl Iterator<Item = FileId>) {
        let users: BTreeSet<_> =
            users.filter(|&file| worth >= USES || snapshot.files[file].kind == FileKind::Test).collect();
        let tests = users.iter().filter(|&&file| is_runnable(&snapshot.files[file])).count();
        users
            .into_iter()
            .for_each(|file| *self.used_by.entry(file).or_default() += worth / (tests.max(1) as f32).sqrt());
    }
}

/// Whether a file is a test itself, rather than a helper or a fixture.
fn is_runnable(file: &File) -> bool {
    let stem = || path::stem(&file.path);
    let is_named = || {
        language::tested_name(stem()).is_some() || language::is_test_name(&file.path) && stem() != "conftest"
    };
    let is_placed = || {
        stem().starts_with("test")
            || path::extension(&file.path) == "rs"
            || path::name(path::parent(&file.path)) == "__tests__"
    };
    let has_tests = || {
        file.facts
            .definitions
            .iter()
            .any(|it| it.name.starts_with("test") || it.name.starts_with("Test") && it.size > 1)
    };
    file.kind == FileKind::Test
        && language::is_code(&file.path)
        && (is_named() || file.facts.has_test_code && (is_placed() || has_tests()))
}

fn is_helper(file: &File) -> bool {
    file.kind == FileKind::Test && !is_runnable(file)
}

fn is_in_test_folder(file: &File) -> bool {
    matches!(path::name(path::parent(&file.path)), "__tests__" | "test" | "tests" | "spec")
}

fn family(file: &File) -> Option<Language> {
    file.facts.language.map(Language::family)
}

/// What a source or a test is named after.
fn subject(file: &str) -> String {
    let stem = path::stem(file);
    let is_generic =
        language::is_index_name(file) || language::is_entry_name(file) || GENERIC_STEMS.contains(&stem);
    let name = if is_generic { path::name(path::parent(file)) } else { stem };
    language::tested_name(name).unwrap_or(name).trim_start_matches('_').to_lowercase()
}

/// The words of a file's name and of its folder's, but for those that every test has.
fn words(file: &str) -> BTreeSet<text::terms::Term> {
    let mut words = BTreeSet::new();
    for part in [path::name(path::parent(file)), path::stem(file)] {
        text::terms::each(part, |term, piece| {
            words.extend((piece != text::terms::Piece::Compound).then_some(term))
        });
    }
    text::terms::each("test testing spec src lib index", |term, _| _ = words.remove(&term));
    words
}

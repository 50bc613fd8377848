//! Adds up what uses, helpers and history say for running each test.

use std::collections::{BTreeMap, BTreeSet};

use super::test_files::{is_helper, is_runnable, parts};
use crate::{
    extract::keys::Space,
    language,
    model::{FileId, FileKind, Language},
    references::{Code, Declaration, SymbolId, Use},
    snapshot::Snapshot,
    text::path,
};

/// What each sort of evidence is worth. It is shared among the tests that have it.
pub(super) const USES: f32 = 3.0;
const MAY_USE: f32 = 1.0;
pub(super) const THROUGH_HELPER: f32 = 1.5;
const CHANGED_TOGETHER: f32 = 4.0;
const CHANGED_LATELY: f32 = 1.5;
const SAYS_NAME: f32 = 1.0;
const NAMED_AFTER_SYMBOL: f32 = 2.0;
const SAYS_CALLER: f32 = 1.5;
/// A helper's uses are followed for so many of its functions.
const MAX_HELPERS: usize = 30;

#[derive(Default)]
pub(super) struct Evidence {
    /// The files that hold the targets.
    pub sources: BTreeSet<FileId>,
    /// What uses have shown for each file, be it a test or not.
    pub used_by: BTreeMap<FileId, f32>,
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
        let family = |file: &FileId| snapshot.files[*file].facts.language.map(Language::family);
        let families: BTreeSet<_> = self.sources.iter().map(family).collect();
        for (changed, age) in commits.iter().zip(0..).take(LATEST_COMMITS) {
            let kin = changed.iter().copied().filter(|file| families.contains(&family(file)));
            self.share(snapshot, CHANGED_LATELY * FADING.powi(age), kin);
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
        let parts = parts(&code.entry(symbol).name);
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
                let symbols = code.symbols(it.site.file);
                Some(&symbols.list[symbols.around(it.line)?].name)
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

    /// Adds the tests that name a helper's function or fixture which uses a target.
    pub fn follow_helpers(&mut self, snapshot: &Snapshot, code: &Code) {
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

    /// Divides `worth` among `users`. Only a certain use counts for a file that is no test.
    fn share(&mut self, snapshot: &Snapshot, worth: f32, users: impl Iterator<Item = FileId>) {
        let users: BTreeSet<_> =
            users.filter(|&file| worth >= USES || snapshot.files[file].kind == FileKind::Test).collect();
        let tests = users.iter().filter(|&&file| is_runnable(&snapshot.files[file])).count();
        users
            .into_iter()
            .for_each(|file| *self.used_by.entry(file).or_default() += worth / (tests.max(1) as f32).sqrt());
    }
}

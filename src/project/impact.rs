//! What depends on files or symbols, and what a change has broken.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Project, Report,
    root::{not_found, skip_of},
    sweep::Sweep,
};
use crate::{
    discover::Need,
    disk,
    error::{Error, Result},
    extract::MAX_FILE_BYTES,
    git::Repository,
    impact::{self, Diff, ImpactKind, ImpactResult, Inquiry, Revised},
    language,
    model::{File, FileKind},
    parser::Pool,
    text::{self, path},
};

/// The earlier text of files, by path. `None` for one that was not there.
pub(super) type Earlier = BTreeMap<String, Option<String>>;

/// A diff with more text than this is refused.
const MAX_DIFF_BYTES: usize = 64 << 20;

impl Project {
    /// The answer to `inquiry`. With a diff, its targets are the paths that the diff is held to.
    pub fn impact(&self, inquiry: &Inquiry) -> Result<ImpactResult> {
        inquiry.check()?;
        let history = inquiry.diff.as_ref().map(|_| self.current_history()).transpose()?.unwrap_or_default();
        self.sweep(Need::Sources, |sweep| {
            let read = |file: &File| self.text_of(&file.path, file.kind);
            let Some(revision) = &inquiry.diff else {
                let exact = |typed: &String| self.exact_target(sweep, typed);
                let targets = inquiry.targets.iter().map(exact).collect::<Result<_>>()?;
                let exact =
                    Inquiry { targets, to: inquiry.to.as_ref().map(exact).transpose()?, ..inquiry.clone() };
                let outcome =
                    impact::analyze(&sweep.snapshot, &read, &exact, &Diff::default(), &self.control);
                return self.with_unread_note(&sweep.snapshot.files, &inquiry.targets, outcome);
            };
            let scopes =
                inquiry.targets.iter().map(|typed| self.inside(typed)).collect::<Result<Vec<_>>>()?;
            let is_in_scope = |file: &str| {
                scopes.is_empty() || scopes.iter().any(|scope| path::strip(file, scope).is_some())
            };
            let revised = self.revised(self.earlier(sweep, revision, is_in_scope)?)?;
            let diff = Diff { revised, commits: history.changed_together(&sweep.snapshot.files) };
            impact::analyze(&sweep.snapshot, &read, inquiry, &diff, &self.control)
        })
    }

    /// The text of `file`, unless its `kind` is never read.
    pub(super) fn text_of(&self, file: &str, kind: FileKind) -> Option<String> {
        let bytes = (kind < FileKind::Asset)
            .then(|| disk::read_regular(&self.root.join(file), MAX_FILE_BYTES).ok())??;
        Some(text::decode(&bytes).into_owned())
    }

    fn earlier(&self, sweep: &Sweep, revision: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Earlier> {
        let repository = Repository::around(&self.root)
            .ok_or_else(|| Error::Usage("a diff needs a git repository".into()))?;
        let folder = repository.prefix_of(&self.root);
        let (differences, tracked) =
            rayon::join(|| repository.differences(revision, &folder), || repository.tracked());
        let (mut differences, tracked) = (differences?, tracked.map_err(Error::Usage)?.within(&folder));
        differences.retain(|it| is_wanted(&it.path) && is_ours(sweep, &it.path));
        let untracked = sweep
            .snapshot
            .files
            .iter()
            .filter(|file| file.kind < FileKind::Asset && !tracked.has_file(&file.path));
        let new = differences
            .iter()
            .filter(|it| it.blob.is_none())
            .map(|it| it.path.as_str())
            .chain(untracked.map(|file| &*file.path));
        let is_nested = |file: &str| {
            sweep.listing.nested_repositories.iter().any(|root| path::strip(file, root).is_some())
        };
        let mut earlier: Earlier = new
            .filter(|file| is_wanted(file) && !is_nested(file))
            .map(|file| (file.to_owned(), None))
            .collect();
        let (paths, blobs): (Vec<_>, Vec<_>) =
            differences.iter().filter_map(|it| Some((&it.path, it.blob.as_deref()?))).unzip();
        let mut total = 0;
        repository.read_blobs(&blobs, MAX_FILE_BYTES, |position, bytes| {
            let (file, before) = (paths[position], text::decode(&bytes));
            if self.text_of(file, FileKind::Source).as_deref() != Some(&before) {
                total += before.len();
                earlier.insert(file.clone(), Some(before.into_owned()));
            } else {
                earlier.remove(file);
            }
            self.control.check()?;
            (total <= MAX_DIFF_BYTES).then_some(()).ok_or_else(|| {
                Error::Usage(
                    "the diff is past 64 MB; give a later revision, or the paths to hold it to".into(),
                )
            })
        })?;
        Ok(earlier)
    }

    pub(super) fn revised(&self, earlier: Earlier) -> Result<Vec<Revised>> {
        let parse = |(path, text): (String, Option<String>)| {
            let parse = |text: String| {
                Pool::shared().extract(&path, text.as_bytes(), &self.control).map(|it| (text, it.facts))
            };
            Ok(Revised { before: text.map(parse).transpose()?, path })
        };
        earlier.into_par_iter().map(parse).collect()
    }

    /// `typed` with its path from the root, where it has one.
    fn exact_target(&self, sweep: &Sweep, typed: &str) -> Result<String> {
        let file = impact::split_target(typed).map_or(typed, |(file, _)| file);
        if impact::is_route(file)
            || file.starts_with('/')
                && !std::path::Path::new(file).starts_with(&self.root)
                && !std::path::Path::new(file).exists()
        {
            return Ok(typed.to_owned());
        }
        let (path, symbol) = (self.inside(file)?, &typed[file.len()..]);
        // A bare word is a symbol before it is a directory; `./word` and `word/` never are.
        let is_path = file.contains(['/', '\\']) || file.starts_with('.');
        let is_directory = sweep.listing.directories.contains(&path);
        let is_defined = || {
            !sweep.snapshot.postings.files_with([file], &[crate::extract::keys::Space::Definition]).is_empty()
        };
        if sweep.snapshot.find(&path).is_some() || is_directory && (is_path || !is_defined()) {
            return Ok(format!("./{path}{symbol}"));
        }
        let ending = format!("/{}", file.trim_end_matches('/'));
        let is_ending = || sweep.snapshot.files.iter().any(|it| it.path.ends_with(&ending));
        if (is_path || skip_of(&sweep.listing, &path).is_some() && !is_defined()) && !is_ending() {
            return Err(not_found(&sweep.listing, &path));
        }
        Ok(typed.to_owned())
    }

    /// Names the partly read files that bear on `outcome`, be it an answer or a definition that was not found.
    fn with_unread_note(
        &self,
        files: &[File],
        targets: &[String],
        outcome: Result<ImpactResult>,
    ) -> Result<ImpactResult> {
        let note_for_names = |names: Vec<&str>| {
            let words: FxHashSet<_> =
                names.into_iter().filter_map(|name| name.rsplit(['.', ':', '#']).next()).collect();
            // One that cannot be read may hold anything.
            impact::unread_note(files, |file| {
                self.text_of(&file.path, file.kind)
                    .is_none_or(|source| words.iter().any(|word| source.contains(word)))
            })
        };
        let mut result = match outcome {
            Err(Error::NotFound(message)) => {
                let note = note_for_names(targets.iter().map(|it| it.trim()).collect())
                    .map(|note| format!(". {note}"));
                return Err(Error::NotFound(message + &note.unwrap_or_default()));
            }
            outcome => outcome?,
        };
        let note = if matches!(result.kind, ImpactKind::File | ImpactKind::Directory) {
            // Code can use a file without spelling its name, so only the language narrows the list.
            let inside =
                |file: &&File| result.target == "." || path::strip(&file.path, &result.target).is_some();
            let families: FxHashSet<_> = files.iter().filter(inside).map(impact::family).collect();
            impact::unread_note(files, |file| {
                impact::family(file).is_none_or(|it| families.contains(&Some(it)))
            })
        } else {
            note_for_names(result.definitions.iter().map(|found| found.name.as_str()).collect())
        };
        result.notes.extend(note);
        Ok(result)
    }
}

/// Whether `file` is one that we read, or is code that is gone.
fn is_ours(sweep: &Sweep, file: &str) -> bool {
    match sweep.snapshot.find(file) {
        Some(id) => sweep.snapshot.files[id].kind < FileKind::Asset,
        None => language::is_code(file) && sweep.project.root.join(file).symlink_metadata().is_err(),
    }
}

impl Report for ImpactResult {
    fn text(&self) -> String {
        ImpactResult::text(self)
    }
}

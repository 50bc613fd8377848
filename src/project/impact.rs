//! What depends on a file, a directory or a symbol.

use rustc_hash::FxHashSet;

use super::{
    Project, Report,
    root::{not_found, skip_of},
};
use crate::{
    discover::Need,
    disk,
    error::{Error, Result},
    extract::MAX_FILE_BYTES,
    impact::{self, ImpactKind, ImpactResult},
    model::File,
    text::{self, path},
};

impl Project {
    /// The impact of `target`, which is a path, a symbol or `path:symbol`, followed for `depth` steps.
    pub fn impact(&self, target: &str, depth: usize) -> Result<ImpactResult> {
        let typed = impact::split_target(target).map_or(target, |(file, _)| file);
        let (path, symbol) = (self.inside(typed)?, &target[typed.len()..]);
        let depth = u32::try_from(depth).unwrap_or(u32::MAX);
        self.sweep(Need::Sources, |sweep| {
            let snapshot = &sweep.snapshot;
            // A bare word is a symbol before it is a directory; `./word` and `word/` never are.
            let is_path = typed.contains(['/', '\\']) || typed.starts_with('.');
            let is_file = snapshot.find(&path).is_some();
            let is_directory = sweep.listing.directories.contains(&path);
            let analyze = |target: &str| {
                self.with_unread_note(&snapshot.files, target, impact::analyze(snapshot, target, depth))
            };
            let exact = format!("./{path}{symbol}");
            if is_file || is_directory && is_path {
                return analyze(&exact);
            }
            match analyze(target) {
                Err(Error::NotFound(_)) if is_directory => analyze(&exact),
                Err(Error::NotFound(_)) if is_path || skip_of(&sweep.listing, &path).is_some() => {
                    Err(not_found(&sweep.listing, &path))
                }
                result => result,
            }
        })
    }

    /// Names the partly read files that bear on `outcome`, be it an answer or a definition that was not found.
    fn with_unread_note(
        &self,
        files: &[File],
        target: &str,
        outcome: Result<ImpactResult>,
    ) -> Result<ImpactResult> {
        let note_for_names = |names: Vec<&str>| {
            let words: FxHashSet<_> =
                names.into_iter().filter_map(|name| name.rsplit(['.', ':', '#']).next()).collect();
            // One that cannot be read may hold anything.
            impact::unread_note(files, |file| {
                disk::read_regular(&self.root.join(&*file.path), MAX_FILE_BYTES).ok().is_none_or(|bytes| {
                    let source = text::decode(&bytes);
                    words.iter().any(|word| source.contains(word))
                })
            })
        };
        let mut result = match outcome {
            Err(Error::NotFound(message)) => {
                let note = note_for_names(vec![target.trim()]).map(|note| format!(". {note}"));
                return Err(Error::NotFound(message + &note.unwrap_or_default()));
            }
            outcome => outcome?,
        };
        let note = if result.kind == ImpactKind::Symbol {
            note_for_names(result.definitions.iter().map(|found| found.name.as_str()).collect())
        } else {
            // Code can use a file without spelling its name, so only the language narrows the list.
            let inside =
                |file: &&File| result.target == "." || path::strip(&file.path, &result.target).is_some();
            let families: FxHashSet<_> = files.iter().filter(inside).map(impact::family).collect();
            impact::unread_note(files, |file| {
                impact::family(file).is_none_or(|it| families.contains(&Some(it)))
            })
        };
        result.notes.extend(note);
        Ok(result)
    }
}

impl Report for ImpactResult {
    fn text(&self) -> String {
        ImpactResult::text(self)
    }
}

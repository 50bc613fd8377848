//! What has been broken since the project was last looked at.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Project, impact::Earlier, sweep::Sweep};
use crate::{
    discover::Need,
    error::Result,
    extract::MAX_FILE_BYTES,
    git::Repository,
    impact::{self, BrokenUse},
    model::{File, FileKind},
    text::{self, path},
};

/// A change to more files than this is a checkout or a generator's run, and no edit.
const MAX_EDITED_FILES: usize = 300;

/// A project's code at one moment.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Baseline {
    /// The hash of each file's record.
    hashes: BTreeMap<Arc<str>, u64>,
    /// The text of the files that are known to be edited. That of any other is taken from git.
    texts: BTreeMap<String, String>,
}

impl Project {
    /// The project as it is now, with those texts of an `earlier` baseline that still hold.
    pub fn baseline(&self, earlier: Baseline) -> Result<Baseline> {
        let hashes = self.sweep(Need::Sources, |sweep| Ok(hashes(sweep)))?;
        let mut texts = earlier.texts;
        texts.retain(|file, _| hashes.get(file.as_str()) == earlier.hashes.get(file.as_str()));
        Ok(Baseline { hashes, texts })
    }

    /// A baseline at which just the files at `typed` were different: as in the last commit.
    pub fn committed_baseline(&self, typed: &[String]) -> Baseline {
        let files = typed.iter().filter_map(|typed| self.inside(typed).ok());
        Baseline { hashes: files.map(|file| (file.into(), 0)).collect(), ..Baseline::default() }
    }

    /// Keeps the text of the file at `typed`, which is about to be edited.
    pub fn keep_text(&self, baseline: &mut Baseline, typed: &str) {
        let file = self.inside(typed).ok().filter(|file| baseline.hashes.contains_key(file.as_str()));
        let unknown = file.filter(|file| !baseline.texts.contains_key(file));
        baseline.texts.extend(unknown.and_then(|file| self.text_to_keep(&file)));
    }

    /// The certain uses of what has been removed or reshaped since `baseline`, and the baseline of now.
    pub fn broken_since(&self, baseline: &Baseline) -> Result<(Vec<BrokenUse>, Baseline)> {
        self.sweep(Need::Sources, |sweep| {
            let mut next = Baseline { hashes: hashes(sweep), texts: baseline.texts.clone() };
            let is_changed = |(file, hash): &(&Arc<str>, &u64)| next.hashes.get(*file) != Some(hash);
            let changed: Vec<_> =
                baseline.hashes.iter().filter(is_changed).map(|(file, _)| file.to_string()).collect();
            changed.iter().for_each(|file| _ = next.texts.remove(file));
            if changed.is_empty() || changed.len() > MAX_EDITED_FILES {
                return Ok((Vec::new(), next));
            }
            let still_there = changed.iter().filter(|file| next.hashes.contains_key(file.as_str()));
            next.texts.extend(still_there.filter_map(|file| self.text_to_keep(file)));
            let revised = self.revised(self.texts_at(baseline, changed)?)?;
            let read = &|file: &File| self.text_of(&file.path, file.kind);
            Ok((impact::broken_by(&sweep.snapshot, read, &revised, &self.control)?, next))
        })
    }

    /// `file` with its text. A hook writes that to the cache, so it holds no secret.
    fn text_to_keep(&self, file: &str) -> Option<(String, String)> {
        Some((file.to_owned(), text::blank_secrets(&self.text_of(file, FileKind::Source)?).into_owned()))
    }

    /// The text that `files` had at `baseline`, or else in the last commit.
    fn texts_at(&self, baseline: &Baseline, files: Vec<String>) -> Result<Earlier> {
        let (kept, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| baseline.texts.contains_key(file));
        let mut earlier: Earlier =
            kept.into_iter().map(|file| (file.clone(), baseline.texts.get(&file).cloned())).collect();
        let others: Vec<_> = others.into_iter().filter(|file| !file.contains('\n')).collect();
        if let Some(repository) = Repository::around(&self.root).filter(|_| !others.is_empty()) {
            let folder = repository.prefix_of(&self.root);
            let names: Vec<_> =
                others.iter().map(|file| format!("HEAD:{}", path::join(&folder, file))).collect();
            repository.read_blobs(
                &names.iter().map(String::as_str).collect::<Vec<_>>(),
                MAX_FILE_BYTES,
                |position, bytes| {
                    earlier.insert(others[position].clone(), Some(text::decode(&bytes).into_owned()));
                    Ok(())
                },
            )?;
        }
        Ok(earlier)
    }
}

fn hashes(sweep: &Sweep) -> BTreeMap<Arc<str>, u64> {
    let code = sweep.snapshot.files.iter().filter(|file| file.facts.language.is_some());
    code.map(|file| (file.path.clone(), file.facts.record.id.hash)).collect()
}

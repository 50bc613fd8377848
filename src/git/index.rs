//! What git's index holds.

use std::{borrow::Cow, path::Path, sync::Arc};

use unicode_normalization::UnicodeNormalization;

use super::Repository;
use crate::text::path;

/// The paths in a repository's index, as seen from one of its folders.
#[derive(Clone, Debug, Default)]
pub struct Tracked {
    /// `None` without a repository.
    index: Option<Arc<Index>>,
    /// From the top.
    folder: String,
}

/// Sorted paths from the top.
#[derive(Debug, Default)]
struct Index {
    paths: Vec<Box<str>>,
    /// What a checkout may lack: the files that a sparse one skips, and each submodule's `.git`.
    optional: Vec<Box<str>>,
}

impl Repository {
    /// The paths that git tracks, or what git said instead.
    pub fn tracked(&self) -> Result<Tracked, String> {
        const SUBMODULE_MODE: &str = " 160000 ";
        let listing = super::run(self.command().args(["ls-files", "-z", "-t", "--stage"]))?;
        let mut index = Index::default();
        let entries =
            listing.split(|&byte| byte == 0).filter_map(|entry| str::from_utf8(entry).ok()?.split_once('\t'));
        for (status, path) in entries {
            if status.contains(SUBMODULE_MODE) {
                index.optional.push(path::join(path, ".git").into());
            } else if status.starts_with('S') {
                index.optional.push(path.into());
            }
            index.paths.push(path.into());
        }
        Ok(Tracked { index: Some(Arc::new(index)), folder: String::new() })
    }
}

impl Tracked {
    /// The index of a repository that has nothing in it yet.
    pub fn empty() -> Self {
        Self { index: Some(Arc::default()), folder: String::new() }
    }

    /// The same index, as seen from `folder`, a path from the top.
    pub fn within(&self, folder: &str) -> Self {
        Self { index: self.index.clone(), folder: folder.to_owned() }
    }

    /// Whether there is an index to ask.
    pub fn is_known(&self) -> bool {
        self.index.is_some()
    }

    /// Whether `file` is tracked.
    pub fn has_file(&self, file: &str) -> bool {
        spellings(file).any(|file| {
            let file = path::join(&self.folder, &file);
            self.paths().binary_search_by(|tracked| (**tracked).cmp(&file)).is_ok()
        })
    }

    /// Whether `directory` is a submodule or holds a tracked file.
    pub fn has_directory(&self, directory: &str) -> bool {
        self.has_file(directory)
            || spellings(directory).any(|directory| self.under(&directory).next().is_some())
    }

    /// The tracked files below `directory`.
    pub fn under(&self, directory: &str) -> impl Iterator<Item = &str> + use<'_> {
        let directory = path::join(&self.folder, directory);
        let prefix = if directory.is_empty() { directory } else { directory + "/" };
        let start = self.paths().partition_point(|tracked| **tracked < *prefix);
        let below = self.paths()[start..].iter().take_while(move |tracked| tracked.starts_with(&prefix));
        below.filter_map(|tracked| path::strip(tracked, &self.folder))
    }

    /// What the checkout at `folder` lacks by design: skipped files, and the `.git` of each absent submodule.
    pub fn absent(&self, folder: &Path) -> Vec<String> {
        let optional = self.index.iter().flat_map(|index| &index.optional);
        let inside = optional.filter_map(|tracked| path::strip(tracked, &self.folder));
        inside.filter(|file| folder.join(file).symlink_metadata().is_err()).map(String::from).collect()
    }

    fn paths(&self) -> &[Box<str>] {
        self.index.as_ref().map_or(&[], |index| &index.paths)
    }
}

/// On macOS git composes the names that the file system lists decomposed.
fn spellings(path: &str) -> impl Iterator<Item = Cow<'_, str>> {
    std::iter::once(path.into()).chain((!path.is_ascii()).then(|| path.nfc().collect()))
}

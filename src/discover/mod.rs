//! Which files count, and what each is for.

mod builtin;
mod kind;
mod rules;
mod secret;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use kind::{asset_class, is_code, is_lock_file, is_test_name};
pub use rules::Memo;
pub use walk::walk;

use crate::{
    disk::{Readers, Stamp},
    git::Tracked,
    model::{FileKind, Skip},
    text::path,
};

/// What one walk of a project found. Each list is sorted by path.
#[derive(Debug, Default)]
pub struct Listing {
    /// The files that count.
    pub files: Vec<Found>,
    /// The entries that bear one of our names.
    pub own: Vec<OwnFile>,
    /// What was left out.
    pub skipped: Vec<Skip>,
    /// Submodules, other repositories and other mapped projects below the root.
    pub nested_repositories: Vec<String>,
    /// The directories where a `!` pattern would show a pair to git.
    pub exposed: Vec<String>,
    /// Every directory that was searched for files.
    pub directories: Vec<String>,
    /// What git tracks, from the root.
    pub tracked: Tracked,
    /// What git said when it would not tell. The lists then rest on the guess that it tracks nothing.
    pub git_failure: Option<String>,
    /// The directories with a file in or below them that not everyone may read, and who may read them all.
    restricted: FxHashMap<String, Readers>,
}

impl Listing {
    /// Who may read every file that is read in or below `directory`, and so may read what is said of it.
    pub fn readers_of(&self, directory: &str) -> Readers {
        self.restricted.get(directory).copied().unwrap_or_default()
    }

    fn restrict(&mut self, directory: &str, readers: Readers) {
        for directory in std::iter::once(directory).chain(path::ancestors(directory)) {
            let known = self.readers_of(directory);
            if known.and(readers) == known {
                break;
            }
            self.restricted.insert(directory.to_owned(), known.and(readers));
        }
    }
}

/// A file that counts.
#[derive(Debug)]
pub struct Found {
    /// From the root.
    pub path: Arc<str>,
    /// What its path says that it is for.
    pub kind: FileKind,
    /// `None` for files that are never read.
    pub stamp: Option<Stamp>,
}

/// An entry that has the name of a pair's file or of a temporary one, or lies under `.pi-map/`.
#[derive(Debug)]
pub struct OwnFile {
    /// From the root.
    pub path: String,
    /// `None` if it is not a regular file.
    pub stamp: Option<Stamp>,
    /// Whether it lies in an ignored directory or a nested repository, where it may be someone else's.
    pub is_off_limits: bool,
}

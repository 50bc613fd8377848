//! Which files count, and what each is for.

mod builtin;
mod kind;
mod pattern;
mod rules;
mod secret;
mod walk;

use std::sync::Arc;

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

pub use kind::{asset_class, classify, is_lock_file, signs};
pub use rules::Memo;
pub use walk::walk;

use crate::{
    disk::{Readers, Stamp},
    git::Tracked,
    model::{FileKind, Skip},
    text::path,
};

/// How much a walk must find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// The project's own files, which is all that a question about the source takes.
    Sources,
    /// Ours too, and what git would make of them.
    Pairs,
}

/// What one walk of a project found. Each list is sorted by path.
#[derive(Default)]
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
    /// The ignore rules in each of `directories`.
    rules: FxHashMap<String, rules::Rules>,
    /// The config's `ignore` patterns.
    configured: Option<Arc<Gitignore>>,
}

impl Listing {
    /// Who may read every file that is read in or below `directory`, and so may read what is said of it.
    pub fn readers_of(&self, directory: &str) -> Readers {
        self.restricted.get(directory).copied().unwrap_or_default()
    }

    /// Whether the rules that this walk went by leave out `entry`, which may have come since.
    pub fn leaves_out(&self, entry: &str, is_directory: bool) -> bool {
        let is_listed = self.rules.contains_key(entry)
            || self.files.binary_search_by(|file| (*file.path).cmp(entry)).is_ok();
        let parent = path::parent(entry);
        let Some(rules) = self.rules.get(parent) else {
            return !parent.is_empty() && self.leaves_out(parent, true);
        };
        let name = path::name(entry);
        let is_built_in = || match is_directory {
            true => self.skipped.binary_search_by(|skip| skip.path.cmp(&format!("{entry}/"))).is_ok(),
            false => builtin::for_file(name).is_some(),
        };
        let configured = self.configured.as_ref().map(|matcher| matcher.matched(entry, is_directory));
        // Ignore files hold even where they are ignored themselves.
        !is_listed
            && name != ".gitignore"
            && match configured.filter(|verdict| !verdict.is_none()) {
                Some(verdict) => verdict.is_ignore(),
                None => rules.ignores(entry, is_directory) || is_built_in(),
            }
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
    /// What its path alone settles. [`classify`] does the rest.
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

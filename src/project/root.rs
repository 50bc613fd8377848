//! Where a project's root is, and what a path argument means in it.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::Project;
use crate::{
    artifact::{self, MAX_ARTIFACT_BYTES},
    discover::Listing,
    disk,
    error::{Error, Result},
    model::Skip,
    text::{self, path},
};

/// The nearest folder at or above `directory` that holds a root pair or `.git`, else `directory`.
pub fn find_root(directory: &Path) -> PathBuf {
    // The root pair of a mirrored project lies in `.pi-map/`, which is no root itself.
    let is_root = |folder: &&Path| {
        folder.join(".git").exists() || !folder.ends_with(crate::model::MIRROR) && has_root_pair(folder)
    };
    // A home folder that keeps its dotfiles in git is no project.
    directory.ancestors().filter(|folder| !is_too_wide(folder)).find(is_root).unwrap_or(directory).to_owned()
}

/// Whether a file of a root pair is in `directory`, in place or mirrored. Nothing is walked.
pub fn has_root_pair(directory: &Path) -> bool {
    artifact::root_pairs().iter().flat_map(|pair| [&pair.index, &pair.map]).any(|file| {
        let bytes = disk::read(directory, file, MAX_ARTIFACT_BYTES).ok().flatten();
        bytes.is_some_and(|bytes| {
            artifact::declared_directory(&text::decode(&bytes)).is_some_and(|dir| dir.is_empty())
        })
    })
}

/// `root` without symlinks, if it can be a project's root.
pub fn check(root: &Path) -> Result<PathBuf> {
    let refuse = |why: &str| Err(Error::Root(format!("{}: {why}", root.display())));
    match dunce::canonicalize(root) {
        Err(error) if disk::is_absent(&error) => refuse("no such directory"),
        Err(error) => refuse(&error.to_string()),
        Ok(root) if !root.is_dir() => refuse("not a directory"),
        Ok(root) if is_too_wide(&root) => {
            refuse("the home folder and the file system's root are never mapped; choose a project's folder")
        }
        Ok(root) => Ok(root),
    }
}

fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none()
        || std::env::home_dir()
            .and_then(|home| dunce::canonicalize(home).ok())
            .is_some_and(|home| home == folder)
}

impl Project {
    /// The path from the root that `argument` names. It need not exist.
    pub fn inside(&self, argument: &str) -> Result<String> {
        if argument.is_empty() || argument.contains('\0') {
            return Err(Error::Usage("a path must not be empty or hold a NUL".to_owned()));
        }
        let mut absolute = PathBuf::new();
        for component in self.base.join(argument).components() {
            match component {
                Component::ParentDir => drop(absolute.pop()),
                component => absolute.push(component),
            }
        }
        // An absolute path may reach the root through a symlink, as /tmp does on macOS.
        let through_link = || {
            let alias = absolute
                .ancestors()
                .find(|above| dunce::canonicalize(above).is_ok_and(|real| real == self.root))?;
            path::between(alias, &absolute)
        };
        let inside = path::between(&self.root, &absolute).or_else(through_link);
        inside.map(|inside| as_on_disk(&self.root, &inside)).ok_or_else(|| {
            Error::OutsideRoot(format!(
                "{} is outside the project root, {}",
                text::quote(argument),
                self.root.display()
            ))
        })
    }
}

/// `typed` in the Unicode form that the disk has. Keyboards compose accents, and macOS often stores them apart.
fn as_on_disk(root: &Path, typed: &str) -> String {
    typed.split('/').fold(String::new(), |directory, name| {
        let stored = || {
            let folder =
                dunce::canonicalize(root.join(&directory)).ok().filter(|real| real.starts_with(root))?;
            let names =
                fs::read_dir(folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
            names.filter(|other| other.nfc().eq(name.nfc())).min_by_key(|other| other != name)
        };
        path::join(&directory, (!name.is_ascii()).then(stored).flatten().as_deref().unwrap_or(name))
    })
}

/// Why the walk left out `target` or a directory above it.
pub(super) fn skip_of<'a>(listing: &'a Listing, target: &str) -> Option<&'a Skip> {
    let find = |path: &str| listing.skipped.binary_search_by(|skip| skip.path.as_str().cmp(path)).ok();
    let mut paths = std::iter::once(target).chain(path::ancestors(target));
    let position = paths.find_map(|path| find(path).or_else(|| find(&format!("{path}/"))))?;
    Some(&listing.skipped[position])
}

/// The error for a `target` that is not among the mapped files or directories.
pub(super) fn not_found(listing: &Listing, target: &str) -> Error {
    let paths =
        listing.files.iter().map(|file| &*file.path).chain(listing.directories.iter().map(String::as_str));
    let typed = target.replace('\\', "/").to_lowercase();
    let why = match (
        skip_of(listing, target),
        paths.filter(|path| *path != target).find(|path| path.to_lowercase() == typed),
    ) {
        (Some(skip), _) => format!("is not mapped: {}", skip.reason),
        (None, Some(similar)) => format!("is not in the project; did you mean {}?", text::quote(similar)),
        (None, None) => "is not in the project".to_owned(),
    };
    Error::NotFound(format!("{} {why}", text::quote(path::display(target))))
}

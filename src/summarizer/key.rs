//! The two hashes that tie a summary to what it describes. It holds while either is unchanged.
//!
//! That of the prompt is exact, but moves with every change to a parser. That of the source is rough, but no parser
//! has a part in it.

use std::fmt::Write;

use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64;

use super::outline;
use crate::{
    model::{File, files_under, find_file},
    text::{self, path},
};

/// A file or a directory, as the subject of a summary.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    File(&'a File),
    /// Its path, and all the files below it.
    Directory(&'a str, &'a [File]),
}

impl<'a> Subject<'a> {
    /// What a line with this path is about, if `files`, sorted by path, still has it.
    pub fn find(files: &'a [File], line_path: &'a str) -> Option<Self> {
        let Some(directory) = directory_of(line_path) else {
            return find_file(files, line_path).map(|file| Self::File(&files[file]));
        };
        let below = &files[files_under(files, directory)];
        (!below.is_empty()).then_some(Self::Directory(directory, below))
    }

    /// The fingerprint of a file, or of the names in a directory whatever their kinds. `None` for an unread file.
    pub fn source_hash(self) -> Option<String> {
        let hash = match self {
            Self::File(file) => file.facts.fingerprint?,
            Self::Directory(directory, below) => {
                let names: Vec<_> = entries(directory, below).map(|(name, _)| name).collect();
                xxh3_64(names.join("\0").as_bytes())
            }
        };
        Some(format!("{hash:016x}"))
    }

    /// The SHA-256 of a file's outline, or of all the names in a directory that a model may learn.
    pub fn prompt_hash(self) -> Option<String> {
        let (directory, below) = match self {
            Self::File(file) => return Some(sha256(outline::describe(file)?.text)),
            Self::Directory(directory, below) => (directory, below),
        };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, _) in entries(directory, below).filter(|(_, files)| files.iter().any(outline::is_listed)) {
            match name.strip_suffix('/') {
                Some(folder) => folders.push(folder),
                None => files.push(name),
            }
        }
        folders.sort_unstable();
        let list =
            |label, names: Vec<&str>| outline::list(label, names.into_iter().map(text::quote), usize::MAX);
        let (files, folders) = (list("files", files), list("folders", folders));
        Some(sha256(format!("## {}\n{files}\n{folders}\n", text::quote(&directory_path(directory)))))
    }
}

/// The path under which the text of `directory` is kept.
pub(super) fn directory_path(directory: &str) -> String {
    format!("{}/", path::display(directory))
}

/// The reverse of [`directory_path`]; `None` for the path of a file.
pub(super) fn directory_of(line_path: &str) -> Option<&str> {
    line_path.strip_suffix('/').map(|directory| if directory == "." { "" } else { directory })
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub(super) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// Each name in `directory`, with the files that it stands for. A folder's name ends in `/`.
fn entries<'a>(directory: &str, mut below: &'a [File]) -> impl Iterator<Item = (&'a str, &'a [File])> {
    let name_start = directory.len() + usize::from(!directory.is_empty());
    std::iter::from_fn(move || {
        let inside = &below.first()?.path[name_start..];
        let (name, count) = match inside.find('/').map(|slash| &inside[..=slash]) {
            Some(folder) => {
                (folder, below.partition_point(|file| file.path[name_start..].starts_with(folder)))
            }
            None => (inside, 1),
        };
        Some((name, below.split_off(..count)?))
    })
}

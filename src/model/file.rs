//! A file of the project, and what sort of file it is.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Facts;

/// A position in the project's list of files, which is sorted by path.
pub type FileId = usize;

/// One mapped file.
#[derive(Clone, Debug)]
pub struct File {
    /// From the root, joined by `/`.
    pub path: Arc<str>,
    /// What the file is for.
    pub kind: FileKind,
    /// Its size on disk.
    pub bytes: u64,
    /// What was read out of it. Empty for secrets, assets and other unread files.
    pub facts: Arc<Facts>,
}

/// The positions of those of `files`, which are sorted by path, that lie in or below `directory`.
pub fn files_under(files: &[File], directory: &str) -> Range<FileId> {
    let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
    let start = files.partition_point(|file| *file.path < *prefix);
    start..start + files[start..].partition_point(|file| file.path.starts_with(&prefix))
}

/// What a file is for, from the foreground to the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// The project's own code.
    Source,
    /// Settings, manifests and data.
    Config,
    /// Tests, benchmarks and their fixtures.
    Test,
    /// Prose.
    Docs,
    /// Sample code.
    Example,
    /// Written by a tool.
    Generated,
    /// Someone else's code.
    Vendored,
    /// Images, fonts, translation catalogues and other binaries. Never read.
    Asset,
    /// Keys and credentials. Never read.
    Secret,
}

/// A path that was left out or not read in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct Skip {
    /// From the root. A directory ends in `/`.
    pub path: String,
    /// Why.
    pub reason: String,
}

/// The position in `files`, which are sorted by path, of the one at `path`.
pub fn find_file(files: &[File], path: &str) -> Option<FileId> {
    files.binary_search_by(|file| (*file.path).cmp(path)).ok()
}

//! Look-ups in a list of files that is sorted by path.

use std::ops::Range;

use super::{File, FileId};

/// The file at `path`.
pub fn find_file(files: &[File], path: &str) -> Option<FileId> {
    files.binary_search_by(|file| (*file.path).cmp(path)).ok()
}

/// The files in and below `directory`.
pub fn files_below(files: &[File], directory: &str) -> Range<FileId> {
    let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
    let start = files.partition_point(|file| *file.path < *prefix);
    start..start + files[start..].partition_point(|file| file.path.starts_with(&prefix))
}

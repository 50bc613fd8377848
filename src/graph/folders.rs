//! The directory tree, with each subtree's size and its place in the import graph.

use std::ops::Range;

use rayon::prelude::*;

use super::Graph;
use crate::{
    model::{File, FileId, FileKind},
    text::path,
};

/// A position in the list of folders. The root is 0, and each subtree is a run of positions.
pub type FolderId = usize;

const KINDS: usize = FileKind::Secret as usize + 1;

/// A directory that has mapped files in or below it.
#[derive(Debug, Default)]
pub struct Folder {
    /// From the root.
    pub path: String,
    /// `None` for the root.
    pub parent: Option<FolderId>,
    /// Its subdirectories.
    pub children: Vec<FolderId>,
    /// The files directly in it.
    pub files: Vec<FileId>,
    /// Itself and the folders below it.
    pub subtree: Range<FolderId>,
    /// The files in and below it.
    pub subtree_files: Range<FileId>,
    /// How many source files outside the subtree depend on it.
    pub users: usize,
    /// How many tests outside the subtree depend on it.
    pub test_users: usize,
    /// The folders that its own source files depend on, with the number of such imports.
    pub leans_on: Vec<(FolderId, usize)>,
    kind: Option<FileKind>,
    counts: [usize; KINDS],
    lines: [usize; KINDS],
}

impl Folder {
    /// Source if the subtree holds a fair share of it, else the commonest kind there.
    /// [`FileKind::Asset`] only if it holds nothing else.
    pub fn kind(&self) -> FileKind {
        self.kind.unwrap_or(FileKind::Asset)
    }

    /// Whether it gets a pair. A subtree of assets does not.
    pub fn is_mapped(&self) -> bool {
        self.parent.is_none() || self.kind() != FileKind::Asset
    }

    /// The subtree's number of files of `kind`.
    pub fn count(&self, kind: FileKind) -> usize {
        self.counts[kind as usize]
    }

    /// The subtree's number of lines in files of `kind`.
    pub fn lines(&self, kind: FileKind) -> usize {
        self.lines[kind as usize]
    }
}

/// The folders of `files`, parents before their children.
pub fn folders(files: &[File], graph: &Graph) -> Vec<Folder> {
    let mut folders = vec![Folder::default()];
    let mut folder_of = Vec::with_capacity(files.len());
    let mut current = 0;
    // The files are sorted by path, so each subtree is met in one run.
    for (id, file) in files.iter().enumerate() {
        let directory = path::parent(&file.path);
        while path::strip(directory, &folders[current].path).is_none() {
            current = folders[current].parent.unwrap_or(0);
        }
        let below = path::strip(directory, &folders[current].path).unwrap_or_default();
        for name in below.split('/').filter(|name| !name.is_empty()) {
            let (path, child) = (path::join(&folders[current].path, name), folders.len());
            folders[current].children.push(child);
            folders.push(Folder {
                path,
                parent: Some(current),
                subtree: child..child,
                subtree_files: id..id,
                ..Folder::default()
            });
            current = child;
        }
        let folder = &mut folders[current];
        folder.files.push(id);
        folder.subtree_files.end = id + 1;
        folder.counts[file.kind as usize] += 1;
        folder.lines[file.kind as usize] += file.facts.lines as usize;
        folder_of.push(current);
    }
    total_subtrees(&mut folders);
    count_users(&mut folders, files, graph, &folder_of);
    folders
}

fn total_subtrees(folders: &mut [Folder]) {
    for id in (0..folders.len()).rev() {
        let (above, rest) = folders.split_at_mut(id);
        let folder = &mut rest[0];
        folder.subtree.end = folder.subtree.end.max(id + 1);
        folder.kind = leading_kind(folder);
        let Some(parent) = folder.parent.map(|parent| &mut above[parent]) else { continue };
        parent.subtree.end = parent.subtree.end.max(folder.subtree.end);
        parent.subtree_files.end = parent.subtree_files.end.max(folder.subtree_files.end);
        for kind in 0..KINDS {
            parent.counts[kind] += folder.counts[kind];
            parent.lines[kind] += folder.lines[kind];
        }
    }
}

fn leading_kind(folder: &Folder) -> Option<FileKind> {
    use FileKind::{Config, Docs, Example, Generated, Secret, Source, Test, Vendored};
    let present = [Secret, Vendored, Generated, Example, Docs, Test, Config]
        .into_iter()
        .filter(|&kind| folder.count(kind) > 0);
    // A package's tests often outnumber its code many times over; one helper script among docs is another matter.
    let has_source =
        folder.count(Source) > 0 && folder.count(Source) * 20 >= folder.count(Docs) + folder.count(Config);
    if has_source { Some(Source) } else { present.max_by_key(|&kind| folder.count(kind)) }
}

fn count_users(folders: &mut [Folder], files: &[File], graph: &Graph, folder_of: &[FolderId]) {
    let reach = |folder: &Folder| {
        let (mut used, mut leans_on) = (Vec::new(), Vec::new());
        for &file in
            folder.files.iter().filter(|&&file| matches!(files[file].kind, FileKind::Source | FileKind::Test))
        {
            let mut previous = None;
            let mut targets: Vec<_> =
                graph.dependencies[file].iter().map(|&target| folder_of[target]).collect();
            targets.sort_unstable();
            targets.dedup();
            for &target in &targets {
                let upwards = std::iter::successors(Some(target), |&id| folders[id].parent);
                // Targets come in tree order, so a subtree that holds an earlier one has been counted.
                let is_new = |id: &FolderId| {
                    !folders[*id].subtree_files.contains(&file)
                        && previous.is_none_or(|previous| !folders[*id].subtree.contains(&previous))
                };
                let first = used.len();
                used.extend(upwards.take_while(is_new).map(|id| (id, files[file].kind)));
                previous = previous.max(used.get(first).map(|&(id, _)| id));
            }
            if files[file].kind == FileKind::Source {
                leans_on.append(&mut targets);
            }
        }
        leans_on.sort_unstable();
        (used, leans_on.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect())
    };
    let reaches: Vec<_> = folders.par_iter().map(reach).collect();
    for (id, (used, leans_on)) in reaches.into_iter().enumerate() {
        folders[id].leans_on = leans_on;
        for (target, kind) in used {
            let target = &mut folders[target];
            *if kind == FileKind::Source { &mut target.users } else { &mut target.test_users } += 1;
        }
    }
}

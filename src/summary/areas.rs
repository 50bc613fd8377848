//! Splits a subtree into areas of comparable size, at whatever depth they lie, and weighs them.

use std::cmp::Reverse;

use super::{
    names::is_collection,
    parts::{is_aside, is_package},
    rank::code_lines,
    share::Share,
};
use crate::{
    graph::{Folder, FolderId, step},
    model::FileKind,
    snapshot::Snapshot,
    text::path,
};

/// A folder with more of the subtree's lines than this is too big to be described as one.
const LARGE: Share = Share(1, 5);
/// A package, or a collection of like things, is one part until it is this much of the subtree.
const LARGE_PACKAGE: Share = Share(2, 5);
const LARGE_COLLECTION: Share = Share(2, 3);
/// A folder with less of its lines in its own files mainly holds its children.
const SELF_CONTAINED: Share = Share(1, 2);
/// A package's near-empty `__init__.py` does not make an area of its directory.
const NEAR_EMPTY: Share = Share(1, 50);
/// Tooling is minor, unless there is so much that it must be the product.
const MAJOR_TOOLING: Share = Share(1, 4);
/// A smaller area is minor, unless many files use it.
const MAJOR: Share = Share(1, 100);
const MAJOR_USERS: usize = 8;

/// Size leads, or the small utilities that everything uses would come first. Tests only break ties.
const LINES_WEIGHT: u8 = 6;
const USERS_WEIGHT: u8 = 2;

/// A part of a subtree that a newcomer should know by name.
#[derive(Clone, Copy)]
pub struct Area {
    /// Its directory.
    pub folder: FolderId,
    /// Whether its subdirectories are areas of their own, which leaves it only its own files.
    pub is_split: bool,
    /// Whether it is tooling, or too small and little used to be worth describing.
    pub is_minor: bool,
}

/// The areas below `id`, weightiest first.
pub fn areas(snapshot: &Snapshot, id: FolderId) -> Vec<Area> {
    let kind = snapshot.folders[id].kind();
    let top = &snapshot.folders[id];
    if top.children.is_empty() {
        return Vec::new();
    }
    let mut lines_before = vec![0];
    lines_before.extend(snapshot.subtree_files(id).iter().scan(0, |sum, file| {
        *sum += if file.kind == kind { code_lines(file) } else { 0 };
        Some(*sum)
    }));
    let lines_in = |folder: FolderId| {
        let (files, first) = (&snapshot.folders[folder].subtree_files, top.subtree_files.start);
        lines_before[files.end - first] - lines_before[files.start - first]
    };
    let total = lines_in(id);
    let parts = |folder: &Folder| {
        let is_part = |child: &FolderId| {
            snapshot.folders[*child].kind() == kind && snapshot.folders[*child].lines(kind) > 0
        };
        folder.children.iter().copied().filter(is_part).collect::<Vec<_>>()
    };
    let mut weighed = Vec::new();
    let mut pending = parts(&snapshot.folders[id]);
    while let Some(next) = pending.pop() {
        let folder = &snapshot.folders[next];
        let children = parts(folder);
        let lines = lines_in(next);
        let own_lines = lines - children.iter().map(|&child| lines_in(child)).sum::<usize>();
        let is_large = |lines| LARGE.is_exceeded(lines, total);
        let has_large_child = children.iter().any(|&child| is_large(lines_in(child)));
        let stays_whole = || {
            is_package(snapshot, next) && !LARGE_PACKAGE.is_reached(lines, total)
                || is_collection(path::name(&folder.path)) && !LARGE_COLLECTION.is_reached(lines, total)
        };
        let is_container = kind == FileKind::Source
            && is_large(lines)
            && !stays_whole()
            && (!SELF_CONTAINED.is_reached(own_lines, lines) || has_large_child);
        let is_split = is_container || folder.files.is_empty() && children.len() == 1;
        if is_split {
            pending.extend(children);
        }
        if !is_split || NEAR_EMPTY.is_exceeded(own_lines, lines) {
            let lines = if is_split { own_lines } else { lines };
            let is_aside = is_aside(snapshot, next, id) && !MAJOR_TOOLING.is_reached(lines, total);
            let is_slight = !MAJOR.is_reached(lines, total) && folder.users < MAJOR_USERS;
            let is_minor = is_aside || is_slight;
            let weight =
                step(lines) * LINES_WEIGHT + step(folder.users) * USERS_WEIGHT + step(folder.test_users);
            weighed.push((is_minor, Reverse(weight), next, is_split));
        }
    }
    weighed.sort_unstable();
    weighed.into_iter().map(|(is_minor, _, folder, is_split)| Area { folder, is_split, is_minor }).collect()
}

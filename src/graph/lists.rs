//! A list for each file, all in one allocation, so that a large graph loads and copies quickly.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::model::FileId;

/// A list for each [`FileId`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lists<T> {
    /// Where each list ends in `items`.
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    /// Each list in turn.
    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.ends.len()).map(|file| &self[file])
    }

    /// Appends the next file's.
    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }
}

impl<T: Copy + Default> Lists<T> {
    /// The lists of so many `files`, from items that each name their file. Each list keeps their order.
    pub(super) fn grouped(files: usize, items: impl Iterator<Item = (FileId, T)> + Clone) -> Self {
        let mut ends = vec![0; files];
        items.clone().for_each(|(file, _)| ends[file] += 1);
        let total = ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut grouped = vec![T::default(); total as usize];
        items.for_each(|(file, item)| {
            grouped[ends[file] as usize] = item;
            ends[file] += 1;
        });
        Self { ends, items: grouped }
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Index<FileId> for Lists<T> {
    type Output = [T];

    fn index(&self, file: FileId) -> &[T] {
        let start = file.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start as usize..self.ends[file] as usize]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

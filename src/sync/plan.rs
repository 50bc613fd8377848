//! The difference between the [`Maps`] and the disk, and the one writer that closes it.

use std::{
    cmp::Reverse,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Maps, OnDisk};
use crate::{
    artifact::{self, Side, VIEW_FILE},
    discover::Listing,
    disk::{self, Readers},
    error::{Error, Result},
    model::{Control, DirectoryModel, MIRROR, Phase},
    publish::Marker,
    summarizer::{SUMMARIES_FILE, SUMMARIES_OPENING},
    text::path,
};

/// One file of a pair that is to be written.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    /// What it is rendered from.
    pub model: &'a DirectoryModel,
    /// Which of the two it is.
    pub side: Side,
    readers: Readers,
}

/// The writes and removals that would make the disk agree with the maps.
#[derive(Default)]
pub struct Plan<'a> {
    /// Deepest first, so that a link never leads to a pair that is yet to come.
    pub writes: Vec<Write<'a>>,
    /// Files of ours that have no place any more, sorted.
    pub removals: Vec<String>,
    /// The writes that a partial checkout has too little of the project for.
    pub(super) withheld: Vec<Write<'a>>,
    pub(super) markers: Vec<&'static Marker>,
    litter: Vec<String>,
    /// Files that quote the whole project, and are readable by more than it now is.
    too_open: Vec<(&'static str, Readers)>,
}

/// What a plan did.
#[derive(Default)]
pub struct Applied {
    /// The pairs' files that were written.
    pub written: Vec<String>,
    /// Those that were removed.
    pub removed: Vec<String>,
}

impl<'a> Write<'a> {
    /// Its path from the root.
    pub fn file(&self) -> &'a str {
        self.side.of(&self.model.pair)
    }

    fn apply(&self, root: &Path, destinations: &disk::Destinations) -> Result<()> {
        let (file, text) = (self.file(), artifact::render(self.model, self.side));
        if path::parent(file) != self.model.dir {
            return destinations.write(file, text.as_bytes(), self.readers);
        }
        // The walk has just entered this directory, so it is no link. If it has gone since, it needs no pair.
        match disk::replace(&root.join(file), text.as_bytes(), self.readers) {
            Err(error) if disk::is_absent(&error) => Ok(()),
            written => written.map_err(Error::io(file)),
        }
    }
}

impl<'a> Plan<'a> {
    /// Everything that differs. The maps are `is_hidden` unless the team commits them.
    pub fn new(maps: &'a Maps, listing: &Listing, on_disk: &OnDisk, is_hidden: bool) -> Self {
        let mut plan = Self::default();
        let mut wanted = FxHashSet::default();
        let mut stale = Vec::new();
        for (id, folder) in maps.mapped() {
            let (pair, readers) =
                (maps.placement.locate(&maps.snapshot, id), listing.readers_of(&folder.path));
            for (side, hash) in Side::BOTH.into_iter().zip(maps.pages[id].hashes) {
                stale.extend((!on_disk.holds(side.of(&pair), hash, readers)).then_some((id, side, readers)));
            }
            wanted.extend([pair.index, pair.map]);
        }
        plan.writes = stale
            .into_par_iter()
            .map(|(id, side, readers)| Write { model: maps.model(id), side, readers })
            .collect();
        plan.writes.sort_by_cached_key(|write| Reverse(path::depth(&write.model.dir)));
        plan.removals =
            on_disk.pair_files().filter(|file| !wanted.contains(*file)).map(String::from).collect();
        plan.removals.sort_unstable();

        let has_mirror = !maps.placement.mirrored.is_empty()
            || [SUMMARIES_FILE, VIEW_FILE].iter().any(|file| on_disk.has(file));
        let mut needed = Marker::needed(&maps.snapshot, &maps.placement.habits, is_hidden);
        needed.retain(|_| has_mirror);
        let is_spare =
            |file: &&str| needed.iter().all(|marker| marker.file != *file) && !listing.tracked.has_file(file);
        plan.litter =
            on_disk.temporaries().chain(on_disk.markers().filter(is_spare)).map(String::from).collect();
        plan.markers = needed.into_iter().filter(|marker| !on_disk.is_taken(marker.file)).collect();

        let readers = listing.readers_of("");
        let is_too_open = |file: &&str| on_disk.has(file) && on_disk.is_open_beyond(file, readers);
        plan.too_open =
            [SUMMARIES_FILE, VIEW_FILE].into_iter().filter(is_too_open).map(|file| (file, readers)).collect();
        plan
    }

    /// The removal of every pair, and of the other files of ours that git does not track.
    pub fn for_clean(root: &Path, listing: &Listing, on_disk: &OnDisk) -> Self {
        let start_of = |file| disk::read_start(&root.join(file)).ok().filter(|_| on_disk.has(file));
        let summaries = start_of(SUMMARIES_FILE)
            .filter(|start| start.contains(SUMMARIES_OPENING))
            .map(|_| SUMMARIES_FILE);
        let picture = start_of(VIEW_FILE).filter(|start| artifact::is_picture(start)).map(|_| VIEW_FILE);
        let others =
            on_disk.markers().chain(summaries).chain(picture).filter(|file| !listing.tracked.has_file(file));
        let mut removals: Vec<_> = on_disk.pair_files().chain(others).map(String::from).collect();
        removals.sort_unstable();
        Self { removals, litter: on_disk.temporaries().map(String::from).collect(), ..Self::default() }
    }

    /// Narrows the plan to the sides of directories that `is_in_scope` accepts.
    pub fn retain(&mut self, is_in_scope: impl Fn(&str, Side) -> bool) {
        self.writes.retain(|write| is_in_scope(&write.model.dir, write.side));
        self.removals.retain(|file| is_in_scope(artifact::directory_of(file), Side::Map));
    }

    /// Whether it takes a pair out of the user's folders and puts it under `.pi-map/`, or the reverse.
    pub fn moves_pairs(&self) -> bool {
        let leaving: FxHashSet<_> = self.removals.iter().map(|file| artifact::directory_of(file)).collect();
        self.writes.iter().any(|write| leaving.contains(write.model.dir.as_str()))
    }

    /// Whether it leaves out writes that a full checkout would make.
    pub fn is_partial(&self) -> bool {
        !self.withheld.is_empty()
    }

    /// What [`Self::apply`] would do.
    pub fn preview(&self) -> Applied {
        let written = self.writes.iter().map(|write| write.file().to_owned());
        Applied { written: written.collect(), removed: self.removals.clone() }
    }

    /// The pairs' files that it would write or remove, sorted.
    pub fn stale_files(&self) -> Vec<String> {
        let Applied { mut written, removed } = self.preview();
        written.extend(removed);
        written.sort_unstable();
        written
    }

    /// Carries the plan out. The caller holds [`disk::lock`]. Stopping at any point leaves only whole files.
    pub fn apply(&self, root: &Path, control: &Control) -> Result<Applied> {
        self.litter.iter().try_for_each(|file| remove(root, file))?;
        for &(file, readers) in &self.too_open {
            // Only a file's owner can change its mode, and a failure is no reason to leave the pairs stale.
            let _ = disk::restrict(&root.join(file), readers);
        }
        for marker in &self.markers {
            disk::write(root, marker.file, marker.text.as_bytes(), Readers::ALL)?;
        }
        // Deepest first: leftovers in an ignored directory are found only through the pairs above them.
        let mut removals: Vec<_> = self.removals.iter().collect();
        removals.sort_by_cached_key(|file| Reverse(path::depth(file)));
        // Where letter case or Unicode form is ignored, a renamed folder's old pair is the very file of its new one,
        // so it must go first. An old root pair goes last, so that the project never looks unmapped.
        let (last, first): (Vec<_>, Vec<_>) =
            removals.into_iter().partition(|file| artifact::directory_of(file).is_empty());
        // One file that will not go is no reason to leave the others.
        let remove_all =
            |files: Vec<&String>| files.into_iter().map(|file| remove(root, file)).fold(Ok(()), Result::and);
        let removed = remove_all(first);
        let destinations = disk::Destinations::check(root, self.writes.iter().map(|write| write.file()))?;
        let done = AtomicUsize::new(0);
        for level in self.writes.chunk_by(|a, b| path::depth(&a.model.dir) == path::depth(&b.model.dir)) {
            level.par_iter().try_for_each(|write| {
                control.check()?;
                write.apply(root, &destinations)?;
                control.report(Phase::Write, done.fetch_add(1, Ordering::Relaxed) + 1, self.writes.len());
                Result::<()>::Ok(())
            })?;
        }
        removed.and(remove_all(last)).map(|()| self.preview())
    }
}

/// Removes `file`, and the folders of `.pi-map/` that this leaves empty. A user's folder stays, empty or not.
fn remove(root: &Path, file: &str) -> Result<()> {
    disk::remove(root, file)?;
    let mut ours = path::ancestors(file).filter(|directory| path::strip(directory, MIRROR).is_some());
    // `remove_dir` refuses a directory that still holds anything, which ends the climb.
    let _ = ours.try_for_each(|directory| std::fs::remove_dir(root.join(directory)));
    Ok(())
}

//! Reads and parses the files that changed, in parallel, saving as it goes so that an interrupted run keeps its work.

use std::{
    cmp::Reverse,
    io,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Store,
    catalog::{Change, Entry, NewRecord, record_hash},
};
use crate::{
    discover::Found,
    disk,
    error::Result,
    extract::{Extraction, MAX_FILE_BYTES},
    model::{Control, Flaw, Phase, Skip},
    parser::Pool,
    text::path,
};

/// Bounds both the memory that unsaved records take and the time that other processes wait for the database.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Default)]
struct Batch {
    changes: Vec<Change>,
    bytes: usize,
}

/// A file that must be read, and its entry if that may still be right.
struct Stale<'a> {
    file: &'a Found,
    known: Option<&'a Entry>,
}

impl Store {
    /// Makes the entries those of `found`, and lists the files that cannot be read.
    pub(super) fn refresh(&mut self, found: &[Found], control: &Control) -> Result<Vec<Skip>> {
        let (mut stale, gone) = self.compare(found);
        if stale.is_empty() && gone.is_empty() {
            (self.suspects, self.forgotten) = Default::default();
            return Ok(Vec::new());
        }
        // Largest first, so that no thread is left alone with a big file at the end.
        stale.sort_by_key(|stale| Reverse(stale.file.stamp.map(|stamp| stamp.bytes)));

        let batch = Mutex::new(Batch { changes: gone, bytes: 0 });
        let (saved, unreadable) = (Mutex::new((self.state.clone(), Vec::new())), Mutex::new(Vec::new()));
        let save = |changes: Vec<Change>| {
            let (state, entries) = &mut *lock(&saved);
            entries.extend(state.apply(&self.database, changes));
        };
        let done = AtomicUsize::new(0);
        control.report(Phase::Parse, 0, stale.len());
        let outcome = stale.iter().par_bridge().try_for_each(|one| {
            control.check()?;
            let change = self.read(one, control, |skip| lock(&unreadable).push(skip))?;
            let full = change.and_then(|change| lock(&batch).add(change));
            full.into_iter().for_each(save);
            control.report(Phase::Parse, done.fetch_add(1, Ordering::Relaxed) + 1, stale.len());
            Ok(())
        });
        Some(std::mem::take(&mut lock(&batch).changes))
            .filter(|rest| !rest.is_empty())
            .into_iter()
            .for_each(save);

        let (state, new) = std::mem::take(&mut *lock(&saved));
        self.state = state;
        self.merge(found, new);
        outcome.map(|()| {
            (self.suspects, self.forgotten) = Default::default();
            std::mem::take(&mut *lock(&unreadable))
        })
    }

    /// The files whose entries may be out of date, and the removal of the entries that have no file.
    fn compare<'a>(&'a self, found: &'a [Found]) -> (Vec<Stale<'a>>, Vec<Change>) {
        let [suspects, forgotten] = [&self.suspects, &self.forgotten]
            .map(|scopes| scopes.iter().map(String::as_str).collect::<FxHashSet<_>>());
        let is_in = |scopes: &FxHashSet<&str>, file: &str| {
            !scopes.is_empty()
                && (scopes.contains(file) || path::ancestors(file).any(|above| scopes.contains(above)))
        };
        let (mut stale, mut gone, mut entries) = (Vec::new(), Vec::new(), self.entries.iter().peekable());
        for file in found {
            gone.extend(std::iter::from_fn(|| entries.next_if(|entry| entry.path < file.path)));
            let known =
                entries.next_if(|entry| entry.path == file.path).filter(|_| !is_in(&forgotten, &file.path));
            let is_current = known.is_some_and(|known| match file.stamp {
                Some(stamp) => stamp.vouches_for(known.version) && !is_in(&suspects, &file.path),
                None => known.id().hash == record_hash(&file.path, None),
            });
            stale.extend((!is_current).then_some(Stale { file, known }));
        }
        (stale, gone.into_iter().chain(entries).map(|entry| Change::Remove(entry.path.clone())).collect())
    }

    /// Puts the `new` entries in their places, and drops those that are not among `found`.
    fn merge(&mut self, found: &[Found], mut new: Vec<Entry>) {
        new.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let (mut new, mut old) =
            (new.into_iter().peekable(), std::mem::take(&mut self.entries).into_iter().peekable());
        self.entries.extend(found.iter().filter_map(|file| {
            while old.next_if(|entry| entry.path < file.path).is_some() {}
            new.next_if(|entry| entry.path == file.path)
                .or_else(|| old.next_if(|entry| entry.path == file.path))
        }));
    }

    fn read(
        &self,
        &Stale { file, known }: &Stale,
        control: &Control,
        report: impl Fn(Skip),
    ) -> Result<Option<Change>> {
        let read = file.stamp.map(|_| disk::read_regular(&self.root.join(&*file.path), MAX_FILE_BYTES));
        let mut version = file.stamp.and_then(|stamp| stamp.version);
        let (bytes, flaw) = match read.transpose() {
            Ok(bytes) => (bytes, None),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => (None, Some(Flaw::TooLarge)),
            Err(error) => {
                report(Skip { path: file.path.to_string(), reason: format!("unreadable: {}", error.kind()) });
                // The next sweep tries again.
                version = None;
                (None, None)
            }
        };
        let hash = record_hash(&file.path, bytes.as_deref()) ^ u64::from(flaw.is_some());
        if let Some(known) = known.filter(|known| known.id().hash == hash) {
            let is_new_stamp = version.is_some() && version != known.version;
            return Ok(is_new_stamp.then(|| Change::Restamp(Entry { version, ..known.clone() })));
        }
        let extraction = match bytes {
            Some(bytes) => Pool::shared().extract(&file.path, &bytes, control)?,
            None => flaw.map(Extraction::flawed).unwrap_or_default(),
        };
        Ok(Some(Change::Put(
            file.path.clone(),
            Box::new(NewRecord::new(&file.path, hash, version, extraction)),
        )))
    }
}

impl Batch {
    /// Adds `change`, and hands all back once there are enough to save.
    fn add(&mut self, change: Change) -> Option<Vec<Change>> {
        self.bytes += change.bytes();
        self.changes.push(change);
        (self.bytes >= BATCH_BYTES).then(|| std::mem::take(self).changes)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

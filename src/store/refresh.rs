//! Reads and parses the files that changed, in parallel, saving as it goes so that an interrupted run keeps its work.

use std::{
    io,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Entry, Need, Store,
    database::{Change, Row, Table},
};
use crate::{
    discover::Found,
    disk::{self, Stamp},
    error::Result,
    extract::{Extraction, MAX_FILE_BYTES},
    model::{Control, Flaw, Phase, Skip},
};

/// Bounds both the memory that unsaved rows take and the time that other processes wait for the database.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Default)]
struct Batch {
    changes: Vec<Change>,
    bytes: usize,
}

impl Store {
    /// Updates the entries of `found`, and lists the files that cannot be read.
    pub(super) fn refresh(&mut self, found: &[Found], need: Need, control: &Control) -> Result<Vec<Skip>> {
        let is_current = |file: &Found, stamp: Stamp| {
            self.usable(file, need).is_some_and(|entry| stamp.vouches_for(entry.version))
        };
        let stamped = found.iter().filter_map(|file| Some((file, file.stamp?)));
        let mut stale: Vec<_> = stamped.filter(|&(file, stamp)| !is_current(file, stamp)).collect();
        // Largest first, so that no thread is left alone with a big file at the end.
        stale.sort_by_key(|(_, stamp)| std::cmp::Reverse(stamp.bytes));

        let (batch, saving, done) = (Mutex::new(Batch::default()), Mutex::new(()), AtomicUsize::new(0));
        let failure = OnceLock::new();
        let update = |&(file, stamp): &(&Found, Stamp)| {
            control.check().ok().filter(|()| failure.get().is_none())?;
            let read =
                self.read(file, stamp, need, control).map_err(|error| drop(failure.set(error))).ok()?;
            let entry = read.map(|(entry, changes)| {
                let full = batch.lock().unwrap_or_else(PoisonError::into_inner).add(changes);
                if let Some(changes) = full {
                    let _turn = saving.lock();
                    self.database.apply(&changes);
                }
                entry
            });
            control.report(Phase::Parse, done.fetch_add(1, Ordering::Relaxed) + 1, stale.len());
            Some((file.path.clone(), entry))
        };
        let updates: Vec<_> = stale.iter().par_bridge().filter_map(update).collect();
        self.database.apply(&batch.into_inner().unwrap_or_else(PoisonError::into_inner).changes);

        let mut unreadable = Vec::new();
        for (path, entry) in updates {
            match entry {
                Ok(entry) => drop(self.entries.insert(path, entry)),
                Err(error) => {
                    self.entries.remove(&path);
                    unreadable.push(Skip {
                        path: path.to_string(),
                        reason: format!("unreadable: {}", error.kind()),
                    });
                }
            }
        }
        control.check()?;
        failure.into_inner().map_or(Ok(unreadable), Err)
    }

    /// The entry of `file`, if it holds what `need` calls for.
    fn usable(&self, file: &Found, need: Need) -> Option<&Entry> {
        self.entries.get(&file.path).filter(|entry| need == Need::Facts || entry.terms.is_some())
    }

    /// The inner error is the file's own; the outer one ends the sweep.
    fn read(
        &self,
        file: &Found,
        stamp: Stamp,
        need: Need,
        control: &Control,
    ) -> Result<io::Result<(Entry, Vec<Change>)>> {
        let bytes = match disk::read_regular(&self.root.join(&*file.path), MAX_FILE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => None,
            Err(error) => return Ok(Err(error)),
            Ok(bytes) => Some(bytes),
        };
        let (key, version, content) =
            (file.path.to_string(), stamp.version, bytes.as_deref().map_or(1, xxh3_64));
        if let Some(known) = self.usable(file, need).filter(|known| known.content == content) {
            let restamp = (version.is_some() && version != known.version).then_some(Change::Restamp {
                key,
                version,
                content,
            });
            return Ok(Ok((Entry { version, ..known.clone() }, restamp.into_iter().collect())));
        }

        let Extraction { facts, terms } = match bytes {
            Some(bytes) => self.parsers.extract(&file.path, &bytes, control)?,
            None => Extraction::flawed(Flaw::TooLarge),
        };
        let encoded = postcard::to_stdvec(&facts).expect("plain data always encodes");
        // Terms are the larger part of the cache, so they stay in memory only once a query has needed them.
        let kept_terms = (self.loaded == Some(Need::Terms)).then(|| Arc::from(&*terms));
        let changes = vec![
            Change::Put(Table::Facts, Row { key: key.clone(), version, content, value: encoded }),
            Change::Put(Table::Terms, Row { key, version, content, value: terms }),
        ];
        Ok(Ok((Entry { version, content, facts: Arc::new(facts), terms: kept_terms }, changes)))
    }
}

impl Batch {
    /// Adds `changes`, and hands all back once there are enough to save.
    fn add(&mut self, changes: Vec<Change>) -> Option<Vec<Change>> {
        for change in changes {
            self.bytes += if let Change::Put(_, row) = &change { row.value.len() } else { 0 };
            self.changes.push(change);
        }
        (self.bytes >= BATCH_BYTES).then(|| std::mem::take(self).changes)
    }
}

//! The index on disk, kept in step with the tree by a stat sweep.
//!
//! Each content of each file is a record. The `catalog` lists the current ones, and is all that a process holds of
//! every file. `postings` say which files have a term or a name, and a record's other parts are read on demand.

mod catalog;
mod database;
mod eviction;
mod postings;
mod refresh;
mod segment;
mod sessions;

use std::{
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use xxhash_rust::xxh3::Xxh3DefaultBuilder;

pub use postings::{Posting, Postings};
pub use sessions::{SessionFault, SessionFile};

use crate::{
    discover::Found,
    error::{CacheFault, Result},
    extract::Extraction,
    model::{Brief, Control, Facts, FileFacts, Part, Record, RecordId, Skip, decode},
};
use catalog::{Change, Entry, NewRecord, State};
use database::{Database, Key};

/// How long a temporary cache serves before the shared one is tried again.
const RETRY: Duration = Duration::from_secs(600);

/// One project's index.
pub struct Store {
    root: PathBuf,
    database: Arc<Database>,
    /// The cache's state when `entries` were in step with it.
    state: State,
    /// Sorted by path.
    entries: Vec<Entry>,
    /// The paths at and below which the next sweep reads everything, and those where it parses everything.
    suspects: Vec<String>,
    forgotten: Vec<String>,
    /// When it gave up on the shared cache, or last tried it again.
    fell_back: Option<Instant>,
    /// How many records it has made since it last let go of `entries`.
    made: u32,
}

/// The values in a project's cache that are made from its records, or belong to no file.
pub struct Blobs(Arc<Database>);

impl Store {
    /// The store of the project at `root`. Nothing is read before [`Self::load`].
    pub fn new(root: &Path) -> Self {
        Self::with(root, Database::for_root(root))
    }

    /// One that is kept in a temporary file.
    pub fn temporary(root: &Path) -> Self {
        Self::with(root, Database::temporary())
    }

    /// Reads the list of files, unless no other process has changed it since.
    pub fn load(&mut self) {
        if self.fell_back.is_some_and(|time| time.elapsed() > RETRY) {
            let shared = Database::for_root(&self.root);
            self.fell_back = shared.write(|_| Ok(())).is_err().then(Instant::now);
            if self.fell_back.is_none() {
                (self.database, self.state, self.entries) = (Arc::new(shared), State::default(), Vec::new());
            }
        }
        let read = |connection: &rusqlite::Connection| {
            let state = State::read(connection)?;
            if state.as_ref().is_some_and(|state| state.generation == self.state.generation) {
                return Ok(None);
            }
            Ok(Some((state, Entry::read_all(connection, &self.database)?)))
        };
        let loaded = self.database.read(read).unwrap_or_else(CacheFault::raise);
        if self.database.looks_unused() {
            self.blobs().put("last use", &database::random().to_le_bytes());
        }
        let Some((state, entries)) = loaded else { return };
        if state.is_none() && !entries.is_empty() {
            CacheFault::Lost.raise()
        }
        (self.state, self.entries) = (state.unwrap_or_default(), entries);
    }

    /// Brings the records of `found` up to date, reading only the files whose stamps have changed. Lists those that
    /// cannot be read.
    pub fn sweep(&mut self, found: &[Found], control: &Control) -> Result<Vec<Skip>> {
        let first = self.state.next_number;
        let unreadable = self.refresh(found, control)?;
        self.made += self.state.next_number.saturating_sub(first);
        postings::maintain(&self.database, &mut self.state, &self.entries);
        Ok(unreadable)
    }

    /// As a sweep that finds just these files, which are sorted by path, each with its bytes and what they hold.
    pub fn replace_all<'a>(&mut self, files: impl Iterator<Item = (&'a str, &'a [u8], Extraction)>) {
        let mut known: Vec<_> = std::mem::take(&mut self.entries);
        let mut changes = Vec::new();
        for (path, bytes, extraction) in files {
            let hash = catalog::record_hash(path, Some(bytes));
            match known.iter().position(|entry| &*entry.path == path).map(|at| known.remove(at)) {
                Some(entry) if entry.id().hash == hash => changes.push(Change::Restamp(entry)),
                _ => changes
                    .push(Change::Put(path.into(), Box::new(NewRecord::new(path, hash, None, extraction)))),
            }
        }
        changes.extend(known.into_iter().map(|entry| Change::Remove(entry.path)));
        self.entries = self.state.apply(&self.database, changes);
        postings::maintain(&self.database, &mut self.state, &self.entries);
    }

    /// The paths and facts of the last sweep, sorted by path.
    pub fn facts(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &Arc<Facts>)> {
        self.entries.iter().map(|entry| (&entry.path, &entry.facts))
    }

    /// Differs whenever the records of the last sweep, or their postings, do.
    pub fn fingerprint(&self) -> u64 {
        let numbers: Vec<_> = self.entries.iter().map(|entry| entry.id().number).collect();
        Xxh3DefaultBuilder.hash_one((self.state.generation, numbers))
    }

    /// The inverted index of the last sweep.
    pub fn postings(&self) -> Postings {
        Postings::new(self.database.clone(), &self.state, &self.entries)
    }

    /// The path and the facts of a record that may have been replaced, if it is still there.
    pub fn earlier(&self, id: RecordId) -> Option<(Arc<str>, Arc<Facts>)> {
        let bytes = self.database.read(|connection| Key::Record(id, Part::Facts).get(connection)).ok()??;
        let (facts, path): (FileFacts, &str) = decode(&bytes);
        let record = Record { id, records: self.database.clone() };
        Some((path.into(), Arc::new(Facts::new(record, Brief::of(&facts)))))
    }

    /// Its other values.
    pub fn blobs(&self) -> Blobs {
        Blobs(self.database.clone())
    }

    /// Makes the next sweep read every file at or below `scopes`, whatever its stamp says.
    pub fn distrust(&mut self, scopes: &[String]) {
        self.suspects.extend_from_slice(scopes);
    }

    /// Makes the next sweep parse every file at or below `scope` again.
    pub fn forget(&mut self, scope: &str) {
        self.forgotten.push(scope.to_owned());
    }

    /// Lets go of the cache's file until it is next needed.
    pub fn close(&self) {
        self.database.close();
    }

    /// Lets go of the list of files if much of a large project was parsed, and says whether it did. Linking reads all
    /// their facts into the list, which is hundreds of megabytes that later operations do not need.
    pub fn shed(&mut self) -> bool {
        const MANY_RECORDS: u32 = 5000;
        let is_heavy = self.made > MANY_RECORDS;
        if is_heavy {
            (self.state, self.entries, self.made) = Default::default();
        }
        is_heavy
    }

    /// Makes ready to start again after `fault`: with what another process has written, with an empty cache if this one
    /// is damaged, or with a temporary one if that `is_repeated`.
    pub fn recover(&mut self, fault: CacheFault, is_repeated: bool) {
        self.close();
        let state = CacheFault::catch(|| self.database.read(State::read).ok().flatten()).ok().flatten();
        let is_overtaken = state.is_some_and(|state| state.generation != self.state.generation);
        // A list that could not be loaded has no generation to compare.
        if fault == CacheFault::Lost && (!is_overtaken || self.entries.is_empty()) {
            self.database.remove();
        }
        self.close();
        if fault == CacheFault::Unavailable || is_repeated {
            (self.database, self.fell_back) = (Arc::new(Database::temporary()), Some(Instant::now()));
        }
        (self.state, self.entries) = Default::default();
    }

    /// Removes the cache, in memory and on disk.
    pub fn erase(&mut self) {
        self.database.remove();
        Database::for_root(&self.root).remove();
        sessions::erase(&self.root);
        *self = Self::new(&self.root);
    }

    fn with(root: &Path, database: Database) -> Self {
        let (state, entries, suspects, forgotten, fell_back, made) = Default::default();
        Self {
            root: root.to_owned(),
            database: Arc::new(database),
            state,
            entries,
            suspects,
            forgotten,
            fell_back,
            made,
        }
    }
}

impl Blobs {
    /// Those of the project at `root`, through a connection of their own.
    pub fn new(root: &Path) -> Self {
        Self(Arc::new(Database::for_root(root)))
    }

    /// What was saved under `name`.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.0.read(|connection| Key::Named(name).get(connection)).ok()?
    }

    /// Saves `value` under `name`, if the cache can be written.
    pub fn put(&self, name: &str, value: &[u8]) {
        let _ = self.0.write(|connection| Key::Named(name).put(connection, value));
    }
}

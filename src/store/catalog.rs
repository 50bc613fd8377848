//! The list of a cache's files, and the transactions that change it.

use std::{
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    database::{Database, Key, random, seal, unseal},
    segment::Segment,
};
use crate::{
    error::CacheFault,
    extract::{
        Extraction, keys,
        terms::{FIELDS, FileTerms},
    },
    model::{Brief, Facts, Part, Record, RecordId, decode, encode},
};

const STATE: Key = Key::State;
/// A replaced record stays this long, for an operation in another process that is still reading it.
const RETIREMENT: Duration = Duration::from_secs(60);
const PARTS: [Part; 4] = [Part::Facts, Part::Outline, Part::Terms, Part::Keys];

/// What a cache says of itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// Drawn anew whenever the files or the segments change.
    pub generation: u64,
    pub next_number: u32,
    /// In the order of their records.
    pub segments: Vec<Segment>,
}

/// One file as the cache knows it.
#[derive(Clone)]
pub(super) struct Entry {
    pub path: Arc<str>,
    /// The version of the file's stamp when it was read.
    pub version: Option<u64>,
    pub lengths: [u32; FIELDS],
    pub facts: Arc<Facts>,
}

/// An [`Entry`] as it is stored.
#[derive(Serialize, Deserialize)]
struct Row {
    id: RecordId,
    version: Option<[u8; 8]>,
    lengths: [u32; crate::extract::terms::FIELDS],
    brief: Brief,
}

/// One change to the list.
pub(super) enum Change {
    Put(Arc<str>, Box<NewRecord>),
    /// The file was touched, and has the content that it had.
    Restamp(Entry),
    Remove(Arc<str>),
}

/// A record that has no number yet.
pub(super) struct NewRecord {
    row: Row,
    /// As [`PARTS`].
    parts: [Vec<u8>; 4],
}

/// [`RecordId::hash`] for the file at `path`, whose `bytes` are unknown if it is not read.
pub(super) fn record_hash(path: &str, bytes: Option<&[u8]>) -> u64 {
    xxh3_64_with_seed(path.as_bytes(), bytes.map_or(0, xxh3_64))
}

impl State {
    pub fn read(connection: &Connection) -> rusqlite::Result<Option<Self>> {
        Ok(STATE.get(connection)?.map(|bytes| decode(&bytes)))
    }

    /// Lets `change` alter the cache and its state, and says whether that had still been `self`, which it then is
    /// again. Otherwise `self` stays behind, so that the next operation loads the cache anew.
    pub fn update(
        &mut self,
        database: &Database,
        change: impl FnOnce(&Connection, &mut Self, bool) -> rusqlite::Result<()>,
    ) -> bool {
        let update = |connection: &Connection| {
            let mut state = Self::read(connection)?.unwrap_or_default();
            let is_current = state.generation == self.generation;
            let changes = connection.total_changes();
            change(connection, &mut state, is_current)?;
            if connection.total_changes() != changes {
                state.generation = random();
                STATE.put(connection, &encode(&state))?;
            }
            Ok(is_current.then_some(state))
        };
        database.write(update).unwrap_or_else(CacheFault::raise).map(|state| *self = state).is_some()
    }

    /// Makes `changes`, and returns the entries of those that leave one.
    pub fn apply(&mut self, database: &Arc<Database>, changes: Vec<Change>) -> Vec<Entry> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut entries = Vec::new();
        let alters_files = changes.iter().any(|change| !matches!(change, Change::Restamp(_)));
        let apply = |connection: &Connection, next_number: &mut u32| {
            for change in changes {
                entries.extend(change.apply(connection, database, next_number, now)?);
            }
            Ok(())
        };
        if alters_files {
            self.update(database, |connection, state, _| {
                purge(connection, now.saturating_sub(RETIREMENT))?;
                apply(connection, &mut state.next_number)
            });
        } else {
            database.write(|connection| apply(connection, &mut 0)).unwrap_or_else(CacheFault::raise);
        }
        entries
    }
}

impl Entry {
    /// Every entry, sorted by path.
    pub fn read_all(connection: &Connection, database: &Arc<Database>) -> rusqlite::Result<Vec<Self>> {
        let mut statement = connection.prepare("SELECT path, value FROM files ORDER BY path")?;
        let entries = statement.query_map([], |columns| {
            let path = columns.get_ref(0)?.as_str()?;
            let row = unseal(columns.get_ref(1)?.as_blob()?, xxh3_64(path.as_bytes()));
            Ok(Self::new(path.into(), decode(row.unwrap_or_else(|| CacheFault::Lost.raise())), database))
        });
        entries?.collect()
    }

    pub fn id(&self) -> RecordId {
        self.facts.record.id
    }

    fn new(path: Arc<str>, Row { id, version, lengths, brief }: Row, database: &Arc<Database>) -> Self {
        let facts = Arc::new(Facts::new(Record { id, records: database.clone() }, brief));
        Self { path, version: version.map(u64::from_le_bytes), lengths, facts }
    }
}

impl NewRecord {
    pub fn new(
        path: &str,
        hash: u64,
        version: Option<u64>,
        Extraction { mut facts, terms, keys }: Extraction,
    ) -> Self {
        let (id, version) = (RecordId { number: 0, hash }, version.map(u64::to_le_bytes));
        let row = Row { id, version, lengths: FileTerms::new(&terms).lengths, brief: Brief::of(&facts) };
        let outline = facts.outline.take();
        let keys = if keys.is_empty() { keys::of_path(path) } else { keys };
        Self { row, parts: [encode(&(facts, path)), outline, terms, keys] }
    }
}

impl Change {
    /// About how much it writes.
    pub fn bytes(&self) -> usize {
        const ROW_BYTES: usize = 200;
        ROW_BYTES + if let Self::Put(_, record) = self { record.parts.iter().map(Vec::len).sum() } else { 0 }
    }

    fn apply(
        self,
        connection: &Connection,
        database: &Arc<Database>,
        next_number: &mut u32,
        now: Duration,
    ) -> rusqlite::Result<Option<Entry>> {
        let run = |statement: &str, values: &[&dyn rusqlite::ToSql]| {
            connection.prepare_cached(statement)?.execute(values)
        };
        let retire = |path: &str| {
            let statement = "INSERT OR IGNORE INTO retired SELECT number, ? FROM files WHERE path = ?";
            run(statement, params![now.as_secs().cast_signed(), path])
        };
        let sealed = |path: &str, row: &Row| seal(&encode(row), xxh3_64(path.as_bytes()));
        match self {
            Self::Put(path, record) => {
                let NewRecord { mut row, parts } = *record;
                row.id.number = std::mem::replace(next_number, *next_number + 1);
                for (part, value) in PARTS.into_iter().zip(&parts) {
                    Key::Record(row.id, part).put(connection, value)?;
                }
                retire(&path)?;
                run(
                    "INSERT OR REPLACE INTO files VALUES (?, ?, ?)",
                    params![path, row.id.number, sealed(&path, &row)],
                )?;
                Ok(Some(Entry::new(path, row, database)))
            }
            Self::Restamp(entry) => {
                let (id, version) = (entry.id(), entry.version.map(u64::to_le_bytes));
                let row = Row { id, version, lengths: entry.lengths, brief: entry.facts.brief() };
                let statement = "UPDATE files SET value = ? WHERE path = ? AND number = ?";
                run(statement, params![sealed(&entry.path, &row), entry.path, id.number])?;
                Ok(Some(entry))
            }
            Self::Remove(path) => {
                retire(&path)?;
                run("DELETE FROM files WHERE path = ?", params![path]).map(|_| None)
            }
        }
    }
}

/// Deletes the records that were retired `before` that time.
fn purge(connection: &Connection, before: Duration) -> rusqlite::Result<()> {
    let mut statement = connection.prepare_cached("DELETE FROM retired WHERE time < ? RETURNING number")?;
    let numbers: Vec<u32> =
        statement.query_map([before.as_secs().cast_signed()], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let keys = numbers
        .into_iter()
        .flat_map(|number| PARTS.map(|part| Key::Record(RecordId { number, hash: 0 }, part)));
    keys.into_iter().try_for_each(|key| key.delete_through(connection, key))
}

//! The SQLite file behind the store: one row for each file, and checksummed values by number.

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::eviction;
use crate::{
    config, disk,
    error::CacheFault,
    model::{Part, RecordId, Records},
};

// Every value carries a checksum, so nothing need be synced: a power cut costs a rebuild at worst.
const SETUP: &str = "
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, number INTEGER, value BLOB) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS retired (number INTEGER PRIMARY KEY, time INTEGER);
    CREATE TABLE IF NOT EXISTS blobs (key INTEGER PRIMARY KEY, value BLOB);
";
const PATIENCE: Duration = Duration::from_secs(5);

/// What a value is stored under. Values of one sort lie together, in the order of their numbers.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Record(RecordId, Part),
    /// A bucket of postings, by the first record of its segment and the segment's salt.
    Bucket {
        first: u32,
        salt: u64,
        bucket: u32,
    },
    State,
    /// Something that is made from the records, and holds only for the code that made it.
    Named(&'a str),
}

/// One project's cache. It connects on first use, and holds no handle or lock after [`Self::close`].
pub(super) struct Database {
    /// `None` for a temporary one, which lasts as long as this value.
    file: Option<PathBuf>,
    connection: Mutex<Option<Connection>>,
}

impl Database {
    pub fn for_root(root: &Path) -> Self {
        let name = eviction::file_name(root);
        Self {
            file: config::cache_directory().map(|cache| cache.join("projects").join(name)),
            ..Self::temporary()
        }
    }

    pub fn temporary() -> Self {
        Self { file: None, connection: Mutex::default() }
    }

    /// Runs `work` on the cache as it was at the first read since the last write.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, CacheFault> {
        self.connected(|connection| {
            if connection.is_autocommit() {
                connection.execute_batch("BEGIN")?;
            }
            work(connection)
        })
    }

    /// Runs `work` as one transaction.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, CacheFault> {
        self.connected(|connection| {
            end_reading(connection)?;
            connection.execute_batch("BEGIN IMMEDIATE")?;
            let result = work(connection)?;
            connection.execute_batch("COMMIT").map(|()| result)
        })
    }

    /// The value under `key`, which must be there. Raises a [`CacheFault`] otherwise.
    pub fn require(&self, key: Key) -> Vec<u8> {
        self.read(|connection| key.get(connection))
            .and_then(|value| value.ok_or(CacheFault::Lost))
            .unwrap_or_else(CacheFault::raise)
    }

    /// Lets go of the file, so that the next read sees what others have written.
    pub fn close(&self) {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner).take_if(|_| self.file.is_some());
    }

    /// Whether eviction, which goes by the time of the last write, may soon take it for unused.
    pub fn looks_unused(&self) -> bool {
        self.file.as_deref().is_some_and(eviction::is_ageing)
    }

    pub fn remove(&self) {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.file.iter().for_each(|file| eviction::remove(file));
    }

    fn connected<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, CacheFault> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        // Held outside its slot, so that a failure closes it and rolls its transaction back.
        let connection = slot.take().map_or_else(|| self.connect(), Ok)?;
        let result = work(&connection).map_err(fault)?;
        *slot = Some(connection);
        Ok(result)
    }

    fn connect(&self) -> Result<Connection, CacheFault> {
        if let Some((file, folder)) = self.file.as_ref().and_then(|file| Some((file, file.parent()?))) {
            let created =
                disk::create_private_directory(folder).and_then(|()| disk::create_private_file(file));
            if created.map_err(|_| CacheFault::Unavailable)? {
                eviction::evict(folder);
            }
        }
        // To SQLite, an empty name is a private file that goes when it is closed.
        let connection = Connection::open(self.file.as_deref().unwrap_or(Path::new(""))).map_err(fault)?;
        connection.busy_timeout(PATIENCE).and_then(|()| connection.execute_batch(SETUP)).map_err(fault)?;
        Ok(connection)
    }
}

impl Records for Database {
    fn read(&self, id: RecordId, part: Part) -> Vec<u8> {
        self.require(Key::Record(id, part))
    }
}

impl Key<'_> {
    /// The value, if it is there and undamaged.
    pub fn get(self, connection: &Connection) -> rusqlite::Result<Option<Vec<u8>>> {
        let mut statement = connection.prepare_cached("SELECT value FROM blobs WHERE key = ?")?;
        let value = statement.query_row([self.number()], |row| row.get::<_, Vec<u8>>(0)).optional()?;
        Ok(value.and_then(|mut value| {
            value.truncate(unseal(&value, self.seed())?.len());
            Some(value)
        }))
    }

    pub fn put(self, connection: &Connection, value: &[u8]) -> rusqlite::Result<()> {
        let mut statement = connection.prepare_cached("INSERT OR REPLACE INTO blobs VALUES (?, ?)")?;
        statement.execute(params![self.number(), seal(value, self.seed())]).map(drop)
    }

    /// Deletes the values from this key up to and including `last`.
    pub fn delete_through(self, connection: &Connection, last: Self) -> rusqlite::Result<()> {
        let mut statement = connection.prepare_cached("DELETE FROM blobs WHERE key BETWEEN ? AND ?")?;
        statement.execute([self.number(), last.number()]).map(drop)
    }

    fn number(self) -> i64 {
        let (sort, number) = match self {
            Self::Record(id, part) => (part as u64, u64::from(id.number)),
            Self::Bucket { first, bucket, .. } => (8, u64::from(first) << 16 | u64::from(bucket)),
            Self::State => (9, 0),
            Self::Named(name) => (10, xxh3_64(name.as_bytes()) >> 16),
        };
        (sort << 48 | number).cast_signed()
    }

    /// A cache that was replaced in mid-operation has other values under the same numbers. This tells them apart.
    fn seed(self) -> u64 {
        match self {
            Self::Record(id, _) => id.hash,
            Self::Bucket { salt, .. } => salt,
            Self::State => 0,
            Self::Named(_) => xxh3_64(env!("SOURCE_HASH").as_bytes()),
        }
    }
}

/// `value`, followed by its checksum.
pub(super) fn seal(value: &[u8], seed: u64) -> Vec<u8> {
    [value, &xxh3_64_with_seed(value, seed).to_le_bytes()].concat()
}

/// The reverse of [`seal`], if the checksum holds.
pub(super) fn unseal(sealed: &[u8], seed: u64) -> Option<&[u8]> {
    let (value, checksum) = sealed.split_last_chunk()?;
    (xxh3_64_with_seed(value, seed) == u64::from_le_bytes(*checksum)).then_some(value)
}

/// A number that no other process will draw.
pub(super) fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

fn end_reading(connection: &Connection) -> rusqlite::Result<()> {
    if connection.is_autocommit() { Ok(()) } else { connection.execute_batch("COMMIT") }
}

fn fault(error: rusqlite::Error) -> CacheFault {
    use ErrorCode::{
        CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, FileLockingProtocolFailed, ReadOnly,
    };
    match error.sqlite_error_code() {
        Some(
            CannotOpen | DatabaseBusy | DatabaseLocked | DiskFull | FileLockingProtocolFailed | ReadOnly,
        ) => CacheFault::Unavailable,
        _ => CacheFault::Lost,
    }
}

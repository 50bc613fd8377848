//! The SQLite file behind the store. Nothing here fails: a cache that cannot be read is empty.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{config, disk};

/// The oldest projects' caches go when all together pass either bound.
const MAX_TOTAL_BYTES: u64 = 2 << 30;
const MAX_PROJECTS: usize = 200;

// Every value carries a checksum, so nothing need be synced: a power cut costs a rebuild at worst.
const SETUP: &str = "
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, version INTEGER, content INTEGER, checksum INTEGER, value BLOB);
    CREATE TABLE IF NOT EXISTS terms (key TEXT PRIMARY KEY, version INTEGER, content INTEGER, checksum INTEGER, value BLOB);
    CREATE TABLE IF NOT EXISTS blobs (key TEXT PRIMARY KEY, version INTEGER, content INTEGER, checksum INTEGER, value BLOB);
";

/// The three tables, which share one shape.
#[derive(Clone, Copy)]
pub(super) enum Table {
    Facts,
    Terms,
    Blobs,
}

/// A stored value, and the state of the file that it was made from.
pub(super) struct Row {
    pub key: String,
    /// The version of the file's stamp.
    pub version: Option<u64>,
    /// The hash of the file's bytes.
    pub content: u64,
    pub value: Vec<u8>,
}

/// One change to the cache.
pub(super) enum Change {
    Put(Table, Row),
    /// The file was touched, and still has this content.
    Restamp {
        key: String,
        version: Option<u64>,
        content: u64,
    },
    Forget(String),
}

/// One project's cache. A connection lasts for one read or write, so an idle process holds no handle or lock.
pub(super) struct Database {
    file: Option<PathBuf>,
}

impl Database {
    pub fn for_root(root: &Path) -> Self {
        let name =
            format!("{:016x}-{}.sqlite", xxh3_64(root.as_os_str().as_encoded_bytes()), env!("CACHE_FORMAT"));
        Self { file: config::cache_directory().map(|cache| cache.join("projects").join(name)) }
    }

    /// Hands `take` every undamaged row of `table`, a batch at a time, so that they are never all in memory.
    pub fn each_batch(&self, table: Table, mut take: impl FnMut(Vec<Row>)) {
        const BATCH_ROWS: usize = 256;
        let query = format!("SELECT key, version, content, checksum, value FROM {}", table.name());
        self.read(|connection| {
            let mut statement = connection.prepare(&query)?;
            let mut rows = statement.query_map([], Row::verified)?.peekable();
            while rows.peek().is_some() {
                take(rows.by_ref().take(BATCH_ROWS).filter_map(Result::transpose).collect::<Result<_, _>>()?);
            }
            Ok(())
        });
    }

    /// The row at `key`, if it is undamaged.
    pub fn row(&self, table: Table, key: &str) -> Option<Row> {
        let query =
            format!("SELECT key, version, content, checksum, value FROM {} WHERE key = ?", table.name());
        self.read(|connection| connection.query_row(&query, [key], Row::verified).optional())??
    }

    /// Applies `changes` in one transaction, and says whether they were saved.
    pub fn apply(&self, changes: &[Change]) -> bool {
        let save = || {
            self.connect(|connection| {
                let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                changes.iter().try_for_each(|change| change.apply(&transaction))?;
                transaction.commit()
            })
        };
        // A damaged file is removed by the first attempt, so the second starts afresh.
        changes.is_empty() || save().is_some() || !self.exists() && save().is_some()
    }

    pub fn remove(&self) {
        self.file.iter().for_each(|file| remove_with_journal(file));
    }

    fn exists(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.exists())
    }

    fn read<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        self.exists().then(|| self.connect(work))?
    }

    fn connect<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let file = self.file.as_ref()?;
        let folder = file.parent()?;
        disk::create_private_directory(folder).ok()?;
        if disk::create_private_file(file).ok()? {
            evict(folder);
        }
        let result = Connection::open(file).and_then(|mut connection| {
            connection.busy_timeout(Duration::from_secs(2))?;
            connection.execute_batch(SETUP)?;
            work(&mut connection)
        });
        let is_passing = |error: &rusqlite::Error| {
            use ErrorCode::{
                CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, FileLockingProtocolFailed, ReadOnly,
            };
            let code = error.sqlite_error_code();
            matches!(
                code,
                Some(
                    CannotOpen
                        | DatabaseBusy
                        | DatabaseLocked
                        | DiskFull
                        | FileLockingProtocolFailed
                        | ReadOnly
                )
            )
        };
        if result.as_ref().is_err_and(|error| !is_passing(error)) {
            self.remove();
        }
        result.ok()
    }
}

impl Table {
    fn name(self) -> &'static str {
        match self {
            Self::Facts => "facts",
            Self::Terms => "terms",
            Self::Blobs => "blobs",
        }
    }
}

impl Row {
    fn checksum(&self) -> i64 {
        xxh3_64_with_seed(&self.value, xxh3_64_with_seed(self.key.as_bytes(), self.content)) as i64
    }

    fn verified(columns: &rusqlite::Row) -> rusqlite::Result<Option<Self>> {
        let version = columns.get::<_, Option<i64>>(1)?.map(i64::cast_unsigned);
        let content = columns.get::<_, i64>(2)?.cast_unsigned();
        let row = Self { key: columns.get(0)?, version, content, value: columns.get(4)? };
        Ok((row.checksum() == columns.get::<_, i64>(3)?).then_some(row))
    }
}

impl Change {
    fn apply(&self, connection: &Connection) -> rusqlite::Result<()> {
        let run = |statement: &str, values: &[&dyn rusqlite::ToSql]| {
            connection.prepare_cached(statement)?.execute(values).map(drop)
        };
        match self {
            Self::Put(table, row) => run(
                &format!("INSERT OR REPLACE INTO {} VALUES (?, ?, ?, ?, ?)", table.name()),
                params![
                    row.key,
                    row.version.map(u64::cast_signed),
                    row.content.cast_signed(),
                    row.checksum(),
                    row.value
                ],
            ),
            Self::Restamp { key, version, content } => run(
                "UPDATE facts SET version = ? WHERE key = ? AND content = ?",
                params![version.map(u64::cast_signed), key, content.cast_signed()],
            ),
            Self::Forget(key) => {
                run("DELETE FROM facts WHERE key = ?", params![key])?;
                run("DELETE FROM terms WHERE key = ?", params![key])
            }
        }
    }
}

fn evict(folder: &Path) {
    let describe = |entry: fs::DirEntry| {
        let metadata =
            entry.metadata().ok().filter(|_| entry.file_name().to_str().is_some_and(is_cache_name))?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut caches: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    caches.sort_by(|a, b| b.cmp(a));
    let mut total = 0;
    for (newer, (_, bytes, file)) in caches.iter().enumerate() {
        total += bytes;
        if total > MAX_TOTAL_BYTES || newer >= MAX_PROJECTS {
            remove_with_journal(file);
        }
    }
}

/// Two hashes, of the root and of the format. The folder may be one that the user keeps other files in.
fn is_cache_name(name: &str) -> bool {
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let hashes = name.strip_suffix(".sqlite").and_then(|stem| stem.split_once('-'));
    hashes.is_some_and(|(root, format)| is_hash(root) && is_hash(format))
}

fn remove_with_journal(file: &Path) {
    for extension in ["sqlite-wal", "sqlite-shm", "sqlite"] {
        let _ = fs::remove_file(file.with_extension(extension));
    }
}

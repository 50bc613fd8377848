//! What a hook, which is a new process each time, remembers of an agent's session: one file each, in the cache folder.

use std::{
    fs::{self, File, TryLockError},
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    database::{seal, unseal},
    eviction,
};
use crate::{config, disk};

const ENDING: &str = ".session";
/// A file goes once it is this old, or once the newer ones pass either bound.
const MAX_AGE: Duration = Duration::from_secs(7 * 86_400);
const MAX_FILES: usize = 200;
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// A value that is larger is not kept.
const MAX_BYTES: usize = 16 << 20;

/// One session's file, which nobody else has until this is dropped.
pub struct SessionFile(File);

/// Why a session's file cannot be had.
#[derive(PartialEq, Eq)]
pub enum SessionFault {
    /// Another process has it.
    Busy,
    /// The cache folder cannot be written.
    Unavailable,
}

impl SessionFile {
    /// Opens the file of the session `name` in the project at `root`, waiting for `patience` at most.
    pub fn open(root: &Path, name: &str, patience: Duration) -> Result<Self, SessionFault> {
        let create = |folder: PathBuf| {
            let path = folder.join(format!("{}{:016x}{ENDING}", prefix(root), xxh3_64(name.as_bytes())));
            disk::create_private_directory(&folder).ok()?;
            if disk::create_private_file(&path).ok()? {
                evict();
            }
            File::options().read(true).write(true).open(path).ok()
        };
        let file = folder().and_then(create).ok_or(SessionFault::Unavailable)?;
        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if start.elapsed() >= patience {
                return Err(SessionFault::Busy);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Self(file))
    }

    /// What this build last wrote, if it is whole.
    pub fn read(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        (&self.0).take(2 * MAX_BYTES as u64).read_to_end(&mut bytes).ok()?;
        unseal(&bytes, seed()).map(<[u8]>::to_vec)
    }

    /// Replaces the value, and says whether it could.
    pub fn write(&mut self, value: &[u8]) -> bool {
        let mut write = || {
            self.0.set_len(0)?;
            self.0.rewind()?;
            self.0.write_all(&seal(value, seed()))
        };
        value.len() <= MAX_BYTES && write().is_ok()
    }
}

/// Removes the files of the project at `root`.
pub(super) fn erase(root: &Path) {
    let is_its = |file: &PathBuf| {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix(root)))
    };
    files().filter(is_its).for_each(|file| drop(fs::remove_file(file)));
}

fn evict() {
    let describe = |file: PathBuf| {
        let metadata = file.metadata().ok()?;
        Some((metadata.modified().ok()?.elapsed().unwrap_or_default(), metadata.len(), file))
    };
    let mut sessions: Vec<_> = files().filter_map(describe).collect();
    sessions.sort();
    let mut total = 0;
    for (newer, (age, bytes, file)) in sessions.iter().enumerate() {
        total += bytes;
        if *age > MAX_AGE || total > MAX_TOTAL_BYTES || newer >= MAX_FILES {
            let _ = fs::remove_file(file);
        }
    }
}

fn files() -> impl Iterator<Item = PathBuf> {
    let entries = folder().into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.filter(|entry| eviction::is_ours(&entry.file_name(), ENDING)).map(|entry| entry.path())
}

fn folder() -> Option<PathBuf> {
    Some(config::cache_directory()?.join("sessions"))
}

fn prefix(root: &Path) -> String {
    format!("{:016x}-", xxh3_64(root.as_os_str().as_encoded_bytes()))
}

/// What another build wrote may have another shape.
fn seed() -> u64 {
    xxh3_64(env!("SOURCE_HASH").as_bytes())
}

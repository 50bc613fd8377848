//! Keeps the folder of caches from growing for ever.

use std::{
    ffi::OsStr,
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use xxhash_rust::xxh3::xxh3_64;

/// The caches that have gone unused for longest go when all together pass either bound.
const MAX_TOTAL_BYTES: u64 = 2 << 30;
const MAX_PROJECTS: usize = 200;
const DAY: Duration = Duration::from_secs(86_400);
/// One that was used this lately stays, whatever its size.
const IN_USE: Duration = DAY.saturating_mul(14);

/// Two hashes: of the root, and of the code that fills the cache.
pub(super) fn file_name(root: &Path) -> String {
    format!("{:016x}-{}.sqlite", xxh3_64(root.as_os_str().as_encoded_bytes()), env!("CACHE_FORMAT"))
}

/// Whether `file` was last written more than a day ago.
pub(super) fn is_ageing(file: &Path) -> bool {
    fs::metadata(file).and_then(|metadata| metadata.modified()).is_ok_and(|time| age(time) > DAY)
}

pub(super) fn evict(folder: &Path) {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok().filter(|_| is_ours(&entry.file_name(), ".sqlite"))?;
        Some((age(metadata.modified().ok()?), metadata.len(), entry.path()))
    };
    let mut caches: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    caches.sort();
    let mut total = 0;
    for (newer, (age, bytes, file)) in caches.iter().enumerate() {
        total += bytes;
        if total > MAX_TOTAL_BYTES && *age > IN_USE || newer >= MAX_PROJECTS {
            remove(file);
        }
    }
}

/// Removes the cache at `file` with its journal.
pub(super) fn remove(file: &Path) {
    for extension in ["sqlite-wal", "sqlite-shm", "sqlite"] {
        let _ = fs::remove_file(file.with_extension(extension));
    }
}

fn age(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or_default()
}

/// Whether `name` is two hashes and this `ending`. The folder may be one that the user keeps other files in.
pub(super) fn is_ours(name: &OsStr, ending: &str) -> bool {
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let hashes = name.to_str().and_then(|name| name.strip_suffix(ending)?.split_once('-'));
    hashes.is_some_and(|(first, second)| is_hash(first) && is_hash(second))
}

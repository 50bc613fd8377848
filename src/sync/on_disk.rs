//! What is on disk: the files that bear our names, and whether they really are ours.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    artifact::{self, MAX_ARTIFACT_BYTES, Side},
    discover::OwnFile,
    disk::{self, Readers},
    model::{INDEX_FILE, MAP_FILE, MIRROR, Pair, decode, encode},
    publish,
    store::Blobs,
    text::{self, path},
};

/// The entries that bear our names, by path.
#[derive(Default)]
pub struct OnDisk {
    seen: FxHashMap<String, Seen>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Seen {
    version: Option<u64>,
    /// Of the text, so that a CRLF checkout equals what we would write.
    hash: u64,
    readers: Readers,
    is_off_limits: bool,
    claim: Claim,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Claim {
    /// A pair's file that names this very directory.
    Here,
    /// A pair's file that was moved, copied or cut short.
    Ours,
    /// A file of another project's root pair, below our root.
    OtherRoot,
    /// A regular file with a pair's name, and nothing of ours in it.
    Foreign,
    /// A symlink, directory or device with a pair's name.
    Irregular,
    Temporary,
    /// One of the files that keep tools out of `.pi-map/`, as we wrote it.
    Marker,
    /// Something else under `.pi-map/`.
    Other,
}

impl OnDisk {
    /// Brings the record in step with `own`, reading only the files whose stamps have changed since this process, or
    /// the one that last wrote to `cache`, saw them.
    pub fn refresh(&mut self, root: &Path, own: &[OwnFile], cache: &Blobs) {
        const SAVED: &str = "pairs on disk";
        /// Fewer than this are read again sooner than the record is saved.
        const WORTH_SAVING: usize = 32;
        if self.seen.is_empty() && own.len() >= WORTH_SAVING {
            self.seen = cache.get(SAVED).map(|bytes| decode(&bytes)).unwrap_or_default();
        }
        let is_current = |file: &OwnFile| {
            let seen = self.seen.get(&file.path).filter(|seen| seen.is_off_limits == file.is_off_limits);
            seen.zip(file.stamp).is_some_and(|(seen, stamp)| stamp.vouches_for(seen.version))
        };
        let stale: Vec<_> = own.iter().filter(|file| !is_current(file)).collect();
        let fresh: Vec<_> = stale.into_par_iter().map(|file| (file.path.clone(), read(root, file))).collect();
        let foreign: Vec<_> = fresh
            .iter()
            .filter(|(_, seen)| seen.claim == Claim::Foreign)
            .map(|(file, _)| file.clone())
            .collect();
        let is_worth_saving = fresh.iter().filter(|(_, seen)| seen.version.is_some()).count() >= WORTH_SAVING;
        self.seen.extend(fresh);
        if self.seen.len() > own.len() {
            self.seen.retain(|path, _| own.binary_search_by(|file| file.path.cmp(path)).is_ok());
        }
        for file in foreign {
            if self.is_linked_to(root, &file) {
                self.seen.entry(file).and_modify(|seen| seen.claim = Claim::Ours);
            }
        }
        if is_worth_saving {
            cache.put(SAVED, &encode(&self.seen));
        }
    }

    /// The directories below the root that hold a file of a root pair.
    pub fn other_roots(&self) -> impl Iterator<Item = &str> {
        let files = self.seen.iter().filter(|(_, seen)| seen.claim == Claim::OtherRoot);
        files.map(|(file, _)| path::parent(file))
    }

    /// Whether a file of ours is at `path`.
    pub fn has(&self, path: &str) -> bool {
        self.seen.get(path).is_some_and(|seen| seen.claim != Claim::Irregular)
    }

    /// Whether anything at all is at `path`.
    pub(super) fn is_taken(&self, path: &str) -> bool {
        self.seen.contains_key(path)
    }

    /// Whether a pair of ours lies outside `.pi-map/`.
    pub fn has_strays(&self) -> bool {
        self.pair_files().any(|file| path::strip(file, MIRROR).is_none())
    }

    /// Whether this root has been mapped, even if its root pair has since been lost.
    pub fn is_initialized(&self) -> bool {
        let has_root_file = artifact::root_pairs()
            .iter()
            .flat_map(|pair| [&pair.index, &pair.map])
            .any(|file| self.is_ours(file));
        has_root_file || self.seen.values().any(|seen| seen.claim == Claim::Here)
    }

    /// The directories where a pair cannot go without harming what is there, sorted.
    pub fn occupied(&self) -> Vec<String> {
        let is_in_the_way = |file: &str, claim| match claim {
            _ if file.starts_with(MIRROR) && file.contains('/') => false,
            // Beside an intact partner, a file with nothing of ours left in it is damaged rather than foreign.
            Claim::Foreign => {
                ![INDEX_FILE, MAP_FILE].iter().any(|name| self.is_ours(&path::join(path::parent(file), name)))
            }
            claim => claim == Claim::Irregular,
        };
        let blockers =
            self.seen.iter().filter(|(file, seen)| !seen.is_off_limits && is_in_the_way(file, seen.claim));
        let mut occupied: Vec<_> = blockers.map(|(file, _)| path::parent(file).to_owned()).collect();
        occupied.sort_unstable();
        occupied.dedup();
        occupied
    }

    /// The pairs' files that are ours to delete.
    pub fn pair_files(&self) -> impl Iterator<Item = &str> {
        self.seen.keys().map(String::as_str).filter(|file| self.is_ours(file))
    }

    /// What an interrupted run left behind.
    pub(super) fn temporaries(&self) -> impl Iterator<Item = &str> {
        self.with_claim(Claim::Temporary)
    }

    pub(super) fn markers(&self) -> impl Iterator<Item = &str> {
        self.with_claim(Claim::Marker)
    }

    /// Whether the file at `path` has the text with this `hash`, and none but `readers` can read it.
    pub(super) fn holds(&self, path: &str, hash: u64, readers: Readers) -> bool {
        self.seen.get(path).is_some_and(|seen| seen.hash == hash) && !self.is_open_beyond(path, readers)
    }

    /// Whether others than `readers` can read a file at `path`.
    pub(super) fn is_open_beyond(&self, path: &str, readers: Readers) -> bool {
        self.seen.get(path).is_some_and(|seen| seen.readers.and(readers) != seen.readers)
    }

    /// Whether an index of ours, above `file` or for the root below it, links to `file`.
    /// Then we put it there, whatever has become of its text.
    fn is_linked_to(&self, root: &Path, file: &str) -> bool {
        let directory = artifact::directory_of(file);
        let indexes: Vec<_> = match directory {
            "" => self
                .seen
                .keys()
                .filter(|other| path::depth(artifact::directory_of(other)) == 1)
                .filter(|other| path::name(other) == INDEX_FILE)
                .cloned()
                .collect(),
            _ => ["", MIRROR]
                .map(|base| path::join(&path::join(base, path::parent(directory)), INDEX_FILE))
                .into(),
        };
        let link = format!(": {}", text::quote(file));
        indexes
            .iter()
            .filter(|index| self.seen.get(*index).is_some_and(|seen| seen.claim == Claim::Here))
            .any(|index| {
                disk::read_regular(&root.join(index), MAX_ARTIFACT_BYTES)
                    .is_ok_and(|bytes| text::decode(&bytes).contains(&link))
            })
    }

    fn with_claim(&self, claim: Claim) -> impl Iterator<Item = &str> {
        self.seen
            .iter()
            .filter(move |(_, seen)| seen.claim == claim && !seen.is_off_limits)
            .map(|(file, _)| file.as_str())
    }

    /// In a nested repository or an ignored directory, only a file that names its directory from our root is ours.
    fn is_ours(&self, file: &str) -> bool {
        self.seen
            .get(file)
            .is_some_and(|seen| seen.claim == Claim::Here || seen.claim == Claim::Ours && !seen.is_off_limits)
    }
}

fn read(root: &Path, file: &OwnFile) -> Seen {
    let seen = |claim, hash| Seen {
        version: file.stamp.and_then(|stamp| stamp.version),
        hash,
        readers: file.stamp.unwrap_or_default().readers,
        is_off_limits: file.is_off_limits,
        claim,
    };
    let read_text = || {
        Some(text::decode(&disk::read_regular(&root.join(&file.path), MAX_ARTIFACT_BYTES).ok()?).into_owned())
    };
    match path::name(&file.path) {
        _ if file.stamp.is_none() => return seen(Claim::Irregular, 0),
        INDEX_FILE | MAP_FILE => {}
        name if disk::is_temporary(name) => return seen(Claim::Temporary, 0),
        _ if publish::is_marker(&file.path, read_text) => return seen(Claim::Marker, 0),
        _ => return seen(Claim::Other, 0),
    }
    let Some(text) = read_text() else { return seen(Claim::Foreign, 0) };
    let directory = artifact::directory_of(&file.path);
    let claim = match artifact::declared_directory(&text) {
        Some(declared) if declared == directory => Claim::Here,
        Some(declared)
            if declared.is_empty()
                && directory == path::parent(&file.path)
                && artifact::is_ours(&text, directory) =>
        {
            Claim::OtherRoot
        }
        _ if artifact::is_ours(&text, directory) => Claim::Ours,
        _ => Claim::Foreign,
    };
    seen(claim, xxh3_64(text.as_bytes()))
}

/// The root pair under `root`, if both its files can be read and say that they are the root's. Nothing is walked.
pub fn readable_root_pair(root: &Path) -> Option<Pair> {
    let is_readable = |file: &str| {
        let Ok(Some(bytes)) = disk::read(root, file, MAX_ARTIFACT_BYTES) else { return false };
        artifact::declared_directory(&text::decode(&bytes)).is_some_and(|directory| directory.is_empty())
    };
    artifact::root_pairs().into_iter().find(|pair| Side::BOTH.iter().all(|side| is_readable(side.of(pair))))
}

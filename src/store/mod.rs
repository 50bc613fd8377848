//! The cache of facts and terms, kept in step with the tree by a stat sweep.

mod database;
mod refresh;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    discover::Found,
    error::Result,
    model::{Control, File, FileFacts, FileKind, Flaw, Skip},
    parser::Pool,
    text::path,
};
use database::{Change, Database, Row, Table};

/// Shared by all unread files, since facts at the same address count as unchanged.
static NO_FACTS: LazyLock<Arc<FileFacts>> = LazyLock::new(Arc::default);

/// How much a sweep must have in memory when it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Each file's facts.
    Facts,
    /// Its search terms too.
    Terms,
}

/// The current facts of a project.
pub struct Sweep {
    /// Sorted by path, and not yet classified.
    pub files: Vec<File>,
    /// With [`Need::Terms`], each file's encoded terms; empty for a file that is not read.
    pub terms: Vec<Arc<[u8]>>,
    /// The files that were not read in full.
    pub skipped: Vec<Skip>,
    /// Differs whenever `files` does.
    pub fingerprint: u64,
}

/// One project's facts, in memory and on disk.
pub struct Store {
    root: PathBuf,
    database: Database,
    parsers: &'static Pool,
    entries: FxHashMap<Arc<str>, Entry>,
    loaded: Option<Need>,
}

#[derive(Clone)]
struct Entry {
    /// The version of the file's stamp when it was read.
    version: Option<u64>,
    /// The hash of its bytes.
    content: u64,
    facts: Arc<FileFacts>,
    terms: Option<Arc<[u8]>>,
}

impl Store {
    /// The store of the project at `root`. Nothing is read before the first sweep.
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            database: Database::for_root(root),
            parsers: Pool::shared(),
            entries: FxHashMap::default(),
            loaded: None,
        }
    }

    /// Reads what `need` calls for from the cache on disk, unless that was done before.
    pub fn load(&mut self, need: Need) {
        let lacks_terms = need == Need::Terms && self.loaded != Some(Need::Terms);
        let decode = |row: Row| {
            let facts = Arc::new(postcard::from_bytes(&row.value).ok()?);
            Some((row.key.into(), Entry { version: row.version, content: row.content, facts, terms: None }))
        };
        if self.loaded.is_none() {
            self.database.each_batch(Table::Facts, |rows| {
                self.entries.par_extend(rows.into_par_iter().filter_map(decode))
            });
            self.loaded = Some(Need::Facts);
        }
        if lacks_terms {
            self.database.each_batch(Table::Terms, |rows| {
                for row in rows {
                    if let Some(entry) =
                        self.entries.get_mut(&*row.key).filter(|entry| entry.content == row.content)
                    {
                        entry.terms = Some(row.value.into());
                    }
                }
            });
            self.loaded = Some(Need::Terms);
        }
    }

    /// Brings the facts of `found` up to date, reading only the files whose stamps have changed.
    pub fn sweep(&mut self, found: &[Found], need: Need, control: &Control) -> Result<Sweep> {
        self.load(need);
        let mut skipped = self.refresh(found, need, control)?;
        let unread = Entry { version: None, content: 0, facts: NO_FACTS.clone(), terms: None };
        let no_terms = Arc::<[u8]>::default();
        let mut sweep = Sweep {
            files: Vec::with_capacity(found.len()),
            terms: Vec::new(),
            skipped: Vec::new(),
            fingerprint: 0,
        };
        let mut fingerprint = Xxh3::new();
        let mut in_use = 0;
        for file in found {
            let entry = file
                .stamp
                .and_then(|_| self.entries.get(&file.path))
                .inspect(|_| in_use += 1)
                .unwrap_or(&unread);
            let kind = file.kind;
            fingerprint.update(file.path.as_bytes());
            fingerprint.update(&[0, kind as u8]);
            fingerprint.update(&entry.content.to_le_bytes());
            let reason = entry
                .facts
                .flaw
                .map(Flaw::reason)
                .or((kind == FileKind::Secret).then_some("secret: not read"));
            skipped
                .extend(reason.map(|reason| Skip { path: file.path.to_string(), reason: reason.to_owned() }));
            let bytes = file.stamp.unwrap_or_default().bytes;
            sweep.files.push(File { path: file.path.clone(), kind, bytes, facts: entry.facts.clone() });
            if need == Need::Terms {
                sweep.terms.push(entry.terms.as_ref().unwrap_or(&no_terms).clone());
            }
        }
        if in_use < self.entries.len() {
            let kept: FxHashSet<_> =
                found.iter().filter(|file| file.stamp.is_some()).map(|file| &file.path).collect();
            let gone = self.entries.extract_if(|path, _| !kept.contains(path));
            self.database.apply(&gone.map(|(path, _)| Change::Forget(path.to_string())).collect::<Vec<_>>());
        }
        Ok(Sweep { skipped, fingerprint: fingerprint.digest(), ..sweep })
    }

    /// Makes the next sweep read every file at or below `scopes`, whatever its stamp says.
    pub fn distrust(&mut self, scopes: &[String]) {
        self.load(Need::Facts);
        let mut directories = FxHashSet::default();
        for scope in scopes {
            match self.entries.get_mut(scope.as_str()) {
                Some(entry) => entry.version = None,
                None => directories.extend([scope.as_str()]),
            }
        }
        if !directories.is_empty() {
            let inside = self
                .entries
                .iter_mut()
                .filter(|(file, _)| path::ancestors(file).any(|above| directories.contains(above)));
            inside.for_each(|(_, entry)| entry.version = None);
        }
    }

    /// Makes the next sweep parse every file at or below `scope` again.
    pub fn forget(&mut self, scope: &str) {
        self.load(Need::Facts);
        self.entries.retain(|file, _| path::strip(file, scope).is_none());
    }

    /// Removes the cache, in memory and on disk.
    pub fn erase(&mut self) {
        self.database.remove();
        *self = Self::new(&self.root);
    }
}

/// The values in a project's cache that belong to no file.
pub struct Blobs(Database);

impl Blobs {
    /// Those of the project at `root`.
    pub fn new(root: &Path) -> Self {
        Self(Database::for_root(root))
    }

    /// What was saved under `key`.
    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        Some(self.0.row(Table::Blobs, key)?.value)
    }

    /// Saves `value` under `key`, if the cache can be written.
    pub fn put(&self, key: &str, value: Vec<u8>) {
        self.0.apply(&[Change::Put(
            Table::Blobs,
            Row { key: key.to_owned(), version: None, content: 0, value },
        )]);
    }
}

//! A project's files at one moment, with their kinds, their graph and their inverted index.

use std::{collections::BTreeMap, hash::BuildHasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64};

use crate::{
    discover,
    graph::{self, Earlier, Edges, Folder, FolderId, Graph},
    model::{File, FileId, FileKind, RecordId, decode, encode, find_file},
    store::{Blobs, Postings, Store},
    text::path,
};

const SAVED_FILES: &str = "graph's files";
/// Apart from the files, since many edits leave them as they are, and they are most of the bytes.
const SAVED_EDGES: &str = "graph's edges";
/// When more than this many files have changed, and more than this share, resolving all is quicker.
const FEW_CHANGES: usize = 64;
const FEW_CHANGES_SHARE: usize = 8;

/// All that maps and answers are made from.
pub struct Snapshot {
    /// Sorted by path.
    pub files: Vec<File>,
    /// Their imports.
    pub graph: Graph,
    /// Parents before their children.
    pub folders: Vec<Folder>,
    /// Which files have a term or a name.
    pub postings: Postings,
}

/// What the cache keeps of the last snapshot. The lists are by the [`FileId`] of that time.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    /// The hash of all that kinds depend on.
    shape: u64,
    files: Vec<SavedFile>,
    /// That of the encoded edges, which another process may have replaced since.
    edges_hash: u64,
    #[serde(skip)]
    edges: Edges,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedFile {
    record: RecordId,
    #[serde(with = "postcard::fixint::le")]
    path: u64,
    kind: FileKind,
}

impl Snapshot {
    /// That of `files`, which are those of the last sweep of `store`, not yet classified. `kinds` is the config's.
    pub fn new(store: &Store, mut files: Vec<File>, kinds: &[(String, FileKind)]) -> Self {
        let blobs = store.blobs();
        let (saved, (postings, paths, shape)) = rayon::join(
            || Saved::load(&blobs).unwrap_or_default(),
            || {
                let paths: Vec<_> = files.iter().map(|file| xxh3_64(file.path.as_bytes())).collect();
                let signs: Vec<_> = files.iter().map(discover::signs).collect();
                let shape = Xxh3DefaultBuilder.hash_one((&paths, signs.as_flattened(), kinds));
                (store.postings(), paths, shape)
            },
        );
        if shape == saved.shape {
            files.iter_mut().zip(&saved.files).for_each(|(file, saved)| file.kind = saved.kind);
        } else {
            discover::classify(&mut files, kinds);
        }

        let describe =
            |(file, path): (&File, u64)| SavedFile { record: file.facts.record.id, path, kind: file.kind };
        let described: Vec<_> = files.iter().zip(paths).map(describe).collect();
        let edges = if described == saved.files && shape == saved.shape {
            saved.edges
        } else {
            let edges =
                saved.relink(store, &postings, &files, &described).unwrap_or_else(|| Edges::resolve(&files));
            saved.replace(&blobs, shape, described, &edges);
            edges
        };
        let graph = Graph::new(&files, edges);
        Self { folders: graph::folders(&files, &graph), graph, files, postings }
    }

    /// The file at `path`.
    pub fn find(&self, path: &str) -> Option<FileId> {
        find_file(&self.files, path)
    }

    /// The folder at `directory`.
    pub fn folder(&self, directory: &str) -> Option<FolderId> {
        // Folders are in the order of their files' paths, which is that of their own with a final slash.
        fn key(path: &str) -> impl Iterator<Item = u8> {
            path.bytes().chain((!path.is_empty()).then_some(b'/'))
        }
        self.folders.binary_search_by(|folder| key(&folder.path).cmp(key(directory))).ok()
    }

    /// The last component of a file's path.
    pub fn name(&self, file: FileId) -> &str {
        path::name(&self.files[file].path)
    }

    /// The files directly in `folder`.
    pub fn files_in(&self, folder: FolderId) -> impl Iterator<Item = &File> + Clone {
        self.folders[folder].files.iter().map(move |&id| &self.files[id])
    }

    /// The files in and below `folder`.
    pub fn subtree_files(&self, folder: FolderId) -> &[File] {
        &self.files[self.folders[folder].subtree_files.clone()]
    }
}

impl Saved {
    fn load(blobs: &Blobs) -> Option<Self> {
        let saved: Self = decode(&blobs.get(SAVED_FILES)?);
        let edges = blobs.get(SAVED_EDGES).filter(|bytes| xxh3_64(bytes) == saved.edges_hash)?;
        Some(Self { edges: decode(&edges), ..saved })
    }

    /// Saves a later snapshot in place of this one.
    fn replace(mut self, blobs: &Blobs, shape: u64, files: Vec<SavedFile>, edges: &Edges) {
        if *edges != self.edges {
            let bytes = encode(edges);
            blobs.put(SAVED_EDGES, &bytes);
            self.edges_hash = xxh3_64(&bytes);
        }
        blobs.put(SAVED_FILES, &encode(&Self { shape, files, ..self }));
    }

    /// The edges of `files`, which are `described`, if they follow from these and a few changes.
    fn relink(
        &self,
        store: &Store,
        postings: &Postings,
        files: &[File],
        described: &[SavedFile],
    ) -> Option<Edges> {
        let ids: FxHashMap<_, FileId> =
            described.iter().zip(0..).map(|(file, id)| ((file.path, file.kind), id)).collect();
        let positions: Vec<_> =
            self.files.iter().map(|file| ids.get(&(file.path, file.kind)).copied()).collect();
        let is_kept =
            |&old: &FileId| positions[old].is_some_and(|new| described[new].record == self.files[old].record);
        let replaced: Vec<_> = (0..self.files.len()).filter(|old| !is_kept(old)).collect();
        let changes = replaced.len() + files.len() - positions.iter().flatten().count();
        if self.files.is_empty() || changes > FEW_CHANGES.max(files.len() / FEW_CHANGES_SHARE) {
            return None;
        }
        let before = |old: FileId| {
            let (path, facts) = store.earlier(self.files[old].record)?;
            Some((old, File { path, kind: self.files[old].kind, bytes: 0, facts }))
        };
        let replaced = &replaced.into_iter().map(before).collect::<Option<BTreeMap<_, _>>>()?;
        Edges::relink(files, postings, Earlier { edges: &self.edges, positions: &positions, replaced })
    }
}

//! The directories that `project-map watch` subscribes to, and which of their events count.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver},
    },
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::warn;
use crate::{
    config::PROJECT_FILE,
    discover::Listing,
    error::{Error, Result},
    git::Repository,
    hosts::lock,
    model::{INDEX_FILE, MAP_FILE, MIRROR},
    text::path,
};

/// Tells the events that can change the maps from those that cannot.
struct Filter {
    root: PathBuf,
    /// Git's index and `info/exclude`, which decide what is ignored.
    git_files: Vec<PathBuf>,
    /// The last walk.
    listing: Mutex<Listing>,
}

impl Filter {
    fn accepts(&self, event: &Event) -> bool {
        // Our own writes are renames, so reacting to the removal of a pair's file starts no loop.
        let is_lost_pair =
            |path: &Path| event.kind.is_remove() && (path.ends_with(INDEX_FILE) || path.ends_with(MAP_FILE));
        !event.kind.is_access()
            && (event.paths.is_empty()
                || event.paths.iter().any(|path| is_lost_pair(path) || self.is_input(path)))
    }

    fn is_input(&self, changed: &Path) -> bool {
        let is_mapped = |inside: String| {
            let listing = lock(&self.listing);
            inside == PROJECT_FILE
                || !inside.split('/').any(|name| name.starts_with(MIRROR) || name == ".git")
                    && !listing.leaves_out(&inside, changed.is_dir())
        };
        self.git_files.iter().any(|file| file == changed)
            || path::between(&self.root, changed).is_some_and(is_mapped)
    }
}

pub(super) struct Watches {
    watcher: RecommendedWatcher,
    filter: Arc<Filter>,
    watched: BTreeSet<PathBuf>,
    /// False once the system has refused a watch.
    pub is_complete: bool,
}

impl Watches {
    /// inotify needs a watch for each directory, so there we name them and spare it `node_modules`.
    const IS_RECURSIVE: bool = !cfg!(target_os = "linux");

    pub fn new(root: &Path) -> Result<(Self, Receiver<()>)> {
        let git_files = Repository::around(root).into_iter().flat_map(|repository| {
            let inside = |folder: &Path, file| Some(dunce::canonicalize(folder).ok()?.join(file));
            [inside(&repository.git_dir, "index"), inside(&repository.common_dir, "info/exclude")]
        });
        let git_files = git_files.flatten().collect();
        let filter = Arc::new(Filter { root: root.to_owned(), git_files, listing: Mutex::default() });
        let (sender, receiver) = mpsc::sync_channel(1);
        let shared = filter.clone();
        let on_event = move |event: notify::Result<Event>| {
            if event.ok().is_none_or(|event| shared.accepts(&event)) {
                let _ = sender.try_send(());
            }
        };
        let watcher = notify::recommended_watcher(on_event)
            .map_err(|error| Error::io(root)(std::io::Error::other(error)))?;
        Ok((Self { watcher, filter, watched: BTreeSet::new(), is_complete: true }, receiver))
    }

    /// Watches exactly the directories of `listing` and of its pairs, and says whether any is new.
    pub fn cover(&mut self, root: &Path, listing: Listing) -> bool {
        let pairs = listing.own.iter().map(|file| path::parent(&file.path));
        let inside =
            listing.directories.iter().map(String::as_str).chain(pairs).map(|folder| root.join(folder));
        let git_folders = self.filter.git_files.iter().filter_map(|file| Some(file.parent()?.to_owned()));
        let wanted: BTreeSet<_> =
            inside.chain(git_folders).filter(|directory| !Self::IS_RECURSIVE || directory == root).collect();
        *lock(&self.filter.listing) = listing;
        let before = std::mem::take(&mut self.watched);
        for gone in before.difference(&wanted) {
            let _ = self.watcher.unwatch(gone);
        }
        // Known directories too: one that was removed and made again has lost its watch.
        for directory in wanted.iter().filter(|directory| !Self::IS_RECURSIVE || !before.contains(*directory))
        {
            self.watch(directory);
        }
        self.watched = wanted;
        !self.watched.is_subset(&before)
    }

    /// Watches the `folders` that have just been given pairs, so that the loss of one is seen.
    pub fn add<'a>(&mut self, root: &Path, folders: impl Iterator<Item = &'a str>) {
        for folder in folders.filter(|_| !Self::IS_RECURSIVE).map(|folder| root.join(folder)) {
            self.watch(&folder);
            self.watched.insert(folder);
        }
    }

    fn watch(&mut self, directory: &Path) {
        let mode = if Self::IS_RECURSIVE { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let watched = self.watcher.watch(directory, mode);
        if self.is_complete
            && watched.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch))
        {
            warn("notice: the system's limit on watches is reached, so the project is also polled.");
            self.is_complete = false;
        }
    }
}

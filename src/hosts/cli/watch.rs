//! `project-map watch`: patches the maps after each burst of changes.
//!
//! Events only say when to look. What changed is found by the usual sweep, so a lost event loses nothing.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver},
    },
    time::{Duration, Instant},
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{open, print_answer, warn};
use crate::{
    config::{PROJECT_FILE, Settings},
    discover::Listing,
    error::{Error, Result},
    git::Repository,
    hosts::lock,
    model::{INDEX_FILE, MAP_FILE, MIRROR},
    project::{PatchMode, Project, Request},
    text::path,
};

const QUIET: Duration = Duration::from_millis(150);
/// A file that never stops changing, such as a log, must not hold the maps back for ever.
const LONGEST_BURST: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(300);
/// How often to sweep when the system will not watch every directory.
const FALLBACK_POLL: Duration = Duration::from_secs(2);

/// Runs until the process is interrupted or the root is removed.
pub(super) fn watch(root: Option<&Path>, is_json: bool) -> Result<()> {
    let project = open(root, &Settings::new())?;
    if !project.status()?.initialized {
        return Err(Error::NotInitialized);
    }
    let (mut watches, changes) = Watches::new(&project.root)?;
    let mut is_first = true;
    loop {
        wait_for_git(&project.root);
        // Opened anew each time, so that a changed config takes effect.
        match open(Some(&project.root), &Settings::new())
            .and_then(|project| refresh(project, &mut watches, is_json))
        {
            Err(error @ (Error::Root(_) | Error::NotInitialized)) => return Err(error),
            Err(error) => warn(&format!("error: {error}")),
            Ok(()) => {}
        }
        if std::mem::take(&mut is_first) {
            warn(&format!("Watching {}. Press Ctrl-C to stop.", project.root.display()));
        }
        let _ = changes.recv_timeout(if watches.is_complete { Duration::MAX } else { FALLBACK_POLL });
        let burst = Instant::now();
        while burst.elapsed() < LONGEST_BURST && changes.recv_timeout(QUIET).is_ok() {}
    }
}

fn refresh(mut project: Project, watches: &mut Watches, is_json: bool) -> Result<()> {
    // Nobody is there to agree to spending.
    project.config.model = None;
    // Watched first and swept second, so that a file in a new directory is caught by one or the other.
    while watches.cover(&project.root, project.listing()?) {}
    let answer = project.run(&Request::Patch { files: Vec::new(), mode: PatchMode::Auto })?;
    let written = answer.json["written"].as_array().into_iter().flatten().filter_map(|file| file.as_str());
    watches.add(&project.root, written.map(path::parent));
    if ["written", "removed"].iter().any(|list| answer.json[list].get(0).is_some()) {
        print_answer(&answer, is_json)?;
    }
    Ok(())
}

/// Half-merged files would only churn the maps.
fn wait_for_git(root: &Path) {
    let Some(repository) = Repository::around(root) else { return };
    let Some(operation) = repository.operation_in_progress() else { return };
    warn(&format!("Paused until the {operation} ends."));
    while repository.operation_in_progress().is_some() {
        std::thread::sleep(POLL);
    }
}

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
        // We replace a pair's file by a rename, so one that is removed was removed by someone else, or for good.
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

struct Watches {
    watcher: RecommendedWatcher,
    filter: Arc<Filter>,
    watched: BTreeSet<PathBuf>,
    is_complete: bool,
}

impl Watches {
    /// inotify needs a watch for each directory, so there we name them and spare it `node_modules`.
    const IS_RECURSIVE: bool = !cfg!(target_os = "linux");

    fn new(root: &Path) -> Result<(Self, Receiver<()>)> {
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
    fn cover(&mut self, root: &Path, listing: Listing) -> bool {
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
    fn add<'a>(&mut self, root: &Path, folders: impl Iterator<Item = &'a str>) {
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

//! Brings the index in step with the tree, and keeps in memory what the next sweep can reuse.

use std::{
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, Once, PoisonError, TryLockError},
    time::Duration,
};

use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64};

use super::Project;
use crate::{
    discover::{self, Found, Listing, Need},
    disk::{self, Readers},
    error::{CacheFault, Result},
    model::{Facts, File, FileKind, Flaw, Skip},
    snapshot::Snapshot,
    store::{Blobs, Store},
    summarizer::{MAX_SUMMARIES_BYTES, SUMMARIES_FILE, Summaries},
    sync::{Maps, OnDisk, Plan},
    text::{self, path},
};

/// Reserved, not used: only deep recursion touches it.
pub const STACK_BYTES: usize = 16 << 20;
/// Each holds several megabytes, and more of them would only wait for the parsers.
const MAX_WORKERS: usize = 8;
const REMEMBERED_PROJECTS: usize = 4;

/// The projects last swept, the latest first.
static STATES: Mutex<Vec<(PathBuf, Arc<Mutex<ProjectState>>)>> = Mutex::new(Vec::new());

/// What is kept of one project between operations. Each part is checked against the disk before use.
pub(super) struct ProjectState {
    pub store: Store,
    pub walk: discover::Memo,
    on_disk: OnDisk,
    /// Who could read every file at the last listing.
    pub readers: Readers,
    /// With the fingerprint of what each was made from.
    snapshot: Option<(u64, Arc<Snapshot>)>,
    summaries: Option<(u64, Arc<Summaries>)>,
    maps: Option<(u64, Arc<Maps>)>,
}

/// A project as it is right now.
pub(super) struct Sweep<'a> {
    pub project: &'a Project,
    pub state: &'a mut ProjectState,
    pub listing: Listing,
    pub snapshot: Arc<Snapshot>,
    /// The files that are listed but could not be opened.
    unreadable: Vec<Skip>,
    fingerprint: u64,
}

/// Sets up the worker threads. The addon has its own copy of rayon, so no one else's are touched.
pub(super) fn start_workers() {
    static START: Once = Once::new();
    START.call_once(|| {
        let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
        let cores = chosen.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(cores.min(MAX_WORKERS)).stack_size(STACK_BYTES);
        let _ = pool.thread_name(|number| format!("project-map-{number}")).build_global();
    });
}

impl Project {
    /// Sweeps the project and hands `work` the result. Other calls on this root wait meanwhile.
    pub(super) fn sweep<T>(&self, need: Need, mut work: impl FnMut(&mut Sweep) -> Result<T>) -> Result<T> {
        self.with_state(|state| work(&mut Sweep::new(self, state, need)?))
    }

    /// Hands `work` this root's state, without sweeping. It starts again if the cache fails it.
    pub(super) fn with_state<T>(&self, mut work: impl FnMut(&mut ProjectState) -> Result<T>) -> Result<T> {
        /// The first may meet another process's changes, and the second a damaged file. The last has a cache of its own.
        const ATTEMPTS: usize = 4;
        let state = remembered(&self.root);
        let mut state = self.wait_for(&state)?;
        let mut attempts = 0;
        // A model run reads records between operations, and must not hold this one to what it saw.
        state.store.close();
        loop {
            let outcome = CacheFault::catch(|| work(&mut state));
            state.store.close();
            let Err(fault) = outcome else {
                if state.store.shed() {
                    (state.snapshot, state.maps) = (None, None);
                }
                return outcome?;
            };
            attempts += 1;
            state.store.recover(fault, attempts + 1 >= ATTEMPTS);
            (state.snapshot, state.maps) = (None, None);
            if attempts == ATTEMPTS {
                return Err(fault.into());
            }
        }
    }

    fn wait_for<'m>(&self, state: &'m Mutex<ProjectState>) -> Result<MutexGuard<'m, ProjectState>> {
        loop {
            self.control.check()?;
            match state.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Poisoned(poisoned)) => {
                    let mut guard = poisoned.into_inner();
                    *guard = ProjectState::new(&self.root);
                    state.clear_poison();
                    return Ok(guard);
                }
            }
        }
    }
}

fn remembered(root: &Path) -> Arc<Mutex<ProjectState>> {
    let mut states = STATES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = states.iter().position(|(known, _)| known == root).map(|at| states.remove(at).1);
    let state = known.unwrap_or_else(|| Arc::new(Mutex::new(ProjectState::new(root))));
    states.insert(0, (root.to_owned(), state.clone()));
    states.truncate(REMEMBERED_PROJECTS);
    state
}

impl ProjectState {
    pub fn new(root: &Path) -> Self {
        Self {
            store: Store::new(root),
            walk: discover::Memo::default(),
            on_disk: OnDisk::default(),
            readers: Readers::OWNER,
            snapshot: None,
            summaries: None,
            maps: None,
        }
    }

    /// Walks the project, and reads no source.
    pub fn list(&mut self, project: &Project, need: Need) -> Result<Listing> {
        let listing = discover::walk(&project.root, &project.config, need, &self.walk, &project.control)?;
        Ok(self.note(project, need, listing))
    }

    /// Takes in what `listing` says of our own files.
    fn note(&mut self, project: &Project, need: Need, mut listing: Listing) -> Listing {
        if need == Need::Pairs {
            let cache = &self.store.blobs();
            self.on_disk.refresh(&project.root, &listing.own, cache);
            set_apart_other_projects(project, &mut self.on_disk, &mut listing, cache);
        }
        self.readers = listing.readers_of("");
        listing
    }

    /// Our own files, as of the last [`Self::list`].
    pub fn on_disk(&self) -> &OnDisk {
        &self.on_disk
    }
}

/// Treats a subfolder with a root pair of its own, such as a package or a test fixture, like a nested repository.
fn set_apart_other_projects(project: &Project, on_disk: &mut OnDisk, listing: &mut Listing, cache: &Blobs) {
    let roots: Vec<_> = on_disk.other_roots().map(String::from).collect();
    if roots.is_empty() {
        return;
    }
    for file in &mut listing.own {
        file.is_off_limits |= roots.iter().any(|root| path::strip(&file.path, root).is_some());
    }
    on_disk.refresh(&project.root, &listing.own, cache);
    listing.nested_repositories.extend(roots);
    listing.nested_repositories.sort_unstable();
    listing.nested_repositories.dedup();
}

impl<'a> Sweep<'a> {
    pub fn new(project: &'a Project, state: &'a mut ProjectState, need: Need) -> Result<Self> {
        let Project { root, config, control, .. } = project;
        let ((), listing) =
            rayon::join(|| state.store.load(), || discover::walk(root, config, need, &state.walk, control));
        let listing = state.note(project, need, listing?);
        if let Some(words) = &listing.git_failure {
            project.notify(format!("git failed, so tracked files that look ignored are left out. {words}"));
        }
        let unreadable = state.store.sweep(&listing.files, control)?;
        let (store, fingerprint) =
            (&state.store, Xxh3DefaultBuilder.hash_one((state.store.fingerprint(), &config.kinds)));
        let snapshot = reuse(&mut state.snapshot, fingerprint, || {
            let file = |(found, (path, facts)): (&Found, (&Arc<str>, &Arc<Facts>))| File {
                path: path.clone(),
                kind: found.kind,
                bytes: found.stamp.unwrap_or_default().bytes,
                facts: facts.clone(),
            };
            Ok(Snapshot::new(
                store,
                listing.files.iter().zip(store.facts()).map(file).collect(),
                &config.kinds,
            ))
        })?;
        Ok(Self { project, state, listing, snapshot, unreadable, fingerprint })
    }

    /// What a model has written about the project.
    pub fn summaries(&mut self) -> Result<Arc<Summaries>> {
        let root = &self.project.root;
        let is_plain = |file: &str| root.join(file).symlink_metadata().is_ok_and(|found| !found.is_symlink());
        let has_summaries = is_plain(path::parent(SUMMARIES_FILE)) && is_plain(SUMMARIES_FILE);
        let bytes =
            has_summaries.then(|| disk::read(root, SUMMARIES_FILE, MAX_SUMMARIES_BYTES)).transpose()?;
        let bytes = bytes.flatten().unwrap_or_default();
        reuse(&mut self.state.summaries, xxh3_64(&bytes), || Summaries::parse(&bytes))
    }

    /// Every directory's model. The sweep must have been for [`Need::Pairs`].
    pub fn maps(&mut self) -> Result<Arc<Maps>> {
        let (config, summaries, site) = (&self.project.config, self.summaries()?, self.site());
        let settings = (config.placement, config.tag_cap, config.workflow_hint_cap);
        let fingerprint = Xxh3DefaultBuilder.hash_one((self.fingerprint, settings, &site, summaries.hash));
        let cache = self.state.store.blobs();
        reuse(&mut self.state.maps, fingerprint, || {
            Ok(Maps::new(self.snapshot.clone(), config, summaries, &site, &cache))
        })
    }

    /// What it would take to bring the disk in line with `maps`.
    pub fn plan<'m>(&self, maps: &'m Maps) -> Plan<'m> {
        let (root, tracked, is_hidden) = (&self.project.root, &self.listing.tracked, self.hides_maps());
        let mut plan = Plan::new(maps, &self.listing, self.on_disk(), is_hidden);
        let absent = if is_hidden { Vec::new() } else { tracked.absent(root) };
        if let Some(first) = absent.first() {
            plan.spare_committed(root, tracked, &absent, maps);
            self.project.notify(format!(
                "this checkout is sparse or lacks submodules ({} is absent), so committed maps are checked only for their own files, and those of incomplete folders are not rewritten.",
                text::quote(first.trim_end_matches("/.git"))
            ));
        }
        plan
    }

    /// Our own files.
    pub fn on_disk(&self) -> &OnDisk {
        self.state.on_disk()
    }

    /// Everything that was left out or not read in full, sorted.
    pub fn skipped(&self) -> Vec<Skip> {
        let skip = |path: String, reason: &str| Skip { path, reason: reason.to_owned() };
        let folders = &self.snapshot.folders;
        let assets = folders.iter().filter(|folder| {
            !folder.is_mapped() && folder.parent.is_some_and(|parent| folders[parent].is_mapped())
        });
        let in_the_way = self.listing.own.iter().filter(|file| file.stamp.is_none());
        let partly_read = self.snapshot.files.iter().filter_map(|file| {
            let secret = (file.kind == FileKind::Secret).then_some("secret: not read");
            Some(skip(file.path.to_string(), file.facts.flaw.map(Flaw::reason).or(secret)?))
        });
        let mut skipped: Vec<_> = (self.listing.skipped.iter().chain(&self.unreadable).cloned())
            .chain(partly_read)
            .chain(assets.map(|folder| skip(format!("{}/", folder.path), "assets only")))
            .chain(in_the_way.map(|file| {
                skip(file.path.clone(), "a symlink or special file with a pair's name: left alone")
            }))
            .collect();
        skipped.sort_unstable();
        skipped
    }
}

/// The value in `slot` if it was made from `fingerprint`, else a new one.
fn reuse<T: Send + Sync + 'static>(
    slot: &mut Option<(u64, Arc<T>)>,
    fingerprint: u64,
    make: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    if let Some((_, value)) = slot.as_ref().filter(|(known, _)| *known == fingerprint) {
        return Ok(value.clone());
    }
    let value = Arc::new(make()?);
    // Freeing a large value takes milliseconds that the caller need not wait for.
    if let Some(old) = slot.replace((fingerprint, value.clone())) {
        rayon::spawn(move || drop(old));
    }
    Ok(value)
}

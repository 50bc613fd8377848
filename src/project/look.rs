//! A fresh look at a project, and what this process remembers from one look to the next.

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
    sync::{Atlas, OnDisk, Plan},
    text::{self, path},
};

/// Reserved, not used: only deep recursion touches it.
pub const STACK_BYTES: usize = 16 << 20;
/// Each holds several megabytes, and more of them would only wait for the parsers.
const MAX_WORKERS: usize = 8;
const REMEMBERED_PROJECTS: usize = 4;

/// The projects last looked at, the latest first.
static MEMORIES: Mutex<Vec<(PathBuf, Arc<Mutex<Memory>>)>> = Mutex::new(Vec::new());

/// What is kept of one project between operations. Each part is checked against the disk before use.
pub(super) struct Memory {
    pub store: Store,
    pub walk: discover::Memo,
    on_disk: OnDisk,
    /// Who could read every file at the last listing.
    pub readers: Readers,
    /// With the fingerprint of what each was made from.
    snapshot: Option<(u64, Arc<Snapshot>)>,
    summaries: Option<(u64, Arc<Summaries>)>,
    atlas: Option<(u64, Arc<Atlas>)>,
}

/// A project as it is right now.
pub(super) struct Look<'a> {
    pub project: &'a Project,
    pub memory: &'a mut Memory,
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
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(cores.min(MAX_WORKERS)).stack_size(STACK_BYTES);
        let _ = pool.thread_name(|number| format!("project-map-{number}")).build_global();
    });
}

impl Project {
    /// Sweeps the project and hands `work` the result. Other calls on this root wait meanwhile.
    pub(super) fn look<T>(&self, need: Need, mut work: impl FnMut(&mut Look) -> Result<T>) -> Result<T> {
        self.with_memory(|memory| work(&mut Look::new(self, memory, need)?))
    }

    /// Hands `work` this root's memory, without sweeping. It starts again if the cache fails it.
    pub(super) fn with_memory<T>(&self, mut work: impl FnMut(&mut Memory) -> Result<T>) -> Result<T> {
        /// The first may meet another process's changes, and the second a damaged file. The last has a cache of its own.
        const ATTEMPTS: usize = 4;
        let memory = remembered(&self.root);
        let mut memory = self.wait_for(&memory)?;
        let mut attempts = 0;
        loop {
            let outcome = CacheFault::catch(|| work(&mut memory));
            memory.store.close();
            let Err(fault) = outcome else { return outcome? };
            attempts += 1;
            memory.store.recover(fault, attempts + 1 >= ATTEMPTS);
            (memory.snapshot, memory.atlas) = (None, None);
            if attempts == ATTEMPTS {
                return Err(fault.into());
            }
        }
    }

    fn wait_for<'m>(&self, memory: &'m Mutex<Memory>) -> Result<MutexGuard<'m, Memory>> {
        loop {
            self.control.check()?;
            match memory.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Poisoned(poisoned)) => {
                    let mut guard = poisoned.into_inner();
                    *guard = Memory::new(&self.root);
                    memory.clear_poison();
                    return Ok(guard);
                }
            }
        }
    }
}

fn remembered(root: &Path) -> Arc<Mutex<Memory>> {
    let mut memories = MEMORIES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = memories.iter().position(|(known, _)| known == root).map(|at| memories.remove(at).1);
    let memory = known.unwrap_or_else(|| Arc::new(Mutex::new(Memory::new(root))));
    memories.insert(0, (root.to_owned(), memory.clone()));
    memories.truncate(REMEMBERED_PROJECTS);
    memory
}

impl Memory {
    pub fn new(root: &Path) -> Self {
        Self {
            store: Store::new(root),
            walk: discover::Memo::default(),
            on_disk: OnDisk::default(),
            readers: Readers::OWNER,
            snapshot: None,
            summaries: None,
            atlas: None,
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

impl<'a> Look<'a> {
    pub fn new(project: &'a Project, memory: &'a mut Memory, need: Need) -> Result<Self> {
        let Project { root, config, control, .. } = project;
        let ((), listing) =
            rayon::join(|| memory.store.load(), || discover::walk(root, config, need, &memory.walk, control));
        let listing = memory.note(project, need, listing?);
        if let Some(words) = &listing.git_failure {
            project.notify(format!("git failed, so tracked files that look ignored are left out. {words}"));
        }
        let unreadable = memory.store.sweep(&listing.files, control)?;
        let (store, fingerprint) =
            (&memory.store, Xxh3DefaultBuilder.hash_one((memory.store.fingerprint(), &config.kinds)));
        let snapshot = reuse(&mut memory.snapshot, fingerprint, || {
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
        Ok(Self { project, memory, listing, snapshot, unreadable, fingerprint })
    }

    /// What a model has written about the project.
    pub fn summaries(&mut self) -> Result<Arc<Summaries>> {
        let root = &self.project.root;
        let is_plain = |file: &str| root.join(file).symlink_metadata().is_ok_and(|found| !found.is_symlink());
        let has_summaries = is_plain(path::parent(SUMMARIES_FILE)) && is_plain(SUMMARIES_FILE);
        let bytes =
            has_summaries.then(|| disk::read(root, SUMMARIES_FILE, MAX_SUMMARIES_BYTES)).transpose()?;
        let bytes = bytes.flatten().unwrap_or_default();
        reuse(&mut self.memory.summaries, xxh3_64(&bytes), || Summaries::parse(&bytes))
    }

    /// Every directory's model. The look must have been for [`Need::Pairs`].
    pub fn atlas(&mut self) -> Result<Arc<Atlas>> {
        let (config, summaries, site) = (&self.project.config, self.summaries()?, self.site());
        let settings = (config.placement, config.tag_cap, config.workflow_hint_cap);
        let fingerprint = Xxh3DefaultBuilder.hash_one((self.fingerprint, settings, &site, summaries.hash));
        let cache = self.memory.store.blobs();
        reuse(&mut self.memory.atlas, fingerprint, || {
            Ok(Atlas::new(self.snapshot.clone(), config, summaries, &site, &cache))
        })
    }

    /// What it would take to bring the disk in line with `atlas`.
    pub fn plan<'m>(&self, atlas: &'m Atlas) -> Plan<'m> {
        let (root, tracked, is_hidden) = (&self.project.root, &self.listing.tracked, self.hides_maps());
        let mut plan = Plan::new(atlas, &self.listing, self.on_disk(), is_hidden);
        let absent = if is_hidden { Vec::new() } else { tracked.absent(root) };
        if let Some(first) = absent.first() {
            plan.spare_committed(root, tracked, &absent, atlas);
            self.project.notify(format!(
                "this checkout is sparse or lacks submodules ({} is absent), so committed maps are checked only for their own files, and those of incomplete folders are not rewritten.",
                text::quote(first.trim_end_matches("/.git"))
            ));
        }
        plan
    }

    /// Our own files.
    pub fn on_disk(&self) -> &OnDisk {
        self.memory.on_disk()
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

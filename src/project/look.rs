//! A fresh look at a project, and what this process remembers from one look to the next.

use std::{
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, Once, PoisonError, TryLockError},
    time::Duration,
};

use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::Project;
use crate::{
    discover::{self, Listing},
    disk::{self, Readers},
    error::Result,
    model::Skip,
    store::{Need, Store},
    summarizer::{MAX_SUMMARIES_BYTES, SUMMARIES_FILE, Summaries},
    sync::{Atlas, OnDisk, Plan, Snapshot},
    text::{self, path},
};

/// Reserved, not used: only deep recursion touches it.
pub const STACK_BYTES: usize = 16 << 20;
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
    atlas: Option<((u64, u64), Arc<Atlas>)>,
}

/// A project as it is right now.
pub(super) struct Look<'a> {
    pub project: &'a Project,
    pub memory: &'a mut Memory,
    pub listing: Listing,
    pub snapshot: Arc<Snapshot>,
    /// With [`Need::Terms`], each file's encoded terms.
    pub terms: Vec<Arc<[u8]>>,
    /// The files that are listed but were not read in full.
    unread: Vec<Skip>,
    fingerprint: u64,
}

/// Sets up the worker threads. The addon has its own copy of rayon, so no one else's are touched.
pub(super) fn start_workers() {
    static START: Once = Once::new();
    START.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let _ = pool.thread_name(|number| format!("project-map-{number}")).build_global();
    });
}

impl Project {
    /// Sweeps the project and hands `work` the result. Other calls on this root wait meanwhile.
    pub(super) fn look<T>(&self, need: Need, work: impl FnOnce(&mut Look) -> Result<T>) -> Result<T> {
        self.with_memory(|memory| work(&mut Look::new(self, memory, need)?))
    }

    /// Hands `work` this root's memory, without sweeping.
    pub(super) fn with_memory<T>(&self, work: impl FnOnce(&mut Memory) -> Result<T>) -> Result<T> {
        let memory = remembered(&self.root);
        let mut guard = self.wait_for(&memory)?;
        work(&mut guard)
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
            atlas: None,
        }
    }

    /// Walks the project and reads our own files in it, but no source.
    pub fn list(&mut self, project: &Project, need: Option<Need>) -> Result<Listing> {
        let walk = || {
            let mut listing = discover::walk(&project.root, &project.config, &self.walk, &project.control)?;
            self.on_disk.refresh(&project.root, &listing.own);
            set_apart_other_projects(project, &mut self.on_disk, &mut listing);
            self.readers = listing.readers_of("");
            Ok(listing)
        };
        rayon::join(walk, || need.map(|need| self.store.load(need))).0
    }

    /// Makes the next look parse everything at or below `scope` again, without keeping the old facts alive meanwhile.
    pub fn forget(&mut self, scope: &str) {
        self.store.forget(scope);
        (self.snapshot, self.atlas) = (None, None);
    }

    /// Our own files, as of the last [`Self::list`].
    pub fn on_disk(&self) -> &OnDisk {
        &self.on_disk
    }
}

/// Treats a subfolder with a root pair of its own, such as a package or a test fixture, like a nested repository.
fn set_apart_other_projects(project: &Project, on_disk: &mut OnDisk, listing: &mut Listing) {
    let roots: Vec<_> = on_disk.other_roots().map(String::from).collect();
    if roots.is_empty() {
        return;
    }
    for file in &mut listing.own {
        file.is_off_limits |= roots.iter().any(|root| path::strip(&file.path, root).is_some());
    }
    on_disk.refresh(&project.root, &listing.own);
    listing.nested_repositories.extend(roots);
    listing.nested_repositories.sort_unstable();
    listing.nested_repositories.dedup();
}

impl<'a> Look<'a> {
    pub fn new(project: &'a Project, memory: &'a mut Memory, need: Need) -> Result<Self> {
        let listing = memory.list(project, Some(need))?;
        if let Some(words) = &listing.git_failure {
            project.notify(format!("git failed, so tracked files that look ignored are left out. {words}"));
        }
        let sweep = memory.store.sweep(&listing.files, need, &project.control)?;
        let fingerprint = Xxh3DefaultBuilder.hash_one((sweep.fingerprint, &project.config.kinds));
        let snapshot = reuse(&mut memory.snapshot, fingerprint, |earlier| {
            let mut files = sweep.files;
            discover::classify(&mut files, &project.config.kinds);
            Ok(Snapshot::new(files, earlier.map(|(_, snapshot)| snapshot)))
        })?;
        Ok(Self {
            project,
            memory,
            listing,
            snapshot,
            terms: sweep.terms,
            unread: sweep.skipped,
            fingerprint,
        })
    }

    /// Every directory's model.
    pub fn atlas(&mut self) -> Result<Arc<Atlas>> {
        let (root, config) = (&self.project.root, &self.project.config);
        let has_summaries = self.on_disk().has(SUMMARIES_FILE);
        let summaries =
            has_summaries.then(|| disk::read(root, SUMMARIES_FILE, MAX_SUMMARIES_BYTES)).transpose()?;
        let summaries = summaries.flatten().unwrap_or_default();
        let site = self.site();
        let settings = (config.placement, config.tag_cap, config.workflow_hint_cap);
        let setting = Xxh3DefaultBuilder.hash_one((settings, &site, &summaries));
        reuse(&mut self.memory.atlas, (setting, self.fingerprint), |earlier| {
            let earlier = earlier.filter(|((earlier, _), _)| *earlier == setting).map(|(_, atlas)| atlas);
            Ok(Atlas::new(self.snapshot.clone(), config, Summaries::parse(&summaries)?, &site, earlier))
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
        let mut skipped: Vec<_> = (self.listing.skipped.iter().chain(&self.unread).cloned())
            .chain(assets.map(|folder| skip(format!("{}/", folder.path), "assets only")))
            .chain(in_the_way.map(|file| {
                skip(file.path.clone(), "a symlink or special file with a pair's name: left alone")
            }))
            .collect();
        skipped.sort_unstable();
        skipped
    }
}

/// The value in `slot` if it was made from `fingerprint`, else a new one, whose maker sees the old.
fn reuse<F: Copy + PartialEq + Send + 'static, T: Send + Sync + 'static>(
    slot: &mut Option<(F, Arc<T>)>,
    fingerprint: F,
    make: impl FnOnce(Option<(F, &T)>) -> Result<T>,
) -> Result<Arc<T>> {
    if let Some((_, value)) = slot.as_ref().filter(|(known, _)| *known == fingerprint) {
        return Ok(value.clone());
    }
    let value = Arc::new(make(slot.as_ref().map(|(known, value)| (*known, &**value)))?);
    // Freeing a large value takes milliseconds that the caller need not wait for.
    if let Some(old) = slot.replace((fingerprint, value.clone())) {
        rayon::spawn(move || drop(old));
    }
    Ok(value)
}

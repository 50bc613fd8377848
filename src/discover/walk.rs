//! The parallel walk. It reads each directory once, and takes ignore files and markers from that listing.

use std::{
    fs::{self, DirEntry, FileType},
    io,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use ignore::{Match, gitignore::Gitignore};
use rayon::slice::ParallelSliceMut;

use super::{
    Found, Listing, Need, OwnFile,
    builtin::{self, Exclusion},
    kind,
    rules::{Memo, Rules},
    secret,
};
use crate::{
    config::{self, Config},
    disk::{self, Readers, Stamp},
    error::{Error, Result},
    git,
    model::{Control, FileKind, INDEX_FILE, MAP_FILE, MIRROR, Skip},
    text::{self, path},
};

/// Longer paths would leave no room for a mirrored pair's.
const MAX_PATH_BYTES: usize = 2000;

/// Lists the project at `root`.
pub fn walk(root: &Path, config: &Config, need: Need, memo: &Memo, control: &Control) -> Result<Listing> {
    fs::read_dir(root).map_err(Error::io(root))?;
    let walk = Walk {
        root,
        need,
        memo,
        control,
        now: SystemTime::now(),
        configured: memo.matcher(&config.ignore.join("\n"), false, "The setting `ignore`")?,
        cache: config::cache_directory().and_then(|cache| path::between(root, &cache)),
        listing: Mutex::default(),
        failure: Mutex::default(),
    };
    let rules = Rules::for_root(root, memo)?;
    let place = Place { rules: rules.clone(), readers: Readers::ALL, is_ignored: false, is_nested: false };
    let (tracked, ()) = rayon::join(
        || if need == Need::Pairs { rules.tracked(memo).cloned() } else { Ok(git::Tracked::default()) },
        || rayon::scope(|scope| walk.search(scope, String::new(), place)),
    );
    control.check()?;
    walk.failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)?;

    let mut listing = walk.listing.into_inner().unwrap_or_else(PoisonError::into_inner);
    listing.git_failure =
        tracked.clone().err().or(listing.git_failure).or_else(|| git::dangling_pointer(root));
    listing.tracked = tracked.unwrap_or_default();
    listing.configured = Some(walk.configured);
    listing.files.par_sort_by(|a, b| a.path.cmp(&b.path));
    listing.own.sort_by(|a, b| a.path.cmp(&b.path));
    listing.skipped.sort();
    listing.nested_repositories.sort();
    listing.nested_repositories.dedup();
    listing.exposed.sort();
    listing.directories.sort();
    Ok(listing)
}

struct Walk<'a> {
    root: &'a Path,
    need: Need,
    memo: &'a Memo,
    control: &'a Control,
    now: SystemTime,
    /// The config's `ignore` patterns.
    configured: Arc<Gitignore>,
    /// Our cache folder, if it lies in the project.
    cache: Option<String>,
    listing: Mutex<Listing>,
    /// What makes the whole listing untrustworthy.
    failure: Mutex<Option<Error>>,
}

/// What a directory inherits.
#[derive(Clone)]
struct Place {
    rules: Rules,
    /// Who may enter it from the root.
    readers: Readers,
    /// Git ignores it, and it is searched only for the tracked files in it.
    is_ignored: bool,
    is_nested: bool,
}

struct Entry {
    name: String,
    file_type: FileType,
    handle: DirEntry,
}

impl<'a> Walk<'a> {
    fn search<'s>(&'s self, scope: &rayon::Scope<'s>, directory: String, place: Place) {
        let searched = match self.entries(&directory) {
            _ if self.control.check().is_err() => return,
            Ok(entries) => self.search_entries(scope, directory, &entries, place),
            Err(error) if disk::is_absent(&error) => return,
            Err(error) => return self.skip(directory + "/", &format!("unreadable: {}", error.kind())),
        };
        if let Err(error) = searched {
            self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        }
    }

    fn search_entries<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        directory: String,
        entries: &[Entry],
        mut place: Place,
    ) -> Result<()> {
        let has = |name: &str| entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).is_ok();
        if !directory.is_empty() {
            if let Some(reason) = self.exclusion(&directory, true, builtin::for_contents(has), &place) {
                self.leave_out(directory, reason);
                return Ok(());
            }
            let top = || self.root.join(&directory);
            // The `.jj/repo` of a further jj workspace is a pointer to the first one's.
            if has(".git") && place.rules.has_work_tree_at(&top())
                || has(".jj") && top().join(".jj/repo").is_file()
            {
                self.leave_out(directory, "another work tree of this repository");
                return Ok(());
            }
            if has(".git") {
                place.rules = Rules::for_nested(self.root, &directory, self.memo)?;
                place.is_ignored = false;
            }
            if has(".git") || has(MIRROR) && top().join(MIRROR).join(".npmignore").is_file() {
                place.is_nested = true;
                self.record(|listing| listing.nested_repositories.push(directory.clone()));
            }
        }
        if has(".gitignore") {
            place.rules = place.rules.with_gitignore(self.root, &directory, self.memo)?;
        }

        let mut files = Vec::new();
        for entry in entries.iter().filter(|entry| entry.name != ".git") {
            let entry_path = path::join(&directory, &entry.name);
            if entry.name.starts_with(MIRROR) {
                self.own_entry(scope, entry, entry_path, place.is_nested);
            } else if entry.file_type.is_dir() {
                self.subdirectory(scope, entry, entry_path, builtin::for_directory(&entry.name, has), &place);
            } else {
                files.extend(self.file(entry, entry_path, &place));
            }
        }
        let is_exposed = self.need == Need::Pairs
            && !place.is_ignored
            && !place.is_nested
            && place.rules.exposes_pair(&directory);
        let readers =
            files.iter().filter_map(|file| Some(file.stamp?.readers)).fold(place.readers, Readers::and);
        self.record(|listing| {
            listing.restrict(&directory, readers);
            listing.exposed.extend(is_exposed.then(|| directory.clone()));
            listing.files.append(&mut files);
            listing.rules.insert(directory.clone(), place.rules);
            listing.directories.push(directory);
        });
        Ok(())
    }

    fn subdirectory<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        entry: &Entry,
        directory: String,
        rule: Option<Exclusion>,
        place: &Place,
    ) {
        if directory.len() > MAX_PATH_BYTES {
            return self.skip(directory + "/", &format!("path longer than {MAX_PATH_BYTES} bytes"));
        }
        if self.cache.as_ref() == Some(&directory) {
            return self.skip(directory + "/", "our own cache");
        }
        let is_ignored = place.is_ignored || place.rules.ignores(&directory, true);
        if let Some(reason) = self
            .exclusion(&directory, true, rule, place)
            .or(self.git_exclusion(&directory, true, is_ignored, place))
        {
            return self.leave_out(directory, reason);
        }
        let is_ignored = is_ignored && !self.configured.matched(&directory, true).is_whitelist();
        let own_readers = entry.handle.metadata().map(|metadata| Readers::of(&metadata)).unwrap_or_default();
        let place = Place { is_ignored, readers: place.readers.and(own_readers), ..place.clone() };
        scope.spawn(move |scope| self.search(scope, directory, place));
    }

    fn file(&self, entry: &Entry, file: String, place: &Place) -> Option<Found> {
        if secret::is_credential(&entry.name) {
            self.skip(text::redact(&file).into_owned(), "its name is shaped like a credential");
            return None;
        }
        let is_ignored = place.is_ignored || place.rules.ignores(&file, false);
        let reason = self
            .exclusion(&file, false, builtin::for_file(&entry.name), place)
            .or(self.git_exclusion(&file, false, is_ignored, place))
            .or(entry.file_type.is_symlink().then_some("symlink: not followed"))
            .or((!entry.file_type.is_file()).then_some("not a regular file"));
        if let Some(reason) = reason {
            self.skip(file, reason);
            return None;
        }
        let kind = kind::before_reading(&file);
        let is_read = kind < FileKind::Asset && !kind::is_lock_file(&entry.name);
        let stamp = match is_read.then(|| self.stamp(entry)).transpose() {
            Ok(stamp) => stamp,
            Err(error) if disk::is_absent(&error) => return None,
            // The read that follows fails too, and lists the reason.
            Err(_) => Some(Stamp::default()),
        };
        Some(Found { path: file.into(), kind, stamp })
    }

    /// Why the config or the built-in `rule` leaves `entry` out.
    fn exclusion(
        &self,
        entry: &str,
        is_directory: bool,
        rule: Option<Exclusion>,
        place: &Place,
    ) -> Option<&'static str> {
        match (self.configured.matched(entry, is_directory), rule) {
            (Match::Ignore(_), _) => Some("ignored by the config"),
            (Match::Whitelist(_), _) | (_, None) => None,
            (_, Some(Exclusion::Always(reason))) => Some(reason),
            (_, Some(Exclusion::UnlessTracked(reason))) => {
                (!self.is_tracked(entry, is_directory, place)).then_some(reason)
            }
        }
    }

    /// As in git, an ignore pattern has no hold on what is already tracked.
    fn git_exclusion(
        &self,
        entry: &str,
        is_directory: bool,
        is_ignored: bool,
        place: &Place,
    ) -> Option<&'static str> {
        let is_kept = || {
            is_directory && self.configured.matched(entry, true).is_whitelist()
                || self.is_tracked(entry, is_directory, place)
        };
        (is_ignored && !is_kept()).then_some("ignored by git")
    }

    fn is_tracked(&self, entry: &str, is_directory: bool, place: &Place) -> bool {
        place.rules.tracks(entry, is_directory, self.memo).unwrap_or_else(|words| {
            self.record(|listing| listing.git_failure = Some(words));
            false
        })
    }

    fn leave_out(&self, directory: String, reason: &str) {
        if self.need == Need::Pairs {
            self.collect_leftovers(&directory);
        }
        self.skip(directory + "/", reason);
    }

    /// Finds the pairs in a directory that was mapped before it was ignored. Others cost three `stat` calls.
    fn collect_leftovers(&self, directory: &str) {
        let signs = [
            path::join(directory, INDEX_FILE),
            path::join(directory, MAP_FILE),
            path::join(MIRROR, directory),
        ];
        let has_pair = signs.iter().any(|sign| self.root.join(sign).symlink_metadata().is_ok());
        for entry in has_pair.then(|| self.entries(directory).ok()).flatten().unwrap_or_default() {
            let entry_path = path::join(directory, &entry.name);
            if is_own_name(&entry.name) {
                self.own_file(&entry, entry_path, true);
            } else if entry.file_type.is_dir() {
                self.collect_leftovers(&entry_path);
            }
        }
    }

    fn own_entry<'s>(&'s self, scope: &rayon::Scope<'s>, entry: &Entry, entry_path: String, is_nested: bool) {
        if entry_path == MIRROR && entry.file_type.is_dir() {
            if self.need == Need::Pairs {
                scope.spawn(move |scope| self.search_mirror(scope, entry_path));
            }
        } else if is_own_name(&entry.name) {
            self.own_file(entry, entry_path, is_nested);
        } else {
            self.skip(entry_path, "names that start with .pi-map are reserved");
        }
    }

    fn search_mirror<'s>(&'s self, scope: &rayon::Scope<'s>, directory: String) {
        for entry in self.entries(&directory).unwrap_or_default() {
            let entry_path = path::join(&directory, &entry.name);
            if entry.file_type.is_dir() {
                scope.spawn(move |scope| self.search_mirror(scope, entry_path));
            } else {
                self.own_file(&entry, entry_path, false);
            }
        }
    }

    fn own_file(&self, entry: &Entry, path: String, is_off_limits: bool) {
        let stamp = entry.file_type.is_file().then(|| self.stamp(entry));
        if !matches!(&stamp, Some(Err(error)) if disk::is_absent(error)) {
            let stamp = stamp.map(Result::unwrap_or_default);
            self.record(|listing| listing.own.push(OwnFile { path, stamp, is_off_limits }));
        }
    }

    /// The entries of `directory`, sorted by name.
    fn entries(&self, directory: &str) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for handle in fs::read_dir(self.root.join(directory))? {
            let handle = handle?;
            match (handle.file_name().into_string(), handle.file_type()) {
                (Ok(name), Ok(file_type)) => entries.push(Entry { name, file_type, handle }),
                (Err(name), _) => {
                    self.skip(path::join(directory, &name.to_string_lossy()), "name is not valid UTF-8")
                }
                (Ok(name), Err(error)) => {
                    self.skip(path::join(directory, &name), &format!("unreadable: {}", error.kind()))
                }
            }
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn stamp(&self, entry: &Entry) -> io::Result<Stamp> {
        Ok(Stamp::new(&entry.handle.metadata()?, self.now))
    }

    fn skip(&self, path: String, reason: &str) {
        self.record(|listing| listing.skipped.push(Skip { path, reason: reason.to_owned() }));
    }

    fn record(&self, change: impl FnOnce(&mut Listing)) {
        change(&mut self.listing.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

fn is_own_name(name: &str) -> bool {
    name == INDEX_FILE || name == MAP_FILE || disk::is_temporary(name)
}

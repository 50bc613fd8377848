//! Our lines in the user's ignore files, for the tools that read no marker. They can be taken back byte for byte.

use std::{
    fs,
    path::{Path, PathBuf},
};

use memchr::memmem;

use super::{
    Placement,
    habits::Habit::{GraftsEverything, MarkdownlintWithDots, PrettierByGitignore, PrettierWithConfig},
    hazards::{EDITOR_EXTENSION, HATCH, NPM_WITHOUT_LIST, PRETTIER, Sign::Holds},
    markers::GIT,
};
use crate::{
    disk::{self, Readers},
    error::{Error, Result},
    git::Repository,
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_FILE_BYTES: u64 = 16 << 20;
const EXCLUDE: &str = "info/exclude";
const GIT_PATTERN: &[&str] = &[".pi-map*"];

/// An ignore file in the root, our lines for it, and whether the project needs them.
struct Rule {
    file: &'static str,
    lines: &'static [&'static str],
    is_needed: fn(&IgnoreLines, &Snapshot, &Placement) -> bool,
}

const RULES: &[Rule] = &[
    Rule {
        file: ".gitignore",
        lines: GIT_PATTERN,
        // Hatch reads neither `info/exclude` nor an ignore file below the root.
        is_needed: |site, snapshot, placement| {
            HATCH.marks(snapshot, 0)
                || placement.habits.has(PrettierWithConfig) && placement.habits.has(PrettierByGitignore)
                || placement.has_strays() && site.overlooks_exclude(snapshot)
        },
    },
    Rule {
        file: ".prettierignore",
        lines: GIT_PATTERN,
        is_needed: |_, _, placement| {
            placement.habits.has(PrettierWithConfig) && !placement.habits.has(PrettierByGitignore)
        },
    },
    Rule {
        file: ".markdownlintignore",
        lines: GIT_PATTERN,
        is_needed: |_, _, placement| placement.habits.has(MarkdownlintWithDots),
    },
    Rule {
        file: ".vscodeignore",
        lines: &[".pi-map/**", "**/.pi-map*"],
        is_needed: |_, snapshot, _| EDITOR_EXTENSION.marks(snapshot, 0),
    },
    Rule {
        file: ".helmignore",
        lines: GIT_PATTERN,
        is_needed: |_, snapshot, _| Holds("Chart.yaml").marks(snapshot, 0),
    },
    Rule {
        file: "MANIFEST.in",
        lines: &["prune .pi-map"],
        is_needed: |_, _, placement| placement.habits.has(GraftsEverything),
    },
];

/// How a run treats a line of ours that `git stash` has put aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Insistence {
    /// It adds the line again.
    Always,
    /// It waits for the stash to come back, which a second copy of the line would block.
    UnlessStashed,
}

/// The ignore files of one project.
pub struct IgnoreLines<'a> {
    root: &'a Path,
    repository: Option<Repository>,
}

impl<'a> IgnoreLines<'a> {
    /// Those of the project at `root`.
    pub fn new(root: &'a Path) -> Self {
        Self { root, repository: Repository::around(root) }
    }

    /// Why git cannot be kept from seeing a file outside `.pi-map/`, if that is so. Where the user asked for pairs
    /// beside the source, a folder without git is no obstacle.
    pub fn obstacle(&self, snapshot: &Snapshot, is_beside: bool) -> Option<&'static str> {
        if is_beside && self.overlooks_exclude(snapshot) && self.root.join(".gitignore").is_symlink() {
            return Some(".gitignore is a symlink");
        }
        let Some(exclude) = self.exclude() else {
            return (!is_beside).then_some("a later `git init` would see it");
        };
        let is_writable =
            || disk::is_writable(&exclude.base) && disk::is_writable(&exclude.base.join("info"));
        let is_usable =
            exclude.read().is_ok_and(|bytes| exclude.is_covered(&bytes.unwrap_or_default()) || is_writable());
        (!is_usable).then_some("git's info/exclude is a symlink, or cannot be written to")
    }

    /// Adds the lines that are missing, and names the files in the root that this changed.
    pub fn add(
        &self,
        snapshot: &Snapshot,
        placement: &Placement,
        insistence: Insistence,
    ) -> Result<Vec<&'static str>> {
        self.exclude()
            .filter(|_| self.needs_exclude(placement))
            .map(|exclude| exclude.add(|| false))
            .transpose()?;
        let mut changed = Vec::new();
        for rule in RULES.iter().filter(|rule| (rule.is_needed)(self, snapshot, placement)) {
            let waits = || insistence == Insistence::UnlessStashed && self.is_in("refs/stash", rule);
            changed.extend(self.in_root(rule).add(waits)?.then_some(rule.file));
        }
        Ok(changed)
    }

    /// The files in the root that lack the lines which `placement` needs.
    pub fn missing(&self, snapshot: &Snapshot, placement: &Placement) -> Vec<&'static str> {
        let is_missing = |rule: &&Rule| {
            let file = self.in_root(rule);
            (rule.is_needed)(self, snapshot, placement)
                && !file.read().is_ok_and(|bytes| file.is_covered(&bytes.unwrap_or_default()))
        };
        RULES.iter().filter(is_missing).map(|rule| rule.file).collect()
    }

    /// Takes back the lines that `layout` does not need, or with none all, unless they have been committed.
    /// Names the files in the root that this changed.
    pub fn remove(&self, layout: Option<(&Snapshot, &Placement)>) -> Result<Vec<&'static str>> {
        self.remove_old_record();
        let is_needed = layout.is_some_and(|(_, placement)| self.needs_exclude(placement));
        self.exclude().filter(|_| !is_needed).map(|exclude| exclude.remove(|| false)).transpose()?;
        let mut changed = Vec::new();
        for rule in RULES {
            let stays = || {
                layout.is_some_and(|(snapshot, placement)| (rule.is_needed)(self, snapshot, placement))
                    || self.is_in("HEAD", rule)
            };
            changed.extend(self.in_root(rule).remove(stays)?.then_some(rule.file));
        }
        Ok(changed)
    }

    /// Whether the project has a tool that reads `.gitignore`, but not `info/exclude`.
    fn overlooks_exclude(&self, snapshot: &Snapshot) -> bool {
        let is_jj_alone = || self.repository.is_none() && self.root.join(".jj").is_dir();
        NPM_WITHOUT_LIST.marks(snapshot, 0) || PRETTIER.marks(snapshot, 0) || is_jj_alone()
    }

    /// The first release noted in an empty file that it had added its line to `.gitignore`.
    fn remove_old_record(&self) {
        if let Some(repository) = &self.repository {
            let id = xxhash_rust::xxh3::xxh3_64(repository.prefix_of(self.root).as_bytes());
            let _ = disk::remove(&repository.git_dir, &format!("pi-project-map-gitignore-{id:016x}"));
        }
    }

    /// Where the user keeps a file of their own in the place of git's marker, that cannot hide `.pi-map/`.
    fn needs_exclude(&self, placement: &Placement) -> bool {
        let marker = disk::read(self.root, GIT.file, MAX_FILE_BYTES).ok().flatten();
        placement.has_strays() || marker.is_some_and(|bytes| text::decode(&bytes) != GIT.text)
    }

    fn in_root(&self, rule: &Rule) -> IgnoreFile {
        IgnoreFile { base: self.root.to_owned(), file: rule.file, lines: rule.lines, owner: String::new() }
    }

    /// Work trees and mapped subfolders share one `info/exclude`, so each marks a line of its own.
    fn exclude(&self) -> Option<IgnoreFile> {
        let repository = self.repository.as_ref()?;
        let is_linked = repository.git_dir != repository.common_dir;
        let work_tree =
            repository.git_dir.file_name().filter(|_| is_linked).unwrap_or_default().to_string_lossy();
        let place = [&*work_tree, &repository.prefix_of(self.root)].join(":");
        let place = place.trim_matches(':');
        let owner = if place.is_empty() { String::new() } else { format!(" for {}", text::quote(place)) };
        Some(IgnoreFile { base: repository.common_dir.clone(), file: EXCLUDE, lines: GIT_PATTERN, owner })
    }

    /// Whether the file of `rule` has our lines at `revision`.
    fn is_in(&self, revision: &str, rule: &Rule) -> bool {
        let bytes = self.repository.as_ref().and_then(|repository| {
            let file = path::join(&repository.prefix_of(self.root), rule.file);
            repository.output(&["cat-file", "blob", &format!("{revision}:{file}")])
        });
        bytes.is_some_and(|bytes| self.in_root(rule).find_block(&bytes).is_some())
    }
}

/// One ignore file, and what marks our lines in it.
struct IgnoreFile {
    base: PathBuf,
    file: &'static str,
    lines: &'static [&'static str],
    owner: String,
}

impl IgnoreFile {
    fn add(&self, waits: impl FnOnce() -> bool) -> Result<bool> {
        let old = self.read()?;
        let bytes = old.as_deref().unwrap_or_default();
        if self.is_covered(bytes) || waits() {
            return Ok(false);
        }
        let newline = if memmem::find(bytes, b"\r\n").is_some() { "\r\n" } else { "\n" };
        let block = self.block(old.is_none(), newline);
        // A file that ends without a newline still does afterwards, which is how `remove` knows.
        let addition =
            if bytes.is_empty() || bytes.ends_with(b"\n") { [&block, newline] } else { [newline, &block] };
        self.write(&[bytes, addition.concat().as_bytes()].concat()).map(|()| true)
    }

    fn remove(&self, stays: impl FnOnce() -> bool) -> Result<bool> {
        let Ok(Some(mut bytes)) = self.read() else { return Ok(false) };
        let Some((start, is_created, newline)) = self.find_block(&bytes).filter(|_| !stays()) else {
            return Ok(false);
        };
        match start + self.block(is_created, newline).len() {
            end if end == bytes.len() => bytes.truncate(start.saturating_sub(newline.len())),
            end => drop(bytes.drain(start..end + newline.len())),
        }
        if is_created && bytes.is_empty() {
            disk::remove(&self.base, self.file)
        } else {
            self.write(&bytes)
        }?;
        Ok(true)
    }

    /// Whether `bytes` have our block, or the same lines by the user's own hand.
    fn is_covered(&self, bytes: &[u8]) -> bool {
        let text = text::decode(bytes);
        self.find_block(bytes).is_some()
            || !text.contains("by pi-project-map")
                && self.lines.iter().all(|&ours| text.lines().any(|line| line == ours))
    }

    fn block(&self, is_created: bool, newline: &str) -> String {
        let verb = if is_created { "Created" } else { "Added" };
        format!("# {verb} by pi-project-map{}{newline}{}", self.owner, self.lines.join(newline))
    }

    fn find_block(&self, bytes: &[u8]) -> Option<(usize, bool, &'static str)> {
        [(false, "\n"), (true, "\n"), (false, "\r\n"), (true, "\r\n")].into_iter().find_map(
            |(is_created, newline)| {
                let block = self.block(is_created, newline);
                let start = memmem::find(bytes, block.as_bytes())?;
                let after = &bytes[start + block.len()..];
                (after.is_empty() || after.starts_with(newline.as_bytes()))
                    .then_some((start, is_created, newline))
            },
        )
    }

    fn read(&self) -> Result<Option<Vec<u8>>> {
        disk::read(&self.base, self.file, MAX_FILE_BYTES).map_err(with_remedy)
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        let target = self.base.join(self.file);
        let permissions = fs::metadata(&target).map(|metadata| metadata.permissions());
        disk::write(&self.base, self.file, bytes, Readers::ALL).map_err(with_remedy)?;
        permissions.map_or(Ok(()), |old| fs::set_permissions(&target, old)).map_err(Error::io(self.file))
    }
}

fn with_remedy(error: Error) -> Error {
    let Error::Io { path, source } = error else { return error };
    let message = format!("{source}; to map without hiding the maps, set \"gitignore\": false");
    Error::Io { path, source: std::io::Error::new(source.kind(), message) }
}

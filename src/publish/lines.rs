//! Our lines in the user's ignore files, for the tools that read no marker.

use std::path::Path;

use super::{
    Placement,
    habits::Habit::{GraftsEverything, MarkdownlintWithDots, PrettierByGitignore, PrettierWithConfig},
    hazards::{EDITOR_EXTENSION, HATCH, NPM_WITHOUT_LIST, PRETTIER, Sign::Holds},
    ignore_file::{IgnoreFile, MAX_FILE_BYTES},
    markers::GIT,
};
use crate::{
    disk,
    error::Result,
    git::Repository,
    snapshot::Snapshot,
    text::{self, path},
};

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
        is_needed: |ignores, snapshot, placement| {
            HATCH.marks(snapshot, 0)
                || placement.habits.has(PrettierWithConfig) && placement.habits.has(PrettierByGitignore)
                || placement.has_strays() && ignores.overlooks_exclude(snapshot)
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
        if let Some(exclude) = self.exclude().filter(|_| self.needs_exclude(placement)) {
            exclude.add(|| false)?;
        }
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
        if let Some(exclude) = self.exclude().filter(|_| !is_needed) {
            exclude.remove(|| false)?;
        }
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

    /// Git's marker hides neither a pair outside `.pi-map/`, nor anything once the user has put other text in it.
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

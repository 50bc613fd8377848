//! What we ask of git. Only the list of tracked files is indispensable; other questions may go unanswered.

mod diff;
mod index;
mod log;
mod program;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

pub use index::Tracked;
pub use log::Commit;
use program::{command, run};

use crate::text::path;

/// A git work tree.
#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    /// Holds this work tree's `HEAD` and index.
    pub git_dir: PathBuf,
    /// Holds what all work trees share, such as `info/exclude`.
    pub common_dir: PathBuf,
}

/// The config values that bear on ignoring.
#[derive(Debug, Default)]
pub struct IgnoreSettings {
    /// The user's global ignore file.
    pub global_file: Option<PathBuf>,
    /// Whether patterns match in any letter case.
    pub ignores_case: bool,
}

impl Repository {
    /// The work tree that holds `directory`.
    pub fn around(directory: &Path) -> Option<Self> {
        directory.ancestors().find_map(Self::at)
    }

    /// The work tree whose top is `top`. Its `.git` is a folder, or for linked work trees and submodules a pointer.
    pub fn at(top: &Path) -> Option<Self> {
        let pointer = |file: &Path| {
            let bytes = crate::disk::read_regular(file, 8192).ok()?;
            Some(String::from_utf8(bytes).ok()?.trim().to_owned())
        };
        let dot_git = top.join(".git");
        let git_dir =
            if dot_git.is_dir() { dot_git } else { top.join(pointer(&dot_git)?.strip_prefix("gitdir: ")?) };
        let common_dir =
            pointer(&git_dir.join("commondir")).map_or(git_dir.clone(), |common| git_dir.join(common));
        let is_repository = git_dir.join("HEAD").exists() && common_dir.join("objects").is_dir();
        is_repository.then(|| Self { top: top.to_owned(), git_dir, common_dir })
    }

    /// `directory` as a path from the top.
    pub fn prefix_of(&self, directory: &Path) -> String {
        path::between(&self.top, directory).unwrap_or_default()
    }

    /// A `git` command at the top of this work tree.
    pub fn command(&self) -> Command {
        command(&self.top)
    }

    /// What `git` prints for `arguments`, if it succeeds.
    pub fn output(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        run(self.command().args(arguments)).ok()
    }

    /// Whether `other` is a work tree of the same repository.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        let common_dir = |repository: &Self| fs::canonicalize(&repository.common_dir).ok();
        common_dir(self).is_some_and(|ours| Some(ours) == common_dir(other))
    }

    /// The name of the merge, rebase or bisect that is under way.
    pub fn operation_in_progress(&self) -> Option<&'static str> {
        const MARKERS: [(&str, &str); 6] = [
            ("MERGE_HEAD", "merge"),
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
            ("BISECT_LOG", "bisect"),
        ];
        // A reftable holds these two, where the older format has a file for each.
        let is_in_reftable = |marker: &str| {
            ["CHERRY_PICK_HEAD", "REVERT_HEAD"].contains(&marker)
                && self.git_dir.join("reftable").is_dir()
                && self.output(&["rev-parse", "--quiet", "--verify", marker]).is_some()
        };
        let is_set = |marker: &str| self.git_dir.join(marker).exists() || is_in_reftable(marker);
        MARKERS.iter().find(|(marker, _)| is_set(marker)).map(|&(_, name)| name)
    }
}

/// What git says of `directory`, if its `.git` points to a repository that is not there.
pub fn dangling_pointer(directory: &Path) -> Option<String> {
    let is_dangling = directory.join(".git").is_file() && Repository::at(directory).is_none();
    is_dangling.then(|| run(command(directory).args(["rev-parse", "--git-dir"])).err())?
}

/// The ignore settings that hold in `directory`, which need not be in a repository.
pub fn ignore_settings(directory: &Path) -> IgnoreSettings {
    let query = ["config", "-z", "--type=path", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"];
    let listing = run(command(directory).args(query)).unwrap_or_default();
    let folder = |variable| env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    // Git puts `HOME` first on Windows too.
    let home = || folder("HOME").or_else(env::home_dir);
    let config_home = folder("XDG_CONFIG_HOME").or_else(|| Some(home()?.join(".config")));
    let mut settings =
        IgnoreSettings { global_file: config_home.map(|home| home.join("git/ignore")), ignores_case: false };
    for entry in String::from_utf8_lossy(&listing).split('\0') {
        match entry.split_once('\n') {
            Some(("core.excludesfile", file)) => settings.global_file = Some(directory.join(file)),
            Some((_, value)) => {
                settings.ignores_case = ["true", "yes", "on", "1"].contains(&&*value.to_lowercase())
            }
            None => {}
        }
    }
    settings
}

//! The prose of a map: derived from doc comments, READMEs, manifests and names, or written by a model.

mod arch;
mod areas;
mod build;
mod entry;
mod purpose;
mod rank;
mod role;
mod settled;
mod wording;

use rayon::prelude::*;

pub use arch::{arch, homes};
pub use areas::{Area, areas, is_collection};
pub use build::build_files;
pub use entry::entry_points;
pub use rank::{code_lines, file_rank, is_likely, main_definitions, own_code, top_files};
pub use role::stated as stated_role;
pub use settled::Settled;

use crate::{
    graph::{Folder, FolderId, Graph},
    model::{File, FileId},
    summarizer::Summaries,
    text::path,
};
use wording::{join_words, only_repeats, without_preamble};

/// A project's files, their graph and their folders: all that prose and routing are derived from.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    /// Sorted by path.
    pub files: &'a [File],
    /// Their imports.
    pub graph: &'a Graph,
    /// Parents before their children.
    pub folders: &'a [Folder],
}

/// Every file's purpose and every folder's role, with a model's text in place of derived text where there is some.
pub struct Prose {
    /// By [`FileId`]. Empty where there is nothing worth saying.
    pub purposes: Vec<String>,
    /// By [`FolderId`].
    pub roles: Vec<String>,
}

impl Prose {
    /// Writes the prose of `survey`, keeping what `earlier` has for the files and folders that it calls settled.
    pub fn new(survey: Survey, summaries: &Summaries, earlier: Option<(&Self, &Settled)>) -> Self {
        let purpose = |id: FileId| match earlier {
            Some((prose, settled)) if settled.files[id] => prose.purposes[id].clone(),
            _ => summaries
                .file(&survey.files[id])
                .map_or_else(|| purpose::derive(survey, id), |text| text.purpose),
        };
        let role = |id: FolderId| match earlier {
            Some((prose, settled)) if settled.folders[id] => prose.roles[id].clone(),
            _ => summaries
                .directory(&survey.folders[id].path, survey.files)
                .map_or_else(|| role::derive(survey, id), |text| text.role),
        };
        Self {
            purposes: (0..survey.files.len()).into_par_iter().map(purpose).collect(),
            roles: (0..survey.folders.len()).into_par_iter().map(role).collect(),
        }
    }
}

impl<'a> Survey<'a> {
    /// The file at `path`.
    pub fn find(self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok()
    }

    /// The last component of a file's path.
    pub fn name(self, file: FileId) -> &'a str {
        path::name(&self.files[file].path)
    }

    /// The files directly in `folder`.
    pub fn files_in(self, folder: FolderId) -> impl Iterator<Item = &'a File> + Clone {
        self.folders[folder].files.iter().map(move |&id| &self.files[id])
    }
}

/// Whether a file's or a directory's name says where code is kept but not what it does.
pub fn is_vague(name: &str) -> bool {
    const NAMES: [&str; 20] = [
        "__init__",
        "base",
        "common",
        "constants",
        "core",
        "helper",
        "helpers",
        "impl",
        "index",
        "internal",
        "lib",
        "main",
        "misc",
        "mod",
        "pkg",
        "shared",
        "src",
        "types",
        "util",
        "utils",
    ];
    NAMES.contains(&name)
}

/// Whether `path`, which lies below `directory`, is in a folder of helper scripts or tool settings there.
pub fn is_tooling(path: &str, directory: &str) -> bool {
    let inside = path::strip(path, directory).unwrap_or(path);
    let top = inside.split('/').next().unwrap_or_default();
    top.starts_with('.')
        || matches!(
            top,
            "scripts"
                | "script"
                | "ci"
                | "hack"
                | "build"
                | "tooling"
                | "devtools"
                | "tools"
                | "misc"
                | "mock"
                | "buildscripts"
                | "buildSrc"
                | "fastlane"
        )
}

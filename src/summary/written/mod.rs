//! Model-written prose: what is sent, what it costs, what comes back and where it is kept.
//!
//! Maps read it only through [`Written`]. [`Update`] is the only writer.

mod batch;
mod head;
mod item;
mod lines;
mod outline;
mod paid;
mod reply;
mod run;
mod summary;
mod update;

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

pub use item::{Item, items};
use lines::Line;
pub use paid::folder as paid_folder;
pub use reply::parse as parse_reply;
pub use run::Asker;
pub use summary::Summary;
pub use update::Update;

use super::Survey;
use crate::{
    disk,
    error::Result,
    graph::FolderId,
    model::{File, Workflow},
    text::path,
};

/// Where model text is kept, from the root.
pub const SUMMARIES_FILE: &str = ".pi-map/summaries.jsonl";
/// How that file's first line begins.
pub const SUMMARIES_OPENING: &str = "{\"version\":";
/// A larger [`SUMMARIES_FILE`] is not read.
pub const MAX_SUMMARIES_BYTES: u64 = 256 << 20;

/// The model text of a project at one moment.
#[derive(Default)]
pub struct Written {
    /// Files that we cannot parse are read from here, to tell whether their text is stale.
    root: PathBuf,
    /// Sorted. After a merge, a path can have several.
    lines: Vec<Line>,
    /// The checked text of the file whose lines start at each position, once it has been asked for.
    files: Vec<OnceLock<Option<FileText>>>,
    /// Whether a model has ever been asked about the project.
    pub is_in_use: bool,
}

/// What a model wrote about a file.
#[derive(Clone)]
pub struct FileText {
    /// What it is for.
    pub purpose: String,
    /// Its key ideas.
    pub concepts: Vec<String>,
    /// What it depends on.
    pub deps: Vec<String>,
    /// Whether its outline has changed since.
    pub is_stale: bool,
}

/// What a model wrote about a directory.
pub struct DirectoryText {
    /// What it is for.
    pub role: String,
    /// How it is put together.
    pub arch: String,
    /// Its main symbols.
    pub symbols: Vec<String>,
    /// Tasks and routes.
    pub workflows: Vec<Workflow>,
}

impl Written {
    /// Reads the [`SUMMARIES_FILE`] of the project at `root`, which need not have one.
    pub fn load(root: &Path) -> Result<Self> {
        Self::parse(root, &disk::read(root, SUMMARIES_FILE, MAX_SUMMARIES_BYTES)?.unwrap_or_default())
    }

    /// Reads the bytes of the [`SUMMARIES_FILE`] of the project at `root`.
    pub fn parse(root: &Path, bytes: &[u8]) -> Result<Self> {
        let lines = lines::parse(bytes)?;
        Ok(Self {
            root: root.to_owned(),
            files: vec![OnceLock::new(); lines.len()],
            lines,
            is_in_use: !bytes.is_empty(),
        })
    }

    /// The text for `file`. A file that is no longer sent to models has none.
    pub fn file(&self, file: &File) -> Option<FileText> {
        let lines = self.lines_at(&file.path);
        let first = lines.first()?;
        let text = || {
            let key = Item::of_file(&self.root, file)?.key;
            let line = lines.iter().find(|line| line.hash == key).unwrap_or(first);
            let summary = line.summary.checked(path::parent(&file.path), &[])?;
            Some(FileText {
                purpose: summary.text,
                concepts: summary.concepts,
                deps: summary.deps,
                is_stale: line.hash != key,
            })
        };
        self.files[self.start_of(&file.path)].get_or_init(text).clone()
    }

    /// The text for `folder`, without the symbols and paths that have gone since it was written.
    pub fn directory(&self, survey: Survey, folder: FolderId) -> Option<DirectoryText> {
        let directory = &survey.folders[folder].path;
        let summary = self
            .lines_at(&item::directory_path(directory))
            .first()?
            .summary
            .checked(directory, survey.files)?;
        let workflows =
            summary.workflows.into_iter().map(|hint| Workflow { task: hint.task, route: hint.read });
        Some(DirectoryText {
            role: summary.text,
            arch: summary.arch,
            symbols: summary.symbols,
            workflows: workflows.collect(),
        })
    }

    /// How many files and directories have no text for their present outline.
    pub fn owed(&self, survey: Survey) -> usize {
        items(&self.root, survey.files, survey.graph).iter().filter(|item| !self.is_current(item)).count()
    }

    fn is_current(&self, item: &Item) -> bool {
        self.lines_at(&item.path).iter().any(|line| line.hash == item.key)
    }

    fn lines_at(&self, path: &str) -> &[Line] {
        let rest = &self.lines[self.start_of(path)..];
        &rest[..rest.partition_point(|line| line.path == path)]
    }

    fn start_of(&self, path: &str) -> usize {
        self.lines.partition_point(|line| line.path.as_str() < path)
    }
}

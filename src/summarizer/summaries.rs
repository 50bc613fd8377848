//! The summaries of a project, and whether each still holds.

use std::{path::Path, sync::OnceLock};

use super::{
    item::{Item, items},
    key::{self, Subject},
    lines::{self, Line, MAX_SUMMARIES_BYTES, SUMMARIES_FILE},
    outline,
    summary::Summary,
};
use crate::{
    disk,
    error::Result,
    graph::Graph,
    model::{File, Workflow},
    text::path,
};

/// The model text of a project at one moment.
#[derive(Default)]
pub struct Summaries {
    /// Sorted. After a merge, a path can have several.
    pub(super) lines: Vec<Line>,
    /// The checked text of each file's line, once it has been asked for. Whether it holds depends on the tree.
    texts: Vec<OnceLock<Option<FileText>>>,
    /// Whether a model has ever been asked about the project.
    pub is_in_use: bool,
    /// The hash of the file that they were read from.
    pub hash: u64,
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
    /// Whether its declarations are known to have changed since.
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

impl Summaries {
    /// Reads the [`SUMMARIES_FILE`] of the project at `root`, which need not have one.
    pub fn load(root: &Path) -> Result<Self> {
        Self::parse(&disk::read(root, SUMMARIES_FILE, MAX_SUMMARIES_BYTES)?.unwrap_or_default())
    }

    /// Reads the bytes of a [`SUMMARIES_FILE`].
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let lines = lines::parse(bytes)?;
        Ok(Self {
            texts: vec![OnceLock::new(); lines.len()],
            lines,
            is_in_use: !bytes.is_empty(),
            hash: xxhash_rust::xxh3::xxh3_64(bytes),
        })
    }

    /// The text for `file`. A file that is no longer sent to models has none.
    pub fn file(&self, file: &File) -> Option<FileText> {
        let lines = self.lines_at(&file.path);
        if lines.is_empty() || !outline::is_sendable(file) {
            return None;
        }
        match current(lines, Subject::File(file)) {
            Some(line) => self.file_text(line),
            // With nothing left to tell of the file, no model could ever bring its text up to date.
            None => outline::describe(file)
                .and(self.file_text(&lines[0]))
                .map(|text| FileText { is_stale: true, ..text }),
        }
    }

    /// The text for the file at `path`, however old. It needs no facts, and never calls the text stale.
    pub fn file_unchecked(&self, path: &str) -> Option<FileText> {
        self.file_text(self.lines_at(path).first()?)
    }

    /// The text for `directory`, without the symbols and paths that `files` no longer has.
    pub fn directory(&self, directory: &str, files: &[File]) -> Option<DirectoryText> {
        let line = self.lines_at(&key::directory_path(directory)).first()?;
        let summary = line.summary.checked(directory, files)?;
        let workflows =
            summary.workflows.into_iter().map(|hint| Workflow { task: hint.task, route: hint.read });
        Some(DirectoryText {
            role: summary.text,
            arch: summary.arch,
            symbols: summary.symbols,
            workflows: workflows.collect(),
        })
    }

    /// How many files and directories have no text that holds.
    pub fn owed(&self, files: &[File], graph: &Graph) -> usize {
        items(files, graph).iter().filter(|item| !self.holds_for(item)).count()
    }

    /// Whether some line lacks the present source hash of its subject, so that an [`super::Update`] has work to do.
    pub fn has_drifted(&self, files: &[File]) -> bool {
        self.by_path().any(|lines| {
            let source = Subject::find(files, &lines[0].path).and_then(Subject::source_hash);
            source.is_some() && lines.iter().all(|line| line.source != source)
        })
    }

    /// The lines, with each that holds given the present source hash, in place of all others for its path.
    pub(super) fn rekeyed(&self, files: &[File]) -> Vec<Line> {
        let rekeyed = |lines: &[Line]| {
            let subject = Subject::find(files, &lines[0].path)?;
            Some(vec![Line { source: Some(subject.source_hash()?), ..current(lines, subject)?.clone() }])
        };
        self.by_path().flat_map(|lines| rekeyed(lines).unwrap_or_else(|| lines.to_vec())).collect()
    }

    pub(super) fn holds_for(&self, item: &Item) -> bool {
        lines::current(self.lines_at(&item.path), item.source_hash.clone(), || Some(item.prompt_hash.clone()))
            .is_some()
    }

    pub(super) fn lines_at(&self, path: &str) -> &[Line] {
        let rest = &self.lines[self.start_of(path)..];
        &rest[..rest.partition_point(|line| line.path == path)]
    }

    fn file_text(&self, line: &Line) -> Option<FileText> {
        let checked = || {
            let Summary { text, concepts, deps, .. } = line.summary.checked(path::parent(&line.path), &[])?;
            Some(FileText { purpose: text, concepts, deps, is_stale: false })
        };
        self.texts[self.lines.binary_search(line).ok()?].get_or_init(checked).clone()
    }

    fn by_path(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunk_by(|a, b| a.path == b.path)
    }

    fn start_of(&self, path: &str) -> usize {
        self.lines.partition_point(|line| line.path.as_str() < path)
    }
}

fn current<'a>(lines: &'a [Line], subject: Subject) -> Option<&'a Line> {
    lines::current(lines, subject.source_hash(), || subject.prompt_hash())
}

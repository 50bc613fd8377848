//! What a model wrote about one item, and the check that it passes before it is kept or shown.

use serde::{Deserialize, Serialize};

use crate::{
    model::{File, files_under, find_file, first_distinct},
    text::{self, path},
};

const TEXT_CHARS: usize = 160;
const ARCH_CHARS: usize = 300;
const NAME_CHARS: usize = 80;
const CONCEPT_CHARS: usize = 32;
const MAX_CONCEPTS: usize = 5;
const MAX_NAMES: usize = 8;
const MAX_WORKFLOWS: usize = 3;
const MAX_ROUTE: usize = 4;

/// A model's text about a file or a directory.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// A file's purpose, or a directory's role.
    pub text: String,
    /// Search terms for a file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concepts: Vec<String>,
    /// What a file that we cannot parse imports.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deps: Vec<String>,
    /// How a directory's parts fit together.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub arch: String,
    /// A directory's central symbols, each declared in one of its own files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    /// Common changes in a directory.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workflows: Vec<Workflow>,
}

/// A common change, and where to start on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Workflow {
    /// The change.
    pub task: String,
    /// Files of the project, from the root.
    pub read: Vec<String>,
}

impl Summary {
    /// This summary as bounded, inert lines, without symbols that `directory` lacks and paths that `files` lack.
    /// `None` if it says nothing.
    pub(super) fn checked(&self, directory: &str, files: &[File]) -> Option<Self> {
        let text = line(&self.text, TEXT_CHARS)?;
        let own_files = || {
            files[files_under(files, directory)].iter().filter(|file| path::parent(&file.path) == directory)
        };
        let is_declared = |name: &&String| {
            own_files()
                .any(|file| file.facts.definitions.iter().any(|definition| definition.name == name.as_str()))
        };
        let workflow = |workflow: &Workflow| {
            let read = first_distinct(
                workflow.read.iter().filter(|path| find_file(files, path).is_some()).cloned(),
                MAX_ROUTE,
            );
            let task = line(&workflow.task.replace("->", "to"), NAME_CHARS)?;
            (!read.is_empty()).then_some(Workflow { task, read })
        };
        // These are shown in lists, so they may hold no separator.
        let name = |name: &String, max_chars| line(&name.replace([',', ';', '|'], " "), max_chars);
        let whole = |name: &String| !name.ends_with('…');
        Some(Self {
            text,
            concepts: first_distinct(
                self.concepts.iter().filter_map(|term| name(term, CONCEPT_CHARS)).filter(whole),
                MAX_CONCEPTS,
            ),
            deps: first_distinct(
                self.deps.iter().filter_map(|dep| name(dep, NAME_CHARS)).filter(whole),
                MAX_NAMES,
            ),
            arch: line(&self.arch, ARCH_CHARS).unwrap_or_default(),
            symbols: first_distinct(
                self.symbols.iter().take(MAX_NAMES * 4).filter(is_declared).cloned(),
                MAX_NAMES,
            ),
            workflows: first_distinct(self.workflows.iter().filter_map(workflow), MAX_WORKFLOWS),
        })
    }
}

fn line(text: &str, max_chars: usize) -> Option<String> {
    Some(text::safe_line(text, max_chars)).filter(|line| line.contains(char::is_alphabetic))
}

//! The one model that a directory's index and map are both rendered from.
//!
//! Prose in it is already defused. Paths and file names are as on disk, and are quoted when rendered.

use serde::Serialize;
use ts_rs::TS;

use super::SymbolKind;

/// The name of a directory's index.
pub const INDEX_FILE: &str = ".pi-map.index.md";
/// The name of a directory's map.
pub const MAP_FILE: &str = ".pi-map.md";
/// The folder in the root that holds mirrored pairs and model text. All our names begin with it.
pub const MIRROR: &str = ".pi-map";

/// Where a directory's two files are, from the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Pair {
    /// The index, which routes.
    pub index: String,
    /// The map, which orients.
    pub map: String,
}

/// Everything that a pair says about its directory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DirectoryModel {
    /// From the root; `""` for the root itself.
    pub dir: String,
    /// Its own pair.
    pub pair: Pair,
    /// What it is for.
    pub role: String,
    /// Its parent's pair.
    pub parent: Option<Pair>,
    /// Its subdirectories, by name.
    pub children: Vec<Child>,
    /// The files that a task here most likely needs, with their purposes only.
    pub likely: Vec<FileEntry>,
    /// Its files, by name.
    pub files: Vec<FileEntry>,
    /// How much of `files` the map had room for.
    pub detail: Detail,
    /// How its subtree is put together, a statement a line.
    pub arch: Vec<Statement>,
    /// Its key words.
    pub tags: Vec<String>,
    /// Its most used symbols, best first.
    pub symbols: Vec<RankedSymbol>,
    /// Tasks, and where to start on each.
    pub workflows: Vec<Workflow>,
    /// Files whose model text predates their outline.
    pub dirty: Vec<String>,
    /// How many more such files there are than `dirty` names.
    pub dirty_unnamed: usize,
}

/// A subdirectory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Child {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub role: String,
    /// `None` for a subtree of assets, which has no pair.
    pub pair: Option<Pair>,
}

/// A file's line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileEntry {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub purpose: String,
    /// Its symbols, each followed by what it calls and raises, and then what it passes on.
    pub exports: Vec<Item>,
    /// The modules that it imports.
    pub deps: Vec<String>,
}

/// One item of a file's line, such as `class:Store`, `method:get(key) → Value`, `call:compare` or `raise:Expired`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// What it tells of.
    pub kind: ItemKind,
    /// A name, with a symbol's signature where the map has room for that.
    pub text: String,
}

/// What an [`Item`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// A definition.
    Symbol(SymbolKind),
    /// Something that the symbol before it calls.
    Call,
    /// An error that the symbol before it raises.
    Raise,
    /// A name that the file passes on.
    Reexport,
    /// Text in a map on disk that is none of these.
    Unknown,
}

/// A line of `## arch`. Paths in it start at the root, and are already quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Free text: a model's, or any line that was read from disk.
    Prose(String),
    /// A list, such as the entry points.
    List {
        /// What it lists.
        label: &'static str,
        /// At least one.
        items: Vec<String>,
        /// Whether it is the first to go where a map has no room.
        is_spare: bool,
    },
    /// One of the subtree's main areas.
    Area {
        /// Its directory.
        path: String,
        /// What it is for, as a sentence. It may be empty.
        role: String,
        /// The areas that it imports most from.
        leans_on: Vec<String>,
    },
    /// A folder with a manifest of its own.
    Part {
        /// Its directory.
        path: String,
        /// What it is for. It may be empty.
        role: String,
        /// Lists such as its frameworks and its commands, each with its label. None is empty.
        lists: Vec<(&'static str, Vec<String>)>,
    },
}

impl Statement {
    /// The list of `items`, unless there are none.
    pub fn list(label: &'static str, items: Vec<String>) -> Option<Self> {
        (!items.is_empty()).then_some(Self::List { label, items, is_spare: false })
    }
}

/// The three levels by which a map keeps to its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Signatures, members, calls and raises.
    #[default]
    Full,
    /// Top-level names.
    Names,
    /// The names of the top files.
    TopFiles {
        /// How many files are not listed.
        omitted: usize,
    },
}

impl Detail {
    /// How many files are not listed.
    pub fn omitted(self) -> usize {
        if let Self::TopFiles { omitted } = self { omitted } else { 0 }
    }
}

/// A symbol, and the file of this directory that defines it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RankedSymbol {
    /// Its name.
    pub name: String,
    /// The file's name.
    pub file: String,
}

/// A task, and what to read for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workflow {
    /// The task, as in "change URL routing".
    pub task: String,
    /// Paths from the root.
    pub route: Vec<String>,
}

//! The plain types that pass between modules.

mod control;
mod directory;
mod encoding;
mod facts;
mod file;
mod lists;
mod manifest;
mod outline;
mod record;
mod reference;
mod setup;

pub use control::{Control, Phase, Progress};
pub use directory::{
    Child, Detail, DirectoryModel, FileEntry, INDEX_FILE, Item, ItemKind, MAP_FILE, MIRROR, Pair,
    RankedSymbol, Statement, Workflow,
};
pub use facts::{Definition, FileFacts, Flaw, Import, ImportedName, Name};
pub use file::{File, FileId, FileKind, Skip, files_under, find_file};
pub use lists::{distinct, first_distinct};
pub use manifest::{Ecosystem, Manifest};
pub use outline::{LineRange, Loss, Outline, Symbol, SymbolKind};
pub use record::{Brief, Facts, Packed, Part, Record, RecordId, Records, decode, encode};
pub use reference::{Reference, Relation, Role};
pub use setup::{Call, Effect, Finding, Scope, Setup, SetupBrief, Target, Task};

pub use crate::language::Language;

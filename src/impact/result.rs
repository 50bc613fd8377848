//! The answer, as JSON has it.

use serde::Serialize;
use ts_rs::TS;

use crate::model::{Role, SymbolKind};

/// What a use is said to come from where no symbol holds it.
pub const TOP_LEVEL: &str = "(top level)";

/// What uses some files or symbols, or what a change has touched. Every list is whole, and ranked.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImpactResult {
    /// What was looked up.
    pub target: String,
    /// What that turned out to be.
    pub kind: ImpactKind,
    /// Where the symbols are defined, and then their aliases. For a diff, the symbols that changed.
    pub definitions: Vec<ImpactDefinition>,
    /// For a diff, the uses that are left of what it removed, renamed or reshaped.
    pub broken: Vec<BrokenUse>,
    /// For a diff, the lines that may use what it removed or renamed: by name only, or by now reaching something else.
    pub maybe_broken: Vec<BrokenUse>,
    /// The chains of calls that lead to `to`, the shortest first.
    pub paths: Vec<Vec<CallHop>>,
    /// Every use of the symbols, the certain ones first.
    pub references: Vec<SymbolUse>,
    /// The functions that call a symbol, each at its first call, the certain ones first.
    pub callers: Vec<Caller>,
    /// The types that extend or implement a symbol, and the members that override it.
    pub implementations: Vec<Relative>,
    /// The types that a symbol extends or implements, and the members that it overrides.
    pub bases: Vec<Relative>,
    /// What a symbol calls, in the order of its first calls.
    pub callees: Vec<Callee>,
    /// The other lines with its name: in strings, templates, config, other languages, comments and docs.
    pub mentions: Vec<Mention>,
    /// The files that use the target, then those that use them, up to the depth asked for.
    pub dependents: Vec<Dependent>,
    /// The tests to run, the likeliest first.
    pub tests: Vec<String>,
    /// What the analysis could not see.
    pub notes: Vec<String>,
    /// Whether chains of calls were asked for, be there any or not.
    #[serde(skip)]
    pub is_traced: bool,
    /// How many places the text may list.
    #[serde(skip)]
    pub limit: usize,
}

/// What a target names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ImpactKind {
    /// One file.
    File,
    /// Every file under a directory.
    Directory,
    /// Every definition with that name.
    #[default]
    Symbol,
    /// Several targets.
    Several,
    /// What differs from a revision.
    Diff,
}

/// One definition of a target symbol.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImpactDefinition {
    /// `name`, or `Type.member`.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// What follows the name.
    pub signature: String,
    /// The defining file.
    pub path: String,
    /// The line of its name, from 1. Of one that is removed, the line that it had.
    pub line: u32,
    /// The other lines of its file that declare the name: overloads, prototypes and constructors.
    pub other_lines: Vec<u32>,
    /// The position in `definitions` of the one that this is another part of, such as a prototype's body.
    pub part_of: Option<usize>,
    /// The position in `definitions` of the one that this merely renames.
    pub alias_of: Option<usize>,
    /// What a diff did to it.
    pub change: Option<Change>,
}

/// What has happened to a symbol, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// It is gone, or is no longer exported.
    Removed,
    /// It is gone, and one with another name has its text.
    Renamed,
    /// It takes other arguments, or has another type.
    Signature,
    /// Something else in it differs.
    Edited,
    /// It is new.
    Added,
}

/// One use of a symbol.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SymbolUse {
    /// The using file.
    pub path: String,
    /// The line of the name, from 1.
    pub line: u32,
    /// The symbol around it: `name`, `Type.member`, a route, or `(top level)`.
    pub from: String,
    /// How it is used.
    pub role: Role,
    /// Whether it may be a use of something else with that name.
    pub by_name_only: bool,
    /// The position in `definitions` of what it uses, unless it matches by name only.
    pub definition: Option<usize>,
    /// The base or the override that it names, if it may reach the symbol through that.
    pub through: Option<String>,
}

/// A use that no longer works.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BrokenUse {
    /// The symbol or the file that it uses, as that was called.
    pub name: String,
    /// What has happened to that.
    pub change: Change,
    /// What it is called now, if it was renamed.
    pub new_name: Option<String>,
    /// The using file.
    pub path: String,
    /// The line of the use, from 1.
    pub line: u32,
}

/// A function that calls the target.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// `name`, `Type.member`, or `(top level)`.
    pub name: String,
    /// The calling file.
    pub path: String,
    /// The line of its first such call, from 1.
    pub line: u32,
    /// Whether the call only has the target's name, and may reach something else.
    pub by_name_only: bool,
    /// The position in `definitions` of what it calls, unless it matches by name only.
    pub definition: Option<usize>,
}

/// A type or a member above or below the target.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Relative {
    /// `name`, or `Type.member`.
    pub name: String,
    /// The defining file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
}

/// Something that the target calls.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Callee {
    /// `name`, or `Type.member`.
    pub name: String,
    /// The defining file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// Whether the call only has its name, and may reach something else.
    pub by_name_only: bool,
}

/// One call in a chain.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallHop {
    /// The caller.
    pub from: String,
    /// What it calls, or what overrides it.
    pub to: String,
    /// The caller's file.
    pub path: String,
    /// The line of the call, from 1.
    pub line: u32,
    /// Whether the call may reach something else.
    pub by_name_only: bool,
}

/// A line that has the name as text.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Mention {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// A file that depends on the target.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Dependent {
    /// From the root.
    pub path: String,
    /// 1 if it uses the target itself, 2 if it imports such a file, and so on.
    pub depth: u32,
}

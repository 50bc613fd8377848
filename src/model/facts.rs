//! What is read out of one file.

use serde::{Deserialize, Serialize};

use super::{Finding, Language, Manifest, Outline, Packed, Setup, SymbolKind};

/// An identifier or a dotted path. Short ones need no allocation.
pub type Name = compact_str::CompactString;

/// Everything known about one file: a pure function of its path and its text.
///
/// Linking needs these for many files, so the bulky [`Outline`] stays packed until it is asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    /// The language that it was parsed as.
    pub language: Option<Language>,
    /// The first sentence of the file's own doc comment, or of a document's text.
    pub doc: String,
    /// The first few sentences of a README that describe something.
    pub intro: Vec<String>,
    /// A document's title.
    pub title: String,
    /// A document's headings, or the key names of a config or data file. Never values.
    pub headings: Vec<Name>,
    /// The package or first namespace that the file declares, with `.` between its parts.
    pub package: Name,
    /// The top-level symbols in brief, in the order of [`Outline::symbols`].
    pub definitions: Vec<Definition>,
    /// The exported definition that the file is mostly about, and the first sentence of its doc comment.
    pub lead: Option<(Name, String)>,
    /// What it imports or re-exports.
    pub imports: Vec<Import>,
    /// Distinct names that it uses without defining or importing them, in languages where files share a scope.
    pub uses: Vec<Name>,
    /// Path patterns that the build embeds, from `//go:embed`.
    pub embeds: Vec<String>,
    /// Whether it starts a program: a `main` function, a `__main__` guard or a shebang.
    pub is_entry_point: bool,
    /// Whether it says, or shows, that a tool wrote it.
    pub is_generated: bool,
    /// Whether it imports a test framework or declares a test.
    pub has_test_code: bool,
    /// What it declares, if it is a package manifest or build config.
    pub manifest: Option<Box<Manifest>>,
    /// What it says of its project's frameworks and commands.
    pub setup: Option<Box<Setup>>,
    /// The routes, models, jobs and the like that it defines.
    pub findings: Vec<Finding>,
    /// The names of its first models.
    pub models: Vec<Name>,
    /// What it says of how imports are found, if it is no manifest: a bundler's config, `go.work`, `pytest.ini`.
    pub import_config: Option<Box<Manifest>>,
    /// Why it was not read in full. [`Outline::losses`] says where, unless it is the whole file.
    pub flaw: Option<Flaw>,
    /// The start of a file that we cannot parse, without its values: what a model is shown of it.
    pub head: String,
    /// A hash of its declarations that no parser has a part in. `None` if it was not read.
    pub fingerprint: Option<u64>,
    /// Its number of lines.
    pub lines: u32,
    /// Its symbols and references in full.
    pub outline: Packed<Outline>,
}

impl FileFacts {
    /// The file's package, and then any other namespace in which it defines something. They may repeat.
    pub fn namespaces(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.package).chain(self.definitions.iter().flat_map(|it| &it.namespaces))
    }
}

/// Why a file's facts are missing or partial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    /// The parser met an error; what could be read is kept.
    SyntaxError,
    /// The main parser could not take the file, so only names were read.
    NamesOnly,
    /// Nesting or parsing effort is past the limit.
    TooComplex,
    /// Some of it is nested past the limit; the rest is kept.
    TooDeep,
    /// It is a table of macros, of which the first few are kept.
    MacroTable,
    /// Its facts are whole, but the search index holds only its start.
    PartlySearched,
    /// Past the size limit.
    TooLarge,
    /// Minified.
    Minified,
    /// Not text.
    Binary,
    /// Our reader panicked.
    ReaderFailed,
    /// Parsing it takes more memory than a file may.
    MemoryLimit,
    /// Parsing it took more processor time than a file may. The one flaw that depends on the machine.
    TimeLimit,
    /// It overflows the parser's stack, or crashes the parser in another way.
    ParserCrashed,
}

impl Flaw {
    /// The reason as people read it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::SyntaxError => "syntax error: symbols may be missing",
            Self::NamesOnly => "could not be parsed in full: names only",
            Self::TooComplex => "nested too deeply or too costly to parse",
            Self::TooDeep => "nested too deeply: the innermost symbols and calls may be missing",
            Self::MacroTable => "a table of macros: only the first 32 are read",
            Self::PartlySearched => "long data or generated text: only its start is searched",
            Self::TooLarge => "larger than 4 MB: not read",
            Self::Minified => "minified: not parsed",
            Self::Binary => "binary: not parsed",
            Self::ReaderFailed => "not parsed, through a fault in pi-project-map",
            Self::MemoryLimit => "not parsed: it takes too much memory",
            Self::TimeLimit => "not parsed: it takes too long",
            Self::ParserCrashed => "not parsed: it is nested too deeply, or crashes the parser",
        }
    }
}

/// A top-level symbol in brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// As [`Symbol::name`](super::Symbol::name).
    pub name: Name,
    /// As [`Symbol::kind`](super::Symbol::kind).
    pub kind: SymbolKind,
    /// As [`Symbol::exported`](super::Symbol::exported).
    pub exported: bool,
    /// As [`Symbol::is_default`](super::Symbol::is_default).
    pub is_default: bool,
    /// As [`Symbol::alias_of`](super::Symbol::alias_of).
    pub alias_of: Option<Name>,
    /// As [`Symbol::namespaces`](super::Symbol::namespaces).
    pub namespaces: Box<[Name]>,
    /// The logarithm, base 4, of its length in lines: coarse, so that most edits leave it alone.
    pub size: u8,
}

/// An import, require, include or re-export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The module as written: `./crypto`, `..db.models`, `net/http`, `crate::sync`, `linux/fs.h`.
    pub source: Name,
    /// The line of the first statement that imports it so, from 1.
    pub line: u32,
    /// The local name of the module itself, as in `import * as fs` or `import numpy as np`.
    pub alias: Option<Name>,
    /// Names taken from it. A default import has the name `default`.
    pub names: Vec<ImportedName>,
    /// Distinct names that the file reaches through `alias` or an imported name, as `alias.member`.
    pub members_used: Vec<Name>,
    /// Whether all of its names come into scope, as with `*` or `#include`.
    pub is_glob: bool,
    /// Whether other files can import from this one what it brings in.
    pub is_reexport: bool,
    /// Whether `source` is a pattern of paths, as with `import.meta.glob`. One that starts with `!` leaves files out.
    pub is_pattern: bool,
}

/// One name taken from a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportedName {
    /// Its name in that module.
    pub name: Name,
    /// Its name here, where that differs.
    pub alias: Option<Name>,
    /// The line that names it, from 1.
    pub line: u32,
}

impl Import {
    /// Whether it gives the importing file the name `local`.
    pub fn binds(&self, local: &str) -> bool {
        self.alias.as_deref() == Some(local) || self.names.iter().any(|name| name.local() == local)
    }
}

impl ImportedName {
    /// The name that the importing file knows it by.
    pub fn local(&self) -> &str {
        self.alias.as_ref().unwrap_or(&self.name)
    }
}

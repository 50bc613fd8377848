//! One file's symbols and imports in full.

use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::{Project, root::not_found};
use crate::{
    discover::Need,
    error::{Error, Result},
    extract::MAX_HEADINGS,
    graph::Names,
    model::{FileId, FileKind, Import, Language, Loss, Symbol, SymbolKind},
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_NAME_CHARS: usize = 200;

/// What a file declares and imports.
#[derive(Debug, Serialize, TS)]
pub struct OutlineResult {
    /// The file, from the root.
    pub file: String,
    /// What it is for.
    pub kind: FileKind,
    /// The language that it was parsed as.
    pub language: Option<&'static str>,
    /// The first sentence of its own doc comment, or a document's title.
    pub doc: String,
    /// Its top-level symbols in source order, then the names that its export statements pass on.
    pub symbols: Vec<OutlineSymbol>,
    /// Its imports.
    pub imports: Vec<OutlineImport>,
    /// A document's headings, or the key names of a config file.
    pub headings: Vec<String>,
    /// Why the outline may be incomplete.
    pub flaw: Option<&'static str>,
    /// The parts that were not read in full, where that is known.
    pub losses: Vec<OutlineLoss>,
}

/// Lines that were not read in full.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OutlineLoss {
    /// Why.
    pub reason: &'static str,
    /// The first, from 1.
    pub line: u32,
    /// The last.
    pub end_line: u32,
}

/// A declaration.
#[derive(Debug, Default, Serialize, TS)]
pub struct OutlineSymbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its name with its parameters and types, never with a value.
    pub signature: String,
    /// Its line, from 1. For a re-export, the line that exports it.
    pub line: u32,
    /// Whether other files are meant to use it.
    pub exported: bool,
    /// The first sentence of its doc comment.
    pub doc: String,
    /// Its methods, fields and variants.
    pub members: Vec<OutlineSymbol>,
    /// What it calls directly, other than what it raises.
    pub calls: Vec<String>,
    /// What it raises directly.
    pub raises: Vec<String>,
    /// For a re-export, the file that defines it, or else the module that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub from: Option<String>,
}

/// An import, require or include.
#[derive(Debug, Serialize, TS)]
pub struct OutlineImport {
    /// The module as written.
    pub source: String,
    /// The line of its statement, from 1.
    pub line: u32,
    /// The names taken from it.
    pub names: Vec<String>,
    /// Whether other files are meant to import those names from this one.
    pub reexported: bool,
    /// The project's files that it leads to.
    pub files: Vec<String>,
}

impl Project {
    /// The outline of `file`.
    pub fn outline(&self, file: &str) -> Result<OutlineResult> {
        let target = self.inside(file)?;
        self.sweep(Need::Sources, |sweep| match sweep.snapshot.find(&target) {
            Some(id) => Ok(outline(&sweep.snapshot, id)),
            None if sweep.listing.directories.contains(&target) => Err(Error::Usage(format!(
                "{} is a directory; outline takes a file",
                text::quote(path::display(&target))
            ))),
            None => Err(not_found(&sweep.listing, &target)),
        })
    }
}

fn outline(snapshot: &Snapshot, id: FileId) -> OutlineResult {
    let file = &snapshot.files[id];
    let facts = &*file.facts;
    let import = |(position, import): (usize, &Import)| OutlineImport {
        source: safe(&import.source),
        line: import.line,
        reexported: import.is_reexport,
        names: import.names.iter().map(|name| safe(&name.name)).collect(),
        files: snapshot
            .graph
            .imported(id, position)
            .map(|file| snapshot.files[file].path.to_string())
            .collect(),
    };
    let outline = facts.outline.unpack();
    let loss = |&Loss { flaw, lines }: &Loss| OutlineLoss {
        reason: flaw.reason(),
        line: lines.line,
        end_line: lines.end_line,
    };
    OutlineResult {
        file: file.path.to_string(),
        kind: file.kind,
        language: facts.language.map(|language| language.label()),
        doc: if facts.title.is_empty() { facts.doc.clone() } else { facts.title.clone() },
        symbols: outline.symbols.iter().map(symbol).chain(reexports(snapshot, id)).collect(),
        imports: facts.imports.iter().enumerate().map(import).collect(),
        headings: facts.headings.iter().map(ToString::to_string).collect(),
        flaw: facts
            .flaw
            .map(|flaw| flaw.reason())
            .or((file.kind == FileKind::Secret).then_some("secret: not read"))
            .or((facts.headings.len() >= MAX_HEADINGS)
                .then_some("headings or keys past the 60th are not listed")),
        losses: outline.losses.iter().map(loss).collect(),
    }
}

fn symbol(symbol: &Symbol) -> OutlineSymbol {
    OutlineSymbol {
        name: symbol.name.to_string(),
        kind: symbol.kind,
        signature: [&*symbol.name, &symbol.signature].concat(),
        line: symbol.line,
        exported: symbol.exported,
        doc: symbol.doc.clone(),
        members: symbol.members.iter().map(self::symbol).collect(),
        calls: symbol.callees().map(String::from).collect(),
        raises: symbol.raises().into_iter().map(String::from).collect(),
        from: None,
    }
}

/// The names that a file passes on, each described by its definition where the project has it.
fn reexports(snapshot: &Snapshot, id: FileId) -> Vec<OutlineSymbol> {
    let facts = &snapshot.files[id].facts;
    let names = Names::new(&snapshot.files, &snapshot.graph.edges.links);
    let mut outlines = FxHashMap::default();
    let mut symbols = Vec::new();
    // Python has no export statement: what it passes on are imports, and is marked there.
    for import in
        facts.imports.iter().filter(|import| import.is_reexport && facts.language != Some(Language::Python))
    {
        let module = import.alias.as_deref().map(|alias| (alias, import.line));
        let locals = module.into_iter().chain(import.names.iter().map(|name| (name.local(), name.line)));
        for (local, line) in
            locals.filter(|(local, _)| facts.definitions.iter().all(|definition| definition.name != *local))
        {
            let target = names.resolve(id, local).map(|(target, _)| target);
            let defined = target.and_then(|target| {
                let outline = outlines
                    .entry(target.file)
                    .or_insert_with(|| snapshot.files[target.file].facts.outline.unpack());
                outline.symbols.iter().find(|symbol| symbol.name == target.name)
            });
            let is_module =
                import.alias.as_deref() == Some(local) || target.is_some_and(|target| target.name.is_empty());
            let unknown = if is_module { SymbolKind::Module } else { SymbolKind::Variable };
            symbols.push(OutlineSymbol {
                name: safe(local),
                kind: defined.map_or(unknown, |symbol| symbol.kind),
                signature: safe(local) + defined.map_or("", |symbol| &symbol.signature),
                line,
                exported: true,
                doc: defined.map(|symbol| symbol.doc.clone()).unwrap_or_default(),
                from: Some(target.map_or_else(
                    || safe(&import.source),
                    |target| snapshot.files[target.file].path.to_string(),
                )),
                ..OutlineSymbol::default()
            });
        }
    }
    symbols
}

fn safe(raw: &str) -> String {
    text::safe_line(raw, MAX_NAME_CHARS)
}

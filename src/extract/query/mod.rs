//! The extractor that serves every language without a reader of its own.
//!
//! A language is a row of the language table and a query in `queries/`. The query only marks nodes (`captures`
//! lists the captures); what belongs to what follows from how the marks nest (`gather`).

mod arrange;
pub(super) mod c;
mod captures;
mod declarator;
mod dialect;
mod docs;
mod frame;
mod gather;
mod imports;
mod marks;
mod names;
mod repair;
mod signature;

use dialect::Dialect;
pub(super) use dialect::dialect_of;

use super::{Parsed, syntax};
use crate::{model::Flaw, text::path};

/// The top-level names and the imports of a TypeScript or JavaScript file that the main parser cannot take.
pub(super) fn read_typescript(path: &str, source: &str) -> Parsed {
    let has_no_markup = matches!(path::extension(path), "ts" | "mts" | "cts");
    let mut parsed = if has_no_markup { &dialect::TYPESCRIPT } else { &dialect::TSX }.read(path, source);
    parsed.outline.symbols.iter_mut().for_each(|symbol| symbol.signature.clear());
    parsed.facts.is_entry_point = false;
    if parsed.facts.flaw != Some(Flaw::TooComplex) {
        parsed.facts.flaw = Some(Flaw::NamesOnly);
    }
    parsed
}

impl Dialect {
    /// Reads a file in this language.
    pub(in crate::extract) fn read(&self, path: &str, source: &str) -> Parsed {
        let repaired = (self.repair)(source);
        let Some(tree) = syntax::parse(&(self.grammar)(), &repaired) else { return too_complex() };
        let Some((mut marks, unread)) = captures::collect(self.query(), &tree, &repaired) else {
            return too_complex();
        };
        if tree.root_node().has_error() {
            (self.recover)(source, &mut marks);
        }
        let errors = syntax::errors(&tree).into_iter().map(|bytes| (Flaw::SyntaxError, bytes));
        let losses = errors.chain(unread.map(|bytes| (Flaw::TooDeep, bytes)));
        let mut parsed = gather::gather(self, marks, losses.collect(), source, &repaired);
        parsed.facts.is_entry_point |= path::name(path) == "main.swift";
        parsed
    }
}

fn too_complex() -> Parsed {
    let mut parsed = Parsed::default();
    parsed.facts.flaw = Some(Flaw::TooComplex);
    parsed
}

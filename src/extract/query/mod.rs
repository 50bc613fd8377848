//! The extractor that serves every language without a reader of its own.
//!
//! A language is a row of the language table and a query in `queries/`. The query only marks nodes (`captures`
//! lists the captures); what belongs to what follows from how the marks nest (`gather`). Where no grammar
//! serves, a reader in `tokens` makes the same marks.

mod arrange;
pub(super) mod c;
mod captures;
mod conventions;
mod declarator;
mod dialect;
mod docs;
mod frame;
mod gather;
mod imports;
mod layout;
mod marks;
mod names;
mod recovery;
mod repair;
mod signature;
mod tokens;

pub(super) use dialect::dialect_of;
use dialect::{Dialect, Grammar, Marking};

use super::{Parsed, document, syntax};
use crate::{
    language::Class,
    model::{Flaw, Language},
    text::path,
};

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
        let grammar = match &self.marking {
            Marking::Query(grammar) => grammar,
            Marking::Tokens(mark) => {
                let (marks, losses) = tokens::marks(self.language, *mark, path, source);
                let mut parsed = gather::gather(self, marks, losses, source);
                let row = self.language.row();
                if row.holds_values || row.class != Class::Program {
                    parsed.facts.doc = document::leading_comment(path, source);
                }
                return parsed;
            }
        };
        let mut parsed = self.read_tree(grammar, path, source).unwrap_or_else(too_complex);
        parsed.facts.is_entry_point |= path::name(path) == "main.swift";
        parsed
    }

    fn read_tree(&self, grammar: &Grammar, path: &str, source: &str) -> Option<Parsed> {
        let repaired = (self.repair)(source);
        let tree = syntax::parse(&(grammar.language)(), &repaired);
        let (mut marks, unread) = match &tree {
            Some(tree) => captures::collect(grammar.query(), tree, &repaired)?,
            None => (Vec::new(), None),
        };
        let mut errors = tree.as_ref().map_or_else(|| Vec::from_iter(Some(0..source.len())), syntax::errors);
        // TypeScript's grammar is only given single statements that oxc failed on, so mending would gain nothing.
        let may_mend = !errors.is_empty() && unread.is_none() && self.language != Language::TypeScript;
        let mended =
            may_mend.then(|| recovery::mend(self.language, grammar, path, &repaired, &errors)).flatten();
        if tree.is_none() && !mended.as_ref().is_some_and(recovery::Mended::is_mostly_kept) {
            return None;
        }
        if let Some(mended) = &mended {
            marks = mended.join(captures::collect(grammar.query(), &mended.tree, &mended.text)?.0, marks);
            errors = mended.losses(&errors);
        }
        let errors = errors.into_iter().map(|bytes| (Flaw::SyntaxError, bytes));
        let losses = errors.chain(unread.map(|bytes| (Flaw::TooDeep, bytes)));
        Some(gather::gather(self, marks, losses.collect(), source))
    }
}

fn too_complex() -> Parsed {
    let mut parsed = Parsed::default();
    parsed.facts.flaw = Some(Flaw::TooComplex);
    parsed
}

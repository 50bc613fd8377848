//! The extractor that serves every language without a reader of its own.
//!
//! A language is a [`Dialect`] and a query in `queries/`. The query only marks nodes (`marks` lists the
//! captures); what belongs to what follows from how the marks nest (`gather`).

mod arrange;
pub(super) mod c;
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
pub(super) use dialect::{BASH, C_SHARP, JAVA, KOTLIN, PHP, RUBY, SWIFT};

use super::{Parsed, syntax};
use crate::{model::Flaw, text::path};

/// The top-level names and the imports of a TypeScript or JavaScript file that the main parser cannot take.
pub(super) fn read_typescript(path: &str, source: &str) -> Parsed {
    let has_no_markup = matches!(path::extension(path), "ts" | "mts" | "cts");
    let mut parsed =
        if has_no_markup { &dialect::TYPESCRIPT } else { &dialect::TSX }.read_at_any_depth(path, source);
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
        if nests_too_deeply(source) { too_complex() } else { self.read_at_any_depth(path, source) }
    }

    fn read_at_any_depth(&self, path: &str, source: &str) -> Parsed {
        let repaired = (self.repair)(source);
        let Some(tree) = syntax::parse(&(self.grammar)(), &repaired) else { return too_complex() };
        let Some((mut marks, unread)) = marks::collect(self, &tree, &repaired) else {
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

/// Some grammars take quadratic time over deep brackets or chains of `a?`, inside single steps that no limit sees.
fn nests_too_deeply(source: &str) -> bool {
    const MAX_NESTING: u32 = 1500;
    let (mut brackets, mut chain, mut previous) = (0u32, 0u32, 0u8);
    source.bytes().enumerate().any(|(at, byte)| {
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => (brackets, chain) = (brackets.saturating_sub(1), 0),
            // A shift or an append opens no type arguments.
            b'<' if previous == b'<' && source.as_bytes().get(at + 1) == Some(&b' ') => {
                chain = chain.saturating_sub(1)
            }
            b'<' => chain += 1,
            b'?' if previous.is_ascii_alphanumeric() => chain += 1,
            b'>' | b';' => chain = 0,
            _ => {}
        }
        previous = byte;
        brackets.max(chain) > MAX_NESTING
    })
}

fn too_complex() -> Parsed {
    let mut parsed = Parsed::default();
    parsed.facts.flaw = Some(Flaw::TooComplex);
    parsed
}

//! The other way round from a search: all that one file uses.

use super::{code::Code, resolve::Resolver, symbols::SymbolId, types::Site};
use crate::{
    lexer::WORD,
    model::{FileId, Role},
};

impl Code<'_> {
    /// Each symbol that a word of `file` surely means, with the word's line. Declarations and imports are no uses.
    /// Resolving is the cost, so only the words that `is_wanted` are looked at.
    pub fn used_in(&self, file: FileId, is_wanted: impl Fn(&str) -> bool) -> Vec<(SymbolId, u32)> {
        let Some(text) = self.language(file).and_then(|_| self.text(file)) else { return Vec::new() };
        self.with_syntax(file, text, |syntax| {
            let (resolver, mut found) = (Resolver::new(self, Some((file, syntax))), Vec::new());
            for token in syntax.all().filter(|&at| syntax.kind(at) == WORD && is_wanted(syntax.name_at(at))) {
                let site = Site { file, token };
                let meaning = resolver.meaning(site);
                let mut symbols = meaning.symbols().map(|symbol| (symbol, syntax.line(token))).peekable();
                if symbols.peek().is_some()
                    && resolver.symbol_at(site).is_none()
                    && resolver.role(site) != Role::Import
                {
                    found.extend(symbols);
                }
            }
            found
        })
    }
}

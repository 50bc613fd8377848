//! The shape of one file, read from its tokens alone: blocks, statements, functions and where names are bound.
//!
//! Nothing here builds a tree. Each question looks only around the token that it is asked of, so a file costs little
//! more than its scan, and what is half typed spoils only its own statement.

mod arity;
mod bindings;
mod blocks;
mod declarators;
mod extents;
mod functions;
mod keys;
mod lambdas;
mod patterns;

use std::{
    num::NonZeroU32,
    ops::{Deref, Range},
    sync::OnceLock,
};

pub use arity::Arity;
pub use bindings::{Binding, Origin, Step};
pub use blocks::Block;
pub use keys::Key;

use super::dialect::{self, Dialect, Feature};
use crate::{
    lexer::{self, ATTRIBUTE, LITERAL, PATH, STRING, TAG_END, Tokens, WORD},
    model::Language,
};

/// No search along a statement or a list passes more of its parts than this, which keeps the work linear.
const REACH: usize = 256;

/// A scanned file.
pub struct Syntax<'s> {
    pub dialect: &'static Dialect,
    tokens: Tokens<'s>,
    /// From each token back to the bracket around it.
    parent_distances: Vec<Option<NonZeroU32>>,
    layout: OnceLock<Vec<blocks::Line>>,
}

impl<'s> Deref for Syntax<'s> {
    type Target = Tokens<'s>;

    fn deref(&self) -> &Tokens<'s> {
        &self.tokens
    }
}

impl<'s> Syntax<'s> {
    pub fn new(language: Language, path: &str, source: &'s str) -> Self {
        let mut tokens = lexer::scan(language, path, source);
        tokens.pair_angles();
        let parent_distances = tokens.parent_distances();
        Self { dialect: dialect::of(language), tokens, parent_distances, layout: OnceLock::new() }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.dialect.has(feature)
    }

    /// Whether this file is of the `family` of languages.
    pub fn is(&self, family: Language) -> bool {
        self.language.family() == family.family()
    }

    /// The bracket around the token at `at`.
    pub fn parent(&self, at: usize) -> Option<usize> {
        Some(at - (*self.parent_distances.get(at)?)?.get() as usize)
    }

    /// The kind of that bracket.
    pub fn parent_kind(&self, at: usize) -> u8 {
        self.parent(at).map_or(lexer::NOTHING, |parent| self.kind(parent))
    }

    /// The name that the token at `at` spells, without the sign of a variable.
    pub fn name_at(&self, at: usize) -> &'s str {
        let text = self.text(at);
        let sign = if self.language == Language::Php { '$' } else { '@' };
        text.strip_prefix(sign).unwrap_or(text)
    }

    /// The word that covers the byte at `offset`.
    pub fn word_at(&self, offset: usize) -> Option<usize> {
        let at = self.position(offset + 1).checked_sub(1)?;
        (matches!(self.kind(at), WORD | ATTRIBUTE) && offset < self.bytes(at).end).then_some(at)
    }

    /// The words among `tokens` that spell `name`.
    pub fn words_named(&self, name: &str, tokens: Range<usize>) -> Vec<usize> {
        let (start, end) = (self.bytes(tokens.start).start, self.bytes(tokens.end).start);
        let found = memchr::memmem::find_iter(&self.source.as_bytes()[start..end.max(start)], name);
        let words = found.filter_map(|offset| self.word_at(start + offset));
        words.filter(|&at| self.text(at) == name || self.name_at(at) == name).collect()
    }

    /// The tokens on the lines from `first` to `last`.
    pub fn on_lines(&self, first: u32, last: u32) -> Range<usize> {
        let start = |line| self.lines.start(line).map_or(self.all().end, |offset| self.position(offset));
        start(first)..start(last + 1)
    }

    /// Whether the word at `at` is reached through what stands before it.
    pub fn is_member(&self, at: usize) -> bool {
        matches!(self.kind_before(at), b'.' | PATH)
    }

    /// Whether the token at `at` opens a pair of brackets, angles among them.
    pub fn opens(&self, at: usize) -> bool {
        self.partner(at) > at
    }

    /// Whether an operand ends with the token at `at`.
    pub fn ends_operand(&self, at: usize) -> bool {
        match self.kind(at) {
            // To Vue, `ref` is a function.
            WORD if self.text(at) == "ref" && self.has(Feature::EcmaScript) => true,
            WORD => self.is_member(at) || !dialect::is_keyword(self.text(at)),
            b'>' => self.partner(at) < at,
            kind => matches!(kind, b')' | b']' | b'}' | STRING | LITERAL | TAG_END),
        }
    }

    /// Whether nothing stands between the token at `at` and the one before it.
    pub fn is_tight(&self, at: usize) -> bool {
        at > 0 && self.bytes(at - 1).end == self.bytes(at).start
    }

    /// Whether the token before `at` is one of `words`, and no member.
    pub fn follows(&self, at: usize, words: &[&str]) -> bool {
        self.kind_before(at) == WORD && words.contains(&self.text_before(at)) && !self.is_member(at - 1)
    }

    /// The first word of the dotted name that ends with the one at `at`.
    pub fn name_start(&self, at: usize) -> usize {
        let earlier = |&at: &usize| (self.is_member(at) && self.kind_before(at - 1) == WORD).then(|| at - 2);
        std::iter::successors(Some(at), earlier).take(16).last().unwrap_or(at)
    }

    /// The position after the type arguments that start at `at`, or `at` if none do.
    pub fn after_generics(&self, at: usize) -> usize {
        let angle = at + usize::from(matches!(self.kind(at), PATH | b'.') && self.kind(at + 1) == b'<');
        if self.kind(angle) == b'<' && self.opens(angle) { self.after(angle) } else { at }
    }

    /// The bracket around the arguments that the word at `at` is called with.
    pub fn arguments_of(&self, at: usize) -> Option<usize> {
        let mut next = self.after_generics(at + 1);
        if self.has(Feature::SquareGenerics)
            && self.kind(next) == b'['
            && self.text(next + 1).starts_with(char::is_uppercase)
        {
            next = self.after(next);
        }
        next += usize::from(
            matches!(self.kind(next), b'!' | b'.') && self.is_tight(next) && self.kind(next + 1) == b'(',
        );
        (self.kind(next) == b'(' && !self.starts_statement(next)).then_some(next)
    }
}

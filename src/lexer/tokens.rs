//! A file as tokens, and the questions that readers ask of them.
//!
//! Tokens are addressed by position. A position past either end is a token of kind [`NOTHING`] with no text,
//! so looking around needs no bounds checks.

use std::ops::Range;

use super::{
    kinds::{NOTHING, PATH, WORD, closer_of},
    lexicon,
    lines::Lines,
};
use crate::{language::Language, model::Name};

/// Longer dotted names are cut, which keeps the work on a long chain linear.
const MAX_NAME_PARTS: usize = 16;

/// One word, literal or mark.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: u8,
    /// Whether it is first on its line; in Python, on its logical line.
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
    /// The matching bracket, the last token inside an unclosed one, or else the token itself.
    pub partner: u32,
}

/// A scanned file.
pub struct Tokens<'s> {
    /// Its language.
    pub language: Language,
    /// Its text.
    pub source: &'s str,
    /// The byte range of each comment, in order.
    pub comments: Vec<Range<usize>>,
    /// Whether a bracket, string or comment is unbalanced.
    pub is_broken: bool,
    /// Its line breaks.
    pub lines: Lines,
    pub(super) list: Vec<Token>,
}

impl<'s> Tokens<'s> {
    /// Every position.
    pub fn all(&self) -> Range<usize> {
        0..self.list.len()
    }

    /// The kind of the token at `at`.
    pub fn kind(&self, at: usize) -> u8 {
        self.list.get(at).map_or(NOTHING, |token| token.kind)
    }

    /// The kind of the token before `at`.
    pub fn kind_before(&self, at: usize) -> u8 {
        self.kind(at.wrapping_sub(1))
    }

    /// The text of the token at `at`.
    pub fn text(&self, at: usize) -> &'s str {
        self.source.get(self.bytes(at)).unwrap_or_default()
    }

    /// The text of the token before `at`.
    pub fn text_before(&self, at: usize) -> &'s str {
        self.text(at.wrapping_sub(1))
    }

    /// The byte range of the token at `at`.
    pub fn bytes(&self, at: usize) -> Range<usize> {
        let end = self.source.len();
        self.list.get(at).map_or(end..end, |token| token.start as usize..token.end as usize)
    }

    /// What a string holds between its prefix and quotes, escapes as written.
    pub fn unquoted(&self, at: usize) -> &'s str {
        self.text(at).trim_start_matches(char::is_alphabetic).trim_matches(['"', '\'', '`'])
    }

    /// Whether the token at `at` is the first of its line. The end of the file counts as one.
    pub fn starts_line(&self, at: usize) -> bool {
        self.list.get(at).is_none_or(|token| token.starts_line)
    }

    /// The width of the blanks before the token at `at`.
    pub fn indentation(&self, at: usize) -> usize {
        let before = self.source.as_bytes()[..self.bytes(at).start].iter().rev();
        before.take_while(|byte| b" \t".contains(byte)).map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum()
    }

    /// The line of the token at `at`, from 1.
    pub fn line(&self, at: usize) -> u32 {
        self.lines.of(self.bytes(at).start)
    }

    /// The first token that starts at or after the byte at `offset`.
    pub fn position(&self, offset: usize) -> usize {
        self.list.partition_point(|token| (token.start as usize) < offset)
    }

    /// The bracket that matches the one at `at`.
    pub fn partner(&self, at: usize) -> usize {
        self.list.get(at).map_or(at, |token| token.partner as usize)
    }

    /// Whether the token at `at` is an opening bracket that is never closed.
    pub fn is_unclosed(&self, at: usize) -> bool {
        let (closer, partner) = (closer_of(self.kind(at)), self.partner(at));
        closer != NOTHING && (self.kind(partner) != closer || self.partner(partner) != at)
    }

    /// The position after the token at `at` and all that it encloses.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The positions between the bracket at `at` and its partner.
    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.partner(at).max(at + 1)
    }

    /// The positions in `range` that no bracket in it encloses, closing brackets aside.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end)
    }

    /// Whether the token at `at` is a word that no dot joins to something before it.
    pub fn starts_name(&self, at: usize) -> bool {
        self.kind(at) == WORD && !matches!(self.kind_before(at), b'.' | PATH)
    }

    /// The position after the dotted name that starts at `at`.
    pub fn name_end(&self, at: usize) -> usize {
        let is_joined = |end: usize| matches!(self.kind(end), b'.' | PATH) && self.kind(end + 1) == WORD;
        (at + 1..).step_by(2).take(MAX_NAME_PARTS).find(|&end| !is_joined(end)).unwrap_or(at + 1)
    }

    /// The dotted name in `range`, with `.` between its parts.
    pub fn name(&self, range: Range<usize>) -> Name {
        let mut name = Name::new(self.text(range.start));
        for at in range.step_by(2).skip(1) {
            name.push('.');
            name.push_str(self.text(at));
        }
        name
    }

    /// Whether the word in `bytes` starts a declaration, judging by its text and place alone.
    pub fn is_declaration_at(&self, bytes: Range<usize>) -> bool {
        let is_at_margin = bytes.start == 0 || self.source.as_bytes()[bytes.start - 1] == b'\n';
        let (lexicon, word) = (lexicon::of(self.language), &self.source[bytes]);
        lexicon.sure_declarers.contains(&word) || is_at_margin && lexicon.declarers.contains(&word)
    }
}

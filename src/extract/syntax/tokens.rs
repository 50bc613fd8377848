//! A file as tokens, and the questions that readers ask of them.
//!
//! Tokens are addressed by position. A position past either end is a token of kind [`NOTHING`] with no text,
//! so looking around needs no bounds checks.

use std::ops::Range;

use crate::{
    extract::assemble::{
        Lines,
        docs::{Comments, Style},
        signature::{self, WITH_ANGLES},
    },
    model::{Name, Reference, Relation, Role},
    text,
};

/// A punctuation mark's kind is its own byte; the other kinds are letters, which no mark can be.
pub const NOTHING: u8 = 0;
/// An identifier or a keyword.
pub const WORD: u8 = b'w';
/// A whole quoted string or character.
pub const STRING: u8 = b's';
/// A number, a lifetime, or text of an f-string.
pub const LITERAL: u8 = b'l';
/// Rust's `::`.
pub const PATH: u8 = b'p';
/// `:=`.
pub const DEFINE: u8 = b'd';
/// `->` or `=>`.
pub const ARROW: u8 = b'a';
/// A comparison or update that ends in `=`.
pub const OPERATOR: u8 = b'o';
/// `..` or `...`.
pub const DOTS: u8 = b'e';

/// Longer dotted names are cut, which keeps the work on a long chain linear.
const MAX_NAME_PARTS: usize = 16;

static DOC_STYLE: Style =
    Style { joins_block_comments: true, allows_words_between: false, has_doc_blocks: false, runs_tried: 1 };

/// The languages that can be scanned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Python,
    Go,
    Rust,
}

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
    pub dialect: Dialect,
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

    /// The line of the token at `at`, from 1.
    pub fn line(&self, at: usize) -> u32 {
        self.lines.of(self.bytes(at).start)
    }

    /// A reference to the dotted name in `range`.
    pub fn reference(&self, range: Range<usize>, role: Role, relation: Relation) -> Reference {
        self.lines.reference(self.name(range.clone()), role, relation, self.bytes(range.end - 1).end)
    }

    /// A reference to the base type whose name starts at `at`, if a name does.
    pub fn base(&self, at: usize) -> Option<Reference> {
        (self.kind(at) == WORD).then(|| self.reference(at..self.name_end(at), Role::Type, Relation::Base))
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

    /// The dotted name that `range` holds, if it holds nothing else and is not a constant of the language.
    pub fn plain_name(&self, range: Range<usize>) -> Option<Name> {
        let is_name = self.kind(range.start) == WORD && self.name_end(range.start) == range.end;
        let is_constant =
            matches!(self.text(range.start), "None" | "True" | "False" | "nil" | "true" | "false" | "iota");
        (is_name && !is_constant).then(|| self.name(range))
    }

    /// The type or parameter list in `range` on one line, without comments and without the values that can hide
    /// in one: Python's call arguments and odd literals, Go's field tags, Rust's attributes and constant defaults.
    pub fn spell(&self, range: Range<usize>) -> String {
        let mut spelling = String::new();
        let mut at = range.start;
        // Up to here a Python string is a value. Elsewhere it is a type's name.
        let mut values_end = 0;
        while at < range.end && spelling.len() < signature::MAX_BYTES {
            let (kind, next) = (self.kind(at), self.kind(at + 1));
            let is_value =
                next == STRING || self.text(at + 1).starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if kind == b'[' && matches!(self.text_before(at), "Literal" | "Annotated") {
                values_end = values_end.max(self.partner(at));
            }
            match (self.dialect, kind) {
                (Dialect::Go, STRING) => {}
                (Dialect::Rust, b'#') => at = self.after(at + 1) - 1,
                (Dialect::Rust, b'=') if is_value => at += 1 + usize::from(next == b'-'),
                (Dialect::Python, b'(') if self.kind_before(at) == WORD => {
                    spelling.push_str("(…)");
                    at = self.partner(at);
                }
                _ => {
                    let has_gap = at > range.start && self.bytes(at - 1).end < self.bytes(at).start;
                    let is_hidden = self.dialect == Dialect::Python
                        && (kind == STRING && at < values_end || self.text(at).contains("Literal["))
                        && !text::is_plain(self.text(at));
                    WITH_ANGLES.append(
                        &mut spelling,
                        if is_hidden { "\"…\"" } else { self.text(at) },
                        has_gap,
                    );
                }
            }
            at += 1;
        }
        spelling
    }

    /// The comments between the token at `at` and the one before it, less one that trails that token's line.
    pub fn comments_before(&self, at: usize) -> Comments<'_> {
        self.all_comments().directly_before(self.bytes(at).start)
    }

    /// The run of comments that touches the token at `at`.
    pub fn comment_above(&self, at: usize) -> Option<&'s str> {
        self.run_above(at).map(|run| &self.source[run])
    }

    /// Each run of comments before the token at `at`, and whether it touches that token.
    pub fn comment_blocks(&self, at: usize) -> impl Iterator<Item = (&'s str, bool)> {
        let touching = self.run_above(at).map(|run| run.end);
        self.comments_before(at).runs().map(move |run| (&self.source[run.clone()], touching == Some(run.end)))
    }

    fn run_above(&self, at: usize) -> Option<Range<usize>> {
        self.all_comments().run_above(self.list.get(at)?.start as usize)
    }

    fn all_comments(&self) -> Comments<'_> {
        Comments { source: self.source, ranges: &self.comments, style: &DOC_STYLE }
    }

    /// The first sentence of `comment` if that can stand as a whole file's description.
    pub fn file_doc(comment: &str) -> Option<String> {
        const ASIDES: [&str; 6] = ["TODO", "FIXME", "XXX", "NOTE", "Note:", "Based on "];
        let start = comment.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_aside = ASIDES.iter().any(|aside| start.starts_with(aside));
        (!is_aside).then(|| text::first_sentence(comment)).filter(|doc| doc.contains(' '))
    }

    /// The first sentence of the comment directly above the token at `at`.
    pub fn doc_above(&self, at: usize) -> String {
        self.all_comments().doc_above(self.bytes(at).start)
    }

    /// Whether the word in `bytes` starts a declaration, judging by its text and place alone.
    pub fn is_declaration_at(&self, bytes: Range<usize>) -> bool {
        let is_at_margin = bytes.start == 0 || self.source.as_bytes()[bytes.start - 1] == b'\n';
        match (self.dialect, &self.source[bytes]) {
            (Dialect::Python, "def" | "class") => true,
            (Dialect::Python, "async" | "import")
            | (Dialect::Go, "func" | "type" | "var" | "const" | "import")
            | (Dialect::Rust, "pub" | "fn" | "struct" | "enum" | "trait" | "impl" | "mod" | "use")
            | (Dialect::Rust, "const" | "static" | "type" | "async" | "macro_rules") => is_at_margin,
            _ => false,
        }
    }
}

/// The bracket that closes `opener`, or [`NOTHING`].
pub fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        _ => NOTHING,
    }
}

//! What the readers of tokens share: making marks, and spelling signatures.

use std::ops::Range;

use crate::{
    extract::{
        assemble::signature::{MAX_BYTES, WITHOUT_ANGLES},
        query::marks::{Declaration, ImportForm, Mark, Piece, Role, Shape},
    },
    lexer::{LITERAL, STRING, Tokens, WORD},
    model::SymbolKind,
};

/// Blocks nested deeper than this are passed over.
pub(super) const MAX_DEPTH: usize = 32;

/// A file's tokens and the marks made so far. Ranges count tokens.
pub(in crate::extract::query) struct Marker<'a, 's> {
    pub(super) tokens: &'a Tokens<'s>,
    pub(super) marks: Vec<Mark<'s>>,
}

impl<'s> Marker<'_, 's> {
    pub(super) fn mark(&mut self, role: Role<'s>, range: Range<usize>) {
        self.marks.push(Mark { range: self.bytes(range), role });
    }

    /// Marks a symbol that spans `range` and is named by the token at `name`.
    pub(super) fn declare(
        &mut self,
        kind: SymbolKind,
        range: Range<usize>,
        name: usize,
        signature: Option<String>,
    ) {
        self.open(Shape::Symbol(kind), range, self.inner_bytes(name), signature);
    }

    /// Marks a declaration that spans `range` and is named by the bytes `name`.
    pub(super) fn open(
        &mut self,
        shape: Shape,
        range: Range<usize>,
        name: Range<usize>,
        signature: Option<String>,
    ) {
        let bytes = self.bytes(range);
        self.marks.push(
            Declaration::new(shape, name.clone(), signature).over(bytes.start..bytes.end.max(name.end)),
        );
    }

    /// Marks the name in `range` as a supertype.
    pub(super) fn base(&mut self, range: Range<usize>) {
        self.mark(Role::Base(Piece::Plain(&self.tokens.source[self.bytes(range.clone())])), range);
    }

    /// Marks the path in the string at `at` as imported.
    pub(super) fn include(&mut self, at: usize) {
        self.marks.push(Mark { range: self.inner_bytes(at), role: Role::Import(ImportForm::Header) });
    }

    /// Marks the path in the string at `at` as imported and passed on.
    pub(super) fn reexport(&mut self, at: usize) {
        self.include(at);
        self.marks.push(Mark { range: self.inner_bytes(at), role: Role::Import(ImportForm::Reexport) });
    }

    /// The tokens of the name at `at`, which may have hyphens.
    pub(super) fn hyphenated(&self, at: usize) -> Range<usize> {
        let belongs = |end: usize| {
            (end == at || self.tokens.touches_previous(end))
                && [WORD, LITERAL, b'-'].contains(&self.tokens.kind(end))
        };
        at..(at..).find(|&end| !belongs(end)).unwrap_or(at)
    }

    /// Marks each word in `range` as a name that counts if it is capitalised.
    pub(super) fn use_types(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let is_type =
            |&at: &usize| tokens.kind(at) == WORD && tokens.text(at).starts_with(char::is_uppercase);
        range.filter(is_type).for_each(|at| self.mark(Role::Use, at..at + 1));
    }

    /// The text of `range` on one line, without literals, default values and annotations.
    pub(super) fn spell(&self, range: Range<usize>) -> String {
        let tokens = self.tokens;
        let (mut text, mut at) = (String::new(), range.start);
        while at < range.end && text.len() < MAX_BYTES {
            at = match tokens.kind(at) {
                b'=' => {
                    let ends = |&end: &usize| {
                        b",)".contains(&tokens.kind(end)) || end > at + 1 && tokens.starts_line(end)
                    };
                    tokens.outermost(at + 1..range.end).find(ends).unwrap_or(range.end)
                }
                b'@' => self.after_annotation(at),
                STRING | LITERAL => at + 1,
                _ => {
                    WITHOUT_ANGLES.append(&mut text, tokens.text(at), !tokens.touches_previous(at));
                    at + 1
                }
            };
        }
        text
    }

    /// The position after the `@name(…)` at `at`.
    pub(super) fn after_annotation(&self, at: usize) -> usize {
        let end = self.tokens.name_end(at + 1);
        if self.tokens.kind(end) == b'(' { self.tokens.after(end) } else { end }
    }

    /// `range` in the parts that start a line, outside any brackets.
    pub(super) fn lines(&self, range: Range<usize>) -> Vec<Range<usize>> {
        self.split(range, |at| self.tokens.starts_line(at))
    }

    /// `range` in parts, each from a position outside any brackets that `starts` one.
    pub(super) fn split(&self, range: Range<usize>, starts: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let firsts = self.tokens.outermost(range.clone()).filter(|&at| at == range.start || starts(at));
        let bounds: Vec<_> = firsts.chain([range.end]).collect();
        bounds.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    /// The first token of this `kind` in `range`, outside any brackets.
    pub(super) fn find(&self, kind: u8, range: Range<usize>) -> Option<usize> {
        self.tokens.outermost(range).find(|&at| self.tokens.kind(at) == kind)
    }

    pub(super) fn bytes(&self, range: Range<usize>) -> Range<usize> {
        self.tokens.bytes(range.start).start..self.tokens.bytes(range.end.max(range.start + 1) - 1).end
    }

    /// The bytes of the token at `at`, without a string's quotes.
    pub(super) fn inner_bytes(&self, at: usize) -> Range<usize> {
        let (text, end) =
            (self.tokens.text(at).trim_start_matches(['"', '\'', '`']), self.tokens.bytes(at).end);
        end - text.len()..end - text.len() + text.trim_end_matches(['"', '\'', '`']).len()
    }
}

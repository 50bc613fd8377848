//! The tokens of a file, the mask that they are copied to, and ways to move through them.

use std::ops::Range;

use super::lexer::{Token, WORD};
use crate::extract::query::marks::{Mark, Role};

/// Type arguments longer than this are taken for a comparison.
const MAX_ANGLE_TOKENS: usize = 200;

/// The state of one pass. Positions count tokens.
pub(super) struct Masker<'s> {
    pub tokens: &'s [Token],
    pub source: &'s str,
    pub is_cpp: bool,
    pub is_objective: bool,
    /// The position of the `@end` of the Objective-C class that was entered last.
    pub class_end: usize,
    /// The mask: as long as the source, and blank but for the tokens that are kept.
    pub page: Vec<u8>,
    pub marks: Vec<Mark<'s>>,
    /// The names of the types around the current statement; empty for a namespace.
    pub containers: Vec<&'s str>,
    /// Whether something was skipped for its depth.
    pub is_too_deep: bool,
}

impl<'s> Masker<'s> {
    /// Copies `tokens` to the page.
    pub fn keep(&mut self, tokens: Range<usize>) {
        for token in self.tokens.get(tokens).unwrap_or_default() {
            self.page[token.bytes()].copy_from_slice(&self.source.as_bytes()[token.bytes()]);
        }
    }

    /// Takes `tokens` off the page again.
    pub fn drop(&mut self, tokens: Range<usize>) {
        let range = self.bytes(tokens);
        self.page[range].fill(b' ');
    }

    /// Puts `byte` in the place of the token at `at`.
    pub fn write(&mut self, at: usize, byte: u8) {
        if let Some(token) = self.tokens.get(at) {
            self.page[token.start as usize] = byte;
        }
    }

    /// Gives `tokens` a `role` without the grammar's help.
    pub fn mark(&mut self, role: Role<'s>, tokens: Range<usize>) {
        self.marks.push(Mark { range: self.bytes(tokens), role });
    }

    /// The kind of the token at `at`, or 0 past the end.
    pub fn kind(&self, at: usize) -> u8 {
        self.tokens.get(at).map_or(0, |token| token.kind)
    }

    /// The word at `at`, or `""` if there is none.
    pub fn word(&self, at: usize) -> &'s str {
        let token = self.tokens.get(at).filter(|token| token.kind == WORD);
        token.map_or("", |token| &self.source[token.bytes()])
    }

    /// The position after the token at `at`, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| token.mate as usize) + 1
    }

    /// The positions in `tokens` that no bracket encloses.
    pub fn top_level(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < tokens.end)
    }

    /// The same, outside type arguments too.
    pub fn top_level_outside_angles(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let Range { start, end } = tokens;
        let next = move |&at: &usize| {
            Some(if self.kind(at) == b'<' { self.angles_end(at, end) } else { self.after(at) })
        };
        std::iter::successors(Some(start), next).take_while(move |&at| at < end)
    }

    /// The first position in `tokens`, outside brackets, that has one of `kinds`; or else the end of `tokens`.
    pub fn until(&self, kinds: &[u8], tokens: Range<usize>) -> usize {
        self.top_level(tokens.clone()).find(|&at| kinds.contains(&self.kind(at))).unwrap_or(tokens.end)
    }

    /// The position after the type arguments that open at `open`, or just after it if there are none.
    pub fn angles_end(&self, open: usize, limit: usize) -> usize {
        let mut depth = 0;
        let mut inside = self
            .top_level(open..limit)
            .take(MAX_ANGLE_TOKENS)
            .take_while(|&at| self.is_cpp && self.kind(at) != b';');
        let close = inside.find(|&at| {
            depth += i32::from(self.kind(at) == b'<') - i32::from(self.kind(at) == b'>');
            depth == 0
        });
        close.unwrap_or(open) + 1
    }

    /// Whether the token at `at` follows the one before without a space.
    pub fn is_touching(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.start == self.tokens[at - 1].end)
    }

    /// Whether no line ends between the tokens at `first` and `second`.
    pub fn is_on_line_of(&self, first: usize, second: usize) -> bool {
        !self.source[self.bytes(first..second + 1)].contains('\n')
    }

    /// The bytes that `tokens` span.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let tokens = self.tokens.get(tokens.start..tokens.end.min(self.tokens.len())).unwrap_or_default();
        tokens
            .first()
            .zip(tokens.last())
            .map_or(0..0, |(first, last)| first.start as usize..last.end as usize)
    }
}

//! Ways to move through the heads of Objective-C's declarations, and to spell their types.

use std::ops::Range;

use super::{
    head::is_macro_like,
    lexer::{STRING, WORD},
    masker::Masker,
};
use crate::extract::assemble::signature::WITH_ANGLES;

/// No more macros or protocols than this stand around one name.
pub(super) const MAX_RUN: usize = 64;

impl Masker<'_> {
    /// The position of the name in the `(^name)` that `tokens` hold.
    pub fn block_name(&self, tokens: Range<usize>) -> Option<usize> {
        let open = self.top_level(tokens).find(|&at| self.kind(at) == b'(' && self.kind(at + 1) == b'^')?;
        Some(self.after(open) - 2).filter(|&name| self.kind(name) == WORD)
    }

    /// The type in the parentheses at `open`, and the position after them. Without any, it is `id`.
    pub fn type_at(&self, open: usize) -> (String, usize) {
        match self.kind(open) {
            b'(' => (self.spelling(open + 1..self.after(open) - 1), self.after(open)),
            _ => ("id".into(), open),
        }
    }

    /// The text of `tokens` on one line.
    pub fn spelling(&self, tokens: Range<usize>) -> String {
        let mut spelling = String::new();
        for at in tokens.take(MAX_RUN).filter(|&at| self.kind(at) != STRING) {
            WITH_ANGLES.append(&mut spelling, &self.source[self.bytes(at..at + 1)], !self.is_touching(at));
        }
        spelling
    }

    /// Where the declaration that goes on at `at` has its `;` or its body, or else where the next one starts.
    pub fn head_end(&self, at: usize) -> usize {
        let starts_method = |at: usize| b"-+".contains(&self.kind(at)) && !self.is_on_line_of(at - 1, at);
        let is_end = |&at: &usize| b";{@".contains(&self.kind(at)) || at > 0 && starts_method(at);
        self.top_level(at..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len())
    }

    /// The position after the `<…>` that opens at `open`.
    pub fn list_end(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(self.kind(at) == b'<') - i32::from(self.kind(at) == b'>');
            depth == 0
        };
        (open..open + MAX_RUN).find(closes).unwrap_or(open) + 1
    }

    /// The position after the macros and attributes that start at `start`.
    pub fn after_macros(&self, start: usize) -> usize {
        let next = |&at: &usize| {
            (is_macro_like(self.word(at)) || self.word(at).starts_with("__"))
                .then(|| if self.kind(at + 1) == b'(' { self.after(at + 1) } else { at + 1 })
        };
        std::iter::successors(Some(start), next).take(MAX_RUN).last().unwrap_or(start)
    }
}

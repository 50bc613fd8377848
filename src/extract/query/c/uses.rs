//! Finds calls, throws and type names among the tokens that the mask leaves out.

use std::ops::Range;

use super::{
    lexer::{SCOPE, WORD},
    masker::Masker,
};
use crate::extract::query::marks::Role;

/// Words that parentheses follow without making a call.
#[rustfmt::skip]
const NOT_CALLED: [&str; 26] = [
    "if", "for", "while", "switch", "return", "sizeof", "catch", "else", "do", "case", "throw", "void", "int",
    "alignof", "decltype", "typeof", "noexcept", "asm", "volatile", "constexpr", "static_cast", "const_cast",
    "dynamic_cast", "reinterpret_cast", "__attribute__", "operator",
];
/// The words that may stand before a call. Any other is the type of a variable, as in `Slice key(…)`.
const BEFORE_CALLS: [&str; 7] = ["return", "else", "new", "do", "throw", "co_await", "co_return"];

impl Masker<'_> {
    /// Marks the calls, throws and type names in code that the grammar will not see.
    pub fn scan(&mut self, tokens: Range<usize>) {
        let tokens = tokens.start..tokens.end.min(self.tokens.len());
        if self.is_objective {
            self.scan_messages(tokens.clone());
        }
        let all = self.tokens;
        for at in tokens.clone().filter(|&at| all[at].kind == WORD) {
            let (word, next) = (self.word(at), self.kind(at + 1));
            let is_generic_call = || {
                self.is_cpp
                    && next == b'<'
                    && self.is_touching(at + 1)
                    && self.kind(self.angles_end(at + 1, tokens.end)) == b'('
                    && self.angles_end(at + 1, tokens.end) > at + 2
            };
            let previous = self.word(at.wrapping_sub(1));
            let (role, range) = if word == "throw" && next == WORD {
                (Role::Raise, at + 1..self.name_end(at + 1, tokens.end).max(at + 2))
            } else if next == b'(' || is_generic_call() {
                let is_declared = !previous.is_empty() && !BEFORE_CALLS.contains(&previous);
                if is_declared || NOT_CALLED.contains(&word) || self.kind(at.wrapping_sub(1)) == b'@' {
                    continue;
                }
                (Role::Call, at..at + 1)
            } else if previous == "struct" || next == SCOPE {
                (Role::AnyUse, at..at + 1)
            } else if (self.is_cpp || self.is_objective) && [WORD, b'*', b'&', b'<', b'>'].contains(&next) {
                (Role::Use, at..at + 1)
            } else {
                continue;
            };
            self.mark(role, range);
        }
    }
}

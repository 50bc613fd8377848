//! Tells Rust's calls from its patterns, types and keywords. Macro arguments are tokens like any others.

use std::ops::Range;

use crate::{
    extract::syntax::usage::{self, Usage, is_capitalised},
    lexer::{ARROW, PATH, Tokens, WORD},
    model::{Role, Symbol},
};

/// Adds the calls and raises in `span` to `symbol`.
pub(super) fn record(tokens: &Tokens, span: Range<usize>, symbol: &mut Symbol) {
    usage::record(tokens, span, symbol, |name| {
        let last = || tokens.text(name.end - 1);
        let is_bare = name.len() == 1 && tokens.starts_name(name.start);
        let is_call = match (tokens.kind(name.end), tokens.kind(name.end + 1)) {
            (b'!', b'(' | b'[' | b'{') if last() == "panic" => {
                return Usage::Raise(name.end - 1..name.end, Role::Call);
            }
            (b'!', b'(' | b'[' | b'{') => !is_keyword(last()) && !is_standard_macro(last()),
            (b'(', _) if is_capitalised(last()) && is_pattern(tokens, name.end) => false,
            (b'(', _) if last() == "Err" => return raised(tokens, name.end + 1),
            (b'(', _) => !(is_bare && is_keyword(last())) && tokens.text_before(name.start) != "fn",
            (PATH, b'<') => !is_capitalised(last()),
            _ => false,
        };
        if is_call && tokens.kind_before(name.start) != b'$' { Usage::Call } else { Usage::Mention }
    });
}

/// The error type that the argument of `Err` at `at` names: `io::Error::new(..)` gives `io.Error`.
fn raised(tokens: &Tokens, at: usize) -> Usage {
    let parts =
        (at..tokens.name_end(at)).step_by(2).take_while(|&it| it == at || tokens.kind_before(it) == PATH);
    let last_type = parts.filter(|&at| tokens.kind(at) == WORD && is_capitalised(tokens.text(at))).last();
    last_type.map_or(Usage::Mention, |last| Usage::Raise(at..last + 1, Role::Type))
}

/// Whether the brackets at `bracket` end a pattern, alone or inside a few others.
fn is_pattern(tokens: &Tokens, bracket: usize) -> bool {
    let end = tokens.after(bracket);
    let next = (end..end + 4).find(|&at| tokens.kind(at) != b')').unwrap_or(end);
    matches!(tokens.kind(next), ARROW | b'=' | b'|') || matches!(tokens.text(next), "if" | "in")
}

/// The keywords that a bracket can follow, and the prelude's wrappers.
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "as" | "break" | "dyn" | "else" | "fn" | "for" | "if" | "impl" | "in" | "let" | "match" | "move" | "mut"
        | "pub" | "return" | "where" | "while" | "Fn" | "FnMut" | "FnOnce" | "Ok" | "Self" | "Some")
}

/// Macros whose use says nothing about what a function does.
#[rustfmt::skip]
fn is_standard_macro(word: &str) -> bool {
    matches!(word,
        "assert" | "assert_eq" | "assert_ne" | "cfg" | "concat" | "debug_assert" | "debug_assert_eq"
        | "debug_assert_ne" | "format" | "format_args" | "matches" | "stringify" | "unreachable" | "vec")
}

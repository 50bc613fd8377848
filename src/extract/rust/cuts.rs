//! What the parser need not see of a Rust file, and what it would not see unaided: items inside macros.

use crate::{
    extract::syntax::skeleton::Cuts,
    lexer::{NOTHING, PATH, Tokens, WORD, closer_of},
};

/// A macro that holds items is rewritten as this module, which the reader then dissolves.
pub(super) const MACRO_MODULE: &str = "mod __macro__{";

/// What becomes of a macro that holds items.
#[derive(PartialEq)]
pub(super) enum Macros {
    Opened,
    Emptied,
}

/// Cuts function bodies, values, attributes, imports and macro arguments.
pub(super) fn of<'t>(tokens: &'t Tokens, macros: Macros) -> Cuts<'t> {
    let mut cuts = Cuts::new(tokens);
    // The closing bracket of each macro that is being read as a module.
    let mut macro_ends = Vec::new();
    let mut at = 0;
    while at < tokens.all().end {
        let next = tokens.kind(at + 1);
        at = match (tokens.kind(at), tokens.text(at)) {
            _ if macro_ends.pop_if(|end| *end == at).is_some() => {
                cuts.rewrite(at..at + 1, ";}");
                at + 1
            }
            (b'#', _) if next == b'[' || next == b'!' && tokens.kind(at + 2) == b'[' => {
                let end = tokens.after(at + 1 + usize::from(next == b'!'));
                cuts.cut(at..end, " ");
                end
            }
            (b'(' | b'[', _) => tokens.after(at),
            (WORD, "fn") if next == WORD => cut_body(tokens, at, &mut cuts),
            (WORD, "const" | "static") if is_value_item(tokens, at) => cut_value(tokens, at, &mut cuts),
            (WORD, "use") if next != b'<' => {
                let end = find_end(tokens, at + 1, |at| tokens.kind(at) == b';');
                cuts.cut(at + 1..end, " a");
                end
            }
            (WORD, "macro_rules") if next == b'!' => {
                cuts.rewrite(tokens.inside(at + 3), "");
                tokens.after(at + 3)
            }
            // The grammar does not know `unsafe extern "C" { safe fn f(); }`.
            (WORD, "unsafe") if tokens.text(at + 1) == "extern" => {
                cuts.rewrite(at..at + 1, " ");
                at + 1
            }
            (WORD, "safe") if matches!(tokens.text(at + 1), "fn" | "static") => {
                cuts.rewrite(at..at + 1, " ");
                at + 1
            }
            (WORD, "where") => {
                let end = find_end(tokens, at + 1, |at| matches!(tokens.kind(at), b'{' | b';'));
                let is_alias =
                    tokens.outermost(at..end).any(|at| tokens.kind(at) == b'=') && tokens.kind(end) == b';';
                if !is_alias {
                    cuts.rewrite(at..end, " ");
                }
                end
            }
            // The branches of `cfg_if!`.
            (WORD, "if" | "else") if !macro_ends.is_empty() => {
                let brace = find_end(tokens, at + 1, |at| tokens.kind(at) == b'{');
                cuts.rewrite(at..brace + 1, MACRO_MODULE);
                brace + 1
            }
            // The `struct Flags: u32 { .. }` of `bitflags!`.
            (WORD, "struct") if tokens.kind(at + 2) == b':' => {
                let end = tokens.after(find_end(tokens, at + 1, |at| tokens.kind(at) == b'{'));
                cuts.rewrite(at + 2..end, ";");
                end
            }
            (WORD, _) => {
                let end = tokens.name_end(at);
                let bracket = end + 1;
                if tokens.kind(end) != b'!' || closer_of(tokens.kind(bracket)) == NOTHING {
                    end
                } else if macros == Macros::Opened && holds_items(tokens, bracket) {
                    cuts.rewrite(at - usize::from(tokens.kind_before(at) == PATH)..bracket + 1, MACRO_MODULE);
                    macro_ends.push(tokens.partner(bracket));
                    bracket + 1
                } else {
                    cuts.rewrite(tokens.inside(bracket), "");
                    tokens.after(bracket)
                }
            }
            _ => at + 1,
        };
    }
    cuts
}

/// The first outermost position from `start` that `is_end` accepts, or where the enclosing bracket closes.
fn find_end(tokens: &Tokens, start: usize, mut is_end: impl FnMut(usize) -> bool) -> usize {
    let end = tokens.all().end.max(start);
    let stops = |&at: &usize| {
        matches!(tokens.kind(at), b')' | b']' | b'}')
            || is_end(at)
            || tokens.is_broken && tokens.is_declaration_at(tokens.bytes(at))
    };
    tokens.outermost(start..end).find(stops).unwrap_or(end)
}

fn cut_body(tokens: &Tokens, keyword: usize, cuts: &mut Cuts) -> usize {
    let is_body = |at| tokens.kind(at) == b'{' && !matches!(tokens.kind(tokens.after(at)), b'>' | b',');
    let end =
        find_end(tokens, keyword + 1, |at| tokens.kind(at) == b';' || is_body(at) || tokens.is_unclosed(at));
    match (tokens.kind(end), tokens.is_unclosed(end)) {
        (b'{', false) => cuts.cut(tokens.inside(end), ""),
        (b'{', true) => cuts.cut(end..tokens.after(end), "{}"),
        (_, true) => cuts.cut(end..tokens.after(end), "(){}"),
        _ => return end,
    }
    tokens.after(end)
}

fn is_value_item(tokens: &Tokens, keyword: usize) -> bool {
    let name = keyword + 1 + usize::from(matches!(tokens.text(keyword + 1), "mut" | "ref"));
    tokens.kind(name + 1) == b':' && !matches!(tokens.kind_before(keyword), b'<' | b',' | b'*')
}

fn cut_value(tokens: &Tokens, keyword: usize, cuts: &mut Cuts) -> usize {
    let end = find_end(tokens, keyword + 1, |at| tokens.kind(at) == b';');
    let mut angles = 0;
    let equals = tokens.outermost(keyword..end).find(|&at| {
        angles += i32::from(tokens.kind(at) == b'<') - i32::from(tokens.kind(at) == b'>');
        angles == 0 && tokens.kind(at) == b'='
    });
    cuts.cut(equals.map_or(end, |equals| equals + 1)..end, "0");
    end
}

/// Whether the macro arguments in the bracket at `bracket` start as items do.
fn holds_items(tokens: &Tokens, bracket: usize) -> bool {
    let is_prefix = |&at: &usize| match tokens.text(at) {
        "#" | "!" | "pub" => true,
        "[" | "(" => matches!(tokens.text_before(at), "#" | "!" | "pub"),
        _ => false,
    };
    let Some(first) = tokens.outermost(tokens.inside(bracket)).find(|at| !is_prefix(at)) else {
        return false;
    };
    let is_item = match tokens.text(first) {
        "fn" | "mod" | "use" | "impl" | "struct" | "enum" | "union" | "trait" | "type" | "const"
        | "static" | "unsafe" | "async" | "extern" | "macro_rules" => {
            !matches!(tokens.kind(first + 1), b',' | b'(' | b')')
        }
        "if" => tokens.kind(first + 1) == b'#',
        _ => tokens.kind(tokens.name_end(first)) == b'!' && tokens.kind(bracket) == b'{',
    };
    is_item && !tokens.is_unclosed(bracket)
}

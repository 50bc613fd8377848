//! The functions that an outline lacks, found by their first line and their indentation: nested ones, callbacks,
//! further overloads, and those of languages that we do not parse.

use super::{Line, Role};
use crate::text::terms;

const DECLARERS: [&str; 9] = ["def", "defp", "defmacro", "fn", "func", "fun", "function", "sub", "proc"];
const MODIFIERS: [&str; 12] = [
    "async",
    "export",
    "default",
    "local",
    "private",
    "public",
    "protected",
    "static",
    "override",
    "suspend",
    "pub",
    "const",
];
/// What stands before brackets and a block, and is no function.
#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "if", "else", "for", "foreach", "while", "switch", "catch", "return", "await", "new", "with", "using", "lock", "when",
    "synchronized", "function", "async", "class", "throw", "match", "yield", "case",
];
/// A longer line is data or minified.
const MAX_HEADER_BYTES: usize = 300;

/// How a line opens a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    /// With a keyword, or by giving a function literal a name.
    Declared,
    /// As `name(…) {`, which in some languages is also a call with a block.
    Bare,
    /// By passing a function literal to what is named.
    Callback,
}

/// The name of the function that `code` opens, if it does.
pub(super) fn opened_by(code: &str) -> Option<(&str, Opening)> {
    let end_of = |(at, word): (usize, &str)| at + word.len();
    let mut words = terms::words(code).skip_while(|(_, word)| MODIFIERS.contains(word));
    let (at, first) = words.next().filter(|_| code.len() <= MAX_HEADER_BYTES)?;
    if DECLARERS.contains(&first) && code[..at].bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
    {
        let name = words.next().filter(|&(next, _)| matches!(&code[at + first.len()..next], " " | "* "))?;
        return Some((name.1, Opening::Declared));
    }
    let has_literal = code.ends_with("=> {")
        || code.ends_with("=> (")
        || code.ends_with('{')
            && ["function", "func(", "= [", "= |"].iter().any(|literal| code.contains(literal));
    let head = &code[..code.find(['(', '=', ':', '|'])?];
    let name = terms::words(head)
        .last()
        .filter(|(_, name)| !KEYWORDS.contains(name) && !KEYWORDS.contains(&first))?;
    let rest = code[end_of(name)..].trim_start();
    let value = rest.split_once('=').filter(|_| !rest.starts_with('(')).map_or(rest, |(_, value)| value);
    let value = value.trim_start_matches([':', ' ']).trim_start_matches("async").trim_start();
    let is_literal = ["(", "function", "func(", "[", "|", "useCallback(", "useMemo(", "computed("]
        .iter()
        .any(|start| value.starts_with(start))
        || value.split_once(" => ").is_some_and(|(parameter, _)| !parameter.contains(['(', '.', ' ']));
    let is_closed = || rest.matches('(').count() == rest.matches(')').count();
    match rest.as_bytes().first()? {
        b'=' | b':' if is_literal && (has_literal || value.ends_with("useCallback(")) => {
            Some((name.1, Opening::Declared))
        }
        b'(' if has_literal && !is_closed() => Some((head.trim(), Opening::Callback)),
        b'(' if code.ends_with('{') && is_closed() && !head.contains('.') => Some((name.1, Opening::Bare)),
        // A typed header whose parameters go on over the next lines.
        b'(' if name.0 > at
            && head[..name.0].ends_with(' ')
            && !head.contains('.')
            && !code.ends_with(';') =>
        {
            Some((name.1, Opening::Bare))
        }
        _ => None,
    }
}

/// The last line of the block that opens at `header`.
pub(super) fn block_end(text: &str, lines: &[Line], header: usize) -> usize {
    let mut end = header;
    for (at, line) in lines.iter().enumerate().skip(header + 1).filter(|(_, line)| line.role != Role::Blank) {
        let code = &text[line.bytes.clone()];
        let is_level = line.indent == lines[header].indent;
        let is_bracket = code.starts_with([')', '}', ']', '{']);
        if line.indent <= lines[header].indent && !(is_level && (is_bracket || code == "end")) {
            break;
        }
        end = at;
        // A line such as `) {` only ends the parameters.
        if is_level && !code.ends_with(['{', ':']) && !code.ends_with(" do") && !code.starts_with(')') {
            break;
        }
    }
    end
}

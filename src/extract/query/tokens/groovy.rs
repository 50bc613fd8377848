//! Groovy's classes, methods and fields. A statement ends with its line, and a type may be left out.

use std::ops::Range;

use super::{Marker, marker::MAX_DEPTH};
use crate::{
    extract::{
        assemble::signature,
        query::marks::{ImportForm, Role, Shape},
    },
    lexer::{STRING, WORD},
    model::SymbolKind,
};

const TYPES: [(&str, SymbolKind); 5] = [
    ("class", SymbolKind::Class),
    ("record", SymbolKind::Class),
    ("interface", SymbolKind::Interface),
    ("trait", SymbolKind::Trait),
    ("enum", SymbolKind::Enum),
];
#[rustfmt::skip]
const MODIFIERS: [&str; 14] = [
    "def", "var", "public", "protected", "private", "static", "final", "abstract", "synchronized", "transient",
    "volatile", "native", "default", "sealed",
];
/// Words that a name or a parenthesis follows without making a declaration or a call.
#[rustfmt::skip]
const KEYWORDS: [&str; 15] = [
    "if", "else", "for", "while", "do", "switch", "try", "catch", "finally", "return", "new", "throw", "assert", "in",
    "synchronized",
];

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    statements(marker, tokens.all(), None, 0);
    for at in tokens.all().filter(|&at| tokens.kind(at) == WORD && !KEYWORDS.contains(&tokens.text(at))) {
        if tokens.kind(at + 1) == b'(' && tokens.kind_before(at) != b'@' {
            marker.mark(Role::Call, at..at + 1);
        }
        if tokens.text_before(at) == "new" && tokens.text(at.wrapping_sub(2)) == "throw" {
            marker.mark(Role::Raise, at..tokens.name_end(at));
        }
    }
    marker.use_types(tokens.all());
}

/// Marks what `range` declares. `owner` is the position of the name of the type that it is the body of.
fn statements(marker: &mut Marker, range: Range<usize>, owner: Option<usize>, depth: usize) {
    let tokens = marker.tokens;
    let starts = |at: usize| {
        let goes_on =
            matches!(tokens.text(at), "extends" | "implements" | "throws" | "{" | "." | "?." | "?" | ":")
                || matches!(tokens.text_before(at), "extends" | "implements" | "=" | "," | "+" | ".");
        tokens.kind_before(at) == b';' || tokens.starts_line(at) && !goes_on
    };
    for statement in marker.split(range.clone(), starts) {
        let is_enum = owner.is_some_and(|name| tokens.text_before(name) == "enum");
        match tokens.text(statement.start) {
            "package" => marker.open(
                Shape::Namespace,
                statement.clone(),
                marker.bytes(statement.start + 1..tokens.name_end(statement.start + 1)),
                None,
            ),
            "import" => marker.mark(Role::Import(ImportForm::Names), statement),
            _ if is_enum && statement.start == range.start => {
                for item in marker.split(statement, |at| tokens.kind_before(at) == b',') {
                    if let Some(name) = Some(item.start).filter(|&at| tokens.kind(at) == WORD) {
                        marker.declare(SymbolKind::Constant, item, name, None);
                    }
                }
            }
            _ => declaration(marker, statement, owner, depth),
        }
    }
}

fn declaration(marker: &mut Marker, range: Range<usize>, owner: Option<usize>, depth: usize) {
    let tokens = marker.tokens;
    let (mut first, mut modifiers) = (range.start, Vec::new());
    while first < range.end {
        first = match tokens.text(first) {
            "@" if tokens.text(first + 1) == "interface" => first + 1,
            "@" => marker.after_annotation(first),
            word if MODIFIERS.contains(&word) => {
                modifiers.push(word);
                first + 1
            }
            _ => break,
        };
    }
    if first >= range.end {
        return marker.mark(Role::Prefix, range);
    }
    let body = marker.find(b'{', first..range.end);
    if let Some((&(_, kind), open)) = TYPES
        .iter()
        .find(|(word, _)| *word == tokens.text(first))
        .zip(body)
        .filter(|_| tokens.kind(first + 1) == WORD)
    {
        marker.declare(kind, range.clone(), first + 1, None);
        let mut angles = 0;
        for at in tokens.outermost(first + 2..open) {
            angles += i32::from(tokens.kind(at) == b'<') - i32::from(tokens.kind(at) == b'>');
            if angles == 0 && matches!(tokens.text(at), "extends" | "implements" | ",") {
                marker.base(at + 1..tokens.name_end(at + 1));
            }
        }
        if depth < MAX_DEPTH {
            statements(marker, tokens.inside(open), Some(first + 1), depth + 1);
        }
    } else {
        let is_in_head =
            |at: usize| [WORD, STRING].contains(&tokens.kind(at)) || b".<>,?[&".contains(&tokens.kind(at));
        let end = tokens.outermost(first..range.end).find(|&at| !is_in_head(at)).unwrap_or(range.end);
        let Some(name) =
            end.checked_sub(1).filter(|&name| name >= first && [WORD, STRING].contains(&tokens.kind(name)))
        else {
            return;
        };
        let has_type = name > first
            && [WORD, b'>', b']'].contains(&tokens.kind_before(name))
            && !KEYWORDS.contains(&tokens.text(first));
        let is_declared = has_type
            || name == first
                && (!modifiers.is_empty() || owner.is_some_and(|at| tokens.text(at) == tokens.text(name)));
        let written_type = marker.spell(first..name);
        let is_method = end < range.end && tokens.kind(end) == b'(';
        // In a script, `println format(x)` is a call, and a variable is local.
        let has_body = is_method && matches!(tokens.text(tokens.after(end)), "{" | "throws");
        let (kind, signature) = match () {
            () if !is_declared || owner.is_none() && !has_body => return,
            () if is_method => (
                SymbolKind::Function,
                signature::of_function("", &marker.spell(end..tokens.after(end)), &written_type),
            ),
            () if tokens.kind(name) == STRING => return,
            () if modifiers.contains(&"static") && modifiers.contains(&"final") => {
                (SymbolKind::Constant, signature::of_value(&written_type))
            }
            () => (SymbolKind::Variable, signature::of_value(&written_type)),
        };
        marker.declare(kind, range.clone(), name, Some(signature));
    }
    if modifiers.contains(&"private") {
        marker.mark(Role::Visibility(false), range.start..range.start + 1);
    }
}

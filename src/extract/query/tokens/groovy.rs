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
    let kind = TYPES.iter().find(|(word, _)| *word == tokens.text(first)).map(|&(_, kind)| kind);
    let body = marker.find(b'{', first..range.end).filter(|_| tokens.kind(first + 1) == WORD);
    if let Some((kind, open)) = kind.zip(body) {
        marker.declare(kind, range.clone(), first + 1, None);
        bases(marker, first + 2..open);
        if depth < MAX_DEPTH {
            statements(marker, tokens.inside(open), Some(first + 1), depth + 1);
        }
    } else {
        let Some((kind, name, signature)) = member(marker, first..range.end, &modifiers, owner) else {
            return;
        };
        marker.declare(kind, range.clone(), name, Some(signature));
    }
    if modifiers.contains(&"private") {
        marker.mark(Role::Visibility(false), range.start..range.start + 1);
    }
}

/// Marks the supertypes in `head`, which lies between a type's name and its body.
fn bases(marker: &mut Marker, head: Range<usize>) {
    let (tokens, mut angles) = (marker.tokens, 0);
    for at in tokens.outermost(head) {
        angles += i32::from(tokens.kind(at) == b'<') - i32::from(tokens.kind(at) == b'>');
        if angles == 0 && matches!(tokens.text(at), "extends" | "implements" | ",") {
            marker.base(at + 1..tokens.name_end(at + 1));
        }
    }
}

/// The kind, name and signature of the method or field that `range` declares after its `modifiers`.
fn member(
    marker: &Marker,
    range: Range<usize>,
    modifiers: &[&str],
    owner: Option<usize>,
) -> Option<(SymbolKind, usize, String)> {
    let (tokens, first) = (marker.tokens, range.start);
    let is_name = |at: usize| [WORD, STRING].contains(&tokens.kind(at));
    let is_in_head = |at: usize| is_name(at) || b".<>,?[&".contains(&tokens.kind(at));
    let end = tokens.outermost(range.clone()).find(|&at| !is_in_head(at)).unwrap_or(range.end);
    let name = end.checked_sub(1).filter(|&name| name >= first && is_name(name))?;
    let has_type = name > first
        && [WORD, b'>', b']'].contains(&tokens.kind_before(name))
        && !KEYWORDS.contains(&tokens.text(first));
    let is_constructor = owner.is_some_and(|at| tokens.text(at) == tokens.text(name));
    let is_declared = has_type || name == first && (!modifiers.is_empty() || is_constructor);
    let is_method = end < range.end && tokens.kind(end) == b'(';
    // In a script, `println format(x)` is a call, and a variable is local.
    let has_body = is_method && matches!(tokens.text(tokens.after(end)), "{" | "throws");
    if !is_declared || owner.is_none() && !has_body {
        return None;
    }
    let written_type = marker.spell(first..name);
    if is_method {
        let parameters = marker.spell(end..tokens.after(end));
        return Some((SymbolKind::Function, name, signature::of_function("", &parameters, &written_type)));
    }
    let is_constant = modifiers.contains(&"static") && modifiers.contains(&"final");
    let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
    (tokens.kind(name) == WORD).then(|| (kind, name, signature::of_value(&written_type)))
}

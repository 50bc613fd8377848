//! The messages, enums and services of Protocol Buffers.

use std::ops::Range;

use super::{Marker, marker::MAX_DEPTH};
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Role, Shape},
    },
    lexer::{STRING, WORD},
    model::SymbolKind,
};

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    statements(marker, marker.tokens.all(), 0);
}

fn statements(marker: &mut Marker, range: Range<usize>, depth: usize) {
    let tokens = marker.tokens;
    // A statement that lacks its `;` ends with its line, once it has its number.
    let starts = |at: usize| {
        b";}".contains(&tokens.kind_before(at))
            || tokens.starts_line(at) && tokens.kind(at) == WORD && tokens.kind(at.wrapping_sub(2)) == b'='
    };
    for statement in marker.split(range, starts) {
        let (first, end) = (statement.start, statement.end);
        let body = marker.find(b'{', statement.clone());
        match (tokens.text(first), body) {
            ("option" | "syntax" | "edition" | "reserved" | "extensions", _) => continue,
            ("package", _) if depth == 0 => {
                let name = marker.bytes(first + 1..tokens.name_end(first + 1));
                marker.open(Shape::Namespace, statement, name, None);
            }
            ("import", _) if depth == 0 => {
                let Some(path) = marker.find(STRING, statement) else { continue };
                if tokens.text(first + 1) == "public" { marker.reexport(path) } else { marker.include(path) }
            }
            ("rpc", _) => {
                let lists: Vec<_> =
                    tokens.outermost(statement.clone()).filter(|&at| tokens.kind(at) == b'(').collect();
                let &[request, response] = &lists[..] else { continue };
                let parameters = marker.spell(request..tokens.after(request));
                let signature =
                    signature::of_function("", &parameters, &marker.spell(tokens.inside(response)));
                marker.declare(SymbolKind::Function, statement, first + 1, Some(signature));
                use_types(marker, request..tokens.after(response));
                continue;
            }
            ("message", Some(_)) => marker.declare(SymbolKind::Struct, statement, first + 1, None),
            ("enum", Some(_)) => marker.declare(SymbolKind::Enum, statement, first + 1, None),
            ("service", Some(_)) => marker.declare(SymbolKind::Interface, statement, first + 1, None),
            ("extend", Some(open)) => {
                marker.open(Shape::Extension, statement, marker.bytes(open - 1..open), None)
            }
            _ => {
                if let Some(name) = marker.find(b'=', first + 1..end).map(|equals| equals - 1) {
                    let kind = if name == first { SymbolKind::Constant } else { SymbolKind::Variable };
                    marker.declare(
                        kind,
                        statement,
                        name,
                        Some(signature::of_value(&marker.spell(first..name))),
                    );
                    use_types(marker, first..name);
                }
            }
        }
        if let Some(open) = body.filter(|_| depth < MAX_DEPTH) {
            statements(marker, tokens.inside(open), depth + 1);
        }
    }
}

/// A type is known by its own name, whatever package is written before it.
fn use_types(marker: &mut Marker, range: Range<usize>) {
    let tokens = marker.tokens;
    let is_type = |at: usize| tokens.text(at).starts_with(char::is_uppercase);
    for at in
        range.filter(|&at| is_type(at) && !(tokens.kind_before(at) == b'.' && is_type(at.wrapping_sub(2))))
    {
        marker.mark(Role::Named(tokens.text(at).into()), at..at + 1);
    }
}

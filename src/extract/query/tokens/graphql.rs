//! GraphQL's types and their fields, and its named operations and fragments.

use std::ops::Range;

use super::Marker;
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Role, Shape},
    },
    lexer::{DOTS, STRING, WORD},
    model::SymbolKind,
};

const KEYWORDS: [(&str, SymbolKind); 11] = [
    ("type", SymbolKind::Struct),
    ("input", SymbolKind::Struct),
    ("interface", SymbolKind::Interface),
    ("enum", SymbolKind::Enum),
    ("union", SymbolKind::Type),
    ("scalar", SymbolKind::Type),
    ("fragment", SymbolKind::Type),
    ("query", SymbolKind::Function),
    ("mutation", SymbolKind::Function),
    ("subscription", SymbolKind::Function),
    ("directive", SymbolKind::Macro),
];

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    let kind_at =
        |at: usize| KEYWORDS.iter().find(|(word, _)| *word == tokens.text(at)).map(|&(_, kind)| kind);
    let starts = |at: usize| {
        tokens.kind(at) == STRING
            || matches!(tokens.text(at), "extend" | "schema")
            || kind_at(at).is_some() && tokens.text_before(at) != "extend" && tokens.kind_before(at) != b'@'
    };
    for definition in marker.split(tokens.all(), starts) {
        let is_extension = tokens.text(definition.start) == "extend";
        let keyword = definition.start + usize::from(is_extension);
        let name = keyword + 1 + usize::from(tokens.kind(keyword + 1) == b'@');
        if tokens.kind(keyword) == STRING {
            marker.mark(Role::Doc, keyword..keyword + 1);
        }
        let Some(kind) = kind_at(keyword).filter(|_| tokens.kind(name) == WORD) else { continue };
        let body = marker.find(b'{', definition.clone());
        let head = name + 1..body.unwrap_or(definition.end);
        match is_extension {
            true => marker.open(Shape::Extension, definition, tokens.bytes(name), None),
            false => marker.declare(
                kind,
                definition,
                name,
                (!kind.is_type()).then(|| parameters(marker, name + 1)),
            ),
        }
        if tokens.text(head.start) == "implements" {
            let bases = head.start + 1..marker.find(b'@', head.clone()).unwrap_or(head.end);
            bases.filter(|&at| tokens.kind(at) == WORD).for_each(|at| marker.base(at..at + 1));
        }
        marker.use_types(head);
        match (kind, body) {
            (_, None) => {}
            (SymbolKind::Function | SymbolKind::Type, Some(open)) => selections(marker, tokens.inside(open)),
            (_, Some(open)) => fields(marker, tokens.inside(open)),
        }
    }
}

fn fields(marker: &mut Marker, range: Range<usize>) {
    let tokens = marker.tokens;
    let starts =
        |at: usize| [WORD, STRING].contains(&tokens.kind(at)) && !b":@=".contains(&tokens.kind_before(at));
    for field in marker.split(range, starts) {
        let name = field.start;
        if tokens.kind(name) == STRING {
            marker.mark(Role::Doc, name..name + 1);
            continue;
        }
        let Some(colon) = marker.find(b':', field.clone()) else {
            marker.declare(SymbolKind::Constant, field, name, None);
            continue;
        };
        let result = marker.spell(colon + 1..field.end);
        let result = result.trim_end_matches(',');
        let (kind, signature) = match tokens.kind(name + 1) {
            b'(' => (SymbolKind::Function, signature::of_function("", &parameters(marker, name + 1), result)),
            _ => (SymbolKind::Variable, signature::of_value(result)),
        };
        marker.declare(kind, field.clone(), name, Some(signature));
        marker.use_types(name + 1..field.end);
    }
}

/// The parameters that open at `open`, where commas are optional.
fn parameters(marker: &Marker, open: usize) -> String {
    let tokens = marker.tokens;
    let inside = if tokens.kind(open) == b'(' { tokens.inside(open) } else { open..open };
    let starts =
        |at: usize| tokens.kind(at) == b'$' || tokens.kind(at + 1) == b':' && tokens.kind_before(at) != b'$';
    let spelt = marker
        .split(inside, starts)
        .into_iter()
        .map(|part| marker.spell(part).trim_end_matches(',').to_owned());
    signature::list(&spelt.filter(|part| !part.is_empty()).collect::<Vec<_>>())
}

/// Marks the fragments that a selection spreads, and the types that it asks about.
fn selections(marker: &mut Marker, range: Range<usize>) {
    let tokens = marker.tokens;
    for at in range.filter(|&at| tokens.kind(at) == DOTS) {
        let name = at + 1 + usize::from(tokens.text(at + 1) == "on");
        marker.mark(Role::Named(tokens.text(name).into()), name..name + 1);
    }
}

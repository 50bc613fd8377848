//! Terraform's blocks, named as expressions refer to them: `var.region`, `module.network`, `aws_vpc.main`.

use std::ops::Range;

use super::Marker;
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Role, Shape},
    },
    lexer::{STRING, WORD},
    model::{Name, SymbolKind},
};

/// Each block's keyword, what stands before its labels in a reference, and what it declares.
const BLOCKS: [(&str, &str, SymbolKind); 6] = [
    ("resource", "", SymbolKind::Struct),
    ("data", "data", SymbolKind::Struct),
    ("ephemeral", "ephemeral", SymbolKind::Struct),
    ("module", "module", SymbolKind::Module),
    ("variable", "var", SymbolKind::Variable),
    ("output", "output", SymbolKind::Constant),
];

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    for block in marker.lines(tokens.all()) {
        let Some(open) = marker.find(b'{', block.clone()) else { continue };
        let (keyword, lines) = (tokens.text(block.start), marker.lines(tokens.inside(open)));
        let value_of = |key: &str| {
            let is_it =
                |line: &&Range<usize>| tokens.text(line.start) == key && tokens.kind(line.start + 1) == b'=';
            lines.iter().find(is_it).map(|line| line.start + 2..line.end)
        };
        let string_of =
            |key: &str| value_of(key).map(|value| value.start).filter(|&at| tokens.kind(at) == STRING);
        if let Some(&(_, prefix, kind)) = BLOCKS.iter().find(|row| row.0 == keyword && open > block.start + 1)
        {
            // The outermost type says enough, and the inner ones may have default values.
            let written_type = value_of("type")
                .filter(|_| keyword == "variable")
                .map(|value| marker.spell(value.start..value.start + 1));
            marker.declare(
                kind,
                block.clone(),
                open - 1,
                Some(signature::of_value(&written_type.unwrap_or_default())),
            );
            let parts = [prefix]
                .into_iter()
                .chain((block.start + 1..open - 1).map(|at| tokens.text(at).trim_matches('"')));
            let owner = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
            marker.mark(Role::Owner(owner.into()), open..open + 1);
            if let Some(at) = string_of("description").filter(|_| kind.is_value()) {
                marker.mark(Role::InnerDoc, at..at + 1);
            }
            // Any other source is an address.
            if let Some(at) =
                string_of("source").filter(|&at| keyword == "module" && tokens.unquoted(at).starts_with('.'))
            {
                marker.include(at);
            }
        } else if keyword == "locals" {
            locals(marker, &lines);
        }
    }
    references(marker);
}

/// Marks each of the `lines` of a `locals` block that sets a name.
fn locals(marker: &mut Marker, lines: &[Range<usize>]) {
    let tokens = marker.tokens;
    for line in lines.iter().filter(|line| tokens.kind(line.start) == WORD) {
        let end = marker.hyphenated(line.start).end;
        if tokens.kind(end) == b'=' {
            marker.open(
                Shape::Symbol(SymbolKind::Constant),
                line.clone(),
                marker.bytes(line.start..end),
                None,
            );
            marker.mark(Role::Owner("local".into()), end..end + 1);
            marker.mark(Role::Visibility(false), line.start..line.start + 1);
        }
    }
}

/// Marks the blocks that expressions refer to.
fn references(marker: &mut Marker) {
    let tokens = marker.tokens;
    for at in tokens.all().filter(|&at| tokens.starts_name(at) && tokens.kind(at + 1) == b'.') {
        let parts = match tokens.text(at) {
            "data" | "ephemeral" => 3,
            "var" | "local" | "module" => 2,
            // The type of a resource starts with its provider's name.
            word if word.contains('_') => 2,
            _ => continue,
        };
        let end = (1..parts).fold(at + 1, |end, _| {
            if tokens.kind(end) == b'.' { marker.hyphenated(end + 1).end } else { end }
        });
        marker.mark(Role::Named(Name::from(&tokens.source[marker.bytes(at..end)])), at..end);
    }
}

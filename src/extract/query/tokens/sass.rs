//! What a Sass file loads, and the mixins, functions and variables that it offers.

use std::ops::Range;

use super::Marker;
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Role, Shape},
    },
    lexer::STRING,
    model::SymbolKind,
};

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    for at in tokens.all().filter(|&at| tokens.kind(at) == b'@') {
        let name = marker.hyphenated(at + 2);
        match tokens.text(at + 1) {
            rule @ ("use" | "forward" | "import") => {
                let paths = (at + 2..)
                    .step_by(2)
                    .take_while(|&path| path == at + 2 || tokens.kind_before(path) == b',');
                for path in paths.take_while(|&path| tokens.kind(path) == STRING) {
                    if rule == "use" { marker.include(path) } else { marker.reexport(path) }
                }
            }
            "mixin" | "function" if !name.is_empty() => callable(marker, at, name),
            "include" => {
                let name = if tokens.kind(name.end) == b'.' { marker.hyphenated(name.end + 1) } else { name };
                marker.mark(Role::Call, name);
            }
            _ => {}
        }
    }
    for at in tokens.outermost(tokens.all()).filter(|&at| tokens.kind(at) == b'$' && tokens.starts_line(at)) {
        let name = marker.hyphenated(at + 1);
        if !name.is_empty() && tokens.kind(name.end) == b':' {
            marker.open(Shape::Symbol(SymbolKind::Variable), at..name.end, marker.bytes(name), None);
        }
    }
}

/// Marks the mixin or function whose `@` is at `start`.
fn callable(marker: &mut Marker, start: usize, name: Range<usize>) {
    let tokens = marker.tokens;
    let open = if tokens.kind(name.end) == b'(' { tokens.after(name.end) } else { name.end };
    let parts = marker.split(name.end + 1..open.max(name.end + 1), |at| tokens.kind_before(at) == b',');
    let dollars = parts.into_iter().map(|part| part.start).filter(|&at| tokens.kind(at) == b'$');
    // What follows a parameter's name is its default value.
    let parameters: Vec<_> =
        dollars.map(|at| &tokens.source[marker.bytes(at..marker.hyphenated(at + 1).end)]).collect();
    let end = if tokens.kind(open) == b'{' { tokens.after(open) } else { open };
    let signature = signature::list(&parameters);
    marker.open(Shape::Symbol(SymbolKind::Function), start..end, marker.bytes(name), Some(signature));
}

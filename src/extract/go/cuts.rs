//! What the parser need not see of a Go file.

use std::ops::Range;

use crate::{
    extract::syntax::skeleton::Cuts,
    lexer::{LITERAL, STRING, Tokens, WORD, closer_of},
};

/// Cuts function bodies, imports and values.
pub(super) fn of<'t>(tokens: &'t Tokens) -> Cuts<'t> {
    let mut cuts = Cuts::new(tokens);
    for declaration in statements(tokens, tokens.all()) {
        let first = declaration.start + 1;
        match (tokens.text(declaration.start), tokens.kind(first)) {
            ("func", _) => cut_body(tokens, declaration, &mut cuts),
            ("import", b'(') => cuts.cut(tokens.inside(first), ""),
            ("const" | "var", b'(') => {
                statements(tokens, tokens.inside(first)).for_each(|spec| cut_value(tokens, spec, &mut cuts));
            }
            ("const" | "var", _) => cut_value(tokens, declaration, &mut cuts),
            _ => {}
        }
    }
    cuts
}

/// The statements in `range`, ended as Go ends them: by `;`, or by a line break after a name, literal or bracket.
pub(super) fn statements(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let is_next = |&at: &usize| match tokens.kind_before(at) {
            b';' => true,
            WORD | STRING | LITERAL | b')' | b']' | b'}' => tokens.starts_line(at),
            _ => tokens.is_broken && tokens.starts_line(at) && tokens.text(at) == "func",
        };
        let end = tokens.outermost(start..range.end).skip(1).find(is_next).unwrap_or(range.end);
        let statement = std::mem::replace(&mut start, end)..end;
        let has_semicolon = tokens.kind_before(end) == b';';
        (!statement.is_empty()).then(|| statement.start..end - usize::from(has_semicolon))
    })
}

fn cut_body(tokens: &Tokens, function: Range<usize>, cuts: &mut Cuts) {
    for at in tokens.outermost(function) {
        if tokens.is_unclosed(at) {
            let brackets = [tokens.kind(at), closer_of(tokens.kind(at))];
            cuts.cut(at..tokens.after(at), str::from_utf8(&brackets).unwrap_or_default());
        } else if tokens.kind(at) == b'{' && !matches!(tokens.text_before(at), "struct" | "interface") {
            cuts.cut(tokens.inside(at), "");
        }
    }
}

fn cut_value(tokens: &Tokens, spec: Range<usize>, cuts: &mut Cuts) {
    if let Some(equals) = tokens.outermost(spec.clone()).find(|&at| tokens.kind(at) == b'=') {
        cuts.cut(equals + 1..spec.end, "0");
    }
}

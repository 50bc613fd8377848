//! What the parser need not see of a Python file.

use std::ops::Range;

use crate::{
    extract::syntax::skeleton::Cuts,
    lexer::{STRING, Tokens, WORD},
};

/// Cuts function bodies, imports, strings, arguments and values.
pub(super) fn of<'t>(tokens: &'t Tokens) -> Cuts<'t> {
    let mut cuts = Cuts::new(tokens);
    let mut at = 0;
    while at < tokens.all().end {
        let mut line = at..line_end(tokens, at);
        let keyword = at + usize::from(tokens.text(at) == "async");
        let unclosed = tokens.outermost(line.clone()).find(|&at| tokens.is_unclosed(at));
        match (tokens.text(keyword), unclosed) {
            ("def" | "class", Some(bracket)) => cuts.cut(bracket..line.end, "():0"),
            (_, Some(bracket)) => cuts.cut(bracket..line.end, "()"),
            ("def", None) => {
                if let Some(colon) = tokens.outermost(line.clone()).find(|&at| tokens.kind(at) == b':') {
                    line.end = block_end(tokens, &line);
                    // Taking the colon too puts the filler on the header's line, which parses faster.
                    if cuts.is_cutting() || has_outdented_line(tokens, line.clone()) {
                        cuts.rewrite(colon..line.end, ":0");
                    }
                }
            }
            // The grammar does not know Python 3.15's `lazy import`.
            ("lazy", None) if matches!(tokens.text(at + 1), "import" | "from") => {
                cuts.rewrite(line.clone(), "0")
            }
            ("import" | "from", None) if tokens.outermost(line.clone()).all(|at| tokens.kind(at) != b';') => {
                cuts.cut(line.clone(), "0");
            }
            ("class" | "case" | "type", None) if tokens.kind(keyword + 1) != b'=' => {}
            _ => cut_values(tokens, line.clone(), &mut cuts),
        }
        at = line.end;
    }
    cuts
}

fn cut_values(tokens: &Tokens, line: Range<usize>, cuts: &mut Cuts) {
    let last_equals = tokens.outermost(line.clone()).filter(|&at| tokens.kind(at) == b'=').last();
    // After `;` comes another statement, and a lambda's `=` is a default.
    let is_simple = !tokens.outermost(line.clone()).any(|at| matches!(tokens.text(at), ";" | "lambda"));
    let value = last_equals.filter(|_| is_simple).map_or(line.end, |equals| equals + 1)..line.end;
    for at in tokens.outermost(line.start..value.start) {
        match tokens.kind(at) {
            STRING => cuts.cut(at..at + 1, "'' "),
            // Other brackets may hold the names that the statement binds.
            b'(' | b'[' | b'{' if at > line.start && matches!(tokens.kind_before(at), WORD | b'=') => {
                cuts.cut(tokens.inside(at), "a");
            }
            _ => {}
        }
    }
    cuts.cut(value, "0");
}

/// Whether a line in brackets is indented less than its statement, which the grammar takes for the end of a block.
fn has_outdented_line(tokens: &Tokens, range: Range<usize>) -> bool {
    let mut depth = 0;
    range.into_iter().any(|at| {
        if tokens.starts_line(at) {
            depth = tokens.indentation(at);
        }
        let before = &tokens.source[..tokens.bytes(at).start];
        before.trim_end_matches([' ', '\t']).ends_with('\n') && tokens.indentation(at) < depth
    })
}

/// The position after the logical line that starts at `at`.
pub(super) fn line_end(tokens: &Tokens, at: usize) -> usize {
    let end = tokens.all().end;
    tokens.outermost(at..end).skip(1).find(|&at| tokens.starts_line(at)).unwrap_or(end)
}

/// The position after the lines that are indented under `header`.
fn block_end(tokens: &Tokens, header: &Range<usize>) -> usize {
    let (depth, end) = (tokens.indentation(header.start), tokens.all().end);
    let is_outside = |&at: &usize| tokens.starts_line(at) && tokens.indentation(at) <= depth;
    tokens.outermost(header.end..end).find(is_outside).unwrap_or(end)
}

//! Names and imports from text that oxc cannot take, through the tree-sitter grammar.
//!
//! Such text is often hard on tree-sitter too, in time and in memory. So it gets one statement at a time, and
//! of a long statement only the head.

use std::ops::Range;

use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::Parsed;
use crate::{extract::query, lexer::Lines};

const MAX_STATEMENT_BYTES: usize = 2000;
/// Once this much has been read, every statement is cut to its head.
const MAX_WHOLE_BYTES: usize = 100_000;
const MAX_STATEMENTS: usize = 10_000;

pattern!(
    /// The start of a top-level statement worth reading. A declaration has its keyword in the first group.
    HEAD = concat!(
        r"(?m-u)^(?:(?:export )?(?:default )?(?:declare )?(?:abstract |async |const )?",
        r"(function|class|interface|enum|namespace|type|const|let|var)[ *]{1,3}[\w$]{1,200}|import\b|export\b)"
    )
);

/// Adds to `parsed` the names and imports in `gaps` of `source` that it does not have yet.
pub(super) fn add_names(parsed: &mut Parsed, source: &str, dialect: SourceType, gaps: &[Range<usize>]) {
    let read = |text: &str| query::read_typescript(if dialect.is_jsx() { "_.tsx" } else { "_.ts" }, text);
    let lines = Lines::new(source);
    let known: FxHashSet<_> = parsed.outline.symbols.iter().map(|symbol| symbol.name.clone()).collect();
    let imported: FxHashSet<_> = parsed.facts.imports.iter().map(|import| import.source.clone()).collect();
    let mut whole_bytes = 0;
    for statement in gaps.iter().flat_map(|gap| statements(source, gap.clone())).take(MAX_STATEMENTS) {
        let text = &source[statement.clone()];
        let is_short = text.len() <= MAX_STATEMENT_BYTES && whole_bytes < MAX_WHOLE_BYTES;
        whole_bytes += if is_short { text.len() } else { 0 };
        let whole = is_short
            .then(|| read(text))
            .filter(|it| !it.outline.symbols.is_empty() || !it.facts.imports.is_empty());
        let Some(found) = whole.or_else(|| Some(read(&stub(text)?))) else { continue };
        let lines_before = lines.of(statement.start) - 1;
        for mut symbol in found.outline.symbols.into_iter().filter(|symbol| !known.contains(&symbol.name)) {
            (symbol.line, symbol.end_line) = (symbol.line + lines_before, symbol.end_line + lines_before);
            (symbol.members, symbol.references, symbol.other_ranges, symbol.namespaces) = Default::default();
            parsed.outline.symbols.push(symbol);
        }
        for mut import in found.facts.imports.into_iter().filter(|it| !imported.contains(&it.source)) {
            import.line += lines_before;
            import.names.iter_mut().for_each(|name| name.line += lines_before);
            parsed.facts.imports.push(import);
        }
    }
    parsed.outline.symbols.sort_by_key(|symbol| symbol.line);
}

fn statements(source: &str, gap: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut starts =
        HEAD.find_iter(&source[gap.clone()]).map(move |head| gap.start + head.start()).peekable();
    std::iter::from_fn(move || Some(starts.next()?..starts.peek().copied().unwrap_or(gap.end)))
}

/// The declaration that `statement` starts, with nothing in it.
fn stub(statement: &str) -> Option<String> {
    let head = HEAD.captures(statement)?;
    let rest = match head.get(1)?.as_str() {
        "function" => "() {}",
        "type" | "const" | "let" | "var" => " = 0",
        _ => " {}",
    };
    Some([&head[0], rest].concat())
}

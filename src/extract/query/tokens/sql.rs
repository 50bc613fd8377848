//! What SQL creates: tables with their columns, views, types and routines. Its dialects agree on that much.

use std::ops::Range;

use super::Marker;
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Mark, Role, Shape},
    },
    lexer::{STRING, WORD},
    model::SymbolKind,
};

const OBJECTS: [(&str, SymbolKind); 9] = [
    ("table", SymbolKind::Struct),
    ("view", SymbolKind::Struct),
    ("type", SymbolKind::Type),
    ("domain", SymbolKind::Type),
    ("function", SymbolKind::Function),
    ("procedure", SymbolKind::Function),
    ("proc", SymbolKind::Function),
    ("trigger", SymbolKind::Function),
    ("sequence", SymbolKind::Variable),
];
/// How many words, such as `OR REPLACE` or a definer, may stand between `CREATE` and what it creates.
const MAX_MODIFIERS: usize = 16;
/// One of these after `CREATE` shows that it makes none of the [`OBJECTS`].
const OTHER_OBJECTS: &str =
    "index schema database extension role user policy rule cast operator publication on as";
/// In a list of columns, these start something else.
const CONSTRAINTS: &str =
    "constraint primary foreign unique check exclude like fulltext spatial period partition";
/// These do so only before a list of columns, and are otherwise columns themselves.
const INDEXES: &str = "key index";
/// The words that a type may go on with. All else after its first may be a value.
const TYPE_WORDS: &str = "varying precision unsigned";
/// The name of a table follows these.
const BEFORE_TABLES: &str = "references from join into update";
/// At the margin, one of these ends a routine.
const STATEMENTS: &str = "alter drop grant comment go delimiter";

/// A name, which may be quoted and qualified.
struct Named {
    /// The bytes of its last part.
    bytes: Range<usize>,
    /// The position after it.
    end: usize,
}

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    for at in tokens.all().filter(|&at| tokens.kind(at) == WORD) {
        if is(marker, at, "create") {
            create(marker, at);
        } else if is(marker, at, "alter") && is(marker, at + 1, "table") {
            alter(marker, at);
        } else if is(marker, at, BEFORE_TABLES) {
            refer(marker, at + 1);
        }
    }
}

fn create(marker: &mut Marker, start: usize) -> Option<()> {
    let tokens = marker.tokens;
    let mut words = (start + 1..start + MAX_MODIFIERS)
        .take_while(|&at| !is(marker, at, OTHER_OBJECTS) && !b";(,".contains(&tokens.kind(at)));
    let object = |at| OBJECTS.iter().find(|(word, _)| is(marker, at, word)).map(|&(_, kind)| (at, kind));
    let (keyword, kind) = words.find_map(object)?;
    let name = name_at(marker, skip(marker, keyword + 1, "if not exists"))?;
    let range = start..statement_end(marker, name.end, kind == SymbolKind::Function);
    let is_enum = is(marker, name.end + 1, "enum");
    let open = name.end + usize::from(kind == SymbolKind::Type);
    let list = if tokens.kind(open) == b'(' { items(marker, tokens.inside(open)) } else { Vec::new() };
    let kind = match kind {
        SymbolKind::Type if is_enum => SymbolKind::Enum,
        SymbolKind::Type if !list.is_empty() => SymbolKind::Struct,
        kind => kind,
    };
    let signature =
        (kind == SymbolKind::Function).then(|| routine_signature(marker, &list, tokens.after(open)));
    marker.open(Shape::Symbol(kind), range, name.bytes, signature);
    if kind == SymbolKind::Struct {
        for item in list {
            column(marker, item.start, item);
        }
    }
    Some(())
}

/// The signature of a routine with these `parameters`, whose `RETURNS`, if any, is at `after`.
fn routine_signature(marker: &Marker, parameters: &[Range<usize>], after: usize) -> String {
    let tokens = marker.tokens;
    let is_value = |&at: &usize| is(marker, at, "default") || ![WORD, b'@'].contains(&tokens.kind(at));
    let spell = |item: &Range<usize>| {
        let end = item.clone().find(is_value).unwrap_or(item.end);
        tokens.source[marker.bytes(item.start..end)].split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let parameters: Vec<_> =
        parameters.iter().filter(|item| tokens.kind(item.start) != STRING).map(spell).collect();
    let result = is(marker, after, "returns").then(|| written_type(marker, skip(marker, after + 1, "setof")));
    signature::of_function("", &signature::list(&parameters), &result.unwrap_or_default())
}

/// The columns that `ALTER TABLE` adds, or gives a new name, are more members of that table.
fn alter(marker: &mut Marker, start: usize) -> Option<()> {
    let first = skip(marker, start + 2, "if exists only");
    let name = name_at(marker, first)?;
    let end = statement_end(marker, name.end, false);
    marker.open(Shape::Extension, start..end, name.bytes, None);
    refer(marker, first);
    for item in items(marker, name.end..end) {
        if is(marker, item.start, "add") {
            column(marker, skip(marker, item.start + 1, "column if not exists"), item);
        } else if is(marker, item.start, "rename") && !is(marker, item.start + 1, "to constraint index") {
            let to = item.clone().find(|&at| is(marker, at, "to"))?;
            marker.open(Shape::Symbol(SymbolKind::Variable), item, name_at(marker, to + 1)?.bytes, None);
        }
    }
    Some(())
}

fn column(marker: &mut Marker, at: usize, item: Range<usize>) -> Option<()> {
    let tokens = marker.tokens;
    let lists_columns =
        || (at + 1..at + 3).any(|open| tokens.kind(open) == b'(' && name_at(marker, open + 1).is_some());
    if is(marker, at, CONSTRAINTS) || is(marker, at, INDEXES) && lists_columns() {
        return None;
    }
    let name = name_at(marker, at)?;
    let signature = signature::of_value(&written_type(marker, name.end));
    marker.open(Shape::Symbol(SymbolKind::Variable), item, name.bytes, Some(signature));
    Some(())
}

/// The type at `at`, without its size or its choices.
fn written_type(marker: &Marker, at: usize) -> String {
    let Some(name) = name_at(marker, at).filter(|_| !is(marker, at, "default not null primary references"))
    else {
        return String::new();
    };
    let first = &marker.tokens.source[name.bytes];
    if is(marker, name.end, TYPE_WORDS) {
        [first, marker.tokens.text(name.end)].join(" ")
    } else {
        first.to_owned()
    }
}

/// Marks the name at `at` as a table that is used.
fn refer(marker: &mut Marker, at: usize) {
    if let Some(Named { bytes, .. }) = name_at(marker, at) {
        marker
            .marks
            .push(Mark { role: Role::Named(marker.tokens.source[bytes.clone()].into()), range: bytes });
    }
}

/// Where the statement that goes on at `at` ends. The body of a routine has semicolons of its own.
fn statement_end(marker: &Marker, at: usize, is_routine: bool) -> usize {
    let tokens = marker.tokens;
    let is_at_margin = |at: usize| tokens.source[..tokens.bytes(at).start].ends_with('\n');
    // Some dialects need no semicolon. Stopping at each `CREATE` also keeps the work linear.
    let is_end = |&at: &usize| {
        is(marker, at, "create")
            || match is_routine {
                true => is_at_margin(at) && is(marker, at, STATEMENTS),
                false => {
                    tokens.kind_before(at) == b';'
                        || is(marker, at, "alter") && is(marker, at + 1, "table")
                        || is_at_margin(at) && is(marker, at, "go")
                }
            }
            || b")]}".contains(&tokens.kind(at))
    };
    tokens.outermost(at..tokens.all().end).find(is_end).unwrap_or(tokens.all().end)
}

fn items(marker: &Marker, range: Range<usize>) -> Vec<Range<usize>> {
    marker.split(range, |at| marker.tokens.kind_before(at) == b',')
}

fn name_at(marker: &Marker, at: usize) -> Option<Named> {
    const MAX_PARTS: usize = 4;
    let tokens = marker.tokens;
    let part = |at: usize| match tokens.kind(at) {
        WORD => Some(Named { bytes: tokens.bytes(at), end: at + 1 }),
        // Single quotes hold a value.
        STRING if !tokens.text(at).starts_with('\'') => {
            Some(Named { bytes: marker.inner_bytes(at), end: at + 1 })
        }
        b'[' if tokens.kind(at + 1) == WORD => {
            Some(Named { bytes: marker.bytes(tokens.inside(at)), end: tokens.after(at) })
        }
        _ => None,
    };
    let next = |named: &Named| part(named.end + 1).filter(|_| tokens.kind(named.end) == b'.');
    std::iter::successors(part(at), next).take(MAX_PARTS).last()
}

/// The position after the run of `words` that starts at `at`.
fn skip(marker: &Marker, at: usize, words: &str) -> usize {
    (at..).find(|&at| !is(marker, at, words)).unwrap_or(at)
}

/// Whether the token at `at` is one of `words`, in any letter case.
fn is(marker: &Marker, at: usize, words: &str) -> bool {
    marker.tokens.kind(at) == WORD
        && words.split(' ').any(|word| word.eq_ignore_ascii_case(marker.tokens.text(at)))
}

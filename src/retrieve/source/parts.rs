//! Divides a file's lines among its functions, types and values, and cuts what is left into stretches.

use std::{cmp::Reverse, ops::Range};

use super::{
    Line, Role,
    nested::{self, Opening},
};
use crate::{model::Symbol, text};

/// What sort of part it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Function,
    Type,
    Value,
    /// Lines outside any symbol.
    Loose,
}

/// A symbol, or a stretch of lines outside any.
pub struct Part {
    /// `Type.method` for a member, `outer.inner` for a nested function; empty for loose lines.
    pub name: String,
    pub shape: Shape,
    /// The line of its name.
    pub header: usize,
    /// With the comment above it, and the parts inside it.
    pub span: Range<usize>,
    /// Its lines that belong to no inner part, blank ones aside.
    pub own: Vec<usize>,
    /// Whether it is a function inside another.
    pub is_nested: bool,
    /// Whether it is in a module of tests inside a source file.
    pub is_inline_test: bool,
}

/// Which functions a file may have that its outline lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// None: it is prose or data.
    Text,
    Code,
    /// JavaScript or TypeScript, where an object inside a function may have methods.
    Script,
}

const LOOSE_LINES: usize = 24;
const MAX_NAME_CHARS: usize = 80;
/// Functions nested more deeply count as the one around them, which keeps the search for their ends linear.
const MAX_NESTING: usize = 6;

impl Part {
    /// Its name without its owner's.
    pub fn own_name(&self) -> &str {
        // A route has a space after its verb, and no owner.
        let is_route =
            self.name.split_once(' ').is_some_and(|(verb, _)| verb.bytes().all(|it| it.is_ascii_uppercase()));
        if is_route { &self.name } else { self.name.rsplit('.').next().unwrap_or_default() }
    }

    fn new(name: String, shape: Shape, header: usize, end: usize, lines: &[Line]) -> Self {
        let above = lines[..header].iter().rev();
        let above = above
            .take_while(|line| shape != Shape::Loose && matches!(line.role, Role::Comment | Role::Attribute));
        let span = header - above.count()..end.clamp(header, lines.len() - 1) + 1;
        Self { name, shape, header, span, own: Vec::new(), is_nested: false, is_inline_test: false }
    }
}

/// The parts of a file, with each line given to one.
pub(super) fn divide(text: &str, lines: &mut [Line], symbols: &[Symbol], syntax: Syntax) -> Vec<Part> {
    let mut parts = declared(symbols, lines);
    parts.sort_by_key(|part| Reverse(part.span.len()));
    let mut owners = vec![None; lines.len()];
    for (id, part) in parts.iter().enumerate() {
        owners[part.span.clone()].fill(Some(id));
    }
    if syntax != Syntax::Text {
        add_nested(text, lines, syntax, &mut parts, &mut owners);
    }
    for at in 0..lines.len() {
        let is_import = |line: usize| lines[line].role == Role::Import;
        let goes_on = |part: &Part| {
            let is_alike = is_import(part.header) == is_import(at) || lines[at].role == Role::Blank;
            part.shape == Shape::Loose && part.span.end == at && part.own.len() < LOOSE_LINES && is_alike
        };
        let owner = owners[at].unwrap_or_else(|| {
            match parts.last_mut().filter(|part| goes_on(part)) {
                Some(part) => part.span.end += 1,
                None => parts.push(Part::new(String::new(), Shape::Loose, at, at, lines)),
            }
            parts.len() - 1
        });
        lines[at].part = owner;
        parts[owner].own.extend((lines[at].role != Role::Blank).then_some(at));
    }
    parts
}

fn declared(symbols: &[Symbol], lines: &[Line]) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut pending = vec![("", symbols, false)];
    while let Some((owner, symbols, is_inline_test)) = pending.pop() {
        for symbol in symbols.iter().filter(|symbol| (1..=lines.len()).contains(&(symbol.line as usize))) {
            let shape = match symbol.kind {
                kind if kind.is_type() => Shape::Type,
                kind if kind.is_value() => Shape::Value,
                _ => Shape::Function,
            };
            let is_inline_test = is_inline_test || shape == Shape::Type && symbol.name == "tests";
            let (header, end) = (symbol.line as usize - 1, symbol.end_line.saturating_sub(1) as usize);
            parts.push(Part {
                is_inline_test,
                ..Part::new(qualified(owner, &symbol.name), shape, header, end, lines)
            });
            pending.push((&symbol.name, &symbol.members, is_inline_test));
        }
    }
    parts
}

fn add_nested(
    text: &str,
    lines: &[Line],
    syntax: Syntax,
    parts: &mut Vec<Part>,
    owners: &mut [Option<usize>],
) {
    let mut open_ends = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.role == Role::Statement) {
        let owner = owners[at].map(|id| &parts[id]);
        let opens_block =
            lines.get(at + 1).is_some_and(|next| next.indent > line.indent || next.role == Role::Closer);
        if !opens_block || owner.is_some_and(|owner| owner.header >= at) {
            continue;
        }
        let code = &text[line.bytes.clone()];
        let Some((name, opening)) = nested::opened_by(code) else { continue };
        let is_nested = owner.is_some_and(|owner| owner.shape == Shape::Function);
        let counts = match opening {
            Opening::Declared => true,
            Opening::Bare => !is_nested || syntax == Syntax::Script && code.ends_with('{'),
            // Inside a function, a callback is known by that function's name.
            Opening::Callback => !is_nested,
        };
        open_ends.retain(|&end| end > at);
        if !counts || open_ends.len() >= MAX_NESTING {
            continue;
        }
        let name = qualified(owner.map_or("", Part::own_name), &text::safe_line(name, MAX_NAME_CHARS));
        let part = Part::new(name, Shape::Function, at, nested::block_end(text, lines, at), lines);
        let part =
            Part { is_nested, is_inline_test: owner.is_some_and(|owner| owner.is_inline_test), ..part };
        let outer = owners[at];
        let inside = owners[part.span.clone()].iter_mut().filter(|owner| **owner == outer);
        inside.for_each(|owner| *owner = Some(parts.len()));
        open_ends.push(part.span.end);
        parts.push(part);
    }
}

fn qualified(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

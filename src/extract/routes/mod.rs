//! Finds a file's HTTP routes, and adds each to its outline as a symbol such as `POST /documents/:id`.
//!
//! `table` says how each framework declares them. `walk` goes over the tokens once, and `scopes` keeps the prefixes.

mod annotations;
mod call;
mod calls;
mod groups;
mod layouts;
mod proof;
mod rails;
mod rule;
mod scopes;
mod table;
mod values;
mod walk;

use std::ops::Range;

use self::{
    rule::Paths,
    table::FRAMEWORKS,
    walk::{Found, Handler, Walk},
};
use super::{Parsed, assemble::signature::RETURNS};
use crate::{
    language::{self, Language, pattern},
    lexer,
    model::{LineRange, Name, Outline, Reference, Relation, Role, Symbol, SymbolKind},
    text::{self, path},
};

/// A server in these stands in for another, and is no part of the project's own.
const TEST_FOLDERS: &str = "test tests spec __tests__ __mocks__ mocks e2e cypress testdata *.tests";
const MAX_ROUTES: usize = 5000;

/// A line from 1, and the bytes before something on it.
type Position = (u32, u32);

struct Route {
    name: String,
    lines: LineRange,
    /// Its name, and the line and column of that name's last part, where it is written.
    handler: Option<(Name, u32, Option<u32>)>,
    /// Where a handler without a name is written.
    body: Option<Range<Position>>,
    doc: String,
}

/// Adds the routes of the file at `file`, which was `parsed` as `language`.
pub(super) fn add(parsed: &mut Parsed, language: Language, file: &str, source: &str) {
    let is_script = language.family() == Language::TypeScript;
    let mut routes = if is_script { layouts::routes(file, source, parsed) } else { Vec::new() };
    let of_family = FRAMEWORKS.iter().filter(|framework| framework.family == language.family());
    let frameworks: Vec<_> = of_family.filter(|it| it.sign.is_in(source) || it.sign.is_in(file)).collect();
    if !frameworks.is_empty() && !path::parent(file).split('/').any(|it| pattern::fits(it, TEST_FOLDERS)) {
        let tokens = lexer::scan(language, file, source);
        for framework in frameworks {
            let walk = Walk::over(&tokens, framework);
            routes.extend(walk.found.iter().take(MAX_ROUTES).map(|found| complete(&walk, found)));
        }
    }
    if routes.is_empty() || language::is_test_name(path::name(file)) {
        return;
    }
    let outline = &mut parsed.outline;
    let tests = outline
        .symbols
        .iter()
        .find(|it| it.kind == SymbolKind::Module && matches!(&*it.name, "tests" | "test"));
    routes.retain(|route| !tests.is_some_and(|tests| tests.covers(route.lines.line)));
    routes.sort_by_key(|route| route.lines.line);
    let taken = take_references(outline, &routes);
    outline
        .symbols
        .extend(routes.into_iter().zip(taken).map(|(route, references)| symbol(route, references)));
    outline.symbols.sort_by_key(|symbol| symbol.line);
}

/// The route that was `found`, with the prefixes that are known once the `walk` has ended.
fn complete(walk: &Walk, found: &Found) -> Route {
    let tokens = walk.tokens;
    let position = |offset: usize| {
        let line = tokens.lines.of(offset);
        (line, (offset - tokens.lines.start(line).unwrap_or_default()) as u32)
    };
    let mut path = walk.scopes.full_path(found.scope, &found.path, walk.framework.paths);
    let (mut handler, mut body) = (None, None);
    match &found.handler {
        Handler::Named(name, offset) => {
            if let Some((class, method)) =
                name.split_once('.').filter(|_| walk.framework.paths == Paths::Templated)
            {
                path = path.replace("[controller]", class.trim_end_matches("Controller"));
                path = path.replace("[action]", method.trim_end_matches("Async"));
            }
            let (line, column) = position(*offset);
            handler = Some((name.clone(), line, Some(column)));
        }
        Handler::Inline(span) => {
            body = Some(position(tokens.bytes(span.start).start)..position(tokens.bytes(span.end - 1).end))
        }
        Handler::Unknown => {}
    }
    Route {
        name: format!("{} {}", found.verb, if path.is_empty() { "/" } else { &path }),
        lines: tokens.lines.range(tokens.bytes(found.first).start..tokens.bytes(found.last).end),
        handler,
        body,
        doc: text::first_sentence(&found.doc),
    }
}

/// For each of `routes`, the references in its inline handler, which the reader gave to whatever is around it.
fn take_references(outline: &mut Outline, routes: &[Route]) -> Vec<Vec<Reference>> {
    let mut bodies: Vec<_> =
        routes.iter().zip(0..).filter_map(|(route, at)| Some((route.body.clone()?, at))).collect();
    bodies.sort_by_key(|(body, _)| body.start);
    bodies.dedup_by_key(|(body, _)| body.start);
    let mut taken = vec![Vec::new(); routes.len()];
    let mut take = |references: &mut Vec<Reference>| {
        references.retain(|reference| {
            let position = (reference.line, reference.column);
            let before = bodies[..bodies.partition_point(|(body, _)| body.start <= position)].last();
            let around = before.filter(|(body, _)| body.contains(&position));
            if let Some(&(_, at)) = around {
                taken[at].push(reference.clone());
            }
            around.is_none()
        });
    };
    take(&mut outline.references);
    outline.for_each_symbol(|symbol| take(&mut symbol.references));
    taken
}

fn symbol(route: Route, mut references: Vec<Reference>) -> Symbol {
    let signature = route.handler.as_ref().map(|(name, ..)| [RETURNS, name].concat()).unwrap_or_default();
    if let Some((name, line, Some(column))) = route.handler {
        references.push(Reference { name, role: Role::Value, relation: Relation::Used, line, column });
    }
    Symbol {
        name: route.name.into(),
        kind: SymbolKind::Route,
        signature,
        doc: route.doc,
        line: route.lines.line,
        end_line: route.lines.end_line,
        exported: true,
        references,
        ..Symbol::default()
    }
}

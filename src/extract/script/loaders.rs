//! Modules that a file loads without a plain import: by pattern, as a mock, or through a directive.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{
    Reader,
    modules::{argument, literal},
    signature::dotted,
};
use crate::model::Import;

/// The methods of `jest` and `vi` that take a module's path.
const MOCKERS: [&str; 9] = [
    "mock",
    "doMock",
    "unmock",
    "unstable_mockModule",
    "requireActual",
    "requireMock",
    "createMockFromModule",
    "importActual",
    "importMock",
];
const MAX_JOINED_PARTS: usize = 16;

impl<'a> Reader<'a> {
    /// Records what `call` loads, if it is a mock, `import.meta.glob`, `require.context` or a computed `require`.
    pub(super) fn read_loader(&mut self, call: &CallExpression<'a>) {
        let Some(first) = argument(call, 0) else { return };
        let Expression::StaticMemberExpression(callee) = &call.callee else {
            if call.callee.is_specific_id("require") {
                self.read_computed_import(call.span, first);
            }
            return;
        };
        match (&callee.object, callee.property.name.as_str()) {
            (Expression::ImportMeta(_), "glob" | "globEager") => {
                let patterns = match first {
                    Expression::ArrayExpression(list) => {
                        list.elements.iter().filter_map(|it| literal(it.as_expression()?)).collect()
                    }
                    _ => Vec::from_iter(literal(first)),
                };
                patterns.into_iter().for_each(|pattern| self.import_pattern(call.span, pattern));
            }
            (object, "context") if object.is_specific_id("require") => {
                let Some(folder) = literal(first) else { return };
                let is_flat = matches!(argument(call, 1), Some(Expression::BooleanLiteral(it)) if !it.value);
                let ending = match argument(call, 2) {
                    Some(Expression::RegExpLiteral(filter)) => ending_of(self.source.slice(filter.span)),
                    _ => Some(String::new()),
                };
                let folders = if is_flat { "/" } else { "/**/" };
                if let Some(ending) = ending {
                    self.import_pattern(
                        call.span,
                        &[folder.trim_end_matches('/'), folders, "*", &ending].concat(),
                    );
                }
            }
            (object, method) if MOCKERS.contains(&method) => {
                let is_runner = dotted(object).is_some_and(|name| name == "jest" || name == "vi");
                if let Some(source) = literal(first).filter(|_| is_runner) {
                    self.import(call.span, source, None, &[]);
                }
            }
            _ => {}
        }
    }

    /// Records the import of a template or a sum of strings as a pattern, with `*` for each computed part.
    pub(super) fn read_computed_import(&mut self, span: Span, mut source: &Expression<'a>) {
        let spell = |part: &Expression<'a>| match part {
            Expression::TemplateLiteral(template) => {
                template.quasis.iter().map(|it| it.value.raw.as_str()).collect::<Vec<_>>().join("*")
            }
            _ => literal(part).unwrap_or("*").to_owned(),
        };
        let mut pattern = String::new();
        for _ in 0..MAX_JOINED_PARTS {
            let Expression::BinaryExpression(sum) = source else { break };
            pattern.insert_str(0, &spell(&sum.right));
            source = &sum.left;
        }
        pattern.insert_str(0, &spell(source));
        // With no folder of its own to look in, it could be anything.
        let folder = pattern.split_once('*').and_then(|(start, _)| start.rsplit_once('/')).map(|it| it.0);
        if folder.is_some_and(|folder| !folder.is_empty() && !folder.ends_with("..")) {
            self.import_pattern(span, &pattern.replace("**", "*"));
        }
    }

    /// Records each `/// <reference path="…" />`, which only comments may precede.
    pub(super) fn read_directives(&mut self, program: &Program) {
        let code_start = program.body.first().map_or(u32::MAX, |it| it.span().start);
        for comment in program.comments.iter().take_while(|it| it.span.start < code_start) {
            let directive = self.source.slice(comment.span).strip_prefix("///").map(str::trim_start);
            let attribute =
                directive.and_then(|it| it.strip_prefix("<reference")?.trim_start().strip_prefix("path"));
            if let Some(file) = attribute.and_then(|it| it.split(['"', '\'']).nth(1)) {
                let start = if file.starts_with("./") || file.starts_with("../") { "" } else { "./" };
                self.import(comment.span, &[start, file].concat(), None, &[]);
            }
        }
    }

    fn import_pattern(&mut self, span: Span, pattern: &str) {
        let line = self.source.line(span);
        self.imports.push(Import { source: pattern.into(), line, is_pattern: true, ..Import::default() });
    }
}

/// The pattern for the endings that a filter such as `/\.(js|vue)$/` lets through. `None` if it is less plain.
fn ending_of(filter: &str) -> Option<String> {
    let ending = filter.rsplit_once("$/")?.0;
    let ending = ending.rsplit(['*', '+', '/']).next()?.replace("\\.", ".");
    let ending = ending.replace("sx?", "s*").replace('(', "{").replace(')', "}").replace('|', ",");
    ending.chars().all(|c| c.is_alphanumeric() || "._-{,}*".contains(c)).then_some(ending)
}

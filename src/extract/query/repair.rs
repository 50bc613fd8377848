//! Ways round the grammars' gaps. A rewrite keeps the text's length, so positions in the tree hold for the source.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

use super::marks::{Declaration, Mark, Role, Shape};
use crate::model::SymbolKind;

/// A class's name, then the line break and comments before a primary constructor on a line of its own.
static DETACHED_CONSTRUCTOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u:\b)class [A-Za-z0-9_]+(?:<[^\n{]*>)?((?:[ \t]*(?://[^\n]*)?\n)+)[ \t]*(?:@?[A-Za-z]+[ \n]+)*constructor")
        .expect("the pattern is valid")
});

static GETTER_ANNOTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(@[A-Za-z0-9_.]+(?:\([^\n)]*\))?)[ \t\n]+get\(\)").expect("the pattern is valid")
});

/// Kotlin's grammar loses a whole class whose constructor starts a line, whose getter is annotated, or whose
/// body is on one line.
pub(super) fn kotlin(source: &str) -> Cow<'_, str> {
    // After an annotation, a bodiless `annotation class Name` would pass for an infix call.
    let mut bytes = source.replace("annotation class ", "           class ").into_bytes();
    let found = DETACHED_CONSTRUCTOR.captures_iter(source).chain(GETTER_ANNOTATION.captures_iter(source));
    for obstacle in found.filter_map(|found| found.get(1)) {
        bytes[obstacle.range()].fill(b' ');
    }
    let mut end = 0;
    for line in source.split_inclusive('\n') {
        end += line.len();
        let Some(body) = line.trim_end().strip_suffix(" }") else { continue };
        let Some((head, members)) = body.split_once('{') else { continue };
        let declares_type = head.split(' ').any(|word| matches!(word, "class" | "object" | "interface"));
        if declares_type && !members.trim().is_empty() && !members.ends_with([';', ',']) {
            bytes[end - line.len() + body.len()] = b';';
        }
    }
    String::from_utf8(bytes).map_or(source.into(), Cow::Owned)
}

/// One odd expansion or pattern makes Bash's grammar lose the functions around it, so they are found by layout:
/// from `name()` to the next closing brace that is indented no further.
pub(super) fn bash_functions(source: &str, marks: &mut Vec<Mark>) {
    const FUNCTION: Shape = Shape::Symbol(SymbolKind::Function);
    marks.retain(|mark| !matches!(&mark.role, Role::Declaration(found) if found.shape == FUNCTION));
    let mut open = None;
    let mut end = 0;
    for line in source.split_inclusive('\n') {
        end += line.len();
        let text = line.trim_start();
        let (start, indent) = (end - text.len(), line.len() - text.len());
        let head = text.strip_prefix("function ").unwrap_or(text);
        let rest = head.trim_start_matches(|c: char| c.is_alphanumeric() || "_-:.".contains(c));
        let opens = rest.trim_start().starts_with("()")
            || head.len() < text.len() && rest.trim_start().starts_with('{');
        let is_head =
            opens && rest.len() < head.len() && open.as_ref().is_none_or(|(_, outer, _)| indent <= *outer);
        if is_head {
            open = Some((start, indent, end - head.len()..end - rest.len()));
        }
        let closes = |outer: usize| {
            if is_head {
                text.trim_end().ends_with('}')
            } else {
                indent <= outer && text.starts_with(['}', ')'])
            }
        };
        if let Some((start, _, name)) = open.take_if(|(_, outer, _)| closes(*outer)) {
            marks.push(Declaration::new(FUNCTION, name, None).over(start..end));
        }
    }
}

//! Runs oxc, and saves what it can of a file that oxc gives up on.

use std::{cell::RefCell, ops::Range, sync::LazyLock};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;
use regex::bytes::Regex;

use super::Parsed;
use crate::{lexer::Lines, model::Flaw};

/// An arena that grew past this is not kept for the next file.
const MAX_KEPT_ARENA_BYTES: usize = 8 << 20;
/// Broken statements after this many are left out whole.
const MAX_MENDED: usize = 50;

/// A letter at the left margin, or else a comment or a literal, inside which such a letter starts no statement.
/// It is rough, and is used only on files that do not parse.
static MARGIN_OR_LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"^[A-Za-z]",
        r"//.*",
        r"/\*(?s:.*?)\*/",
        r"`(?s:[^`\\]|\\.)*`",
        r#""(?:[^"\\\n]|\\.)*""#,
        r"'(?:[^'\\\n]|\\.)*'",
        r"[(\[=,:!&|?] */(?:[^/*\\\n]|\\.)(?:[^/\\\n]|\\.)*/",
    ];
    Regex::new(&format!("(?m-u){}", patterns.join("|"))).expect("the patterns are valid")
});

thread_local! {
    static ARENA: RefCell<Allocator> = RefCell::default();
}

/// How parsing went.
pub(super) enum Outcome {
    Clean(Parsed),
    /// There were errors, and these byte ranges had to be left out, whole or in part.
    Flawed(Parsed, Vec<Range<usize>>),
    /// oxc could not take the text.
    Refused,
}

type Read = for<'a> fn(&'a Program<'a>) -> Parsed;

/// Parses `text` and hands the program to `read`.
pub(super) fn parse(text: &str, dialect: SourceType, read: Read) -> Outcome {
    let mut arena = ARENA.take();
    // JavaScript that does not parse often has Flow's types, which are close to TypeScript's.
    let typed = dialect.with_typescript(true);
    let outcome = read_whole(&mut arena, text, dialect, read)
        .or_else(|| dialect.is_javascript().then(|| read_whole(&mut arena, text, typed, read))?)
        .or_else(|| read_around_errors(&mut arena, text, typed, read));
    if arena.capacity() <= MAX_KEPT_ARENA_BYTES {
        ARENA.set(arena);
    }
    outcome.unwrap_or(Outcome::Refused)
}

/// Spaces in place of `text`, with its line breaks, so that all positions stay true.
pub(super) fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })
}

fn read_whole(arena: &mut Allocator, text: &str, dialect: SourceType, read: Read) -> Option<Outcome> {
    let result = run(arena, text, dialect);
    let mut parsed = (!result.panicked).then(|| read(&result.program))?;
    if !result.diagnostics.has_errors() {
        return Some(Outcome::Clean(parsed));
    }
    let lines = Lines::new(text);
    let places = result.diagnostics.iter().filter_map(|error| error.labels.iter().last());
    let losses = places.map(|place| place.offset() as usize).map(|at| lines.loss(Flaw::SyntaxError, at..at));
    parsed.outline.losses.splice(..0, losses);
    Some(Outcome::Flawed(parsed, Vec::new()))
}

/// Tries each top-level statement alone, then reads the file without those that fail.
fn read_around_errors(arena: &mut Allocator, text: &str, dialect: SourceType, read: Read) -> Option<Outcome> {
    let mut repaired = String::with_capacity(text.len());
    let mut gaps = Vec::new();
    for end in statement_starts(text).chain([text.len()]) {
        let range = repaired.len()..end;
        let statement = &text[range.clone()];
        let Some(error_at) = fatal_error(arena, statement, dialect) else {
            repaired.push_str(statement);
            continue;
        };
        let parses = |text: &String| fatal_error(arena, text, dialect).is_none();
        let mended = (gaps.len() < MAX_MENDED).then(|| mendings(statement, error_at).find(parses)).flatten();
        // The semicolon keeps the neighbours from running together.
        repaired
            .push_str(&mended.unwrap_or_else(|| blank(statement).collect::<String>().replacen(' ', ";", 1)));
        gaps.push(range);
    }
    let result = run(arena, &repaired, dialect);
    (!result.panicked).then(|| Outcome::Flawed(read(&result.program), gaps))
}

/// Where the lines that seem to begin a top-level statement start, the first line aside.
fn statement_starts(text: &str) -> impl Iterator<Item = usize> {
    let starts = MARGIN_OR_LITERAL.find_iter(text.as_bytes()).map(|token| token.start());
    starts.filter(|&at| at > 0 && text.as_bytes()[at].is_ascii_alphabetic())
}

/// `statement` without the line of its error or the line before, and then without its body.
fn mendings(statement: &str, error_at: usize) -> impl Iterator<Item = String> {
    let line_around = |at: usize| {
        let (before, after) = statement.split_at_checked(at)?;
        Some(before.rfind('\n')?..at + after.find('\n').unwrap_or(after.len()))
    };
    let without = |range: Range<usize>| {
        let spaces: String = blank(&statement[range.clone()]).collect();
        [&statement[..range.start], &spaces, &statement[range.end..]].concat()
    };
    let line = line_around(error_at);
    let line_before = line.as_ref().and_then(|line| line_around(line.start));
    let head_alone = statement.find("{\n").map(|at| {
        let (head, body) = statement.split_at(at);
        [head, &blank(body).collect::<String>().replacen(' ', "{", 1).replacen(' ', "}", 1)].concat()
    });
    line.into_iter().chain(line_before).map(without).chain(head_alone)
}

/// Where oxc gives up on `text`, if it does.
fn fatal_error(arena: &mut Allocator, text: &str, dialect: SourceType) -> Option<usize> {
    let result = run(arena, text, dialect);
    let labels = result.diagnostics.last().into_iter().flat_map(|error| &error.labels);
    result.panicked.then(|| labels.map(|label| label.offset() as usize).max().unwrap_or_default())
}

fn run<'a>(arena: &'a mut Allocator, text: &'a str, dialect: SourceType) -> ParserReturn<'a> {
    arena.reset();
    let options = ParseOptions {
        allow_return_outside_function: true,
        allow_v8_intrinsics: true,
        preserve_parens: false,
        enable_ident_hashes: false,
        ..ParseOptions::default()
    };
    Parser::new(arena, text, dialect).with_options(options).parse()
}

//! The text around the syntax tree: line numbers, doc comments and the spelling of types.

use oxc_ast::ast::{Comment, Declaration, ExportDefaultDeclarationKind, Program, Statement};
use oxc_span::{GetSpan, Span};

use crate::{
    model::{Symbol, SymbolKind},
    text,
};

/// Longer types are cut; a signature is shortened further on.
pub(super) const MAX_SIGNATURE_BYTES: usize = 400;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Tool directives may stand between a doc comment and its declaration.
const MAX_COMMENTS_TRIED: usize = 3;
const FILE_TAGS: [&str; 5] = ["@file", "@module", "@overview", "@packageDocumentation", "@license"];

/// Turns byte positions into line numbers.
pub(super) struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect())
    }

    /// The line that holds `position`, from 1.
    pub fn of(&self, position: u32) -> u32 {
        self.0.partition_point(|&line_break| line_break < position) as u32 + 1
    }
}

/// A program's text.
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub lines: Lines,
    comments: &'a [Comment],
    /// Comments that end before this are about the file.
    header_end: u32,
}

impl<'a> Source<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let text = program.source_text;
        Self { text, lines: Lines::new(text), comments: &program.comments, header_end: 0 }
    }

    /// The file's own doc, which is then no declaration's.
    pub fn take_file_doc(&mut self, program: &Program) -> String {
        let first = program.body.first();
        let code_start = first.map_or(self.text.len() as u32, |statement| full_span(statement).start);
        let mut end = self.comments.partition_point(|comment| comment.span.end <= code_start);
        let mut blocks = Vec::new();
        while end > 0 {
            let (start, span) = self.block_ending_at(end - 1);
            blocks.push(span);
            end = start;
        }
        let is_tagged = |span: Span| FILE_TAGS.iter().any(|tag| self.slice(span).contains(tag));
        let attached = blocks.first().filter(|&&span| {
            // `// the router` above an import is about that import.
            let is_remark =
                || self.slice(span).starts_with("//") && self.slice(span).split(' ').nth(5).is_none();
            !is_tagged(span)
                && self.line_breaks(span.end, code_start) < 2
                && first.is_some_and(|it| self.declares(it) || is_remark())
        });
        let own = &blocks[usize::from(attached.is_some())..];
        self.header_end = own.first().map_or(0, |span| span.end);
        // What follows a bare `@module` is the description.
        let sentence = |&span| text::first_sentence(&self.slice(span).replacen("@module\n", "\n", 1));
        own.iter().rev().map(sentence).find(|it| !it.is_empty() && !is_boilerplate(it)).unwrap_or_default()
    }

    /// A symbol whose name starts at `name_at`, with the doc comment that stands before `whole`.
    pub fn symbol(&self, name: &str, kind: SymbolKind, name_at: u32, whole: Span) -> Symbol {
        Symbol {
            name: name.into(),
            kind,
            doc: self.doc_before(whole.start),
            line: self.lines.of(name_at),
            end_line: self.lines.of(whole.end.saturating_sub(1)),
            ..Symbol::default()
        }
    }

    /// Appends the type at `span` on one line, without comments and without literals that are more than words.
    pub fn write_type(&self, output: &mut String, span: Span) {
        let start = output.len();
        self.write_words(output, span);
        if output[start..].contains(QUOTES) {
            let written = output.split_off(start);
            write_plain_literals(output, &written);
        }
    }

    fn write_words(&self, output: &mut String, span: Span) {
        let after = &self.comments[self.comments.partition_point(|it| it.span.start < span.start)..];
        let comments = after.iter().map(|it| it.span).take_while(|it| it.end <= span.end);
        let (mut at, type_start) = (span.start, output.len());
        for comment in comments.chain([Span::empty(span.end)]) {
            let mut gap = "";
            for line in self.slice(Span::new(at, comment.start)).split('\n') {
                for word in line.split_ascii_whitespace() {
                    let is_first = output.len() == type_start;
                    if output.len() > MAX_SIGNATURE_BYTES {
                        return;
                    } else if is_first && word == "|" {
                        continue;
                    } else if !is_first {
                        separate(output, word, gap);
                    }
                    // A function type may spell out a default value.
                    let default = word.match_indices('=').find(|&(at, _)| !word[at..].starts_with("=>"));
                    if let Some((at, _)) = default {
                        return output.extend([&word[..at], "…"]);
                    }
                    output.push_str(word);
                    gap = " ";
                }
                gap = "\n";
            }
            at = comment.end;
        }
    }

    pub fn slice(&self, span: Span) -> &'a str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn doc_before(&self, mut position: u32) -> String {
        let mut end = self.comments.partition_point(|comment| comment.span.end <= position);
        for _ in 0..MAX_COMMENTS_TRIED {
            let Some(comment) = end.checked_sub(1).map(|last| self.comments[last]) else { break };
            let allowed_breaks = if comment.is_jsdoc() { 2 } else { 1 };
            if comment.span.end <= self.header_end
                || self.line_breaks(comment.span.end, position) > allowed_breaks
                || !comment.preceded_by_newline() && comment.followed_by_newline()
            {
                break;
            }
            let (start, span) = self.block_ending_at(end - 1);
            let sentence = text::first_sentence(self.slice(span));
            if comment.is_jsdoc() || !sentence.is_empty() {
                return if is_boilerplate(&sentence) { String::new() } else { sentence };
            }
            (end, position) = (start, span.start);
        }
        String::new()
    }

    /// The first comment and the span of the run of line comments, or the block comment, that ends with `last`.
    fn block_ending_at(&self, last: usize) -> (usize, Span) {
        let continues = |pair: &&[Comment]| {
            pair.iter().all(|it| it.is_line() && it.preceded_by_newline())
                && self.line_breaks(pair[0].span.end, pair[1].span.start) == 1
        };
        let first = last - self.comments[..=last].windows(2).rev().take_while(continues).count();
        (first, self.comments[first].span.merge(self.comments[last].span))
    }

    /// The number of line breaks between two positions; the greatest number if code lies between them.
    fn line_breaks(&self, start: u32, end: u32) -> usize {
        let between = self.slice(Span::new(start, end));
        if between.trim_ascii_end().is_empty() { between.matches('\n').count() } else { usize::MAX }
    }

    /// Whether a comment on top of `statement` is about it alone.
    fn declares(&self, statement: &Statement) -> bool {
        match statement {
            Statement::ExportDeclaration(_) | Statement::ExportDefaultDeclaration(_) => true,
            Statement::TSImportEqualsDeclaration(_) => false,
            Statement::VariableDeclaration(it) => {
                let value = it.declarations.first().and_then(|declarator| declarator.init.as_ref());
                value
                    .is_none_or(|value| value.is_function() || !self.slice(value.span()).contains("require("))
            }
            Statement::ExpressionStatement(it) => it.expression.is_assignment(),
            _ => statement.is_declaration(),
        }
    }
}

/// The span of `statement` with the decorators that stand before its `export`.
pub(super) fn full_span(statement: &Statement) -> Span {
    let class = match statement {
        Statement::ExportDeclaration(it) if let Declaration::ClassDeclaration(class) = &it.declaration => {
            class
        }
        Statement::ExportDefaultDeclaration(it)
            if let ExportDefaultDeclarationKind::ClassDeclaration(class) = &it.declaration =>
        {
            class
        }
        _ => return statement.span(),
    };
    class.decorators.first().map_or(statement.span(), |first| first.span.merge(statement.span()))
}

/// Copies `written`, with `…` for the text of each string that could be a credential.
fn write_plain_literals(output: &mut String, mut written: &str) {
    while let Some(at) = written.find(QUOTES) {
        let (before, rest) = written.split_at(at + 1);
        let quote = &before[at..];
        let is_end = |&(end, _): &(usize, &str)| !rest[..end].ends_with('\\');
        let end = rest.match_indices(quote).find(is_end).map_or(rest.len(), |(end, _)| end);
        let is_shown = text::is_plain(&rest[..end])
            || before[..at].ends_with("import(")
            || quote == "`" && rest[..end].contains("${");
        output.extend([before, if is_shown { &rest[..end] } else { "…" }, quote]);
        written = rest.get(end + 1..).unwrap_or_default();
    }
    output.push_str(written);
}

/// Adds what belongs between `output` and the next `word` of a type, which `gap` divided in the source.
fn separate(output: &mut String, word: &str, gap: &str) {
    if word.starts_with([')', ']', '>', '}']) && output.ends_with([',', ';']) {
        output.pop();
    }
    if output.ends_with(['(', '[', '<']) || word.starts_with([')', ']', '>', ',', ';']) {
        return;
    }
    // The members of an object type may be divided by line breaks alone.
    let ends_member = output.ends_with(|c: char| c.is_alphanumeric() || ")]}\"'".contains(c))
        || output.ends_with('>') && !output.ends_with("=>");
    let starts_member = word.starts_with(char::is_alphabetic) && word != "extends";
    output.push_str(if gap == "\n" && ends_member && starts_member { ", " } else { " " });
}

/// Headings that old Node modules put above their first lines.
fn is_boilerplate(sentence: &str) -> bool {
    let sentence = sentence.trim_end_matches('.');
    [
        "module dependencies",
        "module exports",
        "module variables",
        "dependencies",
        "imports",
        "requirements",
        "exports",
    ]
    .iter()
    .any(|heading| sentence.eq_ignore_ascii_case(heading))
}

//! The text around the syntax tree: lines, doc comments and the spelling of types.

use std::ops::Range;

use oxc_ast::ast::{Declaration, ExportDefaultDeclarationKind, Program, Statement};
use oxc_span::{GetSpan, Span};

use crate::{
    extract::assemble::{
        docs::{self, Comments, Style},
        signature::{MAX_BYTES, WITH_ANGLES},
    },
    lexer::Lines,
    model::{Name, Reference, Relation, Role, Symbol, SymbolKind},
    text,
};

const QUOTES: [char; 3] = ['"', '\'', '`'];
const FILE_TAGS: [&str; 5] = ["@file", "@module", "@overview", "@packageDocumentation", "@license"];

static DOC_STYLE: Style =
    Style { joins_block_comments: false, allows_words_between: false, has_doc_blocks: true, runs_tried: 3 };

/// A program's text.
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub lines: Lines,
    pub comments: Vec<Range<usize>>,
    /// How many of the comments are about the file.
    header_comments: usize,
}

impl<'a> Source<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let text = program.source_text;
        let comments = program.comments.iter().map(|comment| bytes(comment.span)).collect();
        Self { text, lines: Lines::new(text), comments, header_comments: 0 }
    }

    /// The file's own doc, which is then no declaration's.
    pub fn take_file_doc(&mut self, program: &Program) -> String {
        let first = program.body.first();
        let code_start = first.map_or(self.text.len(), |statement| full_span(statement).start as usize);
        let mut runs: Vec<_> = self.free_comments().before(code_start).runs().collect();
        runs.pop_if(|last| {
            let comment = &self.text[last.clone()];
            // `// the router` above an import is about that import.
            let is_remark = || comment.starts_with("//") && comment.split(' ').nth(5).is_none();
            !FILE_TAGS.iter().any(|tag| comment.contains(tag))
                && docs::is_blank(&self.text[last.end..code_start], 1)
                && first.is_some_and(|it| self.declares(it) || is_remark())
        });
        self.header_comments =
            self.free_comments().before(runs.last().map_or(0, |last| last.end)).ranges.len();
        // What follows a bare `@module` is the description.
        let sentence =
            |run: Range<usize>| text::first_sentence(&self.text[run].replacen("@module\n", "\n", 1));
        runs.into_iter().map(sentence).find(|it| !it.is_empty() && !is_boilerplate(it)).unwrap_or_default()
    }

    /// The line on which `span` starts.
    pub fn line(&self, span: Span) -> u32 {
        self.lines.of(span.start as usize)
    }

    /// A reference to `name`, whose last part ends where `span` does.
    pub fn reference(&self, name: Name, role: Role, relation: Relation, span: Span) -> Reference {
        self.lines.reference(name, role, relation, span.end as usize)
    }

    /// A symbol whose name starts at `name_at`, with the doc comment that stands before `whole`.
    pub fn symbol(&self, name: &str, kind: SymbolKind, name_at: u32, whole: Span) -> Symbol {
        let doc = self.free_comments().doc_above(whole.start as usize);
        Symbol {
            name: name.into(),
            kind,
            doc: if is_boilerplate(&doc) { String::new() } else { doc },
            line: self.lines.of(name_at as usize),
            end_line: self.lines.of(whole.end.saturating_sub(1) as usize),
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
        let span = bytes(span);
        let after = &self.comments[self.comments.partition_point(|it| it.start < span.start)..];
        let comments = after.iter().take_while(|it| it.end <= span.end).cloned();
        let (mut at, type_start) = (span.start, output.len());
        for comment in comments.chain(std::iter::once(span.end..span.end)) {
            let mut follows_break = false;
            for line in self.text.get(at..comment.start).unwrap_or_default().split('\n') {
                for word in line.split_ascii_whitespace() {
                    let is_first = output.len() == type_start;
                    if output.len() > MAX_BYTES {
                        return;
                    } else if is_first && word == "|" {
                        continue;
                    } else if !is_first {
                        separate_members(output, word, follows_break);
                    }
                    // A function type may spell out a default value.
                    let default = word.match_indices('=').find(|&(at, _)| !word[at..].starts_with("=>"));
                    WITH_ANGLES.append(output, &word[..default.map_or(word.len(), |(at, _)| at)], !is_first);
                    if default.is_some() {
                        return output.push('…');
                    }
                    follows_break = false;
                }
                follows_break = true;
            }
            at = comment.end;
        }
    }

    pub fn slice(&self, span: Span) -> &'a str {
        self.text.get(bytes(span)).unwrap_or_default()
    }

    /// The comments that are not about the file.
    fn free_comments(&self) -> Comments<'_> {
        Comments { source: self.text, ranges: &self.comments[self.header_comments..], style: &DOC_STYLE }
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

/// `span` as offsets.
pub(super) fn bytes(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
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

/// The members of an object type may be divided by line breaks alone, and the last may have a `;`.
fn separate_members(output: &mut String, word: &str, follows_break: bool) {
    if word.starts_with([')', ']', '>', '}']) && output.ends_with(';') {
        output.pop();
    }
    let ends_member = output.ends_with(|c: char| c.is_alphanumeric() || ")]}\"'".contains(c))
        || output.ends_with('>') && !output.ends_with("=>");
    let starts_member = word.starts_with(char::is_alphabetic) && word != "extends";
    if follows_break && ends_member && starts_member {
        output.push(',');
    }
}

/// Headings that old Node modules put above their first lines.
fn is_boilerplate(sentence: &str) -> bool {
    #[rustfmt::skip]
    const HEADINGS: [&str; 7] = [
        "module dependencies", "module exports", "module variables", "dependencies", "imports", "requirements",
        "exports",
    ];
    let sentence = sentence.trim_end_matches('.');
    HEADINGS.iter().any(|heading| sentence.eq_ignore_ascii_case(heading))
}

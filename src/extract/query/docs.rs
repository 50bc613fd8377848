//! Keeps track of the comments as the marks go by, and finds the file's own.

use std::ops::Range;

use crate::{
    extract::assemble::docs::{Comments, Style},
    language::Language,
    text,
};

/// A file's own doc comes after a licence and a few pragmas at most.
const MAX_HEADER_BLOCKS: usize = 5;

/// A declaration's mark may start after `export default` or `typedef`.
static STYLE: Style =
    Style { joins_block_comments: false, allows_words_between: true, has_doc_blocks: false, runs_tried: 1 };

/// Marks of a sentence that is about a tool, the licence or the authors.
const ASIDES: [&str; 15] = [
    "ReSharper ",
    "ktlint-",
    "NOLINT",
    "IWYU ",
    "noinspection ",
    "(c) ",
    "(C) ",
    "@",
    " license",
    " License",
    "GPL",
    "Inspired by",
    "Based on ",
    "Maintained ",
    "funded by",
];

/// What some languages' doc tools want ahead of a description.
const LEADS: [&str; 7] = ["#'", "| ", "^ ", ".SYNOPSIS", "@notice", "@dev", "@abstract"];

/// The comments seen so far, fed in source order.
pub(super) struct Docs<'s> {
    source: &'s str,
    language: Language,
    comments: Vec<Range<usize>>,
    /// The strings that are docs, and whether the latest still awaits its declaration.
    strings: Vec<Range<usize>>,
    is_string_pending: bool,
    /// How many of them lie before the latest declaration that took a doc.
    taken: usize,
    /// What stands between the latest comment and the declaration that it is about.
    prefix: Range<usize>,
    /// The runs ahead of all code, once that has begun.
    header: Option<Vec<Range<usize>>>,
}

impl<'s> Docs<'s> {
    pub fn new(source: &'s str, language: Language) -> Self {
        Self {
            source,
            language,
            comments: Vec::new(),
            strings: Vec::new(),
            is_string_pending: false,
            taken: 0,
            prefix: 0..0,
            header: None,
        }
    }

    pub fn add_comment(&mut self, range: Range<usize>) {
        self.comments.push(range);
    }

    /// Keeps the string in `range` for the next declaration.
    pub fn add_string(&mut self, range: Range<usize>) {
        self.strings.push(range);
        self.is_string_pending = true;
    }

    /// The doc that the string or the comment in `range` holds.
    pub fn of_string(&mut self, range: Range<usize>) -> String {
        self.strings.push(range.clone());
        self.string_sentence(range)
    }

    /// The bytes of every comment and doc string, in order.
    pub fn into_ranges(mut self) -> Vec<Range<usize>> {
        self.comments.append(&mut self.strings);
        self.comments.sort_by_key(|range| range.start);
        self.comments.dedup();
        self.comments
    }

    /// Lets the latest comment reach across `range`.
    pub fn add_prefix(&mut self, range: Range<usize>) {
        self.prefix = self.prefix_before(range.start).unwrap_or(range.start)..range.end;
    }

    /// Notes that code has begun, so later comments are not about the file.
    pub fn end_header(&mut self) {
        if self.header.is_none() {
            // An indented comment is inside something, such as the array that a PHP config file returns.
            let is_indented = |run: &Range<usize>| {
                let before = &self.source[..run.start];
                before.ends_with([' ', '\t']) && !before.trim_end_matches([' ', '\t']).ends_with("<?php")
            };
            let free = self.free();
            self.header =
                Some(free.runs().filter(|run| free.starts_line(run) && !is_indented(run)).collect());
        }
    }

    /// The doc of the declaration of `name` that starts at `start`.
    pub fn take(&mut self, start: usize, name: &str) -> String {
        self.end_header();
        if let Some(string) = self.strings.last().filter(|_| std::mem::take(&mut self.is_string_pending)) {
            return self.string_sentence(string.clone());
        }
        let free = self.free();
        let Some(run) = free.run_above(start).or_else(|| free.run_above(self.prefix_before(start)?)) else {
            return String::new();
        };
        self.taken = self.comments.len();
        if let Some(header) = &mut self.header {
            header.pop_if(|last| last.start == run.start);
        }
        without_name(self.sentence(&self.source[run]), name)
    }

    /// The file's own doc.
    pub fn of_file(&mut self) -> String {
        self.end_header();
        let blocks =
            self.header.iter().flatten().take(MAX_HEADER_BLOCKS).map(|run| &self.source[run.clone()]);
        // An IDE's template holds the names of the file, the project and the author, and nothing else.
        let described =
            blocks.filter(|block| !block.contains("Created by ")).map(|block| self.sentence(block));
        described
            .into_iter()
            .find(|sentence| describes_file(sentence))
            .map(without_file_name)
            .unwrap_or_default()
    }

    fn sentence(&self, comment: &str) -> String {
        let row = self.language.row();
        let bare = row.comments.without_unusual_marks(comment);
        let sentence =
            match self.language == Language::Haskell || LEADS.iter().any(|lead| bare.contains(lead)) {
                true => text::first_sentence(&bare.lines().map(without_lead).collect::<Vec<_>>().join("\n")),
                false => text::first_sentence(&bare),
            };
        // Among data, a comment is often a row or a setting that was switched off.
        let may_hold_value = row.holds_values
            && (sentence.contains(['"', '='])
                || sentence.matches('\'').count() > 1
                || !text::is_plain(&sentence));
        if may_hold_value { String::new() } else { sentence }
    }

    fn string_sentence(&self, range: Range<usize>) -> String {
        let text = &self.source[range];
        let Some(quoted) = text.trim_start_matches(|c: char| c == '~' || c.is_alphabetic()).strip_prefix('"')
        else {
            return self.sentence(text);
        };
        // Julia's docs open with the call, indented as code is.
        let lines = quoted.trim_matches('"').lines();
        let is_julia = self.language == Language::Julia;
        let prose = lines.skip_while(|line| is_julia && (line.is_empty() || line.starts_with("    ")));
        self.sentence(&prose.collect::<Vec<_>>().join("\n"))
    }

    /// The comments that no declaration has taken.
    fn free(&self) -> Comments<'_> {
        Comments { source: self.source, ranges: &self.comments[self.taken..], style: &STYLE }
    }

    /// The start of the prefix that leads up to `start`.
    fn prefix_before(&self, start: usize) -> Option<usize> {
        let gap = self.source.get(self.prefix.end..start)?;
        self.free().bridges(gap, 1).then_some(self.prefix.start)
    }
}

/// `line` without one of the [`LEADS`]. PowerShell's other headings end a paragraph, as do Haddock's other fields.
fn without_lead(line: &str) -> &str {
    let text = line.trim_start_matches([' ', '\t', '/', '*']);
    match text.split_once(':').map(|(field, value)| (field.trim(), value)) {
        Some(("Description", value)) => return value,
        Some(("Module" | "Copyright" | "License" | "Maintainer" | "Stability" | "Portability", _)) => {
            return "";
        }
        _ => {}
    }
    let is_heading = || text.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    LEADS
        .iter()
        .find_map(|lead| text.strip_prefix(lead))
        .unwrap_or_else(|| if is_heading() { "" } else { line })
}

/// Whether `sentence` is more than a word, a signature or an order to a tool.
fn describes_file(sentence: &str) -> bool {
    let is_aside = |word: &&str| sentence.contains(word);
    !ASIDES.iter().any(is_aside) && (sentence.contains(' ') || !sentence.is_ascii())
}

/// Drops the `name.c - ` that a C file's comment often opens with.
fn without_file_name(sentence: String) -> String {
    let Some((first, rest)) = sentence.split_once(' ') else { return sentence };
    let is_set_off = first.ends_with(':') || rest.starts_with('-');
    if is_set_off && first.contains('.') { rest.trim_start_matches(['-', ' ']).to_owned() } else { sentence }
}

/// Drops the `name() - ` that kernel-style comments open with.
fn without_name(sentence: String, name: &str) -> String {
    match sentence.split_once(" - ") {
        Some((head, rest)) if head.trim_end_matches("()").rsplit(' ').next() == Some(name) => rest.to_owned(),
        _ => sentence,
    }
}

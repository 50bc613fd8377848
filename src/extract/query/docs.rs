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

/// The comments seen so far, fed in source order.
pub(super) struct Docs<'s> {
    source: &'s str,
    language: Language,
    pub comments: Vec<Range<usize>>,
    /// How many of them lie before the latest declaration that took a doc.
    taken: usize,
    /// What stands between the latest comment and the declaration that it is about.
    prefix: Range<usize>,
    /// The runs ahead of all code, once that has begun.
    header: Option<Vec<Range<usize>>>,
}

impl<'s> Docs<'s> {
    pub fn new(source: &'s str, language: Language) -> Self {
        Self { source, language, comments: Vec::new(), taken: 0, prefix: 0..0, header: None }
    }

    pub fn add_comment(&mut self, range: Range<usize>) {
        self.comments.push(range);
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
        text::first_sentence(&self.language.row().comments.without_unusual_marks(comment))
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

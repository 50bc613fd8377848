//! Keeps what a grammar cannot take from costing more than its own declaration.
//!
//! After an error, tree-sitter may misread all the rest of a file. So each block of the file's [`layout`] is parsed
//! alone, inside the heads and ends of the blocks around it. The smallest that fail are blanked, and the file is
//! parsed again. Of the blanked lines, whatever the first parse made out is kept.

use std::ops::Range;

use tree_sitter::Tree;

use super::{
    dialect::Grammar,
    layout::{self, Line},
    marks::{Mark, Role},
    syntax,
};
use crate::{language::Language, lexer};

/// How many of a block's inner blocks may be part of its head, as wrapped parameters are.
const MAX_HEAD_BLOCKS: usize = 6;
/// How many blocks may make one declaration, as annotations on lines of their own do.
const MAX_JOINED_BLOCKS: usize = 3;
const MAX_DEPTH: usize = 6;
/// The search may parse this much, and so many times the file besides.
const MIN_BUDGET_BYTES: usize = 50_000;
const BUDGET_FILES: usize = 5;
/// A parse that is given up costs far more than its size.
const MAX_GIVE_UPS: usize = 2;

/// A file without the parts that the grammar fails on.
pub(super) struct Mended {
    pub text: String,
    pub tree: Tree,
    /// In order.
    blanked: Vec<Range<usize>>,
}

struct Search<'a> {
    grammar: tree_sitter::Language,
    source: &'a str,
    /// What must stand before a piece of code for the grammar to take it as code.
    prelude: &'static str,
    budget: usize,
    give_ups: usize,
    broken: Vec<Range<usize>>,
}

/// `source` mended, if that leaves the grammar less to skip than its `errors`.
pub(super) fn mend(
    language: Language,
    grammar: &Grammar,
    path: &str,
    source: &str,
    errors: &[Range<usize>],
) -> Option<Mended> {
    let size = |ranges: &[Range<usize>]| ranges.iter().map(|range| range.len() + 1).sum::<usize>();
    let tokens = lexer::scan(language, path, source);
    // After a string that is left open, the lexer takes code for text and text for code.
    let layouts =
        [Some(layout::by_tokens(&tokens)), tokens.is_broken.then(|| layout::by_breaks(language, source))];
    let mend_by = |lines: Vec<Line>| {
        let mut search = Search {
            grammar: (grammar.language)(),
            source,
            prelude: if language == Language::Php { "<?php\n" } else { "" },
            budget: MIN_BUDGET_BYTES + BUDGET_FILES * source.len(),
            give_ups: 0,
            broken: Vec::new(),
        };
        search.among(&[], &layout::blocks(&lines), 0);
        let mut text = source.as_bytes().to_vec();
        for range in &search.broken {
            text[range.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        let text = String::from_utf8(text).ok().filter(|_| !search.broken.is_empty())?;
        let tree = syntax::parse(&search.grammar, &text)?;
        search.broken.sort_unstable_by_key(|range| range.start);
        let left = size(&syntax::errors(&tree));
        (left < size(errors))
            .then(|| (left + size(&search.broken), Mended { text, tree, blanked: search.broken }))
    };
    layouts.into_iter().flatten().filter_map(mend_by).min_by_key(|(lost, _)| *lost).map(|(_, mended)| mended)
}

impl Mended {
    /// The `marks` of the mended tree, and those of the `first` tree that lie in what was blanked.
    pub fn join<'t>(&self, mut marks: Vec<Mark<'t>>, first: Vec<Mark<'t>>) -> Vec<Mark<'t>> {
        let around = |offset: usize| {
            let range = self.blanked.get(self.blanked.partition_point(|range| range.end <= offset))?;
            range.contains(&offset).then_some(range)
        };
        for mut mark in first {
            let (kept, range) = match &mark.role {
                Role::Declaration(declaration) if !declaration.name.is_empty() => {
                    (declaration.name.clone(), around(declaration.name.start))
                }
                _ => (mark.range.clone(), around(mark.range.start)),
            };
            // A broken declaration may have swallowed those after it.
            if let Some(range) = range.filter(|range| kept.end <= range.end) {
                mark.range = mark.range.start.max(range.start)..mark.range.end.min(range.end);
                marks.push(mark);
            }
        }
        marks
    }

    /// Whether most of the file is left.
    pub fn is_mostly_kept(&self) -> bool {
        self.blanked.iter().map(Range::len).sum::<usize>() * 2 < self.text.len()
    }

    /// The bytes that were not read in full, given the `errors` of the first tree.
    pub fn losses(&self, errors: &[Range<usize>]) -> Vec<Range<usize>> {
        // A line that fails only out of its place, such as a list's item, was read well the first time.
        let had_error = |range: &&Range<usize>| {
            errors
                .get(errors.partition_point(|error| error.end < range.start))
                .is_some_and(|error| error.start <= range.end)
        };
        let mut losses: Vec<_> = self.blanked.iter().filter(had_error).cloned().collect();
        if losses.is_empty() {
            losses.clone_from(&self.blanked);
        }
        losses.extend(syntax::errors(&self.tree));
        losses
    }
}

impl Search<'_> {
    /// Finds what is broken in `blocks`, which stand inside the lines of `frame`.
    fn among(&mut self, frame: &[Line], mut blocks: &[&[Line]], depth: usize) {
        while let Some(&block) = blocks.first() {
            let joined = 1..=blocks.len().min(if block.len() == 1 { MAX_JOINED_BLOCKS } else { 1 });
            let whole = joined.into_iter().find(|&count| self.parses(frame, &blocks[..count]));
            if whole.is_none() && !self.inside(frame, block, depth) {
                self.add_broken(block[0].bytes.start..block[block.len() - 1].bytes.end);
            }
            blocks = &blocks[whole.unwrap_or(1)..];
        }
    }

    /// Looks for the fault among the inner lines of `block`, and says whether its own are sound.
    fn inside(&mut self, frame: &[Line], block: &[Line], depth: usize) -> bool {
        let is_own = |line: &Line| line.indent == block[0].indent;
        let runs = block.split(is_own);
        let inner: Vec<_> = runs.flat_map(layout::blocks).collect();
        let mut frame = frame.to_vec();
        frame.extend(block.iter().filter(|line| is_own(line)).cloned());
        let mut heads = 0..inner.len().min(if depth < MAX_DEPTH { MAX_HEAD_BLOCKS } else { 0 });
        let Some(head) = heads.find(|&count| self.parses(&frame, &inner[..count])) else { return false };
        frame.extend(inner[..head].concat());
        self.among(&frame, &inner[head..], depth + 1);
        true
    }

    /// Whether `blocks` parse inside the lines of `frame`. Once the budget is spent, everything does.
    fn parses(&mut self, frame: &[Line], blocks: &[&[Line]]) -> bool {
        if self.budget == 0 || self.give_ups > MAX_GIVE_UPS {
            return true;
        }
        let mut lines: Vec<_> =
            frame.iter().chain(blocks.iter().copied().flatten()).map(|line| &line.bytes).collect();
        lines.sort_unstable_by_key(|bytes| bytes.start);
        let mut text = self.prelude.to_owned();
        lines.into_iter().for_each(|bytes| text.extend([&self.source[bytes.clone()], "\n"]));
        let tree = syntax::parse(&self.grammar, &text);
        self.budget = self.budget.saturating_sub(text.len());
        self.give_ups += usize::from(tree.is_none());
        tree.is_some_and(|tree| !tree.root_node().has_error())
    }

    /// Neighbours are one, since the layout may have cut a declaration in two.
    fn add_broken(&mut self, bytes: Range<usize>) {
        match self.broken.last_mut() {
            Some(last) if self.source[last.end..bytes.start].trim().is_empty() => last.end = bytes.end,
            _ => self.broken.push(bytes),
        }
    }
}

//! Pairs comments with the declarations below them.

use std::ops::Range;

use crate::text;

/// How far a comment can end before its declaration, where words may stand between them.
const MAX_GAP_BYTES: usize = 200;
/// A comment after one of these still has its line to itself.
const LINE_OPENERS: [&str; 2] = ["\n", "<?php"];

/// How a language writes the comment that documents a declaration.
pub struct Style {
    /// Whether block comments run together with their neighbours, as line comments do.
    pub joins_block_comments: bool,
    /// Whether words such as `typedef` may stand between the comment and what the reader takes for the declaration.
    pub allows_words_between: bool,
    /// Whether a `/**` comment is surely a doc, and so counts across a blank line.
    pub has_doc_blocks: bool,
    /// How many runs of comments are tried, where tool directives may stand below the doc.
    pub runs_tried: usize,
}

/// A file's comments.
#[derive(Clone, Copy)]
pub struct Comments<'a> {
    pub source: &'a str,
    /// In order. Those that are known to be about something else may be left out.
    pub ranges: &'a [Range<usize>],
    pub style: &'a Style,
}

impl<'a> Comments<'a> {
    /// The first sentence of the doc of the declaration that starts at `offset`.
    pub fn doc_above(self, offset: usize) -> String {
        let runs = std::iter::successors(self.run_above(offset), |below| self.run_above(below.start));
        let sentence = |run: Range<usize>| {
            let sentence = text::first_sentence(&self.source[run.clone()]);
            (self.is_doc_block(&run) || !sentence.is_empty()).then_some(sentence)
        };
        runs.take(self.style.runs_tried).find_map(sentence).unwrap_or_default()
    }

    /// The run of comments that belongs to what starts at `offset`.
    pub fn run_above(self, offset: usize) -> Option<Range<usize>> {
        let before = self.before(offset);
        let last = before.ranges.last()?;
        let gap = self.source.get(last.end..offset)?;
        let belongs = match self.starts_line(last) {
            true => self.bridges(gap, 1 + usize::from(self.is_doc_block(last))),
            // Behind code, a comment is about that code, unless the declaration follows at once.
            false => is_blank(gap, 0),
        };
        belongs.then(|| before.runs().next_back())?
    }

    /// Whether a comment can belong to a declaration across `gap`, which may have `max_breaks` line breaks.
    pub fn bridges(self, gap: &str, max_breaks: usize) -> bool {
        let is_words =
            || gap.len() < MAX_GAP_BYTES && line_breaks(gap) <= max_breaks && !gap.contains([';', '{', '}']);
        if self.style.allows_words_between { is_words() } else { is_blank(gap, max_breaks) }
    }

    /// Those that end by `offset`.
    pub fn before(self, offset: usize) -> Self {
        Self { ranges: &self.ranges[..self.ranges.partition_point(|it| it.end <= offset)], ..self }
    }

    /// Those between `offset` and the code before it, less one that trails that code.
    pub fn directly_before(self, offset: usize) -> Self {
        let ranges = self.before(offset).ranges;
        let (mut first, mut next) = (ranges.len(), offset);
        while first > 0 && self.source[ranges[first - 1].end..next].trim_end().is_empty() {
            first -= 1;
            next = ranges[first].start;
        }
        first += usize::from(ranges.get(first).is_some_and(|comment| !self.starts_line(comment)));
        Self { ranges: &ranges[first..], ..self }
    }

    /// The bytes of each run of comments on consecutive lines.
    pub fn runs(self) -> impl DoubleEndedIterator<Item = Range<usize>> + 'a {
        let can_join = move |comment: &Range<usize>| {
            self.style.joins_block_comments || !self.source[comment.start..].starts_with("/*")
        };
        let continues = move |above: &Range<usize>, below: &Range<usize>| {
            self.source.get(above.end..below.start).is_some_and(|gap| is_blank(gap, 1))
                && can_join(above)
                && can_join(below)
                && self.starts_line(above)
        };
        self.ranges.chunk_by(continues).map(|run| run[0].start..run[run.len() - 1].end)
    }

    /// The text of the first stretch of comments that open with one of `openers`, as Rust's docs do.
    pub fn opened_by(self, openers: &[&str]) -> Option<&'a str> {
        let is_doc =
            |comment: &&Range<usize>| openers.iter().any(|it| self.source[comment.start..].starts_with(it));
        let mut run = self.ranges.iter().skip_while(|comment| !is_doc(comment)).take_while(is_doc);
        let first = run.next()?;
        Some(&self.source[first.start..run.last().unwrap_or(first).end])
    }

    /// Whether nothing but blanks stands before `comment` on its line.
    pub fn starts_line(self, comment: &Range<usize>) -> bool {
        let before = self.source[..comment.start].trim_end_matches([' ', '\t']);
        before.is_empty() || LINE_OPENERS.iter().any(|opener| before.ends_with(opener))
    }

    /// A row of stars is a rule, not a doc.
    fn is_doc_block(self, comment: &Range<usize>) -> bool {
        let rest = self.source[comment.clone()].strip_prefix("/**").filter(|_| self.style.has_doc_blocks);
        rest.is_some_and(|rest| rest.trim_start_matches('*') != "/")
    }
}

/// Whether `gap` is only white space, with at most `max_breaks` line breaks.
pub fn is_blank(gap: &str, max_breaks: usize) -> bool {
    gap.trim_ascii_end().is_empty() && line_breaks(gap) <= max_breaks
}

fn line_breaks(gap: &str) -> usize {
    gap.bytes().filter(|&byte| byte == b'\n').count()
}

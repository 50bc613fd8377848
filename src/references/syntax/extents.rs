//! Where statements, expressions and the items of lists start and end.

use std::ops::Range;

use super::{REACH, Syntax};
use crate::{
    lexer::{ARROW, LITERAL, STRING, WORD},
    references::dialect::Feature,
};

/// Words that go on with what the line before them began.
const CONTINUERS: [&str; 8] =
    ["as", "extends", "implements", "instanceof", "satisfies", "throws", "where", "with"];
/// Words whose statement has a block after its first expression.
const HEADERS: [&str; 10] =
    ["if", "else", "for", "while", "switch", "match", "select", "foreach", "catch", "try"];

impl Syntax<'_> {
    /// Whether a statement, or a member of a block, starts at `at`.
    pub fn starts_statement(&self, at: usize) -> bool {
        if at == 0 || matches!(self.kind_before(at), b';' | b'{') {
            return true;
        }
        let (kind, is_strict) = (self.kind(at), self.has(Feature::StrictLines));
        let is_opening = matches!(kind, WORD | STRING | LITERAL | b'@' | b'#')
            && !CONTINUERS.contains(&self.text(at))
            || is_strict && matches!(kind, b'(' | b'[' | b'*');
        let is_over = self.ends_operand(at - 1)
            || self.has(Feature::Layout) && !matches!(self.kind_before(at), b',' | b'=' | b'.' | b'(' | b'[')
            || is_strict && matches!(self.kind_before(at), b':' | b'?' | b'+' | b'-');
        self.starts_line(at) && is_opening && is_over
    }

    /// The positions before `at` that share its bracket, nearest first. A pair of brackets goes by its opener.
    pub fn leftwards(&self, at: usize) -> impl Iterator<Item = usize> {
        let earlier = |&at: &usize| {
            let before = at.checked_sub(1)?;
            (!self.opens(before)).then(|| self.partner(before))
        };
        std::iter::successors(Some(at), earlier).skip(1).take(REACH)
    }

    /// `at`, and the positions after it that share its bracket.
    pub fn rightwards(&self, at: usize) -> impl Iterator<Item = usize> {
        self.outermost(at..self.bracket_end(at)).take(REACH)
    }

    /// The end of the bracket around `at`, or of the file.
    pub fn bracket_end(&self, at: usize) -> usize {
        self.parent(at).map_or(self.all().end, |parent| self.partner(parent))
    }

    /// The start of the statement or the item that holds `at`, inside the same bracket.
    pub fn statement_start(&self, at: usize) -> usize {
        let positions = std::iter::once(at).chain(self.leftwards(at));
        let mut start = at;
        for position in positions {
            start = position;
            if self.starts_statement(position)
                || self.kind_before(position) == b'}' && self.kind(position) == WORD
            {
                break;
            }
        }
        start
    }

    /// The expression that starts at `start`.
    pub fn expression(&self, start: usize) -> Range<usize> {
        let ends = |&at: &usize| {
            matches!(self.kind(at), b',' | b';')
                || at > start && self.starts_line(at) && self.starts_statement(at) && self.text(at) != "else"
        };
        start..self.rightwards(start).find(ends).unwrap_or_else(|| self.bracket_end(start).max(start))
    }

    /// The expression from `start` that a block or a clause may follow, as after `in`.
    pub fn subject(&self, start: usize) -> Range<usize> {
        let whole = self.expression(start);
        let ends = |&at: &usize| {
            let is_literal = || self.is_tight(at) && self.kind_before(at) == WORD;
            self.kind(at) == b'{' && !is_literal()
                || self.kind(at) == b':'
                || matches!(self.text(at), "if" | "for" | "else" | "do") && !self.is_member(at)
        };
        start..self.outermost(whole.clone()).skip(1).take(REACH).find(ends).unwrap_or(whole.end)
    }

    /// The block of the `if`, the loop or the like whose head holds `at`.
    pub fn governed_by(&self, at: usize) -> Option<Range<usize>> {
        if let Some(parent) = self.parent(at).filter(|&parent| self.kind(parent) == b'(') {
            let next = self.after(parent);
            return Some(
                next..if self.kind(next) == b'{' { self.after(next) } else { self.expression(next).end },
            );
        }
        let on_its_line = self.leftwards(at).take_while(|&earlier| !self.starts_line(self.after(earlier)));
        let mut keywords =
            on_its_line.take_while(|&earlier| self.kind(earlier) != b'{' && self.kind(earlier) != ARROW);
        keywords.find(|&earlier| HEADERS.contains(&self.text(earlier)) && !self.is_member(earlier))?;
        let is_block =
            |&at: &usize| self.kind(at) == b'{' && !self.is_tight(at) && !self.goes_on(self.after(at));
        let block = self.rightwards(at).find(is_block)?;
        let with_else = |&block: &usize| {
            let keyword = self.after(block);
            (self.text(keyword) == "else").then(|| self.rightwards(keyword).find(is_block))?
        };
        let last = std::iter::successors(Some(block), with_else).take(REACH).last()?;
        Some(block..self.after(last))
    }

    /// The whole expression of which an operand starts at `at`.
    pub fn operand_of(&self, at: usize) -> Option<Range<usize>> {
        let starts = |&start: &usize| {
            let is_keyed = self.kind_before(start) == b':' && !self.is_conditional(start - 1);
            self.starts_item(start)
                || is_keyed
                || matches!(self.kind_before(start), b'=' | ARROW)
                || self.follows(start, &["return"])
        };
        self.leftwards(at).find(starts).map(|start| self.expression(start))
    }

    /// Whether the `:` at `colon` is that of `a ? b : c`.
    pub fn is_conditional(&self, colon: usize) -> bool {
        let mut earlier = self.leftwards(colon).take_while(|&at| !matches!(self.kind(at), b',' | b';'));
        earlier.any(|at| self.kind(at) == b'?' && !self.is_tight(at) && self.kind(at + 1) != b'?')
    }

    /// The subject of the `switch` that has the word at `at` as a label.
    pub fn switch_subject(&self, at: usize) -> Option<Range<usize>> {
        let mut labels =
            self.leftwards(at).skip_while(|&at| self.kind(at) == b',' || self.kind(at + 1) == b',');
        labels.next().filter(|&keyword| self.text(keyword) == "case")?;
        let closer = self.parent(at)?.checked_sub(1).filter(|&closer| self.kind(closer) == b')')?;
        Some(self.inside(self.partner(closer)))
    }

    /// The items of the list that `range` holds.
    pub fn items(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        std::iter::from_fn(move || {
            let end = self.outermost(start..range.end).find(|&at| self.kind(at) == b',').unwrap_or(range.end);
            let item = std::mem::replace(&mut start, end + 1)..end;
            (item.start < range.end).then_some(item)
        })
    }

    /// The position, in its bracket's list, of the item that holds `at`.
    pub fn item_index(&self, at: usize) -> usize {
        self.leftwards(at).filter(|&earlier| self.kind(earlier) == b',').count()
    }

    /// Whether an item of its bracket's list starts at `at`.
    pub fn starts_item(&self, at: usize) -> bool {
        at > 0 && (self.kind_before(at) == b',' || self.parent(at) == Some(at - 1))
    }

    /// Whether the token at `at` shows that the braces before it were a pattern.
    fn goes_on(&self, at: usize) -> bool {
        self.kind(at) == b'=' || self.text(at) == "in"
    }
}

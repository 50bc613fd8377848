//! The blocks around a token, whether braces or indentation mark them.

use std::ops::Range;

use super::Syntax;
use crate::{lexer::WORD, model::Language, references::dialect::Feature};

/// A block, and what introduces it.
#[derive(Clone)]
pub struct Block {
    pub header: Range<usize>,
    pub body: Range<usize>,
}

/// A line of a language with layout, and those that are indented under it.
pub(super) struct Line {
    start: u32,
    end: u32,
    parent: Option<u32>,
}

impl Syntax<'_> {
    /// The blocks around `at`, the innermost first.
    pub fn blocks(&self, at: usize) -> Box<dyn Iterator<Item = Block> + '_> {
        if !self.has(Feature::Layout) {
            let brackets =
                std::iter::successors(self.parent(at), |&bracket| self.parent(bracket)).take(super::REACH);
            let block =
                |brace| Block { header: self.statement_start(brace)..brace, body: self.inside(brace) };
            return Box::new(brackets.filter(|&bracket| self.kind(bracket) == b'{').map(block));
        }
        let lines = self.lines();
        let parent = |&line: &usize| Some(lines.get(line)?.parent? as usize);
        let own = self.line_around(at);
        Box::new(
            std::iter::successors(parent(&own), parent).take(super::REACH).map(|line| self.block_under(line)),
        )
    }

    /// The block whose header holds `at`.
    pub fn block_after(&self, at: usize) -> Option<Block> {
        if self.has(Feature::Layout) {
            return (!self.lines().is_empty()).then(|| self.block_under(self.line_around(at)));
        }
        let brace = self.rightwards(at).find(|&at| matches!(self.kind(at), b'{' | b';'))?;
        (self.kind(brace) == b'{')
            .then(|| Block { header: self.statement_start(at)..brace, body: self.inside(brace) })
    }

    /// The name of the type that `block` is the body of.
    pub fn type_declared_by(&self, block: &Block) -> Option<usize> {
        let is_name = |&at: &usize| self.kind(at) == WORD && self.follows(at, self.dialect.types);
        let is_plain = |&at: &usize| !matches!(self.kind(at), b'=' | b'*') || at == block.header.start;
        let name = self.outermost(block.header.clone()).take_while(is_plain).filter(is_name).last()?;
        // C++ may put a macro before the name, as in `class API Item`.
        let is_macro = self.has(Feature::Pointers)
            && self.kind(name + 1) == WORD
            && !self.text(name).contains(char::is_lowercase)
            && (matches!(self.kind(name + 2), b'{' | b':') || self.text(name + 2) == "final");
        let name = name + usize::from(is_macro && self.text(name + 1) != "final");
        // C's `struct item *find(…) {` is a function.
        let is_function =
            self.kind(name + 1) == b'*' || self.kind(name + 1) == WORD && self.kind(name + 2) == b'(';
        (!is_function).then(|| self.name_end(name) - 1)
    }

    /// Where the trait, if there is one, and the type start in the `header` of `impl Trait for Type`.
    pub fn implementation(&self, header: &Range<usize>) -> Option<(Option<usize>, usize)> {
        let mut words =
            self.outermost(header.clone()).filter(|&at| self.kind(at) == WORD && self.text(at) != "unsafe");
        let keyword = words.next().filter(|&at| self.text(at) == "impl" && self.is(Language::Rust))?;
        let first = self.after_generics(keyword + 1);
        let link = words.take_while(|&at| self.text(at) != "where").find(|&at| self.text(at) == "for");
        Some(link.map_or((None, first), |link| (Some(first), link + 1)))
    }

    /// Where the base starts of the nameless type whose body is `block`: `new Base() {` or `object : Base {`.
    pub fn anonymous_base(&self, block: &Block) -> Option<usize> {
        let is_introducer = |&at: &usize| match self.text(at) {
            "new" => self.has(Feature::Accessors) && self.kind_before(block.header.end) == b')',
            "object" => self.kind(at + 1) == b':' && self.is(Language::Kotlin),
            "class" => self.text(at + 1) == "extends",
            _ => false,
        };
        let keyword = self
            .leftwards(block.header.end)
            .take(12)
            .take_while(|&at| !matches!(self.kind(at), b',' | b';' | b'=' | b'{'))
            .find(is_introducer)?;
        Some(keyword + if self.text(keyword) == "new" { 1 } else { 2 })
    }

    /// The block that holds `at`, or the whole file.
    pub fn block_scope(&self, at: usize) -> Range<usize> {
        self.blocks(at).next().map_or(self.all(), |block| block.body)
    }

    /// The function or the type that holds `at`, or the whole file.
    pub fn function_scope(&self, at: usize) -> Range<usize> {
        let is_keyword = |at: usize| {
            [self.dialect.functions, self.dialect.types].iter().any(|it| it.contains(&self.text(at)))
        };
        let declares = |block: &Block| {
            self.outermost(block.header.clone()).any(|at| is_keyword(at) && self.kind(at + 1) != b'=')
        };
        self.blocks(at).find(declares).map_or(self.all(), |block| block.body)
    }

    fn line_around(&self, at: usize) -> usize {
        self.lines().partition_point(|line| line.start as usize <= at).saturating_sub(1)
    }

    fn block_under(&self, line: usize) -> Block {
        let lines = self.lines();
        let Line { start, end, .. } = lines[line];
        let next = lines.get(line + 1).map_or(end, |next| next.start) as usize;
        Block { header: start as usize..next, body: next..end as usize }
    }

    fn lines(&self) -> &[Line] {
        self.layout.get_or_init(|| {
            let (mut lines, mut open) = (Vec::<Line>::new(), Vec::<(usize, u32)>::new());
            for at in self.all().filter(|&at| self.starts_line(at)) {
                let depth = self.indentation(at);
                while let Some((_, line)) = open.pop_if(|(outer, _)| *outer >= depth) {
                    lines[line as usize].end = at as u32;
                }
                let parent = open.last().map(|&(_, line)| line);
                open.push((depth, lines.len() as u32));
                lines.push(Line { start: at as u32, end: self.all().end as u32, parent });
            }
            lines
        })
    }
}

//! Functions: their parameters, their result and their body.

use std::ops::Range;

use super::Syntax;
use crate::{
    lexer::{ARROW, PATH, WORD},
    references::dialect::{self, Annotation, Feature},
};

/// A function's parts.
pub struct Function {
    pub name: Option<usize>,
    pub parameters: Range<usize>,
    /// Where the type of its result starts.
    pub result: Option<usize>,
    /// A block with its braces, or an expression. Empty if it has none.
    pub body: Range<usize>,
}

impl Syntax<'_> {
    /// The function whose parameters `opener` opens: a bracket, a `|`, the word `lambda`, or a lone parameter.
    pub fn function(&self, opener: usize) -> Function {
        let until = |start: usize, ends: &dyn Fn(usize) -> bool| {
            let end = self.rightwards(start).find(|&at| ends(at)).unwrap_or(start);
            (start..end, end + 1)
        };
        let (parameters, next) = match (self.kind(opener), self.text(opener)) {
            (b'(', _) => (self.inside(opener), self.after(opener)),
            (b'|', _) => until(opener + 1, &|at| self.kind(at) == b'|'),
            (b'{', _) => until(opener + 1, &|at| self.kind(at) == ARROW || self.text(at) == "in"),
            (_, "lambda") => until(opener + 1, &|at| self.kind(at) == b':'),
            _ => (opener..opener + 1, opener + 1),
        };
        let name = self.function_name(opener);
        // Whether `:` or `->` announces a result. Of the languages that put types first, only PHP has such a colon.
        let has_result_colon = !self.has(Feature::Layout)
            && (self.dialect.annotation != Annotation::Before || !self.dialect.functions.is_empty());
        let is_marked = self.kind(next) == b':' && has_result_colon
            || self.text(next) == "->" && self.dialect.lambda_arrow != "->";
        let result = match self.dialect.annotation {
            _ if is_marked => Some(next + 1),
            Annotation::After
                if !self.starts_line(next) && !matches!(self.kind(next), b'{' | b',' | b')' | b'}') =>
            {
                Some(next)
            }
            Annotation::Before => name.and_then(|name| self.type_before(self.name_start(name))),
            _ => None,
        };
        let body = match self.kind(opener) {
            b'{' => next..self.partner(opener),
            b'|' if self.has(Feature::Layout) => {
                next..self.block_after(opener).map_or(next, |block| block.body.end)
            }
            b'(' if self.has(Feature::Layout) => {
                self.block_after(opener).map_or(next..next, |block| next..block.body.end)
            }
            b'|' | WORD if !is_marked && self.kind(next) != ARROW => self.expression(next),
            _ => self.body_from(next),
        };
        Function { name, parameters, result, body }
    }

    /// The bracket around the parameters of the function that is declared by the name at `at`.
    pub fn parameters_of(&self, at: usize) -> Option<usize> {
        let mut next = self.after_generics(at + 1 + usize::from(self.kind(at + 1) == b'?'));
        if self.has(Feature::SquareGenerics) && self.kind(next) == b'[' {
            next = self.after(next);
        }
        (self.kind(next) == b'(' && self.is_parameter_list(next)).then_some(next)
    }

    /// Whether the `(` at `bracket` holds parameters rather than arguments.
    pub fn is_parameter_list(&self, bracket: usize) -> bool {
        let (name, next) = (self.function_name(bracket), self.after(bracket));
        let head = name.map_or_else(|| self.before_generics(bracket), |name| self.name_start(name));
        let keywords = self.dialect.functions;
        let is_after_keyword = |at: usize| {
            self.follows(at, keywords) || self.kind_before(at) == b'*' && self.follows(at - 1, keywords)
        };
        if is_after_keyword(head) || self.follows(bracket, &["catch"]) {
            return true;
        }
        match self.dialect.annotation {
            // A method's parameters follow its receiver, and named results follow the parameters.
            Annotation::After => {
                let earlier = (self.kind_before(head) == b')' && !self.starts_line(head))
                    .then(|| self.partner(head - 1));
                return earlier.is_some_and(|earlier| {
                    let start = self.function_name(earlier).unwrap_or(earlier);
                    is_after_keyword(start)
                        || self.kind_before(start) == b')' && is_after_keyword(self.partner(start - 1))
                }) || name.is_some()
                    && self.parent(head).is_some_and(|brace| self.follows(brace, &["interface"]));
            }
            Annotation::Before if name.is_some() && self.type_before(head).is_some() => return true,
            _ if name.is_some() && self.follows(head, self.dialect.types) => {
                return !self.has(Feature::Layout) && !self.has(Feature::Pipes);
            }
            _ => {}
        }
        let after_result = || match self.kind(next) {
            b':' => self.body_from(next).start.wrapping_sub(1),
            _ => next,
        };
        let Some(name) = name else {
            return !self.is_call(bracket) && self.is_lambda_arrow(after_result());
        };
        self.has(Feature::BareMethods) && self.is_method_head(head, bracket) && self.kind_before(name) != b'.'
    }

    /// Whether the name from `head` and the list at `bracket` declare a method that has no keyword.
    fn is_method_head(&self, head: usize, bracket: usize) -> bool {
        let next = self.after(bracket);
        let is_member = self.starts_statement(head)
            || matches!(self.kind_before(head), b',' | b'}' | b'*' | b'~')
            || dialect::is_modifier(self.text_before(head));
        let has_result =
            self.kind(next) == b':' && self.parent_kind(head) == b'{' && self.kind_before(head) != b'?';
        let is_annotated = || {
            self.rightwards(bracket + 1).take(4).any(|at| self.kind(at) == b':')
                && self.dialect.label != b':'
                && !self
                    .rightwards(bracket + 1)
                    .take(3)
                    .any(|at| self.kind(at) == b'?' && self.kind(at + 1) != b':')
        };
        is_member
            && (self.kind(next) == b'{'
                || self.text(next) == "throws"
                || has_result
                || self.inside(bracket).len() > 2 && is_annotated())
    }

    /// Whether the bracket at `bracket` follows an operand, as a call's or an index's does.
    pub fn is_call(&self, bracket: usize) -> bool {
        let Some(before) = bracket.checked_sub(1).filter(|_| !self.starts_statement(bracket)) else {
            return false;
        };
        match self.kind(before) {
            b'!' | b'.' | b'?' => {
                self.is_tight(before) && self.is_tight(bracket) && self.ends_operand(before.wrapping_sub(1))
            }
            b'>' => {
                self.partner(before) < before
                    && self.is_tight(self.partner(before))
                    && !self.follows(self.partner(before), &["async"])
            }
            b'}' => self.is_tight(bracket),
            _ => {
                self.ends_operand(before) && !self.follows(bracket, &["async"])
                    || self.follows(bracket, &["new"]) && self.is_tight(bracket)
            }
        }
    }

    /// The innermost function around `at`, by its opener.
    pub fn function_around(&self, at: usize) -> Option<usize> {
        self.blocks(at).find_map(|block| {
            let is_opener = |&at: &usize| match self.kind(at) {
                b'(' => self.is_parameter_list(at) && !self.follows(at, &["catch"]),
                b'|' => self.opens_pipes(at),
                _ => self.kind(at) == WORD && at + 2 == block.header.end && self.is_lambda_arrow(at + 1),
            };
            // Of Go's receiver, parameters and results, the parameters.
            let is_result =
                |&at: &usize| self.kind(at) == b'(' && self.kind_before(at) == b')' && !self.is_tight(at);
            self.outermost(block.header.clone()).filter(is_opener).filter(|at| !is_result(at)).last()
        })
    }

    /// The name before the parameters at `opener`, if it is one.
    fn function_name(&self, opener: usize) -> Option<usize> {
        let end = self.before_generics(opener);
        let name = end.checked_sub(1 + usize::from(self.kind_before(end) == b'?' && self.is_tight(end)))?;
        let word = self.text(name);
        let is_keyword =
            dialect::is_keyword(word) || word == "async" || self.dialect.functions.contains(&word);
        let is_declared = || self.follows(name, self.dialect.functions);
        (self.kind(opener) == b'('
            && self.kind(name) == WORD
            && (!is_keyword || self.is_member(name) || is_declared()))
        .then_some(name)
    }

    fn before_generics(&self, at: usize) -> usize {
        let is_generics =
            self.kind_before(at) == b'>' || self.kind_before(at) == b']' && self.has(Feature::SquareGenerics);
        let start = if is_generics { self.partner(at - 1) } else { at };
        if start + 1 < at { start - usize::from(self.kind_before(start) == PATH) } else { at }
    }

    /// The body of a function whose parameters end before `start`.
    fn body_from(&self, start: usize) -> Range<usize> {
        let mut has_list = false;
        for at in self.rightwards(start) {
            has_list |= matches!(self.text(at), "where" | "throws")
                || self.kind(at) == b':' && self.has(Feature::Pointers);
            let is_type = || {
                matches!(self.kind_before(at), b':' | b'|' | b'&') && at > start
                    || self.follows(at, &["struct", "interface", "is"])
            };
            match self.kind(at) {
                b'{' if !is_type() => return at..self.after(at),
                _ if self.is_lambda_arrow(at) || self.kind(at) == b'=' && self.has(Feature::Extensions) => {
                    return if self.kind(at + 1) == b'{' {
                        at + 1..self.after(at + 1)
                    } else {
                        self.expression(at + 1)
                    };
                }
                b',' if has_list => {}
                b';' | b',' | b'=' => return at..at,
                _ if !has_list && self.starts_line(at) && self.starts_statement(at) => return at..at,
                _ => {}
            }
        }
        start..start
    }
}

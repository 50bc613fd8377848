//! Functions that are expressions, and the calls that they are passed to.

use std::ops::Range;

use super::Syntax;
use crate::{
    lexer::{ARROW, WORD},
    references::dialect::Feature,
};

impl Syntax<'_> {
    /// The opener of the lambda that `expression` is.
    pub fn lambda(&self, expression: &Range<usize>) -> Option<usize> {
        let is_prefix = |&at: &usize| {
            matches!(self.text(at), "async" | "move" | "*" | "static")
                || self.dialect.functions.contains(&self.text(at))
                || self.follows(at, self.dialect.functions) && self.kind(at) == WORD
                || self.kind(at) == b'<' && self.opens(at)
        };
        let start = self.outermost(expression.clone()).find(|at| !is_prefix(at))?;
        let is_lambda = match self.kind(start) {
            b'(' => self.is_parameter_list(start),
            b'|' => self.has(Feature::Pipes),
            WORD => self.text(start) == "lambda" || self.is_lambda_arrow(start + 1),
            _ => false,
        };
        is_lambda.then_some(start)
    }

    /// The first token of the lambda whose parameters `opener` opens.
    pub fn lambda_start(&self, opener: usize) -> usize {
        let is_prefix = |&at: &usize| {
            matches!(self.text(at), "async" | "move" | "<") || self.dialect.functions.contains(&self.text(at))
        };
        self.leftwards(opener).take_while(is_prefix).last().unwrap_or(opener)
    }

    /// The bracket of the call that the lambda at `opener` is passed to. A trailing block stands for its own.
    pub fn call_around_lambda(&self, opener: usize) -> Option<usize> {
        let start = self.lambda_start(opener);
        let block = Some(start).filter(|&at| self.kind(at) == b'{').or(start.checked_sub(1).filter(|&at| {
            self.kind(start) == b'|'
                && self.has(Feature::Layout)
                && (self.kind(at) == b'{' || self.text(at) == "do")
        }));
        match block {
            Some(block) if self.kind_before(block) == b')' => Some(self.partner(block - 1)),
            Some(block) if self.kind_before(block) == WORD => Some(block),
            _ => self.parent(start).filter(|&bracket| {
                self.kind(bracket) == b'('
                    && self.is_call(bracket)
                    && (self.starts_item(start) || self.kind_before(start) == self.dialect.label)
            }),
        }
    }

    /// The opener of the lambda whose arrow is at `arrow`.
    pub fn opener_before_arrow(&self, arrow: usize) -> Option<usize> {
        let mut earlier =
            self.leftwards(arrow).take(16).take_while(|&at| !matches!(self.kind(at), b',' | b'=' | b';'));
        let list = earlier.find(|&at| {
            self.kind(at) == b'('
                && matches!(self.kind(self.after(at)), b':' | ARROW)
                && self.is_parameter_list(at)
        });
        list.filter(|&list| self.function(list).body.start == arrow + 1)
            .or(arrow.checked_sub(1).filter(|&at| self.kind(at) == WORD))
    }

    /// Whether the parameters at `opener` are those of a type, as in `onSave: (item: Item) => Result`.
    pub fn is_function_type(&self, opener: usize) -> bool {
        let start = self.lambda_start(opener);
        match self.kind_before(start) {
            b':' => {
                self.key(start.wrapping_sub(2)).is_none_or(|key| key == super::Key::Declared)
                    && !self.is_conditional(start - 1)
            }
            b'=' => {
                self.outermost(self.statement_start(start)..start).take(2).any(|at| self.text(at) == "type")
            }
            kind => matches!(kind, b'|' | b'<') || self.parent_kind(start) == b'<',
        }
    }

    pub fn is_lambda_arrow(&self, at: usize) -> bool {
        self.kind(at) == ARROW && self.text(at) == self.dialect.lambda_arrow
    }

    /// Whether the `|` at `at` starts a closure's parameters.
    pub fn opens_pipes(&self, at: usize) -> bool {
        self.has(Feature::Pipes)
            && self.kind(at) == b'|'
            && (matches!(self.kind_before(at), b'(' | b',' | b'=' | b'{' | b':' | b'&' | ARROW)
                || self.follows(at, &["move", "do", "return", "async"]))
    }
}

//! What a function may be called with, and whether a call fits that.

use std::ops::Range;

use super::{Syntax, functions::Function};
use crate::{
    lexer::{DOTS, WORD},
    references::dialect::{Annotation, Feature},
};

/// What a function may be called with.
#[derive(Clone, Debug, PartialEq)]
pub struct Arity {
    /// The fewest arguments.
    pub least: usize,
    /// `None` if it takes any number.
    pub most: Option<usize>,
    /// The names of its parameters, unless it takes any.
    pub labels: Option<Vec<String>>,
}

impl Syntax<'_> {
    /// The parameters of `function` that a call gives, each without the marks between them.
    pub fn given_parameters(&self, function: &Function) -> impl Iterator<Item = Range<usize>> {
        let is_receiver = |item: &Range<usize>| {
            let mut words = item.clone().take(4).take_while(|&at| self.kind(at) != b':');
            words.any(|at| self.dialect.selves.contains(&self.text(at)) && self.kind(at + 1) != b'.')
        };
        let is_mark = |item: &Range<usize>| {
            item.len() == 1
                && (matches!(self.kind(item.start), b'*' | b'/') || self.text(item.start) == "void")
        };
        let items = self.items(function.parameters.clone()).enumerate();
        items
            .filter(move |(index, item)| !(*index == 0 && is_receiver(item) || is_mark(item)))
            .map(|(_, item)| item)
    }

    /// The token that names `parameter`, or the pattern that it is.
    pub fn parameter_name(&self, parameter: &Range<usize>) -> usize {
        let mut parts = self.outermost(parameter.clone());
        let found = match self.dialect.annotation {
            Annotation::Before => {
                parts.take_while(|&at| self.kind(at) != b'=').filter(|&at| self.kind(at) == WORD).last()
            }
            Annotation::After => None,
            _ => parts
                .find(|&at| matches!(self.kind(at), b':' | b'=' | b'?'))
                .or(Some(parameter.end))
                .and_then(|end| Some(self.partner(end.checked_sub(1)?))),
        };
        found.unwrap_or(parameter.start)
    }

    /// What `function` may be called with.
    pub fn arity(&self, function: &Function) -> Arity {
        let mut arity = Arity { least: 0, most: Some(0), labels: Some(Vec::new()) };
        for parameter in self.given_parameters(function) {
            let (start, name) = (parameter.start, self.parameter_name(&parameter));
            let is_splat = self.kind(start) == b'*' && self.has(Feature::Splats);
            let is_rest = self
                .outermost(parameter.clone())
                .any(|at| self.kind(at) == DOTS || matches!(self.text(at), "params" | "vararg") && at < name);
            if is_splat && self.kind(start + 1) == b'*'
                || self.kind(start) == b'{' && self.dialect.annotation == Annotation::Before
            {
                (arity.labels, arity.most) = (None, None);
            } else if is_splat
                || is_rest
                || self.kind(start) == b'[' && self.dialect.annotation == Annotation::Before
            {
                arity.most = None;
            } else if self.kind(start) != b'&' || !self.has(Feature::Splats) {
                let is_optional = self.outermost(parameter.clone()).any(|at| self.kind(at) == b'=')
                    || self.kind(name + 1) == b'?'
                    || self.dialect.annotation == Annotation::None
                        && self.kind(name + 1) == b':'
                        && name + 2 < parameter.end;
                arity.least += usize::from(!is_optional);
                arity.most = arity.most.map(|most| most + 1);
                if let Some(labels) = &mut arity.labels {
                    labels.extend([start, name].map(|at| self.name_at(at).to_owned()));
                }
            }
        }
        arity
    }

    /// Whether the arguments in `bracket` fit `arity`. `None` where they are spread, and cannot be counted.
    pub fn fits(&self, bracket: usize, arity: &Arity) -> Option<bool> {
        let (mut count, mut has_labels) = (0, true);
        let mut end = 0;
        for argument in self.items(self.inside(bracket)).filter(|argument| !argument.is_empty()) {
            // The commas of `|a, b|` and of `lambda a, b:` divide no arguments.
            if argument.start < end {
                continue;
            }
            end = self.lambda(&argument).map_or(0, |opener| self.function(opener).parameters.end);
            let (first, last) = (self.kind(argument.start), self.kind(argument.end - 1));
            if first == DOTS || last == DOTS || first == b'*' && self.has(Feature::Splats) {
                return None;
            }
            let label = self.text(argument.start);
            let is_labelled = first == WORD && self.kind(argument.start + 1) == self.dialect.label;
            has_labels &= !is_labelled
                || arity.labels.as_ref().is_none_or(|labels| labels.iter().any(|it| it == label));
            count += usize::from(first != b'&' || !self.has(Feature::Splats));
        }
        let has_trailing_block = self.kind(self.after(bracket)) == b'{' && self.has(Feature::TrailingLambdas);
        Some(
            has_labels
                && count + usize::from(has_trailing_block) >= arity.least
                && arity.most.is_none_or(|most| count <= most),
        )
    }
}

//! Functions and lambdas: their parameters, their result and their body.

use std::ops::Range;

use super::Syntax;
use crate::{
    lexer::{ARROW, DOTS, PATH, WORD},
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
        let is_marked = self.kind(next) == b':'
            && !self.has(Feature::Layout)
            && self.dialect.annotation != Annotation::Before
            || self.kind(next) == b':' && !self.dialect.functions.is_empty() && !self.has(Feature::Layout)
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
        if name.is_none() {
            return !self.is_call(bracket) && self.is_lambda_arrow(after_result());
        }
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
        self.has(Feature::BareMethods)
            && is_member
            && (self.kind_before(name.unwrap_or(head)) != b'.')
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
            let is_result = |&at: &usize| {
                self.kind(at) == b'(' && self.kind_before(at) == b')' && self.is_tight(at) != true
            };
            self.outermost(block.header.clone()).filter(is_opener).filter(|at| !is_result(at)).last()
        })
    }

    /// Whether the `|` at `at` starts a closure's parameters.
    pub fn opens_pipes(&self, at: usize) -> bool {
        self.has(Feature::Pipes)
            && self.kind(at) == b'|'
            && (matches!(self.kind_before(at), b'(' | b',' | b'=' | b'{' | b':' | b'&' | ARROW)
                || self.follows(at, &["move", "do", "return", "async"]))
    }

    /// The parameters of `function` that a call gives, each without the marks between them.
    pub fn given_parameters(&self, function: &Function) -> impl Iterator<Item = Range<usize>> {
        let is_receiver = |item: &Range<usize>| {
            let mut words = item.clone().take(4).take_while(|&at| self.kind(at) != b':');
            words.any(|at| self.dialect.selves.contains(&self.text(at)) && self.kind(at + 1) != b'.')
        };
        let is_mark = |item: &Range<usize>| {
            item.len() == 1 && matches!(self.kind(item.start), b'*' | b'/')
                || self.text(item.start) == "void" && item.len() == 1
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
            let is_splat = self.kind(start) == b'*' && self.has(Feature::Layout);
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
            } else if self.kind(start) != b'&' || !self.has(Feature::Layout) {
                let is_optional = self.outermost(parameter.clone()).any(|at| self.kind(at) == b'=')
                    || self.kind(name + 1) == b'?'
                    || self.dialect.annotation == Annotation::None
                        && self.kind(name + 1) == b':'
                        && name + 2 < parameter.end;
                arity.least += usize::from(!is_optional);
                arity.most = arity.most.map(|most| most + 1);
                arity
                    .labels
                    .iter_mut()
                    .for_each(|labels| labels.extend([start, name].map(|at| self.name_at(at).to_owned())));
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
            if first == DOTS || last == DOTS || first == b'*' && self.has(Feature::Layout) {
                return None;
            }
            let label = self.text(argument.start);
            let is_labelled = first == WORD && self.kind(argument.start + 1) == self.dialect.label;
            has_labels &= !is_labelled
                || arity.labels.as_ref().is_none_or(|labels| labels.iter().any(|it| it == label));
            count += usize::from(first != b'&' || !self.has(Feature::Layout));
        }
        let has_trailing_block = self.kind(self.after(bracket)) == b'{' && self.has(Feature::Extensions);
        Some(
            has_labels
                && count + usize::from(has_trailing_block) >= arity.least
                && arity.most.is_none_or(|most| count <= most),
        )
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

//! Climbs from a name, through the patterns around it, to what binds them.

use std::ops::Range;

use super::{Binding, Origin, Step, Syntax};
use crate::{
    lexer::{ARROW, DEFINE, DOTS, WORD},
    references::dialect::{self, Annotation, Feature},
};

/// Patterns that nest deeper are not followed.
const MAX_STEPS: usize = 5;
/// A list without brackets is followed for so many items on either side.
const MAX_ITEMS: usize = 20;

impl Syntax<'_> {
    /// The binding that `part` makes, if it is a pattern or a part of one.
    pub fn pattern_binding(&self, part: Range<usize>) -> Option<Binding> {
        let (at, mut pattern, mut steps) = (part.start, part, Vec::new());
        for _ in 0..MAX_STEPS {
            if let Some((origin, scope)) = self.introduced(&pattern, &mut steps) {
                return Some(Binding { token: at, scope, pattern, origin, steps });
            }
            let (step, whole) = self.step_out(&pattern)?;
            steps.extend(step);
            pattern = whole;
        }
        None
    }

    /// What binds `pattern`, if it is a whole one. A place in an unbracketed list is added to `steps`.
    fn introduced(&self, pattern: &Range<usize>, steps: &mut Vec<Step>) -> Option<(Origin, Range<usize>)> {
        let start = self.before_modifiers(pattern.start);
        if let Some(opener) = self.parameters_around(start, pattern.end) {
            return Some(self.parameter(opener, start));
        }
        if let Some(arm) = self.match_arm(start, pattern.end) {
            return Some(arm);
        }
        let (list, index) = self.bare_list(start..pattern.end);
        let (next, is_assigning) = (self.kind(list.end), self.has(Feature::AssignmentDeclares));
        let is_looped = self.follows(list.start, &["for"])
            || self.kind_before(list.start) == b'(' && self.follows(list.start - 1, &["for"]);
        let is_declared = self.follows(list.start, self.dialect.declarers);
        let is_in_call = self.parent_kind(list.start) == b'(';
        let found = if (is_looped || is_declared) && matches!(self.text(list.end), "in" | "of") {
            self.element(list.start, list.end + 1)
        } else if next == DEFINE && self.text(list.end + 1) == "range" {
            steps.push(Step::Place(index));
            return Some(self.element(list.start, list.end + 2));
        } else if self.follows(start, &["as"]) && is_assigning {
            let before = self
                .leftwards(start - 1)
                .take_while(|&at| self.kind(at) != b',' && !dialect::is_keyword(self.text(at)));
            let value = before.last().map(|first| first..start - 1);
            let origin = value.map_or(
                Origin::Value(None),
                if self.has(Feature::Layout) { Origin::Entered } else { Origin::Element },
            );
            return Some((origin, self.function_scope(start)));
        } else if is_declared && self.has(Feature::EcmaScript) || self.is_later_declarator(start) {
            return Some(self.variable(pattern.clone()));
        } else if is_declared
            || next == DEFINE
            || is_assigning
                && !is_in_call
                && self.starts_statement(list.start)
                && (next == b'=' || self.is_annotated(&list))
        {
            let (origin, scope) = self.variable(self.partner(list.end - 1).max(pattern.start)..list.end);
            let values = match &origin {
                Origin::Value(Some(first)) if self.kind(first.end) == b',' && list.len() > pattern.len() => {
                    first.start
                }
                _ if list.end - list.start == pattern.end - start => return Some((origin, scope)),
                _ => {
                    steps.push(Step::Place(index));
                    return Some((origin, scope));
                }
            };
            let mut values = std::iter::successors(Some(self.expression(values)), |value| {
                Some(self.expression(value.end + 1))
            });
            return Some((Origin::Value(values.nth(index)), scope));
        } else {
            return None;
        };
        steps.extend((list.len() > pattern.end - start).then_some(Step::Place(index)));
        Some(found)
    }

    /// The pattern around `part`, and the step from that to it.
    fn step_out(&self, part: &Range<usize>) -> Option<(Option<Step>, Range<usize>)> {
        let start = self.before_modifiers(part.start);
        let bracket = self.parent(start)?;
        let is_keyed = self.kind(bracket) == b'{' && self.kind_before(start) == b':';
        let head = if is_keyed { start.checked_sub(2)? } else { start };
        let is_whole = matches!(self.kind(part.end), b',' | b'=') || part.end == self.partner(bracket);
        if !self.starts_item(head) || !is_whole {
            return None;
        }
        let has_name = self.kind_before(bracket) == WORD
            && self.ends_operand(bracket - 1)
            && !self.follows(bracket, self.dialect.declarers);
        let constructor = has_name.then(|| bracket - 1);
        if has_name && !self.has(Feature::ConstructorPatterns)
            || !has_name
                && self.kind(bracket) != b'{'
                && self.is_call(bracket)
                && !self.follows(bracket, self.dialect.declarers)
        {
            return None;
        }
        let step = match (self.kind(bracket), constructor) {
            _ if self.kind(start) == DOTS => None,
            (b'{', _) => Some(Step::Field(if is_keyed { head } else { part.start }, constructor)),
            (b'(', Some(variant)) => Some(Step::Payload(variant, self.item_index(start))),
            (b'(' | b'[', _) => Some(Step::Place(self.item_index(start))),
            _ => return None,
        };
        Some((step, constructor.map_or(bracket, |last| self.name_start(last))..self.after(bracket)))
    }

    /// The opener of the function whose parameter is the pattern from `start` to `end`.
    fn parameters_around(&self, start: usize, end: usize) -> Option<usize> {
        let is_first = |at: usize| {
            matches!(self.kind_before(at), b'(' | b',' | b'=' | b'[' | b'?' | ARROW)
                || self.follows(at, &["return", "async"])
                || self.kind_before(at) == b':' && self.kind_before(at - 1) != b')'
                || self.kind_before(at) == b'{' && self.has(Feature::EcmaScript)
        };
        let is_plain = self.kind(start) == WORD && !self.text(start).starts_with(char::is_uppercase);
        if end == start + 1
            && is_plain
            && self.is_lambda_arrow(end)
            && is_first(start)
            && !(self.has(Feature::Extensions)
                && self.parent_kind(start) == b'{'
                && self.kind_before(start) == b',')
        {
            return Some(start);
        }
        let is_annotated = self.kind(end) == b':' || self.kind(end) == b'?' && self.kind(end + 1) == b':';
        if let Some(list) = self.parent(start).filter(|&parent| self.kind(parent) == b'(') {
            let is_named = match self.dialect.annotation {
                Annotation::After => self.starts_item(start) && self.annotation(&(start..end)).is_some(),
                Annotation::Before => {
                    // The first word of `(string name) =>` is a type.
                    let is_untyped = matches!(self.kind(end), b',' | b')' | b'=');
                    self.starts_item(start)
                        && (is_untyped && self.is_lambda_arrow(self.after(list))
                            || self.text(start).starts_with('$'))
                }
                _ => {
                    self.starts_item(start) || is_annotated && !matches!(self.kind_before(start), b'?' | b'=')
                }
            };
            if is_named
                && (is_annotated && self.has(Feature::EcmaScript) && self.starts_item(start)
                    || self.is_parameter_list(list))
            {
                return Some(list);
            }
        }
        let is_head =
            matches!(self.kind_before(start), b',' | b'|' | b'{') || self.follows(start, &["lambda"]);
        let is_opener = |&at: &usize| {
            matches!(self.kind(at), b'|' | b';' | ARROW)
                || self.text(at) == "lambda"
                || self.kind(at) == b':' && self.has(Feature::Layout)
        };
        match self.leftwards(start).take(if is_head { 24 } else { 0 }).find(is_opener) {
            Some(opener) => (self.opens_pipes(opener) || self.text(opener) == "lambda").then_some(opener),
            // A trailing block, as in `{ item -> … }` and `{ item in … }`.
            None => {
                let (list, _) = self.bare_list(start..end);
                let is_closed = self.is_lambda_arrow(list.end) || self.text(list.end) == "in";
                (is_plain
                    && is_closed
                    && self.has(Feature::Extensions)
                    && self.kind_before(list.start) == b'{')
                    .then(|| list.start - 1)
            }
        }
    }

    /// The subject and the scope of the arm of a `match` whose pattern runs from `start` to `end`.
    fn match_arm(&self, start: usize, end: usize) -> Option<(Origin, Range<usize>)> {
        let is_pattern = self.has(Feature::ConstructorPatterns)
            && matches!(self.kind_before(start), b'{' | b',' | b'}' | b'|' | b'@' | b']')
            && (matches!(self.kind(end), ARROW | b'|' | b'@') || self.text(end) == "if");
        let brace = self.parent(start).filter(|&brace| is_pattern && self.kind(brace) == b'{')?;
        let keyword = self
            .leftwards(brace)
            .take_while(|&at| !matches!(self.kind(at), b';' | b'{'))
            .find(|&at| self.text(at) == "match")?;
        let body = self.rightwards(end).find(|&at| self.kind(at) == ARROW)? + 1;
        let arm_end = if self.kind(body) == b'{' { self.after(body) } else { self.expression(body).end };
        Some((Origin::Value(Some(keyword + 1..brace)), start..arm_end))
    }

    /// The whole of `a, b, c` around `item`, and the position of `item` in it.
    fn bare_list(&self, item: Range<usize>) -> (Range<usize>, usize) {
        let (mut list, mut index) = (item, 0);
        let is_item = |at: usize| self.kind(at) == WORD || matches!(self.kind(at), b'(' | b')');
        while index < MAX_ITEMS && self.kind_before(list.start) == b',' && is_item(list.start.wrapping_sub(2))
        {
            list.start = self.name_start(self.partner(list.start - 2));
            index += 1;
        }
        for _ in 0..MAX_ITEMS {
            if self.kind(list.end) == b',' && is_item(list.end + 1) {
                list.end = self.after(list.end + 1);
            }
        }
        (list, index)
    }

    /// Whether `at` is `second` in `let first = 1, second = 2`.
    fn is_later_declarator(&self, at: usize) -> bool {
        self.has(Feature::EcmaScript)
            && self.kind_before(at) == b','
            && self.dialect.declarers.contains(&self.text(self.statement_start(at)))
    }

    /// Whether `pattern` is followed by a type, rather than being a keyword with a block, such as `else:`.
    fn is_annotated(&self, pattern: &Range<usize>) -> bool {
        self.annotation(pattern).is_some_and(|start| !self.starts_line(start))
            && self.has(Feature::Layout)
            && self.parent(pattern.start).is_none()
    }

    /// The first of the modifiers and marks, such as `mut` and `...`, that stand before `at`.
    fn before_modifiers(&self, mut at: usize) -> usize {
        let is_mark =
            |at: usize| matches!(self.kind(at), b'&' | b'*' | DOTS) && !self.ends_operand(at.wrapping_sub(1));
        while at > 0
            && (is_mark(at - 1)
                || self.kind(at - 1) == WORD
                    && !self.starts_line(at)
                    && dialect::is_modifier(self.text(at - 1)))
        {
            at -= 1;
        }
        at
    }
}

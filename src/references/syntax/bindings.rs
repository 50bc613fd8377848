//! Where a name is bound, how far it is seen, and where its value comes from.

use std::{collections::BTreeSet, ops::Range};

use super::Syntax;
use crate::{
    lexer::{PATH, WORD},
    model::Language,
    references::dialect::{self, Annotation, Feature},
};

/// One place where a name is bound.
pub struct Binding {
    pub token: usize,
    pub scope: Range<usize>,
    /// The whole pattern that it is a part of.
    pub pattern: Range<usize>,
    pub origin: Origin,
    /// From the pattern's value to its own, the innermost step first.
    pub steps: Vec<Step>,
}

/// What a pattern is bound to.
#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The function or the type that it names.
    Definition,
    /// What a use of the generic declaration gives it.
    TypeParameter,
    /// Its annotation, or else this value if there is one.
    Value(Option<Range<usize>>),
    /// What this value gives on being entered, as in `with value as name`.
    Entered(Range<usize>),
    /// Each element of this value in turn.
    Element(Range<usize>),
    /// Its annotation, or else what the function with this opener is passed in this place.
    Parameter { opener: usize, index: usize },
}

/// How a part of a pattern is had from the whole.
#[derive(Clone, Copy)]
pub enum Step {
    /// By the field that the first token names, of the type that the second does if there is one.
    Field(usize, Option<usize>),
    /// By its place among so many.
    Place(usize),
    /// By its place in the variant that this token names.
    Payload(usize, usize),
}

impl<'s> Syntax<'s> {
    /// The binding that the word at `at` makes.
    pub fn binding(&self, at: usize) -> Option<Binding> {
        let plain = |origin, scope| {
            Some(Binding { token: at, scope, pattern: at..at + 1, origin, steps: Vec::new() })
        };
        let is_conversion = self.follows(at, &["operator"]) && self.kind(at + 1) == b'(';
        if self.kind(at) != WORD
            || self.is_member(at)
            || matches!(self.kind(at + 1), b'.' | PATH)
            || is_conversion
        {
            return None;
        }
        if self.is_definition(at) {
            let scope =
                if self.has(Feature::Layout) { self.function_scope(at) } else { self.block_scope(at) };
            return plain(Origin::Definition, scope);
        }
        if let Some(scope) = self.type_parameter_scope(at) {
            return plain(Origin::TypeParameter, scope);
        }
        // An atom is no variable, nor in PHP is a word without its sign.
        let is_atom = self.dialect.label == b':'
            && self.has(Feature::Layout)
            && self.kind_before(at) == b':'
            && self.is_tight(at)
            && !(self.is_tight(at - 1) && self.kind_before(at - 1) == WORD);
        if is_atom || self.language == Language::Php && !self.text(at).starts_with('$') {
            return None;
        }
        if self.is_typed_declaration(at) {
            let (origin, scope) = match self.parent(at).filter(|&parent| self.kind(parent) == b'(') {
                Some(list) if self.is_parameter_list(list) => self.parameter(list, at),
                Some(_) if self.kind(at + 1) == b':' || self.text(at + 1) == "in" => self.element(at, at + 2),
                // What a condition declares may be seen after it.
                Some(list) if !self.follows(list, &["for", "foreach", "try", "using"]) => {
                    (Origin::Value(None), at..self.block_scope(at).end)
                }
                _ => self.variable(at..at + 1),
            };
            return plain(origin, scope);
        }
        // Where a pattern may name a type or a constant, a capital tells which it is.
        let is_typed = self.has(Feature::ImplicitSelf)
            && !self.has(Feature::Dynamic)
            && !self.follows(at, self.dialect.declarers)
            && self.kind(at + 1) != b':';
        let is_constructor = (self.has(Feature::ConstructorPatterns) || is_typed)
            && self.text(at).trim_start_matches('_').starts_with(char::is_uppercase);
        if is_constructor || self.kind(at + 1) == b'(' && self.dialect.annotation != Annotation::After {
            return None;
        }
        self.pattern_binding(at..at + 1)
    }

    /// Whether the word at `at` is given a value as a member of `self`.
    pub fn assigns_member(&self, at: usize) -> bool {
        let is_own = self.text(at).starts_with('@')
            || self.is_member(at) && self.dialect.selves.contains(&self.text_before(at - 1));
        let is_listed = self.kind(at + 1) == b',' && !matches!(self.parent_kind(at), b'(' | b'[' | b'{');
        let is_annotated = self.kind(at + 1) == b':'
            && self.has(Feature::Layout)
            && self.starts_statement(self.name_start(at));
        is_own
            && (self.kind(at + 1) == b'='
                || is_annotated
                || is_listed
                    && self
                        .rightwards(at)
                        .take(12)
                        .take_while(|&it| it == at || !self.starts_line(it))
                        .any(|it| self.kind(it) == b'='))
    }

    /// Whether the parameter at `at` declares a property too, as PHP's `private Mailer $mailer` does.
    pub fn is_promoted(&self, at: usize) -> bool {
        let is_visibility =
            |before: usize| matches!(self.text(before), "public" | "protected" | "private" | "readonly");
        self.text(at).starts_with('$')
            && self.parent_kind(at) == b'('
            && self.leftwards(at).take_while(|&before| self.kind(before) != b',').any(is_visibility)
    }

    /// The names that an object of this file may have as members: its functions, and the attributes that it assigns.
    pub fn possible_members(&self) -> BTreeSet<&'s str> {
        let is_function = |at: usize| match self.kind(at + 1) {
            b':' | b'=' => !self.is_member(at) && self.lambda(&self.expression(at + 2)).is_some(),
            b'(' => self.is_definition(at),
            _ => false,
        };
        let words = self.all().filter(|&at| self.kind(at) == WORD);
        let members = words.filter(|&at| self.assigns_member(at) || self.is_promoted(at) || is_function(at));
        members.map(|at| self.name_at(at)).collect()
    }

    /// Whether the word at `at` is the name in a function's or a type's declaration.
    pub fn is_definition(&self, at: usize) -> bool {
        let is_type = || {
            // C writes `struct` before each use of one too.
            self.dialect.annotation != Annotation::Before
                || matches!(self.kind(at + 1), b'{' | b':' | b'<' | b'(')
                || dialect::is_keyword(self.text(at + 1))
        };
        let is_listed =
            matches!(self.kind(at + 1), b',' | b'}') || matches!(self.text(at + 1), "from" | "as");
        self.follows(at, self.dialect.functions)
            || self.follows(at, self.dialect.types) && !is_listed && !self.starts_line(at) && is_type()
            || self.parameters_of(at).is_some()
    }

    /// The origin and the scope of the pattern at `at`, a parameter of the function at `opener`.
    pub(super) fn parameter(&self, opener: usize, at: usize) -> (Origin, Range<usize>) {
        let function = self.function(opener);
        let index = self.outermost(function.parameters.start..at).filter(|&at| self.kind(at) == b',').count();
        // A parameter hides nothing in the types beside it.
        let start = if function.body.is_empty() { function.parameters.end } else { function.body.start };
        let start = if self.has(Feature::Hoisting) || self.has(Feature::Pointers) { at } else { start };
        (Origin::Parameter { opener, index }, start..function.body.end.max(function.parameters.end))
    }

    /// The same for a `pattern` that takes each element of the expression from `value`.
    pub(super) fn element(&self, pattern: usize, value: usize) -> (Origin, Range<usize>) {
        let value = self.subject(value);
        let scope = match self.parent(pattern) {
            // A comprehension.
            Some(bracket) if self.has(Feature::Layout) => self.inside(bracket),
            _ if self.has(Feature::Layout) => self.function_scope(pattern),
            _ => self.governed_by(pattern).unwrap_or_else(|| value.end..self.block_scope(pattern).end),
        };
        (Origin::Element(value), scope)
    }

    /// The same for a `pattern` that is declared or assigned.
    pub(super) fn variable(&self, pattern: Range<usize>) -> (Origin, Range<usize>) {
        let value = self.value(&pattern);
        let is_seen_late = !self.has(Feature::Hoisting) && self.dialect.annotation != Annotation::Before;
        let start = value.as_ref().filter(|_| is_seen_late).map_or(pattern.start, |value| value.end);
        let scope = match self.governed_by(pattern.start) {
            _ if self.has(Feature::AssignmentDeclares) => self.function_scope(pattern.start),
            Some(block) if !self.has(Feature::Layout) => start..block.end,
            _ if self.has(Feature::Hoisting) => self.block_scope(pattern.start),
            _ => start..self.block_scope(pattern.start).end,
        };
        (Origin::Value(value), scope)
    }

    /// The scope of the word at `at`, if it is a type parameter in its declaration.
    fn type_parameter_scope(&self, at: usize) -> Option<Range<usize>> {
        let list = self.parent(at).filter(|_| {
            self.starts_item(at) || self.follows(at, &["in", "out", "const", "typename", "reified"])
        })?;
        let is_square = self.kind(list) == b'[' && self.has(Feature::SquareGenerics);
        if self.kind(list) != b'<' && !is_square {
            return None;
        }
        let is_named = self.kind_before(list) == WORD && self.is_definition(list - 1);
        let stands_apart = !is_square
            && (self.follows(list, &["impl"]) || !self.is_tight(list) || self.kind_before(list) == b'(');
        let is_of_literal = matches!(self.kind(self.after(list)), b'[' | b'{') && !self.has(Feature::Pipes);
        let is_bounded = !is_square || self.kind(at + 1) != b']' || self.has(Feature::Layout);
        (is_named && is_bounded
            || stands_apart && !is_of_literal && self.kind_before(list) != PATH && self.text(at + 1) != "as")
            .then(|| {
                let end = self.block_after(list).map_or(0, |block| block.body.end);
                list..end.max(self.expression(list).end)
            })
    }
}

//! The type and the value that a declaration gives its name.

use std::ops::Range;

use super::Syntax;
use crate::{
    lexer::{ARROW, DEFINE, DOTS, WORD},
    references::dialect::{self, Annotation, Feature},
};

impl Syntax<'_> {
    /// Where the type starts that is declared for `pattern`.
    pub fn annotation(&self, pattern: &Range<usize>) -> Option<usize> {
        match self.dialect.annotation {
            Annotation::Before => self.type_before(self.first_declarator(pattern.start)),
            Annotation::AfterColon => {
                let colon = pattern.end + usize::from(matches!(self.kind(pattern.end), b'?' | b'!'));
                (self.kind(colon) == b':').then_some(colon + 1)
            }
            Annotation::After => {
                let is_listed = |&at: &usize| self.kind(at) == b',' && self.kind(at + 1) == WORD;
                let start = (pattern.end..).step_by(2).take(super::REACH).find(|at| !is_listed(at))?;
                let is_type =
                    matches!(self.kind(start), WORD | b'*' | b'[' | b'<' | DOTS) && !self.starts_line(start);
                is_type.then_some(start)
            }
            Annotation::None => None,
        }
    }

    /// Whether the field at `at` is an embedded type, with no name of its own.
    pub fn is_embedded(&self, at: usize) -> bool {
        let is_generic = self.kind(at + 1) == b'[' && self.is_tight(at + 1);
        self.dialect.annotation == Annotation::After
            && (is_generic || self.annotation(&(at..at + 1)).is_none())
    }

    /// The value that is given to `pattern`.
    pub fn value(&self, pattern: &Range<usize>) -> Option<Range<usize>> {
        let is_given = |at: usize| matches!(self.kind(at), b'=' | DEFINE) || self.text(at) == "by";
        let equals =
            self.outermost(self.expression(pattern.start)).take(super::REACH).find(|&at| is_given(at))?;
        let is_head = self.parent_kind(equals) != b'(' && self.governed_by(pattern.start).is_some();
        Some(if is_head { self.subject(equals + 1) } else { self.expression(equals + 1) })
    }

    /// Where the type starts that stands before the name at `at`, in a language that puts it there.
    pub fn type_before(&self, at: usize) -> Option<usize> {
        let (mut end, mut is_ambiguous) = (at, false);
        loop {
            end = match self.kind_before(end) {
                b'*' | b'&' if self.has(Feature::Pointers) => {
                    is_ambiguous = true;
                    end - 1
                }
                b'?' if self.is_tight(end - 1) => end - 1,
                b']' if self.kind_before(end - 1) == b'[' => end - 2,
                DOTS => end - 1,
                WORD if self.text_before(end) == "const"
                    && self.has(Feature::Pointers)
                    && self.kind_before(end - 1) != b';' =>
                {
                    end - 1
                }
                _ => break,
            };
        }
        let is_generic = self.kind_before(end) == b'>' && self.partner(end - 1) < end - 1;
        let last = (if is_generic { self.partner(end - 1) } else { end }).checked_sub(1)?;
        let word = self.text(last);
        let is_type = self.kind(last) == WORD
            && !dialect::is_keyword(word)
            && (!dialect::is_modifier(word) || self.kind(at + 1) == b'(')
            && !word.starts_with('$')
            && !self.dialect.functions.contains(&word);
        let start = self.name_start(last);
        // `size * count` declares nothing, unless it is a statement or a parameter.
        let may_declare = || match self.kind_before(start) {
            b'(' | b',' => self.parent(start).is_some_and(|list| {
                self.follows(list, &["for", "if"]) || self.kind(list) == b'(' && self.is_parameter_list(list)
            }),
            WORD => !dialect::is_keyword(self.text_before(start)) || self.text_before(start) == "const",
            _ => self.starts_statement(start) || matches!(self.kind_before(start), b'}' | b':'),
        };
        let is_annotation = self.kind_before(start) == b'@' || self.kind_before(start) == b'#';
        (is_type && !is_annotation && (!is_ambiguous || may_declare())).then_some(start)
    }

    /// Whether the word at `at` is declared by the type before it.
    pub fn is_typed_declaration(&self, at: usize) -> bool {
        let is_followed = matches!(
            self.kind(at + 1),
            b'=' | b';' | b',' | b')' | b':' | b'(' | b'{' | b'[' | b'&' | b'?' | ARROW
        ) || matches!(self.text(at + 1), "in" | "when");
        self.dialect.annotation == Annotation::Before
            && is_followed
            && self.annotation(&(at..at + 1)).is_some()
    }

    /// The first name of the statement `Type first = 1, second`, if the one at `at` is a later one.
    fn first_declarator(&self, at: usize) -> usize {
        let is_later = self.parent_kind(at) != b'('
            && self.leftwards(at).find(|&at| self.kind(at) != b'*').is_some_and(|at| self.kind(at) == b',');
        let first = || {
            let end = self
                .outermost(self.statement_start(at)..at)
                .find(|&at| matches!(self.kind(at), b',' | b'='))?;
            end.checked_sub(1).filter(|&first| self.kind(first) == WORD && self.kind(at + 1) != b'(')
        };
        is_later.then(first).flatten().unwrap_or(at)
    }
}

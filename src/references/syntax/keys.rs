//! Words that name a field or a parameter of something else: keys, labels and attributes.

use super::Syntax;
use crate::{
    lexer::{ARROW, ATTRIBUTE, DOTS, OPERATOR, PATH, TAG, WORD},
    references::dialect::{self, Annotation, Feature, Literals},
};

/// Types that are written in place are recognised to this depth.
const MAX_NESTING: usize = 8;

/// What a word names that is not looked up in its scope.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// A field of the literal or the pattern in these braces.
    Field(usize),
    /// The same, and a variable of that name too.
    Shorthand(usize),
    /// A parameter of the call with these arguments.
    Label(usize),
    /// A property of the component in this tag.
    Attribute(usize),
    /// A new member of the nameless type in these braces.
    Declared,
}

impl Syntax<'_> {
    /// What the word at `at` is a key of, if it is one.
    pub fn key(&self, at: usize) -> Option<Key> {
        let (bracket, next) = (self.parent(at)?, self.kind(at + 1));
        if self.kind(at) == ATTRIBUTE {
            return Some(Key::Attribute(bracket));
        }
        if self.kind(bracket) == b'(' {
            let is_label =
                self.starts_item(at) && next == self.dialect.label && !self.is_parameter_list(bracket);
            return is_label.then_some(Key::Label(bracket));
        }
        if self.kind(bracket) != b'{' {
            return None;
        }
        let head =
            at - usize::from(self.kind_before(at) == WORD && dialect::is_modifier(self.text_before(at)));
        if self.is_type_body(bracket) {
            let is_name = match self.dialect.annotation {
                Annotation::After => self.annotation(&(at..at + 1)).is_some() || next == b'(',
                _ => matches!(next, b':' | b'?' | b'(' | b'<'),
            };
            return (is_name && (self.starts_item(head) || self.starts_statement(head)))
                .then_some(Key::Declared);
        }
        if !self.starts_item(head) || !self.is_literal(bracket) {
            return None;
        }
        match next {
            _ if next == self.dialect.key_mark || self.parameters_of(at).is_some() => {
                Some(Key::Field(bracket))
            }
            b',' | b'}' | b'=' if self.has(Feature::EcmaScript) || self.has(Feature::ConstructorPatterns) => {
                Some(Key::Shorthand(bracket))
            }
            _ => None,
        }
    }

    /// Whether `at` stands directly in the arguments of a macro, which may make anything of it.
    pub fn is_in_macro(&self, at: usize) -> bool {
        self.has(Feature::ConstructorPatterns)
            && self.parent(at).is_some_and(|bracket| self.kind_before(bracket) == b'!')
    }

    /// Whether the braces at `brace` write out a value, or a pattern of one.
    pub fn is_literal(&self, brace: usize) -> bool {
        let before = self.kind_before(brace);
        match self.dialect.literals {
            Literals::Anonymous => {
                let is_case =
                    before == b':' && matches!(self.text(self.statement_start(brace)), "case" | "default");
                // The braces of a tag's attribute hold code.
                let holds_code = self.parent_kind(brace) == TAG;
                matches!(
                    before,
                    b'(' | b',' | b'=' | b'[' | b':' | b'?' | b'|' | b'&' | b'{' | DOTS | OPERATOR
                ) && !is_case
                    && !holds_code
                    || self.follows(brace, &["return", "default", "yield", "const", "let", "var"])
            }
            Literals::Named if self.dialect.annotation == Annotation::After => {
                self.is_tight(brace) || matches!(before, b'{' | b',' | b':')
            }
            Literals::Named => {
                let last = if matches!(before, b')' | b'>') {
                    self.partner(brace - 1).wrapping_sub(1)
                } else {
                    brace.wrapping_sub(1)
                };
                let start = self.name_start(last);
                match self.dialect.annotation {
                    Annotation::Before => {
                        self.follows(start, &["new"])
                            || self.text(last) == "new"
                            || self.follows(brace, &["with"])
                    }
                    _ => {
                        let is_header = self.kind_before(start) == ARROW && self.text_before(start) == "->"
                            || self.kind_before(start) == OPERATOR
                            || self.follows(start, &["for", "impl", "dyn", "match", "if"])
                            || self.follows(start, self.dialect.types);
                        before == WORD && self.text(last).starts_with(char::is_uppercase) && !is_header
                    }
                }
            }
            Literals::None => false,
        }
    }

    /// Where the type starts that is named before the literal at `brace`.
    pub fn literal_type(&self, brace: usize) -> Option<usize> {
        if self.dialect.literals != Literals::Named
            || !self.is_literal(brace)
            || matches!(self.kind_before(brace), b'{' | b',' | b':')
        {
            return None;
        }
        let mut start = brace;
        for at in self.leftwards(brace).take(24) {
            let is_part = match self.kind(at) {
                WORD => {
                    !dialect::is_keyword(self.text(at))
                        && (start == brace
                            || self.kind(start) != WORD && (self.is_tight(start) || self.kind(start) == b'{'))
                }
                b'*' => self.kind_before(at) == b']',
                b'{' => self.follows(at, &["struct", "interface"]),
                b'(' => start == brace,
                kind => matches!(kind, b'.' | PATH | b'[' | b'<'),
            };
            if !is_part {
                break;
            }
            start = at;
        }
        (start < brace && self.kind(start) != b'(').then_some(start)
    }

    /// Whether the braces at `brace` list the members of a type that is written in place.
    pub fn is_type_body(&self, brace: usize) -> bool {
        if self.dialect.literals != Literals::Anonymous {
            let is_variant = || {
                self.has(Feature::ConstructorPatterns)
                    && self
                        .blocks(brace)
                        .next()
                        .is_some_and(|block| self.outermost(block.header).any(|at| self.text(at) == "enum"))
            };
            return self.follows(brace, &["struct", "interface"]) || is_variant();
        }
        // The value of a key is a type if the braces around that key are one, so the question moves outwards.
        let mut brace = brace;
        for _ in 0..MAX_NESTING {
            let is_single = |at: usize| {
                matches!(self.kind(at), b'|' | b'&')
                    && self.kind(at + 1) != self.kind(at)
                    && self.kind_before(at) != self.kind(at)
            };
            let outer = self.parent(brace);
            match self.leftwards(brace).next().map(|at| (at, self.kind(at))) {
                _ if self.parent_kind(brace) == b'<'
                    || is_single(brace.wrapping_sub(1))
                    || is_single(self.after(brace)) =>
                {
                    return true;
                }
                Some((at, WORD | b'<')) => {
                    let mut header = self.outermost(self.statement_start(brace)..brace).take(3);
                    return matches!(self.text(at), "as" | "extends" | "is" | "satisfies")
                        || header.any(|at| self.text(at) == "interface");
                }
                Some((_, b'=')) => {
                    return self
                        .outermost(self.statement_start(brace)..brace)
                        .take(2)
                        .any(|at| self.text(at) == "type" && self.kind(at + 1) == WORD);
                }
                Some((colon, b':')) => {
                    let mut earlier =
                        self.leftwards(colon).take_while(|&at| !matches!(self.kind(at), b',' | b';')).skip(1);
                    if earlier
                        .any(|at| self.kind(at) == b'?' && !self.is_tight(at) || self.text(at) == "case")
                        || self.text_before(colon) == "default"
                    {
                        return false;
                    }
                    match outer.filter(|&outer| {
                        self.kind(outer) == b'{' && self.is_literal(outer) && self.kind_before(colon) != b')'
                    }) {
                        Some(outer) => brace = outer,
                        None => return true,
                    }
                }
                _ => return false,
            }
        }
        false
    }
}

//! What Objective-C adds to C. The grammar sees none of it: its marks are made here, from the tokens.
//!
//! A method is named by the first part of its selector, and the other parts are in its signature, as in Swift.

use std::ops::Range;

use super::{
    head::is_macro_like,
    lexer::{STRING, Token, WORD},
    masker::Masker,
    objective_heads::MAX_RUN,
};
use crate::{
    extract::{
        assemble::signature,
        query::marks::{Declaration, Piece, Role, Shape},
    },
    model::SymbolKind,
};

const CONTAINERS: [&str; 3] = ["interface", "implementation", "protocol"];
/// The macros that declare an enum, with its name as their last argument.
const ENUMS: [&str; 6] =
    ["NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM", "CF_ENUM", "CF_OPTIONS"];

/// Whether a `.h` file holds anything that only Objective-C has.
pub(super) fn shows(tokens: &[Token], source: &str) -> bool {
    tokens.windows(2).any(|two| {
        let word = || &source[two[1].bytes()];
        two[0].kind == b'@' || two[1].kind == WORD && (ENUMS.contains(&word()) || word() == "NSString")
    })
}

impl Masker<'_> {
    /// Marks the statement at `start` and returns where the next one begins, unless it is plain C.
    pub fn objective_statement(&mut self, start: usize) -> Option<usize> {
        let at = self.after_macros(start);
        let is_in_class = start < self.class_end;
        match (self.kind(at), self.word(at), self.word(at + 1)) {
            (b'@', _, keyword) if CONTAINERS.contains(&keyword) && !b";,".contains(&self.kind(at + 3)) => {
                Some(self.class(start, at + 1))
            }
            (b'@', _, "property") => Some(self.property(at)),
            (b'@', _, "end" | "optional" | "required") => Some(at + 2),
            (b'@', ..) => Some(self.head_end(at + 1) + 1),
            (b'-' | b'+', ..) if is_in_class => Some(self.method(at)),
            (_, "typedef", maker) if ENUMS.contains(&maker) => self.enumeration(start, at + 2),
            // A function among a class's methods is no part of its interface.
            (_, word, _) => {
                if word == "static" && is_in_class {
                    self.mark(Role::Visibility(false), at..at + 1);
                }
                self.extended_declaration(at)
            }
        }
    }

    /// Marks the selector of each `[receiver selector…]` in `tokens`.
    pub fn scan_messages(&mut self, tokens: Range<usize>) {
        for open in tokens {
            let is_selector = |&at: &usize| {
                at > open + 1
                    && self.kind(at) == WORD
                    && [WORD, STRING, b']', b')'].contains(&self.kind(at - 1))
                    && b":]".contains(&self.kind(at + 1))
            };
            let inside = open + 1..if self.kind(open) == b'[' { self.after(open) } else { open };
            let selector = self.top_level(inside).find(is_selector);
            if let Some(at) = selector {
                self.mark(
                    Role::CallOn(if at == open + 2 { self.word(open + 1) } else { "" }.into()),
                    at..at + 1,
                );
            }
        }
    }

    /// Enters the class, category or protocol whose keyword is at `keyword`.
    fn class(&mut self, start: usize, keyword: usize) -> usize {
        let is_end = |&at: &usize| {
            self.kind(at) == b'@'
                && (self.word(at + 1) == "end"
                    || CONTAINERS.contains(&self.word(at + 1)) && self.kind(at + 2) == WORD)
        };
        self.class_end = (keyword..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len());
        let (name, mut at) = (keyword + 1, keyword + 2);
        // Type parameters come before the superclass, and protocols after it.
        if self.kind(at) == b'<' && b":(".contains(&self.kind(self.list_end(at))) {
            at = self.list_end(at);
        }
        let shape = match (self.word(keyword), self.kind(at)) {
            ("protocol", _) => Shape::Symbol(SymbolKind::Interface),
            (_, b'(') => Shape::Extension,
            _ => Shape::Symbol(SymbolKind::Class),
        };
        let end = self.class_end + if self.word(self.class_end + 1) == "end" { 2 } else { 0 };
        self.declare(shape, start..end, name, None, false);
        let mut bases = Vec::new();
        if self.kind(at) == b':' {
            bases.push(at + 1);
            at += 2;
        } else if self.kind(at) == b'(' {
            // A category without a name holds what is private.
            if self.kind(at + 1) == b')' {
                self.mark(Role::Closed, at..at + 1);
            }
            at = self.after(at);
        }
        while self.kind(at) == b'<' {
            bases.extend(
                (at..self.list_end(at)).filter(|&at| self.kind(at) == WORD && self.kind(at + 1) != b'*'),
            );
            at = self.list_end(at);
        }
        for base in bases.into_iter().filter(|_| shape != Shape::Extension) {
            self.mark(Role::Base(Piece::Plain(self.word(base))), base..base + 1);
            self.mark(Role::AnyUse, base..base + 1);
        }
        // Instance variables are private, and are skipped.
        if self.kind(at) == b'{' { self.after(at) } else { at }
    }

    fn method(&mut self, sign: usize) -> usize {
        let (result, name) = self.type_at(sign + 1);
        let (mut parameters, mut at) = (Vec::new(), name);
        while self.kind(at) == WORD && self.kind(at + 1) == b':' {
            let (kind, parameter) = self.type_at(at + 2);
            let label = if at == name { String::new() } else { format!("{}: ", self.word(at)) };
            parameters.push(format!("{label}{kind} {}", self.word(parameter)));
            at = parameter + 1;
        }
        let stop = self.head_end(at);
        // A `;` may stand before a body too.
        let open = stop + usize::from(self.kind(stop) == b';');
        let has_body = self.kind(open) == b'{';
        let end = if has_body { self.body_end(open) } else { open };
        if self.kind(name) == WORD {
            let signature = signature::of_function("", &signature::list(&parameters), &result);
            self.declare(Shape::Symbol(SymbolKind::Function), sign..end, name, Some(signature), !has_body);
        }
        self.scan(sign..at);
        self.scan(open..end);
        end
    }

    fn property(&mut self, start: usize) -> usize {
        let first = if self.kind(start + 2) == b'(' { self.after(start + 2) } else { start + 2 };
        let end = self.head_end(first);
        let is_name = |&at: &usize| self.kind(at) == WORD && self.kind(at + 1) != b'(';
        let plain = || {
            let words = || self.top_level(first..end).filter(is_name);
            let is_plain = |&at: &usize| !is_macro_like(self.word(at)) || !self.word(at).contains('_');
            words()
                .filter(is_plain)
                .last()
                .map(|name| (name, signature::of_value(&self.spelling(first..name))))
        };
        if let Some((name, signature)) =
            self.block_name(first..end).map(|name| (name, String::new())).or_else(plain)
        {
            self.declare(Shape::Symbol(SymbolKind::Variable), start..end, name, Some(signature), false);
        }
        self.scan(first..end);
        end
    }

    /// Marks a declaration of C's that has type arguments, blocks or marks of nullability, which C's grammar lacks.
    fn extended_declaration(&mut self, start: usize) -> Option<usize> {
        let stop = self
            .top_level(start..self.tokens.len())
            .take(MAX_RUN)
            .find(|&at| b";{}=@".contains(&self.kind(at)))?;
        let is_foreign = |at: usize| {
            self.kind(at) == b'^' || self.kind(at) == b'<' && !self.is_cpp || self.word(at).starts_with("_N")
        };
        if !(start..stop).any(is_foreign) {
            return None;
        }
        let is_name = |&at: &usize| {
            let word = self.word(at);
            at > start
                && !word.is_empty()
                && !is_macro_like(word)
                && !word.starts_with("__")
                && !word.starts_with("_N")
        };
        let is_function = |&at: &usize| self.kind(at + 1) == b'(' && !b"^*".contains(&self.kind(at + 2));
        let first =
            (start..stop).find(|&at| !matches!(self.word(at), "static" | "inline" | "extern" | "typedef"))?;
        let has_body = self.kind(stop) == b'{';
        let end = if has_body { self.body_end(stop) } else { self.until(b";}", stop..self.tokens.len()) };
        let names: Vec<_> = self.top_level(start..stop).filter(is_name).collect();
        let (kind, name, signature) = match names.iter().copied().find(is_function) {
            Some(name) => {
                let parameters = self.spelling(name + 1..self.after(name + 1));
                (
                    SymbolKind::Function,
                    name,
                    signature::of_function("", &parameters, &self.spelling(first..name)),
                )
            }
            None if has_body => return None,
            None => {
                let name = self
                    .block_name(start..stop)
                    .or(names.last().copied().filter(|&at| !b"(>".contains(&self.kind(at + 1))))?;
                match self.word(start) {
                    "typedef" => (SymbolKind::Type, name, String::new()),
                    _ if names.contains(&name) => {
                        (SymbolKind::Variable, name, signature::of_value(&self.spelling(first..name)))
                    }
                    _ => (SymbolKind::Variable, name, String::new()),
                }
            }
        };
        let is_prototype = kind == SymbolKind::Function && !has_body || self.word(start) == "extern";
        self.declare(Shape::Symbol(kind), start..end, name, Some(signature), is_prototype);
        if self.word(start) == "static" {
            self.mark(Role::Internal, start..start + 1);
        }
        self.scan(name + 1..end);
        Some(end.max(stop))
    }

    /// Marks `typedef NS_ENUM(NSInteger, Name) { … }`, whose parenthesis is at `open`.
    fn enumeration(&mut self, start: usize, open: usize) -> Option<usize> {
        let body = Some(self.after(open)).filter(|&body| self.kind(body) == b'{')?;
        let end = self.body_end(body);
        self.declare(Shape::Symbol(SymbolKind::Enum), start..end, body - 2, None, false);
        let is_name = |&at: &usize| self.kind(at) == WORD && b"{,".contains(&self.kind(at - 1));
        for name in self.top_level(body + 1..end).filter(is_name).collect::<Vec<_>>() {
            self.declare(Shape::Symbol(SymbolKind::Constant), name..name + 1, name, None, false);
        }
        Some(self.head_end(end))
    }

    fn declare(
        &mut self,
        shape: Shape,
        tokens: Range<usize>,
        name: usize,
        signature: Option<String>,
        is_prototype: bool,
    ) {
        // A macro on a line of its own, such as `NS_ASSUME_NONNULL_BEGIN`, may stand above the doc comment.
        let start = self.after_macros(tokens.start).min(name);
        if start > tokens.start {
            self.mark(Role::Prefix, tokens.start..start);
        }
        let declaration =
            Declaration { is_prototype, ..Declaration::new(shape, self.bytes(name..name + 1), signature) };
        self.marks.push(declaration.over(self.bytes(start..tokens.end.max(name + 1))));
    }
}

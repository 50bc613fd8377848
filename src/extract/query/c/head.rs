//! Tells the type and the name of a declaration from the macros that decorate it.
//!
//! Nothing is expanded. A declaration has one type and one name, so any further word must be a macro.

use std::ops::Range;

use super::{
    lexer::{ARROW, NUMBER, SCOPE, STRING, WORD},
    masker::Masker,
};

/// A word with its qualifiers and type arguments, or a run of built-in type words.
struct Unit {
    tokens: Range<usize>,
    /// Whether keywords show it to be a type.
    is_type: bool,
    is_macro_like: bool,
    /// Where the parentheses after it open.
    group: Option<usize>,
}

impl Masker<'_> {
    /// Keeps what the grammar needs of the declaration in `tokens`. Returns `false` if it declares nothing.
    pub(super) fn keep_declaration(&mut self, tokens: Range<usize>, has_body: bool) -> bool {
        let (units, end) = self.units(tokens.clone());
        let Some(name) = self.name_among(&units, has_body) else { return false };
        self.keep_head(tokens.start, &units, name);
        let unit = &units[name];
        match unit.group.filter(|_| !self.is_initialised(unit, has_body)) {
            Some(open) => self.keep_function_tail(open..tokens.end),
            None => self.keep_further_names(end..tokens.end),
        }
        true
    }

    /// Keeps the specifiers, the type and the name.
    fn keep_head(&mut self, start: usize, units: &[Unit], name: usize) {
        let before = &units[..name];
        let is_pointed_at = |unit: &Unit| b"*&".contains(&self.kind(unit.tokens.end));
        let kept = (before.iter().rposition(|unit| unit.is_type))
            .or_else(|| before.iter().position(|unit| !unit.is_macro_like && is_pointed_at(unit)))
            .or_else(|| before.iter().rposition(|unit| !unit.is_macro_like && unit.group.is_none()))
            .or_else(|| before.iter().rposition(|unit| unit.group.is_none()))
            .or_else(|| {
                before.iter().position(|unit| self.is_on_line_of(unit.tokens.start, units[name].tokens.start))
            });
        let lacks_return_type = self.lacks_return_type(&units[name]);
        self.keep(start..units[name].tokens.end);
        for (at, unit) in before.iter().enumerate() {
            let end = unit.group.map_or(unit.tokens.end, |open| self.after(open));
            match unit.group {
                _ if lacks_return_type || kept != Some(at) && !unit.is_type => {
                    self.drop(unit.tokens.start..end)
                }
                // In `API(int) open(void)` the macro wraps the type.
                Some(open)
                    if end > open + 2
                        && (open + 1..end - 1).all(|at| [WORD, b'*'].contains(&self.kind(at))) =>
                {
                    self.drop(unit.tokens.start..open + 1);
                    self.drop(end - 1..end);
                }
                Some(open) => self.drop(open..end),
                None => {}
            }
        }
        // The calling convention in `(WINAPI *handler)`.
        let inside = units[name].tokens.start + 1;
        if self.kind(inside - 1) == b'(' && self.kind(inside) == WORD && self.kind(inside + 1) == b'*' {
            self.drop(inside..inside + 1);
        }
        let attributes: Vec<_> =
            self.top_level(start..units[name].tokens.start).filter(|&at| self.kind(at) == b'[').collect();
        attributes.into_iter().for_each(|open| self.drop(open..self.after(open)));
    }

    /// Keeps the parameters that open `tokens`, and a trailing return type.
    fn keep_function_tail(&mut self, tokens: Range<usize>) {
        let close = self.after(tokens.start) - 1;
        let mut start = tokens.start + 1;
        let ends: Vec<_> =
            self.top_level_outside_angles(start..close).filter(|&at| self.kind(at) == b',').collect();
        self.keep(tokens.start..start);
        for end in ends.into_iter().chain([close]) {
            self.keep_parameter(start..end.max(start));
            self.keep(end..end + 1);
            start = end + 1;
        }
        let is_end = |at: &usize| {
            b"=:".contains(&self.kind(*at)) || ["requires", "override", "final"].contains(&self.word(*at))
        };
        let end = self.top_level_outside_angles(close + 1..tokens.end).find(is_end).unwrap_or(tokens.end);
        let arrow = self.top_level(close + 1..end).find(|&at| self.kind(at) == ARROW);
        if let Some(arrow) = arrow.filter(|&arrow| (arrow..end).all(|at| self.kind(at) != b'(')) {
            self.keep(arrow..end);
        }
    }

    fn keep_parameter(&mut self, tokens: Range<usize>) {
        let end = self.until(b"=", tokens.clone());
        let (units, units_end) = self.units(tokens.start..end);
        match self.name_among(&units, false).filter(|_| units.len() > 2) {
            Some(name) if units[name].group.is_none() && !self.is_pointed_at_end(&units[name], units_end) => {
                self.keep_head(tokens.start, &units, name);
                self.keep(units_end..end);
            }
            _ => self.keep(tokens.start..end),
        }
        self.scan(end..tokens.end);
    }

    /// Keeps what follows the first name of `int a[2] = {…}, *b;`, less sizes, widths and values.
    pub(super) fn keep_further_names(&mut self, tokens: Range<usize>) {
        let mut in_value = false;
        for at in self.top_level_outside_angles(tokens).collect::<Vec<_>>() {
            let kind = self.kind(at);
            in_value = b"=:{(".contains(&kind) || in_value && kind != b',';
            let is_decoration = kind == WORD && !b",*&".contains(&self.kind(at - 1));
            if !in_value && !is_decoration {
                self.keep(at..at + 1);
                self.keep(self.after(at) - 1..self.after(at));
            }
        }
    }

    /// The units up to where a first declarator must end, and that place.
    fn units(&self, tokens: Range<usize>) -> (Vec<Unit>, usize) {
        const MAX_UNITS: usize = 64;
        let mut units: Vec<Unit> = Vec::new();
        let mut at = tokens.start;
        while at < tokens.end && units.len() < MAX_UNITS {
            let start = at;
            let is_type = match (self.kind(at), word_class(self.word(at))) {
                (b'*' | b'&' | b'.' | STRING, _) | (_, Class::Specifier) => {
                    at += 1;
                    continue;
                }
                (b'[', _) if self.kind(at + 1) == b'[' => {
                    at = self.after(at);
                    continue;
                }
                (b'(', _) => {
                    at = self.after(at);
                    false
                }
                (_, Class::BuiltIn) => {
                    at += 1;
                    true
                }
                (_, Class::Tag) => {
                    at = self.name_end(at + 1, tokens.end);
                    true
                }
                (WORD | SCOPE | b'~', _) => {
                    at = self.name_end(at, tokens.end);
                    false
                }
                _ => break,
            };
            // In `void (*handler)(int)` the first parentheses are the name.
            let opens_name =
                b"([".contains(&self.kind(self.after(at))) && self.kind(self.after(at) + 1) != b'[';
            let has_group = at < tokens.end && self.kind(at) == b'(' && !opens_name && !is_type;
            let is_macro_like = !is_type && at == start + 1 && is_macro_like(self.word(start));
            units.push(Unit { tokens: start..at, is_type, is_macro_like, group: has_group.then_some(at) });
            if has_group {
                at = self.after(at);
            }
        }
        (units, at.min(tokens.end))
    }

    /// The end of the qualified name, destructor or operator that starts at `at`.
    pub(super) fn name_end(&self, mut at: usize, limit: usize) -> usize {
        while at < limit {
            while [SCOPE, b'~'].contains(&self.kind(at)) {
                at += 1;
            }
            if self.is_cpp && self.word(at) == "operator" {
                return (at + 2..limit).find(|&next| self.kind(next) == b'(').unwrap_or(limit);
            }
            at += 1;
            if self.kind(at) == b'<' {
                at = self.angles_end(at, limit);
            }
            if self.kind(at) != SCOPE || !self.is_touching(at) && self.is_touching(at + 1) {
                break;
            }
        }
        at.min(limit)
    }

    /// Which of `units` is the declared name. The guesses go from the surest to the least sure.
    fn name_among(&self, units: &[Unit], has_body: bool) -> Option<usize> {
        let is_named = |at: usize| !units[at].is_type && (at > 0 || self.lacks_return_type(&units[at]));
        let candidates = || (0..units.len()).filter(|&at| is_named(at));
        let takes_parameters = |&at: &usize| {
            let is_attribute = ["__attribute", "__declspec", "_Alignas"]
                .iter()
                .any(|word| self.word(units[at].tokens.start).starts_with(word));
            units[at].group.is_some_and(|open| {
                !is_attribute && (has_body && at + 1 == units.len() || self.looks_like_parameters(open))
            })
        };
        let is_plain = |&at: &usize| {
            !units[at].is_macro_like
                && !["alignas", "decltype", "noexcept", "throw"].contains(&self.word(units[at].tokens.start))
        };
        let is_bare = |&at: &usize| units[at].group.is_none();
        (candidates().filter(is_plain).find(|at| !is_bare(at)))
            .or_else(|| candidates().find(takes_parameters))
            .or_else(|| {
                candidates().filter(is_plain).rfind(|&at| {
                    !b"*&".contains(&self.kind(units[at].tokens.end))
                        && (units[..at].iter().any(|unit| !unit.is_macro_like) || at + 1 == units.len())
                })
            })
            .or_else(|| candidates().rfind(is_bare))
            .or_else(|| {
                candidates()
                    .next_back()
                    .filter(|&at| units[..at].last().is_none_or(|it| it.group.is_none() && !it.is_macro_like))
            })
    }

    /// Whether the parentheses at `open` hold declarations rather than a macro's arguments.
    pub(super) fn looks_like_parameters(&self, open: usize) -> bool {
        let is_declaration = |at: usize| {
            self.kind(at) == WORD
                && ([WORD, b'*', b'&'].contains(&self.kind(at + 1))
                    || word_class(self.word(at)) == Class::BuiltIn)
        };
        self.after(open) == open + 2 || self.top_level(open + 1..self.after(open) - 1).any(is_declaration)
    }

    /// Whether this is `Logger log("name")`, whose parentheses hold values.
    fn is_initialised(&self, unit: &Unit, has_body: bool) -> bool {
        let is_value =
            |at: usize| [NUMBER, STRING].contains(&self.kind(at)) && b"(,-".contains(&self.kind(at - 1));
        !has_body
            && unit.group.is_some_and(|open| {
                self.top_level_outside_angles(open + 1..self.after(open))
                    .take_while(|&at| self.kind(at) != b'=')
                    .any(is_value)
            })
    }

    /// Whether `unit` names a constructor, a destructor or a conversion.
    fn lacks_return_type(&self, unit: &Unit) -> bool {
        let Range { start, end } = unit.tokens;
        let last = self.word(end - 1);
        let is_conversion = |at: usize| {
            self.word(at) == "operator"
                && self.kind(at + 1) == WORD
                && !["new", "delete"].contains(&self.word(at + 1))
        };
        self.is_cpp
            && unit.group.is_some()
            && ((start..end)
                .any(|at| self.kind(at) == b'~' && self.kind(at + 1) == WORD || is_conversion(at))
                || end == start + 1 && Some(&last) == self.containers.last()
                || self
                    .top_level_outside_angles(start..end - 1)
                    .filter(|&at| self.kind(at) == WORD)
                    .last()
                    .is_some_and(|at| self.word(at) == last))
    }

    /// Whether a parameter such as `char __user *` goes on after what was taken for its name.
    fn is_pointed_at_end(&self, unit: &Unit, end: usize) -> bool {
        (unit.tokens.end..end).any(|at| b"*&".contains(&self.kind(at)))
    }
}

/// Whether `word` is spelt as macros are: in capitals, or reserved.
pub(super) fn is_macro_like(word: &str) -> bool {
    let is_reserved =
        word.starts_with("__") && !word.ends_with(|c: char| c.is_ascii_digit()) && !word.ends_with("_t");
    is_reserved
        || word.len() > 2 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
        || word.starts_with('_') && word.ends_with('_')
}

#[derive(PartialEq)]
enum Class {
    Specifier,
    BuiltIn,
    Tag,
    Other,
}

fn word_class(word: &str) -> Class {
    match word {
        "static" | "extern" | "inline" | "const" | "volatile" | "typedef" | "register" | "virtual"
        | "explicit" | "friend" | "constexpr" | "consteval" | "constinit" | "mutable" | "typename"
        | "thread_local" | "restrict" => Class::Specifier,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "bool"
        | "auto" => Class::BuiltIn,
        "struct" | "union" | "enum" => Class::Tag,
        _ => Class::Other,
    }
}

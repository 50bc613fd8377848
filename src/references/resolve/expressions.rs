//! The types of expressions. A chain is read from its end, so that each link asks for the type of what is before it.

use std::ops::Range;

use super::{Resolver, Want};
use crate::{
    lexer::{ARROW, DOTS, LITERAL, OPERATOR, PATH, STRING, TAG_END, WORD},
    model::{FileId, Language},
    references::{
        dialect::{Annotation, Feature},
        library::{self, Container},
        types::{Arguments, Meaning, Site, Type},
    },
};

impl Resolver<'_, '_> {
    /// The type of the expression in `range`.
    pub(super) fn type_of(&self, file: FileId, range: Range<usize>) -> Type {
        let (syntax, site) = (self.syntax(file), Site { file, token: range.start });
        let rest = |start: usize| self.type_of(file, start..range.end);
        let read = || {
            if let Some(opener) = syntax.lambda(&range) {
                return Type::Function(site.at(opener), Arguments::default());
            }
            let is_prefixed = syntax.dialect.annotation == Annotation::After;
            match (syntax.kind(range.start), syntax.text(range.start)) {
                (b'&' | b'*' | DOTS, _) | (_, "mut" | "try" | "return") => return rest(range.start + 1),
                (_, "clone") if syntax.kind(range.start + 1) == WORD => return rest(range.start + 1),
                (_, "await") => return rest(range.start + 1).unwrapped(),
                (b'<', _) if syntax.kind(range.start + 1) == b'-' => {
                    return self.element(&rest(range.start + 2));
                }
                (b'[', _) | (_, "map" | "chan" | "struct") if is_prefixed => return self.read_type(site),
                (b'!', _) | (_, "not" | "typeof") => return Type::library("boolean", []),
                (_, "if" | "match" | "unsafe" | "async") if !syntax.has(Feature::Layout) => {
                    return self.branches(site, range.end);
                }
                (b'(', _) if self.is_cast(site) => return self.read_type(site.at(range.start + 1)),
                _ => {}
            }
            self.of_operators(site, range.end).unwrap_or_else(|| self.type_ending_at(site.at(range.end - 1)))
        };
        if range.is_empty() { Type::Unknown } else { self.deeper(read).unwrap_or(Type::Unknown) }
    }

    /// The type of the operand whose last token is at `end`.
    pub(super) fn type_ending_at(&self, end: Site) -> Type {
        let (syntax, at) = (self.syntax(end.file), end.token);
        let opener = syntax.partner(at);
        let before = |at: usize| self.type_ending_at(end.at(at.wrapping_sub(1)));
        let read = || match syntax.kind(at) {
            WORD => self.type_of_word(end),
            b')' if syntax.kind_before(opener) == b'.' && syntax.dialect.annotation == Annotation::After => {
                match syntax.text(opener + 1) {
                    "type" => Type::Unknown,
                    _ => self.read_type(end.at(opener + 1)),
                }
            }
            b')' if syntax.is_call(opener) => self.called(end.at(opener)),
            b')' => match &syntax.items(syntax.inside(opener)).take(8).collect::<Vec<_>>()[..] {
                [only] => self.type_of(end.file, only.clone()),
                places => Type::tuple(places.iter().map(|it| self.type_of(end.file, it.clone()))),
            },
            b']' if syntax.is_call(opener) && !syntax.is_in_macro(opener + 1) => {
                self.indexed(end.at(opener), before(opener - usize::from(syntax.kind_before(opener) == b'.')))
            }
            b']' => Type::list(self.type_of(end.file, syntax.subject(opener + 1))),
            b'}' => self.of_braces(end.at(opener)),
            b'>' if opener < at => match before(opener - usize::from(syntax.kind_before(opener) == PATH)) {
                Type::Declared(declaration, _) => {
                    Type::Declared(declaration, self.read_types(end.at(opener)))
                }
                _ if !syntax.ends_operand(opener.wrapping_sub(1)) && syntax.kind_before(opener) != PATH => {
                    self.read_type(end.at(opener + 1))
                }
                other => other,
            },
            b'?' => self.as_container(&before(at)).unwrapped(),
            b'!' => before(at),
            LITERAL
                if syntax.is_member(at)
                    && let Ok(index) = syntax.text(at).parse()
                    && syntax.is(Language::Rust) =>
            {
                self.place_in(&before(at - 1), index)
            }
            STRING => Type::library("String", []),
            LITERAL | TAG_END => Type::library("literal", []),
            _ => Type::Unknown,
        };
        self.deeper(read).unwrap_or(Type::Unknown)
    }

    fn type_of_word(&self, site: Site) -> Type {
        let (syntax, at) = (self.syntax(site.file), site.token);
        let word = syntax.text(at);
        if !syntax.is_member(at) {
            match word {
                _ if syntax.dialect.selves.contains(&word) => return self.own_type(site),
                "super" | "base" | "parent"
                    if self.local(site, Want::Any).is_none() && !syntax.has(Feature::Pipes) =>
                {
                    return self.super_type(site);
                }
                "it" if syntax.has(Feature::ImplicitParameter) && self.local(site, Want::Any).is_none() => {
                    return syntax
                        .blocks(at)
                        .next()
                        .map_or(Type::Unknown, |block| self.passed(site.at(block.header.end), 0));
                }
                // Flutter gives the state of `State<Card>` its widget.
                "widget" if syntax.language == Language::Dart && self.local(site, Want::Any).is_none() => {
                    if let Type::Library(_, arguments) = self.super_type(site) {
                        return arguments.first().cloned().unwrap_or(Type::Opaque);
                    }
                }
                _ if library::EMPTY.contains(&word) => return Type::Unknown,
                _ => {}
            }
        }
        let receiver = || self.type_ending_at(site.at(at.wrapping_sub(2)));
        match self.meaning(site) {
            meaning if meaning.is_found() => match self.value_of(&meaning) {
                // Where a call needs no brackets, naming a method calls it.
                function @ Type::Function(..) if syntax.is(Language::Ruby) && syntax.kind(at + 1) != b'(' => {
                    self.result(&function, None)
                }
                value => self.narrowed(site).unwrap_or(value),
            },
            _ if !syntax.is_member(at) => self.value_of(&self.meaning(site)),
            _ if matches!(word, "class" | "new" | "__class__") => receiver(),
            // Django gives each model a manager of its rows.
            _ if word == "objects"
                && syntax.language == Language::Python
                && let model @ Type::Declared(..) = receiver() =>
            {
                Type::library("QuerySet", [model])
            }
            _ if library::effect(word) == Some(library::Effect::Unwrapped)
                && receiver().container().is_some()
                || word == "await" =>
            {
                receiver().unwrapped()
            }
            Meaning::Foreign | Meaning::Doubtful => Type::Opaque,
            _ => Type::Unknown,
        }
    }

    /// The type that a test just above has shown the variable at `site` to have.
    fn narrowed(&self, site: Site) -> Option<Type> {
        let (syntax, name) = (self.syntax(site.file), self.syntax(site.file).text(site.token));
        if syntax.is_member(site.token) || syntax.kind(site.token + 1) != b'.' {
            return None;
        }
        let tested = |at: usize| match () {
            () if syntax.follows(at + 2, &["instanceof", "is"])
                && syntax.text(at + 2).starts_with(char::is_uppercase)
                && syntax.kind_before(at.wrapping_sub(1)) != b'!' =>
            {
                Some(at + 2)
            }
            () if syntax.kind(at + 1) == b','
                && syntax.follows(at.wrapping_sub(1), &["isinstance"])
                && !syntax.follows(at - 2, &["not"]) =>
            {
                Some(at + 2)
            }
            () => None,
        };
        let own = syntax.statement_start(site.token)..site.token;
        let mut headers =
            std::iter::once(own).chain(syntax.blocks(site.token).take(4).map(|block| block.header));
        let start =
            headers.find_map(|header| syntax.words_named(name, header).into_iter().find_map(tested))?;
        Some(match self.read_type(site.at(start)) {
            Type::Library(name, places) if name == library::TUPLE => Type::either(places.to_vec()),
            narrowed => narrowed,
        })
        .filter(Type::is_known)
    }

    pub(super) fn super_type(&self, site: Site) -> Type {
        let bases = super::hierarchy::declared_in(&self.own_type(site)).first().map(|&own| self.bases(own));
        let bases = bases.unwrap_or_default();
        // Its members are those of the first base that has them, as with a type that adds none.
        if bases.len() == 1 || !self.syntax(site.file).has(Feature::Layout) {
            bases.first().cloned().unwrap_or(Type::Opaque)
        } else {
            Type::either(bases.to_vec())
        }
    }

    /// The type of an expression with an operator outside its brackets, if it has one.
    fn of_operators(&self, start: Site, end: usize) -> Option<Type> {
        let syntax = self.syntax(start.file);
        let part = |range: Range<usize>| self.type_of(start.file, range);
        let operators =
            || syntax.outermost(start.token..end).skip(1).take(200).filter(|&at| !syntax.is_member(at));
        let is_doubled = |at: usize| syntax.kind(at + 1) == syntax.kind(at) && syntax.is_tight(at + 1);
        let is_condition = |&at: &usize| {
            syntax.kind(at) == b'?' && !syntax.is_tight(at) && !is_doubled(at) && syntax.kind(at + 1) != b':'
        };
        if let Some(mark) = operators().find(is_condition) {
            let colon = operators().find(|&at| at > mark && syntax.kind(at) == b':').unwrap_or(end);
            return Some(Type::known_of([part(mark + 1..colon), part(colon + 1..end)]));
        }
        if let Some(cast) = operators().filter(|&at| matches!(syntax.text(at), "as" | "satisfies")).last() {
            return Some(if syntax.text(cast + 1) == "const" {
                part(start.token..cast)
            } else {
                self.read_type(start.at(cast + 1))
            });
        }
        operators().find_map(|at| match (syntax.kind(at), syntax.text(at)) {
            (b'|' | b'?', _) if is_doubled(at) || syntax.kind(at + 1) == b':' => {
                Some(part(start.token..at).or(|| part(at + 2..end)))
            }
            (b'&', _) if is_doubled(at) => Some(part(at + 2..end)),
            (WORD, "or") => Some(part(start.token..at).or(|| part(at + 1..end))),
            (WORD, "if") => Some(part(start.token..at).or(|| {
                operators()
                    .find(|&at| syntax.text(at) == "else")
                    .map_or(Type::Unknown, |other| part(other + 1..end))
            })),
            (WORD, "for") => Some(Type::list(part(start.token..at))),
            (WORD, "else") => Some(part(start.token..at)),
            (b'=', _) => Some(part(at + 1..end)),
            (b'+' | b'-' | b'/' | b'*' | b'%' | b'|', _) => Some(part(start.token..at)),
            (OPERATOR | DOTS | ARROW, _) | (WORD, "instanceof" | "in" | "is" | "and") => Some(Type::Opaque),
            _ => None,
        })
    }

    /// The type of an `if` or a `match` that is an expression: that of its first branch with one.
    fn branches(&self, start: Site, end: usize) -> Type {
        let syntax = self.syntax(start.file);
        let is_match = syntax.text(start.token) == "match";
        let blocks = syntax.outermost(start.token..end).filter(|&at| syntax.kind(at) == b'{');
        let arms = |block: usize| {
            syntax.outermost(syntax.inside(block)).filter(|&at| syntax.kind(at) == ARROW).map(|at| {
                if syntax.kind(at + 1) == b'{' {
                    at + 1..syntax.after(at + 1)
                } else {
                    syntax.expression(at + 1)
                }
            })
        };
        let branches: Vec<_> = if is_match {
            blocks.flat_map(arms).take(4).collect()
        } else {
            blocks.map(|at| at..syntax.after(at)).take(3).collect()
        };
        let is_value =
            |branch: &Range<usize>| !matches!(syntax.text(branch.start), "return" | "continue" | "break");
        branches
            .into_iter()
            .filter(is_value)
            .map(|branch| self.type_of(start.file, branch))
            .find(Type::is_known)
            .unwrap_or(Type::Unknown)
    }

    /// The type of a literal, or of the last expression of a block.
    pub(super) fn of_braces(&self, brace: Site) -> Type {
        let syntax = self.syntax(brace.file);
        if let Some(built) = self.named_literal(brace) {
            return built;
        }
        let inside = syntax.inside(brace.token);
        match syntax.kind(inside.end.wrapping_sub(1)) {
            _ if syntax.has(Feature::EcmaScript) => Type::Shape(brace, Arguments::default()),
            _ if syntax.has(Feature::Layout) => {
                let value = syntax.outermost(inside).take(40).find(|&at| syntax.kind(at) == b':');
                Type::library(
                    "dict",
                    [
                        Type::Opaque,
                        value.map_or(Type::Unknown, |colon| {
                            self.type_of(brace.file, syntax.subject(colon + 1))
                        }),
                    ],
                )
            }
            _ if inside.is_empty() => Type::Unknown,
            b';' => Type::Unknown,
            _ if syntax.kind_before(brace.token) == b')'
                && syntax.dialect.annotation == Annotation::Before =>
            {
                self.type_ending_at(brace.at(brace.token - 1))
            }
            _ => self.type_of(brace.file, syntax.statement_start(syntax.partner(inside.end - 1))..inside.end),
        }
    }

    /// The type that is named before the literal at `brace`.
    pub(super) fn named_literal(&self, brace: Site) -> Option<Type> {
        let syntax = self.syntax(brace.file);
        let start = syntax.literal_type(brace.token)?;
        Some(match syntax.kind_before(brace.token) {
            WORD if syntax.has(Feature::ConstructorPatterns) => self.built_by(brace.at(brace.token - 1)),
            _ => self.read_type(brace.at(start)),
        })
    }

    fn indexed(&self, bracket: Site, value: Type) -> Type {
        let (syntax, at) = (self.syntax(bracket.file), bracket.token);
        let is_slice = syntax.outermost(syntax.inside(at)).any(|at| matches!(syntax.kind(at), b':' | DOTS));
        let container = self.as_container(&value);
        match (container.container(), syntax.text(at + 1).parse()) {
            _ if is_slice => value,
            (Some((Container::Tuple, places)), Ok(index)) => {
                places.get::<usize>(index).cloned().unwrap_or_else(|| self.element(&container))
            }
            (Some(_), _) => self.element(&container),
            _ if syntax.kind(at + 1) == STRING => {
                self.value_of(&self.member(&value, syntax.unquoted(at + 1), Want::Any))
            }
            // Type arguments, or an optional list whose wrapper was not kept.
            _ if matches!(value, Type::Function(..) | Type::Either(_)) || !syntax.has(Feature::Dynamic) => {
                self.element(&value)
            }
            _ => self.element_by_method(&value),
        }
    }

    fn element_by_method(&self, value: &Type) -> Type {
        match self.member(value, "__getitem__", Want::Callable) {
            found if found.is_found() => self.result(&self.value_of(&found), None),
            _ if value.is_known() => Type::Unknown,
            _ => value.clone(),
        }
    }

    /// Whether the bracket at `bracket` holds the type of a cast, as in `(Type) value`.
    fn is_cast(&self, bracket: Site) -> bool {
        let syntax = self.syntax(bracket.file);
        let next = syntax.after(bracket.token);
        syntax.dialect.annotation == Annotation::Before
            && matches!(syntax.kind(next), WORD | b'(')
            && !matches!(syntax.text(next), "instanceof" | "is" | "as")
    }
}

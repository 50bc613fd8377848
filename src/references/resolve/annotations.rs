//! Reads the types that code spells out, and fills in their parameters.

use super::{Resolver, Want};
use crate::{
    lexer::{ARROW, DOTS, LITERAL, STRING, WORD},
    model::Language,
    references::{
        dialect::{Annotation, Feature},
        library::{self, Container},
        syntax::Origin,
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
};

/// What may stand before a type and leave its members as they are.
#[rustfmt::skip]
const QUALIFIERS: [&str; 18] = [
    "*", "&", "|", "?", "!", "mut", "const", "dyn", "impl", "readonly", "struct", "enum", "extends", "super", "some",
    "inout", "out", "in",
];
/// Arguments that nest deeper keep their parameters.
const MAX_SUBSTITUTED_DEPTH: usize = 5;

impl Resolver<'_, '_> {
    /// The type that is written from `start` on.
    pub(super) fn read_type(&self, start: Site) -> Type {
        let read = || {
            let syntax = self.syntax(start.file);
            let (mut members, mut at) = (Vec::new(), start.token);
            loop {
                let (member, end) = self.read_member(start.at(at));
                members.push(member);
                let is_joined = matches!(syntax.kind(end), b'|' | b'&') && syntax.has(Feature::Dynamic)
                    || syntax.kind(end) == b'+';
                if !is_joined || end <= at || members.len() > 64 || syntax.kind(end + 1) == syntax.kind(end) {
                    return Type::either(members);
                }
                at = end + 1;
            }
        };
        self.deeper(read).unwrap_or(Type::Unknown)
    }

    /// The types in the list whose bracket is at `bracket`.
    pub(super) fn read_types(&self, bracket: Site) -> Arguments {
        let syntax = self.syntax(bracket.file);
        let is_lifetime =
            |start: usize| syntax.text(start).starts_with('\'') && syntax.kind(start) == LITERAL;
        let items = syntax.items(syntax.inside(bracket.token)).filter(|item| !is_lifetime(item.start));
        let start = |item: std::ops::Range<usize>| {
            // As in `Item = T`, `name: T` and Go's named results.
            let is_named = matches!(syntax.kind(item.start + 1), b'=' | b':') && item.len() > 2;
            let typed = || {
                syntax.annotation(&(item.start..item.start + 1)).filter(|_| {
                    syntax.dialect.annotation == Annotation::After
                        && syntax.kind(bracket.token) == b'('
                        && !matches!(syntax.text(item.start), "map" | "chan" | "[" | "*")
                })
            };
            if is_named { item.start + 2 } else { typed().unwrap_or(item.start) }
        };
        items.take(16).map(|item| self.read_type(bracket.at(start(item)))).collect()
    }

    /// What the type parameter at `parameter` is known to be.
    pub(super) fn bound(&self, parameter: Site) -> Type {
        let (syntax, at) = (self.syntax(parameter.file), parameter.token);
        let is_bounded = |at: usize| syntax.kind(at + 1) == b':' || syntax.text(at + 1) == "extends";
        let in_where_clause = || {
            let header = syntax.block_after(syntax.parent(at)?)?.header;
            syntax
                .words_named(syntax.text(at), at + 1..header.end)
                .into_iter()
                .find(|&other| is_bounded(other) && syntax.parent(other) == syntax.parent(header.start))
        };
        match Some(at).filter(|&at| is_bounded(at)).or_else(in_where_clause) {
            Some(at) => self.read_type(parameter.at(at + 2)),
            None => syntax
                .annotation(&(at..at + 1))
                .map_or(Type::Unknown, |start| self.read_type(parameter.at(start))),
        }
    }

    /// The type parameters of the type whose name is at `name`, as its own code sees them.
    pub(super) fn own_parameters(&self, name: Site) -> Arguments {
        let syntax = self.syntax(name.file);
        let list = Some(name.token + 1).filter(|&list| syntax.kind(list) == b'<' && syntax.opens(list));
        let items = list.into_iter().flat_map(|list| syntax.items(syntax.inside(list)));
        items
            .filter(|item| syntax.kind(item.start) == WORD)
            .map(|item| Type::Parameter(name.at(item.start)))
            .collect()
    }

    /// `value` with `arguments` in place of the parameters of the type that declares it.
    pub(super) fn substituted(&self, value: &Type, arguments: &Arguments) -> Type {
        if arguments.is_empty() {
            return value.clone();
        }
        let argument = |parameter: Site| {
            let syntax = self.syntax(parameter.file);
            let list = syntax.parent(parameter.token)?;
            let is_of_type =
                syntax.follows(list, &["impl"]) || syntax.follows(list.checked_sub(1)?, syntax.dialect.types);
            let index = syntax
                .items(list + 1..parameter.token)
                .filter(|item| syntax.kind(item.start) == WORD && item.end < parameter.token)
                .count();
            arguments.get(index).filter(|it| is_of_type && it.is_known()).cloned()
        };
        replaced(value, &argument, arguments, 0)
    }

    /// One member of a union, and the position after it.
    fn read_member(&self, start: Site) -> (Type, usize) {
        let syntax = self.syntax(start.file);
        let is_qualifier = |at: &usize| {
            QUALIFIERS.contains(&syntax.text(*at)) && syntax.kind(at + 1) != b'{'
                || syntax.text(*at).starts_with('\'') && syntax.kind(*at) == LITERAL
                || matches!(syntax.kind(*at), b'<' | b'-') && syntax.dialect.annotation == Annotation::After
                || matches!(syntax.kind(*at), b'|' | b'&')
        };
        let at = (start.token..).find(|at| !is_qualifier(at)).unwrap_or(start.token);
        let (site, after) = (start.at(at), syntax.after(at));
        let is_prefixed = syntax.dialect.annotation == Annotation::After;
        let (mut value, mut end) = match (syntax.kind(at), syntax.text(at)) {
            (b'[' | DOTS, _) | (_, "chan") if is_prefixed => {
                return (Type::list(self.read_type(start.at(after))), after);
            }
            (_, "map") if is_prefixed => {
                let [key, value] = [at + 2, syntax.after(at + 1)].map(|at| self.read_type(start.at(at)));
                return (Type::library("map", [key, value]), after);
            }
            (b'[', _) if syntax.outermost(syntax.inside(at)).any(|at| syntax.kind(at) == b',') => {
                (Type::tuple(self.read_types(site).to_vec()), after)
            }
            (b'[', _) => (Type::list(self.read_type(start.at(at + 1))), after),
            (b'(', _) if syntax.kind(after) == ARROW => (Type::Function(site, Arguments::default()), after),
            (b'(', _) => match &*self.read_types(site) {
                [only] => (only.clone(), after),
                places => (Type::tuple(places.to_vec()), after),
            },
            (b'<', _) if syntax.kind(after) == b'(' => {
                (Type::Function(start.at(after), Arguments::default()), after)
            }
            (b'{', _) => (Type::Shape(site, Arguments::default()), after),
            (_, "struct" | "interface") if syntax.kind(after) == b'{' && syntax.inside(after).is_empty() => {
                (Type::Unknown, after)
            }
            (_, "struct" | "interface") if syntax.kind(after) == b'{' => {
                (Type::Shape(start.at(after), Arguments::default()), after)
            }
            (_, "func" | "fn" | "Fn" | "FnMut" | "FnOnce") if syntax.kind(after) == b'(' => {
                (Type::Function(start.at(after), Arguments::default()), after)
            }
            (_, "typeof") => {
                (self.type_ending_at(start.at(syntax.name_end(after) - 1)), syntax.name_end(after))
            }
            (STRING, _) if syntax.is(Language::Python) => (self.quoted_type(site), after),
            (WORD, _) => self.read_named(site),
            _ => (Type::library("literal", []), after),
        };
        while syntax.kind(end) == b'[' && syntax.is_tight(end) {
            value = match syntax.kind(end + 1) {
                b']' => Type::list(value),
                STRING => self.value_of(&self.member(&value, syntax.unquoted(end + 1), Want::Any)),
                _ => self.element(&value),
            };
            end = syntax.after(end);
        }
        (value, end)
    }

    fn read_named(&self, start: Site) -> (Type, usize) {
        let syntax = self.syntax(start.file);
        let end = syntax.name_end(start.token);
        let (last, name) = (start.at(end - 1), syntax.text(end - 1));
        let is_square =
            syntax.kind(end) == b'[' && syntax.has(Feature::SquareGenerics) && syntax.is_tight(end);
        let after = if is_square { syntax.after(end) } else { syntax.after_generics(end) };
        let arguments = if after > end {
            self.read_types(start.at(syntax.partner(after - 1)))
        } else {
            Arguments::default()
        };
        if matches!(name, "Self" | "this" | "self" | "static") {
            return (self.own_type(last), after);
        }
        let meaning = if end == start.token + 1 { self.bare(last, Want::Type) } else { self.meaning(last) };
        let value = match &meaning {
            Meaning::Declared(found) => {
                // C# tells `List` from `List<T>`.
                let is_misfit = |declaration: &Declaration| {
                    self.declarer(*declaration)
                        .is_some_and(|it| self.own_parameters(it).len() != arguments.len())
                };
                let mut namesakes: Vec<_> = found.iter().map(|&(declaration, _)| declaration).collect();
                namesakes.sort_by_key(is_misfit);
                self.named_type(namesakes.into_iter(), arguments)
            }
            _ if library::UNTYPED.contains(&name) => Type::Unknown,
            _ if matches!(name, "Union" | "Optional") && syntax.is(Language::Python) => {
                Type::either(arguments.to_vec())
            }
            _ if library::container(name) == Container::Transparent => {
                arguments.first().cloned().unwrap_or(Type::Unknown)
            }
            Meaning::Unknown | Meaning::Absent if arguments.is_empty() => Type::Unknown,
            // The project has a type of this name, by an import that could not be followed.
            Meaning::Doubtful if arguments.is_empty() && !self.code.definitions("", name).is_empty() => {
                Type::Opaque
            }
            _ => Type::Library(name.into(), arguments),
        };
        (value, after)
    }

    /// The type that a name stands for which has these declarations.
    fn named_type(
        &self,
        declarations: impl Iterator<Item = Declaration> + Clone,
        arguments: Arguments,
    ) -> Type {
        let is_type = |declaration: &Declaration| match declaration {
            Declaration::Symbol(symbol) => self.code.kind(*symbol).is_type(),
            Declaration::Local(_) => true,
        };
        let Some(declaration) = declarations.clone().find(is_type).or_else(|| declarations.clone().next())
        else {
            return Type::Unknown;
        };
        let Some(site) = self
            .declarer(declaration)
            .filter(|_| !is_type(&declaration) || matches!(declaration, Declaration::Local(_)))
        else {
            return Type::Declared(declaration, arguments);
        };
        let syntax = self.syntax(site.file);
        match syntax.binding(site.token).map(|binding| binding.origin) {
            Some(Origin::TypeParameter) => Type::Parameter(site),
            // A variable that holds a type.
            Some(Origin::Value(Some(value))) if syntax.is(Language::Python) => {
                self.read_type(site.at(value.start))
            }
            Some(Origin::Definition) => Type::Declared(declaration, arguments),
            _ => self.type_of_declaration(declaration),
        }
    }

    /// A type that is named in a string, so that it may be declared later.
    fn quoted_type(&self, site: Site) -> Type {
        let text = self.syntax(site.file).unquoted(site.token);
        let mut words = text
            .split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.')
            .filter(|word| !word.is_empty());
        let named = words.find_map(|word| self.in_file(site.file, word, Want::Type));
        let inner = named.map_or(Type::Unknown, |found| self.value_of(&found));
        let is_sequence =
            text.split_once('[').is_some_and(|(name, _)| library::container(name) == Container::Sequence);
        if is_sequence { Type::list(inner) } else { inner }
    }
}

/// `value` with each parameter replaced that `argument` has a type for. Functions and shapes keep `arguments` for later.
pub fn replaced(
    value: &Type,
    argument: &dyn Fn(Site) -> Option<Type>,
    arguments: &Arguments,
    depth: usize,
) -> Type {
    let all = |types: &[Type]| types.iter().map(|it| replaced(it, argument, arguments, depth + 1)).collect();
    match value {
        _ if depth > MAX_SUBSTITUTED_DEPTH => value.clone(),
        Type::Parameter(parameter) => argument(*parameter).unwrap_or_else(|| value.clone()),
        Type::Declared(declaration, own) => Type::Declared(*declaration, all(own)),
        Type::Library(name, own) => Type::Library(name.clone(), all(own)),
        Type::Either(types) => Type::Either(all(types)),
        Type::Function(site, own) if own.is_empty() => Type::Function(*site, arguments.clone()),
        Type::Shape(site, own) if own.is_empty() => Type::Shape(*site, arguments.clone()),
        _ => value.clone(),
    }
}

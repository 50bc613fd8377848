//! What calls give, and what functions take.

use std::ops::Range;

use super::{Resolver, Want, annotations::replaced};
use crate::{
    lexer::{PATH, WORD},
    references::{
        dialect::{Annotation, Feature},
        library::{self, Container, Effect},
        syntax::Arity,
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
};

/// Of a function that declares no result, so many of its `return`s are tried.
const MAX_RETURNS: usize = 4;

impl Resolver<'_, '_> {
    /// The type of the call whose arguments are in `bracket`.
    pub(super) fn called(&self, bracket: Site) -> Type {
        let (syntax, callee) = (self.syntax(bracket.file), self.callee(bracket));
        if syntax.kind(callee.token) != WORD {
            return self.result(&self.type_ending_at(callee), Some(bracket));
        }
        let (name, meaning) = (syntax.text(callee.token), self.meaning(callee));
        match name {
            "super" if !syntax.is_member(callee.token) => self.super_type(callee),
            _ if syntax.dialect.selves.contains(&name) && !syntax.is_member(callee.token) => {
                self.own_type(callee)
            }
            _ if meaning.is_found() => match self.overload(&meaning, bracket) {
                Type::Declared(declaration, none) if none.is_empty() => {
                    self.result(&Type::Declared(declaration, self.type_arguments(bracket)), Some(bracket))
                }
                function => self.result(&function, Some(bracket)),
            },
            _ => self.library_call(callee, bracket, &meaning),
        }
    }

    /// What calling `function` gives, with the arguments in `bracket` if they are known.
    pub(super) fn result(&self, function: &Type, bracket: Option<Site>) -> Type {
        let result = || match function {
            Type::Function(opener, arguments) => {
                let result = self.substituted(&self.returned(*opener), arguments);
                bracket.map_or(result.clone(), |bracket| self.with_inferred(function, &result, bracket, true))
            }
            Type::Either(types) => {
                types.iter().map(|it| self.result(it, bracket)).find(Type::is_known).unwrap_or(Type::Unknown)
            }
            Type::Declared(..) => match self.as_container(function) {
                aliased @ Type::Function(..) if self.is_value_called(bracket) => {
                    self.result(&aliased, bracket)
                }
                _ => function.clone(),
            },
            Type::Library(name, arguments) if matches!(name.as_str(), "Callable" | "Func") => {
                arguments.last().cloned().unwrap_or(Type::Unknown)
            }
            Type::Parameter(parameter) => self.result(&self.bound(*parameter), bracket),
            Type::Library(..) | Type::Opaque => Type::Opaque,
            _ => Type::Unknown,
        };
        self.deeper(result).unwrap_or(Type::Unknown)
    }

    /// `value` with the type parameters of `function` as the call at `bracket` spells them out, or else as its
    /// arguments show them if it `may_infer`.
    pub(super) fn with_inferred(
        &self,
        function: &Type,
        value: &Type,
        bracket: Site,
        may_infer: bool,
    ) -> Type {
        let Type::Function(opener, _) = function else { return value.clone() };
        replaced(
            value,
            &|parameter| self.inferred(*opener, parameter, bracket, may_infer),
            &Arguments::default(),
            0,
        )
    }

    /// The last word of what the arguments in `bracket` are passed to, or else the last token of that.
    pub(super) fn callee(&self, bracket: Site) -> Site {
        let syntax = self.syntax(bracket.file);
        let mut end = bracket.token - usize::from(matches!(syntax.kind_before(bracket.token), b'!' | b'.'));
        if syntax.kind_before(end) == b'>' {
            end = syntax.partner(end - 1);
            end -= usize::from(syntax.kind_before(end) == PATH);
        }
        bracket.at(end.saturating_sub(1))
    }

    /// The function that the call at `bracket` runs: of a type, its constructor.
    pub(super) fn function_called(&self, bracket: Site) -> Type {
        let callee = self.callee(bracket);
        let value = match self.syntax(callee.file).kind(callee.token) {
            WORD if self.meaning(callee).is_found() => self.overload(&self.meaning(callee), bracket),
            _ => self.type_ending_at(callee),
        };
        self.as_function(value)
    }

    /// The function that `value` is, renames or is constructed by. Otherwise `value`.
    pub(super) fn as_function(&self, value: Type) -> Type {
        match &value {
            Type::Declared(declaration, _) => {
                let constructor =
                    self.member(&value, self.code.dialect(declaration.file()).constructor, Want::Callable);
                let aliased = Some(self.as_container(&value)).filter(|it| matches!(it, Type::Function(..)));
                aliased
                    .or_else(|| constructor.is_found().then(|| self.value_of(&constructor)))
                    .unwrap_or(value)
            }
            Type::Either(types) => types
                .iter()
                .map(|it| self.as_function(it.clone()))
                .find(|it| matches!(it, Type::Function(..)))
                .unwrap_or(value),
            Type::Parameter(parameter) => {
                self.deeper(|| self.as_function(self.bound(*parameter))).unwrap_or(Type::Unknown)
            }
            _ => value,
        }
    }

    /// The declared type of the parameter of `function` in the place `index`.
    pub(super) fn parameter_type(&self, function: &Type, index: usize) -> Type {
        match function {
            Type::Function(opener, arguments) => {
                let syntax = self.syntax(opener.file);
                let Some(parameter) = syntax.given_parameters(&syntax.function(opener.token)).nth(index)
                else {
                    return Type::Unknown;
                };
                let name = syntax.parameter_name(&parameter);
                // A function's type may list types alone.
                let is_bare =
                    !syntax.has(Feature::Dynamic) && syntax.dialect.annotation != Annotation::Before;
                let start =
                    syntax.annotation(&(name..syntax.after(name))).or(is_bare.then_some(parameter.start));
                let declared = start.map_or(Type::Unknown, |start| self.read_type(opener.at(start)));
                self.substituted(&declared, arguments)
            }
            Type::Library(name, arguments) if name == "Callable" => {
                arguments.first().map_or(Type::Unknown, |list| self.place_in(list, index))
            }
            Type::Library(_, arguments) => arguments.get(index).cloned().unwrap_or(Type::Opaque),
            Type::Opaque => Type::Opaque,
            _ => Type::Unknown,
        }
    }

    /// What each overload of `function` may be called with.
    pub fn arities(&self, function: Declaration) -> Vec<Arity> {
        let syntax = self.syntax(function.file());
        self.overloads(function)
            .into_iter()
            .map(|opener| syntax.arity(&syntax.function(opener.token)))
            .collect()
    }

    /// The opener of each overload of `function`.
    fn overloads(&self, function: Declaration) -> Vec<Site> {
        let Some(site) = self.declarer(function) else { return Vec::new() };
        let syntax = self.syntax(site.file);
        let names = match function {
            Declaration::Symbol(symbol) => {
                let (entry, is_its) =
                    (self.code.entry(symbol), |&at: &usize| self.symbol_at(site.at(at)) == Some(symbol));
                let lines = entry.symbol.ranges().map(|range| syntax.on_lines(range.line, range.end_line));
                lines
                    .flat_map(|tokens| syntax.words_named(&entry.name, tokens))
                    .take(200)
                    .filter(is_its)
                    .collect()
            }
            Declaration::Local(_) => vec![site.token],
        };
        let opener =
            |at: usize| syntax.parameters_of(at).or_else(|| syntax.lambda(&syntax.value(&(at..at + 1))?));
        names.into_iter().filter_map(opener).map(|at| site.at(at)).collect()
    }

    /// The type of `callee`, or that of its overload which takes as many arguments as `bracket` has.
    fn overload(&self, callee: &Meaning, bracket: Site) -> Type {
        let value = self.value_of(callee);
        let (Type::Function(_, arguments), Some(declaration)) = (&value, callee.declarations().next()) else {
            return value;
        };
        let (overloads, syntax) = (self.overloads(declaration), self.syntax(declaration.file()));
        let fits = |opener: &&Site| {
            self.syntax(bracket.file).fits(bracket.token, &syntax.arity(&syntax.function(opener.token)))
                != Some(false)
        };
        overloads
            .iter()
            .filter(|_| overloads.len() > 1)
            .find(fits)
            .map_or(value.clone(), |&opener| Type::Function(opener, arguments.clone()))
    }

    /// The result that the function at `opener` declares, or else that of what it returns.
    fn returned(&self, opener: Site) -> Type {
        self.remembered(&self.types, Declaration::Local(opener), Type::Unknown, || {
            let syntax = self.syntax(opener.file);
            let function = syntax.function(opener.token);
            let is_type = syntax.has(Feature::Hoisting) && syntax.is_function_type(opener.token);
            if let Some(start) = function.result.or(is_type.then_some(function.body.start)) {
                let declared = self.read_type(opener.at(start));
                // A fixture or a context manager gives what it yields.
                let yields = syntax.has(Feature::Layout)
                    && function.name.is_some_and(|name| {
                        ["fixture", "contextmanager"]
                            .iter()
                            .any(|word| self.is_decorated(opener.at(name), word))
                    });
                return if yields
                    && declared.container().is_some_and(|(sort, _)| sort == Container::Sequence)
                    && !syntax.words_named("yield", function.body).is_empty()
                {
                    self.element(&declared)
                } else {
                    declared
                };
            }
            let is_block = syntax.kind(function.body.start) == b'{'
                || syntax.kind(opener.token) == b'(' && syntax.has(Feature::Layout);
            if !is_block || syntax.has(Feature::ConstructorPatterns) && syntax.kind(opener.token) == b'|' {
                return self.type_of(opener.file, function.body);
            }
            let mut returns = syntax.words_named("return", function.body.clone());
            returns.extend(
                syntax
                    .words_named("yield", function.body)
                    .into_iter()
                    .filter(|_| syntax.has(Feature::Fixtures)),
            );
            let own = returns
                .into_iter()
                .filter(|&at| syntax.function_around(at).is_none_or(|around| around == opener.token));
            let types = own.take(MAX_RETURNS).map(|at| self.type_of(opener.file, syntax.expression(at + 1)));
            types.reduce(|first, next| first.or(|| next)).unwrap_or(Type::Unknown)
        })
    }

    /// What the call at `bracket` makes of a type parameter of the function at `opener`.
    fn inferred(&self, opener: Site, parameter: Site, bracket: Site, may_infer: bool) -> Option<Type> {
        let syntax = self.syntax(opener.file);
        let list = syntax.parent(parameter.token).filter(|_| parameter.file == opener.file)?;
        let is_own = syntax.after(list) == opener.token
            || syntax.statement_start(list) == syntax.statement_start(opener.token);
        if let Some(given) =
            self.type_arguments(bracket).get(syntax.item_index(parameter.token)).filter(|_| is_own)
        {
            return Some(given.clone());
        }
        let function = Type::Function(opener, Arguments::default());
        let arguments = self.arguments(bracket).take(if is_own && may_infer { 4 } else { 0 }).enumerate();
        let mut matched = arguments.filter_map(|(index, argument)| {
            let given = || self.type_of(bracket.file, argument.clone());
            let is_it = |value: &Type| matches!(value, Type::Parameter(other) if *other == parameter);
            match self.parameter_type(&function, index) {
                declared if is_it(&declared) => Some(given()),
                Type::Library(_, inner) if inner.first().is_some_and(is_it) => Some(self.element(&given())),
                Type::Declared(_, inner) => match (given(), inner.iter().position(is_it)?) {
                    (Type::Declared(_, given), place) => given.get(place).cloned(),
                    _ => None,
                },
                callback @ Type::Function(..) if is_it(&self.result(&callback, None)) => {
                    Some(self.result(&given(), None))
                }
                _ => None,
            }
        });
        matched.find(Type::is_known)
    }

    fn library_call(&self, callee: Site, bracket: Site, meaning: &Meaning) -> Type {
        let (syntax, name) = (self.syntax(callee.file), self.syntax(callee.file).text(callee.token));
        let first =
            || self.arguments(bracket).next().map_or(Type::Opaque, |first| self.type_of(bracket.file, first));
        let (receiver, given) = (self.receiver(callee), self.type_arguments(bracket));
        let subject =
            || given.first().filter(|it| it.is_known()).cloned().or(receiver.clone()).unwrap_or_else(first);
        let entries = || match self.as_container(&subject()).container() {
            Some((Container::Map, arguments)) => Type::tuple(arguments.to_vec()),
            _ => Type::tuple([Type::Opaque, self.element(&subject())]),
        };
        if let Some((Container::Tuple, places)) = receiver.as_ref().and_then(Type::container)
            && let Some(&(_, index)) = library::PLACES.iter().find(|(known, _)| *known == name)
        {
            return places.get(index).cloned().unwrap_or(Type::Opaque);
        }
        let is_constructed = name.starts_with(char::is_uppercase)
            && syntax.dialect.annotation != Annotation::After
            && receiver.is_none();
        match library::effect(name) {
            Some(Effect::Same) => subject(),
            Some(Effect::Unwrapped) => self.as_container(&subject()).unwrapped(),
            Some(Effect::Element) => self.element(&subject()),
            Some(Effect::Elements) => Type::list(self.element(&subject())),
            Some(Effect::Keys) => Type::list(self.place_in(&entries(), 0)),
            Some(Effect::Entries) => Type::list(entries()),
            Some(Effect::Numbered) => {
                Type::list(Type::tuple([Type::Opaque, self.iterated(callee, &subject())]))
            }
            Some(Effect::State) => Type::tuple([subject(), Type::Opaque]),
            Some(Effect::Held) => Type::library("Ref", [subject()]),
            Some(Effect::Computed) => self.result(&first(), None),
            Some(Effect::Mapped) => {
                let is_many = subject().container().is_some_and(|(sort, _)| sort != Container::Wrapper)
                    && !name.contains("find");
                let mapped = self.result(&first(), None);
                if is_many && !name.to_lowercase().contains("flat") {
                    Type::list(mapped.unwrapped())
                } else {
                    mapped
                }
            }
            None if is_constructed
                && !matches!(meaning, Meaning::Unknown)
                && syntax.follows(syntax.name_start(callee.token), &["new"]) =>
            {
                Type::Library(name.into(), given)
            }
            None => self.value_of(meaning),
        }
    }

    /// The value whose method is at `callee`. A library's module or type is none.
    pub(super) fn receiver(&self, callee: Site) -> Option<Type> {
        let (syntax, end) = (self.syntax(callee.file), callee.at(callee.token.wrapping_sub(2)));
        let is_static = || {
            let head = syntax.name_start(end.token);
            syntax.kind(end.token) == WORD
                && !syntax.is_member(head)
                && !syntax.dialect.selves.contains(&syntax.text(head))
                && !self.meaning(end.at(head)).is_found()
        };
        (syntax.is_member(callee.token) && !is_static()).then(|| self.type_ending_at(end))
    }

    pub(super) fn arguments(&self, bracket: Site) -> impl Iterator<Item = Range<usize>> {
        let syntax = self.syntax(bracket.file);
        syntax.items(syntax.inside(bracket.token))
    }

    pub(super) fn type_arguments(&self, bracket: Site) -> Arguments {
        let syntax = self.syntax(bracket.file);
        let list = (syntax.kind_before(bracket.token) == b'>').then(|| syntax.partner(bracket.token - 1));
        list.map(|list| self.read_types(bracket.at(list))).unwrap_or_default()
    }

    /// Whether the call at `bracket` is of a value that has a function's type, and is no conversion to that type.
    fn is_value_called(&self, bracket: Option<Site>) -> bool {
        let names_type = |declaration| matches!(declaration, Declaration::Symbol(id) if self.code.entry(id).symbol.kind.is_type());
        bracket.is_none_or(|bracket| {
            let callee = self.callee(bracket);
            self.syntax(callee.file).kind(callee.token) != WORD
                || !self.meaning(callee).declarations().any(names_type)
        })
    }
}

//! What calls give.

use std::ops::Range;

use super::{Resolver, annotations::replaced};
use crate::{
    lexer::{PATH, WORD},
    model::Language,
    references::{
        dialect::Feature,
        library::Container,
        types::{Arguments, Declaration, Site, Type},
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
                let result =
                    self.substituted(&self.or_documented_result(self.returned(*opener), *opener), arguments);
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

    /// The result that the function at `opener` declares, or else that of what it returns.
    fn returned(&self, opener: Site) -> Type {
        self.remembered(&self.types, Declaration::Local(opener), Type::Unknown, || {
            let syntax = self.syntax(opener.file);
            let function = syntax.function(opener.token);
            let is_type = syntax.has(Feature::EcmaScript) && syntax.is_function_type(opener.token);
            if let Some(start) = function.result.or(is_type.then_some(function.body.start)) {
                let declared = self.read_type(opener.at(start));
                // A fixture or a context manager gives what it yields.
                let yields = syntax.is(Language::Python)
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
                    .filter(|_| syntax.is(Language::Python)),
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
        bracket.is_none_or(|bracket| {
            let callee = self.callee(bracket);
            self.syntax(callee.file).kind(callee.token) != WORD
                || !self.meaning(callee).declarations().any(|it| self.code.is_type(it))
        })
    }
}

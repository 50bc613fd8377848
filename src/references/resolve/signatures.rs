//! What functions take: their overloads, and the types of their parameters.

use super::{Resolver, Want};
use crate::{
    lexer::WORD,
    references::{
        dialect::{Annotation, Feature},
        syntax::Arity,
        types::{Declaration, Meaning, Site, Type},
    },
};

impl Resolver<'_, '_> {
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

    /// Whether the arguments after `site`, if it has any, may fit what has this `meaning`.
    pub(super) fn may_call(&self, site: Site, meaning: &Meaning) -> bool {
        let syntax = self.syntax(site.file);
        let arities: Vec<_> = meaning.declarations().flat_map(|it| self.arities(it)).collect();
        let fits = |bracket| arities.iter().any(|arity| syntax.fits(bracket, arity) != Some(false));
        // What a diff removed has no text, so nothing is known of its parameters.
        syntax
            .arguments_of(site.token)
            .is_none_or(|bracket| syntax.inside(bracket).is_empty() || fits(bracket))
    }

    /// The opener of each overload of `function`.
    pub(super) fn overloads(&self, function: Declaration) -> Vec<Site> {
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
    pub(super) fn overload(&self, callee: &Meaning, bracket: Site) -> Type {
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
}

//! Types that come from where an expression stands: what a literal is taken for, and what a lambda is passed.

use std::ops::Range;

use super::{Resolver, Want};
use crate::{
    lexer::{ARROW, DEFINE, DOTS, TAG, WORD},
    model::FileId,
    references::{
        dialect::{Annotation, Feature},
        library::{self, Container},
        syntax::Key,
        types::{Declaration, Meaning, Site, Type},
    },
};

impl Resolver<'_, '_> {
    /// What the word at `site` names as a `key`.
    pub fn key_meaning(&self, site: Site, key: Key) -> Meaning {
        let (syntax, name) = (self.syntax(site.file), self.syntax(site.file).text(site.token));
        let owner = match key {
            Key::Declared => return Meaning::of(Declaration::Local(site)),
            Key::Field(brace) | Key::Shorthand(brace) => self.literal_owner(site.at(brace)),
            Key::Attribute(tag) => self.properties(site.at(tag)),
            Key::Label(bracket) => match self.function_called(site.at(bracket)) {
                Type::Function(opener, _) => return self.parameter_named(opener, name),
                owner @ Type::Declared(..) => owner,
                _ if self.is_library_constructor(site.at(bracket)) && !library::is_distinctive(name) => {
                    return Meaning::Foreign;
                }
                _ => Type::Opaque,
            },
        };
        // The keys of a map are expressions.
        let is_map = self
            .as_container(&owner)
            .container()
            .is_some_and(|(sort, _)| matches!(sort, Container::Map | Container::Sequence));
        let is_typed = matches!(self.as_container(&owner), Type::Declared(..) | Type::Shape(..));
        let as_expression = || self.bare(site, Want::Any);
        match self.any_member(&owner, name, Want::Any) {
            _ if syntax.dialect.annotation == Annotation::After
                && (is_map
                    || !is_typed && as_expression().declarations().any(|it| self.is_constant_key(it))) =>
            {
                as_expression()
            }
            Meaning::Foreign if !is_map => Meaning::Doubtful,
            Meaning::Unknown if syntax.has(Feature::Dynamic) && !self.is_pattern(site, key) => {
                Meaning::Doubtful
            }
            meaning => meaning,
        }
    }

    /// Whether the call at `bracket` builds one of a library's types. Django's `Q` takes the project's fields.
    fn is_library_constructor(&self, bracket: Site) -> bool {
        let (syntax, callee) = (self.syntax(bracket.file), self.callee(bracket));
        let name = syntax.text(callee.token);
        name.starts_with(char::is_uppercase)
            && name.len() > 1
            && matches!(self.meaning(callee.at(syntax.name_start(callee.token))), Meaning::Foreign)
    }

    /// What the function at `opener` is passed in the place `index`, judging by what it is itself passed to.
    pub(super) fn passed(&self, opener: Site, index: usize) -> Type {
        let syntax = self.syntax(opener.file);
        let function = syntax.function(opener.token);
        if function.name.is_some_and(|name| syntax.key(name).is_none()) {
            return Type::Unknown;
        }
        let is_library_call = |&bracket: &usize| {
            let callee = self.callee(opener.at(bracket));
            syntax.kind(callee.token) == WORD && !self.meaning(callee).is_found()
        };
        let Some(bracket) = syntax.call_around_lambda(opener.token).filter(is_library_call) else {
            return self.parameter_type(&self.as_function(self.expected_of_lambda(opener)), index);
        };
        let callee = self.callee(opener.at(bracket));
        let (name, receiver) = (syntax.text(callee.token), self.receiver(callee));
        let first = || {
            self.arguments(opener.at(bracket))
                .next()
                .filter(|first| !first.contains(&opener.token))
                .map(|first| self.type_of(opener.file, first))
        };
        let Some(subject) = receiver.or_else(first).map(|it| self.as_container(&it)) else {
            return Type::Opaque;
        };
        let is_paired = syntax.given_parameters(&function).count() == 2;
        match subject.container() {
            _ if library::RECOVERIES.contains(&name) => Type::Opaque,
            Some((Container::Wrapper, _)) => subject.unwrapped(),
            // JavaScript's `forEach` passes the value before the key.
            Some((Container::Map, places)) if is_paired => self.place_in(
                &Type::tuple(places.to_vec()),
                if syntax.has(Feature::EcmaScript) { 1 - index.min(1) } else { index },
            ),
            _ if index != usize::from(library::FOLDS.contains(&name))
                && !library::COMPARISONS.contains(&name) =>
            {
                Type::Unknown
            }
            Some((Container::Map, places)) => Type::tuple(places.to_vec()),
            _ => self.element(&subject),
        }
    }

    /// The type whose fields the literal or the pattern at `brace` has.
    fn literal_owner(&self, brace: Site) -> Type {
        let syntax = self.syntax(brace.file);
        let whole = brace.token..syntax.after(brace.token);
        let owner = || match (self.named_literal(brace), syntax.pattern_binding(whole.clone())) {
            (Some(named), _) => named,
            (None, Some(binding)) => self.bound_type(brace, &binding),
            (None, None) => self.expected(brace.file, whole.clone()),
        };
        self.remembered(&self.types, Declaration::Local(brace), Type::Unknown, owner)
    }

    fn is_pattern(&self, site: Site, key: Key) -> bool {
        let syntax = self.syntax(site.file);
        matches!(key, Key::Field(brace) | Key::Shorthand(brace) if syntax.pattern_binding(brace..syntax.after(brace)).is_some())
    }

    /// The type that the place of the expression in `range` asks for.
    fn expected(&self, file: FileId, range: Range<usize>) -> Type {
        let (syntax, start) = (self.syntax(file), range.start);
        let (site, before) = (Site { file, token: start }, start.wrapping_sub(1));

        let expected = || match syntax.kind(before) {
            _ if matches!(syntax.text(range.end), "as" | "satisfies")
                && syntax.text(range.end + 1) != "const" =>
            {
                self.read_type(site.at(range.end + 1))
            }
            b'=' | DEFINE => self.assigned_to(site.at(before)),
            b':' if let Some(key @ (Key::Field(_) | Key::Label(_))) = syntax.key(before.wrapping_sub(1))
                && self
                    .key_meaning(site.at(before - 1), key)
                    .declarations()
                    .any(|it| !self.is_constant_key(it)) =>
            {
                self.value_of(&self.key_meaning(site.at(before - 1), key))
            }
            b':' if let Some(brace) = syntax.parent(start).filter(|&brace| {
                syntax.kind(brace) == b'{' && syntax.is_literal(brace) && !syntax.is_conditional(before)
            }) =>
            {
                self.contained(&self.literal_owner(site.at(brace)))
            }
            b':' | b'?' | b'|' | b'&'
                if let Some(whole) = syntax.operand_of(start).filter(|whole| whole.start < start) =>
            {
                self.expected(file, whole)
            }
            ARROW => self.expected_result(syntax.opener_before_arrow(before).map(|opener| site.at(opener))),
            WORD if syntax.text(before) == "return" => {
                self.expected_result(syntax.function_around(start).map(|opener| site.at(opener)))
            }
            DOTS => syntax
                .parent(start)
                .map_or(Type::Unknown, |bracket| self.expected(file, bracket..syntax.after(bracket))),
            _ => self.expected_item(site),
        };
        self.deeper(expected).unwrap_or(Type::Unknown)
    }

    /// The type that a bracket asks of its item that starts at `site`.
    fn expected_item(&self, site: Site) -> Type {
        let (syntax, start) = (self.syntax(site.file), site.token);
        let Some(bracket) = syntax.parent(start).filter(|_| syntax.starts_item(start)) else {
            return Type::Unknown;
        };
        let of_whole = || self.expected(site.file, bracket..syntax.after(bracket));
        match syntax.kind(bracket) {
            b'(' if syntax.is_call(bracket) => {
                self.expected_argument(site.at(bracket), syntax.item_index(start))
            }
            b'(' => of_whole(),
            b'[' => self.contained(&of_whole()),
            b'{' if syntax.parent_kind(bracket) == TAG => match syntax.key(bracket.wrapping_sub(2)) {
                Some(key @ Key::Attribute(_)) => self.value_of(&self.key_meaning(site.at(bracket - 2), key)),
                _ => Type::Unknown,
            },
            b'{' if !syntax.has(Feature::EcmaScript) => self.contained(&self.literal_owner(site.at(bracket))),
            _ => Type::Unknown,
        }
    }

    /// Whether a key that means `declaration` is an expression, and no field.
    fn is_constant_key(&self, declaration: Declaration) -> bool {
        matches!(declaration, Declaration::Symbol(symbol) if self.code.entry(symbol).owner.is_empty())
    }

    /// The element of `value`, if it is a container.
    fn contained(&self, value: &Type) -> Type {
        match self.as_container(&value.clone().unwrapped()) {
            Type::Either(types) => {
                Type::either(types.iter().map(|it| self.contained(it)).filter(Type::is_known))
            }
            container if container.container().is_some() || !container.is_known() => self.element(&container),
            _ => Type::Unknown,
        }
    }

    /// The declared type of what stands before the `=` at `equals`.
    fn assigned_to(&self, equals: Site) -> Type {
        let (syntax, last) = (self.syntax(equals.file), equals.token.wrapping_sub(1));
        let in_statement =
            syntax.leftwards(equals.token).take_while(|&at| at >= syntax.statement_start(equals.token));
        let colon = in_statement
            .take_while(|&at| !matches!(syntax.kind(at), b',' | b';'))
            .find(|&at| syntax.kind(at) == b':');
        match (colon, syntax.key(last)) {
            (Some(colon), _) => self.read_type(equals.at(colon + 1)),
            (None, Some(key @ (Key::Label(_) | Key::Field(_)))) => {
                self.value_of(&self.key_meaning(equals.at(last), key))
            }
            (None, _)
                if let Some(start) =
                    syntax.type_before(last).filter(|_| syntax.dialect.annotation == Annotation::Before) =>
            {
                self.read_type(equals.at(start))
            }
            // A declaration without a type takes that of its value.
            _ if syntax.binding(last).is_some() || self.symbol_at(equals.at(last)).is_some() => Type::Unknown,
            _ => self.type_ending_at(equals.at(last)),
        }
    }

    fn expected_argument(&self, bracket: Site, index: usize) -> Type {
        let (syntax, callee) = (self.syntax(bracket.file), self.callee(bracket));
        if syntax.kind(callee.token) == WORD
            && !self.meaning(callee).is_found()
            && !matches!(syntax.text(callee.token), "super" | "this")
        {
            let name = syntax.text(callee.token);
            let whole = syntax.name_start(callee.token)..syntax.after(bracket.token);
            return match self.receiver(callee) {
                Some(receiver) if library::INSERTIONS.contains(&name) => self.contained(&receiver),
                None if !self.type_arguments(bracket).is_empty() => self.type_arguments(bracket)[0].clone(),
                None if library::effect(name) == Some(library::Effect::Same) => {
                    self.expected(bracket.file, whole).unwrapped()
                }
                _ => self.value_of(&self.meaning(callee)),
            };
        }
        let function = self.function_called(bracket);
        self.with_inferred(&function, &self.parameter_type(&function, index), bracket, false)
    }

    fn expected_of_lambda(&self, opener: Site) -> Type {
        let syntax = self.syntax(opener.file);
        let function = syntax.function(opener.token);
        match function.name.and_then(|name| Some((name, syntax.key(name)?))) {
            Some((name, key)) => self.value_of(&self.key_meaning(opener.at(name), key)),
            None => self.expected(opener.file, syntax.lambda_start(opener.token)..function.body.end),
        }
    }

    /// What the function at `opener` is declared to return, or is expected to.
    fn expected_result(&self, opener: Option<Site>) -> Type {
        let Some(opener) = opener else { return Type::Unknown };
        match self.syntax(opener.file).function(opener.token).result {
            Some(start) => self.read_type(opener.at(start)).unwrapped(),
            None => match self.as_function(self.expected_of_lambda(opener)) {
                function @ Type::Function(other, _) if other != opener => {
                    self.result(&function, None).unwrapped()
                }
                _ => Type::Unknown,
            },
        }
    }

    /// The properties of the component in the tag at `tag`.
    fn properties(&self, tag: Site) -> Type {
        let syntax = self.syntax(tag.file);
        if !syntax.text(tag.token + 1).starts_with(char::is_uppercase) {
            return Some(self.value_of(&self.meaning(tag.at(tag.token + 1))))
                .filter(Type::is_known)
                .unwrap_or(Type::library("Record", []));
        }
        match self.type_ending_at(tag.at(syntax.name_end(tag.token + 1) - 1)) {
            // A class of components has them as the argument of its base.
            Type::Declared(declaration, _)
                if self.bases(declaration).first().is_some_and(|base| base.container().is_some()) =>
            {
                self.place_in(&self.bases(declaration)[0], 0)
            }
            component => match self.as_function(component) {
                function @ Type::Function(opener, _) => {
                    self.parameter_type(&function, 0).or(|| self.passed(opener, 0))
                }
                other => self.parameter_type(&other, 0),
            },
        }
    }

    /// The parameter called `name` of the function at `opener`.
    fn parameter_named(&self, opener: Site, name: &str) -> Meaning {
        let syntax = self.syntax(opener.file);
        let function = syntax.function(opener.token);
        let mut names = syntax.given_parameters(&function).map(|it| syntax.parameter_name(&it));
        let found = names.find(|&at| syntax.name_at(at) == name).map(|at| opener.at(at));
        found.map_or(Meaning::Doubtful, |site| Meaning::of(self.declaration_by(site)))
    }
}

//! What a library's functions and methods give, as far as the table of their effects says.

use super::Resolver;
use crate::{
    lexer::WORD,
    references::{
        dialect::Annotation,
        library::{self, Container, Effect},
        types::{Meaning, Site, Type},
    },
};

impl Resolver<'_, '_> {
    pub(super) fn library_call(&self, callee: Site, bracket: Site, meaning: &Meaning) -> Type {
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
}

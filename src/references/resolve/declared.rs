//! The types of declared names: from their annotations, their values and the patterns that bind them.

use super::{Resolver, Want};
use crate::{
    lexer::{DOTS, WORD},
    model::{Language, SymbolKind},
    references::{
        dialect::{Annotation, Feature},
        library::Container,
        syntax::{Binding, Key, Origin, Step},
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
};

/// A function whose parameters stand further from a name than this was declared under another name.
const MAX_TOKENS_TO_PARAMETERS: usize = 32;

impl Resolver<'_, '_> {
    /// The type of what has this `meaning`.
    pub(super) fn value_of(&self, meaning: &Meaning) -> Type {
        match meaning {
            Meaning::Declared(found) => {
                let types = found.iter().map(|(declaration, arguments)| {
                    match self.type_of_declaration(*declaration) {
                        // A nested type has none of its owner's arguments.
                        Type::Declared(own, none) if own == *declaration => Type::Declared(own, none),
                        value => self.substituted(&value, arguments),
                    }
                });
                Type::known_of(types)
            }
            Meaning::Module(files) => Type::Module(files.clone()),
            Meaning::Foreign | Meaning::Doubtful => Type::Opaque,
            Meaning::Absent | Meaning::Unknown => Type::Unknown,
        }
    }

    pub(super) fn type_of_declaration(&self, declaration: Declaration) -> Type {
        self.remembered(&self.types, declaration, Type::Unknown, || {
            let own = |declaration| Type::Declared(declaration, Arguments::default());
            let Declaration::Symbol(symbol) = declaration else {
                return self.declarer(declaration).map_or(Type::Unknown, |site| self.declared_at(site));
            };
            let (entry, owner) = (self.code.entry(symbol), self.owner_of(symbol));
            let is_case = |owner| {
                let is_typed = || entry.symbol.signature.starts_with(':');
                self.code.kind(owner) == SymbolKind::Enum && entry.symbol.kind.is_value() && !is_typed()
            };
            if entry.symbol.kind.is_type() {
                return own(declaration);
            }
            if let Some(owner) = owner.filter(|&owner| is_case(owner)) {
                return own(Declaration::Symbol(owner));
            }
            let renamed = || {
                let original = self.in_file(symbol.file, entry.symbol.alias_of.as_ref()?, Want::Any)?;
                Some(self.value_of(&original))
            };
            let assigned = || {
                let sites = owner
                    .into_iter()
                    .flat_map(|owner| self.assignments(Declaration::Symbol(owner), &entry.name));
                sites.take(3).map(|site| self.declared_at(site)).find(Type::is_known).unwrap_or(Type::Unknown)
            };
            let declared = self.site_of(symbol).map_or(Type::Unknown, |site| self.declared_at(site));
            declared.or(|| renamed().unwrap_or_else(assigned))
        })
    }

    /// Whether `declaration` makes a function or a type.
    pub fn is_function(&self, declaration: Declaration) -> bool {
        let value = self.type_of_declaration(declaration);
        let is_parameter = |site: Site| {
            self.syntax(site.file).binding(site.token).is_some_and(|it| {
                !matches!(it.origin, Origin::Value(_) | Origin::Definition) || !it.steps.is_empty()
            })
        };
        let is_written_here = |site: Site| {
            let near = site.token + 1..site.token + MAX_TOKENS_TO_PARAMETERS;
            matches!(value, Type::Function(opener, _) if opener.file == site.file && near.contains(&opener.token))
        };
        self.declarer(declaration).is_some_and(|site| is_written_here(site) && !is_parameter(site))
            || matches!(value, Type::Declared(own, _) if own == declaration)
    }

    /// The type that `binding` gives its name, or its pattern.
    pub(super) fn bound_type(&self, site: Site, binding: &Binding) -> Type {
        let syntax = self.syntax(site.file);
        let annotated = syntax.annotation(&binding.pattern).filter(|_| {
            !matches!(binding.origin, Origin::Element(_) | Origin::Entered(_)) || !syntax.has(Feature::Layout)
        });
        let annotated = annotated.map_or(Type::Unknown, |start| self.read_type(site.at(start)));
        let is_rest = syntax.kind_before(binding.pattern.start) == b'*' && syntax.has(Feature::Splats)
            || syntax.kind_before(binding.pattern.start) == DOTS
                && syntax.dialect.annotation == Annotation::Before;
        let whole = (if is_rest { Type::list(annotated) } else { annotated }).or(|| match &binding.origin {
            Origin::Definition => Type::Declared(Declaration::Local(site), Arguments::default()),
            Origin::TypeParameter => Type::Parameter(site),
            Origin::Value(value) => {
                value.clone().map_or(Type::Unknown, |value| self.type_of(site.file, value))
            }
            Origin::Entered(value) => {
                let manager = self.type_of(site.file, value.clone());
                let enter = ["__enter__", "__aenter__"]
                    .iter()
                    .map(|name| self.member(&manager, name, Want::Callable))
                    .find(Meaning::is_found);
                enter.map_or(manager, |enter| self.result(&self.value_of(&enter), None))
            }
            Origin::Element(value) => self.iterated(site, &self.type_of(site.file, value.clone())),
            Origin::Parameter { opener, index } => {
                let fixture =
                    self.fixture(site, binding).map(|fixture| self.result(&self.value_of(&fixture), None));
                let by_default = || {
                    syntax
                        .value(&binding.pattern)
                        .map_or(Type::Unknown, |value| self.type_of(site.file, value))
                };
                fixture.unwrap_or_else(|| self.passed(site.at(*opener), *index).or(by_default))
            }
        });
        binding.steps.iter().rev().fold(whole, |value, &step| self.part_of(site, value, step))
    }

    /// Whether a decorator or a keyword before the name at `site` ends in `word`.
    pub(super) fn is_decorated(&self, site: Site, word: &str) -> bool {
        let syntax = self.syntax(site.file);
        let above = |&start: &usize| {
            Some(syntax.statement_start(start.checked_sub(1).map(|last| syntax.partner(last))?))
                .filter(|&at| syntax.kind(at) == b'@')
        };
        let first = std::iter::successors(Some(syntax.statement_start(site.token)), above).take(12).last();
        let mut words = syntax.outermost(first.unwrap_or(site.token)..site.token);
        words.any(|at| syntax.kind(at) == WORD && syntax.text(at).to_ascii_lowercase().ends_with(word))
    }

    /// What a `value` holds many of. One that is no container stands for itself, since it may be an optional one.
    pub(super) fn element(&self, value: &Type) -> Type {
        match self.as_container(value) {
            Type::Either(types) => {
                Type::either(types.iter().map(|it| self.element(it)).filter(Type::is_known))
            }
            container => match container.container() {
                Some((Container::Map, arguments)) => arguments.last().cloned().unwrap_or(Type::Opaque),
                Some((Container::Wrapper, [inner, ..])) if inner.container().is_some() => self.element(inner),
                Some((_, arguments)) => arguments.first().cloned().unwrap_or(Type::Opaque),
                None => container,
            },
        }
    }

    /// What a loop over `value` gives, in the language at `site`.
    pub(super) fn iterated(&self, site: Site, value: &Type) -> Type {
        let (syntax, container) = (self.syntax(site.file), self.as_container(value));
        match container.container() {
            Some((Container::Map, [key, ..])) if syntax.has(Feature::Layout) => key.clone(),
            Some((Container::Map, arguments)) => Type::tuple(arguments.to_vec()),
            _ if syntax.dialect.annotation == Annotation::After => {
                Type::tuple([Type::Opaque, self.element(&container)])
            }
            // The project's own collections give what only their code knows.
            None if matches!(container, Type::Declared(..)) && !syntax.has(Feature::Pipes) => Type::Unknown,
            _ => self.element(&container),
        }
    }

    /// The library's container that `value` is, extends or renames. Otherwise `value`.
    pub(super) fn as_container(&self, value: &Type) -> Type {
        let Type::Declared(declaration, arguments) = value else { return value.clone() };
        let inherited = || {
            let bases = self.bases(*declaration);
            let mut bases = bases.iter().map(|base| self.as_container(&self.substituted(base, arguments)));
            bases.find(|base| {
                matches!(base, Type::Function(..))
                    || base.container().is_some_and(|(_, arguments)| !arguments.is_empty())
            })
        };
        self.deeper(inherited).flatten().unwrap_or_else(|| value.clone())
    }

    /// The type of the name that is declared at `site`.
    fn declared_at(&self, site: Site) -> Type {
        let (syntax, at) = (self.syntax(site.file), site.token);
        if let Some(list) = syntax.parameters_of(at).filter(|_| !syntax.follows(at, syntax.dialect.types)) {
            let function = Type::Function(site.at(list), Arguments::default());
            let is_getter = syntax.follows(at, &["get"])
                || syntax.is(Language::Python) && self.is_decorated(site, "property");
            return if is_getter { self.result(&function, None) } else { function };
        }
        let name = at..at + 1;
        match (syntax.key(at), syntax.binding(at)) {
            (_, Some(binding)) => self.or_documented(self.bound_type(site, &binding), site),
            (Some(Key::Field(_)), _) => self.type_of(site.file, syntax.expression(at + 2)),
            (Some(Key::Shorthand(_)), _) => self.value_of(&self.bare(site, Want::Any)),
            _ => {
                let is_embedded = syntax.is_embedded(at) && syntax.value(&name).is_none();
                let start = is_embedded.then(|| syntax.name_start(at)).or_else(|| syntax.annotation(&name));
                let annotated = start.map_or(Type::Unknown, |start| self.read_type(site.at(start)));
                self.or_documented(annotated, site)
                    .or(|| syntax.value(&name).map_or(Type::Unknown, |value| self.type_of(site.file, value)))
            }
        }
    }

    /// The part of `value` that `step` takes.
    fn part_of(&self, site: Site, value: Type, step: Step) -> Type {
        let syntax = self.syntax(site.file);
        match step {
            Step::Field(key, constructor) => {
                let owner = constructor.map_or(value, |name| self.built_by(site.at(name)));
                self.value_of(&self.member(&owner, syntax.text(key), Want::Any))
            }
            Step::Place(index) => match self.as_container(&value).unwrapped().container() {
                Some((Container::Tuple, places)) => places.get(index).cloned().unwrap_or(Type::Unknown),
                // Go's second result says only whether there is a first.
                _ if syntax.dialect.annotation == Annotation::After => {
                    if index == 0 {
                        value
                    } else {
                        Type::Opaque
                    }
                }
                Some(_) => self.element(&value),
                None if value.is_known() => Type::Unknown,
                None => value,
            },
            Step::Payload(variant, index) => match self.meaning(site.at(variant)).declarations().next() {
                Some(declaration) => self.payload(declaration, index),
                None if matches!(syntax.text(variant), "Some" | "Ok") => {
                    self.as_container(&value).unwrapped()
                }
                None if syntax.text(variant) == "Self" => self.place_in(&self.own_type(site), index),
                None => Type::Opaque,
            },
        }
    }

    /// The type in the place `index` of `value`, which is a tuple or a type that is declared as one.
    pub(super) fn place_in(&self, value: &Type, index: usize) -> Type {
        match value {
            Type::Declared(declaration, _) => self.payload(*declaration, index),
            Type::Library(_, places) => places.get(index).cloned().unwrap_or(Type::Opaque),
            _ => Type::Unknown,
        }
    }

    fn payload(&self, declaration: Declaration, index: usize) -> Type {
        let Some(site) = self.declarer(declaration) else { return Type::Unknown };
        let syntax = self.syntax(site.file);
        let list = syntax.after_generics(site.token + 1);
        let item =
            (syntax.kind(list) == b'(').then(|| syntax.items(syntax.inside(list)).nth(index)).flatten();
        let is_prefix = |&at: &usize| {
            syntax.text(at) == "pub"
                || syntax.text_before(at) == "pub" && syntax.kind(at) == b'('
                || syntax.kind(at) == b'#'
                || syntax.kind_before(at) == b'#'
        };
        let start = item.and_then(|item| syntax.outermost(item).find(|at| !is_prefix(at)));
        start.map_or(Type::Unknown, |start| self.read_type(site.at(start)))
    }

    /// The type whose fields follow the name at `name`, as in `Name { field }`.
    pub(super) fn built_by(&self, name: Site) -> Type {
        let variant = self.meaning(name).declarations().find_map(|it| self.fields_of(it));
        variant.unwrap_or_else(|| self.read_type(name.at(self.syntax(name.file).name_start(name.token))))
    }

    /// The fields of `variant`, if it is one that has them.
    pub(super) fn fields_of(&self, variant: Declaration) -> Option<Type> {
        let brace = self.declarer(variant).map(|name| name.at(name.token + 1))?;
        let syntax = self.syntax(brace.file);
        let has_fields = syntax.has(Feature::ConstructorPatterns)
            && syntax.kind(brace.token) == b'{'
            && syntax.is_type_body(brace.token);
        has_fields.then(|| Type::Shape(brace, Arguments::default()))
    }

    /// The type of `self` at `site`.
    pub(super) fn own_type(&self, site: Site) -> Type {
        self.types_around(site).into_iter().next().unwrap_or(Type::Unknown)
    }
}

//! The members of types, modules and values.

use std::ops::Range;

use super::{Resolver, Want};
use crate::{
    lexer::{DOTS, PATH, WORD},
    model::{FileId, Language, SymbolKind},
    references::{
        dialect::{Feature, Sharing},
        library::{self, Container},
        symbols::SymbolId,
        types::{Arguments, Declaration, Meaning, Site, Type},
    },
};

const ACCESSOR_PREFIXES: [&str; 3] = ["get", "set", "is"];

impl Resolver<'_, '_> {
    /// What the word at `site` means, which follows a dot.
    pub(super) fn member_at(&self, site: Site) -> Meaning {
        let (syntax, at, want) = (self.syntax(site.file), site.token, self.want(site));
        let (start, name) = (syntax.name_start(at), syntax.name_at(at));
        let is_path = syntax.kind_before(at) == PATH;
        let is_rooted = start < at
            && (!syntax.is_member(start)
                || syntax.kind_before(start) == PATH && !syntax.ends_operand(start.wrapping_sub(2)));
        let is_plain = is_rooted && (is_path || self.local(site.at(start), Want::Any).is_none());
        let dotted = syntax.name(start..at + 1);
        if let Some(found) = is_plain.then(|| self.in_file(site.file, &dotted, want)).flatten() {
            return found;
        }
        let is_outward = is_path
            && start + 2 == at
            && matches!(syntax.text(start), "self" | "super" | "crate")
            && !syntax.has(Feature::Dynamic);
        // PHP's `\name` and C++'s `::name` start at the root.
        if is_outward || is_path && start == at && !syntax.ends_operand(at.wrapping_sub(2)) {
            return self.in_file(site.file, name, want).unwrap_or(Meaning::Unknown);
        }
        let want = if is_path && want == Want::Any { Want::Callable } else { want };
        let found = self.member(&self.type_ending_at(site.at(at.wrapping_sub(2))), name, want);
        let may_be_namespace = is_plain
            && !found.is_found()
            && match syntax.dialect.sharing {
                Sharing::None => is_path && !matches!(self.meaning(site.at(start)), Meaning::Foreign),
                sharing => sharing != Sharing::Directory,
            };
        let qualified =
            || self.qualified(site.file, &dotted[..dotted.len() - syntax.text(at).len() - 1], name);
        let found = may_be_namespace.then(qualified).flatten().unwrap_or(found);
        // A library may hand on the project's values, as settings do, but a plain call is its own, as is all of a Go package.
        let is_plain_call = || syntax.arguments_of(at).is_some() && !library::is_distinctive(name);
        let is_library_call = || {
            is_plain
                && start + 2 == at
                && (syntax.dialect.sharing == Sharing::Directory || is_plain_call())
                && matches!(self.meaning(site.at(start)), Meaning::Foreign)
        };
        match found {
            found if found.is_found() => found,
            _ if let Some(extension) = self.extension(site.file, name) => {
                // A library's static method may have the name, and take the receiver as an argument.
                let is_static = is_plain
                    && !syntax.dialect.selves.contains(&syntax.text(start))
                    && !self.meaning(site.at(start)).is_found();
                if is_static && !self.may_call(site, &extension) { Meaning::Foreign } else { extension }
            }
            _ if is_library_call() => Meaning::Foreign,
            found => found,
        }
    }

    /// The member of `owner` that is called `name`.
    pub(super) fn member(&self, owner: &Type, name: &str, want: Want) -> Meaning {
        let member = || match owner {
            Type::Declared(declaration, arguments) => {
                self.member_of_type(*declaration, arguments, name, want)
            }
            Type::Shape(brace, arguments) => self.member_of_shape(*brace, arguments, name),
            Type::Parameter(parameter) => match self.member(&self.bound(*parameter), name, want) {
                found if found.is_found() => found,
                _ => Meaning::Unknown,
            },
            Type::Module(files) => self.member_of_module(files, name, want),
            Type::Either(types) => all_found(types.iter().map(|it| self.member(it, name, want))),
            Type::Library(container, arguments) => match (library::container(container), arguments.first()) {
                (Container::Wrapper, Some(inner)) if library::effect(name).is_none() => {
                    match self.member(inner, name, want) {
                        found if found.is_found() || matches!(found, Meaning::Unknown) => found,
                        _ => Meaning::Doubtful,
                    }
                }
                (Container::Other, Some(_)) => Meaning::Doubtful,
                _ if library::is_distinctive(name) => Meaning::Doubtful,
                _ => Meaning::Foreign,
            },
            Type::Function(..) | Type::Opaque => Meaning::Doubtful,
            Type::Unknown => Meaning::Unknown,
        };
        self.deeper(member).unwrap_or(Meaning::Unknown)
    }

    /// The member called `name` of the type `owner`, be it inherited.
    pub fn member_named(&self, owner: SymbolId, name: &str) -> Meaning {
        let declaration = Declaration::Symbol(owner);
        self.any_member(
            &self.fields_of(declaration).unwrap_or_else(|| self.type_of_declaration(declaration)),
            name,
            Want::Callable,
        )
    }

    /// The member of `owner` called `name`, of the sort that is wanted if there is one.
    pub(super) fn any_member(&self, owner: &Type, name: &str, want: Want) -> Meaning {
        first_found([want, Want::Callable, Want::Any].into_iter().map(|want| self.member(owner, name, want)))
    }

    /// The members called `name` that the type `owner` declares itself, in any of its parts.
    pub(super) fn own_members(&self, owner: SymbolId, name: &str) -> Vec<SymbolId> {
        let entry = self.code.entry(owner);
        let is_child = |id: &SymbolId| {
            let parent = self.code.entry(*id).parent;
            // A class and an interface of one name are one type.
            parent.is_some_and(|index| self.is_one(SymbolId { index, ..*id }, owner))
        };
        let near = self.code.members_in(owner.file, &entry.name, name);
        // A method with the name of its type is a constructor.
        let mut found: Vec<_> = near
            .filter(|id| is_child(id) && (name != entry.name || self.code.kind(*id).is_value()))
            .collect();
        let is_open = self.code.dialect(owner.file).has(Feature::DetachedMembers) && name != entry.name;
        if is_open && found.iter().all(|id| self.code.kind(*id).is_value()) {
            let elsewhere = self.code.definitions(&entry.name, name);
            let belongs = |id: &SymbolId| !is_child(id) || id.file != owner.file;
            found.extend(
                elsewhere
                    .iter()
                    .copied()
                    .filter(belongs)
                    .filter(|&id| self.owner_of(id).is_some_and(|it| self.is_one(it, owner))),
            );
        }
        found
    }

    fn member_of_type(&self, owner: Declaration, arguments: &Arguments, name: &str, want: Want) -> Meaning {
        let dialect = self.code.dialect(owner.file());
        let own = |name: &str, want| match owner {
            Declaration::Symbol(owner) => {
                let mut found = self.suited(self.own_members(owner, name).into_iter(), want);
                let is_field = |id: &SymbolId| self.code.kind(*id) == SymbolKind::Field;
                let is_method = |id: &SymbolId| self.code.kind(*id) == SymbolKind::Method;
                if dialect.has(Feature::Accessors) && !dialect.has(Feature::Extensions) {
                    found.retain(|id| if want == Want::Callable { !is_field(id) } else { !is_method(id) });
                }
                Meaning::among(found, arguments)
            }
            Declaration::Local(site) => self.member_in_body(site, arguments, name),
        };
        if let Some(found) = own(name, want) {
            return found;
        }
        let bases = self.bases(owner);
        let inherited =
            first_found(bases.iter().map(|base| self.member(&self.substituted(base, arguments), name, want)));
        if inherited.is_found() {
            return inherited;
        }
        let implied = || {
            let has_accessors = dialect.has(Feature::Accessors)
                && name.starts_with(char::is_lowercase)
                && (want != Want::Callable || self.code.implies_accessors(owner.file()));
            let want = if want == Want::Callable { Want::Any } else { Want::Callable };
            has_accessors.then(|| accessor_counterparts(name).iter().find_map(|other| own(other, want)))?
        };
        let assigned = || {
            // TypeScript wants every field declared.
            let may_declare = self.code.language(owner.file()) != Some(Language::TypeScript);
            let site = may_declare.then(|| self.assignments(owner, name).next())??;
            Some(Meaning::of(Declaration::Local(site)))
        };
        match inherited {
            _ if let Some(found) = implied().or_else(assigned) => found,
            Meaning::Foreign if library::is_distinctive(name) || dialect.has(Feature::Dynamic) => {
                Meaning::Doubtful
            }
            other => other,
        }
    }

    /// Each `self.name = …` in the body of the type `owner`.
    pub(super) fn assignments(&self, owner: Declaration, name: &str) -> impl Iterator<Item = Site> {
        let declarer = self.declarer(owner).filter(|site| self.code.dialect(site.file).has(Feature::Dynamic));
        declarer.into_iter().flat_map(move |site| {
            let syntax = self.syntax(site.file);
            let body = syntax.block_after(site.token).map_or(0..0, |block| block.body);
            syntax
                .words_named(name, body)
                .into_iter()
                .filter(|&at| syntax.assigns_member(at) || syntax.is_promoted(at))
                .map(move |at| site.at(at))
        })
    }

    /// A member of the local type whose name is at `site`.
    fn member_in_body(&self, site: Site, arguments: &Arguments, name: &str) -> Option<Meaning> {
        let syntax = self.syntax(site.file);
        let body = syntax.block_after(site.token)?.body;
        let is_member = |&at: &usize| {
            let declares = syntax.binding(at).is_some() || syntax.starts_statement(at);
            declares && syntax.block_scope(at) == body && syntax.parent(at) == syntax.parent(body.start)
        };
        let token = syntax.words_named(name, body.clone()).into_iter().find(is_member)?;
        Some(Meaning::Declared(vec![(self.declaration_by(site.at(token)), arguments.clone())]))
    }

    fn member_of_shape(&self, brace: Site, arguments: &Arguments, name: &str) -> Meaning {
        let syntax = self.syntax(brace.file);
        let inside = syntax.inside(brace.token);
        let is_key = |&at: &usize| {
            syntax.parent(at) == Some(brace.token)
                && (syntax.key(at).is_some() || self.symbol_at(brace.at(at)).is_some())
        };
        if let Some(site) =
            syntax.words_named(name, inside.clone()).into_iter().find(is_key).map(|at| brace.at(at))
        {
            return Meaning::Declared(vec![(self.declaration_by(site), arguments.clone())]);
        }
        let spreads = syntax.items(inside).filter(|item| syntax.kind(item.start) == DOTS);
        let in_spread = |item: Range<usize>| {
            self.member(&self.type_of(brace.file, item.start + 1..item.end), name, Want::Any)
        };
        match first_found(spreads.map(in_spread)) {
            Meaning::Absent => Meaning::Unknown,
            found => found,
        }
    }

    fn member_of_module(&self, files: &[FileId], name: &str, want: Want) -> Meaning {
        let in_default = |&file: &FileId| {
            let default = self.in_file(file, "default", Want::Any)?;
            Some(self.member(&self.value_of(&default), name, want)).filter(Meaning::is_found)
        };
        let found = files.iter().find_map(|&file| self.in_file(file, name, want));
        found.or_else(|| files.iter().find_map(in_default)).unwrap_or(Meaning::Unknown)
    }

    /// The functions called `name` that the project adds to types which it does not declare.
    fn extension(&self, file: FileId, name: &str) -> Option<Meaning> {
        let extends = |&id: &SymbolId| {
            let (entry, syntax) = (self.code.entry(id), || self.syntax(id.file));
            let takes_receiver = || {
                // What a diff removed has no text, so its signature decides.
                let Some(site) = self.site_of(id) else { return true };
                let list = syntax().parameters_of(site.token);
                list.is_some_and(|list| syntax().text(list + 1) == "this" && syntax().kind(list + 2) == WORD)
            };
            self.code.same_family(id.file, file)
                && (entry.parent.is_none() && !entry.owner.is_empty() && self.owner_of(id).is_none()
                    || entry.symbol.signature.contains("(this ") && takes_receiver())
        };
        let definitions =
            self.code.dialect(file).has(Feature::Extensions).then(|| self.code.definitions("", name))?;
        Meaning::among(definitions.iter().copied().filter(extends), &Arguments::default())
    }
}

/// `getSize` and its like for `size`, and the reverse.
pub fn accessor_counterparts(name: &str) -> Vec<String> {
    let recased = |word: &str, upper: bool| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        (if upper { first.to_uppercase() } else { first.to_lowercase() }) + rest
    };
    let field = ACCESSOR_PREFIXES
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase)));
    match field {
        Some(field) => vec![recased(field, false)],
        None => ACCESSOR_PREFIXES.iter().map(|prefix| format!("{prefix}{}", recased(name, true))).collect(),
    }
}

/// The first of `meanings` that is found. With none, the least sure of them.
fn first_found(meanings: impl Iterator<Item = Meaning>) -> Meaning {
    let mut rest = Meaning::Absent;
    for meaning in meanings {
        if meaning.is_found() {
            return meaning;
        }
        rest = less_sure(rest, meaning);
    }
    rest
}

/// The declarations of all `meanings`. With none, the least sure of them.
fn all_found(meanings: impl Iterator<Item = Meaning>) -> Meaning {
    let (mut found, mut rest) = (Vec::new(), Meaning::Absent);
    for meaning in meanings {
        match meaning {
            Meaning::Declared(more) => found.extend(more),
            other => rest = less_sure(rest, other),
        }
    }
    found.dedup_by_key(|(declaration, _)| *declaration);
    if found.is_empty() { rest } else { Meaning::Declared(found) }
}

fn less_sure(first: Meaning, second: Meaning) -> Meaning {
    let doubt = |meaning: &Meaning| match meaning {
        Meaning::Absent => 0,
        Meaning::Foreign => 1,
        Meaning::Doubtful => 2,
        _ => 3,
    };
    if doubt(&second) > doubt(&first) { second } else { first }
}

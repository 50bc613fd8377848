//! Subtypes and supertypes that no single occurrence shows: distant ones, and those that Go leaves implicit.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    code::Code,
    dialect::Feature,
    resolve::{Resolver, declared_in},
    spellings::Subject,
    symbols::{Entry, SymbolId, split_last},
    syntax::Block,
    types::{Declaration, Site},
    uses::Uses,
};
use crate::{
    extract::keys::Space,
    model::{Role, SymbolKind},
};

/// Subtypes of subtypes are followed until there are so many, or they are so deep.
const MAX_SUBTYPES: usize = 500;
const MAX_GENERATIONS: usize = 16;

impl Resolver<'_, '_> {
    /// Completes `subtypes`, which holds the direct ones that name their base, and adds the `bases` of each type.
    pub fn add_related_types(&self, subject: &Subject, uses: &mut Uses) {
        let (code, Uses { references, implementations: subtypes, bases, .. }) = (self.code, uses);
        let typed = references.iter().filter(|it| it.role == Role::Type && it.definition.is_some());
        bases.extend(typed.flat_map(|it| self.traits_given_at(it.site)));
        let types = subject.definitions.iter().filter_map(|&(it, _)| as_type(code, it));
        for own in types {
            bases.extend(self.ancestors(Declaration::Symbol(own)));
            if !code.dialect(own.file).has(Feature::ImplicitInterfaces) {
                continue;
            }
            let is_interface = |id: SymbolId| code.kind(id) == SymbolKind::Interface;
            let methods = if is_interface(own) { self.required_methods(own) } else { self.methods_of(own) };
            let namesakes = methods
                .iter()
                .take(if is_interface(own) { 1 } else { usize::MAX })
                .flat_map(|&it| code.definitions("", &code.entry(it).name).to_vec());
            let mut others: Vec<_> = namesakes
                .filter(|&it| code.kind(it) == SymbolKind::Method)
                .filter_map(|it| self.owner_of(it))
                .collect();
            others.sort_unstable();
            others.dedup();
            for other in others.into_iter().filter(|&other| is_interface(other) != is_interface(own)) {
                match is_interface(own) {
                    true => subtypes.extend(self.satisfies(other, own).then_some(Declaration::Symbol(other))),
                    false => bases.extend(self.satisfies(own, other).then_some(Declaration::Symbol(other))),
                }
            }
        }
        let mut seen: FxHashSet<_> = subject.definitions.iter().map(|&(it, _)| it).collect();
        bases.retain(|it| seen.insert(*it));
        subtypes.retain(|it| seen.insert(*it));
        let mut generation = 0..subtypes.len();
        for _ in 0..MAX_GENERATIONS {
            if generation.is_empty() || subtypes.len() > MAX_SUBTYPES {
                break;
            }
            let children = code.children(&subtypes[generation.clone()]);
            subtypes.extend(children.into_iter().filter(|it| seen.insert(*it)));
            generation = generation.end..subtypes.len();
        }
    }

    /// Those of `candidates` that are methods of an interface which the type of `method` satisfies without saying so.
    pub fn implicitly_overridden(&self, method: Declaration, candidates: &[Declaration]) -> Vec<Declaration> {
        let owner = |member: Declaration, wants_interface: bool| match member {
            Declaration::Symbol(id)
                if self.code.kind(id) == SymbolKind::Method
                    && self.code.dialect(id.file).has(Feature::ImplicitInterfaces) =>
            {
                self.owner_of(id)
                    .filter(|&it| (self.code.kind(it) == SymbolKind::Interface) == wants_interface)
            }
            _ => None,
        };
        let Some(own) = owner(method, false) else { return Vec::new() };
        candidates
            .iter()
            .copied()
            .filter(|&it| owner(it, true).is_some_and(|interface| self.satisfies(own, interface)))
            .collect()
    }

    /// Whether `declaration` belongs to a type or an object.
    pub fn is_member(&self, declaration: Declaration) -> bool {
        match declaration {
            Declaration::Symbol(symbol) => !self.code.entry(symbol).owner.is_empty(),
            Declaration::Local(site) => {
                self.syntax(site.file).binding(site.token).is_none()
                    || self.syntax(site.file).key(site.token).is_some()
            }
        }
    }

    /// The trait of an `impl Trait for Type` whose type is named at `site`.
    fn traits_given_at(&self, site: Site) -> Vec<Declaration> {
        if !self.code.dialect(site.file).has(Feature::ConstructorPatterns) {
            return Vec::new();
        }
        let syntax = self.syntax(site.file);
        let start = syntax.name_start(site.token);
        let is_its =
            |block: &Block| syntax.implementation(&block.header).is_some_and(|(_, own)| own == start);
        let block =
            syntax.follows(start, &["for"]).then(|| syntax.block_after(start)).flatten().filter(is_its);
        block
            .and_then(|block| self.implemented_by(site, &block))
            .as_ref()
            .map(declared_in)
            .unwrap_or_default()
    }

    /// The methods of the type `owner`, in whichever files they stand.
    fn methods_of(&self, owner: SymbolId) -> Vec<SymbolId> {
        let (code, name) = (self.code, &self.code.entry(owner).name);
        let files = code.postings.files_with([name.as_str()], &[Space::Definition]);
        let is_its = |&(id, entry): &(SymbolId, &Entry)| {
            entry.symbol.kind == SymbolKind::Method
                && entry.owner == *name
                && self.owner_of(id) == Some(owner)
        };
        files.into_iter().flat_map(|file| code.entries(file)).filter(is_its).map(|(id, _)| id).collect()
    }
}

impl Code<'_> {
    /// The types that name one of `parents` as a base.
    fn children(&self, parents: &[Declaration]) -> Vec<Declaration> {
        let names: FxHashSet<_> = parents
            .iter()
            .filter_map(|&it| as_type(self, it))
            .map(|id| self.entry(id).name.as_str())
            .collect();
        let parents: FxHashSet<_> = parents.iter().collect();
        let in_file = |file| {
            let resolver = Resolver::new(self, None);
            let named = self
                .entries(file)
                .filter(|(_, entry)| entry.symbol.bases().any(|base| names.contains(split_last(base).1)));
            let types = named.map(|(id, _)| Declaration::Symbol(id));
            types
                .filter(|&it| resolver.ancestors(it).iter().any(|base| parents.contains(base)))
                .collect::<Vec<_>>()
        };
        self.postings
            .files_with(names.iter().copied(), &[Space::Reference])
            .into_par_iter()
            .flat_map_iter(in_file)
            .collect()
    }
}

fn as_type(code: &Code, declaration: Declaration) -> Option<SymbolId> {
    declaration.symbol().filter(|&id| code.kind(id).is_type())
}

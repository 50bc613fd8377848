//! The other declarations that are one with those asked about, and every name that they go by.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    code::Code,
    dialect::Feature,
    resolve::{Resolver, accessor_counterparts},
    symbols::SymbolId,
    types::Declaration,
};
use crate::{
    extract::keys::Space,
    graph::Target,
    model::{FileId, Language, SymbolKind},
};

/// Renames of renames are followed this far.
const MAX_RENAMES: usize = 8;
/// Each type is a search of its own, and a bare `__init__` names one in every class.
const MAX_CONSTRUCTED: usize = 20;

/// What a search is for.
#[derive(Default)]
pub struct Subject {
    /// Each with the position of the one that it merely renames.
    pub definitions: Vec<(Declaration, Option<usize>)>,
    /// The types that run one of those when they are called, each with its position.
    pub constructed: Vec<(Declaration, usize)>,
    /// The names that any file may use, and those that only some files give it.
    pub names: BTreeSet<String>,
    pub local_names: BTreeMap<String, BTreeSet<FileId>>,
}

impl Subject {
    pub fn new(code: &Code, asked: &[Declaration]) -> Self {
        let (resolver, mut subject) = (Resolver::new(code, None), Self::default());
        for &declaration in asked {
            let original = original_of(code, declaration).map(|it| subject.add(&resolver, it, None));
            subject.add(&resolver, declaration, original);
        }
        for _ in 0..MAX_RENAMES {
            let known = (subject.definitions.len(), subject.names.len(), subject.local_names.len());
            subject.add_renames(&resolver);
            if known == (subject.definitions.len(), subject.names.len(), subject.local_names.len()) {
                break;
            }
        }
        subject
    }

    /// The position of `declaration` among the definitions.
    pub fn position(&self, declaration: Declaration) -> Option<usize> {
        self.definitions.iter().position(|(known, _)| *known == declaration)
    }

    fn add(&mut self, resolver: &Resolver, declaration: Declaration, original: Option<usize>) -> usize {
        if let Some(known) = self.position(declaration) {
            return known;
        }
        let (code, position, name) = (resolver.code, self.definitions.len(), resolver.name_of(declaration));
        self.definitions.push((declaration, original));
        let Declaration::Symbol(symbol) = declaration else {
            self.names.insert(name.to_owned());
            return position;
        };
        let (entry, dialect) = (code.entry(symbol), code.dialect(symbol.file));
        if name == "default" && entry.symbol.is_default {
            return position;
        }
        self.names.insert(name.to_owned());
        let is_constructor =
            name == dialect.constructor || name == entry.owner_name() && !entry.symbol.kind.is_value();
        if let Some(owner) =
            resolver.owner_of(symbol).filter(|_| is_constructor && self.constructed.len() < MAX_CONSTRUCTED)
        {
            self.constructed.push((Declaration::Symbol(owner), position));
            self.names.insert(code.entry(owner).name.to_string());
        }

        // Only where the type lacks them are accessors implied.
        let is_implied =
            |other: &String| code.named_in(symbol.file, other).all(|(_, it)| it.owner != entry.owner);
        if dialect.has(Feature::Accessors)
            && !entry.owner.is_empty()
            && if entry.symbol.kind == SymbolKind::Field {
                code.implies_accessors(symbol.file)
            } else {
                name.starts_with("get") && code.has_language(Language::Kotlin)
            }
        {
            self.names.extend(accessor_counterparts(name).into_iter().filter(is_implied));
        }
        self.names.extend(
            name.strip_suffix("Attribute")
                .filter(|_| dialect.has(Feature::AttributeSuffix))
                .map(String::from),
        );
        let near: Vec<_> = code.named_in(symbol.file, name).map(|(id, _)| id).collect();
        let parts = if dialect.has(Feature::DetachedMembers) {
            code.definitions(entry.owner_name(), name).to_vec()
        } else {
            near
        };
        for part in parts.into_iter().filter(|&part| resolver.is_one(symbol, part)).map(Declaration::Symbol) {
            if self.position(part).is_none() {
                self.definitions.push((part, original));
            }
        }
        position
    }

    /// Adds the definitions and the imports that rename a known one.
    fn add_renames(&mut self, resolver: &Resolver) {
        let code = resolver.code;
        let symbols = || self.definitions.iter().filter_map(|(it, _)| it.symbol());
        if symbols().all(|symbol| !code.entry(symbol).owner.is_empty()) && self.constructed.is_empty() {
            return;
        }
        let mut files = code.postings.files_with(self.names.iter().map(String::as_str), &[Space::Link]);
        // A default export has no name to look up, so its importers are found by their links.
        let is_default = |symbol: &SymbolId| code.entry(*symbol).symbol.is_default;
        let owners = self.constructed.iter().filter_map(|(it, _)| it.symbol());
        let mut homes: BTreeSet<_> =
            symbols().chain(owners).filter(is_default).map(|symbol| symbol.file).collect();
        homes.extend(self.local_names.get("default").into_iter().flatten());
        if !homes.is_empty() {
            files.extend(
                (0..code.files.len())
                    .filter(|&file| code.links[file].iter().any(|link| homes.contains(&link.file))),
            );
        }
        files.extend(symbols().map(|symbol| symbol.file));
        for file in files.into_iter().collect::<BTreeSet<_>>() {
            let facts = &code.files[file].facts;
            for (import, name) in
                facts.imports.iter().flat_map(|import| import.names.iter().map(move |name| (import, name)))
            {
                let may_rename =
                    name.name == "default" || name.alias.is_some() && self.names.contains(name.name.as_str());
                if !may_rename
                    || self.names.contains(name.local())
                    || self.reached(code, file, name.local()).is_none()
                {
                    continue;
                }
                if import.is_reexport && name.local() != "default" {
                    self.names.insert(name.local().to_owned());
                } else {
                    self.local_names.entry(name.local().to_owned()).or_default().insert(file);
                }
            }
            for definition in &facts.definitions {
                let is_spelled = |renamed: &&crate::model::Name| {
                    let last = renamed.rsplit('.').next().unwrap_or_default();
                    self.names.contains(last) || self.local_names.contains_key(last)
                };
                let original = definition
                    .alias_of
                    .as_ref()
                    .filter(is_spelled)
                    .and_then(|renamed| self.reached(code, file, renamed));
                if let Some((original, alias)) = original
                    .zip(original.and_then(|_| top_level(code, Target { file, name: &definition.name })))
                {
                    self.add(
                        resolver,
                        Declaration::Symbol(alias),
                        Some(self.definitions[original].1.unwrap_or(original)),
                    );
                }
            }
        }
    }

    /// The position of the definition that `dotted` leads to from `file`.
    fn reached(&self, code: &Code, file: FileId, dotted: &str) -> Option<usize> {
        let (target, _) = code.names.resolve(file, dotted).filter(|(_, rest)| rest.is_empty())?;
        let declaration = Declaration::Symbol(top_level(code, target)?);
        self.position(declaration)
            .or_else(|| self.constructed.iter().find(|(owner, _)| *owner == declaration).map(|&(_, at)| at))
    }
}

/// What `declaration` merely renames.
fn original_of(code: &Code, declaration: Declaration) -> Option<Declaration> {
    let Declaration::Symbol(symbol) = declaration else { return None };
    let entry = Some(code.entry(symbol)).filter(|entry| entry.owner.is_empty())?;
    let own = code.files[symbol.file].facts.definitions.iter().find(|it| it.name == entry.name)?;
    let original = code.names.aliases(Target { file: symbol.file, name: &own.name }).skip(1).last()?;
    // A value that starts as a copy of another is its own.
    let is_renamed = |id: &SymbolId| !code.kind(*id).is_value() || own.is_default;
    top_level(code, original).filter(is_renamed).map(Declaration::Symbol)
}

fn top_level(code: &Code, target: Target) -> Option<SymbolId> {
    code.named_in(target.file, target.name).find(|(_, entry)| entry.owner.is_empty()).map(|(id, _)| id)
}

//! Follows a name from where it is used to where it is defined, through imports, barrels and aliases.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, Lists, Via};
use crate::model::{Definition, File, FileId, Language};

/// Longer chains of re-exports are cut, which bounds the stack.
const MAX_HOPS: usize = 32;

/// A top-level definition, or a whole module when `name` is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target<'a> {
    /// The defining file.
    pub file: FileId,
    /// The name there.
    pub name: &'a str,
}

/// Name resolution over a project's links.
pub struct Names<'a> {
    files: &'a [File],
    links: &'a Lists<Link>,
    scopes: Vec<OnceLock<Box<Scope<'a>>>>,
}

/// What the names of one file stand for.
#[derive(Default)]
struct Scope<'a> {
    defined: FxHashMap<&'a str, &'a Definition>,
    /// A local name, and what it is called in the files that it comes from.
    imported: FxHashMap<&'a str, Vec<Target<'a>>>,
    /// Files whose names are all in scope, and whether importers of this file see them too.
    open: Vec<(FileId, bool)>,
    /// Files of the same package, whose own definitions are in scope.
    shared: Vec<FileId>,
}

impl<'a> Names<'a> {
    /// Prepares to resolve names; each file's scope is indexed on first use.
    pub fn new(files: &'a [File], links: &'a Lists<Link>) -> Self {
        Self { files, links, scopes: files.iter().map(|_| OnceLock::new()).collect() }
    }

    /// What `dotted` means inside `file`, and the parts left over, which name members of that definition.
    pub fn resolve<'n>(&self, file: FileId, dotted: &'n str) -> Option<(Target<'a>, &'n str)> {
        let scope = self.scope(file);
        // `import a.b.c` binds a dotted name, so the longest imported prefix wins.
        let mut ends = std::iter::once(dotted.len()).chain(dotted.rmatch_indices('.').map(|(at, _)| at));
        let first = dotted.find('.').unwrap_or(dotted.len());
        let end = ends.find(|&end| scope.imported.contains_key(&dotted[..end])).unwrap_or(first);
        let mut rest = dotted[end..].trim_start_matches('.');
        let mut targets = self.lookup(file, &dotted[..end], 0, &mut FxHashSet::default());
        while !rest.is_empty() && targets.first()?.name.is_empty() {
            let (member, after) = rest.split_once('.').unwrap_or((rest, ""));
            let inside = |module: &Target| self.lookup(module.file, member, 1, &mut FxHashSet::default());
            targets = targets.iter().map(inside).find(|found| !found.is_empty())?;
            rest = after;
        }
        Some((*targets.first()?, rest))
    }

    /// `target`, then each definition that it merely renames.
    pub fn aliases(&self, target: Target<'a>) -> impl Iterator<Item = Target<'a>> {
        let renamed = |target: &Target<'a>| {
            let alias_of = self.scope(target.file).defined.get(target.name)?.alias_of.as_ref()?;
            let (next, rest) = self.resolve(target.file, alias_of)?;
            (rest.is_empty() && next != *target).then_some(next)
        };
        std::iter::successors(Some(target), renamed).take(MAX_HOPS)
    }

    /// The dotted names that `file` takes from elsewhere, as it spells them.
    pub fn mentioned_by(&self, file: FileId) -> impl Iterator<Item = &'a str> + use<'a> {
        let facts = &self.files[file].facts;
        let imported = facts.imports.iter().flat_map(|import| {
            let names = import.names.iter().map(|name| name.local());
            names.chain(import.members_used.iter().map(|member| member.as_str()))
        });
        imported.chain(facts.uses.iter().map(|name| name.as_str()))
    }

    /// The distinct definitions in other files that `file` names.
    pub(super) fn used_by(&self, file: FileId) -> Vec<Target<'a>> {
        if self.links[file].is_empty() {
            return Vec::new();
        }
        let names = self.mentioned_by(file);
        let mut targets: Vec<_> = names.filter_map(|name| Some(self.resolve(file, name)?.0)).collect();
        targets.retain(|target| target.file != file);
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// What `name` stands for in `file`. Several targets are the files of one module.
    fn lookup<'n>(
        &self,
        file: FileId,
        name: &'n str,
        hops: usize,
        seen: &mut FxHashSet<(FileId, &'n str)>,
    ) -> Vec<Target<'a>>
    where
        'a: 'n,
    {
        let scope = self.scope(file);
        if let Some(definition) = scope.defined.get(name) {
            return vec![Target { file, name: &definition.name }];
        }
        let shared = if hops == 0 { &scope.shared[..] } else { &[] };
        let is_dead_end = scope.open.is_empty() && shared.is_empty() && !scope.imported.contains_key(name);
        if is_dead_end || hops > MAX_HOPS || hops > 0 && !seen.insert((file, name)) {
            return Vec::new();
        }
        if let Some(origins) = scope.imported.get(name) {
            if origins[0].name.is_empty() {
                return origins.clone();
            }
            let mut follow = |origin: &Target<'a>| self.lookup(origin.file, origin.name, hops + 1, seen);
            return origins.iter().map(&mut follow).find(|found| !found.is_empty()).unwrap_or_default();
        }
        let visible = scope.open.iter().filter(|&&(_, is_reexport)| is_reexport || hops == 0);
        visible
            .map(|&(other, _)| self.lookup(other, name, hops + 1, seen))
            .find(|found| !found.is_empty())
            .or_else(|| {
                shared.iter().find_map(|&file| {
                    Some(vec![Target { file, name: &self.scope(file).defined.get(name)?.name }])
                })
            })
            .unwrap_or_default()
    }

    fn scope(&self, file: FileId) -> &Scope<'a> {
        self.scopes[file].get_or_init(|| {
            let facts = &self.files[file].facts;
            let mut scope = Box::<Scope>::default();
            scope.defined.reserve(facts.definitions.len());
            for definition in &facts.definitions {
                scope.defined.entry(&definition.name).or_insert(definition);
                if definition.is_default {
                    scope.defined.insert("default", definition);
                }
            }
            for link in &self.links[file] {
                let mut bind = |local: &'a str, name: &'a str| {
                    scope.imported.entry(local).or_default().push(Target { file: link.file, name });
                };
                match link.via {
                    Via::Scope => scope.shared.push(link.file),
                    Via::Submodule(import, name) => {
                        let module = Target { file: link.file, name: "" };
                        scope.imported.insert(facts.imports[import].names[name].local(), vec![module]);
                    }
                    Via::Import(import) => {
                        let import = &facts.imports[import];
                        import.alias.iter().for_each(|alias| bind(alias, ""));
                        import.names.iter().for_each(|name| bind(name.local(), &name.name));
                        if import.is_glob {
                            // A Rust module's children take even its private names, with `use super::*`.
                            let is_passed_on = import.is_reexport || facts.language == Some(Language::Rust);
                            scope.open.push((link.file, is_passed_on));
                        }
                    }
                }
            }
            scope
        })
    }
}

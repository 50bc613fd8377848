//! Updates a graph after edits that cannot change what any other file's names mean. Most edits are such.

use std::sync::Arc;

use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Graph, Link, Linker, Names, Tree, Via};
use crate::model::{File, FileFacts, FileId, Import};

/// With more names to search for than this, a new graph is as quick.
const MAX_CHANGED_NAMES: usize = 16;

impl Graph {
    /// What [`Graph::build`] would give for `new`, made from this graph of `old`, which has the same paths and kinds.
    /// `None` if the edits might reach beyond the edited files' own links.
    pub fn relinked(&self, old: &[File], new: &[File]) -> Option<Self> {
        let edited: Vec<_> =
            (0..new.len()).filter(|&id| !Arc::ptr_eq(&old[id].facts, &new[id].facts)).collect();
        let mut changed_names = FxHashSet::default();
        for &id in &edited {
            changed_names.extend(changed_definitions(&old[id].facts, &new[id].facts)?);
        }
        let finders: Vec<_> = changed_names.iter().take(MAX_CHANGED_NAMES + 1).map(Finder::new).collect();
        // An edited file may mention its own new names, unless it passes them on.
        let is_affected = |id: FileId| {
            let is_edited = edited.binary_search(&id).is_ok();
            let mut mentions = mentions(&new[id].facts, is_edited);
            mentions.any(|text| finders.iter().any(|name| name.find(text.as_bytes()).is_some()))
        };
        if finders.len() > MAX_CHANGED_NAMES
            || !finders.is_empty() && (0..new.len()).into_par_iter().any(is_affected)
        {
            return None;
        }

        let tree = Tree::new(new);
        let (mut graph, linker) = rayon::join(|| self.clone(), || Linker::new(&tree));
        let mut links = std::mem::take(&mut graph.links);
        for &id in &edited {
            links[id] = linker.links(id);
            let is_passed_on =
                |link: &&Link| matches!(link.via, Via::Import(at) if new[id].facts.imports[at].is_reexport);
            if links[id].iter().filter(is_passed_on).ne(self.links[id].iter().filter(is_passed_on)) {
                return None;
            }
        }
        let (before, after) = (Names::new(old, &self.links), Names::new(new, &links));
        edited.iter().for_each(|&id| graph.retract(old, id, &before.used_by(id)));
        edited.iter().for_each(|&id| graph.record(new, id, &links[id], &after.used_by(id)));
        Some(graph.finish(new, links))
    }
}

/// The names whose definitions differ, if all else that other files depend on is the same.
fn changed_definitions<'a>(old: &'a FileFacts, new: &'a FileFacts) -> Option<Vec<&'a str>> {
    let identity = |facts: &'a FileFacts| {
        (
            facts.language,
            &facts.package,
            facts.namespaces().collect::<FxHashSet<_>>(),
            &facts.manifest,
            facts.is_entry_point,
        )
    };
    let binding = |import: &'a Import| {
        let names: Vec<_> = import.names.iter().map(|it| (&it.name, &it.alias)).collect();
        (&import.source, &import.alias, names, import.is_glob, import.is_reexport)
    };
    if identity(old) != identity(new) || old.imports.iter().map(binding).ne(new.imports.iter().map(binding)) {
        return None;
    }
    let [old, new] = [old, new].map(|facts| {
        let definitions = facts.definitions.iter();
        definitions
            .map(|it| (it.name.as_str(), it.exported, it.is_default, &it.alias_of, &it.namespaces))
            .collect::<FxHashSet<_>>()
    });
    let names = old.symmetric_difference(&new).flat_map(|&(name, _, is_default, ..)| {
        name.rsplit('.').next().into_iter().chain(is_default.then_some("default"))
    });
    Some(names.collect())
}

/// Every text by which a file can refer to a name elsewhere; with `imports_only`, just those in import statements.
fn mentions(facts: &FileFacts, imports_only: bool) -> impl Iterator<Item = &str> {
    let imported = facts
        .imports
        .iter()
        .flat_map(|import| import.names.iter().map(|it| &it.name).chain([&import.source]));
    let used = facts.imports.iter().flat_map(|import| &import.members_used).chain(&facts.uses);
    imported.chain(used.filter(move |_| !imports_only)).map(|name| name.as_str())
}

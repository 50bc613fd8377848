//! The definitions that a question is about, with every alias and rename that leads to them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{self, Found, split_last};
use crate::{
    extract::keys::Space,
    graph::{Graph, Names, Target},
    model::{File, FileId, Name},
    snapshot::Snapshot,
    store::Postings,
};

/// Members that are called by their type's name.
pub(super) const CONSTRUCTORS: [&str; 5] =
    ["__init__", "__new__", "constructor", "initialize", "__construct"];
/// Renames of renames are followed this far.
const MAX_RENAMES: usize = 8;

/// The definitions asked about, and how to recognise a use of them.
pub(super) struct Subject<'a> {
    /// Each with the position of the definition that it renames.
    pub definitions: Vec<(Found, Option<usize>)>,
    pub files: &'a [File],
    pub graph: &'a Graph,
    pub names: &'a Names<'a>,
    /// Top-level definitions and their aliases, with the position of the original.
    pub top_level: FxHashMap<Target<'a>, usize>,
    /// The positions of members, by the last part of their owner's name and their own name.
    pub members: FxHashMap<(Name, Name), Vec<usize>>,
    /// Every name that the top-level definitions go by.
    pub spellings: BTreeSet<&'a str>,
    pub member_names: BTreeSet<Name>,
    /// The defining files, and those that depend on one.
    pub neighbours: FxHashSet<FileId>,
}

impl<'a> Subject<'a> {
    pub fn new(
        Snapshot { files, graph, postings, .. }: &'a Snapshot,
        names: &'a Names<'a>,
        found: &[Found],
    ) -> Self {
        let mut subject = Self {
            definitions: Vec::new(),
            files,
            graph,
            names,
            top_level: FxHashMap::default(),
            members: FxHashMap::default(),
            spellings: BTreeSet::new(),
            member_names: BTreeSet::new(),
            neighbours: FxHashSet::default(),
        };
        found.iter().for_each(|found| subject.add(found));
        for _ in 0..MAX_RENAMES {
            if !subject.add_renames(postings) {
                break;
            }
        }
        let defining: BTreeSet<_> = subject.definitions.iter().map(|(found, _)| found.file).collect();
        subject.neighbours =
            defining.iter().flat_map(|&file| &graph.dependents[file]).chain(&defining).copied().collect();
        subject
    }

    /// The files that take a top-level definition by name, whether or not they call it.
    pub fn importers(&self, postings: &Postings) -> Vec<FileId> {
        let uses = |file: FileId| {
            let mut names = self.names.mentioned_by(file).filter(|name| self.is_spelled_in(name));
            names.any(|name| self.reached(file, name).is_some())
        };
        let mentioning = postings.files_with(self.spellings.iter().copied(), &[Space::Link]);
        mentioning.into_par_iter().filter(|&file| self.neighbours.contains(&file) && uses(file)).collect()
    }

    /// Whether any part of `dotted` is a name that a top-level definition goes by.
    pub fn is_spelled_in(&self, dotted: &str) -> bool {
        dotted.split('.').any(|part| self.spellings.contains(part))
    }

    fn add(&mut self, found: &Found) {
        let position = self.definitions.len();
        let Some(owner) = &found.owner else {
            return self
                .defined(found.file, &found.name)
                .into_iter()
                .for_each(|target| self.add_aliases(target));
        };
        self.definitions.push((found.clone(), None));
        self.members.entry((split_last(owner).1.into(), found.name.clone())).or_default().push(position);
        self.member_names.insert(found.name.clone());
        if let Some(owner) = self.defined(found.file, owner).filter(|_| CONSTRUCTORS.contains(&&*found.name))
        {
            self.top_level.entry(owner).or_insert(position);
            self.spellings.insert(owner.name);
        }
    }

    /// Adds `target` and whatever it renames, the original first.
    fn add_aliases(&mut self, target: Target<'a>) {
        let mut original = None;
        for target in self.names.aliases(target).collect::<Vec<_>>().into_iter().rev() {
            if let Some(&known) = self.top_level.get(&target) {
                original = Some(known);
                continue;
            }
            // A name can be declared twice, as a type and as a value.
            let Some(found) = definitions::in_file(self.files, target.file, target.name)
                .into_iter()
                .min_by_key(|found| found.kind.is_type())
            else {
                continue;
            };
            self.definitions.push((found, original));
            self.top_level.insert(target, *original.get_or_insert(self.definitions.len() - 1));
            self.spellings.insert(target.name);
        }
    }

    /// Adds the definitions and imports that rename a known one, and says whether there were any.
    fn add_renames(&mut self, postings: &Postings) -> bool {
        let known = (self.top_level.len(), self.spellings.len());
        let defining: BTreeSet<_> = self.top_level.keys().map(|target| target.file).collect();
        let users: BTreeSet<_> =
            defining.iter().flat_map(|&file| &self.graph.dependents[file]).chain(&defining).collect();
        let files = self.files;
        let is_default = |target: &Target| {
            files[target.file].facts.definitions.iter().any(|it| it.is_default && it.name == target.name)
        };
        // A re-export may make it a default too.
        let default = self.spellings.contains("default") || self.top_level.keys().any(is_default);
        let names = self.spellings.iter().copied().chain(default.then_some("default"));
        for file in postings.files_with(names, &[Space::Link]).into_iter().filter(|file| users.contains(file))
        {
            let facts = &files[file].facts;
            for imported in facts.imports.iter().flat_map(|import| &import.names) {
                let may_rename = imported.name == "default" || self.spellings.contains(&*imported.name);
                if imported.alias.is_some() && may_rename && self.reached(file, imported.local()).is_some() {
                    self.spellings.insert(imported.local());
                }
            }
            for definition in &facts.definitions {
                let target = Target { file, name: &definition.name };
                let may_rename = definition.alias_of.as_ref().is_some_and(|name| self.is_spelled_in(name));
                if may_rename && self.names.aliases(target).any(|next| self.top_level.contains_key(&next)) {
                    self.add_aliases(target);
                }
            }
        }
        known != (self.top_level.len(), self.spellings.len())
    }

    fn reached(&self, file: FileId, dotted: &str) -> Option<usize> {
        self.top_level.get(&self.names.resolve(file, dotted)?.0).copied()
    }

    fn defined(&self, file: FileId, name: &str) -> Option<Target<'a>> {
        let definition =
            self.files[file].facts.definitions.iter().find(|definition| definition.name == name)?;
        Some(Target { file, name: &definition.name })
    }
}

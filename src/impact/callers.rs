//! Judges which calls reach the definitions asked about.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    definitions::{dotted, places, split_last},
    family, reach,
    subject::{CONSTRUCTORS, Subject},
};
use crate::{
    extract::keys::Space,
    graph::Target,
    model::{Definition, FileId, FileKind, Import, Language, Name, Outline, Reference, Role},
    store::Postings,
    text::path,
};

const TOP_LEVEL: &str = "(top level)";
const RECEIVERS: [&str; 6] = ["self", "this", "cls", "Self", "$this", "static"];

/// One calling function.
pub(super) struct CallSite {
    pub file: FileId,
    pub caller: String,
    pub line: u32,
    /// The position of the definition that it reaches, or `None` if only the name matches.
    pub definition: Option<usize>,
    /// Whether it is certain, or made from a file that depends on a defining one, or by a test named after it.
    pub is_likely: bool,
}

/// What a call turns out to be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Reaches(usize),
    SharesName,
    Unrelated,
}

/// What one file's types say about the members asked about.
#[derive(Default)]
struct Types {
    /// A type and a member of it that has such a name.
    members: FxHashSet<(Name, Name)>,
    /// Each type's bases.
    bases: FxHashMap<Name, Vec<Name>>,
}

impl Subject<'_> {
    /// The files that call something of the same name, in a language that could reach it.
    pub fn possible_callers(&self, postings: &Postings) -> Vec<FileId> {
        let names = self.spellings.iter().copied().chain(self.member_names.iter().map(Name::as_str));
        let families: BTreeSet<_> =
            self.definitions.iter().map(|(found, _)| family(&self.files[found.file])).collect();
        let mut files = postings.files_with(names, &[Space::Reference]);
        files.retain(|&file| families.contains(&family(&self.files[file])));
        files
    }

    /// The calling functions in `files`, ranked.
    pub fn calls(&self, files: Vec<FileId>) -> Vec<CallSite> {
        let mut calls: Vec<_> = files.into_par_iter().flat_map_iter(|file| self.calls_in(file)).collect();
        calls.sort_by_key(|call| {
            (
                call.definition.is_none(),
                !call.is_likely,
                reach::rank(self.files, self.graph, call.file),
                call.line,
            )
        });
        calls
    }

    fn calls_in(&self, file: FileId) -> Vec<CallSite> {
        let outline = self.files[file].facts.outline.unpack();
        let types = if self.members.is_empty() { Types::default() } else { self.types(&outline) };
        let mut sites = Vec::new();
        let mut visit = |owner: &str, name: &str, receiver: &str, references: &[Reference]| {
            let calls = references.iter().filter(|reference| reference.role == Role::Call);
            let verdicts = calls.map(|call| {
                let as_member = self.as_member(file, &types, receiver, &call.name);
                (self.as_top_level(file, &call.name).min(as_member), call.line)
            });
            let (definition, line) = match verdicts.min() {
                Some((Verdict::Reaches(position), line)) => (Some(position), line),
                Some((Verdict::SharesName, line)) => (None, line),
                _ => return,
            };
            let is_its_test = self.files[file].kind == FileKind::Test
                && self.member_names.iter().any(|member| name.contains(member.as_str()));
            let is_likely = definition.is_some() || self.neighbours.contains(&file) || is_its_test;
            sites.push(CallSite { file, caller: dotted(owner, name), line, definition, is_likely });
        };
        visit("", TOP_LEVEL, "", &outline.references);
        for place in places(&outline) {
            let receiver = if place.symbol.kind.is_type() { place.name } else { split_last(&place.owner).1 };
            visit(&place.owner, place.name, receiver, &place.symbol.references);
        }
        sites
    }

    fn types(&self, outline: &Outline) -> Types {
        let mut types = Types::default();
        for place in places(outline) {
            if place.symbol.kind.is_type() {
                types.bases.insert(place.name.into(), place.symbol.bases().map(Name::from).collect());
            }
            if !place.owner.is_empty() && self.member_names.contains(place.name) {
                types.members.insert((split_last(&place.owner).1.into(), place.name.into()));
            }
        }
        types
    }

    fn as_top_level(&self, file: FileId, callee: &str) -> Verdict {
        if !self.is_spelled_in(callee) {
            return Verdict::Unrelated;
        }
        let name = split_last(callee).1;
        let head = callee.split('.').next().unwrap_or_default();
        let is_possible = match self.names.resolve(file, callee) {
            Some((target, _)) if self.top_level.contains_key(&target) => {
                return Verdict::Reaches(self.top_level[&target]);
            }
            Some((target, "")) => self.is_twin(target),
            // An object that holds the function, as in `const api = { send }`.
            Some((target, _)) => {
                self.neighbours.contains(&target.file)
                    && self.definition(target).is_some_and(|holder| holder.kind.is_value())
            }
            // A global, or an import that we failed to follow.
            None if name == callee => self.may_come_from_outside(file, name),
            // A module loaded in a way that we do not follow.
            None => {
                self.neighbours.contains(&file)
                    && !head.is_empty()
                    && !RECEIVERS.contains(&head)
                    && !self.is_foreign_module(file, head)
            }
        };
        // Another file's private rename says nothing about this call.
        let is_declared = || self.top_level.keys().any(|target| target.name == name);
        if is_possible && is_declared() { Verdict::SharesName } else { Verdict::Unrelated }
    }

    fn as_member(&self, file: FileId, types: &Types, receiver: &str, callee: &str) -> Verdict {
        let (qualifier, name) = split_last(callee);
        if !self.member_names.contains(name) {
            return Verdict::Unrelated;
        }
        let is_bare = name == callee;
        let needs_receiver = matches!(
            family(&self.files[file]),
            Some(Language::TypeScript | Language::Python | Language::Go | Language::Rust | Language::Php)
        );
        if is_bare && needs_receiver {
            return Verdict::Unrelated;
        }
        let inherited =
            || types.bases.get(receiver)?.iter().find_map(|base| self.member_of(file, base, name));
        if is_bare || RECEIVERS.contains(&qualifier) {
            let own = self.member_of(file, receiver, name);
            if own.is_none() && types.members.contains(&(receiver.into(), name.into())) {
                return Verdict::Unrelated;
            }
            if let Some(position) = own.or_else(inherited) {
                return Verdict::Reaches(position);
            }
        }
        match self.names.resolve(file, callee) {
            Some((_, "")) => Verdict::Unrelated,
            Some((target, rest)) => {
                let path = dotted(target.name, rest);
                let owner = split_last(split_last(&path).0).1;
                self.member_of(target.file, owner, name).map_or(Verdict::SharesName, Verdict::Reaches)
            }
            // Every type has a constructor, so its name alone means nothing.
            None if CONSTRUCTORS.contains(&name) => inherited().map_or(Verdict::Unrelated, Verdict::Reaches),
            None if self.is_foreign_module(file, qualifier) => Verdict::Unrelated,
            None => Verdict::SharesName,
        }
    }

    /// The position of the member `owner.name`, where `owner` is the type known by that dotted name in `file`.
    fn member_of(&self, file: FileId, owner: &str, name: &str) -> Option<usize> {
        let home = |file, owner| self.names.resolve(file, owner).map(|(target, _)| target);
        let own_name = split_last(owner).1;
        let mut positions = self.members.get(&(own_name.into(), name.into()))?.iter().copied();
        // Go, Rust and C++ let a method stand in another file than its type.
        positions.find(|&position| {
            let defining = self.definitions[position].0.file;
            defining == file
                || home(file, owner).is_some_and(|target| Some(target) == home(defining, own_name))
        })
    }

    /// Whether `other` may be one of ours declared again: a C prototype, or Go code for another platform.
    fn is_twin(&self, other: Target) -> bool {
        let file = &self.files[other.file];
        let is_beside =
            |target: &Target| path::parent(&self.files[target.file].path) == path::parent(&file.path);
        match family(file) {
            Some(Language::C) => self.definition(other).is_some_and(|definition| definition.exported),
            Some(Language::Go) => self.top_level.keys().any(is_beside),
            _ => false,
        }
    }

    /// Where every outside name must be imported, one that is not is a local.
    fn may_come_from_outside(&self, file: FileId, name: &str) -> bool {
        let imports = &self.files[file].facts.imports;
        let brings_in =
            |import: &Import| import.is_glob || import.names.iter().any(|taken| taken.local() == name);
        !matches!(family(&self.files[file]), Some(Language::TypeScript | Language::Python | Language::Rust))
            || self.neighbours.contains(&file)
            || imports.is_empty()
            || imports.iter().any(brings_in)
    }

    /// Whether `name` stands in `file` for a module from outside the project.
    fn is_foreign_module(&self, file: FileId, name: &str) -> bool {
        let mut imports = self.files[file].facts.imports.iter();
        imports.any(|import| import.alias.as_deref() == Some(name))
            && self.names.resolve(file, name).is_none()
    }

    fn definition(&self, target: Target) -> Option<&Definition> {
        self.files[target.file].facts.definitions.iter().find(|definition| definition.name == target.name)
    }
}

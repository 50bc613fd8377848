//! Imports resolved to files, and what follows from them: dependents, definitions and importance.

mod folders;
mod go;
mod lists;
mod names;
mod packages;
mod python;
mod relink;
mod rust;
mod script;
mod tree;

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use folders::{Folder, FolderId, folders};
pub use lists::Lists;
pub use names::{Names, Target};
pub use relink::Earlier;
pub use tree::Tree;

use crate::{
    language,
    model::{File, FileId, FileKind},
};

/// One resolved import. An import can have several, as when a Go package spans files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    /// The import or the scope that makes it.
    pub via: Via,
    /// The file that it leads to.
    pub file: FileId,
}

/// How a file reaches another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Via {
    /// The module of the import at this position.
    Import(usize),
    /// An imported name that is itself a module, as in `from . import models`: the import's and the name's positions.
    Submodule(usize, usize),
    /// A scope that both files share without an import, such as a Go or Java package.
    Scope,
}

/// Resolves the imports of one family of languages.
trait Resolver: Send + Sync {
    /// The links of `file`, whose language has this resolver.
    fn links(&self, file: FileId) -> Vec<Link>;
}

/// A definition in another file that a file names, or a whole module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Use {
    file: FileId,
    /// The hash of its name.
    #[serde(with = "postcard::fixint::le")]
    name: u32,
}

/// What resolving found, which is what the cache keeps of a [`Graph`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// Each file's resolved imports, sorted.
    pub links: Lists<Link>,
    uses: Lists<Use>,
}

/// The import graph of a project. Every list is indexed by [`FileId`].
#[derive(Debug, Default, PartialEq)]
pub struct Graph {
    /// What the rest follows from.
    pub edges: Edges,
    /// The files that each file depends on, sorted: those it imports, and those that define the names it takes.
    pub dependencies: Lists<FileId>,
    /// The reverse of `dependencies`.
    pub dependents: Lists<FileId>,
    /// How much of the project's own code leans on each file, as a [`step`].
    pub importance: Vec<u8>,
    /// The hash of one of a file's names, for each other source file that uses it.
    used_names: Lists<u32>,
}

/// How many other source files use each top-level name of one file.
#[derive(Hash)]
pub struct NameUsers(Vec<u32>);

impl Edges {
    /// Resolves the imports and names of all `files`, which are sorted by path.
    pub fn resolve(files: &[File]) -> Self {
        let tree = Tree::new(files);
        let linker = Linker::new(&tree);
        let links: Vec<_> = (0..files.len()).into_par_iter().map(|file| linker.links(file)).collect();
        let links = links.into_iter().collect();
        let names = Names::new(files, &links);
        let uses: Vec<_> = (0..files.len()).into_par_iter().map(|file| uses_of(&names, file)).collect();
        drop(names);
        Self { links, uses: uses.into_iter().collect() }
    }

    /// The links of `files`. The `renewed` ones, and those appended since these edges were resolved, are linked anew.
    pub fn links_among(&self, files: &[File], renewed: &[FileId]) -> Lists<Link> {
        let (tree, mut known) = (Tree::new(files), self.links.iter());
        let linker = Linker::new(&tree);
        let kept = |file: FileId| {
            known
                .next()
                .filter(|_| renewed.binary_search(&file).is_err())
                .map_or_else(|| linker.links(file), <[_]>::to_vec)
        };
        (0..files.len()).map(kept).collect()
    }

    fn dependencies(&self) -> Lists<FileId> {
        let (mut dependencies, mut own) = (Lists::default(), Vec::new());
        for (file, (links, uses)) in self.links.iter().zip(self.uses.iter()).enumerate() {
            own.extend(links.iter().map(|link| link.file).chain(uses.iter().map(|used| used.file)));
            own.sort_unstable();
            own.dedup();
            dependencies.push(own.drain(..).filter(|&other| other != file));
        }
        dependencies
    }
}

impl Graph {
    /// The graph of `files` that has these `edges`.
    pub fn new(files: &[File], edges: Edges) -> Self {
        let is_source = |file: FileId| files[file].kind == FileKind::Source;
        let dependencies = edges.dependencies();
        let pairs = dependencies
            .iter()
            .zip(0..)
            .flat_map(|(others, file)| others.iter().map(move |&other| (other, file)));
        let dependents = Lists::grouped(files.len(), pairs);
        let importance = dependents
            .iter()
            .map(|users| step(users.iter().filter(|&&user| is_source(user)).count()))
            .collect();
        let uses =
            edges.uses.iter().enumerate().filter(|&(file, _)| is_source(file)).flat_map(|(_, uses)| uses);
        let used_names = Lists::grouped(files.len(), uses.map(|used| (used.file, used.name)));
        Self { edges, dependencies, dependents, importance, used_names }
    }

    /// The files that the import at `position` of `file` leads to.
    pub fn imported(&self, file: FileId, position: usize) -> impl Iterator<Item = FileId> {
        let links = &self.edges.links[file];
        let run = move |first: Via, last: Via| {
            &links[links.partition_point(|link| link.via < first)
                ..links.partition_point(|link| link.via <= last)]
        };
        let modules = run(Via::Import(position), Via::Import(position));
        modules
            .iter()
            .chain(run(Via::Submodule(position, 0), Via::Submodule(position, usize::MAX)))
            .map(|link| link.file)
    }

    /// The users of the names that `file` defines.
    pub fn name_users(&self, file: FileId) -> NameUsers {
        let mut names = self.used_names[file].to_vec();
        names.sort_unstable();
        NameUsers(names)
    }
}

impl NameUsers {
    /// How many use `name`.
    pub fn of(&self, name: &str) -> usize {
        let name = hash(name);
        self.0.partition_point(|&other| other <= name) - self.0.partition_point(|&other| other < name)
    }
}

/// A count on a doubling scale (0, 1, 2-3, 4-7, ...), so that one more import seldom reorders a map.
pub fn step(count: usize) -> u8 {
    (usize::BITS - count.leading_zeros()) as u8
}

fn uses_of(names: &Names, file: FileId) -> Vec<Use> {
    names.used_by(file).iter().map(|target| Use { file: target.file, name: hash(target.name) }).collect()
}

fn hash(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

/// The resolvers, each made when a file first needs it.
struct Linker<'a> {
    tree: &'a Tree<'a>,
    resolvers: [OnceLock<Box<dyn Resolver + 'a>>; 5],
}

impl<'a> Linker<'a> {
    fn new(tree: &'a Tree<'a>) -> Self {
        Self { tree, resolvers: Default::default() }
    }

    fn links(&self, file: FileId) -> Vec<Link> {
        use language::Resolver::{Go, Includes, IncludesAndScopes, Python, Rust, Scopes, Script};
        let (slot, make): (_, fn(_) -> _) =
            match self.tree.files[file].facts.language.map(|language| language.row().resolver) {
                None | Some(language::Resolver::None) => return Vec::new(),
                Some(Script) => (0, script::resolver),
                Some(Python) => (1, python::resolver),
                Some(Go) => (2, go::resolver),
                Some(Rust) => (3, rust::resolver),
                Some(Includes | Scopes | IncludesAndScopes) => (4, packages::resolver),
            };
        let mut links = self.resolvers[slot].get_or_init(|| make(self.tree)).links(file);
        links.sort_unstable();
        links.dedup();
        links
    }
}

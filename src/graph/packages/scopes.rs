//! Finds the files that define the names a file uses, through packages, namespaces and modules.
//!
//! Opening a namespace links only to the files whose names are used, never to all of them.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Family, family_of, has_includes, nearest};
use crate::{
    graph::{Link, Tree, Via},
    model::{Ecosystem, File, FileId, FileKind, Language, Name, SymbolKind},
    text::path,
};

/// A name with more equally near definitions than this is ambiguous. Fewer are overloads or platform variants.
const MAX_DEFINITIONS: usize = 3;
/// Projects reopen these, but using one is no sign of needing the additions.
#[rustfmt::skip]
const RUBY_CORE: [&str; 18] = [
    "Array", "Class", "Date", "Exception", "File", "Float", "Hash", "IO", "Integer", "Kernel", "Module", "NilClass",
    "Numeric", "Object", "Range", "String", "Symbol", "Time",
];

/// The files that define each name of a package.
type Package<'a> = FxHashMap<&'a str, Vec<FileId>>;

/// Who defines each qualified name, in one family of languages.
pub(super) struct Scopes<'a> {
    tree: &'a Tree<'a>,
    family: Family,
    definitions: FxHashMap<&'a str, Package<'a>>,
    /// The modules that any Swift file imports.
    swift_modules: FxHashSet<&'a str>,
    /// C#'s `global using`s, by the folder of their project.
    global_usings: FxHashMap<&'a str, Vec<&'a str>>,
    /// The Kotlin files, by their package and the class that Java sees them as.
    facades: FxHashMap<(Name, Name), Vec<FileId>>,
}

impl<'a> Scopes<'a> {
    pub fn new(tree: &'a Tree<'a>, family: Family) -> Self {
        let mut scopes = Self {
            tree,
            family,
            definitions: FxHashMap::default(),
            swift_modules: FxHashSet::default(),
            global_usings: FxHashMap::default(),
            facades: FxHashMap::default(),
        };
        let files: Vec<_> =
            (0..tree.files.len()).filter(|&file| family_of(tree, file) == Some(family)).collect();
        match family {
            Family::CSharp => scopes.find_global_usings(&files),
            Family::Swift => {
                let imports = files.iter().flat_map(|&file| &tree.files[file].facts.imports);
                scopes.swift_modules.extend(imports.map(|import| import.source.as_str()));
            }
            _ => {}
        }
        files.into_iter().for_each(|file| scopes.index(file));
        // Of the files that reopen a class or hold parts of it, the one named after it is its home.
        if matches!(family, Family::Ruby | Family::CSharp) {
            for (name, files) in scopes.definitions.values_mut().flatten() {
                let is_home = |file: &FileId| is_named_after(&tree.files[*file].path, name);
                if files.len() > 1 && files.iter().any(is_home) {
                    files.retain(is_home);
                }
            }
        }
        scopes
    }

    pub fn add_links(&self, file: FileId, links: &mut Vec<Link>) {
        let facts = &self.tree.files[file].facts;
        let mut link = |via, files: &[FileId]| {
            let is_source = self.tree.files[file].kind == FileKind::Source;
            let is_reachable =
                |&&other: &&FileId| !is_source || self.tree.files[other].kind != FileKind::Test;
            let near = nearest(self.tree, files, file);
            if near.len() <= MAX_DEFINITIONS {
                links.extend(near.iter().filter(is_reachable).map(|&file| Link { via, file }));
            }
        };

        let mut open: Vec<_> = self.enclosing(file).into_iter().map(|it| (it, Via::Scope)).collect();
        let mut aliases = FxHashMap::default();
        for (at, import) in facts
            .imports
            .iter()
            .enumerate()
            .filter(|(_, import)| !(import.is_glob && has_includes(self.family)))
        {
            let named =
                if import.is_glob { self.exact(&import.source) } else { self.within("", &import.source) };
            match named.filter(|_| self.family != Family::Swift) {
                Some(files) => link(Via::Import(at), files),
                None if import.is_glob => {}
                None => aliases.extend(import.names.iter().map(|name| (name.local(), &import.source))),
            }
            if import.is_glob {
                open.push((&import.source, Via::Import(at)));
            }
        }
        if self.family == Family::CSharp {
            let usings = path::ancestors(&self.tree.files[file].path)
                .find_map(|folder| self.global_usings.get(folder));
            open.extend(usings.into_iter().flatten().map(|&namespace| (namespace, Via::Scope)));
        }
        if matches!(self.family, Family::CSharp | Family::Ruby | Family::Php | Family::Elixir) {
            open.push(("", Via::Scope));
        }

        for name in facts
            .uses
            .iter()
            .filter(|name| self.family != Family::Ruby || !RUBY_CORE.contains(&name.as_str()))
        {
            // In these, a dot is part of a name.
            let is_whole = matches!(self.family, Family::R | Family::Terraform);
            let found = match name.split_once('.').filter(|_| !is_whole) {
                None => open.iter().find_map(|&(scope, via)| Some((via, self.find(scope, name)?))),
                Some((first, rest)) => match aliases.get(first) {
                    Some(namespace) => {
                        self.within("", &format!("{namespace}.{rest}")).map(|files| (Via::Scope, files))
                    }
                    None => (open.iter().chain(&[("", Via::Scope)]))
                        .find_map(|&(scope, via)| Some((via, self.within(scope, name)?))),
                },
            };
            if let Some((via, files)) = found {
                link(via, files);
            }
        }
    }

    /// Collects the namespaces that each project's manifest, the props above it and its `files` open everywhere.
    fn find_global_usings(&mut self, files: &[FileId]) {
        let tree = self.tree;
        for (file, project) in tree.manifests(Ecosystem::Dotnet) {
            let shared = tree.import_configs(Ecosystem::Dotnet);
            let above = shared.filter(|(props, _)| path::strip(file, path::parent(props)).is_some());
            let usings = above.map(|(_, props)| props).chain([project]).flat_map(|it| &it.usings);
            self.global_usings.entry(path::parent(file)).or_default().extend(usings.map(String::as_str));
        }
        for &file in files {
            for import in tree.files[file].facts.imports.iter().filter(|it| it.is_reexport && it.is_glob) {
                self.global_usings.entry(project_of(tree, file)).or_default().push(&import.source);
            }
        }
    }

    fn index(&mut self, file: FileId) {
        let facts = &self.tree.files[file].facts;
        let package = self.package_of(file);
        if let Some(class) = facade_of(&self.tree.files[file]) {
            self.facades.entry((package.into(), class)).or_default().push(file);
        }
        // What Java does not export, the rest of its package still sees.
        let is_java = facts.language == Some(Language::Java);
        let named = facts.definitions.iter().filter(|definition| definition.kind != SymbolKind::Route);
        for definition in named.filter(|definition| definition.exported || is_java) {
            let name = match definition.name.split_once('.') {
                // Kotlin imports an extension by its own name.
                Some((_, member)) if self.family == Family::Java => member,
                _ => definition.name.as_str(),
            };
            let declared = if self.family == Family::Swift { &[] } else { &*definition.namespaces };
            for namespace in declared.iter().map(Name::as_str).chain(declared.is_empty().then_some(package)) {
                let names = self.definitions.entry(namespace).or_default();
                let files = names.entry(name).or_default();
                if files.last() != Some(&file) {
                    files.push(file);
                }
            }
        }
    }

    /// The namespaces whose names the code of `file` sees without an import, the innermost first.
    fn enclosing(&self, file: FileId) -> Vec<&'a str> {
        if matches!(self.family, Family::Swift | Family::Terraform) {
            return vec![self.package_of(file)];
        }
        // An Elixir module sees no other without an alias.
        if self.family == Family::Elixir {
            return Vec::new();
        }
        let is_scala = self.tree.files[file].facts.language == Some(Language::Scala);
        let mut namespaces = Vec::new();
        for namespace in self.tree.files[file].facts.namespaces() {
            namespaces.push(namespace.as_str());
            if is_scala || matches!(self.family, Family::CSharp | Family::Ruby) {
                namespaces.extend(namespace.match_indices('.').map(|(end, _)| &namespace[..end]));
            }
        }
        namespaces.sort_unstable_by_key(|&namespace| (Reverse(namespace.len()), namespace));
        namespaces.dedup();
        namespaces
    }

    /// Swift declares no package. A folder under `Sources` is one if anything imports it; all else is one scope.
    fn package_of(&self, file: FileId) -> &'a str {
        let file = &self.tree.files[file];
        if self.family == Family::Terraform {
            return path::parent(&file.path);
        }
        if self.family != Family::Swift {
            return &file.facts.package;
        }
        let folders =
            path::ancestors(&file.path).filter(|folder| path::name(path::parent(folder)) == "Sources");
        folders.map(path::name).find(|name| self.swift_modules.contains(name)).unwrap_or_default()
    }

    /// The files that define `name` in `package`.
    fn find(&self, package: &str, name: &str) -> Option<&[FileId]> {
        let declared = || self.definitions.get(package)?.get(name);
        let facade = || name.ends_with("Kt").then(|| self.facades.get(&(package.into(), name.into())))?;
        declared().or_else(facade).map(Vec::as_slice)
    }

    /// The files that define the longest start of `dotted`, seen from `scope`. The rest names members.
    fn within(&self, scope: &str, dotted: &str) -> Option<&[FileId]> {
        let full = if scope.is_empty() { dotted.to_owned() } else { format!("{scope}.{dotted}") };
        let ends = std::iter::once(full.len()).chain(full.rmatch_indices('.').map(|(end, _)| end));
        ends.take_while(|&end| end > scope.len()).find_map(|end| self.exact(&full[..end]))
    }

    fn exact(&self, dotted: &str) -> Option<&[FileId]> {
        let (package, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        self.find(package, name)
    }
}

/// The class through which Java reaches the top-level functions of a Kotlin `file`: `UtilKt` for `util.kt`.
pub(in crate::graph) fn facade_of(file: &File) -> Option<Name> {
    let mut letters = path::stem(&file.path).chars();
    let first = letters.next().filter(|_| file.facts.language == Some(Language::Kotlin))?;
    Some(first.to_uppercase().chain(letters).chain("Kt".chars()).collect())
}

/// The folder of the nearest `.csproj` above `file`, else the file's own.
fn project_of<'a>(tree: &Tree<'a>, file: FileId) -> &'a str {
    let own = &*tree.files[file].path;
    let has_project =
        |folder: &&str| tree.files_in(folder).iter().any(|&id| tree.files[id].path.ends_with(".csproj"));
    path::ancestors(own).find(has_project).unwrap_or(path::parent(own))
}

fn is_named_after(file: &str, name: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|&c| c != '_').collect::<String>().to_lowercase();
    letters(path::without_extension(path::name(file))) == letters(name)
}

//! Resolves Rust paths along the module tree, and crate names across a workspace.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, Resolver, Tree, Via};
use crate::{
    model::{Ecosystem, FileId, Import, Language, Manifest},
    text::path,
};

/// How many imports the search for one module may follow. It bounds the stack, and ends cycles of re-exports.
const MAX_STEPS: usize = 64;

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    Box::new(Rust::new(tree))
}

struct Rust<'a> {
    tree: &'a Tree<'a>,
    /// The file of each `mod name;`, by the declaring file and the path from it: `name` or `inline::name`.
    children: FxHashMap<(FileId, &'a str), FileId>,
    parents: FxHashMap<FileId, FileId>,
    /// The top-level inline modules that hold a `mod name;`.
    inline_modules: FxHashSet<(FileId, &'a str)>,
    /// Where each name that a file imports comes from: a path, and the name there unless the path is all of it.
    bindings: FxHashMap<(FileId, &'a str), (&'a str, Option<&'a str>)>,
    /// The paths of each file's `use path::*`.
    globs: FxHashMap<FileId, Vec<&'a str>>,
    /// Each `Cargo.toml` by its directory.
    packages: FxHashMap<&'a str, &'a Manifest>,
    /// The root of each library, by the name that paths use for it.
    libraries: FxHashMap<String, FileId>,
}

impl<'a> Rust<'a> {
    fn new(tree: &'a Tree<'a>) -> Self {
        let packages = tree.manifests(Ecosystem::Cargo).map(|(file, it)| (path::parent(file), it)).collect();
        let (children, parents, inline_modules, bindings, globs, libraries) = Default::default();
        let mut rust = Self { tree, children, parents, inline_modules, bindings, globs, packages, libraries };
        let mut manifests: Vec<_> = tree.manifests(Ecosystem::Cargo).collect();
        // Of two packages with one name, the deeper is likelier to be a fixture.
        manifests.sort_by_key(|(file, _)| path::depth(file));
        for (file, manifest) in manifests {
            if let Some(root) = rust.library_in(path::parent(file)) {
                rust.libraries.entry(library_name(manifest)).or_insert(root);
            }
        }
        let is_rust = |&id: &FileId| tree.files[id].facts.language == Some(Language::Rust);
        for id in (0..tree.files.len()).filter(is_rust) {
            tree.files[id].facts.imports.iter().for_each(|import| rust.index(id, import));
        }
        for id in (0..tree.files.len()).filter(is_rust) {
            if !rust.parents.contains_key(&id)
                && let Some((name, parent)) = rust.by_layout(id)
            {
                rust.children.entry((parent, name)).or_insert(id);
                rust.parents.insert(id, parent);
            }
        }
        rust
    }

    fn index(&mut self, file: FileId, import: &'a Import) {
        if let Some((name, child)) = self.declared(file, import).filter(|&(_, child)| child != file) {
            self.children.entry((file, name)).or_insert(child);
            self.parents.entry(child).or_insert(file);
            self.inline_modules.extend(name.split_once("::").map(|(outer, _)| (file, outer)));
            return;
        }
        let source = import.source.as_str();
        let whole = import.alias.as_deref().filter(|&alias| alias != source).map(|alias| (alias, None));
        for (local, inner) in import.names.iter().map(|it| (it.local(), Some(it.name.as_str()))).chain(whole)
        {
            self.bindings.entry((file, local)).or_insert((source, inner));
        }
        if import.is_glob {
            self.globs.entry(file).or_default().push(source);
        }
    }

    /// The name and file of the module that `import` declares in `file`, if it is a `mod name;`.
    fn declared(&self, file: FileId, import: &'a Import) -> Option<(&'a str, FileId)> {
        let (alias, own) = (import.alias.as_deref()?, &*self.tree.files[file].path);
        // A crate root or `mod.rs` has its modules beside it, and any other file has them in its own folder.
        let own_folder =
            own.strip_suffix(".rs").filter(|_| !matches!(path::name(own), "mod.rs" | "lib.rs" | "main.rs"));
        if import.source.ends_with(".rs") {
            let Some((name, written)) =
                import.source.strip_prefix("self::").and_then(|it| it.rsplit_once("::"))
            else {
                return Some((alias, self.beside(file, &import.source)?));
            };
            let relative = path::join(path::parent(&name.replace("::", "/")), written);
            let find = |base| self.tree.find(&path::resolve(base, &relative)?);
            return Some((name, own_folder.and_then(find).or_else(|| find(path::parent(own)))?));
        }
        let name = import.source.strip_prefix("self::").filter(|name| name.ends_with(alias))?;
        let relative = name.replace("::", "/").replace("r#", "");
        let find = |base| {
            let module = path::join(base, &relative);
            self.tree.find(&format!("{module}.rs")).or_else(|| self.tree.find(&format!("{module}/mod.rs")))
        };
        Some((name, own_folder.and_then(find).or_else(|| find(path::parent(own)))?))
    }

    fn beside(&self, file: FileId, relative: &str) -> Option<FileId> {
        self.tree.find(&path::resolve(path::parent(&self.tree.files[file].path), relative)?)
    }

    /// The name and parent that its path gives a module whose declaration is hidden in a macro.
    fn by_layout(&self, file: FileId) -> Option<(&'a str, FileId)> {
        let own = &*self.tree.files[file].path;
        let module = own.strip_suffix("/mod.rs").or_else(|| own.strip_suffix(".rs"))?;
        if matches!(path::name(module), "lib" | "main" | "build")
            || self.tree.files[file].facts.is_entry_point
        {
            return None;
        }
        let directory = path::parent(module);
        let inside = ["mod.rs", "lib.rs", "main.rs"].iter().map(|name| path::join(directory, name));
        let parent = inside.chain([format!("{directory}.rs")]).find_map(|it| self.tree.find(&it))?;
        (parent != file).then_some((path::name(module), parent))
    }

    fn library_in(&self, directory: &str) -> Option<FileId> {
        let declared = self.packages.get(directory).into_iter().flat_map(|it| &it.entry_points).take(1);
        let find = |file: &str| self.tree.find(&path::resolve(directory, file)?);
        let is_library = |&id: &FileId| !self.tree.files[id].facts.is_entry_point;
        declared.filter_map(|file| find(file)).find(is_library).or_else(|| find("src/lib.rs"))
    }

    /// The root of the crate that `file` knows as `name`.
    fn library(&self, file: FileId, name: &str) -> Option<FileId> {
        let (directory, manifest) = path::ancestors(&self.tree.files[file].path)
            .find_map(|directory| Some((directory, *self.packages.get(directory)?)))?;
        let is_named =
            |other: &str| other.bytes().map(|byte| if byte == b'-' { b'_' } else { byte }).eq(name.bytes());
        // The package's own dependencies, and then those that it may inherit from a workspace.
        let by_path = || {
            path::ancestors(&self.tree.files[file].path).find_map(|folder| {
                let (_, paths) =
                    self.packages.get(folder)?.aliases.iter().find(|(alias, _)| is_named(alias))?;
                self.library_in(&path::resolve(folder, paths.first()?)?)
            })
        };
        let own = || self.library_in(directory).filter(|_| library_name(manifest) == name);
        by_path().or_else(|| self.libraries.get(name).and_then(|&other| own().or(Some(other))))
    }

    /// The deepest file along `source`, and the inline modules or items left over, each followed by `::`.
    fn follow(&self, file: FileId, source: &str, steps: &mut usize) -> Option<(FileId, String)> {
        let mut parts = source.split("::");
        let mut inline = String::new();
        let mut module = match parts.next()? {
            "self" => file,
            "super" => *self.parents.get(&file)?,
            "crate" => std::iter::successors(Some(file), |id| self.parents.get(id).copied())
                .take(MAX_STEPS)
                .last()?,
            name if self.inline_modules.contains(&(file, name)) => {
                inline = [name, "::"].concat();
                file
            }
            name => {
                let child = self.children.get(&(file, name)).copied();
                child.or_else(|| self.library(file, name)).or_else(|| self.submodule(file, name, steps))?
            }
        };
        for part in parts {
            inline.push_str(part);
            let next = match part {
                "super" => self.parents.get(&module).copied(),
                _ => self.submodule(module, &inline, steps),
            };
            match next {
                Some(next) => (module, inline) = (next, String::new()),
                None => inline.push_str("::"),
            }
        }
        Some((module, inline))
    }

    /// The module that `name` stands for in `file`: declared there, or brought in by a `use`.
    fn submodule(&self, file: FileId, name: &str, steps: &mut usize) -> Option<FileId> {
        if let Some(&child) = self.children.get(&(file, name)) {
            return Some(child);
        }
        if name.starts_with(char::is_uppercase) {
            return None;
        }
        let globs = self.globs.get(&file).into_iter().flatten().map(|&source| (source, Some(name)));
        self.bindings.get(&(file, name)).copied().into_iter().chain(globs).take(*steps).find_map(
            |(source, inner)| {
                *steps = steps.checked_sub(1)?;
                let (module, inline) = self.follow(file, source, steps)?;
                match inner {
                    Some(inner) => self.submodule(module, &(inline + inner), steps),
                    None => inline.is_empty().then_some(module),
                }
            },
        )
    }

    /// Whether `file` gives `name` to both a module and an item from it, as `mod spawn; pub use spawn::spawn;` does.
    fn is_also_item(&self, file: FileId, name: &str) -> bool {
        let is_from_namesake = |source: &str| source.rsplit("::").next() == Some(name);
        self.bindings
            .get(&(file, name))
            .is_some_and(|&(source, inner)| inner.is_some() && is_from_namesake(source))
    }
}

impl Resolver for Rust<'_> {
    fn links(&self, file: FileId) -> Vec<Link> {
        let facts = &self.tree.files[file].facts;

        let mut links = Vec::new();
        for (position, import) in facts.imports.iter().enumerate() {
            let included = || self.beside(file, Some(&*import.source).filter(|it| it.ends_with(".rs"))?);
            if let Some(child) = self.declared(file, import).map(|(_, child)| child).or_else(included) {
                links.push(Link { via: Via::Import(position), file: child });
                continue;
            }
            let Some((module, inline)) = self.follow(file, &import.source, &mut { MAX_STEPS }) else {
                continue;
            };
            let mut has_items = import.names.is_empty();
            for (place, name) in import.names.iter().enumerate() {
                let name = inline.clone() + &name.name;
                match self
                    .submodule(module, &name, &mut { MAX_STEPS })
                    .filter(|_| !self.is_also_item(module, &name))
                {
                    Some(child) => links.push(Link { via: Via::Submodule(position, place), file: child }),
                    None => has_items = true,
                }
            }
            if has_items && module != file {
                links.push(Link { via: Via::Import(position), file: module });
            }
        }
        links
    }
}

fn library_name(manifest: &Manifest) -> String {
    let renamed =
        manifest.aliases.iter().find(|(alias, _)| alias == "self").and_then(|(_, names)| names.first());
    renamed.unwrap_or(&manifest.name).replace('-', "_")
}

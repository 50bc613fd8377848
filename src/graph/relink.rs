//! Resolves again only the files that a change can reach: those that changed, and those that mention a name whose
//! meaning did. The result equals that of [`Edges::resolve`].

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Edges, Link, Linker, Lists, Names, Tree, Use, Via, packages, python, script, uses_of};
use crate::{
    extract::keys::{ANY_FILE, Space},
    language,
    model::{Definition, Facts, File, FileFacts, FileId, Import, Language, Name, SymbolKind, files_under},
    store::Postings,
    text::path,
};

/// A project as it was when its edges were last resolved.
pub struct Earlier<'a> {
    /// By the ids of that time, as are the keys below.
    pub edges: &'a Edges,
    /// Where each file is now. One whose kind has changed counts as removed, and as added.
    pub positions: &'a [Option<FileId>],
    /// The files that have since been edited or removed, as they were.
    pub replaced: &'a BTreeMap<FileId, File>,
}

/// The search for what must be resolved again.
struct Relink<'a> {
    tree: &'a Tree<'a>,
    earlier: Earlier<'a>,
    /// By today's id, the earlier one.
    origins: Vec<Option<FileId>>,
    /// The files to link again, and the names whose users are to join them.
    files: BTreeSet<FileId>,
    names: BTreeSet<&'a str>,
    /// More such names: the classes through which Java sees Kotlin files. No file declares them, so they are owned.
    facades: Vec<Name>,
}

/// A name that an import binds, and the file and name that it stands for. A glob that passes names on has no `local`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Binding<'a> {
    local: Option<&'a str>,
    /// Of two imports of one name, the first wins.
    rank: usize,
    file: Option<FileId>,
    name: &'a str,
}

impl Edges {
    /// What [`Self::resolve`] would give for `files`. `None` if the changes may reach files that do not name them.
    pub fn relink(files: &[File], postings: &Postings, earlier: Earlier) -> Option<Self> {
        let tree = &Tree::new(files);
        let mut origins = vec![None; files.len()];
        for (old, &position) in earlier.positions.iter().enumerate() {
            if let Some(new) = position {
                origins[new] = Some(old);
            }
        }
        let mut relink = Relink {
            tree,
            earlier,
            origins,
            files: BTreeSet::new(),
            names: BTreeSet::new(),
            facades: Vec::new(),
        };
        relink.note_changes()?;
        let relinked = relink.settle(postings)?;

        let Relink { earlier: Earlier { edges, positions, .. }, origins, .. } = relink;
        let moved = |file: FileId| positions[file].expect("the users of a removed file are resolved again");
        let links = merged(&edges.links, &origins, &relinked, |link| Link { file: moved(link.file), ..link });
        let names = Names::new(files, &links);
        let used: BTreeMap<_, _> =
            relinked.par_iter().map(|(&file, _)| (file, uses_of(&names, file))).collect();
        drop(names);
        let uses = merged(&edges.uses, &origins, &used, |used| Use { file: moved(used.file), ..used });
        Some(Self { links, uses })
    }
}

impl<'a> Relink<'a> {
    /// `None`, here and below, means that everything must be resolved again.
    fn note_changes(&mut self) -> Option<()> {
        let (files, Earlier { positions, replaced, .. }) = (self.tree.files, &self.earlier);
        let (positions, replaced) = (*positions, *replaced);
        for (&old, before) in replaced {
            match positions[old] {
                Some(new) => self.note_edit(before, new)?,
                None => self.note_arrival_or_departure(before)?,
            }
        }
        for new in (0..files.len()).filter(|&new| self.origins[new].is_none()).collect::<Vec<_>>() {
            self.files.insert(new);
            self.note_arrival_or_departure(&files[new])?;
        }
        self.add_users_of(|old| positions[old].is_none());
        Some(())
    }

    fn note_edit(&mut self, before: &'a File, id: FileId) -> Option<()> {
        let (old, new) = (&before.facts, &self.tree.files[id].facts);
        self.files.insert(id);
        let identity = |facts: &'a Facts| {
            (facts.language, &facts.package, &facts.manifest, &facts.import_config, facts.is_entry_point)
        };
        if identity(old) != identity(new) {
            self.note_arrival_or_departure(before)?;
            return self.note_arrival_or_departure(&self.tree.files[id]);
        }
        if shared_imports(old).ne(shared_imports(new)) {
            self.add_language(new.language);
        }
        if python::imports_own_name(before) != python::imports_own_name(&self.tree.files[id]) {
            self.names.insert(path::stem(&before.path));
        }
        // A name that a Python package imports hides its submodule of that name, wherever the import leads.
        if language::is_named_for_directory(&before.path) {
            self.names.extend(imported_names(old).symmetric_difference(&imported_names(new)));
        }
        let [old, new] = [old, new].map(|facts| {
            named(facts)
                .map(|it| (it.name.as_str(), it.exported, it.is_default, &it.namespaces))
                .collect::<BTreeSet<_>>()
        });
        for &(name, _, is_default, _) in old.symmetric_difference(&new) {
            // Nuxt offers a default export under the name of its file.
            let as_default = is_default.then_some(["default", path::stem(&before.path)]);
            self.names.extend(name.split('.').chain(as_default.into_iter().flatten()));
        }
        Some(())
    }

    fn note_arrival_or_departure(&mut self, file: &'a File) -> Option<()> {
        let (tree, directory) = (self.tree, path::parent(&file.path));
        if is_reached_unnamed(tree, file, |id| self.origins[id].is_some()) {
            return None;
        }
        // Sass leaves out the `_` that starts the name of a partial.
        self.names.extend([path::stem(&file.path), path::stem(&file.path).trim_start_matches('_'), ANY_FILE]);
        self.facades.extend(packages::facade_of(file));
        self.names.extend(named(&file.facts).flat_map(|definition| definition.name.split('.')));
        if matches!(file.facts.language, Some(Language::Rust | Language::Terraform))
            || shared_imports(&file.facts).next().is_some()
        {
            self.add_language(file.facts.language);
        }
        // Another of its files may now stand for a Go package.
        if file.facts.language == Some(Language::Go) {
            let positions = self.earlier.positions;
            self.names.insert(path::name(directory));
            self.add_users_of(|old| {
                positions[old].is_some_and(|new| path::parent(&tree.files[new].path) == directory)
            });
        }
        Some(())
    }

    /// Links the files that are reached, until their links change the meaning of no further name.
    fn settle(&mut self, postings: &Postings) -> Option<BTreeMap<FileId, Vec<Link>>> {
        let (linker, mut relinked, mut searched) = (Linker::new(self.tree), BTreeMap::new(), BTreeSet::new());
        let mut is_imported = vec![false; self.earlier.positions.len()];
        self.earlier.edges.links.iter().flatten().for_each(|link| is_imported[link.file] = true);
        self.files.extend(postings.files_with(self.facades.iter().map(Name::as_str), &[Space::Link]));
        loop {
            let names: Vec<_> =
                std::mem::take(&mut self.names).into_iter().filter(|&name| searched.insert(name)).collect();
            self.files.extend(postings.files_with(names.iter().copied(), &[Space::Link]));
            let files: Vec<_> = std::mem::take(&mut self.files).into_iter().collect();
            if files.is_empty() {
                return Some(relinked);
            }
            let unlinked = files.par_iter().filter(|file| !relinked.contains_key(*file));
            let linked: Vec<_> = unlinked.map(|&file| (file, linker.links(file))).collect();
            relinked.extend(linked);
            for file in files {
                if let Some(old) = self.origins[file].filter(|&old| is_imported[old]) {
                    self.pass_on(old, file, &relinked[&file], &searched)?;
                }
            }
        }
    }

    /// Notes the names that have a new meaning to those who import `file`, given the names that have `changed`.
    fn pass_on(&mut self, old: FileId, file: FileId, links: &[Link], changed: &BTreeSet<&str>) -> Option<()> {
        let Earlier { edges, positions, replaced } = self.earlier;
        let facts = &self.tree.files[file].facts;
        let old_facts = replaced.get(&old).map_or(facts, |before| &before.facts);
        let (before, after) =
            (bindings(old_facts, &edges.links[old], |file| positions[file]), bindings(facts, links, Some));
        let renames =
            after.iter().filter(|binding| binding.local.is_some() && changed.contains(binding.name));
        for binding in before.symmetric_difference(&after).chain(renames) {
            self.names.extend(binding.local?.split('.'));
        }
        Some(())
    }

    fn add_users_of(&mut self, is_changed: impl Fn(FileId) -> bool) {
        let Earlier { edges, positions, .. } = self.earlier;
        let is_user = |old: FileId| {
            edges.links[old]
                .iter()
                .map(|link| link.file)
                .chain(edges.uses[old].iter().map(|used| used.file))
                .any(&is_changed)
        };
        self.files.extend((0..positions.len()).filter(|&old| is_user(old)).filter_map(|old| positions[old]));
    }

    fn add_language(&mut self, language: Option<Language>) {
        let files = self.tree.files;
        self.files.extend((0..files.len()).filter(|&file| files[file].facts.language == language));
    }
}

/// Each file's `new` list if it has one, or else its `old` one, whose items are `renumbered`.
fn merged<T: Copy>(
    old: &Lists<T>,
    origins: &[Option<FileId>],
    new: &BTreeMap<FileId, Vec<T>>,
    renumbered: impl Fn(T) -> T,
) -> Lists<T> {
    let mut lists = Lists::default();
    for (file, origin) in origins.iter().enumerate() {
        match (new.get(&file), origin) {
            (None, &Some(origin)) => lists.push(old[origin].iter().copied().map(&renumbered)),
            (new, _) => lists.push(new.into_iter().flatten().copied()),
        }
    }
    lists
}

/// Whether an import could lead to `file`, or elsewhere because of it, without holding its stem or a name in it.
fn is_reached_unnamed(tree: &Tree, file: &File, has_stayed: impl Fn(FileId) -> bool) -> bool {
    let (directory, name) = (path::parent(&file.path), path::name(&file.path));
    let is_alike = |other: &File| {
        other.path != file.path
            && other.kind == file.kind
            && path::extension(&other.path) == path::extension(name)
    };
    let is_first_code = file.facts.language.is_some()
        && !tree.files_in(directory).iter().any(|&id| has_stayed(id) && is_alike(&tree.files[id]));
    let namesake = path::join(directory, path::stem(name));
    let manifests = tree.all_configs();
    let mut aliases = manifests.clone().flat_map(|it| &it.aliases);
    let mut suffixes = manifests.clone().flat_map(|it| &it.module_suffixes);
    let mut targets = manifests
        .flat_map(|it| it.entry_points.iter().chain(it.aliases.iter().flat_map(|(_, targets)| targets)));
    file.facts.manifest.is_some()
        || name == "pubspec.yaml"
        || file.facts.import_config.is_some()
        || script::is_automatic_component(tree, &file.path)
        || !file.path.is_ascii()
        || language::is_named_for_directory(&["/", name].concat())
        || name.starts_with("index.")
        || suffixes.any(|suffix| !suffix.is_empty() && name.contains(suffix))
        || is_first_code
        || aliases.any(|(alias, _)| joins_words(alias))
        || !namesake.is_empty() && !files_under(tree.files, &namesake).is_empty()
        || targets.any(|target| {
            path::stem(target).split('*').any(|piece| !piece.is_empty() && name.contains(piece))
        })
}

/// Whether the `*` of `alias` is part of a word, as in `lib*`, so that an import through it has no word of the file's.
fn joins_words(alias: &str) -> bool {
    let is_in_word = |it: char| it.is_alphanumeric() || "_$-".contains(it);
    alias
        .split_once('*')
        .is_some_and(|(before, after)| before.ends_with(is_in_word) || after.starts_with(is_in_word))
}

/// The definitions that other files can name.
fn named(facts: &FileFacts) -> impl Iterator<Item = &Definition> {
    facts.definitions.iter().filter(|definition| definition.kind != SymbolKind::Route)
}

fn imported_names(facts: &FileFacts) -> BTreeSet<&str> {
    facts.imports.iter().flat_map(|import| &import.names).map(|name| name.local()).collect()
}

/// The imports that bear on how other files of the same language are linked.
fn shared_imports(facts: &FileFacts) -> impl Iterator<Item = impl PartialEq> {
    let is_shared = |import: &&Import| match facts.language {
        // Paths lead through any module's `mod` and `use` items, and a folder is a Swift module if anything imports it.
        Some(Language::Rust | Language::Swift) => true,
        Some(Language::CSharp) => import.is_reexport,
        _ => false,
    };
    facts.imports.iter().filter(is_shared).map(|it| {
        (
            &it.source,
            &it.alias,
            it.names.iter().map(|name| (&name.name, &name.alias)).collect::<Vec<_>>(),
            it.is_glob,
        )
    })
}

/// What `links` bind in a file with these `facts`. `position` gives a linked file's id of today.
fn bindings<'a>(
    facts: &'a FileFacts,
    links: &[Link],
    position: impl Fn(FileId) -> Option<FileId>,
) -> BTreeSet<Binding<'a>> {
    let (mut bindings, mut ranks) = (BTreeSet::new(), BTreeMap::new());
    for link in links {
        let mut bind = |local, name| {
            let rank = *ranks.entry(local).and_modify(|rank| *rank += 1).or_insert(0);
            bindings.insert(Binding { local, rank, file: position(link.file), name });
        };
        match link.via {
            Via::Scope => {}
            Via::Submodule(import, name) => bind(Some(facts.imports[import].names[name].local()), ""),
            Via::Import(import) => {
                let import = &facts.imports[import];
                import.alias.iter().for_each(|alias| bind(Some(alias), ""));
                import.names.iter().for_each(|name| bind(Some(name.local()), &name.name));
                if import.is_glob && import.is_reexport {
                    bind(None, "");
                }
            }
        }
    }
    bindings
}

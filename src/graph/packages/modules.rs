//! Finds the file that the name of a module means, in languages that leave part of its path unsaid.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::nearest;
use crate::{
    graph::{Link, Tree, Via},
    model::{FileId, Language},
    text::path,
};

/// How a language turns the name of a module into a path.
struct Rule {
    language: Language,
    /// Whether `a.b` stands for `a/b`.
    has_dotted_names: bool,
    /// What may stand before the last part of the name, and after it, in order of preference.
    forms: &'static [(&'static str, &'static str)],
    /// Whether a path starts at the importer's folder, even without a leading dot.
    is_relative: bool,
    search: Search,
}

/// Where a path that is not relative starts.
enum Search {
    /// At a folder with one of these names, or at one that holds the importer.
    From(&'static [&'static str]),
    /// Anywhere, if the file declares itself to be that module.
    Declared,
    /// `package:name/path` starts at the `lib` of the package with that name.
    DartPackages,
    /// `Framework/Header.h` is anywhere below a folder that is named after the framework.
    Frameworks,
    /// It names a folder, and means all its files in this language.
    Folder,
}

const AS_WRITTEN: &[(&str, &str)] = &[("", "")];
const RELATIVE: Rule = Rule {
    language: Language::C,
    has_dotted_names: false,
    forms: AS_WRITTEN,
    is_relative: true,
    search: Search::From(&[]),
};

#[rustfmt::skip]
const RULES: [Rule; 10] = [
    Rule { language: Language::Bash, forms: &[("", ".bash")], ..RELATIVE },
    Rule { language: Language::Dart, search: Search::DartPackages, ..RELATIVE },
    Rule { language: Language::ObjectiveC, search: Search::Frameworks, ..RELATIVE },
    Rule { language: Language::Terraform, search: Search::Folder, ..RELATIVE },
    Rule { language: Language::Solidity, search: Search::From(&["lib", "src", "contracts"]), ..RELATIVE },
    Rule { language: Language::Zig, forms: &[("", ""), ("", ".zig")], search: Search::From(&["src", "lib"]), ..RELATIVE },
    Rule { language: Language::PowerShell, forms: &[("", ".psm1"), ("", ".psd1")], ..RELATIVE },
    Rule {
        language: Language::Haskell, has_dotted_names: true, forms: &[("", ".hs")], is_relative: false,
        search: Search::Declared,
    },
    Rule {
        language: Language::Lua, has_dotted_names: true, forms: &[("", ".lua"), ("", "/init.lua"), ("", "")],
        is_relative: false, search: Search::From(&["lua", "src", "lib"]),
    },
    Rule {
        language: Language::Sass,
        forms: &[
            ("", ".scss"), ("_", ".scss"), ("", ".sass"), ("_", ".sass"), ("", "/_index.scss"), ("", "/index.scss"),
            ("", "/_index.sass"), ("", ".css"), ("_", ""),
        ],
        search: Search::From(&["scss", "sass", "styles", "stylesheets", "src"]), ..RELATIVE
    },
];

pub(super) struct Modules<'a> {
    tree: &'a Tree<'a>,
    by_name: OnceLock<FxHashMap<&'a str, Vec<FileId>>>,
}

impl<'a> Modules<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        Self { tree, by_name: OnceLock::new() }
    }

    /// Links the imports of `file` that have no link yet.
    pub fn add_links(&self, file: FileId, links: &mut Vec<Link>) {
        let facts = &self.tree.files[file].facts;
        let Some(rule) = RULES.iter().find(|rule| facts.language == Some(rule.language)) else { return };
        let linked = links.len();
        for (at, import) in facts.imports.iter().enumerate() {
            let via = Via::Import(at);
            if links[..linked].binary_search_by_key(&via, |link| link.via).is_err() {
                links
                    .extend(self.find(rule, file, &import.source).into_iter().map(|file| Link { via, file }));
            }
        }
    }

    fn find(&self, rule: &Rule, file: FileId, source: &str) -> Vec<FileId> {
        let (tree, own) = (self.tree, path::parent(&self.tree.files[file].path));
        if matches!(rule.search, Search::Folder) {
            let files = path::resolve(own, source).map_or(&[][..], |folder| tree.files_in(&folder));
            return files
                .iter()
                .copied()
                .filter(|&id| tree.files[id].facts.language == Some(rule.language))
                .collect();
        }
        let is_dotted = rule.has_dotted_names && !source.contains('/');
        let written = if is_dotted { source.replace('.', "/") } else { source.to_owned() };
        let (folder, name) = written.split_at(written.len() - path::name(&written).len());
        let paths = || rule.forms.iter().map(|(before, after)| [folder, before, name, after].concat());
        let is_relative = rule.is_relative || written.starts_with('.');
        let beside = paths()
            .filter(|_| is_relative)
            .find_map(|it| tree.find(&path::resolve(own, &it)?).filter(|&id| id != file));
        let searched =
            || paths().filter(|it| !it.starts_with('.')).find_map(|it| self.search(rule, file, source, &it));
        Vec::from_iter(beside.or_else(searched))
    }

    fn search(&self, rule: &Rule, file: FileId, source: &str, written: &str) -> Option<FileId> {
        let tree = self.tree;
        let root_of = |id: FileId, suffix: &str| {
            let root = tree.files[id].path.strip_suffix(suffix)?;
            if root.is_empty() { Some(root) } else { root.strip_suffix('/') }
        };
        let fits = |id: FileId| match rule.search {
            Search::From(roots) => root_of(id, written).map(|root| {
                roots.contains(&path::name(root)) || path::strip(&tree.files[file].path, root).is_some()
            }),
            Search::Declared => root_of(id, written).map(|_| tree.files[id].facts.package == source),
            Search::DartPackages => {
                let (package, rest) = written.strip_prefix("package:")?.split_once('/')?;
                let root = root_of(id, &path::join("lib", rest))?;
                Some(tree.files[tree.find(&path::join(root, "pubspec.yaml"))?].facts.package == package)
            }
            Search::Frameworks => {
                let (framework, _) = written.split_once('/')?;
                Some(path::ancestors(&tree.files[id].path).any(|folder| path::name(folder) == framework))
            }
            Search::Folder => None,
        };
        let namesakes = self.by_name().get(path::name(written))?;
        let candidates: Vec<_> =
            namesakes.iter().copied().filter(|&id| id != file && fits(id) == Some(true)).collect();
        match nearest(tree, &candidates, file) {
            &[only] => Some(only),
            _ => None,
        }
    }

    fn by_name(&self) -> &FxHashMap<&'a str, Vec<FileId>> {
        self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for (id, file) in self.tree.files.iter().enumerate() {
                by_name.entry(path::name(&file.path)).or_default().push(id);
            }
            by_name
        })
    }
}

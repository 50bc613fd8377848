//! Modules with a file for each platform, such as `Button.ios.tsx`. An import of the module leads to them all.

use rustc_hash::FxHashMap;

use crate::{
    graph::Tree,
    model::{Ecosystem, FileId},
    text::path,
};

const REACT_NATIVE: [&str; 4] = [".android", ".ios", ".native", ".web"];

pub(super) struct Variants<'a> {
    /// Those of each tsconfig's `moduleSuffixes`, and React Native's if the project uses it.
    suffixes: Vec<&'a str>,
    /// By the path of the module, without suffix and extension.
    files: FxHashMap<&'a str, Vec<FileId>>,
}

impl<'a> Variants<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let configs = tree.manifests(Ecosystem::TsConfig).chain(tree.import_configs(Ecosystem::TsConfig));
        let mut suffixes: Vec<_> =
            configs.flat_map(|(_, it)| &it.module_suffixes).map(String::as_str).collect();
        if tree
            .manifests(Ecosystem::Npm)
            .any(|(_, it)| it.depends_on("react-native") || it.depends_on("expo"))
        {
            suffixes.extend(REACT_NATIVE);
        }
        suffixes.retain(|suffix| !suffix.is_empty());
        suffixes.sort_unstable();
        suffixes.dedup();
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for suffix in &suffixes {
            for (id, file) in tree.files.iter().enumerate().filter(|(_, it)| it.facts.language.is_some()) {
                if let Some(module) = module_of(&file.path).strip_suffix(suffix) {
                    files.entry(module).or_default().push(id);
                }
            }
        }
        Self { suffixes, files }
    }

    /// All the files that `specifier` stands for, given how to `resolve` one.
    pub fn of(&self, tree: &Tree, specifier: &str, resolve: impl Fn(&str) -> Option<FileId>) -> Vec<FileId> {
        let Some(plain) = resolve(specifier) else {
            let variant = |suffix: &&str| {
                resolve(&[specifier, suffix].concat())
                    .or_else(|| resolve(&[specifier, "/index", suffix].concat()))
            };
            return self.suffixes.iter().filter_map(variant).collect();
        };
        let file = &tree.files[plain].path;
        let others = self.files.get(module_of(file)).filter(|_| !specifier.ends_with(path::name(file)));
        others.into_iter().flatten().copied().chain([plain]).collect()
    }
}

fn module_of(file: &str) -> &str {
    let module = path::without_extension(file);
    module.strip_suffix(".d").unwrap_or(module)
}

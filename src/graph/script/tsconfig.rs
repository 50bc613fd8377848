//! The `paths` and `baseUrl` in force in each folder.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{aliases::Aliases, packages::Packages};
use crate::{
    graph::Tree,
    model::{Ecosystem, FileId, Manifest},
    text::path,
};

/// Stands for the folder of the config in use, rather than of the one that it extends.
const CONFIG_DIR: &str = "${configDir}";
const MAX_EXTENDED: usize = 32;

pub(super) struct Configs<'a> {
    /// The configs of each folder that set anything, with `tsconfig.json` first.
    by_directory: FxHashMap<&'a str, Vec<Config<'a>>>,
}

/// One config with what it inherits.
pub(super) struct Config<'a> {
    directory: &'a str,
    base_url: Option<String>,
    /// The table, and the folder of the config that sets it.
    paths: Option<(Arc<Aliases<'a>>, &'a str)>,
    merged_roots: Vec<String>,
}

impl<'a> Configs<'a> {
    pub fn new(tree: &'a Tree<'a>, packages: &Packages) -> Self {
        let mut manifests: Vec<_> = tree.manifests(Ecosystem::TsConfig).collect();
        manifests.sort_by_key(|(file, _)| !matches!(path::name(file), "tsconfig.json" | "jsconfig.json"));
        let mut tables = FxHashMap::default();
        let mut by_directory = FxHashMap::<_, Vec<Config>>::default();
        for (file, manifest) in manifests {
            let directory = path::parent(file);
            let config = Config::new(directory, &inherited(tree, packages, file, manifest), &mut tables);

            if config.base_url.is_some() || config.paths.is_some() || !config.merged_roots.is_empty() {
                let siblings = by_directory.entry(directory).or_default();
                if !siblings.iter().any(|sibling| sibling.identity() == config.identity()) {
                    siblings.push(config);
                }
            }
        }
        Self { by_directory }
    }

    /// The configs of the nearest folder above `file` that has any.
    pub fn nearest(&self, file: &str) -> &[Config<'a>] {
        path::ancestors(file)
            .find_map(|directory| self.by_directory.get(directory))
            .map_or(&[], Vec::as_slice)
    }
}

impl<'a> Config<'a> {
    /// That of `directory`, from a `chain` of configs, the strongest first. `tables` has the `paths` of each file,
    /// since many configs extend one.
    fn new(
        directory: &'a str,
        chain: &[(&'a str, &'a Manifest)],
        tables: &mut FxHashMap<&'a str, Arc<Aliases<'a>>>,
    ) -> Self {
        let base_url = chain.iter().find_map(|(file, manifest)| {
            let (start, relative) = anchored(directory, path::parent(file), manifest.source_roots.first()?);
            path::resolve(start, relative)
        });
        let paths =
            chain.iter().find(|(_, manifest)| !manifest.aliases.is_empty()).map(|&(file, manifest)| {
                (
                    Arc::clone(tables.entry(file).or_insert_with(|| Arc::new(Aliases::new(manifest)))),
                    path::parent(file),
                )
            });
        let merged = chain.iter().find(|(_, manifest)| !manifest.merged_roots.is_empty());
        let merged = merged.into_iter().flat_map(|(file, manifest)| {
            manifest.merged_roots.iter().map(|root| anchored(directory, path::parent(file), root))
        });
        let merged_roots = merged.filter_map(|(start, relative)| path::resolve(start, relative)).collect();
        Self { directory, base_url, paths, merged_roots }
    }

    /// Follows `specifier` through `paths`, or else from `baseUrl`. `find` takes a folder and a path from it.
    pub fn resolve<T>(&self, specifier: &str, find: impl Fn(&str, &str) -> Option<T>) -> Option<T> {
        let by_paths = self.paths.as_ref().and_then(|(aliases, declared_in)| {
            aliases.targets(specifier).find_map(|target| {
                let (start, relative) =
                    anchored(self.directory, self.base_url.as_deref().unwrap_or(declared_in), &target);
                find(start, relative)
            })
        });
        by_paths.or_else(|| find(self.base_url.as_ref()?, specifier))
    }

    /// Follows the relative `specifier` from the counterparts of `directory` in the other `rootDirs`.
    pub fn in_merged_roots(
        &self,
        directory: &str,
        specifier: &str,
        find: impl Fn(&str, &str) -> Option<FileId>,
    ) -> Option<FileId> {
        let target = path::resolve(directory, specifier)?;
        let inside = self
            .merged_roots
            .iter()
            .filter_map(|root| path::strip(&target, root))
            .min_by_key(|it| it.len())?;
        self.merged_roots.iter().find_map(|root| find(root, inside))
    }

    fn identity(&self) -> impl PartialEq {
        (
            &self.merged_roots,
            self.base_url.as_deref(),
            self.paths.as_ref().map(|(aliases, _)| Arc::as_ptr(aliases)),
        )
    }
}

/// The folder that `target` starts from, and the path from there.
fn anchored<'t>(config_directory: &'t str, usual: &'t str, target: &'t str) -> (&'t str, &'t str) {
    target.strip_prefix(CONFIG_DIR).map_or((usual, target), |rest| (config_directory, rest))
}

/// A config and those that it extends, the strongest first.
fn inherited<'a>(
    tree: &Tree<'a>,
    packages: &Packages,
    file: &'a str,
    manifest: &'a Manifest,
) -> Vec<(&'a str, &'a Manifest)> {
    let (mut chain, mut pending, mut seen) = (Vec::new(), vec![(file, manifest)], FxHashSet::default());
    while let Some((file, manifest)) = pending.pop().filter(|_| chain.len() < MAX_EXTENDED) {
        if !seen.insert(file) {
            continue;
        }
        chain.push((file, manifest));
        // The last of several bases wins, and is the first off the stack.
        pending.extend(manifest.extends.iter().filter_map(|base| {
            let (start, relative) = if base.starts_with('.') {
                (path::parent(file), base.as_str())
            } else {
                packages.split(file, base)?
            };
            let target = path::resolve(start, relative)?;
            let spellings = [target.clone(), format!("{target}.json"), path::join(&target, "tsconfig.json")];
            let base = &tree.files[spellings.iter().find_map(|spelling| tree.find(spelling))?];
            Some((&*base.path, base.facts.manifest.as_deref().or(base.facts.import_config.as_deref())?))
        }));
    }
    chain
}

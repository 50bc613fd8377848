//! Resolves the imports of TypeScript, JavaScript, Vue and Svelte.

mod aliases;
mod automatic;
mod packages;
mod patterns;
mod probe;
mod tsconfig;
mod variants;

use rustc_hash::FxHashMap;

pub(super) use self::automatic::is_automatic_component;
use self::{
    aliases::Aliases, automatic::Automatic, packages::Packages, probe::probe, tsconfig::Configs,
    variants::Variants,
};
use super::{Link, Resolver, Tree, Via};
use crate::{
    model::{Ecosystem, File, FileId, FileKind, Language},
    text::path,
};

/// Aliases that frameworks and bundler templates set up in code, and where in a package they lead.
const CONVENTIONS: [(&str, &[&str]); 5] = [
    ("$lib", &["src/lib"]),
    ("@", &["src", "app", ""]),
    ("~", &["src", "app", ""]),
    ("@@", &[""]),
    ("~~", &[""]),
];

struct Scripts<'a> {
    tree: &'a Tree<'a>,
    packages: Packages<'a>,
    configs: Configs<'a>,
    /// The aliases of bundlers and import maps, by the folder that they hold in, each with its config's folder.
    maps: FxHashMap<&'a str, Vec<(&'a str, Aliases<'a>)>>,
    variants: Variants<'a>,
    automatic: Automatic<'a>,
}

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    let packages = Packages::new(tree);
    let configs = Configs::new(tree, &packages);
    let mut maps = FxHashMap::<_, Vec<_>>::default();
    for (file, config) in tree.import_configs(Ecosystem::Deno).chain(tree.import_configs(Ecosystem::Bundler))
    {
        let folder = path::parent(file);
        // A bundler's config is often kept in a folder of its own.
        let scope =
            if config.ecosystem == Ecosystem::Deno { folder } else { packages.directory_around(file) };
        maps.entry(scope).or_default().push((folder, Aliases::new(config)));
    }
    Box::new(Scripts {
        tree,
        packages,
        configs,
        maps,
        variants: Variants::new(tree),
        automatic: Automatic::new(tree),
    })
}

impl Resolver for Scripts<'_> {
    fn links(&self, file: FileId) -> Vec<Link> {
        let importer = &self.tree.files[file];

        let mut links = Vec::new();
        for (at, import) in importer.facts.imports.iter().enumerate() {
            let via = Via::Import(at);
            if let Some(left_out) = import.source.strip_prefix('!').filter(|_| import.is_pattern) {
                let left_out = self.matching(importer, left_out);
                let is_from_pattern =
                    |via| matches!(via, Via::Import(at) if importer.facts.imports[at].is_pattern);
                links.retain(|it: &Link| {
                    !is_from_pattern(it.via) || left_out.binary_search(&it.file).is_err()
                });
                continue;
            }
            let specifier = without_decorations(&import.source);
            let found = match import.is_pattern {
                true => self.matching(importer, specifier).into_iter().filter(|&it| it != file).collect(),
                false => self.variants.of(self.tree, specifier, |it| self.resolve(importer, it)),
            };
            links.extend(found.into_iter().map(|file| Link { via, file }));
        }
        let unimported = self.automatic.used_by(self.tree, file).into_iter().filter(|&it| it != file);
        links.extend(unimported.map(|file| Link { via: Via::Scope, file }));
        links
    }
}

impl Scripts<'_> {
    fn resolve(&self, importer: &File, specifier: &str) -> Option<FileId> {
        let is_typed = importer.facts.language != Some(Language::JavaScript);
        let find = |directory: &str, relative: &str| probe(self.tree, directory, relative, is_typed);
        let find_or_enter = |base: &str, relative: &str| {
            find(base, relative).or_else(|| self.packages.at_path(base, relative))
        };
        let importer = &*importer.path;
        if is_relative(specifier) {
            let (directory, mut configs) = (path::parent(importer), self.configs.nearest(importer).iter());
            return find_or_enter(directory, specifier)
                .or_else(|| configs.find_map(|config| config.in_merged_roots(directory, specifier, find)));
        }
        if specifier.starts_with("node:") {
            return None;
        }
        self.by_alias(importer, specifier, find_or_enter)
            .or_else(|| self.packages.resolve(importer, specifier))
            .or_else(|| self.by_convention(importer, specifier, find))
    }

    /// The files that `pattern` fits, sorted.
    fn matching(&self, importer: &File, pattern: &str) -> Vec<FileId> {
        let find = |directory: &str, pattern: &str| patterns::matches(self.tree, directory, pattern);
        let own = &*importer.path;
        let mut found = match pattern {
            _ if is_relative(pattern) || pattern.starts_with("**") => find(path::parent(own), pattern),
            _ if pattern.starts_with('/') => find(self.packages.directory_around(own), pattern),
            _ => self.by_alias(own, pattern, find).or_else(|| self.by_convention(own, pattern, find)),
        }
        .unwrap_or_default();
        found.retain(|&id| importer.kind != FileKind::Source || self.tree.files[id].kind != FileKind::Test);
        found
    }

    /// Tries the aliases that configs declare. `find` takes a folder and a path from it.
    fn by_alias<T>(
        &self,
        importer: &str,
        specifier: &str,
        find: impl Fn(&str, &str) -> Option<T>,
    ) -> Option<T> {
        let in_scope = |scope: &str| {
            self.maps.get(scope)?.iter().find_map(|(folder, aliases)| {
                aliases.targets(specifier).find_map(|it| find(folder, &it).or_else(|| find(scope, &it)))
            })
        };
        let by_tsconfig = self.configs.nearest(importer).iter().find_map(|it| it.resolve(specifier, &find));
        by_tsconfig
            .or_else(|| path::ancestors(importer).take_while(|_| !self.maps.is_empty()).find_map(in_scope))
    }

    fn by_convention<T>(
        &self,
        importer: &str,
        specifier: &str,
        find: impl Fn(&str, &str) -> Option<T>,
    ) -> Option<T> {
        let (head, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        let (_, folders) = CONVENTIONS.iter().find(|(alias, _)| *alias == head)?;
        let package = self.packages.directory_around(importer);
        folders.iter().find_map(|folder| find(&path::join(package, folder), rest))
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// Drops a bundler's `loader!` prefixes and `?query` suffix.
fn without_decorations(specifier: &str) -> &str {
    let specifier = specifier.rsplit_once('!').map_or(specifier, |(_, module)| module);
    specifier.split_once('?').map_or(specifier, |(module, _)| module)
}

//! Resolves the imports of TypeScript, JavaScript, Vue and Svelte.

mod aliases;
mod packages;
mod probe;
mod tsconfig;

use self::{packages::Packages, probe::probe, tsconfig::Configs};
use super::{Link, Resolver, Tree, Via};
use crate::{
    model::{FileId, Language},
    text::path,
};

/// Aliases that frameworks and bundler templates set up in code, and where in a package they lead.
const CONVENTIONS: [(&str, &[&str]); 3] =
    [("$lib", &["src/lib"]), ("@", &["src", "app", ""]), ("~", &["src", "app", ""])];

struct Scripts<'a> {
    tree: &'a Tree<'a>,
    packages: Packages<'a>,
    configs: Configs<'a>,
}

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    let packages = Packages::new(tree);
    let configs = Configs::new(tree, &packages);
    Box::new(Scripts { tree, packages, configs })
}

impl Resolver for Scripts<'_> {
    fn links(&self, file: FileId) -> Option<Vec<Link>> {
        let importer = &self.tree.files[file];
        let language = importer.facts.language?;
        if language.family() != Language::TypeScript {
            return None;
        }
        let (directory, configs) = (path::parent(&importer.path), self.configs.nearest(&importer.path));
        let is_typed = language != Language::JavaScript;
        let find = |directory: &str, relative: &str| probe(self.tree, directory, relative, is_typed);
        let resolve = |specifier: &str| {
            if matches!(specifier.split('/').next(), Some("." | "..")) {
                return find(directory, specifier).or_else(|| self.packages.at_path(directory, specifier));
            }
            if specifier.starts_with("node:") {
                return None;
            }
            let find_or_enter = |base: &str, relative: &str| {
                find(base, relative).or_else(|| self.packages.at_path(base, relative))
            };
            configs
                .iter()
                .find_map(|config| config.resolve(specifier, find_or_enter))
                .or_else(|| self.packages.resolve(&importer.path, specifier))
                .or_else(|| self.by_convention(&importer.path, specifier, find))
        };
        let links = importer.facts.imports.iter().enumerate().filter_map(|(at, import)| {
            Some(Link { via: Via::Import(at), file: resolve(without_decorations(&import.source))? })
        });
        Some(links.collect())
    }
}

impl Scripts<'_> {
    fn by_convention(
        &self,
        importer: &str,
        specifier: &str,
        find: impl Fn(&str, &str) -> Option<FileId>,
    ) -> Option<FileId> {
        let (head, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        let (_, folders) = CONVENTIONS.iter().find(|(alias, _)| *alias == head)?;
        let package = self.packages.directory_around(importer);
        folders.iter().find_map(|folder| find(&path::join(package, folder), rest))
    }
}

/// Drops a bundler's `loader!` prefixes and `?query` suffix.
fn without_decorations(specifier: &str) -> &str {
    let specifier = specifier.rsplit_once('!').map_or(specifier, |(_, module)| module);
    specifier.split_once('?').map_or(specifier, |(module, _)| module)
}

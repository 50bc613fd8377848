//! The project's own npm packages, entered by name or by folder and followed back to their sources.

use std::{cmp::Reverse, sync::OnceLock};

use rustc_hash::FxHashMap;

use super::{aliases::Aliases, probe::probe};
use crate::{
    graph::Tree,
    model::{Ecosystem, FileId, FileKind, Manifest},
    text::path,
};

/// Folders that hold what a build made, in any nesting: `dist/esm`, `build/types`.
const OUTPUT_FOLDERS: [&str; 14] = [
    "dist", "lib", "build", "out", "esm", "cjs", "es", "umd", "mjs", "commonjs", "types", "typings", "dts",
    "src",
];
/// What a build appends to the name of a source, from the outside in: `a.esm.min.js`, `a.cjs.js`, `a.d.ts`.
const BUILT_SUFFIXES: [&str; 13] =
    [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".d", ".min", ".esm", ".cjs", ".umd", ".es"];
const SOURCE_FOLDERS: [&str; 4] = ["src", "source", "lib", ""];
/// Node's own modules, which no package can stand in for.
#[rustfmt::skip]
const BUILT_IN: [&str; 42] = [
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram",
    "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module", "net",
    "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream",
    "string_decoder", "sys", "timers", "tls", "trace_events", "tty", "url", "util", "v8", "vm", "wasi",
    "worker_threads", "zlib",
];

pub(super) struct Packages<'a> {
    tree: &'a Tree<'a>,
    by_directory: FxHashMap<&'a str, Package<'a>>,
    by_name: FxHashMap<&'a str, Vec<&'a str>>,
}

struct Package<'a> {
    directory: &'a str,
    manifest: &'a Manifest,
    aliases: Aliases<'a>,
    /// A fixture or a sample may borrow the name of a real package, so only its neighbours see it.
    is_local: bool,
    entry: OnceLock<Option<FileId>>,
    /// The folders that its tsconfigs build into, each with the one that it mirrors, from the root.
    outputs: Vec<(String, String)>,
}

impl<'a> Packages<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut packages = Self { tree, by_directory: FxHashMap::default(), by_name: FxHashMap::default() };
        for (file, manifest) in tree
            .import_configs(Ecosystem::Deno)
            .filter(|(_, it)| !it.name.is_empty())
            .chain(tree.manifests(Ecosystem::Npm))
        {
            let directory = path::parent(file);
            let is_local = tree
                .find(file)
                .is_some_and(|id| matches!(tree.files[id].kind, FileKind::Test | FileKind::Example));
            let package = Package {
                directory,
                manifest,
                aliases: Aliases::new(manifest),
                is_local,
                entry: OnceLock::new(),
                outputs: Vec::new(),
            };
            packages.by_directory.insert(directory, package);
            if !manifest.name.is_empty() {
                packages.by_name.entry(&manifest.name).or_default().push(directory);
            }
        }
        for (file, config) in tree.manifests(Ecosystem::TsConfig) {
            let folder = |relative| path::resolve(path::parent(file), relative);
            let output =
                config.output.as_ref().and_then(|(output, sources)| folder(output).zip(folder(sources)));
            let around = packages.directory_around(file);
            if let Some(package) = packages.by_directory.get_mut(around) {
                package.outputs.extend(output);
            }
        }
        packages
    }

    /// Resolves `name`, `name/subpath` or `#internal`.
    pub fn resolve(&self, importer: &str, specifier: &str) -> Option<FileId> {
        if specifier.starts_with('#') {
            let package = self.by_directory.get(self.directory_around(importer))?;
            return package.aliases.targets(specifier).find_map(|target| match target.starts_with('.') {
                true => self.source_of(package, &target),
                false => self.resolve_named(importer, &target),
            });
        }
        if BUILT_IN.contains(&specifier) {
            return None;
        }
        self.resolve_named(importer, specifier)
    }

    /// The entry of the package at `relative`, or the source of the unbuilt file there.
    pub fn at_path(&self, directory: &str, relative: &str) -> Option<FileId> {
        let target = path::resolve(directory, relative)?;
        if let Some(package) = self.by_directory.get(target.as_str()) {
            return self.entry(package);
        }
        let package = self.by_directory.get(self.directory_around(&target))?;
        let inside = path::strip(&target, package.directory)?;
        // Only what is never committed; a file missing from `src` or `lib` is just missing.
        let is_output = matches!(inside.split('/').next(), Some("dist" | "build" | "out"));
        is_output.then(|| self.source_of(package, inside))?
    }

    /// The folder of the package that holds `file`, or else the root.
    pub fn directory_around<'f>(&self, file: &'f str) -> &'f str {
        path::ancestors(file).find(|directory| self.by_directory.contains_key(directory)).unwrap_or_default()
    }

    /// The folder of the package that `specifier` names, and the rest of the specifier.
    pub fn split<'s>(&self, importer: &str, specifier: &'s str) -> Option<(&'a str, &'s str)> {
        let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, subpath) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
        let subpath = subpath.trim_start_matches('/');
        let own = self.by_directory.get(self.directory_around(importer));
        let renamed = own.and_then(|own| own.manifest.renamed.iter().find(|(alias, _)| alias == name));
        let name = match renamed {
            Some((_, folder)) if folder.starts_with('.') => {
                match path::resolve(own?.directory, folder).and_then(|it| self.by_directory.get(it.as_str()))
                {
                    Some(package) => return Some((package.directory, subpath)),
                    None => name,
                }
            }
            Some((_, real)) => real,
            None => name,
        };
        // Without `exports`, a package that depends on its namesake in the registry means that one.
        let means_namesake = own.is_some_and(|own| {
            own.manifest.name == name
                && own.manifest.depends_on(name)
                && own.manifest.aliases.iter().all(|(key, _)| key.starts_with('#'))
        });
        if means_namesake {
            return None;
        }
        let is_visible = |&&directory: &&&str| {
            !self.by_directory[directory].is_local
                || path::strip(importer, path::parent(path::parent(directory))).is_some()
        };

        let candidates = self.by_name.get(name)?.iter().filter(is_visible);
        let nearest = candidates.min_by_key(|directory| {
            (Reverse(path::shared_depth(directory, importer)), path::depth(directory))
        })?;
        Some((nearest, subpath))
    }

    fn resolve_named(&self, importer: &str, specifier: &str) -> Option<FileId> {
        let (directory, subpath) = self.split(importer, specifier)?;
        let package = &self.by_directory[directory];
        if subpath.is_empty() {
            return self.entry(package);
        }
        self.exported(package, &["./", subpath].concat()).or_else(|| self.source_of(package, subpath))
    }

    fn entry(&self, package: &Package) -> Option<FileId> {
        *package.entry.get_or_init(|| {
            let declared = || {
                self.best(
                    package
                        .manifest
                        .entry_points
                        .iter()
                        .filter(|it| !it.contains("bin/"))
                        .filter_map(|it| self.source_of(package, it)),
                )
            };
            self.exported(package, ".").or_else(declared).or_else(|| self.source_of(package, "index"))
        })
    }

    fn exported(&self, package: &Package, key: &str) -> Option<FileId> {
        self.best(package.aliases.targets(key).filter_map(|target| self.source_of(package, &target)))
    }

    /// The first of `files` that is code, or else the first: a declaration file or a stylesheet.
    fn best(&self, files: impl Iterator<Item = FileId>) -> Option<FileId> {
        let mut other = None;
        for file in files {
            let candidate = &self.tree.files[file];
            if candidate.facts.language.is_some() && !path::name(&candidate.path).contains(".d.") {
                return Some(file);
            }
            other.get_or_insert(file);
        }
        other
    }

    /// The file at `target` in `package`, or the source that a build makes it from.
    fn source_of(&self, package: &Package, target: &str) -> Option<FileId> {
        let written = probe(self.tree, package.directory, target, true);
        let mut inside = target.trim_start_matches("./");
        let is_built =
            |file: FileId| self.tree.files[file].kind == FileKind::Generated || inside.starts_with("dist/");
        if written.is_some_and(|file| !is_built(file)) {
            return written;
        }
        inside = BUILT_SUFFIXES.iter().fold(inside, |stem, suffix| stem.strip_suffix(suffix).unwrap_or(stem));
        let mut tails = std::iter::successors(Some(inside), |rest| {
            rest.split_once('/').filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder)).map(|(_, tail)| tail)
        });
        let in_sources = |tail| {
            SOURCE_FOLDERS.iter().find_map(|folder| {
                probe(self.tree, &path::join(package.directory, folder), tail, true)
                    .filter(|&file| Some(file) != written)
            })
        };
        let built = path::resolve(package.directory, inside).unwrap_or_default();
        let mirrored = package.outputs.iter().find_map(|(output, sources)| {
            probe(self.tree, sources, path::strip(&built, output)?, true)
                .filter(|&file| Some(file) != written)
        });
        mirrored.or_else(|| tails.find_map(in_sources)).or(written)
    }
}

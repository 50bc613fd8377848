//! Resolves Python imports.
//!
//! `sys.path` is not written down anywhere, so it is inferred. An absolute import is tried in the folders above
//! the importing file that are not packages themselves, nearest first, and then in the project's source roots.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, Resolver, Tree, Via};
use crate::{
    model::{Ecosystem, File, FileId, FileKind, Language},
    text::path,
};

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    Box::new(Python::new(tree))
}

struct Python<'a> {
    tree: &'a Tree<'a>,
    /// Each module by its path without `.py` or `/__init__.py`. A folder with no `__init__.py` has no file.
    modules: FxHashMap<&'a str, Option<FileId>>,
    /// For each top-level name, the source roots that offer it to the whole project.
    roots: FxHashMap<&'a str, Vec<&'a str>>,
    /// The packages that are installed under another name than their folder's, and that folder.
    renamed: Vec<(&'a str, String)>,
    /// What the project says that it installs.
    installed: FxHashSet<&'a str>,
}

impl<'a> Python<'a> {
    fn new(tree: &'a Tree<'a>) -> Self {
        let mut modules = FxHashMap::<&str, Option<FileId>>::default();
        let mut packages = Vec::new();
        for (id, file) in tree.files.iter().enumerate() {
            let Some(module) = file.path.strip_suffix(".py").or_else(|| file.path.strip_suffix(".pyi"))
            else {
                continue;
            };
            let is_package = path::name(module) == "__init__";
            let module = if is_package { path::parent(module) } else { module };
            // Paths are sorted, so `a.py` comes before both `a.pyi`, which yields, and `a/__init__.py`, which wins.
            let entry = modules.entry(module).or_default();
            if entry.is_none() || file.path.ends_with("__init__.py") {
                *entry = Some(id);
            }
            if is_package && file.kind == FileKind::Source {
                packages.push(module);
            }
            for directory in path::ancestors(module) {
                if modules.contains_key(directory) {
                    break;
                }
                modules.insert(directory, None);
            }
        }
        let configs = || tree.manifests(Ecosystem::Python).chain(tree.import_configs(Ecosystem::Python));
        let installed = configs().flat_map(|(_, it)| &it.dependencies).map(String::as_str).collect();
        let renamed = configs().flat_map(|(file, config)| {
            config.aliases.iter().filter_map(|(name, folders)| {
                Some((name.as_str(), path::resolve(path::parent(file), folders.first()?)?))
            })
        });
        let mut python =
            Self { tree, modules, roots: FxHashMap::default(), renamed: renamed.collect(), installed };
        python.find_roots(&packages);
        python
    }

    fn find_roots(&mut self, packages: &[&'a str]) {
        let mut declared = FxHashSet::from_iter([String::new(), "src".into()]);
        for (manifest_path, manifest) in self.tree.manifests(Ecosystem::Python) {
            let roots = manifest.source_roots.iter().map(String::as_str).chain([".", "src"]);
            declared.extend(roots.filter_map(|root| path::resolve(path::parent(manifest_path), root)));
        }
        for (file, config) in self.tree.import_configs(Ecosystem::Python) {
            declared.extend(
                config.source_roots.iter().filter_map(|root| path::resolve(path::parent(file), root)),
            );
        }
        let is_declared = |module: &&str| declared.contains(path::parent(module));
        // A package under folders that are not packages is taken to be installed, unless it is in a namespace.
        let is_outermost = |module: &&str| !path::ancestors(module).any(|above| self.is_package(above));
        let outermost = packages.iter().copied().filter(is_outermost);
        let mut offered: Vec<_> = self.modules.keys().copied().filter(is_declared).chain(outermost).collect();
        offered.sort_unstable_by_key(|module| (!is_declared(module), *module));
        offered.dedup();
        for module in offered.into_iter().filter(|module| !is_standard(path::name(module))) {
            self.roots.entry(path::name(module)).or_default().push(path::parent(module));
        }
    }

    fn is_package(&self, directory: &str) -> bool {
        self.file_of(directory)
            .is_some_and(|id| self.tree.files[id].path.trim_end_matches('i').ends_with("__init__.py"))
    }

    fn file_of(&self, module: &str) -> Option<FileId> {
        *self.modules.get(module)?
    }

    /// The paths that the module `source` may have, likeliest first.
    fn candidates(&self, importer: &str, local_roots: &[LocalRoot], source: &str) -> Vec<String> {
        let name = source.trim_start_matches('.');
        if let Some(levels) = (source.len() - name.len()).checked_sub(1) {
            let base = path::ancestors(importer).nth(levels);
            return base.map(|base| path::join(base, &name.replace('.', "/"))).into_iter().collect();
        }
        let top = name.split('.').next().unwrap_or(name);
        let is_standard = is_standard(top);
        // `proj/celery.py` is named after the library that it sets up, and the folder is then not on the path.
        let is_namesake = |root: &LocalRoot| {
            let sibling = self.tree.find(&format!("{}.py", path::join(root.directory, top)));
            sibling.is_some_and(|id| self.installed.contains(top) || imports_own_name(&self.tree.files[id]))
        };
        let local =
            local_roots.iter().filter(|root| (root.hides_standard || !is_standard) && !is_namesake(root));
        let mut shared = self.roots.get(top).cloned().unwrap_or_default();

        shared.sort_by_key(|root| std::cmp::Reverse(path::shared_depth(root, importer)));
        let relative = name.replace('.', "/");
        let paths = local.map(|root| root.directory).chain(shared).map(|root| path::join(root, &relative));
        let renamed = self.renamed.iter().filter_map(|(package, folder)| {
            Some(path::join(folder, path::strip(&relative, &package.replace('.', "/"))?))
        });
        renamed.chain(paths).filter(|module| self.modules.contains_key(module.as_str())).collect()
    }

    /// The folders above `file` that may be on `sys.path` when it runs, likeliest first.
    fn local_roots(&self, file: &'a File) -> Vec<LocalRoot<'a>> {
        let own = path::parent(&file.path);
        let (packages, plain): (Vec<_>, Vec<_>) =
            path::ancestors(&file.path).partition(|it| self.is_package(it));
        // A plain folder inside a package is a namespace, which hides nothing.
        let root =
            |directory| LocalRoot { directory, hides_standard: directory == own && packages.is_empty() };
        let is_run_from =
            |directory: &&str| directory.is_empty() || *directory == own && file.facts.is_entry_point;
        plain.into_iter().chain(packages.iter().copied().filter(is_run_from)).map(root).collect()
    }

    /// The file of `name` as a submodule of `package`, unless the package binds that name to something else,
    /// as `from .config import config` does.
    fn submodule(&self, package: &str, own_file: Option<FileId>, name: &str) -> Option<FileId> {
        let submodule = self.file_of(&path::join(package, name))?;
        let imports = own_file.iter().flat_map(|&id| &self.tree.files[id].facts.imports);
        let mut from_submodule = imports.filter(|import| import.source.rsplit('.').next() == Some(name));
        let is_rebound = from_submodule.any(|import| import.names.iter().any(|it| it.local() == name));
        (!is_rebound || path::name(package) == name).then_some(submodule)
    }
}

struct LocalRoot<'a> {
    directory: &'a str,
    /// Whether it is a script's own folder, which comes before the standard library.
    hides_standard: bool,
}

impl Resolver for Python<'_> {
    fn links(&self, file: FileId) -> Vec<Link> {
        let importer = &self.tree.files[file];

        let mut links = Vec::new();
        let has_imports = !importer.facts.imports.is_empty();
        let local_roots = if has_imports { self.local_roots(importer) } else { Vec::new() };
        for (position, import) in importer.facts.imports.iter().enumerate() {
            for module in self.candidates(&importer.path, &local_roots, &import.source) {
                let before = links.len();
                let own_file = self.file_of(&module);
                // A module that is a plain file has no submodules.
                if own_file.is_none() || self.is_package(&module) {
                    for (place, name) in import.names.iter().enumerate() {
                        let submodule = self.submodule(&module, own_file, &name.name);
                        links.extend(
                            submodule.map(|file| Link { via: Via::Submodule(position, place), file }),
                        );
                    }
                }
                let has_other_names = import.names.is_empty() || links.len() - before < import.names.len();
                let own_file = own_file.filter(|&own| has_other_names && own != file);
                links.extend(own_file.map(|file| Link { via: Via::Import(position), file }));
                if links.len() > before {
                    break;
                }
            }
        }
        links
    }
}

/// Whether `file` is a Python module that imports its own name, which must then be that of something else.
pub(super) fn imports_own_name(file: &File) -> bool {
    let is_own = |source: &str| source.split('.').next() == Some(path::stem(&file.path));
    file.facts.language == Some(Language::Python) && file.facts.imports.iter().any(|it| is_own(&it.source))
}

/// Whether `name` is one of the standard modules whose names projects tend to reuse for their own files.
#[rustfmt::skip]
fn is_standard(name: &str) -> bool {
    matches!(name,
        "abc" | "argparse" | "array" | "ast" | "asyncio" | "base64" | "builtins" | "calendar" | "cmd" | "code"
        | "codecs" | "collections" | "concurrent" | "configparser" | "contextlib" | "copy" | "csv" | "ctypes"
        | "dataclasses" | "datetime" | "decimal" | "email" | "encodings" | "enum" | "fractions" | "functools"
        | "gettext" | "glob" | "gzip" | "hashlib" | "hmac" | "html" | "http" | "importlib" | "inspect" | "io"
        | "ipaddress" | "itertools" | "json" | "keyword" | "locale" | "logging" | "math" | "mimetypes"
        | "multiprocessing" | "numbers" | "operator" | "os" | "pathlib" | "pickle" | "platform" | "pprint"
        | "profile" | "queue" | "random" | "re" | "resource" | "secrets" | "select" | "selectors" | "shutil"
        | "signal" | "site" | "socket" | "sqlite3" | "ssl" | "stat" | "statistics" | "string" | "struct"
        | "subprocess" | "sys" | "tempfile" | "threading" | "time" | "token" | "tokenize" | "trace"
        | "traceback" | "types" | "typing" | "unittest" | "urllib" | "uuid" | "warnings" | "weakref" | "xml"
        | "zipfile" | "zlib" | "zoneinfo")
}

//! Resolves Go imports to the files that define what is used, and links the files of a package to each other.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Link, Resolver, Tree, Via};
use crate::{
    language::pattern,
    model::{Ecosystem, File, FileId, Language, Manifest},
    text::path,
};

/// A name with more definitions than this, one for each platform, is linked to its commonest platform's alone.
const MAX_VARIANTS: usize = 8;
/// Room is reserved for no more names than this: in a larger package, most definitions are such variants.
const MAX_RESERVED_NAMES: usize = 8000;

pub(super) fn resolver<'a>(tree: &'a Tree<'a>) -> Box<dyn Resolver + 'a> {
    let mut directories = FxHashMap::<_, Directory>::default();
    for (id, file) in tree.files.iter().enumerate().filter(|(_, file)| is_go(file)) {
        directories.entry(path::parent(&file.path)).or_default().files.push(id);
    }
    let modules: Vec<_> = tree.manifests(Ecosystem::Go).map(|(file, it)| (path::parent(file), it)).collect();
    let mut by_name = FxHashMap::default();
    for &(directory, manifest) in modules.iter().filter(|(directory, _)| !directory.contains("testdata")) {
        by_name.entry(manifest.name.as_str()).or_insert(directory);
    }
    let platforms =
        tree.files.iter().map(|file| if is_go(file) { Platform::of(&file.path) } else { Platform::ANY });
    let modules = modules.into_iter().collect();
    let workspaces = tree.import_configs(Ecosystem::Go).map(|(file, it)| (path::parent(file), it)).collect();
    Box::new(Go {
        files: tree.files,
        directories,
        modules,
        workspaces,
        by_name,
        platforms: platforms.collect(),
    })
}

struct Go<'a> {
    files: &'a [File],
    directories: FxHashMap<&'a str, Directory<'a>>,
    /// Each `go.mod` by its directory.
    modules: FxHashMap<&'a str, &'a Manifest>,
    /// Each `go.work` that replaces a module, with its directory.
    workspaces: Vec<(&'a str, &'a Manifest)>,
    /// Each module's directory by its module path.
    by_name: FxHashMap<&'a str, &'a str>,
    platforms: Vec<Platform>,
}

#[derive(Default)]
struct Directory<'a> {
    files: Vec<FileId>,
    index: OnceLock<Index<'a>>,
}

/// What the files of one directory define.
struct Index<'a> {
    /// The file that stands for the package that importers see.
    representative: Option<FileId>,
    /// For each name, its latest place in `definers`.
    names: FxHashMap<&'a str, usize>,
    /// A file that defines a name, and the place of the one before it that does.
    definers: Vec<(FileId, Option<usize>)>,
}

impl<'a> Go<'a> {
    fn index(&self, directory: &str) -> Option<&Index<'a>> {
        let Directory { files, index } = self.directories.get(directory)?;
        Some(index.get_or_init(|| {
            let importable = files.iter().copied().filter(|&id| !is_test(&self.files[id]));
            let representative = importable.min_by_key(|&id| {
                let (file, package) = (&self.files[id], &self.files[id].facts.package);
                (package == "main", path::stem(&file.path) != package, self.platforms[id] != Platform::ANY)
            });
            let count = files.iter().map(|&id| self.files[id].facts.definitions.len()).sum();
            let mut index =
                Index { representative, names: FxHashMap::default(), definers: Vec::with_capacity(count) };
            index.names.reserve(count.min(MAX_RESERVED_NAMES));
            for &id in files {
                for definition in &self.files[id].facts.definitions {
                    let earlier = index.names.insert(&definition.name, index.definers.len());
                    index.definers.push((id, earlier));
                }
            }
            index
        }))
    }

    /// The package that `source` means to a file in `directory`, whose module is `module`.
    fn find(&self, directory: &str, module: Option<(&str, &Manifest)>, source: &str) -> Option<&Index<'a>> {
        let inside = |base: &str, rest: &str| self.index(&path::join(base, rest));
        if source.starts_with('.') {
            return self.index(&path::resolve(directory, source)?);
        }
        let is_standard = !source.split('/').next()?.contains('.');
        let standard = || inside(self.by_name.get("std").filter(|_| is_standard)?, source);
        let named = || {
            let mut prefixes = std::iter::once(source).chain(path::ancestors(source));
            prefixes.find_map(|prefix| inside(self.by_name.get(prefix)?, path::strip(source, prefix)?))
        };
        let Some((root, manifest)) = module else {
            // Without a `go.mod`, the tree is a GOPATH or part of a module, and only the end of the path can match.
            let mut suffixes =
                source.match_indices('/').map(|(at, _)| &source[at + 1..]).filter(|_| !is_standard);
            let below =
                || path::ancestors(directory).find_map(|base| inside(&path::join(base, "vendor"), source));
            return standard()
                .or_else(named)
                .or_else(below)
                .or_else(|| suffixes.find_map(|it| self.index(it)));
        };
        let replaced = || {
            let workspaces =
                self.workspaces.iter().copied().filter(|(top, _)| path::strip(root, top).is_some());
            workspaces.chain([(root, manifest)]).find_map(|(base, config)| {
                config.aliases.iter().find_map(|(name, targets)| {
                    let rest = path::strip(source, name)?;
                    inside(&path::resolve(base, targets.first()?)?, rest)
                })
            })
        };
        let own = || inside(root, path::strip(source, &manifest.name).filter(|_| !manifest.name.is_empty())?);
        let vendored = || inside(&path::join(root, "vendor"), source);
        standard().or_else(replaced).or_else(own).or_else(vendored).or_else(named)
    }

    /// Adds a link to each file in `index` that defines one of `names`, is visible, and can be built with `user`.
    fn link_definers<'n>(
        &self,
        links: &mut Vec<Link>,
        (user, via): (FileId, Via),
        index: &Index,
        names: impl Iterator<Item = &'n str>,
        is_visible: impl Fn(&File) -> bool,
    ) {
        for name in names {
            let places =
                std::iter::successors(index.names.get(name).copied(), |&place| index.definers[place].1);
            let files = places.map(|place| index.definers[place].0);
            let files = files
                .filter(|&id| self.platforms[id].fits(self.platforms[user]) && is_visible(&self.files[id]));
            let first = links.len();
            links.extend(files.map(|file| Link { via, file }));
            if links.len() - first > MAX_VARIANTS {
                let commonest =
                    links.drain(first..).min_by_key(|link| (self.platforms[link.file], link.file));
                links.extend(commonest);
            }
        }
    }
}

impl Resolver for Go<'_> {
    fn links(&self, id: FileId) -> Vec<Link> {
        let file = &self.files[id];
        let directory = path::parent(&file.path);
        let module = path::ancestors(&file.path).find_map(|root| Some((root, *self.modules.get(root)?)));
        let uses = || file.facts.uses.iter().map(|name| name.as_str());
        let is_in_test = is_test(file);
        let mut links = Vec::new();
        for (position, import) in file.facts.imports.iter().enumerate() {
            let Some(index) = self.find(directory, module, &import.source) else { continue };
            let Some(representative) = index.representative else { continue };
            let (via, first) = (Via::Import(position), links.len());
            // An external test also sees what the package's own tests export.
            let sees_tests = is_in_test && path::parent(&self.files[representative].path) == directory;
            let package = &self.files[representative].facts.package;
            let is_visible = |other: &File| other.facts.package == package && (sees_tests || !is_test(other));
            let members = import.members_used.iter().filter_map(|member| Some(member.split_once('.')?.1));
            // The reader knows a package only by its folder's name, so those of another name are among the uses.
            let by_real_name =
                uses().filter_map(|name| name.strip_prefix(package.as_str())?.strip_prefix('.'));
            let names = members.chain(by_real_name).chain(import.is_glob.then(uses).into_iter().flatten());
            self.link_definers(&mut links, (id, via), index, names, is_visible);
            if links.len() == first {
                links.push(Link { via, file: representative });
            }
        }
        let is_sibling =
            |other: &File| other.facts.package == file.facts.package && (is_in_test || !is_test(other));
        if let Some(index) = self.index(directory) {
            self.link_definers(&mut links, (id, Via::Scope), index, uses(), is_sibling);
        }
        links
    }
}

/// The system and architecture that a file's name restricts it to, as places from 1 in the lists of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Platform(usize, usize);

/// The commonest come first. The go tool gives `unix` no meaning in a file name, but authors do.
#[rustfmt::skip]
const SYSTEMS: &[&str] = &[
    "unix", "linux", "darwin", "windows", "freebsd", "aix", "android", "dragonfly", "hurd", "illumos", "ios", "js",
    "netbsd", "openbsd", "plan9", "solaris", "wasip1", "zos",
];
#[rustfmt::skip]
const ARCHITECTURES: &[&str] = &[
    "amd64", "arm64", "386", "arm", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc", "ppc64", "ppc64le",
    "riscv64", "s390x", "sparc64", "wasm",
];

impl Platform {
    const ANY: Self = Self(0, 0);

    fn of(file: &str) -> Self {
        let stem = path::stem(file);
        let stem = stem.strip_suffix("_test").unwrap_or(stem);
        let mut parts =
            stem.split_once('_').into_iter().flat_map(|(_, suffix)| suffix.rsplit('_')).peekable();
        let mut take = |list: &[&str]| {
            let place = parts.peek().and_then(|part| list.iter().position(|it| it == part));
            parts.next_if(|_| place.is_some());
            place.map_or(0, |place| place + 1)
        };
        let architecture = take(ARCHITECTURES);
        Self(take(SYSTEMS), architecture)
    }

    fn fits(self, other: Self) -> bool {
        let agree = |a, b| a == 0 || b == 0 || a == b;
        let covers = |a: usize, b: usize| match (SYSTEMS[a - 1], SYSTEMS[b - 1]) {
            ("unix", system) => !matches!(system, "windows" | "plan9"),
            pair => matches!(pair, ("linux", "android") | ("darwin", "ios") | ("solaris", "illumos")),
        };
        agree(self.1, other.1)
            && (agree(self.0, other.0) || covers(self.0, other.0) || covers(other.0, self.0))
    }
}

fn is_go(file: &File) -> bool {
    file.facts.language == Some(Language::Go)
}

fn is_test(file: &File) -> bool {
    pattern::fits(&file.path, Language::Go.row().tests)
}

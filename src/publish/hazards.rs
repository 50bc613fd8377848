//! The folders where a stray file is known to do harm, or to be published.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{
    graph::FolderId,
    model::{Ecosystem, File, FileKind, INDEX_FILE, Language, MAP_FILE, Manifest},
    snapshot::Snapshot,
    text::path,
};

/// What gives a hazard away. Lists are separated by spaces.
pub(super) enum Sign {
    /// One of these names, in any letter case.
    Named(&'static str),
    /// One of these names, with Markdown pages inside.
    PagesNamed(&'static str),
    /// This name, next to a file of that one.
    Beside(&'static str, &'static str),
    /// A path with one of these endings.
    EndsWith(&'static str),
    /// A file inside whose name begins like one of these.
    Holds(&'static str),
    /// A manifest inside that passes this test.
    Package(fn(&Manifest) -> bool),
    /// Whatever this finds.
    Other(fn(&Snapshot, FolderId) -> bool),
}

use Sign::{Beside, EndsWith, Holds, Named, Other, Package, PagesNamed};

pub(super) const HATCH: Sign = Package(|package| package.build_backend.starts_with("hatchling"));
pub(super) const NPM_WITHOUT_LIST: Sign =
    Package(|package| package.ecosystem == Ecosystem::Npm && !package.is_private && package.ships.is_none());
pub(super) const EDITOR_EXTENSION: Sign =
    Package(|package| package.is_editor_extension && package.ships.is_none());
pub(super) const PRETTIER: Sign = Holds(".prettier prettier.config.");

/// Each holds for a folder and all below it.
#[rustfmt::skip]
pub(super) const IN_SUBTREE: &[(Sign, &str)] = &[
    (Named("migrations migration migrate drizzle alembic"), "migration tools read every entry"),
    (Holds("_journal.json"), "migration tools read every entry"),
    (Named("public static wwwroot htdocs public_html"), "its files are served or copied into builds"),
    (Named("res resources assets"), "its files are packed into the product"),
    (EndsWith("src/main/webapp"), "its files are packed into the product"),
    (Beside("web", "pubspec.yaml"), "Flutter copies it into web builds"),
    (Named("fixtures fixture __fixtures__ testdata test-data test_data __snapshots__ snapshots golden"), "tests read every file in it"),
    (Named("templates issue_template pull_request_template"), "its files are loaded or copied as templates"),
    (Named("vendor third_party third-party pods"), "it is someone else's code"),
    (PagesNamed("posts _posts _drafts blog content articles pages"), "Markdown in it becomes pages"),
    (Other(is_sphinx_source), "Sphinx would build Markdown in it into pages"),
    (Other(is_hidden), "a tool reads what is in it"),
    (EndsWith(".d"), "every file in it is loaded as config"),
    (EndsWith(".xcodeproj .xcworkspace .xcassets .lproj .bundle"), "Xcode bundles every file in it"),
    (Holds("Chart.yaml"), "Helm loads or packs every file in a chart"),
    (Holds(".npmignore"), "npm would publish it, since .npmignore replaces .gitignore"),
    (Holds("MANIFEST.in"), "setuptools may pack it"),
    (Other(is_packed_whole), "its build backend packs every file in it"),
    (Other(is_inner_package), "its package would publish it"),
];

/// Each keeps the root pair out of the root too, unless the user asked for pairs beside the source.
#[rustfmt::skip]
pub(super) const IN_ROOT: &[(Sign, &str)] = &[
    (Other(has_scripts), "JavaScript's formatters and packagers would see it"),
    (Holds("package.json deno.json"), "JavaScript's formatters and packagers would see it"),
    (PRETTIER, "a formatter or linter would check it"),
    (Holds(".markdownlint .mdformat .remarkrc .rumdl .mega-linter dprint. .dprint. biome.json .biome.json"), "a formatter or linter would check it"),
    (HATCH, "its package would publish it"),
    (Package(|package| matches!(package.ecosystem, Ecosystem::Gem | Ecosystem::Composer)), "its package would publish it"),
    (Holds("Dockerfile Containerfile"), "an image would hold it"),
];

impl Sign {
    pub(super) fn marks(&self, snapshot: &Snapshot, id: FolderId) -> bool {
        let folder = &snapshot.folders[id];
        let name = path::name(&folder.path);
        let is_named = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        let is_page =
            |file: &File| path::extension(&file.path).starts_with("md") && path::stem(&file.path) != "README";
        match self {
            Named(names) => is_named(names),
            PagesNamed(names) => is_named(names) && snapshot.subtree_files(id).iter().any(is_page),
            Beside(wanted, marker) => {
                name == *wanted && snapshot.find(&path::join(path::parent(&folder.path), marker)).is_some()
            }
            EndsWith(endings) => endings.split(' ').any(|ending| folder.path.ends_with(ending)),
            Holds(starts) => (snapshot.files_in(id))
                .any(|file| starts.split(' ').any(|start| path::name(&file.path).starts_with(start))),
            Package(test) => packages(snapshot, id).any(test),
            Other(test) => test(snapshot, id),
        }
    }
}

/// The folders whose pairs the patterns in the files of `id` would take in, each with the reason.
pub(super) fn listed(snapshot: &Snapshot, id: FolderId) -> Vec<(FolderId, &'static str)> {
    let anchored = |pattern: &String| format!("/{}", pattern.trim_start_matches("all:"));
    let mut lists = Vec::<(Vec<String>, _)>::new();
    for package in packages(snapshot, id) {
        let ships = package.ships.iter().flatten().map(|pattern| as_gitignore(pattern, package.ecosystem));
        lists.push((ships.collect(), "its package's list of files ships it"));
        let globs = package.members.iter().filter(|member| member.contains(['*', '?', '[']));
        lists.push((globs.map(anchored).collect(), "a leftover folder would break the workspace"));
    }
    let go = snapshot.files_in(id).filter(|file| file.facts.language == Some(Language::Go));
    let embeds = go.flat_map(|file| &file.facts.embeds);
    lists.push((embeds.map(anchored).collect(), "go:embed packs it into the program"));
    // Any folder beside an Xcode project may be one of its synchronized groups.
    let is_xcode =
        snapshot.folders[id].children.iter().any(|&child| EndsWith(".xcodeproj").marks(snapshot, child));
    lists.extend(is_xcode.then(|| (vec!["/*/".to_owned()], "Xcode bundles every file in it")));

    let mut listed = Vec::new();
    for (patterns, reason) in lists.into_iter().filter(|(patterns, _)| !patterns.is_empty()) {
        let matcher = matcher(patterns);
        let is_listed = |&below: &FolderId| {
            let inside =
                path::strip(&snapshot.folders[below].path, &snapshot.folders[id].path).unwrap_or_default();
            let files = [INDEX_FILE, MAP_FILE].map(|name| path::join(inside, name));
            files.iter().any(|file| matcher.matched_path_or_any_parents(file, false).is_ignore())
        };
        listed.extend(snapshot.folders[id].subtree.clone().filter(is_listed).map(|below| (below, reason)));
    }
    listed
}

/// Exclusions are left out: to expect a file too many in a package does no harm.
pub(super) fn matcher(patterns: impl IntoIterator<Item = String>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in patterns.into_iter().filter(|pattern| !pattern.starts_with('!')) {
        let _ = builder.add_line(None, &pattern);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn as_gitignore(pattern: &str, ecosystem: Ecosystem) -> String {
    match pattern.trim_start_matches("./") {
        pattern if ecosystem != Ecosystem::Npm || pattern.starts_with('!') => pattern.to_owned(),
        "" | "." => "*".to_owned(),
        // Extended globs are beyond the matcher, so all below their fixed start counts as shipped.
        pattern if pattern.contains('(') => {
            path::join(path::parent(pattern.split(['*', '(', '{']).next().unwrap_or_default()), "**")
        }
        pattern if pattern.contains('*') => pattern.to_owned(),
        // To npm, a plain name is an entry of the package's own directory.
        pattern => format!("/{}", pattern.trim_start_matches('/')),
    }
}

pub(super) fn packages(snapshot: &Snapshot, id: FolderId) -> impl Iterator<Item = &Manifest> {
    snapshot.files_in(id).filter_map(|file| file.facts.manifest.as_deref())
}

fn has_scripts(snapshot: &Snapshot, _: FolderId) -> bool {
    snapshot.files.iter().any(|file| file.facts.language.map(Language::family) == Some(Language::TypeScript))
}

fn is_hidden(snapshot: &Snapshot, id: FolderId) -> bool {
    let name = path::name(&snapshot.folders[id].path);
    name.starts_with('.') && name != ".github"
}

fn is_sphinx_source(snapshot: &Snapshot, id: FolderId) -> bool {
    let is_start =
        |file: &File| file.kind == FileKind::Docs && matches!(path::stem(&file.path), "index" | "contents");
    Holds("conf.py").marks(snapshot, id) && snapshot.files_in(id).any(is_start)
}

fn is_packed_whole(snapshot: &Snapshot, id: FolderId) -> bool {
    const PACKS_ALL: Sign = Package(|package| {
        ["uv_build", "flit", "pdm", "maturin", "scikit_build"]
            .iter()
            .any(|name| package.build_backend.starts_with(name))
    });
    is_python_source(snapshot, id, &PACKS_ALL)
}

/// Poetry asks git what to leave out, and without a repository packs everything.
pub(super) fn is_packed_without_git(snapshot: &Snapshot, id: FolderId) -> bool {
    is_python_source(snapshot, id, &Package(|package| package.build_backend.starts_with("poetry")))
}

fn is_python_source(snapshot: &Snapshot, id: FolderId, project: &Sign) -> bool {
    (Named("src tests python").marks(snapshot, id) || Holds("__init__.py").marks(snapshot, id))
        && snapshot.folders[id].parent.is_some_and(|parent| project.marks(snapshot, parent))
}

/// Only in the root do we add a line to a package's ignore file.
fn is_inner_package(snapshot: &Snapshot, id: FolderId) -> bool {
    id > 0 && [HATCH, NPM_WITHOUT_LIST, EDITOR_EXTENSION].iter().any(|sign| sign.marks(snapshot, id))
}

//! The exclusions that hold without any ignore file.

/// How firmly a built-in rule excludes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exclusion {
    /// Even when git tracks it.
    Always(&'static str),
    /// Unless git tracks something in it, since the name alone proves little.
    UnlessTracked(&'static str),
}

const DEPENDENCY_FOLDERS: [&str; 6] =
    ["node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store", "__pycache__"];

const TOOL_FOLDERS: [&str; 7] = [".hg", ".svn", ".jj", ".idea", ".ssh", ".gnupg", ".aws"];

/// Hidden folders that hold work of the project's own.
const TELLING_DOT_FOLDERS: [&str; 16] = [
    ".github",
    ".gitlab",
    ".gitea",
    ".forgejo",
    ".circleci",
    ".buildkite",
    ".ci",
    ".devcontainer",
    ".husky",
    ".changeset",
    ".storybook",
    ".vitepress",
    ".vuepress",
    ".cargo",
    ".config",
    ".well-known",
];

/// Output folders, and the files beside them that show which tool made them.
const OUTPUT_FOLDERS: [(&[&str], &[&str]); 4] = [
    (&["target"], &["Cargo.toml", "pom.xml", "build.sbt"]),
    (&["dist", "build", "out", "coverage"], &["package.json"]),
    (&["dist", "build", "htmlcov"], &["pyproject.toml", "setup.py"]),
    (
        &["build", "_build"],
        &["CMakeLists.txt", "build.gradle", "build.gradle.kts", "meson.build", "conf.py", "mix.exs"],
    ),
];

/// Files with which a tool marks a folder as its own.
const TOOL_MARKERS: [&str; 4] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt", "conda-meta"];

/// The rule against the directory `name`. `has_sibling` tells whether an entry lies beside it.
pub(super) fn for_directory(name: &str, has_sibling: impl Fn(&str) -> bool) -> Option<Exclusion> {
    let is_output = || {
        OUTPUT_FOLDERS
            .iter()
            .any(|(names, makers)| names.contains(&name) && makers.iter().any(|maker| has_sibling(maker)))
    };
    if DEPENDENCY_FOLDERS.contains(&name) {
        Some(Exclusion::Always("installed dependencies or their cache"))
    } else if TOOL_FOLDERS.contains(&name) {
        Some(Exclusion::Always("a tool's own folder"))
    } else if name.starts_with('.') && !TELLING_DOT_FOLDERS.contains(&name) {
        Some(Exclusion::UnlessTracked("hidden folder that git does not track"))
    } else if is_output() || name.ends_with(".egg-info") {
        Some(Exclusion::UnlessTracked("build output"))
    } else {
        None
    }
}

/// The rule against a directory, going by what it holds.
pub(super) fn for_contents(has_entry: impl Fn(&str) -> bool) -> Option<Exclusion> {
    let is_marked = TOOL_MARKERS.iter().any(|marker| has_entry(marker));
    is_marked.then_some(Exclusion::UnlessTracked("a virtual environment, cache or build folder"))
}

/// The rule against the file `name`.
pub(super) fn for_file(name: &str) -> Option<Exclusion> {
    let is_litter = [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name)
        || [".pyc", ".swp", ".swo", "~"].iter().any(|suffix| name.ends_with(suffix))
        || name.starts_with(".#")
        || name.starts_with("._");
    is_litter.then_some(Exclusion::Always("left by an editor or the system"))
}

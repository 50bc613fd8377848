//! What a package manifest or build config declares.

use serde::{Deserialize, Serialize};

/// The kind of manifest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ecosystem {
    /// `package.json`.
    #[default]
    Npm,
    /// `Cargo.toml`.
    Cargo,
    /// `pyproject.toml`, `setup.cfg` or `setup.py`.
    Python,
    /// `go.mod`.
    Go,
    /// `pom.xml`.
    Maven,
    /// `build.gradle` or `build.gradle.kts`.
    Gradle,
    /// `composer.json`.
    Composer,
    /// A `.gemspec`.
    Gem,
    /// A `.csproj`.
    Dotnet,
    /// `Package.swift`.
    Swift,
    /// `CMakeLists.txt`.
    CMake,
    /// A `Makefile` or `justfile`.
    Make,
    /// `tsconfig*.json` or `jsconfig.json`.
    TsConfig,
    /// `deno.json` or an import map.
    Deno,
    /// The config of webpack, Vite or their like.
    Bundler,
}

/// A manifest's declarations. Paths are relative to its directory, as written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The kind of manifest.
    pub ecosystem: Ecosystem,
    /// The package or module name.
    pub name: String,
    /// The first sentence of its description.
    pub description: String,
    /// The names of its scripts or targets. Their commands are values, and are not kept.
    pub scripts: Vec<String>,
    /// Its library entries and programs: file paths, or for Python dotted modules.
    pub entry_points: Vec<String>,
    /// Patterns of the files that it publishes, where it lists them: npm's `files`, Cargo's `include`, and the
    /// like of Python's build backends.
    pub ships: Option<Vec<String>>,
    /// Whether it is never published.
    pub is_private: bool,
    /// Whether it is an extension of VS Code, which has a packager of its own.
    pub is_editor_extension: bool,
    /// The patterns of a Cargo workspace's members.
    pub members: Vec<String>,
    /// A Python project's build backend, such as `hatchling.build`.
    pub build_backend: String,
    /// Import specifiers and the paths that they stand for, in order of preference; each may hold one `*`.
    /// From npm's `exports` and `imports`, a tsconfig's `paths`, and renamed or replaced local dependencies.
    pub aliases: Vec<(String, Vec<String>)>,
    /// Directories that absolute imports start from, such as a tsconfig's `baseUrl`.
    pub source_roots: Vec<String>,
    /// Configs that this one builds on.
    pub extends: Vec<String>,
    /// The names of the packages that an npm or Python project takes from a registry.
    pub dependencies: Vec<String>,
    /// The npm dependencies that are the project's own under another name: that name, and a package's or a path.
    pub renamed: Vec<(String, String)>,
    /// A tsconfig's `rootDirs`: folders that relative imports see as one.
    pub merged_roots: Vec<String>,
    /// A tsconfig's `moduleSuffixes`.
    pub module_suffixes: Vec<String>,
    /// The folder that a tsconfig's build writes to, and the one that it mirrors.
    pub output: Option<(String, String)>,
    /// The namespaces that a .NET project opens in all its files.
    pub usings: Vec<String>,
}

impl Manifest {
    /// Whether `package` is among its [`Self::dependencies`].
    pub fn depends_on(&self, package: &str) -> bool {
        self.dependencies.iter().any(|name| name == package)
    }
}

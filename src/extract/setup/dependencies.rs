//! The frameworks that a manifest depends on.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde_json::Value;

use crate::{
    extract::values::{self, fields, select},
    language::{self, Pattern},
    model::Setup,
    stack::{FrameworkId, Layer, Platform},
    text::{self, path},
};
use {Names::*, Platform::*, Standing::*};

/// A manifest with more dependencies than this lists no libraries, since a sample would mislead.
const MAX_LIBRARIES: usize = 12;

/// Where a format lists dependencies: those needed at run time, and then the others.
enum Names {
    /// Pointers to tables or lists.
    At(&'static str, &'static str),
    /// A regular expression, whose groups are names. On a line that speaks of tests they are not needed at run time.
    Matching(&'static str),
}

/// Whether a file makes its directory a part of the project.
enum Standing {
    Part,
    /// If it has a line like this: such a tool has a file in every directory.
    PartWith(&'static str),
    /// It only adds to a part's dependencies.
    Addition,
}

const REQUIREMENT: &str = r"^([A-Za-z][\w.-]*)";
const MSBUILD: &str = r#"(?:Reference|PackageVersion) +Include="([\w.]+)|Sdk="([\w.]+)|<(Use\w+)>[tT]rue"#;
const COORDINATES: &str =
    r#"["']([\w.-]+):([\w.-]+)|\b(?:id|plugin:|kotlin|group)[ (=:]+["']([\w.-]+)|\b(libs\.[\w.]+)"#;

/// By patterns for the end of a path. The first that fits decides.
#[rustfmt::skip]
const FORMATS: &[(&str, Platform, Standing, Names)] = &[
    ("package.json", Node, Part, At("dependencies peerDependencies", "devDependencies")),
    ("deno.json deno.jsonc", Node, Part, At("imports", "")),
    ("composer.json", Php, Part, At("require", "require-dev")),
    ("Cargo.toml", Rust, Part, At("dependencies target/*/dependencies", "dev-dependencies")),
    ("pubspec.yaml", Dart, Part, At("dependencies", "dev_dependencies")),
    ("pyproject.toml", Python, PartWith(r"^\[(?:project|tool\.poetry|build-system|tool\.uv\.workspace)\]"), At(
        "project/dependencies tool/poetry/dependencies",
        "project/optional-dependencies/* dependency-groups/* tool/poetry/group/*/dependencies tool/poetry/dev-dependencies \
         tool/uv/dev-dependencies build-system/requires tool",
    )),
    ("Pipfile", Python, Part, At("packages", "dev-packages")),
    ("setup.py", Python, PartWith(r"^\s*(?:\w+\.)?setup\("), Matching(r#"^\s*["']([\w.-]+)(?:\[.*\])? *(?:[<>=~!]=|["'],$)|_requires? *= *\[["']([\w.-]+)"#)),
    ("setup.cfg", Python, Addition, Matching(r"^[ \t]+([A-Za-z][\w.-]*) *(?:[<>=~!]=|$)|^\[tool:(pytest)")),
    ("requirements.txt", Python, Part, Matching(REQUIREMENT)),
    ("*requirements*.txt requirements*.in requirements/*.txt", Python, Addition, Matching(REQUIREMENT)),
    ("go.mod", Go, Part, Matching(r"^(?:require)?[ \t]+(\S+) v\S+$")),
    ("pom.xml", Jvm, Part, Matching(r"<(?:groupId|artifactId)>([\w.-]+)<")),
    ("build.gradle build.gradle.kts settings.gradle settings.gradle.kts", Jvm, Part, Matching(COORDINATES)),
    ("*.versions.toml", Jvm, Addition, Matching(COORDINATES)),
    ("build.sbt", Jvm, Part, Matching(r#""([\w.-]+)" *%+ *"([\w.-]+)""#)),
    ("project.clj deps.edn", Jvm, Part, Matching(r#"([\w.-]+) +(?:"\d|\{:mvn)"#)),
    ("*.csproj *.fsproj *.vbproj *.sln *.slnx *.slnf", Dotnet, Part, Matching(MSBUILD)),
    ("Directory.*.props", Dotnet, Addition, Matching(MSBUILD)),
    ("global.json", Dotnet, Addition, Matching(r#""runner": *"([\w.]+)"#)),
    ("Gemfile", Ruby, Part, Matching(r#"^(?:gem|  gem) +["']([\w-]+)"#)),
    ("*.gemspec", Ruby, Part, Matching(r#"_dependency[ (]+["']([\w-]+)"#)),
    ("mix.exs", Elixir, Part, Matching(r"\{:(\w+),")),
    ("Package.swift", Swift, Part, Matching(r#"url: *"[^"]*/([\w.-]+?)(?:\.git)?""#)),
    ("project.pbxproj Podfile", Swift, Addition, Matching(r#"repositoryURL = "[^"]*/([\w.-]+?)(?:\.git)?"|^\s*pod ["'](\w+)|SDKROOT = (\w+)|bundle\.(unit-test)"#)),
    ("CMakeLists.txt", Native, PartWith(r"^\s*(?i:project) *\("), Matching(
        r"(?i:find_package|FetchContent_Declare) *\(\s*(\w+)|(?i:pkg_check_modules) *\(.* ([a-z][\w.+-]+)|(?i:(enable_testing) *\(|include *\( *(ctest))",
    )),
    ("meson.build", Native, PartWith(r"^project *\("), Matching(r"dependency\(\s*'([\w.+-]+)")),
    ("configure.ac", Native, Part, Matching(r"PKG_CHECK_MODULES\([^,]*, *\[?([\w.+-]+)|AC_ARG_WITH\(\[?(lib\w+)")),
    ("Makefile.am", Native, Addition, Matching(r"^(?:(TESTS|check-local)\b|SUBDIRS.* (test))")),
    ("build.zig", Native, Part, Matching(r#"\.(addTest)\(|dependency\("(\w+)"#)),
    ("MODULE.bazel WORKSPACE WORKSPACE.bazel", Native, Part, Matching(r#"bazel_dep\(name = "([\w.-]+)"#)),
    ("*.cabal stack.yaml", Haskell, Part, Matching(r"^\s+(?:, *|build-depends: *)?([a-zA-Z][\w-]+) *(?:[>^=,]|$)")),
    ("foundry.toml", Solidity, Part, Matching(r"^\[(profile)\.")),
    ("*.rockspec", Lua, Part, Matching(r#""(busted)"#)),
    ("Project.toml", Julia, Part, At("deps", "")),
    ("DESCRIPTION", R, PartWith("^Package:"), Matching(r"^(?:Imports:|Depends:|Suggests:)? +([A-Za-z][\w.]+)(?: \(.*\))?,?$")),
];

/// The platform, frameworks, libraries and modules of the file at `file`.
pub(super) fn read(file: &str, source: &str) -> Setup {
    static PATTERNS: [OnceLock<Regex>; FORMATS.len()] = [const { OnceLock::new() }; FORMATS.len()];
    static TEST_SWITCH: LazyLock<Regex> =
        LazyLock::new(|| multiline(r#"^\s*(?i:option) *\(\s*(\w*TEST(?:S|ING)?) +"[^"]*"\s*(?:OFF\s*)?\)"#));
    let name = path::name(file);
    let Some(row) = format_of(file) else { return Setup::default() };
    let (_, platform, standing, names) = &FORMATS[row];
    let (needed, others) = match names {
        At(needed, others) => listed(&values::parse(file, source), needed, others),
        Matching(pattern) => matched(PATTERNS[row].get_or_init(|| multiline(pattern)), name, source),
    };

    let known = || FrameworkId::all().filter(|framework| framework.row().platform == *platform);
    let is_among = |names: &[String], framework: FrameworkId| {
        let names: Vec<_> = names.iter().map(|name| name.replace('_', "-")).collect();
        Pattern::each(framework.row().packages).any(|pattern| names.iter().any(|name| pattern.fits(name)))
    };
    let is_used = |&framework: &FrameworkId| {
        is_among(&needed, framework)
            || is_among(&others, framework)
                && match framework.row().layer {
                    // A library may be tested against any of these.
                    Layer::Frame => !source.contains("\"exports\""),
                    layer => layer >= Layer::Build,
                }
    };
    // A pattern finds more than dependencies, which does no harm among known names only.
    let is_exact = matches!(names, At(..)) || *platform == Go;
    let is_library = |name: &&String| {
        !language::fits(name, "python php ext-* @types/*")
            && !known().any(|framework| is_among(std::slice::from_ref(name), framework))
    };
    let libraries = needed.iter().filter(|_| is_exact && needed.len() <= MAX_LIBRARIES).filter(is_library);
    let is_part = match standing {
        Part => true,
        PartWith(line) => multiline(line).is_match(source),
        Addition => false,
    };
    let between = |start: &'static str, end: char| {
        source.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
    };
    let modules = between("<module>", '<').chain(between("<ProjectReference Include=\"", '"'));
    Setup {
        platform: is_part.then_some(*platform),
        frameworks: known().filter(is_used).collect(),
        libraries: libraries
            .map(|name| text::safe_line(name.trim_start_matches("github.com/"), 60).into())
            .collect(),
        modules: modules.map(|module| module.trim().replace('\\', "/")).collect(),
        test_switch: (name == "CMakeLists.txt")
            .then(|| Some(TEST_SWITCH.captures(source)?[1].into()))
            .flatten(),
        ..Setup::default()
    }
}

/// The position in [`FORMATS`] of the first row that `file` fits.
fn format_of(file: &str) -> Option<usize> {
    static FILES: LazyLock<Vec<(usize, bool, Pattern)>> = LazyLock::new(|| {
        let each = |(row, (list, ..)): (usize, &(&'static str, _, _, _))| {
            list.split(' ')
                .zip(Pattern::each(list))
                .map(move |(text, pattern)| (row, text.contains('/'), pattern))
        };
        FORMATS.iter().enumerate().flat_map(each).collect()
    });
    let (name, folder) = (path::name(file), path::parent(file));
    let with_folder = &file[folder.len() - path::name(folder).len()..];
    let fitting =
        FILES.iter().find(|(_, has_folder, it)| it.fits(if *has_folder { with_folder } else { name }));
    fitting.map(|&(row, ..)| row)
}

fn multiline(pattern: &str) -> Regex {
    // Unicode classes take far longer to compile.
    let pattern = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&format!("(?m){pattern}")).expect("the pattern is valid")
}

/// The names at the pointers `needed`, and those at the pointers `others`.
fn listed(manifest: &Value, needed: &str, others: &str) -> (Vec<String>, Vec<String>) {
    let names = |pointers: &str| {
        let lists = pointers.split_ascii_whitespace().flat_map(|pointer| select(manifest, pointer));
        let names = lists.flat_map(|list| {
            let items = values::items(list).filter_map(Value::as_str);
            let required = fields(list).filter(|(name, _)| manifest["peerDependenciesMeta"][name].is_null());
            required.map(|(name, _)| name.as_str()).chain(items)
        });
        let bare =
            |name: &str| name.split(['<', '>', '=', '~', '!', '[', ';', ' ', '(']).next().map(String::from);
        names.filter_map(bare).collect::<Vec<_>>()
    };
    let (mut needed, others) = (names(needed), names(others));
    // An application that is bundled may list everything as needed for development.
    let is_served =
        ["dev", "start", "serve", "watch"].iter().any(|script| manifest["scripts"][script].is_string());
    if is_served && ["files", "exports", "types", "workspaces"].iter().all(|key| manifest[key].is_null()) {
        needed.extend(others.iter().cloned());
    }
    (needed, others)
}

/// The names that `pattern` captures: those needed at run time, and the others.
fn matched(pattern: &Regex, file_name: &str, source: &str) -> (Vec<String>, Vec<String>) {
    let is_aside = |text: &str| ["test", "dev", "doc", "lint"].iter().any(|word| text.contains(word));
    let is_all_aside = file_name.ends_with(".txt") && is_aside(file_name);
    let (mut needed, mut others) = (Vec::new(), Vec::new());
    for found in pattern.captures_iter(source) {
        let start = found.get_match().start();
        let near = &source[source.floor_char_boundary(start.saturating_sub(200))..start];
        let before = near.rsplit('\n').next().unwrap_or_default().trim_start();
        if !before.starts_with('#') && !before.starts_with("//") {
            let after = &source[start..source.floor_char_boundary(start + 300)];
            let is_scoped =
                after.split("</dependency>").next().is_some_and(|rest| rest.contains("<scope>test"));
            let is_other =
                is_all_aside || is_scoped || before.starts_with("test") || before.ends_with("development");
            let list = if is_other { &mut others } else { &mut needed };
            list.extend(found.iter().skip(1).flatten().map(|name| name.as_str().to_owned()));
        }
    }
    (needed, others)
}

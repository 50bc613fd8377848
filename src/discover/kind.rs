//! What a file is for, going by its path. Its content can still show it to be code, generated or binary.

use super::secret::is_secret;
use crate::{model::FileKind, text::path};

/// The kind that a directory gives to everything in it, given the one that it inherits.
pub(super) fn of_directory<'a>(
    directory: &str,
    inherited: Option<FileKind>,
    mut entries: impl Iterator<Item = &'a str> + Clone,
) -> Option<FileKind> {
    let name = path::name(directory).to_ascii_lowercase();
    // In a source tree these are package names, as in `com/example`.
    let is_in_source =
        || path::ancestors(directory).any(|above| matches!(path::name(above), "src" | "java" | "kotlin"));
    let own = match name.trim_matches('_') {
        "vendor" | "vendors" | "vendored" | "third_party" | "third-party" | "thirdparty" | "3rdparty"
        | "extern" | "pods" | "node_modules" => FileKind::Vendored,
        "generated" => FileKind::Generated,
        _ if inherited.is_some() => return inherited,
        // A Python package of this name with no tests in it is a library for testing.
        "test" | "testing"
            if entries.clone().any(|entry| entry == "__init__.py") && !entries.any(is_test_name) =>
        {
            return None;
        }
        "spec" | "specs" | "testing" if is_in_source() => return None,
        "testing" if !entries.any(|entry| entry.starts_with("test_")) => return None,
        "test" | "tests" | "testing" | "spec" | "specs" | "testdata" | "test-data" | "test_data"
        | "testsuite" | "e2e" | "fixtures" | "mocks" | "snapshots" | "benches" | "benchmarks"
        | "selftests" | "androidtest" | "cypress" | "integration_test" | "test_driver" | "testfixtures"
        | "macrobenchmark" | "microbenchmark" => FileKind::Test,
        "bench" | "benchmark" | "fuzz" | "regress" | "regression" | "unittests" | "t"
            if path::depth(directory) == 1 =>
        {
            FileKind::Test
        }
        _ if ["_tests", "-tests", ".tests", ".test"].iter().any(|suffix| name.ends_with(suffix)) => {
            FileKind::Test
        }
        _ if directory.ends_with("Tests") || name.starts_with("test-") && path::depth(directory) == 1 => {
            FileKind::Test
        }
        // Gradle's source sets, such as `src/commonTest`.
        _ if directory.ends_with("Test") && path::name(path::parent(directory)) == "src" => FileKind::Test,
        // A starter project that a scaffolder copies.
        _ if name.starts_with("template-") && entries.clone().any(|entry| entry == "package.json") => {
            FileKind::Example
        }
        _ if is_in_source() => return None,
        "docs" | "doc" | "documentation" if entries.any(|entry| of_name(entry) == FileKind::Docs) => {
            FileKind::Docs
        }
        "docs" | "doc" | "document" | "documentation" | "website"
            if path::depth(directory) == 1 && !entries.any(is_code) =>
        {
            FileKind::Docs
        }
        "examples" | "samples" | "demos" => FileKind::Example,
        // Deep in a tree, these name a feature of the product.
        "example" | "sample" | "demo" | "playground" if path::depth(directory) <= 3 => FileKind::Example,
        _ => return None,
    };
    inherited.max(Some(own))
}

/// The kind of `file`, in a directory that gives `inherited`.
pub(super) fn of_file(file: &str, inherited: Option<FileKind>) -> FileKind {
    let name = path::name(file);
    if asset_class(name).is_none() && is_secret(file, is_code(name)) {
        return FileKind::Secret;
    }
    match (of_name(name), inherited) {
        (own, None) | (own @ FileKind::Asset, _) => own,
        (FileKind::Generated, Some(inherited)) => inherited.max(FileKind::Generated),
        (_, Some(inherited)) => inherited,
    }
}

/// What sort of asset has this extension, in the plural.
pub fn asset_class(file: &str) -> Option<&'static str> {
    Some(match &*path::extension(file).to_ascii_lowercase() {
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "bmp" | "ico" | "icns" | "tif" | "tiff"
        | "svg" | "psd" | "heic" | "graffle" => "images",
        "woff" | "woff2" | "ttf" | "otf" | "eot" => "fonts",
        "po" | "mo" | "pot" | "xlf" | "xliff" | "arb" | "qm" => "translation catalogues",
        "mp3" | "mp4" | "wav" | "ogg" | "flac" | "webm" | "mov" | "avi" | "m4a" => "media",
        "zip" | "gz" | "tgz" | "bz2" | "xz" | "zst" | "7z" | "tar" | "jar" | "whl" | "egg" => "archives",
        "pdf" | "doc" | "docx" | "xls" | "xlsx" | "ppt" | "pptx" | "odt" => "office documents",
        "so" | "dylib" | "dll" | "exe" | "o" | "a" | "class" | "wasm" | "node" | "bin" | "syso"
        | "sqlite" | "sqlite3" | "db" | "npy" | "npz" | "pkl" | "parquet" | "h5" | "onnx" | "pt"
        | "safetensors" => "binary files",
        _ => return None,
    })
}

/// Whether `name` pins dependency versions. Such files are large and tell nothing, so they are not read.
pub fn is_lock_file(name: &str) -> bool {
    name.ends_with(".lock")
        || [
            "package-lock.json",
            "npm-shrinkwrap.json",
            "pnpm-lock.yaml",
            "bun.lockb",
            "go.sum",
            "go.work.sum",
        ]
        .contains(&name)
}

/// Whether a file's name alone marks it as a test.
pub fn is_test_name(name: &str) -> bool {
    let stem = path::stem(name);
    let is_jvm_style = ["Test", "Tests", "IT", "Spec", "Benchmark"].iter().any(|suffix| {
        stem.strip_suffix(suffix).is_some_and(|rest| rest.ends_with(char::is_lowercase))
            && !matches!((*suffix, path::extension(name)), ("Spec", "java" | "cs" | "ts" | "js"))
    });
    is_code(name)
        && (is_jvm_style
            || stem.starts_with("test_")
            || matches!(stem, "tests" | "conftest")
            || ["_test", "_tests", "_unittest", "_perftest", "_bench"]
                .iter()
                .any(|suffix| stem.ends_with(suffix))
            || name.ends_with("_spec.rb")
            || [".test.", ".spec.", ".test-d.", ".cy.", ".e2e.", ".bench."]
                .iter()
                .any(|infix| name.contains(infix)))
}

fn of_name(name: &str) -> FileKind {
    const GENERATED: [&str; 13] = [
        ".min.js",
        ".min.css",
        ".js.map",
        ".css.map",
        ".pb.go",
        "_pb2.py",
        "_pb2_grpc.py",
        ".pb.cc",
        ".pb.h",
        ".pb.dart",
        ".freezed.dart",
        ".g.dart",
        ".designer.cs",
    ];
    let lower = name.to_ascii_lowercase();
    let (stem, extension) = (path::stem(&lower), path::extension(&lower));
    if asset_class(&lower).is_some() {
        FileKind::Asset
    } else if is_lock_file(name)
        || matches!(stem, "gradlew" | "mvnw")
        || GENERATED.iter().any(|suffix| lower.ends_with(suffix))
    {
        FileKind::Generated
    } else if is_test_name(name) {
        FileKind::Test
    } else if is_build_script(&lower) {
        FileKind::Config
    } else if is_code(name) {
        FileKind::Source
    } else if matches!(
        extension,
        "md" | "mdx" | "markdown" | "rst" | "adoc" | "asciidoc" | "txt" | "org" | "tex"
    ) || matches!(
        stem,
        "readme" | "license" | "licence" | "copying" | "authors" | "changelog" | "notice" | "install"
    ) {
        FileKind::Docs
    } else {
        FileKind::Config
    }
}

/// Files in a programming language, or in plain text, that only configure a tool.
fn is_build_script(lower: &str) -> bool {
    matches!(
        lower,
        "setup.py"
            | "noxfile.py"
            | "cmakelists.txt"
            | "package.swift"
            | "gruntfile.js"
            | "gulpfile.js"
            | "plopfile.js"
            | "configure.py"
            | "conanfile.py"
            | "karma.conf.js"
    ) || lower.starts_with('.')
        || lower.starts_with("requirements") && lower.ends_with(".txt")
        || lower.ends_with(".gradle.kts")
        || lower.rsplit_once(".config.").is_some_and(|(tool, extension)| {
            matches!(extension, "js" | "mjs" | "cjs" | "mts")
                || extension == "ts" && !matches!(tool, "app" | "database")
        })
}

/// Whether `name` is that of code, parsed or not.
pub fn is_code(name: &str) -> bool {
    matches!(
        &*path::extension(name).to_ascii_lowercase(),
        "ts" | "tsx"
            | "mts"
            | "cts"
            | "js"
            | "jsx"
            | "mjs"
            | "cjs"
            | "vue"
            | "svelte"
            | "astro"
            | "py"
            | "pyi"
            | "pyx"
            | "ipynb"
            | "go"
            | "rs"
            | "java"
            | "kt"
            | "kts"
            | "scala"
            | "groovy"
            | "clj"
            | "c"
            | "h"
            | "cc"
            | "cpp"
            | "cxx"
            | "hh"
            | "hpp"
            | "hxx"
            | "cu"
            | "m"
            | "mm"
            | "cs"
            | "fs"
            | "vb"
            | "rb"
            | "erb"
            | "php"
            | "swift"
            | "dart"
            | "sh"
            | "bash"
            | "zsh"
            | "ps1"
            | "lua"
            | "pl"
            | "pm"
            | "r"
            | "jl"
            | "ex"
            | "exs"
            | "erl"
            | "hs"
            | "ml"
            | "elm"
            | "zig"
            | "nim"
            | "sol"
            | "s"
            | "asm"
            | "f90"
            | "sql"
            | "proto"
            | "graphql"
            | "tf"
            | "html"
            | "css"
            | "scss"
            | "less"
            | "sass"
            | "styl"
            | "cshtml"
            | "razor"
            | "haml"
            | "slim"
            | "twig"
            | "rake"
            | "bicep"
    )
}

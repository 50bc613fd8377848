//! Reads what package manifests and build configs declare.

mod builds;
mod imports;
mod packages;
mod python;

use rustc_hash::FxHashSet;
use serde_json::Value;

pub(in crate::extract) use self::imports::import_config;
use crate::{
    extract::values::{self, fields, items},
    model::Manifest,
    text::{self, path},
};

const MAX_MANIFEST_BYTES: usize = 1 << 20;
/// The longest name that npm allows.
const MAX_NAME_CHARS: usize = 214;
const MAX_LISTED: usize = 100;

/// What the file declares, if it is a well-formed manifest.
pub(in crate::extract) fn manifest(file: &str, source: &str) -> Option<Manifest> {
    if source.len() > MAX_MANIFEST_BYTES && !is_data_manifest(file) {
        return None;
    }
    let name = path::name(file);
    let manifest = match (name, path::extension(file)) {
        ("package.json", _) => packages::npm(&json(source)?),
        ("composer.json", _) => packages::composer(&json(source)?),
        ("Cargo.toml", _) => packages::cargo(&toml::from_str(source).ok()?),
        ("go.mod", _) => Some(packages::go(source)).filter(|it| !it.name.is_empty())?,
        ("pyproject.toml", _) => python::pyproject(&toml::from_str(source).ok()?),
        ("setup.cfg", _) => python::setup_cfg(source)?,
        ("setup.py", _) => python::setup_py(source)?,
        ("pom.xml", _) => builds::maven(source)?,
        ("build.gradle" | "build.gradle.kts", _) => builds::gradle(source),
        ("Package.swift", _) => builds::swift(source)?,
        ("CMakeLists.txt", _) => builds::cmake(source),
        ("Makefile" | "makefile" | "GNUmakefile", _) => builds::make(source),
        ("justfile" | "Justfile" | ".justfile", _) => builds::just(source),
        (_, "gemspec") => builds::gem(source)?,
        (_, "csproj") => builds::dotnet(name, source)?,
        (_, "json") if name.starts_with("tsconfig") || name.starts_with("jsconfig") => {
            packages::tsconfig(&json(source)?)
        }
        _ => return None,
    };
    Some(tidy(manifest))
}

/// Whether `file` is read whatever its size, so that only a syntax error keeps it from being a manifest.
pub(in crate::extract) fn is_data_manifest(file: &str) -> bool {
    matches!(path::name(file), "package.json" | "Cargo.toml" | "pyproject.toml" | "composer.json")
}

/// Cuts, redacts and escapes the fields that a map may print.
fn tidy(mut manifest: Manifest) -> Manifest {
    manifest.name = text::safe_line(&manifest.name, MAX_NAME_CHARS);
    manifest.build_backend = text::safe_line(&manifest.build_backend, MAX_NAME_CHARS);
    // A placeholder that the build fills in says nothing.
    let is_template = ["${", "#{", "$("].iter().any(|opener| manifest.description.contains(opener));
    manifest.description =
        if is_template { String::new() } else { text::first_sentence(&manifest.description) };
    for list in [&mut manifest.scripts, &mut manifest.entry_points] {
        let mut seen = FxHashSet::default();
        let lines = list.iter().map(|item| text::safe_line(item, MAX_NAME_CHARS));
        *list = lines.filter(|line| !line.is_empty() && seen.insert(line.clone())).take(MAX_LISTED).collect();
    }
    manifest
}

/// The JSON object that `source` holds.
fn json(source: &str) -> Option<Value> {
    values::json(source).filter(Value::is_object)
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Every string in `value`, at any depth, in order.
fn strings(value: &Value) -> Vec<String> {
    values::strings(value).into_iter().map(String::from).collect()
}

/// For each match of `pattern`, the first group that took part.
fn captures<'a>(pattern: &'a regex::Regex, source: &'a str) -> impl Iterator<Item = String> {
    let first_group =
        |found: regex::Captures| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned());
    pattern.captures_iter(source).filter_map(first_group)
}

/// The first of [`captures`], or `""`.
fn capture(pattern: &regex::Regex, source: &str) -> String {
    captures(pattern, source).next().unwrap_or_default()
}

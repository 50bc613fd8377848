//! Python's three kinds of project file.

use serde_json::Value;

use super::{capture, captures, fields, items, string, strings};
use crate::{
    model::{Ecosystem, Manifest},
    text::path,
};

pub(super) fn pyproject(file: &Value) -> Manifest {
    let (project, tool) = (&file["project"], &file["tool"]);
    let (poetry, setuptools, hatch) = (&tool["poetry"], &tool["setuptools"], &tool["hatch"]["build"]);
    let field = |key: &str| project[key].as_str().or(poetry[key].as_str()).unwrap_or_default().to_owned();

    let plain_roots = [
        &setuptools["packages"]["find"]["where"],
        &tool["maturin"]["python-source"],
        &tool["pdm"]["build"]["package-dir"],
        &tool["uv"]["build-backend"]["module-root"],
    ];
    let plain_roots =
        plain_roots.into_iter().chain(items(&poetry["packages"]).map(|package| &package["from"]));
    let mut source_roots: Vec<_> = plain_roots.flat_map(strings).collect();
    let directories = fields(&setuptools["package-dir"]);
    source_roots.extend(directories.filter_map(|(package, directory)| root_of(package, directory.as_str()?)));
    for build in [hatch, &hatch["targets"]["wheel"]] {
        source_roots.extend(items(&build["sources"]).map(string));
        source_roots.extend(
            strings(&build["packages"])
                .iter()
                .filter_map(|directory| root_of(path::name(directory.trim_end_matches('/')), directory)),
        );
    }
    source_roots.dedup();

    let includes = [
        &tool["flit"]["sdist"]["include"],
        &tool["pdm"]["build"]["includes"],
        &tool["pdm"]["build"]["source-includes"],
        &tool["uv"]["build-backend"]["source-include"],
        &poetry["include"],
    ];
    let ships: Vec<_> = includes.into_iter().flat_map(strings).collect();

    let scripts = [&project["scripts"], &project["gui-scripts"], &poetry["scripts"]];
    let targets = scripts.into_iter().flat_map(fields).filter_map(|(_, target)| target.as_str());
    Manifest {
        ecosystem: Ecosystem::Python,
        name: field("name"),
        description: field("description"),
        entry_points: targets.map(module_of).collect(),
        is_private: items(&project["classifiers"]).any(|classifier| classifier == "Private :: Do Not Upload"),
        ships: Some(ships).filter(|ships| !ships.is_empty()),
        build_backend: string(&file["build-system"]["build-backend"]),
        source_roots,
        ..Manifest::default()
    }
}

/// `None` for the many `setup.cfg` files that only configure linters.
pub(super) fn setup_cfg(source: &str) -> Option<Manifest> {
    let mut manifest = Manifest { ecosystem: Ecosystem::Python, ..Manifest::default() };
    let (mut section, mut key) = ("", "");
    for line in source.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line.trim();
        if let Some(header) = line.strip_prefix('[') {
            (section, key) = (header.trim_end().trim_end_matches(']'), "");
        } else if !line.starts_with([' ', '\t'])
            && let Some((name, rest)) = line.split_once(['=', ':'])
        {
            (key, value) = (name.trim(), rest.trim());
        }
        let (left, right) = value.split_once('=').unwrap_or(("", value));
        match (section, key) {
            _ if value.is_empty() || value.starts_with("file:") || value.starts_with("attr:") => {}
            ("metadata", "name") => manifest.name = value.to_owned(),
            ("metadata", "description" | "summary") => manifest.description.extend([value, " "]),
            ("options", "package_dir") => manifest.source_roots.extend(root_of(left.trim(), right.trim())),
            ("options.packages.find", "where") => manifest.source_roots.push(value.to_owned()),
            ("options.entry_points" | "entry_points", "console_scripts" | "gui_scripts") => {
                manifest.entry_points.push(module_of(right));
            }
            _ => {}
        }
    }
    manifest.source_roots.dedup();
    (!manifest.name.is_empty() || !manifest.source_roots.is_empty()).then_some(manifest)
}

/// `None` for a module that merely has this name.
pub(super) fn setup_py(source: &str) -> Option<Manifest> {
    pattern!(CALL = r"(?m)^[ \t]*(?:setuptools\.|distutils\.core\.)?setup\(");
    pattern!(NAME = r#"(?-u:\b)name *= *["']([^"'\n]+)"#);
    pattern!(DESCRIPTION = r#"(?-u:\b)description *= *\(?[ \n]*(?:"([^"\n]+)"|'([^'\n]+)')"#);
    pattern!(SCRIPTS = r#"(?:console|gui)_scripts["']? *[:=] *\[([^\]]*)"#);
    pattern!(SCRIPT = r"= *([A-Za-z0-9_.]+):");
    pattern!(
        ROOT = r#"package_dir *= *\{[ \n]*["']{2} *: *["']([^"'\n]+)|find_(?:namespace_)?packages\([ \n]*(?:where *= *)?["']([^"'\n]+)"#
    );
    let call = &source[CALL.find(source)?.end()..];
    let mut source_roots: Vec<_> = captures(&ROOT, source).collect();
    source_roots.dedup();
    Some(Manifest {
        ecosystem: Ecosystem::Python,
        name: capture(&NAME, call),
        description: capture(&DESCRIPTION, call),
        entry_points: captures(&SCRIPT, &capture(&SCRIPTS, source)).collect(),
        source_roots,
        ..Manifest::default()
    })
}

/// The directory that imports start from, given that `package` (`""` for all) lives in `directory`.
fn root_of(package: &str, directory: &str) -> Option<String> {
    let root = directory.trim_end_matches('/').strip_suffix(&package.replace('.', "/"))?;
    (package.is_empty() || root.ends_with('/')).then(|| root.trim_end_matches('/').to_owned())
}

/// The module of `package.module:function`.
fn module_of(target: &str) -> String {
    target.split([':', '[']).next().unwrap_or_default().trim().to_owned()
}

//! Python's three kinds of project file.

use serde_json::Value;

use super::{capture, captures, fields, items, string, strings};
use crate::{
    model::{Ecosystem, Manifest},
    text::path,
};

pub(super) fn pyproject(file: &Value) -> Manifest {
    let (project, tool) = (&file["project"], &file["tool"]);
    let poetry = &tool["poetry"];
    let field = |key: &str| project[key].as_str().or(poetry[key].as_str()).unwrap_or_default().to_owned();

    let includes = [
        &tool["flit"]["sdist"]["include"],
        &tool["pdm"]["build"]["includes"],
        &tool["pdm"]["build"]["source-includes"],
        &tool["uv"]["build-backend"]["source-include"],
        &poetry["include"],
    ];
    let ships: Vec<_> = includes.into_iter().flat_map(strings).collect();

    let lists = [&project["dependencies"], &project["optional-dependencies"], &file["dependency-groups"]];
    let groups = fields(&poetry["group"]).map(|(_, group)| group).chain([poetry]);
    let keys = groups.flat_map(|group| fields(&group["dependencies"])).map(|(name, _)| name.clone());
    let dependencies =
        lists.into_iter().flat_map(strings).chain(keys).filter_map(|it| required(&it)).collect();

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
        dependencies,
        ..package_places(tool)
    }
}

/// The source roots and aliases that the `tool` table of a `pyproject.toml` sets.
fn package_places(tool: &Value) -> Manifest {
    let (setuptools, hatch) = (&tool["setuptools"], &tool["hatch"]["build"]);
    let roots = [
        &setuptools["packages"]["find"]["where"],
        &tool["pytest"]["ini_options"]["pythonpath"],
        &tool["pytest"]["pythonpath"],
        &tool["maturin"]["python-source"],
        &tool["pdm"]["build"]["package-dir"],
        &tool["uv"]["build-backend"]["module-root"],
    ];
    let roots = roots.into_iter().chain(items(&tool["poetry"]["packages"]).map(|package| &package["from"]));
    let mut placed = Manifest { source_roots: roots.flat_map(strings).collect(), ..Manifest::default() };
    for (package, folder) in fields(&setuptools["package-dir"]) {
        place(&mut placed, package, &string(folder));
    }
    let root_above = |folder: &String| root_of(path::name(folder.trim_end_matches('/')), folder);
    for build in [hatch, &hatch["targets"]["wheel"]] {
        placed.source_roots.extend(items(&build["sources"]).map(string));
        placed.source_roots.extend(strings(&build["packages"]).iter().filter_map(root_above));
    }
    placed.source_roots.dedup();
    placed
}

/// Reads a `requirements.txt`.
pub(super) fn requirements(source: &str) -> Manifest {
    let dependencies = source.lines().filter_map(required).collect();
    Manifest { ecosystem: Ecosystem::Python, dependencies, ..Manifest::default() }
}

/// `None` for the many `setup.cfg` files that only configure linters.
pub(super) fn setup_cfg(source: &str) -> Option<Manifest> {
    let places_packages = || source.contains("[options");
    Some(ini(source)).filter(|it| !it.name.is_empty() || !it.source_roots.is_empty() && places_packages())
}

/// Reads the sections of setuptools and pytest, in `setup.cfg`, `tox.ini` or `pytest.ini`.
pub(super) fn ini(source: &str) -> Manifest {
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
            ("options", "package_dir") => place(&mut manifest, left.trim(), right.trim()),
            ("options", "install_requires") => manifest.dependencies.extend(required(value)),
            ("pytest" | "tool:pytest", "pythonpath") => {
                manifest.source_roots.extend(value.split_whitespace().map(str::to_owned));
            }
            ("options.packages.find", "where") => manifest.source_roots.push(value.to_owned()),
            ("options.entry_points" | "entry_points", "console_scripts" | "gui_scripts") => {
                manifest.entry_points.push(module_of(right));
            }
            _ => {}
        }
    }
    manifest.source_roots.dedup();
    manifest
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
    pattern!(PLACES = r"package_dir *= *\{([^}]*)");
    pattern!(PLACE = r#"["']([A-Za-z0-9_.]+)["'] *: *["']([^"'\n]+)"#);
    pattern!(REQUIRES = r"install_requires *= *\[((?:[^\[\]]|\[[^\]]*\])*)");
    pattern!(QUOTED = r#""([^"\n]+)"|'([^'\n]+)'"#);
    let call = &source[CALL.find(source)?.end()..];
    let mut placed = Manifest { source_roots: captures(&ROOT, source).collect(), ..Manifest::default() };
    PLACE.captures_iter(&capture(&PLACES, source)).for_each(|found| place(&mut placed, &found[1], &found[2]));
    placed.source_roots.dedup();
    Some(Manifest {
        ecosystem: Ecosystem::Python,
        name: capture(&NAME, call),
        description: capture(&DESCRIPTION, call),
        entry_points: captures(&SCRIPT, &capture(&SCRIPTS, source)).collect(),
        dependencies: captures(&QUOTED, &capture(&REQUIRES, source)).filter_map(|it| required(&it)).collect(),
        ..placed
    })
}

/// Notes that `package` lives in `directory`, which may have another name.
fn place(manifest: &mut Manifest, package: &str, directory: &str) {
    match root_of(package, directory) {
        Some(root) => manifest.source_roots.push(root),
        None => manifest.aliases.push((package.to_owned(), vec![directory.to_owned()])),
    }
}

/// The name under which a requirement such as `Flask-Login>=0.6` is most likely imported. A path or a URL has none.
fn required(requirement: &str) -> Option<String> {
    let requirement = requirement.trim_start();
    let end = requirement.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    (name.starts_with(char::is_alphabetic) && !rest.starts_with([':', '+', '/']))
        .then(|| name.to_ascii_lowercase().replace('-', "_"))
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

//! The manifests of npm, TypeScript, Composer, Cargo and Go.

use serde_json::Value;

use super::{fields, items, string, strings};
use crate::model::{Ecosystem, Manifest};

pub(super) fn npm(package: &Value) -> Manifest {
    let exports = &package["exports"];
    // Without subpath keys, the whole of `exports` describes the package's main entry.
    let has_subpaths = fields(exports).any(|(key, _)| key.starts_with('.'));
    let mut aliases = match has_subpaths || exports.is_null() {
        true => alias_table(exports),
        false => vec![(".".to_owned(), strings(exports))],
    };
    aliases.extend(alias_table(&package["imports"]));
    let entries = ["source", "types", "typings", "module", "main", "bin"];
    let (mut dependencies, mut renamed) = (Vec::new(), Vec::new());
    let tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    for (name, version) in tables.iter().flat_map(|table| fields(&package[table])) {
        match version.as_str().and_then(|version| version.split_once(':')) {
            Some(("file" | "link" | "portal", folder)) => renamed.push((name.clone(), format!("./{folder}"))),
            Some(("workspace", folder)) if folder.starts_with('.') => {
                renamed.push((name.clone(), folder.into()))
            }
            Some(("workspace", range)) => {
                renamed.extend(range.rsplit_once('@').map(|(real, _)| (name.clone(), real.to_owned())))
            }
            _ => dependencies.push(name.clone()),
        }
    }
    Manifest {
        ecosystem: Ecosystem::Npm,
        dependencies,
        renamed,
        name: string(&package["name"]),
        description: string(&package["description"]),
        scripts: script_names(package),
        entry_points: entries.iter().flat_map(|key| strings(&package[key])).collect(),
        ships: package["files"].is_array().then(|| strings(&package["files"])),
        is_private: package["private"] == true
            || package["private"] == "true"
            || package["name"].is_null() && package["version"].is_null(),
        is_editor_extension: package["engines"]["vscode"].is_string(),
        aliases,
        ..Manifest::default()
    }
}

pub(super) fn tsconfig(config: &Value) -> Manifest {
    let options = &config["compilerOptions"];
    let included = || config["include"][0].as_str()?.split('*').next();
    let output = options["outDir"].as_str().zip(options["rootDir"].as_str().or_else(included));
    Manifest {
        ecosystem: Ecosystem::TsConfig,
        merged_roots: strings(&options["rootDirs"]),
        module_suffixes: strings(&options["moduleSuffixes"]),
        output: output.map(|(output, sources)| (output.to_owned(), sources.to_owned())),
        aliases: alias_table(&options["paths"]),
        source_roots: strings(&options["baseUrl"]),
        extends: strings(&config["extends"]),
        ..Manifest::default()
    }
}

pub(super) fn composer(package: &Value) -> Manifest {
    Manifest {
        ecosystem: Ecosystem::Composer,
        name: string(&package["name"]),
        description: string(&package["description"]),
        scripts: script_names(package),
        entry_points: strings(&package["bin"]),
        ..Manifest::default()
    }
}

pub(super) fn cargo(manifest: &Value) -> Manifest {
    let (package, workspace, library) = (&manifest["package"], &manifest["workspace"], &manifest["lib"]);
    let platforms = fields(&manifest["target"]).map(|(_, platform)| platform);
    let tables = [manifest, workspace].into_iter().chain(platforms).flat_map(|owner| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|table| &owner[table])
    });
    let local = tables.flat_map(fields).filter(|(_, dependency)| dependency["path"].is_string());
    let mut aliases: Vec<_> =
        local.map(|(key, dependency)| (key.clone(), strings(&dependency["path"]))).collect();
    aliases.extend(library["name"].as_str().map(|name| ("self".to_owned(), vec![name.to_owned()])));
    let include = [&package["include"], &workspace["package"]["include"]];
    let ships = match include.into_iter().find(|patterns| patterns.is_array()) {
        // The inherited list is in another file, so anything may ship.
        _ if package["include"]["workspace"] == true => Some(vec!["**".to_owned()]),
        patterns => patterns.map(strings),
    };
    let description = package["description"].as_str().or(workspace["package"]["description"].as_str());
    let targets = std::iter::once(library).chain(items(&manifest["bin"]));
    Manifest {
        ecosystem: Ecosystem::Cargo,
        name: string(&package["name"]),
        description: description.unwrap_or_default().to_owned(),
        entry_points: targets.flat_map(|target| strings(&target["path"])).collect(),
        ships,
        members: strings(&workspace["members"]),
        is_private: package["publish"] == false || package["publish"].as_array().is_some_and(Vec::is_empty),
        aliases,
        ..Manifest::default()
    }
}

/// Reads `go.mod` or `go.work`.
pub(super) fn go(source: &str) -> Manifest {
    let mut manifest = Manifest { ecosystem: Ecosystem::Go, ..Manifest::default() };
    let mut block = None;
    for line in source.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words = code.split_whitespace().map(|word| word.trim_matches(['"', '`']));
        let words: Vec<_> = block.into_iter().chain(words).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["module", name] => manifest.name = name.to_owned(),
            ["replace", module, .., "=>", directory] if directory.starts_with('.') => {
                manifest.aliases.push((module.to_owned(), vec![directory.to_owned()]));
            }
            _ => {}
        }
    }
    manifest
}

pub(super) fn alias_table(table: &Value) -> Vec<(String, Vec<String>)> {
    fields(table).map(|(key, targets)| (key.clone(), strings(targets))).collect()
}

/// Keys such as `//` and `--- build ---` are comments.
fn script_names(package: &Value) -> Vec<String> {
    let names = fields(&package["scripts"]).map(|(name, _)| name);
    names.filter(|name| name.starts_with(char::is_alphanumeric)).cloned().collect()
}

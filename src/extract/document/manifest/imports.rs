//! Files that declare no package, but say how imports are found.

use serde_json::Value;

use super::{MAX_MANIFEST_BYTES, builds, fields, json, packages, python, string, strings};
use crate::{
    model::{Ecosystem, Manifest},
    text::path,
};

/// Larger JSON files are data, and are not searched for the marks of a tsconfig.
const MAX_TSCONFIG_BYTES: usize = 32 << 10;

/// What the file says of imports, if it is no manifest but one of these.
pub(in crate::extract) fn import_config(file: &str, source: &str) -> Option<Manifest> {
    let name = path::name(file);
    let is_requirements =
        || name.contains("requirements") || path::name(path::parent(file)) == "requirements";
    let config = match (name, path::extension(name)) {
        _ if source.len() > MAX_MANIFEST_BYTES => return None,
        ("deno.json" | "deno.jsonc" | "import_map.json" | "import-map.json", _) => deno(&json(source)?),
        ("go.work", _) => packages::go(source),
        ("pytest.ini" | ".pytest.ini" | "tox.ini" | "setup.cfg", _) => python::ini(source),
        ("Directory.Build.props" | "Directory.Build.targets", _) => {
            Manifest { name: String::new(), ..builds::dotnet(name, source)? }
        }
        (_, "txt" | "in") if is_requirements() => python::requirements(source),
        // A tsconfig can extend a file of any name.
        (_, "json")
            if source.len() < MAX_TSCONFIG_BYTES
                && ["\"compilerOptions\"", "\"extends\""].iter().any(|key| source.contains(key)) =>
        {
            packages::tsconfig(&json(source)?)
        }
        _ => return None,
    };
    (config != Manifest { ecosystem: config.ecosystem, ..Manifest::default() }).then_some(config)
}

/// An import map's local entries, and what a member of a workspace exports.
fn deno(config: &Value) -> Manifest {
    let local = fields(&config["imports"]).map(|(key, target)| (key, string(target)));
    let mut aliases: Vec<_> = local
        .filter(|(_, target)| target.starts_with('.'))
        .map(|(key, target)| match key.ends_with('/') {
            true => (format!("{key}*"), vec![format!("{target}*")]),
            false => (key.clone(), vec![target]),
        })
        .collect();
    match &config["exports"] {
        entry @ Value::String(_) => aliases.push((".".to_owned(), strings(entry))),
        exports => aliases.extend(packages::alias_table(exports)),
    }
    Manifest { ecosystem: Ecosystem::Deno, name: string(&config["name"]), aliases, ..Manifest::default() }
}

//! Data runs one way: a module knows only those above it in `lib.rs`, and no two siblings know each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use regex::Regex;

/// A module's path from the crate's root.
type Module = Vec<String>;
/// For each module, the siblings that it or its submodules name.
type Imports = BTreeMap<Module, BTreeSet<Module>>;

#[test]
fn each_module_knows_only_those_above_it() {
    let declarations = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    let order: Vec<_> = declarations
        .captures_iter(include_str!("../../src/lib.rs"))
        .map(|found| found[1].to_owned())
        .collect();
    let place = |module: &Module| order.iter().position(|name| *name == module[0]).unwrap();
    let imports = imports();
    assert!(imports[&vec!["store".to_owned()]].contains(&vec!["parser".to_owned()]));
    for (user, used) in imports.iter().filter(|(user, _)| user.len() == 1) {
        used.iter().for_each(|used| assert!(place(used) < place(user), "{user:?} uses {used:?}"));
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut imports = imports();
    // Whatever uses nothing that is left lies on no circle.
    while let Some(free) = imports.iter().find(|(_, used)| used.iter().all(|it| !imports.contains_key(it))) {
        imports.remove(&free.0.clone());
    }
    assert_eq!(imports, Imports::new());
}

fn imports() -> Imports {
    let mut sources = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    let mut imports = Imports::new();
    for (module, source) in &sources {
        for path in paths(source) {
            let ups = path.iter().take_while(|part| *part == "super").count();
            let target = if ups == 0 {
                path[1..].to_vec()
            } else {
                [&module[..module.len() - ups], &path[ups..]].concat()
            };
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            if let (Some(user), Some(used)) = (module.get(..=shared), target.get(..=shared))
                && sources.contains_key(used)
            {
                imports.entry(user.to_vec()).or_default().insert(used.to_vec());
            }
        }
    }
    imports
}

fn read_modules(folder: &Path, parent: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name.to_owned()]].concat() };
        if path.is_dir() {
            read_modules(&path, &module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "lib" {
            sources.insert(module, fs::read_to_string(path).unwrap());
        }
    }
}

/// The paths in `source` that start at `crate` or `super`, with groups in braces spelt out.
fn paths(source: &str) -> Vec<Module> {
    let tokens = Regex::new(r#"//.*|"(?:[^"\\\n]|\\.)*"|\w+|::|\S"#).unwrap();
    let (mut paths, mut path, mut groups, mut previous) = (Vec::new(), Module::new(), Vec::new(), "");
    for token in tokens.find_iter(source).map(|token| token.as_str()).filter(|token| !token.starts_with("//"))
    {
        let is_word = token.starts_with(char::is_alphabetic);
        match token {
            "::" => {}
            "{" if previous == "::" => groups.push(path.clone()),
            _ if is_word && (previous == "::" || !groups.is_empty()) => path.push(token.to_owned()),
            _ => {
                groups.pop_if(|_| token == "}");
                paths.push(std::mem::replace(&mut path, groups.last().cloned().unwrap_or_default()));
                path.extend(is_word.then(|| token.to_owned()));
            }
        }
        previous = token;
    }
    paths.retain(|path| path.len() > 1 && ["crate", "super"].contains(&path[0].as_str()));
    paths
}

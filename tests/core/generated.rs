//! The typings and the config schema are generated from the Rust types. `UPDATE_GENERATED=1` rewrites them.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use pi_project_map::{
    config, impact::ImpactResult, inject::InjectionPayload, llm, model::Progress, project::*,
    retrieve::RetrieveResult,
};
use ts_rs::{Config, TS, TypeVisitor};

#[test]
fn the_config_schema_is_current() {
    check("config.schema.json", &format!("{:#}\n", config::schema()));
}

#[test]
fn the_typings_are_current() {
    let mut types = Declarations::default();
    types.visit::<InitResult>();
    types.visit::<PatchMode>();
    types.visit::<PatchResult>();
    types.visit::<ValidateResult>();
    types.visit::<CleanResult>();
    types.visit::<StatusResult>();
    types.visit::<OutlineResult>();
    types.visit::<ImpactResult>();
    types.visit::<RetrieveResult>();
    types.visit::<InjectionPayload>();
    types.visit::<Progress>();
    types.visit::<llm::Request>();

    let mut text =
        "// Generated from the Rust types and tests/core/functions.d.ts.txt. See docs/contributing.md.\n\n"
            .to_owned();
    text += include_str!("functions.d.ts.txt");
    text += "\n/** The config keys. As options, they beat both config files. */\nexport interface Config {\n";
    for key in config::KEYS {
        writeln!(text, "  /** {} */\n  {}?: {};", key.description, key.name, key.typescript()).unwrap();
    }
    text += "}\n";
    types.0.values().for_each(|declaration| write!(text, "\n{declaration}\n").unwrap());
    check("index.d.ts", &text);
}

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_none() || self.0.contains_key(&T::ident(&config)) {
            return;
        }
        self.0.insert(
            T::ident(&config),
            tidy(&format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&config))),
        );
        T::visit_dependencies(self);
    }
}

/// Puts each one-line doc comment and each field on a line of its own.
fn tidy(declaration: &str) -> String {
    let one_line = regex::Regex::new(r"/\*\*\n \* (.*)\n \*/").unwrap().replace_all(declaration, "/** $1 */");
    let text = one_line.replace(", \n", ";\n").replace(", };", ";\n};").replace("[`", "`").replace("`]", "`");
    let mut is_inside = false;
    let indent = |line: &str| {
        let indent = if is_inside && line != "};" { "  " } else { "" };
        is_inside |= line.starts_with("export");
        format!("{indent}{}", line.trim_end())
    };
    text.lines().map(indent).collect::<Vec<_>>().join("\n")
}

fn check(name: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&file, expected).unwrap();
    }
    let committed = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    assert!(committed == expected, "{name} is out of date; run the tests with UPDATE_GENERATED=1");
}

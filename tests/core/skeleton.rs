//! Checks shared by the tests of Python, Go and Rust, whose readers cut out the bodies of a long file before parsing.

use pi_project_map::model::Import;

use crate::support::{facts, outline};

/// Checks `source` as it is, and again made long enough for its bodies to be cut before parsing.
#[track_caller]
pub fn check(path: &str, source: &str, expected: &str) {
    assert_eq!(outline(path, source), expected.trim_start_matches('\n'));
    assert_eq!(outline(path, &padded(source)), expected.trim_start_matches('\n'), "with bodies cut");
    assert_eq!(facts(path, source).flaw, facts(path, &padded(source)).flaw);
}

/// A file's imports, one a line, with `+` for a re-export and the members used after `->`.
pub fn imports(path: &str, source: &str) -> Vec<String> {
    let line = |import: &Import| {
        let mut parts = vec![format!("{}{}", if import.is_reexport { "+" } else { "" }, import.source)];
        parts.extend(import.alias.iter().map(|alias| format!("as {alias}")));
        parts.extend(import.names.iter().map(|name| match &name.alias {
            Some(alias) => format!("{}={alias}", name.name),
            None => name.name.to_string(),
        }));
        parts.extend(import.is_glob.then(|| "*".to_owned()));
        parts.extend(import.members_used.iter().map(|member| format!("->{member}")));
        parts.join(" ")
    };
    facts(path, source).imports.iter().map(line).collect()
}

/// Checks that `after` is still found when `statement` comes to hold each expression built to exhaust a parser.
#[track_caller]
pub fn check_extremes(path: &str, statement: impl Fn(&str) -> String) {
    let nested = ["(".repeat(100_000), "1".into(), ")".repeat(100_000)].concat();
    for expression in
        [nested, "f<".repeat(5000) + "f", "1+".repeat(100_000) + "1", "a.".repeat(100_000) + "b"]
    {
        let facts = facts(path, &padded(&statement(&expression)));
        assert!(facts.definitions.iter().any(|it| it.name == "after"), "{}", &expression[..8]);
    }
}

pub fn padded(source: &str) -> String {
    [source, &"\n".repeat(2000)].concat()
}

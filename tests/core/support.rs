//! Fixtures shared by the tests.

use std::{fmt::Write, path::Path};

use pi_project_map::{
    error::Result,
    extract::extract,
    impact::{Diff, ImpactResult, Inquiry, Revised, analyze},
    model::{Control, File, FileFacts, FileKind, Symbol},
    snapshot::Snapshot,
    store::Store,
};
use proptest::test_runner::{Config, RngSeed};

/// A project of `sources`. Each is source, but for those that `kinds` has a pattern for.
pub fn snapshot(sources: &[(&str, &str)], kinds: &[(&str, FileKind)]) -> Snapshot {
    snapshot_in(&mut Store::temporary(Path::new("")), sources, kinds)
}

/// The same, in a `store` that may have seen an earlier state of it.
pub fn snapshot_in(store: &mut Store, sources: &[(&str, &str)], kinds: &[(&str, FileKind)]) -> Snapshot {
    let mut sources = sources.to_vec();
    sources.sort_unstable();
    store.replace_all(
        sources.iter().map(|(path, text)| (*path, text.as_bytes(), extract(path, text.as_bytes()))),
    );
    let files = store.facts().zip(&sources).map(|((path, facts), (_, text))| File {
        path: path.clone(),
        kind: FileKind::Config,
        bytes: text.len() as u64,
        facts: facts.clone(),
    });
    let kinds =
        [("*", FileKind::Source)].iter().chain(kinds).map(|&(pattern, kind)| (pattern.to_owned(), kind));
    Snapshot::new(store, files.collect(), &kinds.collect::<Vec<_>>())
}

pub fn facts(path: &str, source: &str) -> FileFacts {
    extract(path, source.as_bytes()).facts
}

/// Checks that `source` is read without a flaw, and has this [`outline`].
#[track_caller]
pub fn check_outline(path: &str, source: &str, expected: &str) {
    assert_eq!(outline(path, source).trim(), expected.trim());
    assert_eq!(facts(path, source).flaw, None);
}

/// A file's symbols, one a line: `+` or `-` for exported or not, then kind, name, signature, calls, raises and doc.
pub fn outline(path: &str, source: &str) -> String {
    fn write_symbol(text: &mut String, symbol: &Symbol, indent: usize) {
        let sign = if symbol.exported { '+' } else { '-' };
        write!(text, "{:indent$}{sign}{}:{}{}", "", symbol.kind.label(), symbol.name, symbol.signature)
            .unwrap();
        symbol.callees().for_each(|callee| write!(text, " call:{callee}").unwrap());
        symbol.raises().iter().for_each(|raised| write!(text, " raise:{raised}").unwrap());
        if !symbol.doc.is_empty() {
            write!(text, " // {}", symbol.doc).unwrap();
        }
        text.push('\n');
        symbol.members.iter().for_each(|member| write_symbol(text, member, indent + 2));
    }
    let mut text = String::new();
    let symbols = facts(path, source).outline.unpack().symbols;
    symbols.iter().for_each(|symbol| write_symbol(&mut text, symbol, 0));
    text
}

/// The files that `path` depends on, in a project of `sources`.
pub fn dependencies(sources: &[(&str, &str)], path: &str) -> Vec<String> {
    let Snapshot { files, graph, .. } = snapshot(sources, &[]);
    let id = files.iter().position(|file| &*file.path == path).unwrap();
    graph.dependencies[id].iter().map(|&id| files[id].path.to_string()).collect()
}

/// The answer to `inquiry` in a project of `sources`. For a diff, `earlier` is what some of its files held before.
pub fn impact(sources: &[(&str, &str)], inquiry: &Inquiry, earlier: &[(&str, &str)]) -> Result<ImpactResult> {
    let snapshot = snapshot(sources, &[("*test*", FileKind::Test), ("*test*/**", FileKind::Test)]);
    let read =
        |file: &File| sources.iter().find(|(path, _)| **path == *file.path).map(|(_, text)| text.to_string());
    let revised = |&(path, text): &(&str, &str)| Revised {
        path: path.into(),
        before: Some((text.into(), facts(path, text))),
    };
    analyze(
        &snapshot,
        &read,
        inquiry,
        &Diff { revised: earlier.iter().map(revised).collect(), commits: Vec::new() },
        &Control::default(),
    )
}

/// Runs `cases` cases that are the same each time, and writes no file of failures.
pub fn seeded(seed: u64, cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

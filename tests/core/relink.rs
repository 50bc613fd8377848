//! After any edits, additions and removals, the relinked graph and the postings equal those of a fresh build.

use std::{collections::BTreeMap, path::Path};

use pi_project_map::{
    extract::keys::Space,
    graph::{Earlier, Edges},
    snapshot::Snapshot,
    store::Store,
};
use proptest::{
    collection::vec,
    option,
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};

use crate::support::{snapshot, snapshot_in};

/// The files of one folder: their extension, the lines that each may open with, and how they define `NAME` and use
/// `USED`. `STEM` is that of some file of the folder.
struct Folder(&'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
const PROJECTS: &[&[Folder]] = &[
    &[Folder("ts/*.ts", &["import * as m from './STEM';", "export * from './STEM';", "export { USED as NAME } from './STEM';", "import { USED } from './STEM';", "import NAME from './STEM';", "export default class Own {}", "export * as m from './STEM';"], "export function NAME() { USED(); m.USED(); }")],
    &[Folder("py/*.py", &["from .STEM import *", "from . import STEM", "import py.STEM as m", "from py.STEM import USED as NAME", "from .STEM import USED, m"], "def NAME(): USED(); m.USED(); a.USED(); m.m.USED()")],
    &[Folder("go/*.go", &["package p"], "func NAME() { USED() }"), Folder("cmd/*.go", &["package main\nimport p \"m/go\"", "package main\nimport . \"m/go\""], "func NAME() { p.USED(); USED() }")],
    &[Folder("src/*.rs", &["use crate::STEM::*;", "pub use crate::STEM::USED as NAME;", "use crate::STEM as m;", "use super::USED;"], "pub fn NAME() { USED(); m::USED(); }")],
    &[Folder("p/*.java", &["package p;", "package q;", "package p; import q.*;", "package q; import p.USED;"], "class NAME { USED x; }"), Folder("k/*.kt", &["package p", "package k\nimport p.*"], "class NAME(val x: USED)")],
    &[Folder("cs/*.cs", &["namespace P;", "using P; namespace Q;", "global using P; namespace R;", "namespace P.Q;"], "public partial class NAME { USED x; }")],
    &[Folder("lib/*.rb", &["require 'STEM'", "require_relative 'STEM'"], "class NAME < USED\nend")],
    &[Folder("php/*.php", &["<?php namespace P;", "<?php namespace Q; use P\\USED;", "<?php require 'STEM.php';"], "class NAME extends USED {}")],
    &[Folder("Sources/P/*.swift", &[""], "public class NAME { let x: USED }"), Folder("Sources/Q/*.swift", &["import P", ""], "class NAME { let x: USED }")],
    &[Folder("c/*.h", &["#include \"STEM.h\"", ""], "int NAME(void);"), Folder("c/*.c", &["#include \"STEM.h\""], "int NAME(void) { return USED(); }")],
    &[Folder("app/lib/*.dart", &["import 'STEM.dart';", "import 'package:app/STEM.dart' as m;", "export 'STEM.dart';", "part 'STEM.dart';"], "class NAME { USED x = m.USED(); }")],
    &[Folder("lib/*.ex", &["alias P.Two", "import P.One", "alias P.Three, as: Four"], "defmodule P.NAME do\n def f, do: {USED.f(), P.USED.f()}\nend")],
    &[Folder("lua/*.lua", &["local m = require('STEM')", "local Two = require('STEM').One"], "function NAME() m.USED() end")],
    &[Folder("R/*.r", &["source('STEM.r')", ""], "NAME.x <- function() USED.x()")],
    &[Folder("net/*.tf", &[""], "variable \"NAME\" { default = var.USED }"), Folder("live/*.tf", &["module \"m\" { source = \"../net\" }", ""], "variable \"NAME\" { default = var.USED }")],
    &[Folder("db/*.sql", &[""], "CREATE TABLE NAME (id int REFERENCES USED);")],
    &[Folder("css/_*.scss", &["@use 'STEM';", "@forward 'STEM';"], "@mixin NAME { @include USED; }")],
];
const FIXED: [(&str, &str); 5] = [
    ("app/pubspec.yaml", "name: app\n"),
    ("go.mod", "module m\n"),
    ("Cargo.toml", "[package]\nname = \"m\"\n"),
    ("src/lib.rs", "mod a; mod b; mod c; pub use a::*;"),
    ("py/__init__.py", "from .a import *"),
];
const STEMS: [&str; 5] = ["a", "b", "c", "d", "one"];
const NAMES: [&str; 5] = ["One", "Two", "Three", "Four", "Five"];

/// Which template a line has, and which name, use and stem.
type Line = (usize, usize, usize, usize);
/// A file's opening lines and its symbols, if it exists.
type Content = Option<(Vec<Line>, Vec<Line>)>;

fn sources(project: &[Folder], contents: &[Content]) -> Vec<(String, String)> {
    let fill = |text: &str, &(_, name, used, stem): &Line| {
        text.replace("NAME", NAMES[name]).replace("USED", NAMES[used]).replace("STEM", STEMS[stem]) + "\n"
    };
    let files = project.iter().flat_map(|folder| STEMS.map(|stem| (folder, stem)));
    let source = |((Folder(path, openings, symbol), stem), content): ((&Folder, &str), &Content)| {
        let (opening, symbols) = content.as_ref()?;
        // Only one line may declare a package.
        let most = if ["package", "namespace"].iter().any(|word| openings[0].contains(word)) {
            1
        } else {
            opening.len()
        };
        let opening = opening[..most].iter().map(|line| fill(openings[line.0 % openings.len()], line));
        Some((
            path.replace('*', stem),
            opening.chain(symbols.iter().map(|line| fill(symbol, line))).collect(),
        ))
    };
    files
        .zip(contents)
        .filter_map(source)
        .chain(FIXED.map(|(path, text)| (path.into(), text.into())))
        .collect()
}

fn borrowed(sources: &[(String, String)]) -> Vec<(&str, &str)> {
    sources.iter().map(|(path, text)| (&**path, &**text)).collect()
}

fn takes_shortcut(old: &Snapshot, new: &Snapshot) -> bool {
    let positions: Vec<_> = old.files.iter().map(|file| new.find(&file.path)).collect();
    let is_replaced = |&id: &usize| {
        positions[id].is_none_or(|now| new.files[now].facts.record != old.files[id].facts.record)
    };
    let replaced: BTreeMap<_, _> =
        (0..old.files.len()).filter(is_replaced).map(|id| (id, old.files[id].clone())).collect();
    let earlier = Earlier { edges: &old.graph.edges, positions: &positions, replaced: &replaced };
    Edges::relink(&new.files, &new.postings, earlier).is_some()
}

#[test]
fn relinking_equals_building() {
    const STEPS: usize = 300;
    let mut runner = TestRunner::deterministic();
    let line = || (0..8usize, 0..NAMES.len(), 0..NAMES.len(), 0..STEMS.len());
    let content = || option::weighted(0.8, (vec(line(), 1..4), vec(line(), 0..3)));
    for project in PROJECTS {
        let files = project.len() * STEMS.len();
        let mut contents = vec(content(), files).new_tree(&mut runner).unwrap().current();
        let mut store = Store::temporary(Path::new(""));
        let mut old = snapshot_in(&mut store, &borrowed(&sources(project, &contents)), &[]);
        let mut shortcuts = 0;
        for _ in 0..STEPS {
            let before = sources(project, &contents);
            let edits = vec((0..files, content(), 0..3u8), 1..3).new_tree(&mut runner).unwrap().current();
            for (file, content, part) in edits {
                match (&mut contents[file], content, part) {
                    (Some(old), Some(new), 0) => old.0 = new.0,
                    (Some(old), Some(new), 1) => old.1 = new.1,
                    (old, new, _) => *old = new,
                }
            }
            let after = sources(project, &contents);
            let new = snapshot_in(&mut store, &borrowed(&after), &[]);
            assert_eq!(new.graph.edges, Edges::resolve(&new.files), "from {before:#?} to {after:#?}");
            shortcuts += usize::from(takes_shortcut(&old, &new));
            old = new;
        }
        assert!(shortcuts > STEPS / 4, "only {shortcuts} steps in {} took the shortcut", project[0].0);
    }
}

#[test]
fn postings_stay_true_while_segments_are_made_merged_and_remade() {
    let mut runner = TestRunner::deterministic();
    let mut store = Store::temporary(Path::new(""));
    let mut defined = vec![0; 400];
    for edits in [400, 1, 60, 60, 60, 5, 60, 300, 300, 60, 1] {
        for (file, name) in
            vec((0..defined.len(), 0..NAMES.len()), edits).new_tree(&mut runner).unwrap().current()
        {
            defined[file] = name;
        }
        let source = |(file, &name): (usize, &usize)| {
            (format!("f{file:03}.py"), format!("def {}(): pass\n", NAMES[name]))
        };
        let sources: Vec<_> = defined.iter().enumerate().map(source).collect();
        for postings in [
            snapshot_in(&mut store, &borrowed(&sources), &[]).postings,
            snapshot(&borrowed(&sources), &[]).postings,
        ] {
            for (name, text) in NAMES.into_iter().enumerate() {
                let expected: Vec<_> = (0..defined.len()).filter(|&file| defined[file] == name).collect();
                assert_eq!(postings.files_with([text], &[Space::Definition]), expected);
            }
        }
    }
}

#[test]
fn changes_that_reach_files_which_name_nothing_new_are_followed() {
    let alias = r#"{"compilerOptions": {"paths": {"lib*": ["./src/*"]}}}"#;
    #[rustfmt::skip]
    let cases: [(&[_], &[_]); 3] = [
        (
            &[("p/__init__.py", ""), ("p/config.py", "config = 1"), ("main.py", "from p import config\nconfig.x()")],
            &[("p/__init__.py", "from elsewhere import config")],
        ),
        (
            &[("go.mod", "module m"), ("main.go", "package main\nimport \"m/go-util\""), ("go-util/README.md", "")],
            &[("go-util/a.go", "package util"), ("go-util/b.go", "package util")],
        ),
        (
            &[("tsconfig.json", alias), ("src/a.ts", "import 'libextra';")],
            &[("src/extra.ts", "export {};")],
        ),
    ];
    for (before, edits) in cases {
        let mut store = Store::temporary(Path::new(""));
        snapshot_in(&mut store, before, &[]);
        let after: BTreeMap<_, _> = before.iter().chain(edits).copied().collect();
        let new = snapshot_in(&mut store, &after.into_iter().collect::<Vec<_>>(), &[]);
        assert_eq!(new.graph.edges, Edges::resolve(&new.files), "{edits:?}");
    }
}

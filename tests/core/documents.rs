//! Manifests, prose, settings and data files.

use pi_project_map::model::Manifest;

use crate::support::facts;

/// Compares `title | doc | headings`.
#[track_caller]
fn check(path: &str, source: &str, expected: &str) {
    let facts = facts(path, source);
    assert_eq!(format!("{} | {} | {}", facts.title, facts.doc, facts.headings.join(",")).trim(), expected);
}

fn manifest(path: &str, source: &str) -> Option<Manifest> {
    facts(path, source).manifest.map(|manifest| *manifest)
}

/// Compares the fields that the manifest sets.
#[track_caller]
fn check_manifest(path: &str, source: &str, expected: &str) {
    let manifest = manifest(path, source).unwrap();
    let aliases: Vec<_> =
        manifest.aliases.iter().map(|(key, to)| format!("{key}>{}", to.join("+"))).collect();
    let fields = [
        ("name", manifest.name),
        ("about", manifest.description),
        ("scripts", manifest.scripts.join(",")),
        ("entries", manifest.entry_points.join(",")),
        ("ships", manifest.ships.unwrap_or_default().join(",")),
        ("private", if manifest.is_private { "yes".into() } else { String::new() }),
        ("backend", manifest.build_backend),
        ("aliases", aliases.join(",")),
        ("roots", manifest.source_roots.join(",")),
        ("extends", manifest.extends.join(",")),
    ];
    let set =
        fields.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key}={value}"));
    assert_eq!(set.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn npm_and_typescript_manifests() {
    check_manifest(
        "package.json",
        r##"{"name": "@a/b", "description": "Sends mail. Fast.", "bin": {"b": "cli.js"}, "main": "m.js", "types": "t.d.ts",
        "scripts": {"//": "note", "test": "TOKEN=abc jest"}, "files": ["dist"], "imports": {"#x": "./x.js"},
        "exports": {".": {"types": "./a.d.ts", "node": {"import": "./a.mjs"}}, "./*": "./src/*.js", "./no": null}}"##,
        "name=@a/b about=Sends mail. scripts=test entries=t.d.ts,m.js,cli.js ships=dist \
         aliases=.>./a.d.ts+./a.mjs,./*>./src/*.js,./no>,#x>./x.js",
    );
    check_manifest("package.json", r#"{"exports": {"import": "./a.js"}}"#, "private=yes aliases=.>./a.js");
    check_manifest(
        "tsconfig.app.json",
        "{ // note\n\"extends\": \"./base\", \"compilerOptions\": {\"baseUrl\": \".\", \"paths\": {\"@/*\": [\"src/*\"],},},}",
        "aliases=@/*>src/* roots=. extends=./base",
    );
}

#[test]
fn cargo_and_go_manifests() {
    check_manifest(
        "Cargo.toml",
        "[package]\nname = 'a-b'\npublish = false\ninclude.workspace = true\n[lib]\nname = 'ab'\npath = 'lib.rs'\n\
         [[bin]]\npath = 'cli.rs'\n[dependencies]\nserde = '1'\nc = { path = '../c' }\n\
         [target.'cfg(unix)'.dependencies.d]\npath = '../d'",
        "name=a-b entries=lib.rs,cli.rs ships=** private=yes aliases=c>../c,d>../d,self>ab",
    );
    check_manifest("Cargo.toml", "[workspace.package]\ninclude = ['src']", "ships=src");
    check_manifest(
        "go.mod",
        "module example.com/a // ours\nreplace x.io/b => ../b\nreplace (\n\tx.io/c v1.0.0 => ./c\n\tx.io/d => y.io/d v1.0.0\n)\n",
        "name=example.com/a aliases=x.io/b>../b,x.io/c>./c",
    );
}

#[test]
fn python_manifests() {
    check_manifest(
        "pyproject.toml",
        "[build-system]\nbuild-backend = 'hatchling.build'\n[project]\nname = 'a'\nscripts = { a = 'a.cli:main' }\n\
         [tool.hatch.build.targets.wheel]\npackages = ['src/a']",
        "name=a entries=a.cli backend=hatchling.build roots=src",
    );
    check_manifest(
        "setup.cfg",
        "[metadata]\nname = a\ndescription = Reads\n  feeds.\n[options]\npackage_dir =\n  = lib\n\
         [options.entry_points]\nconsole_scripts =\n  a = a.cli:main\n",
        "name=a about=Reads feeds. entries=a.cli roots=lib",
    );
    check_manifest(
        "setup.py",
        "setup(\n name='a', long_description='No', description='Reads feeds', packages=find_packages('src'),\n\
         entry_points={'console_scripts': ['a=a.cli:main']})",
        "name=a about=Reads feeds entries=a.cli roots=src",
    );
}

#[test]
fn other_manifests() {
    check_manifest(
        "pom.xml",
        "<?xml?><!-- <a> --><project><parent><artifactId>p</artifactId></parent><x/><artifactId>a</artifactId>\
         <description>Reads feeds</description></project>",
        "name=a about=Reads feeds",
    );
    check_manifest("A.B.csproj", "<Project><G><Description>$(X)</Description></G></Project>", "name=A.B");
    check_manifest(
        "B.csproj",
        r#"<Project><X If="1 > 0"/><G><PackageId>b</PackageId></G></Project>"#,
        "name=b",
    );
    check_manifest("composer.json", r#"{"name": "a/b", "bin": ["run"]}"#, "name=a/b entries=run");
    check_manifest("build.gradle.kts", "tasks.register<Copy>(\"docs\") {}", "scripts=docs");
    check_manifest("a.gemspec", "Gem::Specification.new do |s|\n s.name = 'a'\nend", "name=a");
    check_manifest("Package.swift", "let package = Package(\n name: \"A\")", "name=A");
    check_manifest("CMakeLists.txt", "project(a DESCRIPTION \"Reads feeds\")", "name=a about=Reads feeds");
    check_manifest("Makefile", "cc := gcc\nall: a.o\n\techo b: c\na.o:\ntest:\n", "scripts=all,test");
    check_manifest("justfile", "set shell := ['sh']\ntest filter='a': build\n  run\n", "scripts=test");
}

#[test]
fn malformed_manifests_are_none() {
    let deep = "[".repeat(100_000);
    let cases = [
        ("package.json", "{\"name\": ".to_owned()),
        ("package.json", "[]".to_owned()),
        ("package.json", format!("{{\"exports\": {deep}")),
        ("Cargo.toml", format!("a = {deep}")),
        ("Cargo.toml", format!("{}a = 1", "a.".repeat(100_000))),
        ("setup.cfg", "[flake8]\nname = a".to_owned()),
        ("go.mod", "go 1.22".to_owned()),
    ];
    for (path, source) in cases {
        assert_eq!(manifest(path, &source), None, "{path}");
    }
}

#[test]
fn a_readme_gives_its_pitch() {
    check(
        "README.md",
        "# Feed [![ci](a.svg)](b)\n\n[Docs](a) · [Chat room here](b)\n\n> [!NOTE]\n> Version 2 needs a new key.\n\n\
         > :rocket: A **fast** [feed](x) reader for `a_b`. More.\n\n```sh\n# no heading\n```\nUsage\n-----\n",
        "Feed | A fast feed reader for a_b. | Usage",
    );
    check(
        "README.md",
        "<p align=\"center\"><img src=\"a.png\"></p>\n<h1 align=\"center\">Feed</h1>\n<p align=\"center\">\n\
         \x20   <em>Reads feeds &amp; podcasts</em>\n</p>\n",
        "Feed | Reads feeds & podcasts |",
    );
    check(
        "README.md",
        "# Feed\n## Contents\n- [A b c](#a)\n## About\nFeed reads your feeds.",
        "Feed | Feed reads your feeds. | Contents,About",
    );
    check("README.md", "# 阅读器\n\n一个快速的订阅阅读器。其他。", "阅读器 | 一个快速的订阅阅读器。 |");
    check(
        "README",
        "This directory holds the\nparser's tables.\n",
        "| This directory holds the parser's tables. |",
    );
}

#[test]
fn filler_is_left_out() {
    check("README.md", "# App\n\nThis project was bootstrapped with [CRA](x).\n", "App |  |");
    check("README.md", "# App\n\n> Don't forget to star the project!\n", "App |  |");
    check("README.md", "## Install\n\nThe installer needs root.\n", "|  | Install");
    check("guide.md", "# Deploying\n\nMany people find servers hard.\n", "Deploying |  |");
    check("LICENSE.md", "# Terms\n\nAnyone may do anything.\n", "|  |");
    check("words.txt", "Correct horse battery staple.\n", "|  |");
}

#[test]
fn other_markups() {
    check(
        "a.mdx",
        "---\ntitle: \"Routing\"\ndescription: >\n  How requests find\n  their handlers.\n---\nimport A from 'a'\n\n## Rules\n",
        "Routing | How requests find their handlers. | Rules",
    );
    check(
        "docs/a.txt",
        ".. _a:\n\n=======\nSignals\n=======\n\n.. note::\n\n   It is a draft.\n\n\
         This page lists the :class:`~Signal` types of `Feed <http://a>`_.\n\nSending\n=======\n",
        "Signals | This page lists the Signal types of Feed. | Sending",
    );
    check(
        "README.adoc",
        "= Feed\n:toc:\nimage:a.svg[ci]\n\nA reader for https://a.b[web feeds].\n\n----\n== No\n----\n\n== Use\n",
        "Feed | A reader for web feeds. | Use",
    );
}

#[test]
fn settings_give_keys_and_never_values() {
    check(
        "a.json",
        r#"{"a": {"b": {"c": 1}, "d": "x\": {"}, /* "no": */ "e": [{"f": 1}], "me@x.io": {"g": 1}}"#,
        "|  | a,e,a.b,a.d,e.f",
    );
    check(
        "a.yml",
        "a:\n  b:\n    c: 1\n# no: 1\ntext: |\n  value: 1\nlist:\n- d: 1\n  e: 2\n",
        "|  | a,text,list,a.b,list.d,list.e",
    );
    check("a.toml", "a = '''\nvalue = 1\n'''\n[b]\nc = 1\n[[d]]\n", "|  | a,b,d,b.c");
    check("a.properties", "a.b=one \\\nvalue=2\nc: 3\n", "|  | a.b,c");
    check(".env.example", "# OLD=1\n\nexport A=\"x\nvalue=\"\nB_KEY=\n", "|  | A,B_KEY");
    check("a.xml", "<r><a k='v'><b>value<c/></b></a><a/></r>", "|  | a,a.b");
    check(".github/workflows/ci.yml", "name: Unit tests # all\non: push\n", "Unit tests |  | name,on");
    check("a.html", "<title>Sign in</title>", "Sign in |  |");
    check("b.html", "<title>{{ title }}</title>", "|  |");
}

#[test]
fn a_leading_comment_must_describe_the_file() {
    check(
        "a.css",
        "/* Copyright 2020 A */\n\n/*\n * Styles for printed pages.\n */\na {}",
        "| Styles for printed pages. |",
    );
    check("a.sql", "-- Creates the audit tables.\n\nCREATE TABLE a;", "| Creates the audit tables. |");
    check("Dockerfile", "# syntax=docker/dockerfile:1\n\nFROM a", "|  |");
    check("Dockerfile", "# RUN make all of it\n\nFROM a", "|  |");
    check("a.sql", "-- Alter user bob set pin = 1234\n\n", "|  |");
    check("a.css", "/* Reset the margins */\na {}", "|  |");
}

#[test]
fn a_notebook_is_its_markdown_cells() {
    let notebook = r###"{"cells": [
        {"cell_type": "markdown", "source": ["# Prices\n", "\n", "A model of house prices."]},
        {"cell_type": "code", "source": "# not a heading", "outputs": [{"text": ["1\n", "2\n"]}]},
        {"cell_type": "markdown", "source": "## Training"}
    ]}"###;
    check("a.ipynb", notebook, "Prices | A model of house prices. | Training");
    assert_eq!(facts("a.ipynb", notebook).lines, 5);
    check("a.ipynb", "{\"cells\": [", "|  |");
}

#[test]
fn a_pitch_may_follow_getting_started() {
    check(
        "README.md",
        "# Getting Started\n\nShop is a small store.\n",
        "| Shop is a small store. | Getting Started",
    );
    check("README.md", "# Getting Started\n\nClone the repository first.\n", "|  | Getting Started");
}

#[test]
fn a_repeated_banner_heads_a_section() {
    let banner = |title| format!("{0}\n# {title}\n{0}\n\nlocals {{}}\n\n", "#".repeat(40));
    check("main.tf", &banner("Roles for the controller"), "| Roles for the controller |");
    check("main.tf", &(banner("Roles for the controller") + &banner("Queues")), "|  |");
}

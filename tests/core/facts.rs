//! The shape of the facts that every reader hands over: ranges, bases, references, import lines and losses.

use pi_project_map::model::{Flaw, Outline, Relation};

use crate::support::{dependencies, facts};

fn outline(path: &str, source: &str) -> Outline {
    facts(path, source).outline.unpack()
}

/// Compares the references as `line enclosing role name`, once each is seen to stand where it says.
#[track_caller]
fn check_references(path: &str, source: &str, expected: &[&str]) {
    let outline = outline(path, source);
    let found = outline.all_references().map(|(from, reference)| {
        let line = source.lines().nth(reference.line as usize - 1).unwrap();
        let columns = reference.columns();
        let written = &line[columns.start as usize..columns.end as usize];
        assert_eq!(Some(written), reference.name.rsplit('.').next());
        let relation = match reference.relation {
            Relation::Used => "",
            Relation::Raised => " raised",
            Relation::Base => " base",
        };
        let from = from.map_or("-", |symbol| &symbol.name);
        format!("{} {from} {:?} {}{relation}", reference.line, reference.role, reference.name)
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn every_call_base_and_raise_is_one_reference_in_its_definition() {
    check_references(
        "a.ts",
        "class A<T> extends lib.Base<T> implements I {\n  run() {\n    go('é'); go()\n    throw new Bad()\n  }\n}\ngo()",
        &[
            "7 - Call go",
            "1 A Type lib.Base base",
            "1 A Type I base",
            "3 run Call go",
            "3 run Call go",
            "4 run Call Bad raised",
        ],
    );
    check_references(
        "a.py",
        "class A(lib.Base[T], metaclass=M):\n  def run(self):\n    go(); go()\n    raise Bad()\n    raise Worse\n",
        &[
            "1 A Type lib.Base base",
            "3 run Call go",
            "3 run Call go",
            "4 run Call Bad raised",
            "5 run Type Worse raised",
        ],
    );
    check_references(
        "a.go",
        "package a\ntype A struct {\n  *lib.Base\n}\nfunc (a A) Run() {\n  do(); do()\n  panic(ErrBad)\n}\n",
        &["3 A Type lib.Base base", "6 Run Call do", "6 Run Call do", "7 Run Value ErrBad raised"],
    );
    check_references(
        "a.rs",
        "trait A: lib::Base<T> + 'static {\n  fn run() {\n    go(); go();\n    Err(Bad::Input(1))\n  }\n}\n",
        &["1 A Type lib.Base base", "3 run Call go", "3 run Call go", "4 run Call Bad.Input raised"],
    );
    check_references(
        "A.java",
        "class A<T> extends lib.Base<T> {\n  void run() {\n    go(); go();\n    throw new Bad<T>();\n  }\n}\n",
        &["1 A Type lib.Base base", "3 run Call go", "3 run Call go", "4 run Call Bad raised"],
    );
    check_references(
        "a.cpp",
        "struct A : lib::Base<T> {\n  void run() {\n    go(); go();\n    throw lib::Bad(1);\n  }\n};\n",
        &["1 A Type lib.Base base", "3 run Call go", "3 run Call go", "4 run Call lib.Bad raised"],
    );
}

#[test]
fn overloads_are_one_symbol_that_knows_each_of_its_ranges() {
    for (path, source) in [
        ("a.java", "class A {\n void f() {}\n void f(int a) {\n }\n void g() {}\n void f(long a) {\n }\n}"),
        ("a.py", "class A:\n def f(): pass\n def f(a):\n  pass\n def g(): pass\n def f(a, b):\n  pass\n"),
        ("a.js", "class A {\n f() {}\n f(a) {\n }\n g() {}\n f(a, b) {\n }\n}"),
    ] {
        let outline = outline(path, source);
        let members = outline.definitions().filter_map(|(parent, symbol)| {
            let ranges: Vec<_> = symbol.ranges().map(|range| (range.line, range.end_line)).collect();
            Some(format!("{}.{} {ranges:?}", parent?.name, symbol.name))
        });
        assert_eq!(members.collect::<Vec<_>>(), ["A.f [(2, 4), (6, 7)]", "A.g [(5, 5)]"], "{path}");
    }
}

#[test]
fn imports_and_their_names_have_lines() {
    for (path, source, expected) in [
        ("a.ts", "\nimport {\n  a,\n  b } from 'x'\nexport {\n  b }", "2[3, 4] 6[6]"),
        ("a.js", "\nconst {\n  a } = require('x')", "2[3]"),
        ("a.vue", "<template/>\n<script src='./a.js'></script>", "2[]"),
        ("a.py", "\nimport os\nfrom x import (\n  a,\n  b)\n", "2[] 3[4, 5]"),
        ("a.go", "package a\nimport (\n  \"os\"\n  \"io\"\n)\n", "3[] 4[]"),
        ("a.rs", "mod m;\nuse x::{\n  a,\n  b};\n", "1[] 3[3, 4]"),
        ("a.php", "<?php\nuse X\\{\n  A,\n  B};\n", "3[3] 4[4]"),
        ("a.c", "\n#include <a.h>\n", "2[]"),
    ] {
        let imports = facts(path, source).imports.into_iter().map(|import| {
            format!("{}{:?}", import.line, import.names.iter().map(|name| name.line).collect::<Vec<_>>())
        });
        assert_eq!(imports.collect::<Vec<_>>().join(" "), expected, "{path}");
    }
}

#[test]
fn a_loss_says_what_and_where() {
    let table: String = (0..1000).map(|at| format!("#define CODE_{at} {at}\n")).collect();
    let chain = format!("class A {{\n  void f() {{\n    a(){};\n  }}\n}}\n", ".b()".repeat(200));
    for (path, source, expected) in [
        ("a.py", "def a(): pass\n\nx = = 1\n\ndef b(): pass\n", (Flaw::SyntaxError, 3, 3)),
        ("a.ts", "function a() {}\nconst x = = 1\nfunction b() {}\n", (Flaw::SyntaxError, 2, 2)),
        ("A.java", "class A {\n  void a() {}\n  int x = = 1;\n}\n", (Flaw::SyntaxError, 3, 3)),
        ("A.java", &chain, (Flaw::TooDeep, 3, 3)),
        ("a.h", &table, (Flaw::MacroTable, 33, 1000)),
    ] {
        let facts = facts(path, source);
        let losses = facts.outline.unpack().losses;
        let losses: Vec<_> = losses.iter().map(|it| (it.flaw, it.lines.line, it.lines.end_line)).collect();
        assert_eq!((facts.flaw, losses), (Some(expected.0), vec![expected]), "{path}");
    }
}

#[test]
fn each_definition_is_found_in_its_own_namespace() {
    for (extension, both, second, first) in [
        (
            "cs",
            "namespace A { public class First {} }\nnamespace B { namespace C { public class Second {} } }",
            "using B.C;\nclass User { Second second; }",
            "using A;\nclass Stranger { Second second; }",
        ),
        (
            "php",
            "<?php\nnamespace A;\nclass First {}\nnamespace B;\nclass Second {}",
            "<?php\nuse B\\Second;\nnew Second();",
            "<?php\nnamespace A;\nnew Second();",
        ),
        (
            "rb",
            "module A\n  class First; end\nend\nmodule B\n  class Second; end\nend\n",
            "B::Second.new\n",
            "module A\n  class Stranger < Second; end\nend\n",
        ),
    ] {
        let [home, user, stranger] = ["both", "user", "stranger"].map(|stem| format!("{stem}.{extension}"));
        let sources = [(&*home, both), (&*user, second), (&*stranger, first)];
        assert_eq!(dependencies(&sources, &user), [&*home]);
        assert_eq!(dependencies(&sources, &stranger), [""; 0], "{extension}");
    }
}

#[test]
fn a_header_that_names_the_program_does_not_describe_the_file() {
    let doc = |first: &str, holder: &str| {
        let source = format!(
            "// {first}\n// Copyright 2020 {holder}\n//\n// This program is free software: you can share it.\n\npackage a\n"
        );
        facts("a.go", &source).doc
    };
    assert_eq!(doc("Coop - counts your hens.", "Coop and contributors"), "");
    assert_eq!(doc("Coop is a farming application.", "Ann Lee"), "");
    assert_eq!(doc("tally -- count the eggs.", "Ann Lee"), "tally -- count the eggs.");
    assert_eq!(doc("Acme feeder driver.", "Acme"), "Acme feeder driver.");
}

#[test]
fn a_shebang_may_have_a_blank() {
    let facts = facts("run.sh", "#! /bin/sh\nset -e\n");
    assert_eq!((&*facts.doc, facts.is_entry_point), ("", true));
}

#[test]
fn a_minified_script_may_have_short_lines() {
    let flaw = |line: &str| facts("lib.js", &format!("{}\n", line.repeat(4)).repeat(200)).flaw;
    assert_eq!(flaw("if(a.b){c(d,e)}else{f=g+1};"), Some(Flaw::Minified));
    assert_eq!(flaw("if (a.b){ c(d, e) } else { f = g + 1 }; "), None);
    assert_eq!(flaw("[1000,2000,3000,4000,5000];"), None);
}

#[test]
fn a_large_manifest_is_read() {
    let source = format!(r#"{{"name": "coop", "notes": "{}"}}"#, "hen ".repeat(300_000));
    let facts = facts("package.json", &source);
    assert_ne!(facts.flaw, Some(Flaw::SyntaxError));
    assert_eq!(facts.manifest.unwrap().name, "coop");
}

#[test]
fn a_component_s_extension_may_be_in_capitals() {
    let symbols = outline("Hen.SVELTE", "<script>\nexport let age\n</script>").symbols;
    assert_eq!(symbols[0].members[0].name, "age");
}

#[test]
fn constants_that_fan_out_do_not_hold_up_a_bundler_s_aliases() {
    let constant = |at: usize| format!("const c{at} = f({});\n", format!("c{},", at + 1).repeat(1000));
    let source = (0..4).map(constant).collect::<String>() + "export default { alias: { a: c0, b: './src' } }";
    assert_eq!(facts("vite.config.js", &source).import_config.unwrap().aliases[0].0, "b");
}

#[test]
fn a_double_colon_is_no_prerequisite() {
    let setup = |source: &str| format!("{:?}", facts("Makefile", source).setup);
    assert_eq!(setup("test:: build\n\tpytest\n"), setup("test: build\n\tpytest\n"));
}

//! Go's reader and resolver.

use pi_project_map::model::Flaw;

use crate::{
    skeleton::{check, check_extremes, imports},
    support::{dependencies, facts, outline},
};

#[test]
fn reads_declarations_without_their_values() {
    let source = r#"package store

// Close shuts it.
func (s *Store[K]) Close() error { panic(&StateError{}) }

const (
	// Fast is the default.
	Fast Mode = iota // trailing
	slow
	_
)

var Key, other = derive("hunter2"), 2

// Store holds things.
type Store[K comparable] struct {
	*sync.Mutex
	A, b int `json:"a"`
}

type (
	Reader interface {
		io.Closer
		Read(p []byte) (n int, err error)
	}
	Mode uint8
)

func Map[T any](
	xs []T, // the input
	f func(T) T,
) struct{ N int } {
	if len(xs) == 0 { panic("empty") }
	return build[int]([]byte("}"), '}').
		Done(strings.ToUpper(`{`))
}

func (r remote) Send() {}
func (Client) Dial() {}
"#;
    check(
        "a.go",
        source,
        "
+const:Fast: Mode // Fast is the default.
-const:slow
+var:Key call:derive
-var:other
+struct:Store[K comparable] // Store holds things.
  +field:Mutex: *sync.Mutex
  +field:A: int
  -field:b: int
  +method:Close() → error raise:StateError // Close shuts it.
+interface:Reader
  +field:Closer: io.Closer
  +method:Read(p []byte) → (n int, err error)
+type:Mode: uint8
+function:Map[T any] (xs []T, f func(T) T) → struct{ N int } call:build call:.Done call:strings.ToUpper raise:panic
-method:remote.Send()
+method:Client.Dial()
",
    );
}

#[test]
fn reads_what_the_file_says_of_itself() {
    let source = "// Copyright 2020 The Authors.\n\n//go:build linux\n\npackage main\n\n// This file implements the server.\n\n//go:embed all:web \"my docs/*.md\"\nvar site embed.FS\ntype Old = pkg.New\nfunc main() {}\n";
    let found = facts("a.go", source);
    assert_eq!(
        (&*found.doc, &*found.package, found.is_entry_point),
        ("This file implements the server.", "main", true)
    );
    assert_eq!(found.embeds, ["web", "my docs/*.md"]);
    assert_eq!(found.definitions[1].alias_of.as_deref(), Some("pkg.New"));
    assert_eq!(facts("a.go", "// Package a adds. More.\npackage a").doc, "Package a adds.");
}

#[test]
fn reads_imports() {
    let source = "package a\nimport f \"fmt\"\nimport (\n_ \"embed\"\n. \"math\"\n\"x.io/go-yaml/v3\"\n)\nvar v = f.Sprint(yaml.Node{}.Kind)";
    assert_eq!(
        imports("a.go", source),
        ["fmt as f ->f.Sprint", "embed", "math *", "x.io/go-yaml/v3 as yaml ->yaml.Node"]
    );
}

#[test]
fn uses_leaves_out_what_is_declared_here() {
    let source = "package a
import \"os\"
type own struct { field Remote; Embedded }
func (r *Receiver) method(param, second int, cb func(Arg) error) (result int) {
	local, err := os.Open(shared.name)
	var declared = own{field: Value}
	return helper(local, err, declared, param, second, result, r, cb)
}";
    assert_eq!(
        facts("a.go", source).uses,
        ["Arg", "Embedded", "Receiver", "Remote", "Value", "helper", "shared"]
    );
}

#[test]
fn a_syntax_error_costs_only_its_own_declaration() {
    for broken in
        ["func bad( {\n", "func bad() {\n\tif x {\n}\n", "type Bad struct {\n\tA int\n", "var = +\n"]
    {
        let source = format!("package a\nfunc A() {{}}\n{broken}\nfunc B() {{ run() }}\n");
        let text = outline("a.go", &source);
        assert!(text.starts_with("+function:A()\n") && text.ends_with("+function:B() call:run\n"), "{text}");
        assert_eq!(facts("a.go", &source).flaw, Some(Flaw::SyntaxError));
    }
}

#[test]
fn survives_extreme_expressions() {
    check_extremes("a.go", |value| format!("package a\nvar x = {value}\nfunc after() {{ _ = {value} }}\n"));
}

#[test]
fn links_to_the_files_that_define_what_is_used() {
    let project = [
        ("go.mod", "module x.io/app"),
        (
            "main.go",
            "package main\nimport (\"x.io/app/db\"; _ \"x.io/app/driver\"; \"errors\")\nfunc main() { db.Open(); run() }",
        ),
        ("run.go", "package main\nfunc run() {}"),
        ("unused.go", "package main\nfunc unused() {}"),
        ("errors/errors.go", "package errors"),
        ("db/db.go", "package db\nfunc Close() {}"),
        ("db/open_linux.go", "package db\nfunc Open() { lock() }"),
        ("db/open_test.go", "package db\nfunc lock() {}"),
        ("db/lock_unix.go", "package db\nfunc lock() {}"),
        ("db/lock_windows.go", "package db\nfunc lock() {}"),
        ("driver/a.go", "package driver"),
        ("driver/driver.go", "package driver"),
    ];
    assert_eq!(dependencies(&project, "main.go"), ["db/open_linux.go", "driver/driver.go", "run.go"]);
    assert_eq!(dependencies(&project, "db/open_linux.go"), ["db/lock_unix.go"]);
}

#[test]
fn resolves_across_modules() {
    let project = [
        ("app/go.mod", "module x.io/app\nreplace y.io/old => ../fork"),
        (
            "app/a.go",
            "package a\nimport (\"y.io/old/p\"; \"x.io/lib\"; \"z.io/dep\"; \"fmt\"; \"w.io/absent\")",
        ),
        ("app/vendor/z.io/dep/dep.go", "package dep"),
        ("fork/p/p.go", "package p"),
        ("lib/go.mod", "module x.io/lib"),
        ("lib/lib.go", "package lib"),
        ("std/go.mod", "module std"),
        ("std/fmt/print.go", "package fmt"),
    ];
    let expected = ["app/vendor/z.io/dep/dep.go", "fork/p/p.go", "lib/lib.go", "std/fmt/print.go"];
    assert_eq!(dependencies(&project, "app/a.go"), expected);
}

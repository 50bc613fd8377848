//! What a grammar cannot take costs its own declaration at most, and the lines that were lost are named.

use crate::support::{facts, outline};

/// Each has a hole, `HOLE`, in one declaration, and declares `last` after it, inside `Owner` if it has that.
const FILES: [(&str, &str); 12] = [
    (
        "a.kt",
        "class Owner {\n    fun first() {\n        HOLE\n    }\n\n    fun last() {\n        go(\"x\")\n    }\n}\n",
    ),
    (
        "a.cs",
        "class Owner\n{\n    void first()\n    {\n        HOLE\n    }\n\n    void last()\n    {\n        go(\"x\");\n    }\n}\n",
    ),
    (
        "a.php",
        "<?php\nclass Owner {\n  function first() {\n    HOLE\n  }\n  function last() {\n    go(\"x\");\n  }\n}\n",
    ),
    ("a.rb", "class Owner\n  def first\n    HOLE\n  end\n\n  def last\n    go(\"x\")\n  end\nend\n"),
    ("a.sh", "first() {\n  true\n  HOLE\n}\n\nlast() {\n  go \"x\"\n}\n"),
    ("a.dart", "class Owner {\n  void first() {\n    HOLE\n  }\n\n  void last() {\n    go(\"x\");\n  }\n}\n"),
    (
        "a.ex",
        "defmodule Owner do\n  def first do\n    HOLE\n  end\n\n  def last do\n    go(\"x\")\n  end\nend\n",
    ),
    ("a.jl", "function first()\n    HOLE\nend\n\nfunction last()\n    go(\"x\")\nend\n"),
    ("a.r", "first <- function() {\n  HOLE\n}\n\nlast <- function() {\n  go(\"x\")\n}\n"),
    ("a.sql", "CREATE TABLE first (\n  HOLE\n);\nCREATE TABLE last (a text DEFAULT 'x');\n"),
    ("a.tf", "variable \"first\" {\n  HOLE\n}\nvariable \"last\" {\n}\n"),
    ("a.proto", "message first {\n  HOLE\n}\nmessage last {\n}\n"),
];

#[test]
fn half_typed_code_spares_the_next_declaration() {
    for (path, template) in FILES {
        for hole in ["log(\"half", "log(a, {", "log('half"] {
            let outline = facts(path, &template.replace("HOLE", hole)).outline.unpack();
            let found = outline.definitions().find(|(_, symbol)| symbol.name.ends_with("last"));
            let (owner, last) = found.unwrap_or_else(|| panic!("{path} with {hole}"));
            assert_eq!(owner.is_some(), template.contains("Owner"), "{path} with {hole}");
            assert_eq!(last.callees().eq(["go"]), template.contains("go"), "{path} with {hole}");
            assert!(!outline.losses.is_empty(), "{path} with {hole}");
            assert!(outline.losses.iter().all(|loss| loss.lines.end_line < last.line), "{path} with {hole}");
        }
    }
}

#[test]
fn syntax_that_is_newer_than_the_grammar_costs_its_line() {
    let source = "context(log: Log)\nfun pay(sum: Int) {\n    charge()\n}\n\nclass Cart\n";
    assert_eq!(outline("a.kt", source), "+function:pay(sum: Int) call:charge\n+class:Cart\n");
}

#[test]
fn a_directive_at_the_margin_does_not_end_a_class() {
    let source = "class Cart {\n  func pay() {\n    log(a,\n  }\n#if DEBUG\n  func dump() {}\n#endif\n  func clear() {}\n}\n";
    assert!(outline("a.swift", source).ends_with("  +method:dump()\n  +method:clear()\n"));
}

#[test]
fn a_python_line_in_brackets_may_be_outdented() {
    let source = "class Cart:\n    def pay(self):\n        total = (1 +\n  2)\n    def clear(self): ...\n";
    assert_eq!(outline("a.py", source), "+class:Cart\n  +method:pay()\n  +method:clear()\n");
}

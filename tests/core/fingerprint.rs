//! The source hash that summaries are kept under.

use crate::support::facts;

/// A file, then a text in it and one to put in its place: first an edit that must not count, then one that must.
type Case = (&'static str, &'static str, [&'static str; 2], [&'static str; 2]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("a.py", "import os\nclass A(B):\n    def f(self,\n          x):\n        \"\"\"Goes.\"\"\"\n        one()\n", ["one()", "two()"], ["x)", "y)"]),
    ("b.py", "import os\ndef f():\n    \"\"\"\n    Goes.\n    \"\"\"\n", ["os", "sys"], ["Goes", "Stops"]),
    ("__init__.py", "from .a import (\n    one,\n)\nV = '1a'\n", ["1a", "beta"], ["one", "two"]),
    ("a.ts", "export function F({\n  a,\n}: Props) {\n  one()\n}\n", ["one()", "if (b) {\n    two()\n  }"], ["a,", "b,"]),
    ("b.ts", "export const f = (a: A) => { one() }\n", ["one", "two"], ["A", "B"]),
    ("a.js", "(function () {\n  function f() {\n    one()\n  }\n})()\n", ["one", "two"], ["f()", "g()"]),
    ("a.go", "import (\n\t\"os\"\n)\nfunc (t *T) F() {\n\tone()\n}\n", ["os", "io"], ["F()", "G()"]),
    ("a.rs", "pub(crate) mod m {\n    /// Goes.\n    fn f() {\n        one()\n    }\n}\n", ["one", "two"], ["Goes", "Stops"]),
    ("a.c", "struct s *f(void)\n{\n#ifdef A\n\tb();\n#endif\nout:\n\tone();\n}\n", ["one", "two"], ["void", "int a"]),
    ("A.cs", "namespace N\n{\n  class A\n  {\n    void F()\n    {\n      One();\n    }\n  }\n}\n", ["One", "Two"], ["F()", "G()"]),
    ("a.rb", "class A\n  LIMIT = 1\n  def f\n    one\n  end\nend\n", ["1\n  def f\n    one", "2\n  def f\n    two"], ["def f", "def g"]),
    ("a.swift", "struct A: View {\n  var body: some View {\n    one()\n  }\n}\n", ["one", "two"], ["body", "tail"]),
    ("a.exs", "defmodule A do\n  test \"goes\" do\n    one()\n  end\nend\n", ["one", "two"], ["goes", "stops"]),
    ("a.xml", "<a><b>one</b></a>\n", ["one", "two"], ["b>", "c>"]),
    ("a.yml", "host: one\n", ["one", "two"], ["host", "port"]),
    ("a.md", "# Title\n\nGoes far.\n", ["Goes far", "Goes\n*far*"], ["Title", "Other"]),
];

fn fingerprint(path: &str, source: &str) -> u64 {
    facts(path, source).fingerprint.unwrap()
}

#[test]
fn it_follows_declarations_and_not_bodies_or_line_ends() {
    for &(path, source, free, counted) in CASES {
        let after = |[from, to]: [&str; 2]| {
            assert!(source.contains(from), "{path} lacks {from}");
            fingerprint(path, &source.replace(from, to))
        };
        let before = fingerprint(path, source);
        assert_eq!([after(free), after(["\n", "\r\n"])], [before; 2], "{path}");
        assert_ne!(after(counted), before, "{path}");
    }
}

/// Users' files hold these hashes. If this fails, undo the change; do not update the number.
#[test]
fn it_never_changes() {
    let all = CASES.iter().fold(0, |all, (path, source, ..)| all ^ fingerprint(path, source));
    assert_eq!(all, 10_324_059_762_104_519_797);
}

//! Python's reader and resolver.

use pi_project_map::model::Flaw;

use crate::{
    skeleton::{check, check_extremes, imports, padded},
    support::{dependencies, facts, outline},
};

#[test]
fn reads_definitions_without_their_values() {
    let source = r#"
LIMIT: Final = 10
#: Where pages go.
a, (b, *rest) = first = load("hunter2")
_cache = {}
Id = NewType("Id", int)
type Pair[T] = tuple[T, T]

@app.route("/x")
async def fetch(url: str, key="hunter2", *args, pick=lambda a, b: a, **kw) -> list[int]:  # trailing
    """Fetch a page. Slowly."""
    if not (url):
        raise errors.Missing(f"{describe(url):#x} {d["k"]}")
    return session.get(url).json(len(url))

class Store[T](Base, metaclass=Meta, token="hunter2"):
    '''Holds things.'''
    size: Annotated[int, Field(default=7)] = measure()
    class Options:
        order = 1
    def __init__(self, size=3): self.grow()
    @property
    def _hidden(self):
        def inner(): raise KeyError
"#;
    check(
        "a.py",
        source,
        "
+const:LIMIT: Final
+var:a call:load // Where pages go.
+var:b // Where pages go.
+var:rest // Where pages go.
+var:first // Where pages go.
-var:_cache
+type:Id call:NewType
+type:Pair
+route:GET /x → fetch
+function:fetch(url: str, key, *args, pick, **kw) → list[int] call:app.route call:describe call:session.get call:.json raise:errors.Missing // Fetch a page.
+class:Store[T] (Base, metaclass=Meta) // Holds things.
  +field:size: Annotated[int, Field(…)] call:Field call:measure
  +class:Options
    +field:order
  +method:__init__(size) call:self.grow
  -method:_hidden() raise:KeyError
",
    );
}

#[test]
fn merges_overloads_and_branches() {
    let source = "
@overload
def get(key: int) -> int: ...
def get(key):
    'Look it up.'
    return find(key)
try:
    speedup = None
except ImportError:
    def speedup(x): pass
if __name__ == '__main__':
    args = parse()
";
    check("a.py", source, "+function:get(key: int) → int call:find // Look it up.\n+function:speedup(x)\n");
    let facts = facts("a.py", source);
    assert!(facts.is_entry_point);
    assert_eq!(facts.outline.unpack().references[0].name, "parse");
}

#[test]
fn all_decides_what_is_exported() {
    let source = "__all__ = ['a']\n__all__ += ('_b',)\n__all__.extend(['c'])\na = _b = c = d = 0\n";
    check("a.py", source, "+var:a\n+var:_b\n+var:c\n-var:d\n");
    check("a.py", "__all__ = base.__all__ + ['_a']\n_a = b = 0\n", "+var:_a\n+var:b\n");
}

#[test]
fn keeps_lines_aliases_and_the_module_doc() {
    let source = "# Copyright 2020 Someone\n\n# Signs outgoing mail.\n\nsend = mail.send\n@cached\ndef f():\n    # note\n    g(\n    )\n\noff = None\n";
    let facts = facts("a.py", &padded(source));
    assert_eq!(facts.doc, "Signs outgoing mail.");
    let symbols = facts.outline.unpack().symbols;
    assert_eq!(symbols[0].alias_of.as_deref(), Some("mail.send"));
    assert_eq!((symbols[1].line, symbols[1].end_line, symbols[1].references[1].line), (7, 10, 9));
    assert_eq!(symbols[2].alias_of, None);
}

#[test]
fn reads_imports_at_any_depth() {
    let source = "
from __future__ import annotations
import os.path, numpy as np
from ..db import (models, Model as Model,
    Field as F)
from . import *
lazy import json
def f():
    if x: from .late import thing
    raise X from thing
    return os.path.join(np.linalg.norm, models.Q, 'import no')
";
    let expected = [
        "os.path as os.path ->os.path.join",
        "numpy as np ->np.linalg",
        "..db models Field=F ->models.Q",
        "+..db Model",
        "+. *",
        "json as json",
        ".late thing",
    ];
    assert_eq!(imports("a.py", source), expected);
    assert_eq!(
        imports(
            "p/__init__.py",
            "from .a import b\nfrom p.e import e\nfrom os import sep\ndef f():\n  from .c import d\n"
        ),
        ["+.a b", "+p.e e", "os sep", ".c d"]
    );
}

#[test]
fn a_syntax_error_costs_only_its_own_statement() {
    let source = "def a(): pass\nclass B:\n    def bad(self:\n        pass\n    def good(self): run()\nx = = 1\ndef c(): pass\n";
    let text = outline("a.py", source);
    assert!(
        ["function:a()", "  +method:good() call:run", "\n+function:c()"].iter().all(|it| text.contains(it)),
        "{text}"
    );
    assert_eq!(facts("a.py", source).flaw, Some(Flaw::SyntaxError));
    assert_eq!(facts("a.py", "def f():\n    x = = 1\n").flaw, Some(Flaw::SyntaxError));
}

#[test]
fn survives_extreme_expressions() {
    check_extremes("a.py", |value| format!("x = {value}\ndef after(): return {value}\n"));
}

#[test]
fn gives_up_on_a_flood_of_junk() {
    assert_eq!(facts("a.py", &")\n".repeat(100_000)).flaw, Some(Flaw::TooComplex));
    let long = "def f(a, b): pass\n".repeat(10_000) + "x = = 1; y\n";
    assert_eq!(facts("a.py", &long).flaw, Some(Flaw::SyntaxError));
}

#[test]
fn resolves_packages_submodules_and_reexports() {
    let project = [
        ("src/shop/__init__.py", "from .cart import Cart\nfrom .config import config"),
        ("src/shop/cart.py", "class Cart: pass"),
        ("src/shop/config.py", "config = 1"),
        ("src/shop/json.py", ""),
        ("src/shop/api/__init__.py", ""),
        ("src/shop/api/views.py", "import json\nfrom .. import cart\nfrom ..... import outside"),
        ("tests/test_cart.py", "from shop import Cart, config\nimport helpers"),
        ("tests/helpers.py", "import shop.json"),
    ];
    assert_eq!(dependencies(&project, "src/shop/api/views.py"), ["src/shop/cart.py"]);
    assert_eq!(dependencies(&project, "tests/helpers.py"), ["src/shop/json.py"]);
    assert_eq!(
        dependencies(&project, "tests/test_cart.py"),
        ["src/shop/__init__.py", "src/shop/cart.py", "src/shop/config.py", "tests/helpers.py"]
    );
}

#[test]
fn resolves_monorepos_namespaces_and_scripts() {
    let project = [
        ("a/pyproject.toml", "[project]\nname = 'a'"),
        ("a/src/acme/auth/tokens.py", "from acme.core import log\nimport common"),
        ("b/pyproject.toml", "[project]\nname = 'b'"),
        ("b/src/acme/core/log.py", ""),
        ("libs/common/__init__.py", ""),
        ("scripts/run.py", "import random, util"),
        ("scripts/random.py", ""),
        ("scripts/util.py", ""),
        ("tools/other.py", "import random, util"),
    ];
    assert_eq!(
        dependencies(&project, "a/src/acme/auth/tokens.py"),
        ["b/src/acme/core/log.py", "libs/common/__init__.py"]
    );
    assert_eq!(dependencies(&project, "scripts/run.py"), ["scripts/random.py", "scripts/util.py"]);
    assert_eq!(dependencies(&project, "tools/other.py"), [""; 0]);
}

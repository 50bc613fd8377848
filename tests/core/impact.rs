//! Dependents, callers and tests of a file or a symbol.

use pi_project_map::{
    error::Result,
    impact::{ImpactResult, Inquiry, Relative},
    text::estimate_tokens,
};

use crate::support;

const LAYERS: &[(&str, &str)] = &[
    ("app/__init__.py", "from .crypto import compare as same\n"),
    ("app/crypto.py", "def compare(a, b):\n    return a == b\n\ndef unused():\n    pass\n"),
    ("app/login.py", "from app import same\n\ndef login():\n    same(1, 2)\n"),
    (
        "app/tokens.py",
        "from . import crypto\n\nclass Token:\n    def check(self):\n        crypto.compare(1, 2)\n",
    ),
    ("other/sort.py", "def compare():\n    pass\n\ndef sort():\n    compare()\n"),
    ("other/views.py", "from app.login import login\n"),
    ("tests/test_crypto.py", "from app.crypto import compare\n\ncompare(1, 1)\n"),
    ("tests/test_views.py", "import other.views\n"),
];

fn impact(sources: &[(&str, &str)], target: &str, depth: usize) -> Result<ImpactResult> {
    support::impact(sources, &Inquiry { depth, ..Inquiry::about(vec![target.into()]) }, &[])
}

/// Compares the callers as `path:line name`, with `?` after those that match by name only.
#[track_caller]
fn check(sources: &[(&str, &str)], target: &str, expected: &[&str]) {
    let callers = impact(sources, target, 1).unwrap().callers.into_iter().map(|caller| {
        format!(
            "{}:{} {}{}",
            caller.path,
            caller.line,
            caller.name,
            if caller.by_name_only { "?" } else { "" }
        )
    });
    assert_eq!(callers.collect::<Vec<_>>(), expected);
}

#[test]
fn callers_are_followed_through_renames_and_reexports() {
    let callers =
        ["app/login.py:4 login", "app/tokens.py:5 Token.check", "tests/test_crypto.py:3 (top level)"];
    for target in ["app/crypto.py:compare", "crypto.compare", "app.crypto.compare()", "crypto.py:2"] {
        check(LAYERS, target, &callers);
    }
    check(LAYERS, "sort.compare", &["other/sort.py:5 sort"]);
}

#[test]
fn a_method_is_inherited_whatever_surrounds_the_base() {
    let sources = [
        ("base.ts", "export class Base<T> {\n  save() {}\n}\n"),
        (
            "one.ts",
            "import { Base } from './base'\nclass Repo<T> extends Base<T> {\n  add() { this.save() }\n}\n",
        ),
        (
            "two.ts",
            "import * as lib from './base'\nclass Repo extends lib.Base {\n  add() { this.save() }\n}\n",
        ),
    ];
    check(&sources, "Base.save", &["one.ts:3 Repo.add", "two.ts:3 Repo.add"]);
}

#[test]
fn a_line_in_a_later_overload_names_the_method() {
    let source = "class O {\n  void f() {}\n  void g() { f(); }\n  void f(int a) {\n    a++;\n  }\n}\n";
    check(&[("O.java", source)], "O.java:5", &["O.java:3 O.g"]);
}

#[test]
fn an_alias_and_its_original_are_one_symbol() {
    let sources = [
        ("core.py", "def grow():\n    pass\n\ndef inner():\n    grow()\n"),
        ("api.py", "import core\n\nexponential = core.grow\n"),
        ("retry.py", "import api\n\ndef retry():\n    api.exponential()\n"),
    ];
    for target in ["grow", "exponential"] {
        check(&sources, target, &["core.py:5 inner", "retry.py:4 retry"]);
        let definitions = impact(&sources, target, 1).unwrap().definitions;
        let found: Vec<_> =
            definitions.iter().map(|found| (&*found.path, found.line, found.alias_of)).collect();
        assert_eq!(found, [("core.py", 1, None), ("api.py", 3, Some(0))]);
    }
}

#[test]
fn a_method_on_an_unknown_receiver_matches_by_name_only() {
    let sources = [
        (
            "a.py",
            "class Store:\n    def __init__(self): pass\n    def load(self): pass\n    def open(self): self.load()\n",
        ),
        (
            "b.py",
            "import json\nfrom a import Store\nclass Sub(Store):\n    def run(self): self.load()\n\
             class Other:\n    def load(self): pass\n    def run(self): self.load()\n\
             def use(store): store.load()\ndef parse(): json.load()\ndef make(): Store()\n",
        ),
    ];
    check(&sources, "Store.load", &["a.py:4 Store.open", "b.py:4 Sub.run", "b.py:8 use?"]);
    check(&sources, "Store::__init__", &["b.py:10 make"]);
}

#[test]
fn a_file_has_dependents_by_depth_and_its_nearest_tests() {
    let dependents = |target, depth| -> Vec<_> {
        let all = impact(LAYERS, target, depth).unwrap().dependents;
        all.iter().map(|dependent| format!("{} {}", dependent.path, dependent.depth)).collect()
    };
    assert_eq!(dependents("./app/login.py", 1), ["other/views.py 1"]);
    assert_eq!(dependents("app/login.py", usize::MAX), ["other/views.py 1", "tests/test_views.py 2"]);
    assert_eq!(dependents("app/", 1), ["other/views.py 1", "tests/test_crypto.py 1"]);
    assert_eq!(impact(LAYERS, "app/crypto.py", 1).unwrap().tests, ["tests/test_crypto.py"]);
    assert_eq!(impact(LAYERS, "app/login.py", 1).unwrap().tests, ["tests/test_views.py"]);
}

#[test]
fn the_text_admits_what_it_cannot_tell() {
    assert_eq!(
        impact(LAYERS, "unused", 1).unwrap().text(),
        "# Impact of unused\n## defined (1)\n- app/crypto.py:4 function unused()\n\
         ## tests, likeliest first (1)\n- tests/test_crypto.py\n\
         No use was found: it may still be called by a framework, by a computed name or from outside this project.\n"
    );
}

#[test]
fn the_text_is_bounded_and_counts_the_rest() {
    let paths: Vec<_> = (0..300).map(|number| format!("callers/number_{number}.py")).collect();
    let mut sources: Vec<_> =
        paths.iter().map(|path| (path.as_str(), "from hub import go\ngo()\n")).collect();
    sources.push(("hub.py", "def go(): pass\n"));
    let result = impact(&sources, "go", 1).unwrap();
    let text = result.text();
    assert_eq!(result.callers.len(), 300);
    assert!(estimate_tokens(&text) < 600, "{text}");
    assert!(text.contains("a limit of 601 shows all"), "{text}");
    assert_eq!(ImpactResult { limit: 1000, ..result }.text().matches("- callers/").count(), 300);
    assert!(text.contains(&format!("- … {} more", 300 - text.matches("- callers/").count())), "{text}");
}

#[test]
fn overrides_are_found_both_ways() {
    let names = |list: Vec<Relative>| list.into_iter().map(|it| it.name).collect::<Vec<_>>();
    #[rustfmt::skip]
    let projects = [
        ("a.ts", "interface Clock { now(): number }\nclass Wall implements Clock { now() { return 1 } }\nclass Tower extends Wall {}\nclass Other { now() {} }\n"),
        ("a.py", "class Clock:\n  def now(self): pass\nclass Wall(Clock):\n  def now(self): pass\nclass Tower(Wall): pass\nclass Other:\n  def now(self): pass\n"),
        ("A.java", "interface Clock { int now(); }\nclass Wall implements Clock { public int now() { return 1; } }\nclass Tower extends Wall {}\nclass Other { void now() {} }\n"),
        ("a.go", "package a\ntype Clock interface { now() int }\ntype Wall struct{}\nfunc (w Wall) now() int { return 1 }\ntype Tower struct { Wall }\ntype Other struct{}\nfunc (o Other) now(zone int) {}\n"),
        ("a.rs", "trait Clock { fn now(&self); }\nstruct Wall;\nimpl Clock for Wall { fn now(&self) {} }\nstruct Tower;\nimpl Clock for Tower {}\nstruct Other;\nimpl Other { fn now(&self) {} }\n"),
    ];
    for project in projects {
        let ask = |target| impact(&[project], target, 1).unwrap();
        assert_eq!(names(ask("Clock").implementations), ["Wall", "Tower"], "{project:?}");
        assert_eq!(names(ask("Clock.now").implementations), ["Wall.now"], "{project:?}");
        assert_eq!(names(ask("Wall.now").bases), ["Clock.now"], "{project:?}");
        assert_eq!(names(ask("Wall").bases), ["Clock"], "{project:?}");
    }
}

const FLOW: &[(&str, &str)] = &[
    (
        "routes.ts",
        "import { save } from './save'\nconst router = new Router()\nrouter.post('/notes/:id', (ctx) => {\n  save(ctx.store)\n})\n",
    ),
    (
        "save.ts",
        "import { Store } from './store'\nexport function save(store: Store) {\n  check()\n  store.put()\n}\nfunction check() {}\n",
    ),
    (
        "store.ts",
        "export interface Store { put(): void }\nexport class Disk implements Store {\n  put() { flush() }\n}\nfunction flush() {}\n",
    ),
];

#[test]
fn a_flow_is_traced_from_a_route_through_an_interface() {
    let inquiry = Inquiry { to: Some("flush".into()), ..Inquiry::about(vec!["POST /api/notes/{id}".into()]) };
    let paths = support::impact(FLOW, &inquiry, &[]).unwrap().paths;
    let hops: Vec<_> = paths.concat().iter().map(|it| format!("{}:{} {}", it.path, it.line, it.to)).collect();
    assert_eq!(hops, ["routes.ts:4 save", "save.ts:4 Store.put", "store.ts:1 Disk.put", "store.ts:3 flush"]);
    let save = impact(FLOW, "save.ts:save", 1).unwrap();
    assert_eq!(save.callees.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["check", "Store.put"]);
    assert_eq!(save.callers[0].name, "POST /notes/:id");
}

#[test]
fn a_file_is_reached_through_its_methods_and_by_its_name_in_a_string() {
    let dependents = |sources, target| {
        impact(sources, target, 1).unwrap().dependents.into_iter().map(|it| it.path).collect::<Vec<_>>()
    };
    let go = [
        ("db.go", "package a\ntype DB struct{}\n"),
        ("users.go", "package a\nfunc (db DB) Users() {}\n"),
        ("api.go", "package a\nfunc serve(db DB) { db.Users() }\n"),
    ];
    assert_eq!(dependents(&go, "users.go"), ["api.go"]);
    let named = [
        ("shop/urls.py", ""),
        ("blog/urls.py", ""),
        ("site/root.py", "include('shop.urls')\n"),
        ("site/other.py", "include('blog.urls')\n# shop/urls.py is elsewhere\n"),
        ("lint.sh", "ruff ./shop/urls.py\n"),
    ];
    assert_eq!(dependents(&named, "shop/urls.py"), ["lint.sh", "site/root.py"]);
}

#[test]
fn tests_come_through_fixtures_inline_modules_and_the_folder_but_a_helper_is_none() {
    let tests = |sources, target| impact(sources, target, 1).unwrap().tests;
    let python = [
        ("oven.py", "class Oven: pass\n"),
        (
            "tests/conftest.py",
            "import pytest\nfrom oven import Oven\n@pytest.fixture\ndef hot():\n    return Oven()\n",
        ),
        ("tests/support.py", "import pytest\nfrom oven import Oven\n"),
        ("tests/test_bread.py", "def test_bread(hot): pass\n"),
        ("tests/test_salad.py", "def test_salad(): pass\n"),
    ];
    assert_eq!(tests(&python, "oven.py"), ["tests/test_bread.py"]);
    assert_eq!(tests(&python, "Oven"), ["tests/test_bread.py"]);
    assert_eq!(tests(&[("a.rs", "fn f() {}\n#[cfg(test)]\nmod tests {\n    fn t() {}\n}\n")], "f"), ["a.rs"]);
    assert_eq!(
        tests(&[("a/b.go", "package a\n"), ("a/whole_test.go", "package a_test\n")], "a/b.go"),
        ["a/whole_test.go"]
    );
}

#[test]
fn a_conftest_is_no_test_though_a_name_in_it_looks_like_one() {
    let conftest = "import pytest\nfrom oven import bake\nclass TestServer:\n    def start(self): pass\n    def stop(self): pass\n\
                    @pytest.fixture\ndef test_oven():\n    return bake()\n";
    let sources = [
        ("oven.py", "def bake(): pass\n"),
        ("tests/conftest.py", conftest),
        ("tests/test_bread.py", "def test_bread(test_oven): pass\n"),
    ];
    assert_eq!(impact(&sources, "bake", 1).unwrap().tests, ["tests/test_bread.py"]);
}

#[test]
fn a_fixture_does_not_reach_a_folder_whose_name_only_starts_alike() {
    let conftest = "import pytest\nfrom oven import bake\n@pytest.fixture\ndef hot():\n    return bake()\n";
    let sources = [
        ("oven.py", "def bake(): pass\n"),
        ("tests/api/conftest.py", conftest),
        ("tests/api/test_bread.py", "def test_bread(hot): pass\n"),
        ("tests/api_v2/test_cake.py", "def test_cake(hot): pass\n"),
    ];
    for target in ["hot", "bake"] {
        assert_eq!(impact(&sources, target, 1).unwrap().tests, ["tests/api/test_bread.py"], "{target}");
    }
}

#[test]
fn bad_targets_are_refused() {
    let code = |target, depth| impact(LAYERS, target, depth).unwrap_err().code();
    assert_eq!([code("", 1), code("compare", 0)], ["USAGE"; 2]);
    assert_eq!([code("missing", 1), code("app/crypto.py:missing", 1), code("::", 1)], ["NOT_FOUND"; 3]);
    assert_eq!(impact(&[("a/x.py", ""), ("b/x.py", "")], "x.py", 1).unwrap_err().code(), "USAGE");
}

#[test]
fn a_handler_s_use_names_its_route_and_the_function_that_registers_it() {
    let source = "package a\nimport \"net/http\"\nfunc list() {}\nfunc mount() {\n\thttp.HandleFunc(\"GET /hens\", list)\n}\n";
    let references = impact(&[("a.go", source)], "list", 1).unwrap().references;
    assert_eq!(references.iter().map(|it| &*it.from).collect::<Vec<_>>(), ["GET /hens in mount"]);
}

#[test]
fn the_lines_and_files_that_declare_one_symbol_are_one_definition() {
    let java = "class Till {\n  Till() {}\n  Till(int cash) {}\n}\n";
    assert!(
        impact(&[("Till.java", java)], "Till", 1).unwrap().text().contains("- Till.java:1,2,3 class Till")
    );
    let c =
        [("include/till.h", "int open_till(void);\n"), ("src/till.c", "int open_till(void) { return 1; }\n")];
    let result = impact(&c, "open_till", 1).unwrap();
    assert_eq!(result.definitions.iter().map(|it| it.part_of).collect::<Vec<_>>(), [None, Some(0)]);
    assert!(!result.text().contains("Several definitions"));
}

const MOUNTED: &[(&str, &str)] = &[
    ("routes/hens.js", "router.get('/', list)\nrouter.post('/', add)\nrouter.get('/:id', show)\n"),
    (
        "routes/history.js",
        "router.get('/hens', past)\nrouter.get('/eggs', laid)\nrouter.put('/old/coops', save)\n",
    ),
    ("app/hens/[id]/page.tsx", "export default function Hen() {}\n"),
    ("urls.py", "urlpatterns = [path('barns/<int:pk>/pdf', views.pdf)]\n"),
];

#[test]
fn a_request_names_the_route_that_its_path_and_file_account_for() {
    for (target, place) in [
        ("POST /hens", "routes/hens.js:2"),
        ("GET /api/v1/hens", "routes/hens.js:1"),
        ("GET /api/history/hens", "routes/history.js:1"),
        ("https://example.com:8080/api/hens/7?full=1", "routes/hens.js:3"),
        ("/barns/<int:pk>/pdf", "urls.py:1"),
        ("GET /barns/1/pdf", "urls.py:1"),
    ] {
        let text = impact(MOUNTED, target, 1).unwrap().text();
        assert!(text.starts_with(&format!("# Impact of {target}\n## defined (1)\n- {place} ")), "{text}");
    }
}

#[test]
fn a_route_that_shares_only_an_end_is_a_guess_or_is_refused() {
    assert!(impact(MOUNTED, "GET /api/eggs", 1).unwrap().target.contains("a guess"));
    let refusal = |sources, target| impact(sources, target, 1).unwrap_err().to_string();
    assert!(refusal(MOUNTED, "GET /ducks/eggs").ends_with("the nearest: GET /eggs at routes/history.js:2"));
    assert!(refusal(MOUNTED, "PUT /coops").contains("PUT /old/coops at"));
    assert!(refusal(MOUNTED, "GET /hens/7/wings").starts_with("no route"));
    assert!(refusal(LAYERS, "GET /hens").contains("no routes were read in this project"));
}

#[test]
fn a_nested_function_goes_by_the_name_that_it_is_shown_with() {
    let sources = [(
        "a.ts",
        "export function coop() {\n  function open() {}\n}\nexport function barn() {\n  function open() {}\n}\n",
    )];
    let found = impact(&sources, "barn.open", 1).unwrap().definitions;
    assert_eq!(found.iter().map(|it| it.line).collect::<Vec<_>>(), [5]);
    assert!(impact(&sources, "shed.open", 1).is_err());
}

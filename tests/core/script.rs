//! TypeScript, JavaScript, Vue and Svelte: what is read, where imports lead, and what hostile text costs.

use pi_project_map::{graph::Names, model::Flaw, snapshot::Snapshot};

use crate::support::{dependencies, facts, outline, snapshot};

#[track_caller]
fn check(path: &str, source: &str, expected: &[&str]) {
    assert_eq!(outline(path, source).lines().collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check_imports(path: &str, source: &str, expected: &[&str]) {
    let lines = facts(path, source).imports.into_iter().map(|import| {
        let mut words =
            vec![if import.is_reexport { "export" } else { "import" }.to_owned(), import.source.into()];
        words.extend(import.is_glob.then(|| "*".to_owned()));
        words.extend(import.alias.map(|alias| format!("*={alias}")));
        words.extend(import.names.iter().map(|name| format!("{}={}", name.name, name.local())));
        words.extend(import.members_used.into_iter().map(String::from));
        words.join(" ")
    });
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

/// `project` holds the manifests, and `others` the paths of empty files.
#[track_caller]
fn check_links(project: &[(&str, &str)], others: &[&str], importer: &str, cases: &[(&str, Option<&str>)]) {
    for &(specifier, expected) in cases {
        let source = format!("import '{specifier}'");
        let empty = others.iter().map(|&path| (path, ""));
        let sources: Vec<_> =
            project.iter().copied().chain(empty).chain([(importer, source.as_str())]).collect();
        assert_eq!(dependencies(&sources, importer), Vec::from_iter(expected), "{specifier}");
    }
}

#[test]
fn reads_functions_and_constants() {
    let source = r#"
/** Parses text. More. */
export function parse(text: string): Tree
export function parse(text: Buffer): Tree
export function parse(text: any) { if (!text) throw new EmptyError(); return build(text).finish() }
export const check = async <T,>(token: T, { retries = 3, key: k = "hunter2" }: Options = {}, ...rest: T[]): Promise<boolean> => crypto.compare(token)
export const map: {
  /** Curried. */
  <A>(f: (a: A) => A): Mapper
  <A>(self: A, f: (a: A) => A): A
} = dual(2, go)
export const LIMIT: number = 10, MODE: "hunter2" = "hunter2"
export const { left, deep: [right] } = pair
let run: (options: {
  a: string // why
  b: number
}, f: ({ key = "hunter2" }) => void) => void
export default function () {}
"#;
    check(
        "a.ts",
        source,
        &[
            "+function:parse(text: string) → Tree call:build call:.finish raise:EmptyError // Parses text.",
            "+function:check<T>(token: T, {retries, key}?: Options, ...rest: T[]) → Promise<boolean> call:crypto.compare",
            "+function:map<A>(f: (a: A) => A) → Mapper call:dual",
            "+const:LIMIT: number",
            "+const:MODE",
            "+const:left",
            "+const:right",
            "-function:run(options: { a: string, b: number }, f: ({ key …) → void",
            "+function:default()",
        ],
    );
}

#[test]
fn reads_types_and_members() {
    let source = r#"
/** Keeps tokens. */
@Injectable()
export class Store<in out T> extends Base implements Keeper {
  static kind = "hunter2"
  #secret = make()
  constructor(private db: Db, readonly name = "hunter2") { super() }
  get size(): number { return 1 }
  set size(value) {}
  private sweep = () => this.#drop();
  [Symbol.iterator]() {}
}
export interface Keeper extends A.B { keep(id: string): void; count?: number }
export enum Level { Low = "hunter2" }
export namespace Tools { export const a = 1; const b = 2 }
export type Options = { depth: number }
export const api = { url: "hunter2", get(id) { fetch(id) }, admin: { drop: () => 1 } }
"#;
    check(
        "a.ts",
        source,
        &[
            "+class:Store<T>(Base, Keeper) call:Injectable // Keeps tokens.",
            "  +field:kind",
            "  -field:#secret call:make",
            "  +method:constructor(db: Db, name?) call:super",
            "  -field:db: Db",
            "  +field:name",
            "  +field:size: number",
            "  -method:sweep() call:this.drop",
            "  +method:[Symbol.iterator]()",
            "+interface:Keeper(A.B)",
            "  +method:keep(id: string) → void",
            "  +field:count: number",
            "+enum:Level",
            "  +field:Low",
            "+module:Tools",
            "  +const:a",
            "  -const:b",
            "+type:Options",
            "  +field:depth: number",
            "+const:api",
            "  +method:get(id) call:fetch",
            "  +method:admin.drop()",
        ],
    );
    check("a.d.ts", "declare function a(): void\nexport type B = 1", &["+function:a() → void", "+type:B"]);
    check(
        "a.ts",
        "class A { m() { f() } }\nexport { A as B }",
        &["-class:A", "  +method:m() call:f", "+class:B", "  +method:m()"],
    );
    check("a.d.ts", "declare function a(): void\nexport {}", &["-function:a() → void"]);
}

#[test]
fn reads_jsx_and_top_level_calls() {
    let source = "import ui from 'ui'\nexport const Page = memo(({ id }) => <div><ui.Row/>Don't (<Cell/></div>)\ntest('x', () => {\n  render()\n})";
    check("a.js", source, &["+function:Page({id}) call:memo call:ui.Row call:Cell"]);
    let calls = facts("a.js", source).outline.unpack().references;
    assert_eq!(
        calls.iter().map(|call| (call.name.as_str(), call.line)).collect::<Vec<_>>(),
        [("test", 3), ("render", 4)]
    );
}

#[test]
fn reads_commonjs() {
    let source = r#"
var fs = require('fs')
function Router(options) {}
Router.prototype.use = Router.prototype.mount = function (path) { fs.stat(path) }
function helper() {}
exports.a = exports.b = void 0
exports.create = function (name) {}
module.exports.Router = Router
Object.defineProperty(exports, '__esModule', { value: true })
Object.defineProperty(exports, 'help', { get: function () { return helper } })
"#;
    check(
        "a.js",
        source,
        &[
            "+class:Router(options)",
            "  +method:use(path) call:fs.stat",
            "  +method:mount(path)",
            "-function:helper()",
            "+function:create(name)",
            "+function:help()",
        ],
    );
    check(
        "a.js",
        "const a = 1, z = 2\nmodule.exports = { a, b(x) {}, c: 3 }",
        &["+const:a", "-const:z", "+function:b(x)", "+const:c"],
    );
    check(
        "a.js",
        "var app = exports = module.exports = {}\napp.init = function () {}",
        &["+function:init()"],
    );
    check(
        "a.js",
        "const api = { a() {}, b }\nfunction b() {}\nmodule.exports = api",
        &["+const:api", "  +method:a()", "+function:b()"],
    );
    check("a.js", "module.exports = class Queue {}", &["+class:Queue"]);
    let umd = "(function (root, factory) { root.X = factory() })(this, function () {\nfunction a() {}\nfunction b() {}\nreturn { a }\n})";
    check("a.js", umd, &["+function:a()", "-function:b()"]);
    check(
        "a.js",
        "function open() {}\n!function () { function inner() {} }()",
        &["+function:open()", "-function:inner()"],
    );
}

#[test]
fn reads_imports_and_reexports() {
    let source = r#"
import d, { a, type B as C } from './a'
import * as ns from './ns'
import legacy = require('./legacy')
export * from './all'
export * as Group from './group'
export { x as y } from './x'
export { a as first }
type T = import('./types').T | ns.Shape
async function f() { const { lazy } = await import('./lazy'); ns.run(); import(`./page`); import(name) }
"#;
    check_imports(
        "a.ts",
        source,
        &[
            "import ./a default=d a=a B=C",
            "import ./ns *=ns ns.Shape ns.run",
            "import ./legacy *=legacy",
            "export ./all *",
            "export ./group *=Group",
            "export ./x x=y",
            "import ./types T=T",
            "import ./lazy lazy=lazy",
            "import ./page",
            "export ./a a=first",
        ],
    );
    let source = "const Q = require('q'), s = require('s').t\nnew Q()\nmodule.exports = { ...require('./b'), c: require('./c') }";
    check_imports("a.js", source, &["import q default=Q", "import s t=s", "export ./b *", "export ./c *=c"]);
}

#[test]
fn follows_a_name_through_barrels_and_aliases() {
    let Snapshot { files, graph, .. } = snapshot(
        &[
            ("a.ts", "import { Retry } from './index.js'"),
            ("core.ts", "const go = () => 1\nexport { go as backoff }"),
            ("index.ts", "export * as Retry from './retry.js'"),
            ("retry.ts", "import * as core from './core.js'\nexport const backoff = core.backoff"),
        ],
        &[],
    );
    let names = Names::new(&files, &graph.edges.links);
    let chain = names.aliases(names.resolve(0, "Retry.backoff").unwrap().0);
    let chain: Vec<_> = chain.map(|target| (&*files[target.file].path, target.name)).collect();
    assert_eq!(chain, [("retry.ts", "backoff"), ("core.ts", "backoff"), ("core.ts", "go")]);
}

#[test]
fn tells_the_files_doc_from_a_declarations() {
    let doc = |source| facts("a.ts", source).doc;
    assert_eq!(doc("// Copyright 2020 X\n\n/** Signs users in. */\nimport a from 'a'"), "Signs users in.");
    assert_eq!(doc("'use strict'\n// Signs users\n// in.\n\nexport const a = 1"), "Signs users in.");
    assert_eq!(doc("/** Adds. */\nexport function add() {}"), "");
    check(
        "a.ts",
        "/** The file. */\n\nexport let a // Of a.\nexport let b\n/** Of c. */\n// eslint-disable-next-line\nexport let c",
        &["+var:a", "+var:b", "+var:c // Of c."],
    );
}

#[test]
fn knows_entry_points() {
    assert!(facts("a.js", "if (require.main === module) run()").is_entry_point);
    assert!(facts("a.ts", "if (import.meta.main) run()").is_entry_point);
    assert!(!facts("a.js", "if (a === module) run()").is_entry_point);
}

#[test]
fn reads_components() {
    let vue = "<template>é</template>\n<!-- <script>no(</script> -->\n<script setup lang=\"ts\" generic=\"T extends A<B>\">\nimport Row from './Row.vue'\nfunction save(id: T) {}\n</script>";
    check("UserList.vue", vue, &["+class:UserList", "-function:save(id: T)"]);
    check_imports("UserList.vue", vue, &["import ./Row.vue default=Row"]);
    assert_eq!(facts("UserList.vue", vue).outline.unpack().symbols[1].line, 5);
    check(
        "Old.vue",
        "<script>export default { methods: { save() {} } }</script>",
        &["+class:Old", "  +method:methods.save()"],
    );
    let svelte = "<!-- @component Shows a card. -->\n<script>\nexport let title = 'hunter2'\n</script>";
    check("Card.svelte", svelte, &["+class:Card // Shows a card.", "  +field:title"]);
}

#[test]
fn keeps_the_rest_of_a_broken_file() {
    let source = "import a from './a'\nexport function before(x: number) {}\nexport function broken() {\n  call(1 2\n}\nexport const after = (y: string) => y\n";
    assert_eq!(facts("a.ts", source).flaw, Some(Flaw::SyntaxError));
    check_imports("a.ts", source, &["import ./a default=a"]);
    check(
        "a.ts",
        source,
        &["+function:before(x: number)", "+function:broken()", "+function:after(y: string)"],
    );
    let source = "export class A {\n  a() {\n    call(1\n  }\n  b() {}\n}\nexport function open(x) {\n  if (x) {\n}\nexport let z\n";
    check("a.ts", source, &["+class:A", "  +method:a()", "  +method:b()", "+function:open(x)", "+var:z"]);
}

#[test]
fn a_comment_or_a_literal_starts_no_statement_of_a_broken_file() {
    let source = "const tick = /`/\nexport function text(x) {\n  return `\nclass Quoted {\n`\n}\n/*\nfunction old() {\n*/\nexport function broken() {\n  call(1 2\n}\n";
    check("a.ts", source, &["-const:tick", "+function:text(x)", "+function:broken()"]);
}

#[test]
fn takes_large_ordinary_code() {
    let schema = format!("export declare const s: {}1{}", "Z<{\n a: ".repeat(40), "}>".repeat(40));
    let comparisons = "const a = b < c ? (d) : e\nconst f = (g): H => i < j\n".repeat(5000);
    let markup = format!("x = <ul>{}</ul>", "<li>Don't: 1) a / b {f('(')}</li>\n".repeat(5000));
    for source in [schema, comparisons, markup] {
        assert_eq!(facts("a.tsx", &source).flaw, None, "{}", &source[..40]);
    }
}

#[test]
fn resolves_relative_paths() {
    let others = [
        "src/b.ts",
        "src/b/index.tsx",
        "src/c.mts",
        "src/d.d.ts",
        "src/e.css",
        "src/F.vue",
        "index.js",
        "src/g.x.ts",
    ];
    check_links(
        &[],
        &others,
        "src/a.ts",
        &[
            ("./b", Some("src/b.ts")),
            ("./b.js", Some("src/b.ts")),
            ("./b/", Some("src/b/index.tsx")),
            ("./c.mjs", Some("src/c.mts")),
            ("./d", Some("src/d.d.ts")),
            ("./e.css?inline", Some("src/e.css")),
            ("./F", Some("src/F.vue")),
            ("./g.x", Some("src/g.x.ts")),
            ("..", Some("index.js")),
            ("../../index.js", None),
            ("b", None),
        ],
    );
}

#[test]
fn resolves_tsconfig_paths() {
    let project = [
        (
            "tsconfig.base.json",
            r#"{"extends": "./app/tsconfig.app.json", "compilerOptions": {"paths": {"@x/*": ["./none/*", "./libs/*/src"], "@x/ui/*": ["./ui/*"]}}}"#,
        ),
        ("app/tsconfig.json", "{}"),
        ("app/tsconfig.app.json", r#"{"extends": "../tsconfig.base"}"#),
        ("web/jsconfig.json", r#"{"compilerOptions": {"baseUrl": "src"}}"#),
    ];
    let others = ["libs/db/src/index.ts", "ui/row.tsx", "web/src/util.js"];
    check_links(
        &project,
        &others,
        "app/src/a.ts",
        &[("@x/db", Some("libs/db/src/index.ts")), ("@x/ui/row", Some("ui/row.tsx")), ("util", None)],
    );
    check_links(&project, &others, "web/src/a.js", &[("util", Some("web/src/util.js")), ("node:util", None)]);
}

#[test]
fn resolves_packages_to_their_sources() {
    let project = [
        (
            "core/package.json",
            r#"{"name": "@x/core", "exports": {".": {"types": "./dist/types/main.d.ts"}, "./*": "./dist/esm/parts/*.mjs"}}"#,
        ),
        ("old/package.json", r#"{"name": "old", "main": "lib/old.js"}"#),
        ("app/package.json", r##"{"name": "app", "imports": {"#db/*": "./src/db/*.js"}}"##),
    ];
    let others = [
        "core/src/main.ts",
        "core/src/parts/a.ts",
        "old/src/old.js",
        "app/src/db/x.ts",
        "app/src/lib/y.ts",
        "app/src/index.ts",
    ];
    check_links(
        &project,
        &others,
        "app/src/a.ts",
        &[
            ("@x/core", Some("core/src/main.ts")),
            ("@x/core/a", Some("core/src/parts/a.ts")),
            ("old", Some("old/src/old.js")),
            ("../../old", Some("old/src/old.js")),
            ("app", Some("app/src/index.ts")),
            ("#db/x", Some("app/src/db/x.ts")),
            ("$lib/y", Some("app/src/lib/y.ts")),
            ("react", None),
        ],
    );
}

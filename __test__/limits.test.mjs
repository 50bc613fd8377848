// Whatever a limit drops is listed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { impact, outline, status } from "../index.js";
import { cli, folder } from "./support.mjs";

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
const nested = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const macros = (count) => lines(count, (at) => `#define ERR_${at} ${at}`);

/** For each file, a size within the limit, one past it, the reason then given, and its text. */
const LIMITS = {
  "chain.java": [20, 200, /too deeply/, (n) => `class A { void f() { first()${".add(1)".repeat(n)}; } }`],
  "spaces.cpp": [8, 40, /too deeply/, (n) => nested(n, "namespace a {\n", "int f();", "}\n")],
  "classes.py": [8, 60, /too deeply/, (n) => `${lines(n, (at) => `${" ".repeat(at)}class A:`)}${" ".repeat(n)}x = 1\n`],
  "modules.rs": [8, 60, /too deeply/, (n) => nested(n, "mod a {\n", "fn f() {}", "}\n")],
  "spaces.ts": [4, 12, /too deeply/, (n) => nested(n, "export namespace a {\n", "export const x = 1;", "}\n")],
  "chain.js": [20, 700, /too deeply/, (n) => `first()${".add(1)".repeat(n)};`],
  "guards.cjs": [2, 12, /too deeply/, (n) => `${"if (a) b(); else ".repeat(n)}exports.x = 1;`],
  "table.h": [900, 1100, /only the first 32/, macros],
  "rows.csv": [100, 9000, /only its start is searched/, (n) => lines(n, (at) => `row,${at}`)],
};

test("a file past a limit is listed with the reason, and one within it is not", async () => {
  const files = Object.entries(LIMITS).flatMap(([name, [within, past, , text]]) => [
    [`within/${name}`, text(within)],
    [`past/${name}`, text(past)],
  ]);
  const { skipped } = await status({ root: folder(Object.fromEntries(files)) });
  const names = Object.keys(LIMITS).sort();
  assert.deepEqual(
    skipped.map(({ path }) => path),
    names.map((name) => `past/${name}`),
  );
  for (const [at, name] of names.entries()) assert.match(skipped[at].reason, LIMITS[name][2], name);
});

test("an outline names the lines that it could not read", async () => {
  const root = folder({ "a.py": "def a(): pass\n\nx = = 1\n" });
  const { losses, flaw } = await outline({ root, file: "a.py" });
  assert.deepEqual(losses, [{ reason: flaw, line: 3, endLine: 3 }]);
  assert.match(cli(["outline", "a.py"], { cwd: root }).stdout, /^lines not read in full: 3$/m);
});

test("appends are not taken for nesting", async () => {
  const root = folder({ "emit.rb": `def emit(out)\n${'  out << "line"\n'.repeat(2000)}end\n` });
  const { symbols, flaw } = await outline({ root, file: "emit.rb" });
  assert.deepEqual([symbols.map(({ name }) => name), flaw], [["emit"], null]);
});

test("an outline says when it leaves headings out", async () => {
  const root = folder({ "a.md": lines(80, (at) => `## Part ${at}`), "b.md": lines(30, (at) => `## Part ${at}`) });
  assert.match((await outline({ root, file: "a.md" })).flaw, /past the 60th/);
  assert.equal((await outline({ root, file: "b.md" })).flaw, null);
});

test("a macro is found, or else the table that may hold it is named", async () => {
  const root = folder({ "errors.h": macros(300), "table.h": macros(1100).replaceAll("ERR", "REG") });
  assert.equal((await impact({ root, target: "ERR_299" })).definitions[0].line, 300);
  await assert.rejects(impact({ root, target: "REG_900" }), { code: "NOT_FOUND", message: /hold more: table\.h\.$/ });
  await assert.rejects(impact({ root, target: "ABSENT" }), { code: "NOT_FOUND", message: /what was removed$/ });
});

test("impact names the partly read files that may use its target, and no others", async () => {
  const root = folder({
    "Lib.java": "class Lib { static void target() {} static void other() {} }",
    "Broken.java": "class Broken { void f( { Lib.target(); }",
    "Unrelated.java": "class Unrelated { void f( { }",
    "broken.py": "def f(:\n",
  });
  const notes = async (target) => (await impact({ root, target })).notes;
  assert.deepEqual(await notes("target"), ["1 file not parsed in full may hold more: Broken.java."]);
  assert.deepEqual(await notes("other"), []);
  assert.deepEqual(await notes("Lib.java"), ["2 files not parsed in full may hold more: Broken.java, Unrelated.java."]);
});

// `outline`: symbols, imports and re-exports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { outline } from "../index.js";
import { artifacts, cli, folder, shop } from "./support.mjs";

test("outline gives symbols, members, re-exports and resolved imports, before init too", async () => {
  const root = folder({ ...shop, "src/all.ts": 'export { compare as same } from "./auth/crypto";\n' });
  const { symbols, imports } = await outline({ root, file: "src/auth/tokens.ts" });
  assert.deepEqual(
    symbols.map(({ name, kind, line, exported }) => [name, kind, line, exported]),
    [["TokenStore", "class", 5, true]],
  );
  assert.equal(symbols[0].members[0].signature, "check(token: string) → boolean");
  assert.deepEqual(imports, [
    { source: "./crypto", line: 3, names: ["compare"], reexported: false, files: ["src/auth/crypto.ts"] },
  ]);
  const [same] = (await outline({ root, file: "src/all.ts" })).symbols;
  assert.deepEqual(
    [same.signature, same.from, same.line],
    ["same(a: string, b: string) → boolean", "src/auth/crypto.ts", 1],
  );
  assert.deepEqual(artifacts(root), {});
});

test("what a Python package passes on is marked among its imports", async () => {
  const root = folder({ "p/__init__.py": "from .a import A\n", "p/a.py": "class A: pass\n" });
  const { symbols, imports } = await outline({ root, file: "p/__init__.py" });
  assert.deepEqual(
    [symbols, imports],
    [[], [{ source: ".a", line: 1, names: ["A"], reexported: true, files: ["p/a.py"] }]],
  );
  assert.match(cli(["-C", root, "outline", "p/__init__.py"]).stdout, /^re-exports: A$/m);
});

test("a re-export is outlined on the line that exports it", async () => {
  const root = folder({
    "a.ts": "export const a = 1;\n",
    "index.ts": 'import { a } from "./a";\n\nexport {\n  a,\n};\n',
  });
  const { symbols } = await outline({ root, file: "index.ts" });
  assert.deepEqual(
    symbols.map(({ name, line, from }) => [name, line, from]),
    [["a", 4, "a.ts"]],
  );
});

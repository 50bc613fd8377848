import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, reinit, status } from "../index.js";
import {
  artifacts,
  cli,
  folder,
  indexOf,
  isWindows,
  manyFiles,
  mapOf,
  mapPath,
  repository,
  scratch,
  section,
  shop,
  tree,
  write,
} from "./support.mjs";

const headings = (text) => text.match(/^## .*/gm).map((line) => line.slice(3));

test("every directory gets a pair in the documented form", async () => {
  const root = repository(shop);
  const result = await init({ root });
  assert.deepEqual([result.files, result.directories, result.written.length, result.skipped], [8, 5, 10, []]);
  assert.equal(
    indexOf(root, "src/auth"),
    `# src/auth (index)
dir: src/auth
## role
Sign-in, sessions and password reset.
## parent
index: .pi-map/src/.pi-map.index.md map: .pi-map/src/.pi-map.md
## children
-
## files
- README.md — Sign-in, sessions and password reset.
- crypto.ts — compare: Compares two strings in constant time.
- tokens.ts — Issues and checks reset tokens.
## links
index: .pi-map/src/auth/.pi-map.index.md map: .pi-map/src/auth/.pi-map.md
## workflows
- change tokens -> read: src/auth/tokens.ts, tests/tokens.test.ts
## dirty
-
`,
  );
  const map = mapOf(root, "src/auth");
  assert.ok(map.startsWith("# src/auth\ndir: src/auth\nindex: .pi-map/src/auth/.pi-map.index.md\n## role\n"));
  assert.deepEqual(headings(map), ["role", "files", "arch", "tags", "symbols", "workflows", "dirty"]);
  assert.equal(
    section(map, "files")[2],
    "- tokens.ts — Issues and checks reset tokens. | class:TokenStore; method:check(token: string) → boolean; call:compare; raise:Expired | deps: ./crypto",
  );
  assert.deepEqual(section(map, "symbols"), ["- TokenStore — tokens.ts", "- compare — crypto.ts"]);
});

test("both root files open with the protocol, and the map orients", async () => {
  const root = repository(shop);
  await init({ root });
  for (const text of [indexOf(root), mapOf(root)]) {
    assert.equal(headings(text)[0], "Project Map Protocol");
    assert.equal(section(text, "Project Map Protocol").filter((line) => /^\d\. /.test(line)).length, 9);
    assert.match(text, /Tier 0[^]*index routes, map orients, source decides/);
    assert.deepEqual(section(text, "role"), ["A small web shop with accounts and a cart."]);
  }
  const arch = section(mapOf(root), "arch");
  assert.deepEqual(arch.slice(0, 5), [
    "- package: shop, in TypeScript",
    "- entry points: src/index.ts",
    "- core types: TokenStore (src/auth/tokens.ts)",
    "- build: npm run build",
    "- test: npm run test",
  ]);
  assert.ok(arch.includes("- src/auth/ — Sign-in, sessions and password reset."));
  assert.ok(arch.includes("- tests in: tests/"));
});

test("the bytes do not depend on the folder, the thread count or the cache, and a second init writes nothing", async () => {
  const [first, second] = [repository(shop), repository(shop)];
  await init({ root: first });
  assert.equal(cli(["init", "-C", second], { env: { RAYON_NUM_THREADS: "1", PI_MAP_CACHE_DIR: scratch() } }).status, 0);
  assert.deepEqual(artifacts(second), artifacts(first));
  assert.deepEqual((await init({ root: first })).written, []);
});

test("a purpose is never a licence, a pragma or the file's name", async () => {
  const root = folder({
    "a.py":
      "# Copyright 2020 Example Inc.\n# Licensed under the MIT License.\n# pylint: disable=all\n\ndef parse():\n    pass\n",
    "b.ts": "/* eslint-disable */\n// @ts-nocheck\n\nexport const load = () => 1;\n",
    "store.py": '"""store module."""\n',
    "d.go":
      "// Copyright 2009 The Authors. All rights reserved.\n\n//go:build linux\n\n// Package d dials servers.\npackage d\n",
  });
  await init({ root });
  assert.deepEqual(
    section(mapOf(root), "files").map((line) => line.split(" | ")[0]),
    ["- a.py — Defines parse.", "- b.ts — Defines load.", "- d.go — Package d dials servers.", "- store.py"],
  );
});

test("a map steps down to names, then to its top files, to stay within 4,000 tokens", async () => {
  const module = (n) =>
    Array.from(
      { length: 6 },
      (_, i) => `export function handler${n}x${i}(request: IncomingRequest, reply: OutgoingReply): Promise<void> {}\n`,
    ).join("");
  const modules = (directory, count) => Array.from({ length: count }, (_, n) => [`${directory}/m${n}.ts`, module(n)]);
  const root = folder(Object.fromEntries([...modules("few", 5), ...modules("some", 50), ...modules("many", 5000)]));
  await init({ root });
  const [few, some, many] = ["few", "some", "many"].map((directory) => mapOf(root, directory));
  assert.match(few, /function:handler0x0\(request: IncomingRequest, reply: OutgoingReply\) → Promise<void>/);
  assert.match(some, /function:handler49x5\n[^]*\(Names only\./);
  const listed = section(many, "files").filter((line) => line.startsWith("- m")).length;
  assert.ok(many.includes(`- … and ${5000 - listed} more\n(Top files and names only.`));
  for (const text of [few, some, many]) assert.ok(text.length <= 16000);
  assert.equal(section(indexOf(root, "many"), "files").length, 5);
});

test("the caps on tags and hints hold", async () => {
  const root = repository(shop);
  await init({ root, tagCap: 2, workflowHintCap: 1 });
  assert.equal(section(mapOf(root, "src/auth"), "tags")[0].split(", ").length, 2);
  assert.equal(section(indexOf(root), "workflows").length, 1);
});

test("a dry run writes nothing", async () => {
  const root = repository({ ...shop, "package.json": { name: "a", version: "1.0.0" } });
  const before = tree(root);
  const result = await init({ root, dryRun: true });
  assert.deepEqual([result.wouldWrite, result.written, tree(root)], [10, [], before]);
});

test("reinit regenerates one subtree and what is above it", async () => {
  const root = repository(shop);
  await init({ root });
  write(root, { "src/cart/tax.ts": "export const tax = 1;\n", "tests/cart.test.ts": "" });
  const { written } = await reinit({ root, path: "src/cart" });
  assert.ok(written.includes(mapPath("src/cart")));
  assert.deepEqual((await status({ root })).stale, [mapPath("tests")]);
  await assert.rejects(reinit({ root, path: "Src/cart" }), { code: "NOT_FOUND", message: /did you mean src\/cart\?/ });
});

test("a damaged or unwritable cache costs only time", () => {
  const [root, cache] = [repository(shop), scratch()];
  const run = (directory) => cli(["validate", "--fix", "-C", root], { env: { PI_MAP_CACHE_DIR: directory } });
  assert.equal(run(cache).status, 0);
  const file = join(
    cache,
    "projects",
    fs.readdirSync(join(cache, "projects")).find((name) => name.endsWith(".sqlite")),
  );
  if (!isWindows) assert.equal(fs.statSync(file).mode & 0o077, 0);
  const sound = fs.readFileSync(file);
  const flipped = Buffer.from(sound.toString("latin1").replaceAll("TokenStore", "TokenStorm"), "latin1");
  assert.notDeepEqual(flipped, sound);
  for (const damaged of [flipped, Buffer.alloc(sound.length, 7), sound.subarray(0, 9000)]) {
    fs.writeFileSync(file, damaged);
    assert.equal(run(cache).stdout, "The maps are up to date.\n");
  }
  assert.equal(run(join(root, "README.md", "cache")).stdout, "The maps are up to date.\n");
});

test("progress is reported, and an abort rejects", async () => {
  const phases = new Set();
  await init({ root: repository(shop), onProgress: ({ phase }) => phases.add(phase) });
  assert.deepEqual([...phases], ["parse", "write"]);
  const controller = new AbortController();
  const root = folder(manyFiles(1500, (n) => [`d${n}/a.py`, "def f(): pass\n"]));
  await assert.rejects(init({ root, signal: controller.signal, onProgress: () => controller.abort() }), {
    code: "ABORTED",
  });
  assert.equal((await init({ root })).directories, 1501);
});

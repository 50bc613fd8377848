// What 0.1.0 left on disk: pairs beside the source, lines in ignore files, and paid replies in the cache folder.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clean, init, patch, reinit, validate } from "../index.js";
import { modules, recorder } from "./llm-support.mjs";
import {
  changes,
  cli,
  commit,
  exists,
  folder,
  git,
  mapOf,
  onNewMachine,
  pairFiles,
  read,
  remove,
  repository,
  shop,
  tree,
  write,
} from "./support.mjs";

const LINE = "# Added by pi-project-map\n.pi-map*\n";
/** Ends in the hash of the root's path from the top of the repository, here the empty one. */
const RECORD = ".git/pi-project-map-gitignore-2d06800538d394c2";
const files = {
  ...shop,
  "package.json": { name: "shop", version: "1.0.0" },
  ".gitignore": "dist\n",
  "public/app.js": "",
};

/** Its pairs were where "beside" puts them, and `.pi-map/` had one marker. */
async function mappedByFirstRelease({ gitignore = true } = {}) {
  const root = repository(files);
  await init({ root, placement: "beside", gitignore: false });
  for (const entry of fs.readdirSync(join(root, ".pi-map"), { withFileTypes: true }))
    if (entry.isFile() && entry.name !== ".npmignore") remove(root, `.pi-map/${entry.name}`);
  if (gitignore) {
    for (const file of [".gitignore", ".git/info/exclude"]) fs.appendFileSync(join(root, file), LINE);
    write(root, { [RECORD]: "" });
  }
  assert.ok(exists(root, "src/auth/.pi-map.md"));
  return root;
}

const runs = {
  init: (root) => init({ root }),
  "a small patch": (root) => patch({ root, files: ["src/cart/total.ts"], patchMode: "small" }),
  "a reinit of one folder": (root) => reinit({ root, path: "tests" }),
  "validate --fix": (root) => validate({ root, fix: true }),
};
for (const [name, run] of Object.entries(runs)) {
  test(`${name} moves every hidden pair, and leaves nothing behind`, async () => {
    const [root, fresh] = [await mappedByFirstRelease(), repository(files)];
    await init({ root: fresh });
    await run(root);
    assert.deepEqual(tree(root), tree(fresh));
    assert.deepEqual(
      [read(root, ".git/info/exclude"), exists(root, RECORD)],
      [read(fresh, ".git/info/exclude"), false],
    );
  });
}

test("pairs in a folder that has since been ignored go too", async () => {
  const root = write(await mappedByFirstRelease(), { ".pi-project-map.json": { ignore: ["src/auth"] } });
  await init({ root });
  assert.deepEqual(
    pairFiles(root).filter((path) => !path.startsWith(".pi-map/")),
    [],
  );
});

test("a picture moves no pair, so they stay hidden", async () => {
  const root = await mappedByFirstRelease();
  assert.equal(cli(["view", "-C", root]).status, 0);
  assert.deepEqual([changes(root), exists(root, "src/.pi-map.md")], [" M .gitignore\n", true]);
});

test("clean takes away all that the first release made", async () => {
  const root = await mappedByFirstRelease();
  await clean({ root });
  assert.deepEqual([tree(root), exists(root, RECORD)], [tree(repository(files)), false]);
});

test("tracked pairs stay where they are, and a new folder's joins them", async () => {
  const root = commit(await mappedByFirstRelease({ gitignore: false }));
  const before = pairFiles(root);
  const { removed } = await init({ root: write(root, { "lib/a.ts": "" }) });
  assert.deepEqual([removed, pairFiles(root)], [[], [...before, "lib/.pi-map.index.md", "lib/.pi-map.md"].sort()]);
  assert.equal((await validate({ root })).ok, true);
});

test("a tracked pair stays although the root's is hidden", async () => {
  const root = await mappedByFirstRelease();
  const kept = ["src/auth/.pi-map.index.md", "src/auth/.pi-map.md"];
  git(root, "add", "-f", ...kept);
  git(root, "commit", "-qm", "Share one pair");
  await init({ root });
  assert.deepEqual(
    pairFiles(root).filter((path) => !path.startsWith(".pi-map/")),
    kept,
  );
  assert.equal((await validate({ root })).ok, true);
});

test("paid replies leave the cache folder on the first run, and cost nothing again", async (t) => {
  onNewMachine(t);
  const { PI_MAP_CACHE_DIR: cache, PI_MAP_DATA_DIR: data } = process.env;
  const { dir, files } = modules(3);
  // The first release kept the same store, under the cache folder.
  process.env.PI_MAP_DATA_DIR = cache;
  await init({ root: folder(files), llm: recorder() });
  assert.ok(exists(cache, "paid/replies.db"));

  process.env.PI_MAP_DATA_DIR = data;
  await init({ root: folder(shop) });
  assert.deepEqual([exists(cache, "paid"), exists(data, "paid/replies.db")], [false, true]);

  fs.rmSync(cache, { recursive: true });
  const [root, llm] = [folder(files), recorder()];
  await init({ root, llm });
  assert.deepEqual(llm.asked(), []);
  assert.match(mapOf(root, dir), /Model text for/);
});

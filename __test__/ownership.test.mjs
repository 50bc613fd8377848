// We remove or overwrite only what we can show is ours, and show a file's text only to those who may read it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clean, init, patch, validate } from "../index.js";
import { modules, recorder } from "./llm-support.mjs";
import {
  SUMMARIES,
  artifacts,
  changes,
  cli,
  commit,
  exists,
  folder,
  mapOf,
  mapPath,
  notOnWindows,
  read,
  remove,
  repository,
  scratch,
  tree,
  write,
} from "./support.mjs";

const python = { "app/a.py": "def a(): pass\n" };

for (const name of [
  ".gitignore",
  ".npmignore",
  "Cargo.toml",
  "notes.md",
  "app/notes.md",
  "view.html",
  ".pi-map.tmp-x",
]) {
  test(`the user's own .pi-map/${name} outlasts init, patch and clean`, async () => {
    const own = { [`.pi-map/${name}`]: "mine\n" };
    const root = write(repository(python), own);
    await init({ root });
    await patch({ root: write(root, { "lib/b.py": "" }), files: ["lib"] });
    assert.equal(changes(root), "?? lib/b.py\n");
    await clean({ root });
    assert.deepEqual(artifacts(root), own);
  });
}

test(
  "eviction takes only our own caches, and none that is in use",
  notOnWindows("its 12 GB of empty files would not be sparse"),
  () => {
    const ours = (letter) => `${letter.repeat(16)}-${"b".repeat(16)}.sqlite`;
    const names = [ours("c"), "customers.sqlite", "2024-01.sqlite", ours("a")];
    const cache = folder(Object.fromEntries(names.map((name) => [`projects/${name}`, ""])));
    for (const name of names) fs.truncateSync(join(cache, "projects", name), 3 * 2 ** 30);
    for (const name of names.slice(1)) fs.utimesSync(join(cache, "projects", name), 1000, 1000);
    assert.equal(cli(["status", "-C", folder(python)], { env: { PI_MAP_CACHE_DIR: cache } }).status, 0);
    assert.deepEqual(
      names.map((name) => exists(cache, `projects/${name}`)),
      [true, true, true, false],
    );
  },
);

test("view --out replaces an earlier picture or an empty file, and nothing else", () => {
  const root = folder({ ...python, "index.html": "<title>Project map</title>", "empty.html": "" });
  const view = (out) => cli(["view", "--out", out], { cwd: root });
  const before = tree(root);
  for (const out of ["index.html", "app/a.py"]) {
    const { status, stderr } = view(out);
    assert.deepEqual([status, tree(root)], [2, before]);
    assert.match(stderr, /not a picture of ours/);
  }
  assert.deepEqual([view("empty.html").status, view("empty.html").status], [0, 0]);
  assert.match(read(root, "empty.html"), /<script/);
});

for (const placement of ["auto", "beside"]) {
  test(`a folder that the user has emptied stays: ${placement}`, async () => {
    const root = folder({ ...python, "uploads/job.txt": "hello\n" });
    await init({ root, placement });
    remove(root, "uploads/job.txt");
    await patch({ root, files: ["uploads/job.txt"], placement });
    assert.deepEqual([tree(root, "uploads/"), exists(root, ".pi-map/uploads")], [{}, false]);
  });

  test(`a symlinked info/exclude is not written through, and git still sees nothing: ${placement}`, async () => {
    const [root, outside] = [repository(python), folder({ exclude: "*.log\n" })];
    remove(root, ".git/info/exclude");
    fs.symlinkSync(join(outside, "exclude"), join(root, ".git/info/exclude"));
    await init({ root, placement });
    assert.deepEqual([changes(root), exists(root, mapPath())], ["", true]);
    await clean({ root });
    assert.deepEqual([tree(outside), read(root, ".git/info/exclude")], [{ exclude: "*.log\n" }, "*.log\n"]);
  });
}

test("clean leaves a tracked summaries.jsonl, and one that is not ours", async () => {
  const root = repository(modules(2).files);
  await init({ root, gitignore: false, llm: recorder() });
  const summaries = read(commit(root), SUMMARIES);
  await clean({ root });
  assert.deepEqual([read(root, SUMMARIES), exists(root, ".pi-map.md")], [summaries, false]);

  const other = folder({ ...python, [SUMMARIES]: '{"mine":true}\n' });
  await clean({ root: other });
  assert.equal(read(other, SUMMARIES), '{"mine":true}\n');
});

const withModes = notOnWindows("files have no modes");

/** The files of ours that match `pattern`, and that others than their owner can read. */
const publicly = (root, pattern) =>
  Object.entries(artifacts(root))
    .filter(([path, text]) => pattern.test(text) && fs.statSync(join(root, path)).mode & 0o044)
    .map(([path]) => path);

for (const [closed, mode] of [
  ["hr/notes/plans.md", 0o600],
  ["hr", 0o700],
]) {
  for (const placement of ["auto", "beside"]) {
    test(
      `what only its owner can read is quoted in no file that others can: ${closed}, ${placement}`,
      withModes,
      async (t) => {
        const umask = process.umask(0o022);
        t.after(() => process.umask(umask));
        const root = folder({
          ...python,
          ".pi-project-map.json": { placement },
          "hr/notes/plans.md": "# The office closes in March\n",
        });
        await init({ root });
        cli(["view", "-C", root]);
        assert.notDeepEqual(publicly(root, /closes/), []);
        await init({
          root,
          llm: recorder(({ items }) =>
            items.map((id) => `${id}: ${id.includes("hr/") ? "It closes" : "Code"}`).join("\n"),
          ),
        });

        fs.chmodSync(join(root, closed), mode);
        await patch({ root, files: [closed] });
        assert.match(mapOf(root, "hr/notes"), /closes/);
        assert.deepEqual(publicly(root, /closes/), []);
        assert.equal(publicly(root, /^dir: app$/m).length, 2);
        assert.equal((await validate({ root })).ok, true);

        await clean({ root });
        await init({ root });
        const out = join(scratch(), "map.html");
        cli(["view", "-C", root, "--out", out]);
        assert.deepEqual([publicly(root, /closes/), fs.statSync(out).mode & 0o077], [[], 0]);
      },
    );
  }
}

// Checkouts that are not plain: git fails, part of the project is absent, or another one lies inside.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, patch, retrieve, status, validate } from "../index.js";
import {
  artifacts,
  changes,
  cli,
  commit,
  exists,
  folder,
  git,
  mapOf,
  notOnWindows,
  pairFiles,
  repository,
  scratch,
  shop,
  tree,
  write,
} from "./support.mjs";

const canMoveOpenFolders = notOnWindows("a folder with an open file cannot be moved");
const PLACEMENTS = ["auto", "beside"];
const team = (placement) => ({ ".pi-project-map.json": { gitignore: false, placement } });

async function withCommittedMaps(root) {
  await init({ root });
  return commit(root);
}

function clone(origin, ...options) {
  const root = join(scratch(), "clone");
  git(origin, "clone", "-q", ...options, origin, root);
  return root;
}

const failures = {
  "refuses the repository": [{ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" }, /dubious ownership/],
  "is missing": [{ PATH: "/nonexistent" }, /could not be run/],
};
for (const [name, [env, words]] of Object.entries(failures)) {
  test(`when git ${name}, nothing is written or judged, and answers say so`, async () => {
    const root = await withCommittedMaps(
      repository({ ...shop, ...team("auto"), "build/make.py": "def make(): pass\n" }),
    );
    const before = tree(root);
    for (const args of [
      ["init"],
      ["patch", "."],
      ["reinit"],
      ["validate"],
      ["validate", "--fix"],
      ["clean"],
      ["view"],
    ]) {
      const { status, stderr } = cli([...args, "-C", root], { env });
      assert.deepEqual([status, words.test(stderr)], [2, true], `${args}: ${stderr}`);
    }
    assert.deepEqual(tree(root), before);
    for (const args of [["status"], ["outline", "src/index.ts"]]) {
      const { status, stdout } = cli([...args, "--json", "-C", root], { env });
      assert.deepEqual([status, words.test(JSON.parse(stdout).notices.join())], [0, true]);
    }
  });
}

test("a damaged index or a lost repository is a GIT error, in git's words", async () => {
  const damaged = write(repository(shop), { ".git/index": "rubbish" });
  await assert.rejects(init({ root: damaged }), { code: "GIT", message: /It said: .*index/ });
  const lost = folder({ ...shop, ".git": `gitdir: ${join(scratch(), "gone")}\n` });
  await assert.rejects(init({ root: lost }), { code: "GIT", message: /not a git repository/ });
  assert.deepEqual([artifacts(damaged), artifacts(lost)], [{}, {}]);
});

test("a folder outside any repository needs no git", () => {
  const { status, stderr } = cli(["init", "-C", folder(shop)], { env: { PATH: "/nonexistent" } });
  assert.deepEqual([status, stderr], [0, ""]);
});

test("a work tree inside the project is no part of it, and keeps its own maps", async () => {
  const root = repository({ ...shop, ".gemini/settings.json": "{}" });
  const inner = join(root, ".gemini/worktrees/one");
  git(root, "worktree", "add", "-q", inner);
  await init({ root: inner });
  const own = artifacts(inner);
  const { files, skipped } = await init({ root });
  assert.deepEqual(
    [files, skipped, artifacts(inner)],
    [9, [{ path: ".gemini/worktrees/one/", reason: "another work tree of this repository" }], own],
  );
  assert.doesNotMatch((await retrieve({ root, query: "TokenStore" })).markdown, /worktrees/);
});

for (const placement of PLACEMENTS) {
  for (const first of ["outer", "inner"]) {
    test(`nested roots leave each other valid: ${placement}, ${first} first`, async () => {
      const outer = repository({ "tool/a.py": "", "pkg/b.py": "", "pkg/lib/c.py": "def c(): pass\n" });
      const roots = [outer, join(outer, "pkg")];
      if (first === "inner") roots.reverse();
      for (const root of roots) await init({ root, placement });
      // Beside the source, the inner root takes over the places of the outer one's pairs, which then move once.
      if (placement === "beside") await init({ root: outer, placement });
      for (const root of roots) assert.deepEqual((await validate({ root, placement })).discrepancies, [], root);
      assert.equal(changes(outer), "");
    });
  }

  test(`a sparse checkout is valid, and rewrites no committed map: ${placement}`, async () => {
    const root = clone(await withCommittedMaps(repository({ ...shop, ...team(placement) })));
    git(root, "sparse-checkout", "set", "src/auth");
    const { ok, notices } = await validate({ root });
    assert.deepEqual([ok, /sparse/.test(notices.join())], [true, true]);
    await init({ root });
    await patch({ root, files: [] });
    assert.deepEqual([changes(root), (await status({ root })).fresh], ["", true]);

    git(root, "sparse-checkout", "add", ".pi-map");
    await init({ root });
    assert.deepEqual([changes(root), (await validate({ root })).ok], ["", true]);
  });

  test(`a clone without its submodules is valid, but for a real change: ${placement}`, async () => {
    const origin = repository({ ...shop, ...team(placement) });
    git(origin, "submodule", "add", "-q", repository({ "src/lib.ts": "export const lib = 1;\n" }), "libs/one");
    const root = clone(await withCommittedMaps(commit(origin)));
    assert.deepEqual((await validate({ root })).discrepancies, []);
    await init({ root });
    assert.equal(changes(root), "");

    write(root, { "src/cart/tax.ts": "export const tax = 1;\n" });
    assert.equal((await validate({ root })).ok, false);
    await validate({ root, fix: true });
    assert.match(mapOf(root, "src/cart"), /const:tax/);
    assert.doesNotMatch(changes(root), /libs|^ D/m);
  });

  test(
    `a folder that vanishes in mid-run fails nothing, and does not come back: ${placement}`,
    canMoveOpenFolders,
    async () => {
      const names = Array.from({ length: 400 }, (_, n) => `d${n}`);
      for (const phase of ["parse", "write"]) {
        const root = folder(Object.fromEntries(["keep", ...names].map((name) => [`${name}/a.py`, "def f(): pass\n"])));
        const [present, away] = [[...names], scratch()];
        const onProgress = (step) => {
          // A rename takes a folder away in one step, whatever is being written in it.
          if (step.phase === phase)
            for (const name of present.splice(0)) fs.renameSync(join(root, name), join(away, name));
        };
        await init({ root, placement, onProgress });
        assert.deepEqual([present, names.filter((name) => exists(root, name))], [[], []]);
        await patch({ root, files: [], placement });
        assert.equal(pairFiles(root).length, 4);
      }
    },
  );
}

test("an ignore file over 1 MB is an error, and what it ignores is not mapped", async () => {
  const root = repository(shop);
  await init({ root });
  const before = artifacts(root);
  write(root, { "src/.gitignore": `private/\n${"# padding\n".repeat(110_000)}`, "src/private/a.ts": "" });
  for (const operation of [init, status])
    await assert.rejects(operation({ root }), { code: "LIMIT", message: /src.\.gitignore is larger than 1 MB/ });
  assert.deepEqual(artifacts(root), before);
});

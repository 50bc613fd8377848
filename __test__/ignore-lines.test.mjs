// What git sees of our files, and our lines in the user's ignore files.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clean, init, patch, status } from "../index.js";
import { changes, commit, exists, folder, git, read, repository, scratch, shop, tree, write } from "./support.mjs";

const BESIDE = { ".pi-project-map.json": { placement: "beside" } };
const published = { "package.json": { name: "a", version: "1.0.0" }, "a.js": "" };
const python = { "app/a.py": "def a(): pass\n" };
const hatch = { ...python, "pyproject.toml": '[build-system]\nbuild-backend = "hatchling.build"\n' };

for (const placement of ["auto", "beside", "mirror"]) {
  for (const [name, files] of Object.entries({ shop, python })) {
    test(`git sees nothing, and clean leaves no trace: ${name}, ${placement}`, async () => {
      const root = repository({ ...files, "public/a.css": "a {}\n" });
      const before = [tree(root), read(root, ".git/info/exclude")];
      await init({ root, placement });
      assert.equal(changes(root), "");
      assert.ok((await clean({ root })).removed.includes(".pi-map/public/.pi-map.md"));
      assert.deepEqual([tree(root), read(root, ".git/info/exclude")], before);
      assert.equal((await status({ root })).initialized, false);
    });
  }

  for (const allowList of ["/*\n!/src/\n!/src/**\n!.gitignore\n", "*\n!*/\n!*.md\n!*.py\n!.gitignore\n"]) {
    test(`git sees nothing under the allow list ${JSON.stringify(allowList)}: ${placement}`, async () => {
      const root = repository({ ".gitignore": allowList, "src/deep/a.py": "" });
      await init({ root, placement });
      assert.deepEqual([changes(root), (await status({ root, placement })).fresh], ["", true]);
      await clean({ root });
      assert.equal(exists(root, ".pi-map"), false);
    });
  }

  test(`a team that commits its maps gets no ignore lines: ${placement}`, async () => {
    const root = repository(published);
    await init({ root, placement, gitignore: false });
    commit(root);
    await init({ root: write(root, { "lib/a.js": "" }), placement });
    const lib = placement === "beside" ? "lib" : ".pi-map/lib";
    assert.deepEqual(changes(root).match(/^\?\? .*/gm), [
      `?? ${lib}/.pi-map.index.md`,
      `?? ${lib}/.pi-map.md`,
      "?? lib/a.js",
    ]);
    assert.equal(exists(root, ".gitignore"), false);
  });
}

test("by default a package that npm would publish whole needs no line anywhere", async () => {
  const root = repository(published);
  const exclude = read(root, ".git/info/exclude");
  assert.equal((await init({ root })).changedGitignore, false);
  assert.deepEqual([changes(root), read(root, ".git/info/exclude")], ["", exclude]);
});

test("a git init that comes later sees nothing", async () => {
  const root = folder(python);
  await init({ root });
  git(root, "init", "-q");
  assert.equal(changes(root), "?? app/a.py\n");
  await init({ root });
  assert.equal(changes(root), "?? app/a.py\n");
});

for (const gitignore of [undefined, "", "dist", "dist\n", "dist\r\nout\r\n", "\ufeffdist\r\nout"]) {
  test(`clean gives back a .gitignore of ${JSON.stringify(gitignore)} byte for byte`, async () => {
    const root = repository({ ...hatch, ...(gitignore === undefined ? {} : { ".gitignore": gitignore }) });
    const before = tree(root);
    assert.equal((await init({ root })).changedGitignore, true);
    assert.match(read(root, ".gitignore"), /^\.pi-map\*\r?$/m);
    assert.deepEqual((await init({ root })).written, []);
    await clean({ root });
    assert.deepEqual(tree(root), before);
  });
}

test("a package that becomes publishable gets the .gitignore line, and gets it again if it goes", async () => {
  const root = repository({ ...BESIDE, "package.json": { name: "a", version: "1.0.0", private: true } });
  assert.equal((await init({ root })).changedGitignore, false);
  write(root, published);
  assert.equal((await patch({ root, files: ["package.json"] })).changedGitignore, true);
  assert.equal((await init({ root })).changedGitignore, false);
  write(root, { ".gitignore": "" });
  assert.equal((await init({ root })).changedGitignore, true);
  await clean({ root });
  assert.deepEqual(
    fs.readdirSync(join(root, ".git")).filter((name) => name.includes("map")),
    [],
  );
});

test("a patch does not stand in the way of git stash pop, and init adds a stashed line again", async () => {
  const root = repository({ ...hatch, ".gitignore": "dist\n" });
  await init({ root });
  git(root, "stash", "-q");
  assert.equal((await patch({ root, files: ["."] })).changedGitignore, false);
  assert.match((await status({ root })).notices.join(), /\.gitignore lacks our line/);
  git(root, "stash", "pop", "-q");
  git(root, "stash", "-q");
  assert.equal((await init({ root })).changedGitignore, true);
});

test("a committed .gitignore line is the team's, and stays", async () => {
  const root = repository(hatch);
  await init({ root });
  commit(root);
  assert.equal((await clean({ root })).changedGitignore, false);
  assert.deepEqual([changes(root), exists(root, ".gitignore")], ["", true]);
});

test("cleaning one work tree leaves another's maps hidden", async () => {
  const root = repository(python);
  const linked = join(scratch(), "linked");
  git(root, "worktree", "add", "-q", linked);
  await init({ root });
  await init({ root: linked });
  await clean({ root });
  assert.equal(changes(linked), "");
  assert.ok(exists(linked, ".pi-map.md"));
});

test("beside the source, a pair that .gitignore would take back is mirrored", async () => {
  const root = repository({
    ...BESIDE,
    "shop/.gitignore": "!**/src/main/**\n",
    "shop/src/main/A.java": "class A {}\n",
  });
  await init({ root });
  assert.equal(changes(root), "");
  assert.ok(exists(root, ".pi-map/shop/src/main/.pi-map.md") && exists(root, "shop/src/.pi-map.md"));
});

// `project-map view`: where the page goes. view-browser.test.mjs tries the page itself.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changes, cli, command, exists, folder, read, realEnv, repository, scratch, shop, tree } from "./support.mjs";

const PAGE = ".pi-map/view.html";

function view(root, args = [], options) {
  const { status, stdout, stderr } = cli(["view", "-C", root, "--json", ...args], options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test("the page is hidden from git even before init, and clean undoes it", () => {
  const root = repository(shop);
  const before = [tree(root), read(root, ".git/info/exclude")];
  const { file, files, directories } = view(root);
  assert.deepEqual([file, files, directories], [join(root, PAGE), 8, 5]);
  assert.equal(changes(root), "");
  assert.equal(JSON.parse(cli(["status", "-C", root, "--json"]).stdout).initialized, false);
  assert.equal(cli(["clean", "-C", root]).status, 0);
  assert.deepEqual([tree(root), read(root, ".git/info/exclude")], before);
});

test("the page and the maps leave each other alone", () => {
  const root = repository(shop);
  cli(["init", "-C", root]);
  view(root);
  assert.equal(cli(["validate", "-C", root]).status, 0);
  assert.deepEqual(JSON.parse(cli(["init", "-C", root, "--json"]).stdout).written, []);
  assert.ok(exists(root, PAGE));
});

test("neither npm nor cargo would publish the page", () => {
  const root = repository({
    "package.json": { name: "site", version: "1.0.0", files: ["**/*.html"] },
    "Cargo.toml": '[package]\nname = "site"\nversion = "1.0.0"\ninclude = ["src/*.rs", "*.html"]\n',
    "src/lib.rs": "",
    "home.html": "<p>Home</p>\n",
  });
  view(root);
  const options = { cwd: root, env: realEnv, encoding: "utf8", stdio: "pipe" };
  for (const words of [
    ["npm", "pack", "--dry-run", "--json"],
    ["cargo", "package", "--list", "--allow-dirty", "--offline"],
  ]) {
    const listing = execFileSync(...command(words, options));
    assert.match(listing, /home\.html/);
    assert.doesNotMatch(listing, /pi-map\//);
  }
});

test("--out starts at the working directory, touches nothing else, and gives the same bytes anywhere", () => {
  const [first, second, cwd] = [repository(shop), repository(shop), scratch()];
  const before = [tree(first), read(first, ".git/info/exclude")];
  view(first, ["--out", "new/one.html"], { cwd });
  view(second, ["--out", "two.html"], { cwd, env: { RAYON_NUM_THREADS: "1" } });
  assert.equal(read(cwd, "new/one.html"), read(cwd, "two.html"));
  assert.deepEqual([tree(first), read(first, ".git/info/exclude")], before);
});

test("the page holds no secret and no constant's value", () => {
  const key = `AKIA${"Q7".repeat(8)}`;
  const root = folder({
    ".env": "TOKEN=hunter2hunter2\n",
    "a.py": `"""Signs in as ${key}."""\nLIMIT = "opensesame"\n`,
  });
  const page = fs.readFileSync(view(root).file, "utf8");
  assert.match(page, /Signs in as.*LIMIT/);
  assert.doesNotMatch(page, new RegExp(`hunter2|opensesame|${key}`));
});

test("nothing is written through a symlink, or for an empty folder", () => {
  const [root, elsewhere] = [folder(shop), folder({ kept: "kept" })];
  fs.symlinkSync(elsewhere, join(root, ".pi-map"));
  fs.symlinkSync(join(elsewhere, "kept"), join(root, "link.html"));
  for (const [args, message] of [
    [["-C", root], /symlink/],
    [["-C", root, "--out", join(root, "link.html")], /not a regular file/],
    [["-C", root, "--out", elsewhere], /not a regular file/],
    [["-C", scratch()], /nothing to map/],
  ]) {
    const { status, stderr } = cli(["view", ...args]);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.deepEqual(tree(elsewhere), { kept: "kept" });
});

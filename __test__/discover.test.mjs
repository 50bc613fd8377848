import assert from "node:assert/strict";
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { init, status } from "../index.js";
import { artifacts, commit, folder, git, indexOf, repository, scratch, section, tree, write } from "./support.mjs";

/** The files that the maps of `root` list. */
async function mapped(root, options) {
  await init({ root, ...options });
  const maps = Object.entries(artifacts(root)).filter(([path]) => /^(\.pi-map\/.*)?\.pi-map\.md$/.test(path));
  const listed = ([, text]) => {
    const directory = text.match(/^dir: (.*)/m)[1];
    const names = section(text, "files")
      .filter((line) => line !== "-")
      .map((line) => line.slice(2).split(/ [—|] /)[0]);
    return names.map((name) => (directory === "." ? name : `${directory}/${name}`));
  };
  return maps.flatMap(listed).sort();
}

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const seenByGit = (root) => git(root, "ls-files", "-co", "--exclude-standard").trim().split("\n").sort();

test("the files are those that git sees, from the top and from a subfolder", async () => {
  const root = repository(empty("kept.log", "tmp/tracked.py", "app/a.py"));
  const globalFile = join(write(scratch(), { ignore: "*.global\n" }), "ignore");
  git(root, "config", "core.excludesFile", globalFile);
  write(root, {
    ".gitignore": "\ufeff*.log\r\ntmp/\r\n/top.txt\r\napp/**/deep.txt\r\n{a,b}.py\r\n",
    "app/.gitignore": "!wanted.log\nlocal/\n",
    ".git/info/exclude": "*.mine\n",
    ".dockerignore": "*\n",
    ".ignore": "*\n",
    ...empty("new.log", "tmp/new.py", "top.txt", "app/top.txt", "app/x/deep.txt", "app/wanted.log", "app/other.log"),
    ...empty("app/local/a.py", "app/a.mine", "app/a.global", "b.py"),
  });
  const [all, below] = [seenByGit(root), seenByGit(join(root, "app"))];
  assert.deepEqual(below, [".gitignore", "a.py", "top.txt", "wanted.log"]);
  assert.deepEqual(await mapped(join(root, "app")), below);
  assert.deepEqual(await mapped(root), all);
  assert.ok(all.includes("kept.log") && all.includes("tmp/tracked.py"));
});

test("odd ignore patterns mean what they mean to git", async () => {
  const patterns = [
    ...["z/***/e.ts", "***/e.ts", "z/***", "z**e.ts", "z/**e.ts", "**", "/", "!", "e.ts/", "z[!a]e.ts", "z[/]e.ts"],
    ...["un[closed.ts", "un\\[closed.ts", "[[:digit:]].ts", "[![:alpha:]].ts", "[[:nope:]].ts", "[^e].ts", "[]].ts"],
    ...["[e-a].ts", "[a-f-].ts", "[\\]1].ts", "[\\!].ts", "[{].ts", "{e,1}.ts", "\\{e,1}.ts", "\\#.ts", "\\!.ts"],
    ...["e.ts\\", "e.ts\t", "e.ts  ", "e.ts\\ ", " e.ts", "\\e.ts", "*.ts\n![!e].ts", "?.ts", "é.ts"],
  ];
  const names = ["e", "1", "]", "-", "!", "#", "{", "é", "{e,1}", "un[closed", "z/e", "z/a/b/e", "zze", "z/1"];
  const files = patterns.flatMap((pattern, at) => [
    [`p${at}/.gitignore`, `${pattern}\n`],
    ...names.map((name) => [`p${at}/${name}.ts`, "\0"]),
  ]);
  const root = write(repository({}), Object.fromEntries(files));
  const seen = git(root, "ls-files", "-oz", "--exclude-standard").split("\0");
  // Each file that is read is listed as binary.
  const read = (await status({ root })).skipped.filter(({ reason }) => reason.startsWith("binary"));
  const label = (path) => path.replace(/^p(\d+)\//, (_, at) => `${patterns[at]} keeps `);
  assert.deepEqual(
    read.map(({ path }) => label(path)).sort(),
    seen
      .filter((path) => path.endsWith(".ts"))
      .map(label)
      .sort(),
  );
});

test("a long run of spaces in an ignore file does not stall the walk", { timeout: 30_000 }, async () => {
  const root = folder({ ".gitignore": `${" ".repeat(400_000)}x\n`, "a.py": "" });
  assert.deepEqual(await mapped(root), [".gitignore", "a.py"]);
});

test("a long run of brackets does not stall it either", { timeout: 30_000 }, async () => {
  await init({
    root: folder({ ".gitignore": `${"[".repeat(300_000)}\n${"[:".repeat(200_000)}\n`, "a.py": "a = 1\n" }),
  });
});

test("an ignore file that cannot be compiled is an error, not an empty one", async () => {
  const patterns = Array.from({ length: 4000 }, (_, at) => `${"?*".repeat(100)}${at}\n`).join("");
  const root = folder({ ".gitignore": `private.py\n${patterns}`, "private.py": "a = 1\n" });
  await assert.rejects(init({ root }), { code: "LIMIT", message: /\.gitignore has too many wildcards/ });
});

test("ignore files hold outside git too", async () => {
  const above = folder({
    ".gitignore": "*.tmp\n",
    "p/.gitignore": "*.log\n",
    ...empty("p/a.py", "p/a.log", "p/a.tmp"),
  });
  assert.deepEqual(await mapped(join(above, "p")), [".gitignore", "a.py"]);
});

test("a root that the repository around it ignores is still mapped", async () => {
  const root = write(repository({ ".gitignore": "*\n" }), empty("scratch/a.py"));
  assert.deepEqual(await mapped(join(root, "scratch")), ["a.py"]);
});

test("build output is left out, but not tracked source of the same name", async () => {
  const root = repository({
    "package.json": "{}",
    ...empty("build/tool.js", "go/build/a.go", ".github/ci.yml", ".notes/a.md"),
  });
  write(
    root,
    empty("dist/out.js", "node_modules/a/index.js", "env/pyvenv.cfg", "env/a.py", ".cache/a.js", "src/target/a.rs"),
  );
  assert.deepEqual(await mapped(root), [
    ".github/ci.yml",
    ".notes/a.md",
    "build/tool.js",
    "go/build/a.go",
    "package.json",
    "src/target/a.rs",
  ]);
  assert.deepEqual(
    (await status({ root })).skipped.map(({ path }) => path),
    [".cache/", "dist/", "env/", "node_modules/"],
  );
  const files = await mapped(root, { ignore: ["!dist/", "go/", "*.yml"] });
  assert.deepEqual(files, [".notes/a.md", "build/tool.js", "dist/out.js", "package.json", "src/target/a.rs"]);
});

test("submodules and nested repositories are mapped from outside", async () => {
  const root = repository({ ".gitignore": "*.py\n" });
  git(root, "submodule", "add", "-q", repository(empty("lib/sub.py")), "module");
  commit(root);
  fs.cpSync(repository({ ".gitignore": "*.log\n", "inner.py": "" }), join(root, "nested"), { recursive: true });
  write(root, empty("nested/a.log"));
  const before = [tree(root, "module/"), tree(root, "nested/")];
  assert.deepEqual(await mapped(root), [
    ".gitignore",
    ".gitmodules",
    "module/lib/sub.py",
    "nested/.gitignore",
    "nested/inner.py",
  ]);
  assert.deepEqual([tree(root, "module/"), tree(root, "nested/")], before);
  assert.match(indexOf(root), /- module\/.* index: \.pi-map\/module\/\.pi-map\.index\.md/);
});

test("a subtree of assets gets one line in its parent", async () => {
  const root = folder(empty("a.py", "locale/de/django.po", "locale/fr/flag.PNG"));
  const { skipped, directories } = await init({ root });
  assert.deepEqual([directories, skipped], [1, [{ path: "locale/", reason: "assets only" }]]);
  assert.deepEqual(section(indexOf(root), "children"), [
    "- locale/ — Only images and translation catalogues; not mapped.",
  ]);
});

test("the home folder, the file system's root and an empty project are refused", async () => {
  for (const root of [homedir(), "/"])
    await assert.rejects(init({ root }), { code: "BAD_ROOT", message: /never mapped/ });
  await assert.rejects(init({ root: join(scratch(), "absent") }), { code: "BAD_ROOT" });
  const root = folder(empty("node_modules/a.js"));
  await assert.rejects(init({ root }), {
    code: "BAD_ROOT",
    message: /everything in it is left out, such as node_modules\//,
  });
  assert.equal(Object.keys(artifacts(root)).length, 0);
});

// Real formatters, linters, site generators and packagers neither see nor ship our files. .ci/run installs them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join, sep } from "node:path";
import { test } from "node:test";
import { init, validate } from "../index.js";
import {
  artifacts,
  changes,
  command,
  commit,
  exists,
  folder,
  git,
  packageRoot,
  realEnv,
  repository,
  scratch,
  tree,
  write,
} from "./support.mjs";

const env = { ...realEnv, PATH: [join(packageRoot, "node_modules/.bin"), realEnv.PATH].join(delimiter) };
const PLACEMENTS = ["auto", "beside"];

/** What the program prints, once it has succeeded. */
function run(cwd, ...words) {
  const { status, stdout, stderr, error } = spawnSync(...command(words, { cwd, env, encoding: "utf8" }));
  assert.equal(status, 0, error ?? stdout + stderr);
  return stdout;
}

const needs = (what, isThere) => ({ skip: !realEnv.CI && !isThere && `needs ${what}` });
const locate = (name) => env.PATH.split(delimiter).find((directory) => exists(directory, name));
const program = (name) => needs(name, locate(name));
const python = (name) =>
  needs(`Python's ${name}`, spawnSync("python3", ["-c", `import ${name}`], { env }).status === 0);

async function mapped(files, placement, make = repository) {
  const root = make(files);
  await init({ root, placement });
  assert.equal((await validate({ root, placement })).ok, true);
  return root;
}

function assertHolds(listing, wanted) {
  assert.ok(listing.replaceAll(sep, "/").includes(wanted), listing);
  assert.doesNotMatch(listing, /\.pi-map/);
}

const manifest = (fields) => `${JSON.stringify({ name: "a", version: "1.0.0", ...fields }, null, 2)}\n`;
const site = {
  "package.json": manifest(),
  "README.md": "# A\n\nText.\n",
  "lib/a.js": "export const a = 1;\n",
  "lib/b.py": '"""Fills {% tags in."""\ndef f(a: list[str]) -> dict[str, int]: pass\n',
};

/** A command, what else its project holds, and the file that then gets a line, if any. */
const checks = [
  ["prettier --check .", {}],
  ["prettier --config .prettierrc --check .", { ".prettierrc": "{}\n" }, ".prettierignore"],
  ["prettier --no-config --ignore-path .gitignore --check .", {}, ".gitignore"],
  ["markdownlint-cli2 **/*.md", {}],
  ["markdownlint --dot .", {}, ".markdownlintignore"],
  ["biome check --indent-style=space .", {}],
];
for (const [lint, files, edited] of checks) {
  const [name, ...args] = lint.split(" ");
  test(`${lint} passes`, program(name), async () => {
    const root = await mapped({ ...site, ...files, "package.json": manifest({ scripts: { lint } }) });
    run(root, name, ...args);
    assert.equal(changes(root), edited ? `?? ${edited}\n` : "");
  });
}

test("ESLint with its Markdown plugin passes", program("eslint"), async () => {
  const root = await mapped({
    ...site,
    ".gitignore": "node_modules\n",
    "eslint.config.mjs": 'import markdown from "@eslint/markdown";\nexport default markdown.configs.recommended;\n',
  });
  fs.symlinkSync(join(locate("eslint"), ".."), join(root, "node_modules"));
  assertHolds(run(root, "eslint", "--format=json", "."), "README.md");
});

test("Eleventy builds no page of ours, and lists none", program("eleventy"), async () => {
  const pages = "{% for page in collections.all %}{{ page.inputPath }} {% endfor %}";
  const [root, out] = [await mapped({ ...site, "index.liquid": pages }), scratch()];
  run(root, "eleventy", "--output", out);
  assertHolds(JSON.stringify(tree(out)), "./README.md");
});

test("a Vite build holds nothing of ours", async () => {
  const files = {
    "index.html": '<script type="module" src="/src/main.js"></script>',
    "src/main.js": "console.log(1);",
    "public/data/a.json": "{}",
  };
  const [root, out] = [await mapped(files, "beside"), scratch()];
  run(root, process.execPath, join(packageRoot, "node_modules/vite/bin/vite.js"), "build", "--outDir", out);
  assertHolds(Object.keys(tree(out)).join("\n"), "data/a.json");
});

const npmCases = {
  neither: [{}, {}],
  files: [{ files: ["lib", "./bin/"] }, {}],
  "files with globs": [{ files: ["**/*.md", "lib/*", "bin/**"] }, {}],
  "files with extended globs": [{ files: ["lib/**/!(*.test).*"] }, {}],
  ".npmignore": [{}, { ".npmignore": "test\n" }],
};
for (const [name, [fields, extra]] of Object.entries(npmCases)) {
  for (const [placement, directory] of [
    ["auto", ""],
    ["beside", ""],
    ["beside", "packages/a/"],
  ]) {
    test(`npm pack holds nothing of ours: ${name}, in ${directory || "the root"}, ${placement}`, async () => {
      const files = { "package.json": manifest(fields), "lib/deep/a.js": "", "lib/b.js": "", "bin/a.js": "", ...extra };
      const root = await mapped(
        Object.fromEntries(Object.entries(files).map(([path, text]) => [directory + path, text])),
        placement,
      );
      assertHolds(run(join(root, directory), "npm", "pack", "--dry-run", "--json"), "lib/b.js");
      const needsLine = placement === "beside" && name === "neither" && !directory;
      assert.equal(changes(root), needsLine ? "?? .gitignore\n" : "");
    });
  }
}

test("git stash and git clean uncover nothing", async () => {
  const root = await mapped(site);
  const ours = artifacts(root);
  git(write(root, { "lib/c.js": "" }), "stash", "-qu");
  git(root, "clean", "-fdq");
  assert.deepEqual([artifacts(root), changes(root)], [ours, ""]);
  git(root, "clean", "-fdxq");
  assert.deepEqual(tree(root), tree(repository(site)));
});

test("yarn pack holds not even an empty folder of ours", program("yarn"), async () => {
  const [root, out] = [await mapped(site), scratch()];
  run(root, "yarn", "pack", "--filename", join(out, "a.tgz"));
  assertHolds(run(out, "tar", "tzf", "a.tgz"), "lib/a.js");
});

const crate = (name, rest = "") => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`;
const member = (path) => ({ [`${path}/Cargo.toml`]: crate(path.split("/").pop()), [`${path}/src/lib.rs`]: "" });
const members = (root) =>
  JSON.parse(run(root, "cargo", "metadata", "--offline", "--no-deps", "--format-version=1")).packages.map(
    ({ name }) => name,
  );

for (const placement of PLACEMENTS) {
  for (const include of ["", 'include = ["/src/**/*", "Cargo.toml"]', 'include = ["src", "*.md"]']) {
    test(`cargo package holds nothing of ours: ${include || "no include"}, ${placement}`, async () => {
      const files = { "Cargo.toml": crate("a", include), "src/lib.rs": "mod a;\n", "src/a/mod.rs": "" };
      assertHolds(run(await mapped(files, placement), "cargo", "package", "--list", "--offline"), "src/a/mod.rs");
    });
  }

  for (const [base, exclude] of [
    ["crates/", []],
    ["", [".git", ".pi-map"]],
  ]) {
    test(`a workspace of ${base}* loads after a branch switch: ${placement}`, async () => {
      const workspace = `[workspace]\nmembers = ["${base}*"]\nexclude = ${JSON.stringify(exclude)}\n`;
      const root = repository({ "Cargo.toml": workspace, ...member(`${base}one`) });
      git(root, "switch", "-qc", "feature");
      await init({ root: commit(write(root, member(`${base}two`))), placement });
      git(root, "switch", "-q", "main");
      assert.deepEqual(members(root), ["one"]);
    });
  }
}

test("a workspace that would take .pi-map/ for a member is refused, and still loads", async () => {
  const root = folder({ "Cargo.toml": '[workspace]\nmembers = ["*"]\n', ...member("one") });
  await assert.rejects(init({ root }), { code: "BAD_ROOT", message: /add "\.pi-map" to `exclude`/ });
  assert.deepEqual(members(root), ["one"]);
});

const BUILD = `
import importlib, sys, tarfile, zipfile
backend, out = importlib.import_module(sys.argv[1]), sys.argv[2]
print(*tarfile.open(f"{out}/{backend.build_sdist(out)}").getnames(), sep="\\n")
print(*zipfile.ZipFile(f"{out}/{backend.build_wheel(out)}").namelist(), sep="\\n")
`;
const backends = [
  ["setuptools.build_meta", "graft src\ninclude *.md\n"],
  ["setuptools.build_meta", "graft .\nprune .git\n"],
  ["setuptools.build_meta", "include **/*.md\n"],
  ["hatchling.build"],
  ["flit_core.buildapi"],
  ["pdm.backend"],
  ["poetry.core.masonry.api"],
  ["uv_build"],
];
for (const [backend, template] of backends) {
  const files = {
    "pyproject.toml": `[build-system]\nrequires = []\nbuild-backend = "${backend}"\n[project]\nname = "a"\nversion = "1"\ndescription = "A"\n`,
    "src/a/__init__.py": "",
    "src/a/sub/__init__.py": "",
    "tests/test_a.py": "",
    ...(template && { "MANIFEST.in": template }),
  };
  const name = template ? `${backend} with ${template.split("\n")[0]}` : backend;
  test(`the sdist and wheel of ${name} hold nothing of ours`, python(backend), async () => {
    // Without git, the backends that ask it what to leave out have nobody to ask.
    for (const [placement, make] of [
      ["auto", repository],
      ["beside", folder],
    ]) {
      const root = await mapped(files, placement, make);
      const listing = run(root, "python3", "-c", BUILD, backend, scratch()).match(/^a[-/].*/gm);
      assertHolds(listing.join("\n"), "\na/sub/__init__.py");
    }
  });
}

// Where pairs go. tools.test.mjs checks with real tools that they do no harm there.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { init } from "../index.js";
import { artifacts, changes, exists, folder, indexPath, mapPath, pairFiles, repository, tree } from "./support.mjs";

test("beside the source, no pair lands where a stray file does harm", async () => {
  const risky = {
    "prisma/migrations/001/migration.sql": "",
    "prisma/meta/_journal.json": "",
    "chart/Chart.yaml": "",
    "chart/templates/sub/a.yaml": "",
    "tests/fixtures/a/input.js": "",
    "pkg/testdata/a.txt": "",
    "pkg/web/a.html": "",
    "pkg/sql/a.sql": "",
    "site/_posts/hello.md": "",
    "manual/conf.py": "",
    "manual/index.rst": "",
    "manual/api/a.rst": "",
    "ios/App.xcodeproj/project.pbxproj": "",
    "ios/App/Views/A.swift": "",
  };
  const safe = {
    "pkg/a.go": "package a\n\n//go:embed all:web sql/*\nvar files embed.FS\n",
    "src/posts/service.ts": "",
  };
  const root = folder({ ...risky, ...safe });
  const { mirrored } = await init({ root, placement: "beside" });
  const inPlace = Object.keys(artifacts(root)).filter(
    (path) => path.endsWith("/.pi-map.md") && !path.startsWith(".pi-map/"),
  );
  assert.deepEqual(
    inPlace.map((path) => path.slice(0, -11)),
    ["pkg", "prisma", "site", "src", "src/posts", "tests"],
  );
  assert.deepEqual(mirrored.find(({ path }) => path === "pkg/web").reason, "go:embed packs it into the program");
});

test("changing the placement moves the pairs", async () => {
  const root = repository({ "src/a.py": "" });
  const directories = { auto: [".", ".pi-map/src"], beside: [".", "src"], mirror: [".pi-map", ".pi-map/src"] };
  for (const placement of ["auto", "beside", "mirror", "beside", "auto"]) {
    await init({ root, placement });
    assert.deepEqual([...new Set(pairFiles(root).map(posix.dirname))].sort(), directories[placement]);
    assert.deepEqual([exists(root, ".pi-map"), changes(root)], [placement !== "beside", ""]);
  }
});

test("by default no folder of the user's gains an entry", async () => {
  const root = repository({ "routes/a.py": "", "data/train/a.csv": "" });
  const before = tree(root);
  await init({ root });
  const added = Object.keys(tree(root)).filter((path) => !(path in before) && !path.startsWith(".pi-map/"));
  assert.deepEqual(added, [".pi-map.index.md", ".pi-map.md"]);
});

for (const [file, text] of [
  ["a.js", ""],
  [".prettierrc", "{}"],
  ["Makefile", "lint:\n\tnpx prettier --check .\n"],
  ["tox.ini", "[testenv]\ncommands = mdformat --check .\n"],
  ["Dockerfile", "COPY * /app/\n"],
]) {
  test(`the root pair stays out of a root with ${file}`, async () => {
    const root = repository({ "a.py": "", [file]: text });
    await init({ root });
    assert.deepEqual(pairFiles(root), [indexPath(), mapPath()]);
  });
}

for (const [files, advice] of [
  [{ "package.json": { name: "a", files: ["**/*.md"] }, "yarn.lock": "" }, /`files` in package.json/],
  [{ "package.json": { name: "a", files: ["*.md"] }, "yarn.lock": "", ".yarnrc.yml": "" }, /`files` in package.json/],
  [{ "package.json": { name: "a", files: ["*.md", "lib/**"] }, "yarn.lock": "" }, /^$/],
  [{ "package.json": { name: "a", files: ["**/*.md"] } }, /^$/],
  [{ "package.json": { name: "a", files: ["**"], engines: { vscode: "^1.80.0" } } }, /`files` in package.json/],
  [
    {
      "pyproject.toml":
        '[build-system]\nbuild-backend = "uv_build"\n[tool.uv.build-backend]\nsource-include = ["**/*.md"]\n',
    },
    /pyproject.toml would ship/,
  ],
  [
    { "package.json": { devDependencies: { eslint: "^9.1.0" } }, "eslint.config.js": "export default markdown;" },
    /ESLint 9/,
  ],
]) {
  test(`a notice names a tool that only the user can turn away: ${JSON.stringify(files)}`, async () => {
    assert.match((await init({ root: repository(files) })).notices.join(), advice);
  });
}

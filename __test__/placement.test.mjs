import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { init, validate } from "../index.js";
import { artifacts, folder, git, packageRoot, realEnv, repository, scratch, tree } from "./support.mjs";

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe", env: realEnv });
const ours = (paths) => paths.filter((path) => path.includes(".pi-map"));

async function initialized(files) {
  const root = repository(files);
  await init({ root });
  assert.equal((await validate({ root })).ok, true);
  return root;
}

test("no pair lands where a stray file does harm", async () => {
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
    ["ios", "pkg", "prisma", "site", "src", "src/posts", "tests"],
  );
  assert.deepEqual(mirrored.find(({ path }) => path === "pkg/web").reason, "go:embed packs it into the program");
});

test("changing the placement moves the pairs", async () => {
  const root = folder({ "src/a.py": "" });
  await init({ root });
  const inPlace = tree(root);
  assert.equal((await init({ root, placement: "mirror" })).removed.length, 4);
  assert.ok(Object.keys(artifacts(root)).every((path) => path.startsWith(".pi-map/")));
  await init({ root });
  assert.deepEqual(tree(root), inPlace);
});

const npmCases = {
  neither: [{}, {}],
  files: [{ files: ["lib", "./bin/"] }, {}],
  "files with globs": [{ files: ["**/*.md", "lib/*", "bin/**"] }, {}],
  "files with extended globs": [{ files: ["lib/**/!(*.test).*"] }, {}],
  ".npmignore": [{}, { ".npmignore": "test\n" }],
};
for (const [name, [fields, extra]] of Object.entries(npmCases)) {
  for (const directory of ["", "packages/a/"]) {
    test(`npm pack holds nothing of ours: ${name}, in ${directory || "the root"}`, async () => {
      const files = {
        "package.json": { name: "a", version: "1.0.0", ...fields },
        "lib/deep/a.js": "",
        "lib/b.js": "",
        "bin/a.js": "",
        "public/a.js": "",
        ...extra,
      };
      const root = await initialized(
        Object.fromEntries(Object.entries(files).map(([path, text]) => [directory + path, text])),
      );
      const packed = JSON.parse(run(join(root, directory), "npm", "pack", "--dry-run", "--json"))[0].files.map(
        ({ path }) => path,
      );
      assert.ok(packed.includes("lib/b.js"));
      assert.deepEqual(ours(packed), []);
      assert.equal(git(root, "status", "--porcelain"), name === "neither" && !directory ? "?? .gitignore\n" : "");
    });
  }
}

for (const include of [undefined, ["/src/**/*", "Cargo.toml"], ["src", "*.md"]]) {
  test(`cargo package holds nothing of ours: include ${JSON.stringify(include)}`, async () => {
    const manifest = `[package]\nname = "a"\nversion = "1.0.0"\nedition = "2021"\n${include ? `include = ${JSON.stringify(include)}\n` : ""}`;
    const root = await initialized({ "Cargo.toml": manifest, "src/lib.rs": "mod a;\n", "src/a/mod.rs": "" });
    const listed = run(root, "cargo", "package", "--list", "--offline").split("\n");
    assert.ok(listed.includes("src/a/mod.rs"));
    assert.deepEqual(ours(listed), []);
  });
}

const hasHatchling = spawnSync("python3", ["-c", "import hatchling"], { env: realEnv }).status === 0;
test("a hatchling sdist holds nothing of ours", {
  skip: !hasHatchling && !realEnv.CI && "needs Python's hatchling",
}, async () => {
  const pyproject =
    '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n[project]\nname = "a"\nversion = "1"\n';
  const [root, out] = [
    await initialized({ "pyproject.toml": pyproject, "a/__init__.py": "", "a/static/a.js": "" }),
    scratch(),
  ];
  run(root, "python3", "-m", "hatchling", "build", "-t", "sdist", "-d", out);
  const listed = run(out, "tar", "tzf", "a-1.tar.gz").split("\n");
  assert.ok(listed.includes("a-1/a/__init__.py"));
  assert.deepEqual(ours(listed), []);
});

test("a Vite build holds nothing of ours", async () => {
  const root = await initialized({
    "index.html": '<script type="module" src="/src/main.js"></script>',
    "src/main.js": "console.log(1);",
    "public/data/a.json": "{}",
  });
  const out = scratch();
  run(root, process.execPath, join(packageRoot, "node_modules/vite/bin/vite.js"), "build", "--outDir", out);
  assert.ok("data/a.json" in tree(out));
  assert.deepEqual(artifacts(out), {});
});

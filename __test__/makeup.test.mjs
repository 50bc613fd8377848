// What the root map says a project is made of, and which commands it offers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildInjectionPayload, patch, validate } from "../index.js";
import { mapOf, mappedFolder as mapped, section, write } from "./support.mjs";

const arch = (root, directory) => section(mapOf(root, directory), "arch").map((line) => line.slice(2));
/** What follows `label` in the root's arch, if it has such a line. */
const said = (root, label, directory) =>
  arch(root, directory)
    .find((line) => line.startsWith(`${label}: `))
    ?.slice(label.length + 2);
const workflow = (...steps) =>
  `on: push\njobs:\n  check:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;
const jsTest = 'import { test } from "vitest";\ntest("adds", () => {});\n';
const model = (name) => `class ${name}(models.Model):\n    title = models.CharField()\n\n\n`;
const routes = (count) =>
  `from django.urls import path\n\nurlpatterns = [\n${Array.from({ length: count }, (_, at) => `    path("books/${at}", show),\n`).join("")}]\n`;

const library = {
  "README.md": "# Shelf\n\nRead more, worry less.\n\nShelf is a lending desk for small libraries.\n",
  "pyproject.toml":
    '[project]\nname = "shelf"\ndependencies = ["Django>=5", "celery[redis]"]\n[dependency-groups]\ndev = ["pytest", "flask"]\n',
  "uv.lock": "",
  "manage.py": "import django\n",
  "shelf/urls.py": routes(12),
  "shelf/models.py": `from django.db import models\n\n\n${["Book", "Loan", "Reader"].map(model).join("")}`,
  "shelf/tasks.py": "from celery import shared_task\n\n\n@shared_task\ndef remind():\n    pass\n",
  "shelf/migrations/0001_initial.py": "operations = []\n",
  "tests/test_loans.py": "def test_loan():\n    pass\n",
  "web/package.json": { scripts: { build: "vite build", test: "vitest run" }, dependencies: { react: "19" } },
  "web/pnpm-lock.yaml": "",
  "web/src/main.tsx": `import React from "react";\nexport function App() {\n${"  draw();\n".repeat(10)}}\n`,
  "web/src/main.test.ts": jsTest,
};

test("the root names the frameworks, the ways in, the data and each part's commands, and the block keeps them", async () => {
  const root = await mapped(library);
  assert.deepEqual(section(mapOf(root), "role"), ["Shelf is a lending desk for small libraries."]);
  const expected = [
    "built with: Django, Celery",
    "requests enter at: shelf/urls.py (10+ HTTP routes for books)",
    "jobs: shelf/tasks.py (1 task)",
    "data is defined in: shelf/models.py (3 Django models: Book, Loan and Reader), shelf/migrations/ (1 migration)",
    "test: uv run pytest",
    "test a part: uv run pytest FILE",
    "web/ — 1 React component. | built with: TypeScript, React | starts at: web/src/main.tsx | build: cd web && pnpm run build | test: cd web && pnpm run test",
  ];
  assert.deepEqual(
    arch(root).filter((line) => /^(built|requests|jobs|data|test:|test a|web\/ )/.test(line)),
    expected,
  );
  const { text } = await buildInjectionPayload({ root });
  for (const line of expected) assert.ok(text.includes(`- ${line}\n`), line);
  assert.equal(said(root, "test a part", "web"), "pnpm run test FILE");
});

test("one more route leaves the root as it is", async () => {
  const root = await mapped(library);
  const before = mapOf(root);
  write(root, { "shelf/urls.py": routes(13) });
  await patch({ root, files: ["shelf/urls.py"] });
  assert.equal(mapOf(root), before);
});

test("frameworks and usual commands are known on each platform", async () => {
  const cases = [
    [
      {
        "go.mod": "module a\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.0.0\n\tgorm.io/gorm v1.0.0 // indirect\n)\n",
        "a_test.go": "package a\n",
      },
      "chi",
      "go test ./...",
    ],
    [
      { "Cargo.toml": '[workspace]\nmembers = ["a"]\n[dependencies]\nactix-web = "4"\n' },
      "Actix Web",
      "cargo test --workspace",
    ],
    [{ "mix.exs": 'defp deps do\n  [{:phoenix, "~> 1.7"}]\nend\n', "test/a_test.exs": "" }, "Phoenix", "mix test"],
    [
      { "composer.json": { require: { "laravel/framework": "11" } }, "phpunit.xml": "", "tests/ATest.php": "" },
      "Laravel",
      "vendor/bin/phpunit",
    ],
    [
      {
        "build.gradle.kts": 'plugins { id("org.springframework.boot") }\n',
        gradlew: "",
        "src/test/java/ATest.java": "",
      },
      "Spring Boot",
      "./gradlew test",
    ],
    [
      { "Package.swift": '.package(url: "https://example.com/vapor/vapor.git", from: "4")', "Tests/ATests.swift": "" },
      "Vapor",
      "swift test",
    ],
    [
      {
        "Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"/>',
        "tests/Shop.Tests.csproj": '<ProjectReference Include="..\\Shop.csproj"/>',
      },
      "ASP.NET Core",
      "cd tests && dotnet test",
    ],
  ];
  for (const [files, ...expected] of cases) {
    const root = await mapped(files);
    assert.deepEqual([said(root, "built with"), said(root, "test")], expected);
  }
});

test("a usual command has what the build files say that it needs", async () => {
  const project = (platform) => ({
    "Shop.xcodeproj/project.pbxproj": `SDKROOT = ${platform};\nproductType = "com.apple.product-type.bundle.unit-test";\n`,
    "Shop.xcodeproj/xcshareddata/xcschemes/Shop.xcscheme": "<Scheme/>\n",
    "Shop/Till.swift": "struct Till {}\n",
    "ShopTests/TillTests.swift": "import XCTest\n",
  });
  const autotools = { "configure.ac": "AC_INIT\n", "a.c": "int a;\n", "tests/a_test.c": "int b;\n" };
  const cases = [
    [project("macosx"), "test", "xcodebuild test -scheme Shop"],
    [project("iphoneos"), "test", undefined],
    [{ ...autotools, "Makefile.am": "TESTS = a\n" }, "test", "make check"],
    [{ ...autotools, "Makefile.am": "test: a\n\t./a\n" }, "test", "make test"],
    [{ ...autotools, "Makefile.am": "", "autogen.sh": "" }, "build", "./autogen.sh && ./configure && make"],
    [
      { "CMakeLists.txt": 'project(a)\noption(A_TESTS "Build the tests" OFF)\n', "a.c": "int a;\n" },
      "build",
      "cmake -B build -DA_TESTS=ON && cmake --build build",
    ],
    [
      {
        "Cargo.toml": '[package]\nname = "a"\n',
        ".github/workflows/ci.yml": workflow("run: cargo test --features db"),
      },
      "build",
      "cargo build --features db",
    ],
    [{ "package.json": { scripts: { test: "jest" } }, "a.js": "export const a = 1;\n" }, "test", undefined],
  ];
  for (const [files, label, expected] of cases) assert.equal(said(await mapped(files), label), expected);
});

test("an alert, the lead-in to a list and a line of usage describe nothing", async () => {
  const root = await mapped({
    "README.md":
      "> [!WARNING]\n> Fake copies of this exist. They carry bad things.\n\n# Shop\n\nShop is a till offering:\n\n- Sums\n",
    "wipe.py": '"""python wipe.py all"""\n',
  });
  assert.equal(section(mapOf(root), "role")[0], "Shop is a till.");
  assert.doesNotMatch(mapOf(root), /bad things|wipe\.py all/);
});

test("a command that deploys, publishes or drops data is not offered, however deep that lies", async () => {
  const scripts = (scripts) => ({ "package.json": { scripts: { test: "vitest", ...scripts } } });
  const cases = [
    scripts({ pretest: "prisma migrate reset" }),
    scripts({ test: "run-s step:* last", last: "vitest", "step:one": "npm publish" }),
    scripts({ test: 'concurrently "npm:side" vitest', side: "dropdb shop" }),
    { ...scripts({ test: "bash tools/first.sh && vitest" }), "tools/first.sh": "psql -c 'DROP TABLE orders'\n" },
    {
      ...scripts({ test: "turbo run check && vitest" }),
      "api/package.json": { scripts: { check: "wrangler deploy" } },
    },
    { Makefile: "WIPE = rake db:drop\ntest: fresh\n\tnpx vitest\nfresh:\n\t@$(WIPE)\n" },
    { Makefile: "test:\n\t$(MAKE) -C db again\n\tnpx vitest\n", "db/Makefile": "again:\n\tdocker compose down -v\n" },
    { justfile: "test: ship\n  npx vitest\nship:\n  git push\n" },
    {
      "Taskfile.yml":
        "tasks:\n  test:\n    deps: [first]\n    cmds: [npx vitest]\n  first:\n    cmds: [kubectl apply]\n",
    },
    { "mix.exs": 'defp aliases do\n  [\n    test: ["ecto.drop", "test"]\n  ]\nend\n' },
  ];
  const harm =
    /prisma migrate reset|npm publish|dropdb|DROP TABLE|wrangler deploy|rake db:drop|down -v|git push|kubectl|ecto\.drop/;
  for (const files of cases) {
    const common = { "a.test.js": jsTest, "test/a_test.exs": "use ExUnit.Case\n" };
    assert.equal(said(await mapped({ ...common, ...files }), "test"), undefined, JSON.stringify(files));
    const harmless = JSON.parse(JSON.stringify(files).replace(harm, "ls"));
    assert.match(said(await mapped({ ...common, ...harmless }), "test") ?? "", / test$/, JSON.stringify(harmless));
  }
});

test("tasks that are functions are offered, unless they need arguments or do harm", async () => {
  const go = { "go.mod": "module shop\n", "shop.go": "package shop\n", "shop_test.go": "package shop\n" };
  const python = { "pyproject.toml": '[project]\nname = "shop"\n', "shop.py": "a = 1\n", "test_shop.py": "a = 1\n" };
  const magefile = (ship) => `//go:build mage

package main

var Aliases = map[string]any{
\t"build": Make.Binary,
\t"test": Test.Unit,
}

type Make mg.Namespace
type Test mg.Namespace

func (Make) Binary(ctx context.Context) error {
\treturn finish()
}

func (Test) Only(name string) error {
\treturn sh.Run("go", "test", "-run", name)
}

func (Test) Unit() error {
\treturn sh.Run(
\t\t"go", "test", "./...",
\t)
}

func finish() error {
\treturn sh.Run("git", "${ship}")
}
`;
  const cases = [
    [{ ...go, "magefile.go": magefile("status") }, "mage build", "mage test"],
    [{ ...go, "magefiles/all.go": magefile("push") }, "go build ./...", "mage test"],
    [
      { ...python, "noxfile.py": '@nox.session\ndef tests(session):\n    session.run("pytest")\n' },
      "pip install -e .",
      "nox -s tests",
    ],
    [
      { ...python, "tasks.py": 'from invoke import task\n\n@task\ndef unit_test(c):\n    c.run("pytest")\n' },
      "pip install -e .",
      "invoke unit-test",
    ],
  ];
  for (const [files, ...expected] of cases) {
    const root = await mapped(files);
    assert.deepEqual([said(root, "build"), said(root, "test")], expected);
  }
});

test("a command that a guide warns against is not offered, unless the warning has a condition", async () => {
  const root = await mapped(library);
  const cases = [
    ["Plain `pytest` won't work here.", undefined, true],
    ["**Never** run\n`pytest` or `pnpm test` directly.", undefined, false],
    ["Do not run `pytest` without a database.", "uv run pytest", true],
    ["Don't use `pytest -x`. Do not forget `pnpm test`.", "uv run pytest", true],
  ];
  for (const [text, expected, testsWeb] of cases) {
    write(root, { "AGENTS.md": `# Rules\n\n${text}\n` });
    await patch({ root, files: ["AGENTS.md"] });
    assert.equal(said(root, "test a part"), expected && `${expected} FILE`, text);
    assert.equal(said(root, "test"), expected, text);
    assert.equal(said(root, "test", "web"), testsWeb ? "pnpm run test" : undefined, text);
    assert.deepEqual((await validate({ root })).discrepancies, []);
  }
});

test("what only serves the programs, the jobs or one client is not named for them", async () => {
  const type = (name, body = "") => `namespace Shop;\npublic class ${name} {${body}}\n`;
  const main = " static void Main() {} ";
  const controller = (name) => `from flask import Blueprint\n\n@app.route("/${name}")\ndef show():\n    pass\n`;
  const root = await mapped({
    ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`src/Core/Part${at}.cs`, type(`Part${at}`)])),
    ...Object.fromEntries(["carts", "orders", "users"].map((name) => [`api/${name}.py`, controller(name)])),
    "src/Desk/DeskApp.cs": type("DeskApp", main),
    "src/ShopInstaller/Program.cs": type("Program", main),
    "src/Core/Jobs/JobRepository.cs": type("JobRepository"),
    "src/Core/Jobs/MailJob.cs": type("MailJob"),
    "src/Core/Migration/001_start.cs": type("Start"),
    "src/Core/Clients/Post/Models/Reply.cs": type("Reply"),
    "cron/cron.go": "package cron\n\nfunc Schedule(when string, f func()) { c.AddFunc(when, f) }\n",
    "stock/count.go": 'package stock\n\nfunc Start() { cron.Schedule("@daily", count) }\n',
  });
  assert.equal(said(root, "entry points"), "src/Desk/DeskApp.cs");
  assert.equal(said(root, "jobs"), "src/Core/Jobs/MailJob.cs (1 job), stock/count.go (1 job)");
  assert.equal(said(root, "data is defined in"), "src/Core/Migration/ (1 migration)");
  assert.doesNotMatch(mapOf(root), /change routing/);
});

test("CI says where and how tests run, without its values, and only where the tree bears it out", async () => {
  const root = await mapped({
    "Cargo.toml": '[workspace]\nmembers = ["core"]\n',
    "core/Cargo.toml": '[package]\nname = "shop-core"\n',
    "core/src/lib.rs": "pub fn total() {}\n",
    "README.md": "# Shop\n\n```sh\ncargo test --features mine\nnpm test\nmake test\n```\n",
    ".github/workflows/ci.yml": workflow(
      "run: PASSWORD=tulips cargo test --features full --jobs ${{ matrix.jobs }} --token tulips\n        working-directory: core",
      "run: cd gone && cargo test --all-features",
    ),
  });
  assert.equal(said(root, "test"), "cargo test --workspace");
  assert.equal(said(root, "test", "core"), "cargo test --features full");
  assert.match(mapOf(root), /test: cd core && cargo test --features full$/m);
  assert.doesNotMatch(mapOf(root) + mapOf(root, "core"), /tulips|mine|all-features/);

  write(root, { ".github/workflows/ci.yml": workflow("run: cargo test -p shop-core --all-features") });
  await patch({ root, files: [".github/workflows/ci.yml"] });
  assert.equal(said(root, "test", "core"), "cargo test --all-features");
  assert.deepEqual((await validate({ root })).discrepancies, []);
});

test("a placeholder script, a script that only lints and a folder that needs quoting give no command", async () => {
  const part = {
    "package.json": { scripts: { test: "vitest" } },
    "a.js": "export function a() {}\n",
    "a.test.js": jsTest,
  };
  const cases = [
    { "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } }, "a.test.js": jsTest },
    { "package.json": { scripts: { test: "eslint ." } }, "a.js": "export function a() {}\n" },
    Object.fromEntries(Object.entries(part).map(([name, text]) => [`my $(app)/${name}`, text])),
  ];
  for (const files of cases) assert.doesNotMatch(mapOf(await mapped(files)), /test: /);
});

test("a role comes from what the files do, and is never a sponsor's slogan or a bare title", async () => {
  const handler = (name) =>
    `import express from "express";\nconst router = express.Router();\nrouter.get("/${name}", list);\nrouter.post("/${name}", add);\n`;
  const root = await mapped({
    "README.md":
      '<sup>Special thanks to:</sup>\n\n<a href="https://example.com">\n<div></div>\n<b>Brisk, the fastest editor around</b>\n</a>\n\n# Shop\n\nA shop for second-hand bicycles.\n',
    "api/carts.js": handler("carts"),
    "api/orders.js": handler("orders"),
    "docs/index.md": "# Home\n",
    "ui/README.md": "# ShopUi\n",
    "ui/Button.tsx":
      '/* global File Promise */\nimport React from "react";\nexport type Props = {};\nfunction Button() {}\nexport default observer(Button);\n',
  });
  const role = (directory) => section(mapOf(root, directory), "role")[0];
  assert.deepEqual([".", "api", "docs", "ui"].map(role), [
    "A shop for second-hand bicycles.",
    "4 HTTP routes for carts and orders.",
    "Docs.",
    "1 React component.",
  ]);
  assert.doesNotMatch(mapOf(root, "ui"), /Defines|global|const:default/);
});

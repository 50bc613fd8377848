// What maps say, with no model: purposes, roles, arch lines and hints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { indexOf, mapOf, mappedFolder as mapped, section } from "./support.mjs";

/** Compares the lines of a map's section that start with `start`, without their symbols and deps. */
function check(root, directory, name, start, expected) {
  const lines = section(mapOf(root, directory), name).map((line) => line.split(" | ")[0].replace(/^- /, ""));
  assert.deepEqual(
    lines.filter((line) => line.startsWith(start)),
    expected,
  );
}

const code = (name, lines = 30) => `export function ${name}() {\n${"  work();\n".repeat(lines)}}\n`;

test("a purpose is never a reminder, code, a link, a byline or the name again", async () => {
  const root = await mapped({
    "a/Cart.java": "/**\n * 购物车管理\n * Created by someone on 2018/4/26.\n */\npublic class Cart {}\n",
    "a/Order.java": "public class Order {}\n",
    "a/code.ts": "/*\nexport function old(value) {\n  return value;\n}\n*/\n\nexport function fresh() {}\n",
    "a/link.js": "// source: https://example.com/a\n\nexport function copied() {}\n",
    "a/todo.py": '"""TODO: split this up\nonce the parser has landed.\n\nReads the price list.\n"""\n',
    "a/wordy.py": '"""This module provides exchange rates."""\n',
  });
  check(root, "a", "files", "", [
    "Cart.java — 购物车管理",
    "Order.java",
    "code.ts — Defines fresh.",
    "link.js — Defines copied.",
    "todo.py — Reads the price list.",
    "wordy.py — Provides exchange rates.",
  ]);
});

test("a role skips preambles and placeholders, and looks into src", async () => {
  const root = await mapped({
    "README.md": "# 商城\n\n## 友情提示\n\n请先阅读下面的安装说明文档。\n\n## 项目介绍\n\n一套完整的电商系统。\n",
    "deploy/README.md": "This directory contains the scripts that deploy the shop.\n",
    "mobile/pubspec.yaml": "name: shop\ndescription: The shop on a phone\n",
    "shop-admin/pom.xml": "<project><description>shop-admin project for shop</description></project>",
    "shop-admin/src/main/java/org/shop/admin/orders/A.java": "class A {}\n",
    "shop-admin/src/main/java/org/shop/admin/users/B.java": "class B {}\n",
  });
  check(root, ".", "role", "", ["一套完整的电商系统。"]);
  check(root, "deploy", "role", "", ["The scripts that deploy the shop."]);
  check(root, "mobile", "role", "", ["The shop on a phone"]);
  check(root, "shop-admin", "role", "", ["src/…/admin/: Holds orders/ and users/."]);
});

test("wrappers and helper scripts are not entry points", async () => {
  const root = await mapped({
    gradlew: "#!/bin/sh\ndie() { exit 1; }\n",
    "build.gradle": "",
    "release.sh": "#!/bin/sh\nusage() { exit 1; }\n",
    "app/build.gradle": "",
    "app/Shop.java": "public class Shop { public static void main(String[] args) {} }\n",
    "app/Cart.java": "public class Cart {}\n",
  });
  check(root, ".", "arch", "entry", ["entry points: app/Shop.java"]);
  check(root, ".", "symbols", "", ["-"]);
  check(root, "app", "arch", "build", ["build: ../gradlew build"]);
});

test("a script is no entry point for holding the letters of main or server", async () => {
  const script = 'def run():\n    pass\n\nif __name__ == "__main__":\n    run()\n';
  const root = await mapped({ "lib/maintenance.py": script, "lib/observer.py": script, "lib/webserver.py": script });
  check(root, ".", "arch", "entry", ["entry points: lib/webserver.py"]);
});

test("commands fit the project", async () => {
  const cases = [
    [
      { Gemfile: "", ".rspec": "", "spec/cart_spec.rb": "RSpec.describe Cart do\nend\n" },
      "build: bundle install",
      "test: bundle exec rspec",
    ],
    [{ "Shop.sln": "", "tests/CartTests.cs": "" }, "build: dotnet build", "test: dotnet test"],
    [
      { "pubspec.yaml": "dependencies:\n  flutter:\n", "test/a_test.dart": "" },
      "build: flutter pub get",
      "test: flutter test",
    ],
    [
      { "CMakeLists.txt": "project(shop)\nenable_testing()\n", "tests/cart_test.c": "" },
      "build: cmake -B build && cmake --build build",
      "test: ctest --test-dir build",
    ],
    [
      { "package.json": { scripts: { lint: "x", "test:ci": "x", "test:unit": "x" } }, "a.test.js": "" },
      "test: npm run test:unit",
      "scripts: npm run lint",
    ],
  ];
  for (const [files, ...expected] of cases) {
    const lines = section(mapOf(await mapped(files)), "arch").map((line) => line.slice(2));
    assert.deepEqual(
      lines.filter((line) => /^(build|test|scripts):/.test(line)),
      expected,
    );
  }
});

test("a terse name gets help from its role or its parent", async () => {
  const root = await mapped({
    "cmd/pr/list.ts": code("list"),
    "cmd/repo/README.md": "Creates and clones repositories.\n",
    "cmd/repo/clone.ts": code("clone"),
    "jsx/dom/render.ts": code("render"),
  });
  const tasks = section(mapOf(root), "workflows").map((line) => line.split(" -> ")[0]);
  assert.deepEqual(tasks, [
    "- change dom in jsx",
    "- change repo (Creates and clones repositories)",
    "- change the pr command",
  ]);
});

test("long paths and other scripts stay within the budgets", async () => {
  const deep = Array.from({ length: 6 }, (_, level) => `很长的目录名称${level}-with-a-long-tail`).join("/");
  const files = {};
  for (let area = 0; area < 40; area++) {
    files[`${deep}/area${area}/README.md`] = `${"这个模块负责处理订单".repeat(15)}。\n`;
    files[`${deep}/area${area}/part.ts`] = code(`part${area}`);
    files[`file${area}.ts`] = `/** ${"説明".repeat(70)} */\n\n${code(`top${area}`, 1)}`;
  }
  const root = await mapped(files);
  const index = indexOf(root).replace(/## children\n.*?## files/s, "");
  assert.ok(Buffer.byteLength(index + mapOf(root)) <= 2500 * 4);
  assert.ok(Buffer.byteLength(mapOf(root, deep)) <= 4000 * 4);
  assert.ok(section(mapOf(root), "arch").length >= 3);
});

// The parser process: no file and no death of a child may harm the host or leave a wrong answer.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { init, outline, reinit, retrieve } from "../index.js";
import { BINARY, EXECUTABLE, executablePath } from "../lib/addon.js";
import {
  artifacts,
  bin,
  cli,
  copyPackage,
  folder,
  manyFiles,
  mapOf,
  notOnWindows,
  reasons,
  scratch,
  seeded,
  shop,
  until,
  write,
} from "./support.mjs";

const onLinux = { skip: process.platform !== "linux" && "processes are found through /proc" };
const good = { "lib/good.py": "def good(): pass\n" };
/** tree-sitter goes through all of these for each, which takes little memory and few steps. */
const endless = "- -\n".repeat(100_000);

/** The text of a file under /proc, which is empty once its process is gone. */
function proc(path) {
  try {
    return fs.readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

const isParser = (pid) => proc(`${pid}/cmdline`).includes("--parser-process");
const parsersOf = (pid) =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => proc(`${pid}/task/${task}/children`).split(" "))
    .filter((child) => child && isParser(child))
    .map(Number);

/** The first parser of `pid` that has used a third of a second. */
async function busyParserOf(pid) {
  const find = () => parsersOf(pid).find((child) => proc(`${child}/stat`).split(" ")[13] > 30);
  await until(find);
  return find();
}

/** Whether the signal was sent. */
function kill(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

test("a file past a limit is listed, searched and remembered, and the others are parsed", async () => {
  const root = folder({
    ...good,
    "deep.ts": `// walrus\nx = ${"[\n".repeat(1_000_000)}`,
    "greedy.ts": `x = ${"f<typeof import(a,{b:".repeat(30)}1${"})".repeat(30)}`,
    "Slow.java": endless,
  });
  const listed = {
    "deep.ts": "not parsed: it is nested too deeply, or crashes the parser",
    "greedy.ts": "not parsed: it takes too much memory",
    "Slow.java": "not parsed: it takes too long",
  };
  assert.deepEqual(reasons(await init({ root })), listed);
  assert.match(mapOf(root, "lib"), /function:good/);
  assert.equal((await retrieve({ root, query: "walrus" })).files[0].path, "deep.ts");
  assert.ok(process.resourceUsage().maxRSS < 400 << 10, "the host paid for a parse");

  const withoutParser = installed();
  fs.rmSync(withoutParser.executable);
  assert.deepEqual(reasons(withoutParser.init(root)), listed);
});

test("init and status say when much of the code is in a language that is not parsed", async () => {
  const root = folder({ "a.py": "a = 1\n".repeat(28), "b.nim": "let b = 1\n".repeat(70), "c.pl": "1;\n2;\n" });
  assert.deepEqual((await init({ root })).unparsed, [{ language: "Nim", files: 1, percent: 70 }]);
  assert.match(cli(["status"], { cwd: root }).stdout, /^Not parsed: Nim, 70% of the code \(1 file\)\./m);
});

test("valid code is parsed, however deep or large", async () => {
  const methods = Array.from({ length: 25_000 }, (_, n) => `  int m${n}(int a) { return f(a, ${n}) + g(a); }\n`);
  const root = folder({
    "deep.ts": `export const deep = ${"[\n".repeat(5000)}${"]".repeat(5000)};\n`,
    "Large.java": `class Large {\n${methods.join("")}}\n`,
  });
  assert.equal((await outline({ root, file: "deep.ts" })).symbols[0].name, "deep");
  assert.equal((await outline({ root, file: "Large.java" })).symbols[0].members.length, methods.length);
});

test("extreme nesting in any language neither kills nor stops the run", async () => {
  const shapes = {
    brackets: `x = ${"(\n".repeat(100_000)}1${")\n".repeat(100_000)}`,
    generics: `x = ${"f<\n".repeat(1000)}`,
    sum: `x = (${"1 +\n".repeat(100_000)}1)\n`,
    chain: `a\n${`${".b()".repeat(100)}\\\n`.repeat(500)}`,
  };
  const files = "ts tsx js py go rs java kt c cpp cs rb php swift sh json md"
    .split(" ")
    .flatMap((extension) =>
      Object.entries(shapes).map(([name, text]) => [
        `${name}.${extension}`,
        extension === "php" ? `<?php ${text}` : text,
      ]),
    );
  const nested = (open, close) => `${open.repeat(100_000)}${close.repeat(100_000)}`;
  const manifests = {
    "Cargo.toml": `a = ${nested("[", "]")}`,
    "package.json": { name: "a", files: [nested("{", "}")] },
  };
  const root = folder({ ...Object.fromEntries(files), ...manifests, ...good, ".gitignore": nested("{", "}") });
  const result = await init({ root });
  assert.equal(result.files, files.length + 4);
  assert.doesNotMatch(JSON.stringify(result.skipped), /fault/);
  assert.match(mapOf(root, "lib"), /function:good/);
});

test("children that are killed at random leave no wrong answer", onLinux, async (t) => {
  const functions = (n) => Array.from({ length: 200 }, (_, k) => `def f${n}_${k}(a):\n    return g(a)\n`).join("");
  const files = manyFiles(60, (n) => [`p${n % 6}/m${n}.py`, functions(n)]);
  const root = folder({ ...shop, ...files });
  await init({ root });
  const expected = artifacts(root);

  const [random, killed] = [seeded(1), new Set()];
  const pick = (list) => list[Math.floor(random() * list.length)];
  const killer = (async () => {
    while (killed.size < 100 && !t.signal.aborted) {
      await setTimeout(random() * 30);
      const child = pick(parsersOf(process.pid));
      if (child && kill(child, pick(["SIGKILL", "SIGTERM", "SIGSEGV", "SIGABRT"]))) killed.add(child);
    }
  })();
  while (killed.size < 100) {
    const { skipped, written } = await reinit({ root });
    assert.deepEqual([skipped, written], [[], []]);
  }
  await killer;
  assert.equal(cli(["validate", "-C", root]).status, 0);
  assert.deepEqual(artifacts(root), expected);
});

test("an abort ends the child, and blames no file", onLinux, async () => {
  const [root, controller] = [folder({ "Slow.java": endless }), new AbortController()];
  const running = init({ root, signal: controller.signal });
  const child = await busyParserOf(process.pid);
  controller.abort();
  await assert.rejects(running, { code: "ABORTED" });
  assert.ok(!isParser(child));

  const withoutParser = installed();
  fs.rmSync(withoutParser.executable);
  assert.equal(withoutParser.init(root).code, "PARSER", "the file is still to be parsed");
});

test("no child outlives a host that is killed, whether it is busy or idle", onLinux, async () => {
  const root = folder({ ...good, "Slow.java": endless });
  const host = spawn(executablePath(), ["init", "-C", root], { env: { ...process.env, RAYON_NUM_THREADS: "2" } });
  const busy = await busyParserOf(host.pid);
  const children = parsersOf(host.pid);
  host.kill("SIGKILL");
  await once(host, "exit");
  let ticks = 0;
  await until(() => {
    ticks = Number(proc(`${busy}/stat`).split(" ")[13] ?? ticks);
    return !children.some(isParser);
  });
  assert.ok(ticks < 300, "it ran on until its own limit");
});

test("the `bin` stub becomes the executable", onLinux, async () => {
  const server = spawn(process.execPath, [bin, "mcp", "-C", folder(good)]);
  await until(() => proc(`${server.pid}/cmdline`).startsWith(executablePath()));
  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [null, "SIGTERM"]);
});

/** A copy of the package, whose executable a test may damage. */
function installed() {
  const home = copyPackage(scratch(), ["package.json", "index.js", "bin", "lib", BINARY]);
  fs.copyFileSync(executablePath(), join(home, EXECUTABLE));
  const node = (...args) => spawnSync(process.execPath, args, { cwd: home, encoding: "utf8" });
  const script = `require("./index.js").init({ root: process.argv[1] })
    .catch(({ code, message }) => ({ code, message }))
    .then((result) => console.log(JSON.stringify(result)))`;
  return {
    home,
    executable: join(home, EXECUTABLE),
    init: (root) => JSON.parse(node("-e", script, root).stdout),
    cli: (root) => node("bin/project-map.js", "init", "-C", root),
  };
}

describe("the executable", notOnWindows("the stand-ins are shell scripts"), () => {
  test("gets back its executable bit", () => {
    const copy = installed();
    fs.chmodSync(copy.executable, 0o644);
    assert.equal(copy.init(folder(good)).files, 1);
    fs.chmodSync(copy.executable, 0o644);
    assert.equal(copy.cli(folder(good)).status, 0);
  });

  test("is named when it is missing or broken, and nothing is cached meanwhile", async () => {
    const [copy, root] = [installed(), folder(good)];
    const check = (problem) => {
      const { code, message } = copy.init(root);
      assert.equal(code, "PARSER");
      assert.match(message, problem);
      assert.ok(message.includes(copy.executable));
    };
    const checkBoth = () => {
      // macOS may first hand a damaged file to the shell.
      check(/(cannot be started|as it started).*Install pi-project-map again/);
      const { status, stderr } = copy.cli(root);
      assert.equal(status, 2);
      assert.match(stderr, /could not run .*project-map: .*Install pi-project-map again/s);
    };
    fs.rmSync(copy.executable);
    checkBoth();
    write(copy.home, { [EXECUTABLE]: "\0damaged" });
    checkBoth();
    write(copy.home, { [EXECUTABLE]: "#!/bin/sh\nexit 93\n" });
    check(/exit status: 93, as it started/);
    write(copy.home, { [EXECUTABLE]: "#!/bin/sh\necho project-map parser 0000000000000000\n" });
    check(/another build.*restart/);

    assert.deepEqual((await init({ root })).skipped, []);
    assert.match(mapOf(root, "lib"), /function:good/);
  });
});

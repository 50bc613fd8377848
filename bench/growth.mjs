#!/usr/bin/env node
// @ts-check
// Grows one thing at a time tenfold, on generated projects, and prints what that costs in time and memory.
// Then makes many calls in one process, and prints what the process holds before and after.

import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as api from "../index.js";
import { timeCommand } from "./lib/measure.mjs";

const CLI = fileURLToPath(new URL("../bin/project-map.js", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "project-map-growth-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.env.PI_MAP_CACHE_DIR = join(scratch, "cache");

/** @type {<T>(count: number, make: (n: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** @type {(n: number, functions?: number) => string} */
const source = (n, functions = 10) =>
  `from m${n >> 1} import handle_${n >> 1}_0\n` +
  times(
    functions,
    (i) => `def handle_${n}_${i}(order):\n    """Ships order ${i}."""\n    return check_${i}(order)\n`,
  ).join("");

/** @type {(files: string[][]) => string} */
function project(files) {
  const root = mkdtempSync(join(scratch, "p-"));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** @type {(commits: number) => string} */
function projectWithHistory(commits) {
  const root = project([]);
  /** @param {string} text */
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commit = (/** @type {number} */ n) =>
    `commit refs/heads/main\ncommitter bench <bench@example.com> ${1e9 + n} +0000\n${data(`Ship order ${n}`)}` +
    `M 100644 inline m${n % 50}.py\n${data(source(n))}`;
  execFileSync("git", ["init", "--quiet", "-b", "main"], { cwd: root });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: times(commits, commit).join("") });
  execFileSync("git", ["checkout", "--quiet", "main"], { cwd: root });
  return root;
}

const plain = (/** @type {number} */ count) =>
  project(times(count, (n) => [`p${n % 7}/d${n >> 4}/m${n}.py`, source(n)]));

/** A project whose files are all committed, and then `revised`. @type {(files: string[][], revised: string[][]) => string} */
function revisedProject(files, revised) {
  const root = project(files);
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...identity, "commit", "-qm", "Start"],
  ]) {
    execFileSync("git", args, { cwd: root });
  }
  for (const [path, text] of revised) writeFileSync(join(root, path), text);
  return root;
}

const hub = ["hub.py", "class Hub:\n    def ship(self): pass\n"];
const user = (/** @type {number} */ n) => `def use_${n}(hub: Hub):\n    hub.ship()\n`;
const heir = (/** @type {number} */ n) =>
  `class Hub${n + 1}(Hub${n || ""}):\n    def ship(self): super().ship()\n    def go(self): self.ship()\n`;
const importing = "from hub import Hub\n";
const ship = ["impact", "Hub.ship"];

/** @type {[string, number, (size: number) => {root: string, query?: string[]}][]} */
const DIMENSIONS = [
  ["files", 3000, (size) => ({ root: plain(size) })],
  ["files in one directory", 3000, (size) => ({ root: project(times(size, (n) => [`m${n}.py`, source(n)])) })],
  ["depth", 90, (size) => ({ root: project(times(size, (n) => [`${"d/".repeat(n)}m${n}.py`, source(n)])) })],
  ["functions in one file", 4000, (size) => ({ root: project([["m.py", source(1, size)]]) })],
  ["commits", 2000, (size) => ({ root: projectWithHistory(size) })],
  [
    "words in the query",
    1000,
    (size) => ({ root: plain(1000), query: ["context", times(size, (n) => `handle_${n}`).join(" ")] }),
  ],
  [
    "files that use one name",
    1000,
    (size) => ({ root: project([hub, ...times(size, (n) => [`u${n}.py`, importing + user(n)])]), query: ship }),
  ],
  [
    "uses in one file",
    3000,
    (size) => ({ root: project([hub, ["u.py", importing + times(size, user).join("")]]), query: ship }),
  ],
  [
    "uses in one function",
    3000,
    (size) => ({
      root: project([hub, ["u.py", importing + user(0) + "    done = hub.ship()\n".repeat(size)]]),
      query: ship,
    }),
  ],
  [
    "depth of inheritance",
    300,
    (size) => ({ root: project([hub, ["u.py", importing + times(size, heir).join("")]]), query: ship }),
  ],
  [
    "renamed functions in a diff",
    200,
    (size) => {
      const files = times(size, (n) => [`m${n}.py`, source(n)]);
      const renamed = files.map(([path, text]) => [path, text.replace("def handle_", "def carry_")]);
      return { root: revisedProject(files, renamed), query: ["impact", "--diff"] };
    },
  ],
];

console.log("| grown | sizes | init ms | init MB | first query ms | query MB |\n|---|---|---|---|---|---|");
for (const [name, size, make] of DIMENSIONS) {
  const runs = [size, size * 10].map((grown) => {
    const { root, query = ["context", "ship an order"] } = make(grown);
    return [["init"], query].map((args) => timeCommand([process.execPath, CLI, ...args], root));
  });
  /** @type {(operation: number, figure: "ms" | "peakMb") => string} */
  const cell = (operation, figure) => {
    const [small, large] = runs.map((run) => run[operation][figure] ?? NaN);
    return `${small.toFixed(0)} → ${large.toFixed(0)} (×${(large / small).toFixed(1)})`;
  };
  const cells = [cell(0, "ms"), cell(0, "peakMb"), cell(1, "ms"), cell(1, "peakMb")];
  console.log(`| ${name} | ${size} → ${size * 10} | ${cells.join(" | ")} |`);
}

const root = plain(50);
const file = "p1/d0/m1.py";
/** @type {((n: number) => Promise<unknown>)[]} */
const CALLS = [
  () => api.retrieve({ root, query: "ship an order" }),
  (n) => {
    writeFileSync(join(root, file), source(1));
    appendFileSync(join(root, file), `def added_${n}(): pass\n`);
    return api.patch({ root, files: [file] });
  },
  () => api.validate({ root }),
  () => api.impact({ root, target: "handle_1_0" }),
  () => api.buildInjectionPayload({ root }),
  () => api.outline({ root, file: "absent.py" }).catch(() => {}),
];
await api.init({ root });
console.log("\n| calls | resident MB | threads | file handles |\n|---|---|---|---|");
for (let call = 1; call <= 11_000; call++) {
  await CALLS[call % CALLS.length](call);
  if (call % 5000 !== 1000) continue;
  await new Promise((resolve) => setTimeout(resolve, 100));
  // These two counts need Linux.
  const [threads, handles] = ["task", "fd"].map((list) => readdirSync(`/proc/self/${list}`).length);
  console.log(`| ${call} | ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} | ${threads} | ${handles} |`);
}

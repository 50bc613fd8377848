// Hosts, streams and file systems that behave in unusual ways.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { impact, init, outline, patch, validate } from "../index.js";
import { bin, cli, exists, folder, mapOf, mapPath, packageRoot, repository } from "./support.mjs";

test("a worker that ends in a model call does not hold up the next run", async () => {
  const root = folder({ "a.py": "def f(): pass\n" });
  const code = `const { parentPort, workerData: { packageRoot, root } } = require("node:worker_threads");
    require(packageRoot).init({ root, llm: () => new Promise(() => parentPort.postMessage("asked")) });`;
  const worker = new Worker(code, { eval: true, workerData: { packageRoot, root } });
  await once(worker, "message");
  await worker.terminate();
  const llm = ({ items }) => items.map((item) => `${item}: Does a useful thing`).join("\n");
  await init({ root, llm, signal: AbortSignal.timeout(30_000) });
  assert.match(mapOf(root), /Does a useful thing/);
});

test("a slow reader gets all of the output, though a preload made the pipe non-blocking", async () => {
  const source = Array.from({ length: 6000 }, (_, at) => `def f${at}(): pass\n`).join("");
  const root = folder({ "a.py": source, "preload.cjs": "process.stdout;" });
  const args = ["-r", join(root, "preload.cjs"), bin, "outline", "a.py", "--json"];
  const child = spawn(process.execPath, args, { cwd: root });
  await once(child.stdout, "readable");
  await pause(300);
  assert.equal(JSON.parse(Buffer.concat(await child.stdout.toArray())).symbols.length, 6000);
});

test("output that cannot be written is an error", { skip: !fs.existsSync("/dev/full") }, () => {
  const stdio = ["ignore", fs.openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = cli(["outline", "a.py"], { cwd: folder({ "a.py": "" }), stdio });
  assert.equal(status, 2);
  assert.match(stderr, /standard output/);
});

test("a name that is stored decomposed answers to its composed spelling", async () => {
  const [composed, stored] = ["NFC", "NFD"].map((form) => "café/menú.ts".normalize(form));
  const root = folder({
    [stored]: "export const dish = 1;\n",
    "a.ts": `import { dish } from "./${composed.slice(0, -3)}";\n`,
  });
  assert.equal((await outline({ root, file: composed })).file, stored);
  assert.deepEqual((await impact({ root, target: composed })).dependents, [{ path: "a.ts", depth: 1 }]);
});

test("a rename that changes only letter case moves the pair", async () => {
  const root = repository({ "a.py": "", "Shop/Cart.py": "" });
  await init({ root });
  fs.renameSync(join(root, "Shop"), join(root, "shop"));
  await patch({ root, files: ["shop"] });
  assert.ok(exists(root, mapPath("shop")) && !fs.readdirSync(join(root, ".pi-map")).includes("Shop"));
  assert.deepEqual((await validate({ root })).discrepancies, []);
});

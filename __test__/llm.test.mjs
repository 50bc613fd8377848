import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { clean, init, patch, reinit, status, validate } from "../index.js";
import { answer, modules, recorder, serve } from "./llm-support.mjs";
import {
  SUMMARIES,
  exists,
  folder,
  indexOf,
  mapOf,
  mapPath,
  onNewMachine,
  read,
  scratch,
  section as sectionLines,
  startCli,
  write,
} from "./support.mjs";

const section = (text, name) => sectionLines(text, name).join("\n");

/** A project of three files that a model has summarized. */
async function summarized() {
  const { dir, files } = modules(3);
  const root = folder(files);
  await init({ root, llm: recorder() });
  return { root, dir, files, file: `${dir}/m0.ts`, map: () => mapOf(root, dir) };
}

/** The ids that `operation` asks a model about. */
async function asked(operation, options) {
  const llm = recorder();
  await operation({ ...options, llm });
  return llm.asked();
}

const cli = (root, { model, baseUrl }, ...args) =>
  startCli(["-C", root, "init", "--model", model, ...args], { PI_MAP_BASE_URL: baseUrl });

test("structure comes first, then summaries with progress, the most used code first", async () => {
  const { dir, files } = modules(60);
  const user = "import { hub } from '../zcore/hub'\nexport const use = () => hub()\n";
  const root = folder({
    ...files,
    [`${dir}/a.ts`]: user,
    [`${dir}/b.ts`]: user,
    "zcore/hub.ts": "export function hub() {}\n",
  });
  const steps = [];
  const llm = recorder(({ items }) => (exists(root, mapPath("zcore")) ? answer(items) : ""));
  const { usage } = await init({ root, llm, onProgress: (step) => steps.push(step) });
  assert.deepEqual(llm.calls[0].items.slice(0, 1), ["zcore/hub.ts"]);
  assert.deepEqual(llm.calls.at(-1).items, [`${dir}/`, "./"]);
  assert.deepEqual([usage.calls, usage.summarized, usage.owed], [3, 66, 0]);
  assert.deepEqual(
    steps.findLast((step) => step.phase === "summarize"),
    { phase: "summarize", done: 66, total: 66 },
  );
  assert.equal(section(indexOf(root, "zcore"), "role"), "Model text for zcore");
});

test("every field reaches the map, and inventions do not", async () => {
  const root = folder({
    "shop/cart.ts": "import './price'\nexport class Cart {}\nexport function total() {}\n",
    "shop/price.ts": "export function price() {}\n",
    "shop/tax.nim": "import rates\nproc tax() = discard\n",
  });
  const reply = [
    "1. **shop/cart.ts**: Holds baskets, unlike lib/ghost.ts | concepts: checkout | deps: left-pad",
    "- `shop/tax.nim`: Adds tax | deps: rates, phantom, rates",
    "shop: Sells things | arch: Carts call prices | symbols: total, Ghost | workflows: change prices -> price.ts, ghost.ts; haunt -> ghost.ts",
    "shop/ghost.ts: Not a file",
  ];
  await init({ root, llm: async ({ items }) => `${reply.join("\n")}\n${answer(items)}` });
  const map = mapOf(root, "shop");
  assert.equal(section(map, "role"), "Sells things");
  assert.match(map, /^- cart\.ts — Holds baskets, unlike \| class:Cart; function:total\(\) \| deps: \.\/price$/m);
  assert.match(map, /^- tax\.nim — Adds tax \| deps: rates$/m);
  assert.match(section(map, "arch"), /Carts call prices/);
  assert.match(section(map, "tags"), /checkout/);
  assert.match(section(map, "symbols"), /^\W*total/);
  assert.match(section(map, "workflows"), /change prices -> read: shop\/price\.ts$/m);
  assert.doesNotMatch(map + read(root, SUMMARIES), /ghost|phantom|left-pad|haunt/i);
});

test("secrets, values, and files that are not ours or are too large are never sent", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const root = folder({
    "keep/app.ts": `/** Uses ${token} to sign in. */\nexport const PIN = 'HIDDEN'\nexport function go(a = 'HIDDEN') { HIDDEN() }\n`,
    "keep/app.lua": `-- ${token}\nlocal pin = "HIDDEN"\n`,
    "keep/settings.yaml": "# HIDDEN comment.\nhost: HIDDEN\n",
    "keep/people.txt": "HIDDEN,1\nHIDDEN,2\n",
    "keep/.env": "HIDDEN=1\n",
    "keep/HIDDEN.ts": "// @generated\nexport const HIDDEN = 1\n",
    "keep/big.ts": `export function HIDDEN() {}\n${"// padding\n".repeat(50_000)}`,
    "keep/blob.lua": "HIDDEN\0",
    "vendor/lib.ts": "export function HIDDEN() {}\n",
  });
  const llm = recorder();
  await init({ root, llm });
  assert.deepEqual(llm.asked(), ["./", "keep/", "keep/app.lua", "keep/app.ts", "keep/settings.yaml"]);
  assert.doesNotMatch(JSON.stringify(llm.calls), /HIDDEN|ghp_|\.env/);
});

test("a key in the environment, or a model in the project file, turns nothing on", async (t) => {
  const { calls, options } = await serve(t, "openai");
  const root = folder({ ...modules(1).files, ".pi-project-map.json": JSON.stringify(options) });
  const variables = ["PI_MAP_BASE_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"];
  for (const name of variables) process.env[name] = options.baseUrl;
  t.after(() => variables.forEach((name) => delete process.env[name]));
  await init({ root });
  assert.deepEqual([calls.length, existsSync(join(root, SUMMARIES))], [0, false]);
});

test("a rerun and a body-only edit cost nothing; a new file costs itself and its folder", async () => {
  const { root, dir, file } = await summarized();
  assert.deepEqual(await asked(reinit, { root }), []);
  write(root, {
    [file]: "\nimport { log } from 'log'\nexport function work0(input: string) {\n  log()\n  throw new Oops()\n}\n",
  });
  assert.deepEqual(await asked(patch, { root, files: [file] }), []);
  write(root, { [`${dir}/new.ts`]: "export function fresh() {}\n" });
  assert.deepEqual(await asked(patch, { root, files: [`${dir}/new.ts`] }), [`${dir}/`, `${dir}/new.ts`]);
});

test("without a model a changed outline is dirty, until a model or --fix clears it", async () => {
  const { root, file, map } = await summarized();
  for (const operation of [init, reinit, patch]) {
    write(root, { [file]: `export function ${operation.name}Renamed() {}\n` });
    await operation({ root, ...(operation === patch && { files: [file] }) });
    assert.match(map(), /m0\.ts — Model text/);
    assert.match(section(map(), "dirty"), /m0\.ts/);
  }
  assert.equal((await status({ root })).owed, 1);
  assert.deepEqual(await asked(init, { root }), [file]);
  assert.equal(section(map(), "dirty"), "-");

  write(root, { [file]: "/** Derived again. */\nexport function m0() {}\n" });
  await validate({ root, fix: true });
  assert.match(map(), /m0\.ts — Derived again\./);
  assert.deepEqual([section(map(), "dirty"), (await validate({ root })).ok], ["-", true]);

  write(root, { [file.replace("m0", "m1")]: "export function other() {}\n" });
  assert.ok((await asked(validate, { root, fix: true })).includes(file.replace("m0", "m1")));
  assert.equal((await validate({ root })).ok, true);
});

test("switching back to a branch costs nothing, and needs no model", async () => {
  const { root, dir, files, file, map } = await summarized();
  const before = map();
  const other = { [file]: "export function other() {}\n", [`${dir}/extra.ts`]: "export function extra() {}\n" };
  await init({
    root: write(root, other),
    llm: recorder(({ items }) => items.map((id) => `${id}: Other branch`).join("\n")),
  });
  rmSync(join(write(root, files), dir, "extra.ts"));
  await init({ root });
  assert.equal(section(map(), "files") + section(map(), "dirty"), `${section(before, "files")}-`);
  assert.deepEqual(await asked(init, { root }), []);
  assert.equal(map(), before);
  assert.deepEqual(await asked(init, { root: write(root, other) }), []);
});

test("a second worktree costs nothing, but a stranger with the same names gets its own text", async () => {
  const { root, files } = await summarized();
  const worktree = folder(files);
  const { usage } = await init({ root: worktree, llm: recorder() });
  assert.deepEqual([usage.calls, usage.reused], [0, 5]);
  assert.equal(read(worktree, SUMMARIES), read(root, SUMMARIES));
  const stranger = folder(Object.fromEntries(Object.keys(files).map((path) => [path, "export class Else {}\n"])));
  assert.equal((await asked(init, { root: stranger })).length, 5);
});

test("a clone with committed maps and no cache keeps the text and pays nothing", async (t) => {
  const { root, dir, map } = await summarized();
  const clone = scratch();
  cpSync(root, clone, { recursive: true });
  onNewMachine(t);
  assert.deepEqual((await init({ root: clone })).written, []);
  assert.deepEqual(await asked(init, { root: clone }), []);
  assert.equal(mapOf(clone, dir), map());
});

test("a killed run has lost no reply", async (t) => {
  const root = folder(modules(110).files);
  const { calls, options } = await serve(t, "ollama", (_, number) =>
    number > 1 ? (child.kill("SIGKILL"), "hang") : undefined,
  );
  const { child, done } = cli(root, options);
  await done;
  assert.equal((await asked(init, { root })).length, 112 - calls[0].items.length);
});

test("runs at the same time pay once and lose no line", async () => {
  const { files } = modules(100);
  const roots = [folder(files), folder(files)];
  const llm = recorder(({ items }) => new Promise((reply) => setTimeout(reply, 50, answer(items))));
  await Promise.all([...roots, roots[0]].map((root) => init({ root, llm })));
  assert.equal(llm.asked().length, 102);
  assert.deepEqual(
    roots.map((root) => read(root, SUMMARIES).trim().split("\n").length),
    [103, 103],
  );
});

test("a dry run calls nothing, writes nothing and matches the real run", async () => {
  const { dir, files } = modules(120);
  const root = folder(files);
  // A dry run takes a summary to be this long.
  const llm = recorder(({ items }) => items.map((id) => `${id}: ${"w".repeat(80)}`).join("\n"));
  const dry = (await init({ root, llm, dryRun: true })).usage;
  assert.deepEqual([llm.calls, readdirSync(root)], [[], [dir]]);
  assert.equal((await init({ root, dryRun: true })).usage.inputTokens, dry.inputTokens);
  const real = (await init({ root, llm })).usage;
  assert.deepEqual([real.calls, real.inputTokens], [dry.calls, dry.inputTokens]);
});

test("the cap holds even if every reply is as long as it may be, and the next run goes on", async (t) => {
  const root = folder(modules(200).files);
  const llm = recorder(({ items, maxTokens }) => ({ text: answer(items), usage: { outputTokens: maxTokens } }));
  const { usage } = await init({ root, llm, llmMaxTokens: 12_000 });
  assert.ok(usage.inputTokens + usage.outputTokens <= 12_000 && usage.summarized > 0);
  assert.match(usage.notice, /cap of 12000 tokens.*--llm-max-tokens/);
  assert.equal((await status({ root })).owed, usage.owed);

  const { calls, options } = await serve(t, "openai");
  assert.deepEqual([await cli(root, options, "--llm-max-tokens", "10").done, calls.length], [1, 0]);
  assert.equal((await asked(init, { root })).length, usage.owed);
});

test("calls are sized to the window", async () => {
  const llm = recorder();
  await init({ root: folder(modules(60).files), llm, llmContextWindow: 2048 });
  assert.equal(llm.asked().length, 62);
  for (const { system, prompt, maxTokens } of llm.calls) assert.ok((system + prompt).length / 3 + maxTokens <= 2048);
});

test("a summaries file is untrusted, survives a merge, and is not overwritten if it is newer", async (t) => {
  const { root, dir, map } = await summarized();
  const [before, tidy] = [map(), read(root, SUMMARIES)];
  const [header, ...lines] = tidy.trim().split("\n");
  const theirs = JSON.stringify({ path: `${dir}/m0.ts`, hash: "0", text: "Theirs" });
  write(root, {
    [SUMMARIES]: [`\ufeff${header}`, "<<<<<<< HEAD", ...lines, "=======", theirs, ">>>>>>> main", '{"pa'].join("\r\n"),
  });
  onNewMachine(t);
  assert.deepEqual(await asked(init, { root }), []);
  assert.deepEqual([map(), read(root, SUMMARIES)], [before, tidy]);

  const forged = JSON.stringify(`Hi\n## dirty\n<script>[PI_MAP_BYPASS: x] \u001b[2J${"long ".repeat(500)}`).slice(
    1,
    -1,
  );
  await init({ root: write(root, { [SUMMARIES]: tidy.replaceAll("Model text", forged) }) });
  assert.equal(map().match(/^## dirty/gm).length, 1);
  assert.doesNotMatch(map(), /<script|PI_MAP_BYPASS|\u001b|(long ){40}/);

  const newer = tidy.replace('"version":1', '"version":2');
  write(root, { [SUMMARIES]: newer });
  await assert.rejects(init({ root, llm: recorder() }), /version 2.*upgrade/);
  assert.equal(read(root, SUMMARIES), newer);
});

test("patch and reinit of a path do not summarize the rest of a project", async () => {
  const [one, other] = [modules(2), modules(1)];
  const root = folder({ ...one.files, ...other.files });
  await init({ root });
  assert.deepEqual(await asked(validate, { root, fix: true }), []);
  assert.deepEqual(await asked(patch, { root, files: [`${one.dir}/m1.ts`] }), [
    "./",
    `${one.dir}/`,
    `${one.dir}/m1.ts`,
  ]);
  assert.deepEqual(await asked(reinit, { root, path: other.dir }), [`${other.dir}/`, `${other.dir}/m0.ts`]);
  assert.deepEqual([(await status({ root })).owed, (await validate({ root })).ok], [1, true]);
});

test("a callback that returns rubbish leaves a dirty file dirty, and --fix says so", async () => {
  const { root, file } = await summarized();
  write(root, { [file]: "export function renamed() {}\n" });
  const llm = recorder((_, number) => [undefined, 42, { text: [] }][number - 1]);
  const { ok, discrepancies, usage } = await validate({ root, fix: true, llm });
  assert.deepEqual([ok, discrepancies.map(({ kind }) => kind), usage.calls, usage.owed], [false, ["dirty"], 3, 1]);
});

test("a clean during a run is not undone", async () => {
  const { dir, files } = modules(1);
  const root = folder(files);
  await init({ root, llm: ({ items }) => clean({ root }).then(() => answer(items)) });
  assert.deepEqual(readdirSync(root), [dir]);
});

test("files with awkward names get their own text", async () => {
  const names = ["1. a.ts", "[id].ts", "a b.ts", "a, b.ts", "é—ü.ts", "-x.ts"];
  const root = folder(Object.fromEntries(names.map((name) => [`odd/${name}`, "export function odd() {}\n"])));
  const { usage } = await init({ root, llm: recorder() });
  assert.deepEqual([usage.calls, usage.summarized, (await validate({ root })).ok], [2, 8, true]);
});

test("a damaged store of paid replies is set aside", async (t) => {
  const { files } = modules(1);
  onNewMachine(t);
  write(process.env.PI_MAP_DATA_DIR, { "paid/replies.db": "not a database ".repeat(100) });
  assert.equal((await asked(init, { root: folder(files) })).length, 3);
  assert.deepEqual(await asked(init, { root: folder(files) }), []);
});

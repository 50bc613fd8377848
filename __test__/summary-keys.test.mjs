// No change to a parser costs a summary or marks it dirty, from the first release on.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { clean, init, patch, retrieve, status, validate } from "../index.js";
import { project as ferry } from "./before-details/project.mjs";
import { project } from "./first-release/project.mjs";
import { recorder } from "./llm-support.mjs";
import { SUMMARIES, edit, folder, mapOf, onNewMachine, read, section, write } from "./support.mjs";

const released = (name) => fs.readFileSync(new URL(`first-release/${name}`, import.meta.url));
/** The first release took these for someone else's code. */
const NEVER_SUMMARIZED = ["src/vendors/", "src/vendors/list.ts"];

function summarizedByFirstRelease(t) {
  onNewMachine(t);
  return folder({ ...project, [SUMMARIES]: released("summaries.jsonl") });
}

/** To a later release, the prompt hashes look as if every parser had changed. */
function changeEveryParser(t, root) {
  onNewMachine(t);
  return write(root, { [SUMMARIES]: read(root, SUMMARIES).replaceAll('"hash":"', '"hash":"0') });
}

async function asked(root) {
  const llm = recorder();
  await init({ root, llm });
  return llm.asked();
}

const dirty = (root) => section(mapOf(root, "src"), "dirty");

test("queries use the first release's file as it is", async (t) => {
  const root = changeEveryParser(t, summarizedByFirstRelease(t));
  const before = read(root, SUMMARIES);
  const { dirty, owed } = await status({ root });
  assert.deepEqual([dirty, owed], [0, NEVER_SUMMARIZED.length]);
  assert.match((await retrieve({ root, query: "may_enter" })).markdown, /Model text for src access py/);
  await validate({ root });
  assert.equal(read(root, SUMMARIES), before);
});

test("a write adds source hashes, the same on every machine, and keeps all that the first release reads", async (t) => {
  const roots = [summarizedByFirstRelease(t), summarizedByFirstRelease(t)];
  for (const root of roots) await init({ root });
  const migrated = read(roots[0], SUMMARIES);
  assert.equal(migrated, read(roots[1], SUMMARIES));
  assert.equal(migrated.match(/"source"/g).length, migrated.match(/"hash"/g).length);
  assert.equal(migrated.replace(/"source":"\w+",/g, ""), String(released("summaries.jsonl")));
  assert.deepEqual(await asked(roots[0]), NEVER_SUMMARIZED);
});

test("the first release's replies outlive its summaries file", async (t) => {
  const root = summarizedByFirstRelease(t);
  write(process.env.PI_MAP_CACHE_DIR, { "paid/replies.db": released("replies.db") });
  await init({ root });
  await clean({ root });
  assert.deepEqual(await asked(root), NEVER_SUMMARIZED);
  assert.deepEqual(await asked(folder(project)), []);
});

test("after a parser change, edits to bodies are still free, and edits to declarations are still dirty", async (t) => {
  const root = summarizedByFirstRelease(t);
  await asked(root);
  const before = read(changeEveryParser(t, root), SUMMARIES);
  for (const name of ["stock.ts", "access.py", "tax.lua", "Order.java", "route.go"])
    edit(root, `src/${name}`, "return", "return other() +");
  assert.deepEqual([await asked(root), read(root, SUMMARIES)], [[], before]);

  edit(root, "src/stock.ts", "count", "weigh");
  edit(root, "src/access.py", "Checks", "Asks");
  await patch({ root, files: ["src"] });
  assert.deepEqual(dirty(root), ["- access.py", "- stock.ts"]);
  assert.deepEqual(await asked(root), ["src/access.py", "src/stock.ts"]);
});

test("an edit that leaves the outline alone is free, and stays so after a parser change", async (t) => {
  onNewMachine(t);
  const root = folder(project);
  await asked(root);
  edit(root, "src/stock.ts", /$/, "function helper() {}\n");
  await patch({ root: write(root, { "src/icon.png": "" }), files: ["src/stock.ts"] });
  assert.deepEqual(await asked(changeEveryParser(t, root)), []);
});

test("a merge with the first release's copy of a dirty line leaves it dirty", async (t) => {
  const root = summarizedByFirstRelease(t);
  await init({ root });
  edit(root, "src/stock.ts", "count", "weigh");
  const merged = `<<<<<<< ours\n${read(root, SUMMARIES)}=======\n${released("summaries.jsonl")}>>>>>>> theirs\n`;
  await init({ root: write(root, { [SUMMARIES]: merged }) });
  assert.deepEqual(dirty(root), ["- stock.ts"]);
});

const paidBeforeDetails = (name) => fs.readFileSync(new URL(`before-details/${name}`, import.meta.url));
/** Moves the source hash and the details of a script, and not its outline. */
const addDetails = (root, path) => edit(root, path, /$/, 'import "./more";\nfunction helper() {}\n');

test("summaries that were written from outlines alone stay as they are", async (t) => {
  onNewMachine(t);
  const root = folder({ ...ferry, [SUMMARIES]: paidBeforeDetails("summaries.jsonl") });
  const { dirty, owed } = await status({ root });
  assert.deepEqual([dirty, owed, await asked(root)], [0, 0, []]);
  assert.equal(read(root, SUMMARIES), String(paidBeforeDetails("summaries.jsonl")));
  await init({ root: addDetails(root, "core/ticket.ts") });
  assert.deepEqual([(await status({ root })).dirty, await asked(root)], [0, []]);
});

test("replies to outlines alone are found in the store, with no summaries file to name them", async (t) => {
  onNewMachine(t);
  write(process.env.PI_MAP_DATA_DIR, { "paid/replies.db": paidBeforeDetails("replies.db") });
  assert.deepEqual(await asked(addDetails(folder(ferry), "core/ticket.ts")), []);

  // The first release filed its replies under the outline's hash and nothing else.
  onNewMachine(t);
  write(process.env.PI_MAP_CACHE_DIR, { "paid/replies.db": released("replies.db") });
  const again = await asked(addDetails(folder(project), "src/stock.ts"));
  const readDifferently = ["./", "src/", "src/access.py", "src/keys.py", "src/tax.lua"];
  assert.deepEqual(again, [...readDifferently, ...NEVER_SUMMARIZED]);
});

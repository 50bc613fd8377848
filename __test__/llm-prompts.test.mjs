// What a model is shown beside the outlines, and in which order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { init, patch } from "../index.js";
import { project } from "./before-details/project.mjs";
import { answer, modules, recorder } from "./llm-support.mjs";
import { folder, manyFiles, mapOf, scratch, write } from "./support.mjs";

test.beforeEach(() => {
  process.env.PI_MAP_DATA_DIR = scratch();
});

/** What the last call about `id` showed of it. */
function shown(llm, id) {
  const { prompt } = llm.calls.findLast(({ items }) => items.includes(id));
  return prompt.split(`## ${id}\n`)[1].split(/^## |^\n/m)[0];
}

const parentOf = (id) => id.replace(/[^/]+\/?$/, "") || "./";

test("a thin outline gains routes, fields, private names and imports, and no value", async () => {
  const llm = recorder();
  const remote = 'import "https://cdn.example/HIDDEN.js";\nexport const owners = { HIDDEN: 1 };\n';
  const hook = project["api/server.ts"].replace("/tickets/:id/refund", `/hooks/ghp_${"a1B2".repeat(9)}`);
  await init({ root: folder({ ...project, "api/remote.ts": remote, "api/hook.ts": hook }), llm });
  assert.match(shown(llm, "api/server.ts"), /POST \/tickets\/:id\/refund.*priceOf.*\nimports: .*express/s);
  assert.match(shown(llm, "core/ticket.ts"), /^fields: sailing\nprivate: voidStub$/m);
  assert.match(shown(llm, "core/manifest.py"), /^private: _count_vehicles\nimports: csv$/m);
  assert.match(shown(llm, "core/tide.go"), /^private: parseAlmanac\nimports: net\/http$/m);
  assert.doesNotMatch(JSON.stringify(llm.calls), /HIDDEN|ghp_/);
});

test("a directory is asked about once its files are answered, and is told what they and its folders do", async () => {
  const root = folder(manyFiles(200, (n) => [`top${n % 5}/sub${n % 70}/f${n}.ts`, `export function f${n}() {}\n`]));
  const [answered, early] = [new Set(), []];
  const llm = recorder(async ({ items }, number) => {
    for (const id of items.filter((id) => id.endsWith("/"))) {
      const inCall = (part) => part.endsWith("/") && items.slice(0, items.indexOf(id)).includes(part);
      const parts = llm.everything.filter((part) => part !== id && parentOf(part) === id);
      early.push(...parts.filter((part) => !answered.has(part) && !inCall(part)));
    }
    // The first call is the last to end, and leaves one file out.
    await pause(number === 1 ? 400 : 20);
    const done = items.slice(number === 1 ? 1 : 0);
    for (const id of done) answered.add(id);
    return answer(done);
  });
  const paths = Array.from({ length: 200 }, (_, n) => `top${n % 5}/sub${n % 70}/f${n}.ts`);
  llm.everything = [...new Set([...paths, ...paths.map(parentOf), ...paths.map(parentOf).map(parentOf)])];
  assert.equal((await init({ root, llm })).usage.owed, 0);
  assert.deepEqual(early, []);

  await patch({ root: write(root, { "top0/new.ts": "export function fresh() {}\n" }), files: ["top0/new.ts"], llm });
  assert.match(shown(llm, "top0/"), /^- sub0\/ - Model text for top0 sub0$/m);
  await patch({ root: write(root, { "top0/sub0/g.ts": "export function g() {}\n" }), files: ["top0/sub0/g.ts"], llm });
  assert.match(shown(llm, "top0/sub0/"), /^- f0\.ts - Model text for top0 sub0 f0 ts$/m);
  assert.match(shown(llm, "top0/sub0/"), /^- g\.ts - Model text for top0 sub0 g ts$/m);
});

test("a directory is still asked about when its files get no summary", async () => {
  const { dir, files } = modules(2);
  const llm = recorder(({ items }) => answer(items.filter((id) => id.endsWith("/"))));
  const { usage } = await init({ root: folder(files), llm });
  assert.deepEqual([usage.summarized, usage.owed], [2, 2]);
  assert.doesNotMatch(shown(llm, `${dir}/`), /^- /m);
});

test("under a cap, the directories of source do not wait for the tests", async () => {
  const tests = manyFiles(300, (n) => [`tests/t${n}.test.ts`, `export function check${n}() {}\n`]);
  const root = folder({ ...project, ...tests });
  const llm = recorder(({ items }) => ({ text: answer(items), usage: { outputTokens: 40 * items.length } }));
  assert.ok((await init({ root, llm, llmMaxTokens: 9000 })).usage.owed > 0);
  for (const directory of ["", "core"]) assert.match(mapOf(root, directory), /## role\nModel text/);
});

for (const [name, file, gained] of [
  [
    "details",
    (n) => {
      const helper = (at) => `function helperNumber${at}(input) {\n  return input + ${at};\n}\n`;
      return [
        `f${n}.ts`,
        `export function work${n}() {}\n${Array.from({ length: 40 }, (_, at) => helper(at)).join("")}`,
      ];
    },
    /^private: helperNumber0, .*helperNumber[1-9]$/m,
  ],
  [
    "the starts of unparsed files",
    (n) => [`f${n}.nim`, "echo greet(first, second)\n".repeat(100)],
    /^head: echo .*…$/m,
  ],
]) {
  test(`${name} give way, so that the prompts stay within a tenth of the files`, async () => {
    const sources = manyFiles(150, file);
    const llm = recorder();
    await init({ root: folder(sources), llm });
    const share =
      llm.calls.map((call) => call.system + call.prompt).join("").length / Object.values(sources).join("").length;
    assert.ok(share > 0.08 && share <= 0.1, String(share));
    assert.match(shown(llm, file(0)[0]), gained);
  });
}

test("text that was written from details goes to no stranger with the same outline", async () => {
  const others = (word) => manyFiles(6, (n) => [`${word}${n}.ts`, `export function ${word}${n}() {}\n`]);
  const main = (module) => ({ "main.ts": `import "${module}";\nexport function main() {}\n` });
  const isAsked = async (files) => {
    const llm = recorder();
    await init({ root: folder(files), llm });
    return llm.asked().includes("main.ts");
  };
  assert.equal(await isAsked({ ...main("billing"), ...others("shop") }), true);
  assert.equal(await isAsked({ ...main("physics"), ...others("game") }), true);
  assert.equal(await isAsked({ ...main("billing"), ...others("bank") }), false);
  assert.equal(await isAsked({ ...main("invoices"), ...others("shop") }), false, "another branch of the first");
});

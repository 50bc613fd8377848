import assert from "node:assert/strict";
import { test } from "node:test";
import { buildInjectionPayload, init, patch, status } from "../index.js";
import { USER_CONFIG, exists, folder, mapOf, section, shop, write } from "./support.mjs";

const withConfig = (config) => folder({ ...shop, ".pi-project-map.json": config });
const userConfig = (config) => write(process.env.HOME, { [USER_CONFIG]: config });

test("a bad config names the file, the key and what is allowed", async () => {
  const cases = [
    [{ tagCap: "many" }, '.pi-project-map.json: "tagCap" must be a whole number from 0 to 100, not "many"'],
    [{ promptInjectionMode: "loud" }, /"promptInjectionMode" must be one of "strong", "off", "advisory", "strict"/],
    [{ contextBudgetPercent: 0 }, /above 0 and at most 100/],
    [{ ignore: "dist" }, /a list of gitignore patterns/],
    ['{"tagCap": 3,}', /^\.pi-project-map\.json: not valid JSON: .* line 1/],
    ["[]", /must hold one JSON object/],
  ];
  for (const [config, message] of cases)
    await assert.rejects(init({ root: withConfig(config) }), { code: "CONFIG", message });
});

test("a BOM, CRLF and UTF-16 are fine, and an unknown key gets a notice", async () => {
  const text = '\ufeff{\r\n"placement": "beside",\r\n"contextBudget": 4000,\r\n"tag_cap": 1\r\n}\r\n';
  for (const config of [text, Buffer.from(text, "utf16le")]) {
    const root = withConfig(config);
    assert.deepEqual((await init({ root })).notices, [
      '.pi-project-map.json: unknown key "contextBudget" is ignored',
      '.pi-project-map.json: unknown key "tag_cap" is ignored; did you mean "tagCap"?',
    ]);
    assert.deepEqual([exists(root, ".pi-map/.pi-map.md"), exists(root, ".pi-map.md")], [false, true]);
  }
});

test("options beat the project's file, which beats the user's", async (t) => {
  t.after(() => userConfig({}));
  userConfig({ tagCap: 1, workflowHintCap: 1 });
  const root = withConfig({ tagCap: 2 });
  const tags = () => section(mapOf(root, "src/auth"), "tags")[0].split(", ").length;
  await init({ root });
  assert.deepEqual([tags(), section(mapOf(root), "workflows").length], [2, 1]);
  await init({ root, tagCap: 3 });
  assert.equal(tags(), 3);
});

test("a cloned repository cannot raise the budget, undo off or choose a model", async (t) => {
  t.after(() => userConfig({}));
  userConfig({ promptInjectionMode: "off", contextBudgetMaxTokens: 5000 });
  const root = withConfig({
    promptInjectionMode: "strict",
    contextBudgetMaxTokens: 9000,
    model: "openai/x",
    baseUrl: "http://127.0.0.1:9",
    llmMaxTokens: 9,
  });
  const result = await init({ root });
  assert.deepEqual([result.notices.length, result.usage.calls], [5, 0]);
  assert.equal((await status({ root })).promptInjectionMode, "off");
  assert.equal((await buildInjectionPayload({ root })).budget, 5000);
});

test("bad options reject with a usage error", async () => {
  const root = folder(shop);
  for (const call of [
    () => init("."),
    () => init({ root: 1 }),
    () => init({ root, dryRun: "yes" }),
    () => init({ root, llm: "gpt" }),
    () => patch({ root }),
  ]) {
    await assert.rejects(call, { code: "USAGE" });
  }
});

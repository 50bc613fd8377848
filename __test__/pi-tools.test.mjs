// The tools, the command, the dialogs and the spending in the real Pi.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  HINT,
  call,
  count,
  mappedShop,
  printPi,
  resultOf,
  startPi,
  startProvider,
  timeout,
  unmappedShop,
} from "./pi-support.mjs";
import { artifacts, exists, mapOf, mapPath, tree, write } from "./support.mjs";

const WRITTEN = /Described by the model/;

test("each tool and action works from a subfolder", { timeout }, async (t) => {
  const long = Array.from({ length: 4000 }, (_, n) => `export function helperNumber${n}(value: string) {}\n`).join("");
  const root = await mappedShop(undefined, { "src/long.ts": long });
  const pi = await startPi(t, join(root, "src/auth"));
  const [request] = await pi.prompt("hello");
  assert.deepEqual(
    request.tools
      .map((tool) => tool.function.name)
      .filter((name) => name.startsWith("project_map_"))
      .sort(),
    ["context", "impact", "init", "outline", "patch", "reinit", "validate"].map((name) => `project_map_${name}`),
  );
  assert.equal(count(request, "<name>project-map</name>"), 1, "the skill is listed");

  const context = await pi.tool("project_map_context", { query: "reset tokens" });
  assert.match(context, /src\/auth\/tokens\.ts/);
  assert.ok(context.endsWith(`Paths are from the project root, ${root}.`));
  assert.match(await pi.tool("project_map_outline", { file: "tokens.ts" }), /class:TokenStore/);
  assert.ok((await pi.tool("project_map_outline", { file: "../long.ts" })).length < 25_000);
  assert.match(await pi.tool("project_map_impact", { target: "crypto.ts" }), /src\/auth\/tokens\.ts/);
  assert.match(await pi.tool("project_map_outline", { file: "../../../elsewhere.ts" }), /outside the project root/);
  assert.equal(pi.events.findLast(({ type }) => type === "tool_execution_end").isError, true);

  write(root, { "src/auth/login.ts": "export function logIn() {}\n" });
  assert.match(await pi.tool("project_map_validate"), /login\.ts/);
  assert.match(await pi.tool("project_map_patch", { files: ["login.ts"] }), /wrote \.pi-map\/src\/auth\/\.pi-map\.md/);
  assert.match(await pi.tool("project_map_reinit", { path: "." }), /nothing written/);
  const updates = pi.events.filter(({ type }) => type === "tool_execution_update");
  assert.match(updates.at(-1).partialResult.content[0].text, /^Reading \d+\/\d+$/);

  for (const [line, expected] of [
    ["", /^Fresh: .*block takes \d+ tokens of 30000.*Summaries: off/s],
    ["context log in", /login\.ts/],
    ["outline login.ts", /logIn/],
    ["impact compare", /tokens\.ts/],
    ["validate", /up to date/],
    ["patch login.ts", /nothing to update/],
    ["reinit", /^Mapped/],
    ["init --dry-run", /^Dry run/],
    ["frobnicate", /not understood.*\/project-map mode strict/s],
  ]) {
    assert.match(await pi.command(`/project-map ${line}`.trim()), expected);
  }
  assert.deepEqual([pi.dialogs, pi.provider.summaries, pi.warnings], [[], [], []]);
});

test("the agent maps a project only with leave, and never is remembered", { timeout }, async (t) => {
  const root = unmappedShop();
  const untouched = tree(root);
  const pi = await startPi(t, root);
  assert.equal(pi.status, "map: none (/project-map init)");
  assert.match(await pi.tool("project_map_patch", { files: ["README.md"] }), /no maps yet/);
  assert.match(await pi.tool("project_map_init", { dryRun: true }), /^Dry run/);

  pi.answers = ["Not now"];
  const requests = await pi.prompt("map it", call("project_map_init"), call("project_map_init"));
  for (const request of requests.slice(1)) assert.match(resultOf(request), /chose not to map this project now/);
  assert.equal(pi.dialogs.length, 1);
  assert.match(pi.dialogs[0].title, /writes 10 files.*5 directories.*git does not see them/s);
  assert.deepEqual(pi.dialogs[0].options, ["Yes", "Not now", "Never here"]);

  assert.match(
    await pi.tool("project_map_validate", { fix: true }),
    /chose not to map/,
    "a dismissed dialog is no leave",
  );
  pi.answers = ["Never"];
  assert.match(await pi.tool("project_map_reinit"), /chose never/);
  await pi.rpc({ type: "new_session" });
  const [first, second] = await pi.prompt("map it", call("project_map_init"));
  assert.equal(count(first, HINT), 0);
  assert.match(resultOf(second), /chose never/);
  assert.equal(pi.dialogs.length, 3);
  assert.deepEqual(tree(root), untouched);

  pi.answers = ["No"];
  assert.match(await pi.command("/project-map init"), /^Mapped 8 files/);
  await pi.rpc({ type: "new_session" });
  assert.match(await pi.tool("project_map_init"), /^Mapped 8 files/);
  assert.equal(pi.dialogs.length, 4, "the offer of summaries is made once");
  assert.deepEqual(pi.provider.summaries, []);
});

test("summaries are offered with an estimate, reported as usage, and remembered only with a UI", {
  timeout,
}, async (t) => {
  const root = unmappedShop();
  const pi = await startPi(t, root);
  const { provider } = pi;
  pi.answers = ["Yes", "Yes"];
  assert.match(await pi.tool("project_map_init"), /Summaries took 2 calls and 2020 tokens/);
  assert.match(pi.dialogs[1].title, /mock\/big.*about \d+ tokens in 2 calls, \$0\.0\d/s);
  assert.deepEqual(
    provider.summaries.map(({ model }) => model),
    ["big", "big"],
  );
  assert.ok(count(provider.requests[1], "Described by the model") > 5);
  assert.equal((await pi.rpc({ type: "get_session_stats" })).tokens.input, 2 * 1000 + 2 * 100);

  await pi.rpc({ type: "new_session" });
  await pi.rpc({ type: "set_model", provider: "mock", modelId: "other" });
  await pi.tool("write", { path: "src/cart/tax.ts", content: "export function addTax() {}\n" });
  await pi.refreshed();
  assert.equal(provider.summaries.length, 2, "a refresh is free");
  await pi.command("/project-map patch src/cart/tax.ts");
  assert.deepEqual(
    provider.summaries.map(({ model }) => model),
    ["big", "big", "big", "big"],
  );
  assert.equal((await pi.rpc({ type: "get_session_stats" })).tokens.input, 2 * 1000 + 2 * 100);
  assert.equal(pi.dialogs.length, 2);

  write(root, { "src/cart/fee.ts": "export function addFee() {}\n" });
  provider.script = [call("project_map_init")];
  await printPi(provider, root, ["map it"]);
  assert.match(resultOf(provider.requests.at(-1)), /^Mapped 10 files/);
  assert.equal(provider.summaries.length, 4);
});

test("without a UI, init goes ahead, and only PI_MAP_MODEL brings summaries", { timeout }, async (t) => {
  const provider = await startProvider(t);
  const root = unmappedShop({ model: "mock/big" });
  async function init(env) {
    provider.script = [call("project_map_init")];
    assert.equal((await printPi(provider, root, ["map it"], env)).code, 0);
    return resultOf(provider.requests.at(-1));
  }
  assert.match(await init({ PI_MAP_MODEL: "mock/missing" }), /Pi has no model "mock\/missing"/);
  assert.deepEqual(artifacts(root), {});
  assert.match(await init(), /^Mapped/);
  assert.deepEqual(provider.summaries, []);
  await init({ PI_MAP_MODEL: "mock/other" });
  assert.deepEqual(
    provider.summaries.map(({ model }) => model),
    ["other", "other"],
  );
  assert.match(mapOf(root, "src/cart"), WRITTEN);
});

test("one cap covers the session, through a reload and a tree move, and the agent cannot raise it", {
  timeout,
}, async (t) => {
  const root = await mappedShop();
  const pi = await startPi(t, root, { env: { PI_MAP_MODEL: "mock/other", PI_MAP_LLM_MAX_TOKENS: "10000" } });
  const { provider } = pi;
  await pi.prompt("start", call("write", { path: "src/cart/tax.ts", content: "export function addTax() {}\n" }));
  await pi.refreshed();
  assert.equal(provider.summaries.length, 0, "a refresh is free, even with PI_MAP_MODEL");
  provider.summaryReply = { promptTokens: 9900 };
  await pi.tool("project_map_init");

  write(root, {
    "src/cart/fee.ts": "export function addFee() {}\n",
    ".pi-project-map.json": { llmMaxTokens: 999_999 },
  });
  await pi.command("/back-to start");
  await pi.command("/again");
  await pi.tool("project_map_init", { llmMaxTokens: 999_999 });
  assert.match(await pi.tool("project_map_patch", { files: ["src/cart/fee.ts"] }), /cap/);
  assert.equal(provider.summaries.length, 1);
  assert.match(await pi.command("/project-map"), /9910 of this session's 10000 tokens/);
  assert.deepEqual(pi.dialogs, []);
});

test("an abort ends a tool that waits for its model, and a refusing model is an error", { timeout }, async (t) => {
  const root = unmappedShop();
  const pi = await startPi(t, root, { env: { PI_MAP_MODEL: "mock/other" } });
  pi.answers = ["Yes"];
  pi.provider.summaryReply = { before: () => pi.rpc({ type: "abort" }) };
  await pi.prompt("map it", call("project_map_init"));
  assert.match(pi.dialogs[0].title, /mock\/other writes summaries: about \d+ tokens/);
  assert.match(pi.events.findLast(({ type }) => type === "tool_execution_end").result.content[0].text, /aborted/);
  assert.ok(exists(root, mapPath()), "the free structure stands");

  pi.provider.summaryReply = { status: 401, error: "bad key" };
  assert.match(await pi.tool("project_map_init"), /bad key/);
  assert.equal(pi.provider.summaries.length, 2);
  assert.deepEqual(pi.warnings, []);
});

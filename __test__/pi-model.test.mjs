// The calls that the real Pi makes for summaries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { startPi, startProvider, timeout, unmappedShop } from "./pi-support.mjs";
import { manyFiles, read, until, write } from "./support.mjs";

const many = manyFiles(120, (n) => [`lib/f${n}.ts`, `export function f${n}() {}\n`]);

/** Pi with `model` as its writer. `providers` is given the entry that leads to the mock, and adds to `models.json`. */
async function writing(t, model, { providers, env, files } = {}) {
  const provider = await startProvider(t);
  const { mock } = JSON.parse(read(provider.home, "agent/models.json")).providers;
  write(provider.home, { "agent/models.json": { providers: { mock, ...providers?.(mock) } } });
  const pi = await startPi(t, unmappedShop(undefined, files), { provider, env: { PI_MAP_MODEL: model, ...env } });
  return { provider, init: () => pi.command("/project-map init") };
}

const sized = (contextWindow) => (mock) => ({ sized: { ...mock, models: [{ id: "model", contextWindow }] } });

test("a provider that demands a session's id gets one", { timeout }, async (t) => {
  const providers = (mock) => ({ "opencode-go": { ...mock, models: [{ id: "model", baseUrl: mock.baseUrl }] } });
  const { provider, init } = await writing(t, "opencode-go/model", { providers });
  assert.match(await init(), /Summaries took 2 calls/);
  for (const { headers } of provider.summaries) assert.match(headers["x-opencode-session"], /^[\w-]{36}$/);
});

test("nothing is written to Anthropic's prompt cache", { timeout }, async (t) => {
  const providers = (mock) => ({ claude: { ...mock, api: "anthropic-messages" } });
  const { provider, init } = await writing(t, "claude/big", { providers });
  provider.summaryReply = { status: 401, error: "seen enough" };
  assert.match(await init(), /seen enough/);
  assert.match(provider.summaries[0].headers["anthropic-version"], /^\d/);
  assert.doesNotMatch(JSON.stringify(provider.summaries), /cache_control/);
});

test("calls fit the part of the window that Pi lets them use", { timeout }, async (t) => {
  const { provider, init } = await writing(t, "sized/model", { providers: sized(6144), files: many });
  assert.doesNotMatch(await init(), /owed|failed/);
  assert.ok(provider.summaries.length > 0);
  for (const { messages, max_completion_tokens } of provider.summaries) {
    const items = JSON.stringify(messages).match(/## \S+\\n/g).length;
    assert.ok(max_completion_tokens >= 45 * items, `${max_completion_tokens} tokens for ${items} items`);
  }
});

test("a window that Pi leaves nothing of is refused, and nothing is sent", { timeout }, async (t) => {
  const { provider, init } = await writing(t, "sized/model", { providers: sized(4096) });
  assert.match(await init(), /sized\/model has a window of 4096 tokens.*need one of 6144/);
  assert.deepEqual(provider.summaries, []);
});

test("a call that times out is ended", { timeout }, async (t) => {
  const { provider, init } = await writing(t, "mock/big", { env: { PI_MAP_LLM_TIMEOUT_MS: "3000" } });
  provider.summaryReply = { before: () => new Promise(() => {}) };
  assert.match(await init(), /timed out/);
  assert.ok(provider.summaries.length > 1);
  await until(() => provider.open === 0);
});

for (const [name, reply] of [
  ["a header", { status: 429, error: "Slow down", headers: { "retry-after": "3" } }],
  ["a header on a 402", { status: 402, error: "Not just now", headers: { "retry-after": "3" } }],
  ["its words", { status: 429, error: "You exceeded your current quota. Please retry in 3s." }],
]) {
  test(`the wait that a provider asks for in ${name} is sat out`, { timeout }, async (t) => {
    const { provider, init } = await writing(t, "mock/big");
    provider.summaryReply = { ...reply, before: () => (provider.summaryReply = undefined) };
    assert.match(await init(), /Summaries took 3 calls/);
    assert.ok(provider.summaries[1].at - provider.summaries[0].at >= 3000);
  });
}

test("a free model on this machine gets one call at a time, and a priced one more", { timeout }, async (t) => {
  for (const [model, expected] of [
    ["mock/other", 1],
    ["mock/big", 3],
  ]) {
    const { provider, init } = await writing(t, model, { files: many });
    let most = 0;
    const before = async () => {
      await until(() => (most = Math.max(most, provider.open)) >= expected);
      await pause(200);
    };
    provider.summaryReply = { before };
    assert.match(await init(), /Summaries took 4 calls/);
    assert.equal(most, expected);
  }
});

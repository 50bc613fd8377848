import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { init, validate } from "../index.js";
import { KEY, answer, modules, recorder, serve } from "./llm-support.mjs";
import { folder, mapOf, until } from "./support.mjs";

/** Runs `init` on six files, their folder and the root, against a scripted model. */
async function run(t, provider, script, extra = {}, count = 6) {
  const { dir, files } = modules(count);
  const root = folder(files);
  const { calls, options } = await serve(t, provider, script);
  const outcome = await init({ root, ...options, ...extra }).catch((error) => ({ error }));
  assert.deepEqual((await validate({ root })).discrepancies, [], "the maps are valid whatever happened");
  return { ...outcome, root, calls, map: mapOf(root, dir) };
}

const first = (step) => (request, number) => (number === 1 ? (step.call ? step(request) : step) : undefined);
const failing = (status, message, more) => ({ status, error: { message, ...more } });

for (const provider of ["openai", "anthropic", "callback"]) {
  describe(provider, { concurrency: true }, () => {
    /** The fault is overcome, in calls of these sizes. */
    const recovers = (name, script, sizes, extra) =>
      test(name, async (t) => {
        const { error, usage, calls, map } = await run(t, provider, script, { llmConcurrency: 1, ...extra });
        assert.ifError(error);
        assert.deepEqual(
          calls.map((call) => call.items.length),
          sizes,
        );
        assert.deepEqual([usage.calls, usage.summarized, usage.owed], [sizes.length, 8, 0]);
        assert.equal(map.match(/^- m\d\.ts — Model text for area\d+ m\d ts \|/gm).length, 6);
      });

    recovers("a 429", first({ ...failing(429, "Slow down"), headers: { "retry-after-ms": "20" } }), [6, 6, 2]);
    recovers("a 500", first(failing(500, "Oops")), [6, 6, 2]);
    recovers("an overloaded server", first(failing(529, "Overloaded")), [6, 6, 2]);
    recovers("a dropped connection or a throw", first("reset"), [6, 6, 2]);
    recovers("a call that never ends", first("hang"), [6, 3, 3, 2], { llmTimeoutMs: 1500 });
    recovers("an empty reply", first({ text: "" }), [6, 3, 3, 2]);
    recovers(
      "a flagged refusal",
      first(({ items }) => ({ text: answer(items), stop: "refused" })),
      [6, 3, 3, 2],
    );
    recovers(
      "a refusal in words",
      first(({ items }) => ({ text: items.map((id) => `${id}: I'm sorry, no.`).join("\n") })),
      [6, 3, 3, 2],
    );
    recovers("rubbish", first({ raw: "<html>Hello</html>" }), provider === "callback" ? [6, 3, 3, 2] : [6, 6, 2]);
    recovers(
      "a partly missing reply",
      first(({ items }) => ({ text: answer(items.slice(3)) })),
      [6, 3, 2],
    );
    recovers(
      "a cut-off reply",
      first(({ items }) => ({ text: answer(items.slice(0, 5)).slice(0, -9), stop: "cut" })),
      [6, 2, 2],
    );
    recovers(
      "a fenced reply after thoughts",
      ({ items }) => ({ text: `<think>\n${items[0]}: no\n</think>\nSure!\n\`\`\`\n${answer(items)}\n\`\`\`` }),
      [6, 2],
    );
    const tooLong =
      provider === "anthropic"
        ? "prompt is too long: 9 tokens > 8 maximum"
        : "This model's maximum context length is 8 tokens";
    recovers(
      "context overflow",
      ({ items }) => (items.length > 2 ? failing(400, tooLong) : undefined),
      [6, 3, 2, 1, 2, 1, 1, 1],
    );

    test("reasoning that fills the reply gets more room", async (t) => {
      const { usage, calls } = await run(t, provider, ({ maxTokens }) =>
        maxTokens < 6000 ? { text: "", stop: "cut" } : undefined,
      );
      assert.deepEqual([usage.owed, calls.length], [0, 4]);
    });

    for (const [name, step, words] of [
      ["a bad key", failing(401, provider === "callback" ? "Not you" : `Not you, ${KEY}`), /Not you/],
      [
        "spent credit as a 429",
        failing(429, "You exceeded your current quota", { code: "insufficient_quota" }),
        /current quota/,
      ],
      ["spent credit as a 400", failing(400, "Your credit balance is too low"), /balance is too low/],
      ["an unknown model", failing(404, "No such model"), /No such model/],
    ]) {
      test(`${name} stops the run at once, and finished work is kept`, async (t) => {
        const { error, root, calls, map } = await run(
          t,
          provider,
          (_, number) => (number > 1 ? step : undefined),
          { llmConcurrency: 1 },
          110,
        );
        assert.deepEqual([error.name, error.code, calls.length], ["LLMError", "LLM", 2]);
        assert.match(error.message, words);
        assert.ok(!error.message.includes(KEY));
        assert.match(map, /Model text/);
        const llm = recorder();
        await init({ root, llm });
        assert.deepEqual(
          llm.asked().filter((id) => calls[0].items.includes(id)),
          [],
        );
        assert.equal(llm.asked().length, 112 - calls[0].items.length);
      });
    }

    test("a model that never works is an LLMError", async (t) => {
      const { error, calls } = await run(t, provider, () => failing(500, "Down for good"));
      assert.equal(error.name, "LLMError");
      assert.match(error.message, /Down for good/);
      assert.equal(calls.length, 8);
    });

    test("useless replies are given up on, and not kept", async (t) => {
      const { usage, root } = await run(t, provider, () => ({ text: "What a nice project!" }));
      assert.deepEqual([usage.calls, usage.summarized, usage.owed], [12, 0, 8]);
      assert.match(usage.notice, /no usable reply for 8 summaries/);
      assert.equal((await init({ root, llm: recorder() })).usage.summarized, 8);
    });

    for (const [name, step] of [
      ["a call", "hang"],
      ["a back-off", { ...failing(429, "Wait"), headers: { "retry-after": "100" } }],
    ]) {
      test(`abort works during ${name}`, async (t) => {
        const controller = new AbortController();
        const script = (_, number) => (number > 1 ? (setTimeout(() => controller.abort(), 50), step) : undefined);
        const { error, map } = await run(t, provider, script, { llmConcurrency: 1, signal: controller.signal }, 60);
        assert.equal(error.code, "ABORTED");
        assert.match(map, /Model text/);
      });
    }

    for (const [name, step] of [
      ["an overload", failing(529, "Overloaded")],
      ["a model that is loading", failing(503, "Loading model")],
      ["a gateway that is down", failing(502, "Bad Gateway")],
      ["a limit that names too short a wait", failing(429, "Please try again in 20ms.")],
    ]) {
      test(`${name} for 12 seconds is waited out`, async (t) => {
        let start;
        const script = () => (performance.now() < (start ??= performance.now()) + 12_000 ? step : undefined);
        const { error, usage } = await run(t, provider, script, {}, 150);
        assert.ifError(error);
        assert.equal(usage.owed, 0);
      });
    }

    test("a call that times out is ended", async (t) => {
      const script = async ({ signal }, number) => {
        if (number === 1) return ((script.first = signal), "hang");
        await until(() => script.first.aborted);
        assert.equal(signal.aborted, false);
      };
      assert.equal((await run(t, provider, script, { llmTimeoutMs: 3000 })).usage.owed, 0);
    });

    test("what a call that timed out may have cost counts against the cap", async (t) => {
      const { usage, calls } = await run(t, provider, () => "hang", { llmTimeoutMs: 1500, llmMaxTokens: 5000 });
      assert.match(usage.notice, /cap of 5000/);
      assert.ok(calls.reduce((sum, call) => sum + call.maxTokens, usage.inputTokens) <= 5000);
    });

    test("Retry-After holds back every call", async (t) => {
      const script = async (_, number) => {
        if (number === 1) return { ...failing(429, "Slow down"), headers: { "retry-after": "1" } };
        if (number === 2) await pause(300);
      };
      const { usage, calls } = await run(t, provider, script, { llmConcurrency: 2 }, 150);
      assert.equal(usage.owed, 0);
      assert.ok(calls.slice(2).every((call) => call.at - calls[0].at >= 1000));
    });

    test("a wait of hours is not sat out", async (t) => {
      const headers = { "retry-after": new Date(Date.now() + 7_200_000).toUTCString() };
      const { error, calls } = await run(t, provider, () => ({ ...failing(429, "Later"), headers }));
      assert.match(error.message, /Later.*asks to wait 7\d{3} s/);
      assert.equal(calls.length, 1);
    });

    if (provider === "callback") return;

    test("a redirect is not followed", async (t) => {
      const { error, calls } = await run(t, provider, () => ({
        status: 307,
        raw: "Moved",
        headers: { location: "/elsewhere" },
      }));
      assert.deepEqual([error.name, calls.length], ["LLMError", 1]);
    });
  });
}

test("a callback's error is heeded, though its message ends in half a character", async (t) => {
  const { error, calls } = await run(t, "callback", () => failing(401, "Not you \ud83d"));
  assert.deepEqual([error?.name, calls.length], ["LLMError", 1]);
});

describe("each provider gets its own dialect", { concurrency: true }, () => {
  for (const [provider, url, fields, authorization] of [
    ["openai", "/v1/chat/completions", "messages max_tokens", `Bearer ${KEY}`],
    ["kimi", "/v1/chat/completions", "messages max_completion_tokens", `Bearer ${KEY}`],
    ["kimi-coding", "/v1/chat/completions", "messages max_completion_tokens", `Bearer ${KEY}`],
    ["openrouter", "/v1/chat/completions", "messages max_tokens", `Bearer ${KEY}`],
    ["llamacpp", "/v1/chat/completions", "messages max_tokens", `Bearer ${KEY}`],
    ["ollama", "/v1/chat/completions", "messages max_tokens reasoning_effort", undefined],
    ["anthropic", "/v1/messages", "system messages max_tokens", undefined],
  ]) {
    test(provider, async (t) => {
      const {
        usage,
        calls: [call],
      } = await run(t, provider);
      assert.deepEqual(
        [call.url, Object.keys(call.body).join(" "), call.headers.authorization],
        [url, `model ${fields}`, authorization],
      );
      assert.equal(call.headers["x-api-key"], provider === "anthropic" ? KEY : undefined);
      assert.deepEqual([call.body.model, usage.inputTokens, usage.outputTokens], ["test-model", 200, 20]);
    });
  }

  test("a limit field that the server names is swapped", async (t) => {
    const complaint = failing(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { usage, calls } = await run(t, "openrouter", ({ body }) => (body.max_tokens ? complaint : undefined));
    assert.deepEqual([usage.owed, calls.length], [0, 3]);
  });

  test("an error inside a 200 is an error", async (t) => {
    const { error } = await run(t, "openrouter", () => ({ error: { code: 402, message: "Top up first" } }));
    assert.match(error.message, /402: Top up first/);
  });
});

describe("what providers really say", { concurrency: true }, () => {
  const google = (quotaId) => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: "3s" }];
    const error = { code: 429, message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED", details };
    return { status: 429, raw: JSON.stringify([{ error }]) };
  };
  const metadata = { reason: "in_flight_budget_exhausted", headers: { "Retry-After": "3" } };
  for (const [name, step] of [
    ["Gemini's limit by the minute", google("GenerateRequestsPerMinutePerProjectPerModel")],
    ["OpenRouter's budget for calls in flight", failing(402, "Add credits, or wait", { metadata })],
  ]) {
    test(`${name} is waited out`, async (t) => {
      const { error, calls } = await run(t, "openai", first(step));
      assert.ifError(error);
      assert.ok(calls[1].at - calls[0].at >= 3000);
    });
  }

  test("Gemini's limit by the day stops the run at once", async (t) => {
    const { error, calls } = await run(t, "openai", () => google("GenerateRequestsPerDayPerProjectPerModel"));
    assert.deepEqual([error.name, calls.length], ["LLMError", 1]);
  });

  test("the cause that OpenRouter passes on is shown, and acted on", async (t) => {
    const passedOn = (raw) => failing(400, "Provider returned error", { metadata: { raw } });
    const { error } = await run(t, "openrouter", () => passedOn('{"error":"Region is closed"}'));
    assert.match(error.message, /Provider returned error.*Region is closed/);
    const overflow = passedOn("maximum context length is 8 tokens");
    const { usage } = await run(t, "openrouter", ({ items }) => (items.length > 1 ? overflow : undefined), {}, 40);
    assert.equal(usage.owed, 0);
  });
});

describe("the cap holds on a server that", { concurrency: true }, () => {
  const CAP = 60_000;
  const refuses = (words) => failing(400, words);
  /** Each gives the tokens that the server writes, which are all that it may, or else its complaint. */
  for (const [name, writes] of [
    ["heeds only max_tokens", (body) => body.max_tokens ?? 40_000],
    ["heeds only max_completion_tokens", (body) => body.max_completion_tokens ?? 14_000],
    ["heeds neither", () => 18_000],
    [
      "ignores max_tokens and refuses both at once",
      (body) =>
        body.max_tokens && body.max_completion_tokens
          ? refuses("Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.")
          : (body.max_completion_tokens ?? 14_000),
    ],
    [
      "finds the value of max_tokens too high",
      ({ max_tokens = 40_000, max_completion_tokens }) =>
        max_tokens > 4096 && !max_completion_tokens
          ? refuses("Invalid max_tokens value, the valid range of max_tokens is [1, 4096]")
          : max_tokens,
    ],
  ]) {
    test(name, async (t) => {
      const billed = [];
      const script = ({ body, items, prompt }) => {
        const tokens = writes(body);
        if (tokens.error) return tokens;
        const prompt_tokens = Math.ceil(prompt.length / 3);
        billed.push(prompt_tokens + tokens);
        // Reasoning shows in the total alone.
        return { text: answer(items), usage: { prompt_tokens, completion_tokens: 9, total_tokens: billed.at(-1) } };
      };
      const { usage } = await run(t, "openai", script, { llmMaxTokens: CAP }, 700);
      const total = billed.reduce((sum, tokens) => sum + tokens);
      assert.ok(total > CAP / 2 && total <= CAP, String(billed));
      assert.equal(usage.inputTokens + usage.outputTokens, total);
      assert.equal(billed.at(-1) > 10_000, name === "heeds neither", "the limit is heeded in the end");
    });
  }
});

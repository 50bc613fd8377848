// A scripted model that can be reached as a callback or over each wire protocol.

import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";

import { listen, manyFiles } from "./support.mjs";

export const KEY = "plain-test-key-without-a-shape";
for (const provider of ["OPENAI", "ANTHROPIC", "OPENROUTER", "MOONSHOT", "KIMI", "LLAMA"]) {
  process.env[`${provider}_API_KEY`] = KEY;
}

// A call that missed its mock would end at this proxy, and reach no provider.
const deadEnd = createServer((_, response) => response.writeHead(403).end())
  .listen(0, "127.0.0.1")
  .unref();
await once(deadEnd, "listening");
for (const name of Object.keys(process.env)) if (/_PROXY$|^OLLAMA_HOST$/i.test(name)) delete process.env[name];
for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"])
  process.env[name] = `http://127.0.0.1:${deadEnd.address().port}`;

let folders = 0;

/** `count` files in a folder whose name no other test uses, so that no reply is shared by chance. */
export function modules(count) {
  const dir = `area${folders++}`;
  const file = (n) => [`${dir}/m${n}.ts`, `export function work${n}(input: string) { return input }\n`];
  return { dir, files: manyFiles(count, file) };
}

export const answer = (items) =>
  items.map((id) => `${id}: Model text for ${id.replace(/\W/g, " ").trim() || "root"}`).join("\n");

/** A callback that records its requests in `.calls`. */
export function recorder(reply = ({ items }) => answer(items)) {
  const llm = async (request) => reply(request, llm.calls.push(request));
  llm.calls = [];
  llm.asked = () => llm.calls.flatMap((call) => call.items).sort();
  return llm;
}

/**
 * The options that reach a scripted model through `provider`, and the calls that it gets. `script(request, number)`
 * gives `{text, stop, usage}`, `{status, error, headers}`, `{raw}`, `'hang'`, `'reset'`, or nothing for a good reply.
 * With `tls`, a key and a certificate, it speaks HTTPS.
 */
export async function serve(t, provider, script = () => {}, tls) {
  const calls = [];
  const play = async (request) =>
    (await script(request, calls.push({ ...request, at: performance.now() }))) ?? { text: answer(request.items) };
  if (provider === "callback") return { calls, options: { llm: (request) => play(request).then(asCallback) } };

  const server = (tls ? createSecureServer : createServer)({ ...tls }, async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()));
    const prompt = body.messages.at(-1).content;
    const items = [...prompt.matchAll(/^## (.*)$/gm)].map((match) => match[1]);
    const maxTokens = body.max_tokens ?? body.max_completion_tokens;
    const ended = new AbortController();
    response.on("close", () => ended.abort());
    const { url, headers } = incoming;
    const step = await play({ prompt, items, maxTokens, body, url, headers, signal: ended.signal });
    if (step === "hang") return;
    if (step === "reset") return incoming.socket.destroy();
    response.writeHead(step.status ?? 200, step.headers);
    response.end(step.raw ?? JSON.stringify(step.error ? { error: step.error } : asResponse(provider, step)));
  });
  const baseUrl = `${tls ? "https" : "http"}://${await listen(t, server)}/v1`;
  return { calls, options: { model: `${provider}/test-model`, baseUrl } };
}

function asResponse(provider, { text, stop, usage }) {
  if (provider === "anthropic") {
    const content = [{ type: "thinking", thinking: "Hm." }, ...(text ? [{ type: "text", text }] : [])];
    const stop_reason = { cut: "max_tokens", refused: "refusal" }[stop] ?? "end_turn";
    return { content, stop_reason, usage: { input_tokens: 100, output_tokens: 10 } };
  }
  const finish_reason = { cut: "length", refused: "content_filter" }[stop] ?? "stop";
  return {
    choices: [{ message: { content: text ?? null }, finish_reason }],
    usage: usage ?? { prompt_tokens: 100, completion_tokens: 10 },
  };
}

function asCallback(step) {
  if (step === "hang") return new Promise(() => {});
  if (step === "reset") throw new Error("socket hang up");
  if (step.error)
    throw Object.assign(new Error(step.error.message), { status: step.status, headers: new Headers(step.headers) });
  if (step.raw) return { rubbish: step.raw };
  return {
    text: step.stop === "refused" ? "" : step.text,
    isCutOff: step.stop === "cut",
    usage: { inputTokens: 100, outputTokens: 10 },
  };
}

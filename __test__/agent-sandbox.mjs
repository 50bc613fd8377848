// Runs inside a network namespace: starts a mock model on loopback, runs an agent against it, and prints what came.
// Standard input has { cwd, env, port, commands, replies }. A reply is { text } or { tool, input }, and may set `tokens`.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { json, text } from "node:stream/consumers";

/** By a part of the address, the server-sent events that carry a reply. */
const PROTOCOLS = {
  "/responses": ({ text, tool, input, tokens }, id) => {
    const call =
      typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) };
    const [name, namespace] = tool?.split(".").reverse() ?? [];
    const item = tool
      ? { ...call, call_id: id, name, namespace }
      : { type: "message", role: "assistant", id, content: [{ type: "output_text", text }] };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
  "/chat/completions": ({ text, tool, input, tokens }, id) => {
    const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
    const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
    return [
      {
        id,
        choices: [{ index: 0, delta: { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) } }],
      },
      { id, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage },
    ];
  },
  "/models/": ({ text, tool, input, tokens }) => {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
    return [
      { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata, totalTokens: 1 },
    ];
  },
};

execFileSync("ip", ["link", "set", "lo", "up"]);
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "an agent is run only where it can reach nothing");

const { cwd, env, port, commands, replies } = await json(process.stdin);
const [requests, runs] = [[], []];
const server = createServer(async (request, response) => {
  const protocol = Object.entries(PROTOCOLS).find(([part]) => request.url.includes(part))?.[1];
  if (!protocol || request.method !== "POST") return response.writeHead(404).end();
  const body = await json(request);
  // Titles and summaries are asked for without tools.
  const isTurn = body.tools?.length > 0;
  if (isTurn) requests.push(body);
  const reply = (isTurn && replies.shift()) || { text: "Nothing more." };
  const events = protocol({ tokens: 100, ...reply }, `call_${requests.length}`).map((event) => JSON.stringify(event));
  const isStream = body.stream || request.url.includes("alt=sse");
  response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json" });
  response.end(isStream ? events.map((event) => `data: ${event}\n\n`).join("") : events[0]);
});
await once(server.listen(port, "127.0.0.1"), "listening");

for (const [program, ...args] of commands) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: 240_000 });
  const [[status], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  runs.push({ status, output: stdout + stderr });
}
process.stdout.write(JSON.stringify({ requests, runs }), () => process.exit());

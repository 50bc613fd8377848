// The Pi extension. It only wires Pi's events to the session in the addon, which makes every decision.
import { createRequire } from "node:module";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";

// Node's own loader is faster than Pi's transpiling one, and the addon can be found from there.
const require = createRequire(import.meta.url);
const { connect }: typeof import("./lib/pi-session.js") = require("./lib/pi-session.js");
const { conversation, history, pathOf, saved, textOf, withBlock }: typeof import("./lib/pi-history.js") =
  require("./lib/pi-history.js");
const { registerTools }: typeof import("./lib/pi-tools.js") = require("./lib/pi-tools.js");
const { views }: typeof import("./lib/pi-view.js") = require("./lib/pi-view.js");

export default function projectMap(pi: ExtensionAPI) {
  const send = connect(pi);
  let wantsBody = false;

  const bundleViews = views(Text);
  registerTools(pi, send, bundleViews);
  pi.registerMessageRenderer("pi-project-map-bundle", bundleViews.message);

  pi.on("session_start", async (_, ctx) => {
    await send(ctx, { type: "start", saved: saved(ctx), history: history(ctx) });
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const text = "prompt" in event ? event.prompt : "";
    const { messages = [] } = await send(ctx, {
      type: "prompt",
      text,
      history: history(ctx),
      conversation: conversation(ctx),
    });
    for (const message of messages) pi.sendMessage(message, { deliverAs: "nextTurn" });
  });

  pi.on("message_end", async ({ message }, ctx) => {
    const text = textOf(message);
    if (text) await send(ctx, { type: "said", text });
  });

  // Unlike `context`, this leaves Pi's system messages where they are, and runs after extensions that prune.
  pi.on("context_with_system", async ({ messages }, ctx) => {
    const past = history(ctx);
    const actions = await send(ctx, { type: "request", roles: messages.map(({ role }) => role), history: past });
    wantsBody = actions.wantsBody ?? false;
    return { messages: withBlock(messages, actions.block ?? past.block, actions.position) };
  });

  pi.on("before_provider_request", async ({ payload }, ctx) => {
    if (!wantsBody) return;
    wantsBody = false;
    await send(ctx, { type: "sent", body: JSON.stringify(payload) });
  });

  pi.on("tool_call", async (event, ctx) => {
    const { guard } = await send(ctx, { type: "toolCall", tool: event.toolName, path: pathOf(event) });
    return guard ? { block: true, reason: guard } : undefined;
  });

  pi.on("tool_result", async (event, ctx) => {
    await send(ctx, { type: "toolResult", tool: event.toolName, path: pathOf(event) });
  });

  pi.on("turn_end", async ({ toolResults, entries }, ctx) => {
    const { messages = [] } = await send(ctx, {
      type: "turnEnd",
      goesOn: toolResults.length > 0,
      history: history(ctx),
    });
    return { entries: [...entries, ...messages.map((message) => ({ type: "custom_message" as const, ...message }))] };
  });

  pi.on("user_bash", async (_, ctx) => {
    await send(ctx, { type: "userShell" });
  });

  pi.on("session_shutdown", async (_, ctx) => {
    await send(ctx, { type: "shutdown" });
  });
}

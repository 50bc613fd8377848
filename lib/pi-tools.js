// The agent's tools and the user's command in Pi.
"use strict";

const tools = require("../tools.json");
const { Writer } = require("./pi-model.js");
const { show } = require("./pi-session.js");

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @import { Send } from "./pi-session.js" */

/** @type {Record<string, string>} */
const PHASES = { parse: "Reading", write: "Writing", summarize: "Summarizing" };
const PROGRESS_KEY = "project-map-progress";

/**
 * @param {ExtensionAPI} pi
 * @param {Send} send
 * @param {import("./pi-view.js").Views} views
 */
function registerTools(pi, send, views) {
  for (const tool of tools.filter(({ hosts }) => hosts.includes("pi"))) {
    const { name, label, operation } = tool;
    pi.registerTool({
      name,
      label,
      ...describe(tool),
      renderResult: operation === "retrieve" ? views.result : undefined,
      // Two dialogs must not open at once.
      executionMode: ["init", "reinit", "validate"].includes(operation) ? "sequential" : undefined,
      async execute(_id, params, signal, onUpdate, ctx) {
        const { text, isError, summary, writer } = await run(
          send,
          ctx,
          { type: "tool", operation, arguments: params },
          signal,
          (line) => onUpdate?.({ content: [{ type: "text", text: line }], details: {} }),
        );
        return { content: [{ type: "text", text }], details: { summary }, isError, usage: writer.usage };
      },
    });
  }

  /** @type {ExtensionContext | undefined} */
  let started;
  // A command has no signal of its own, and must not go on spending once its session has ended.
  const ended = new AbortController();
  pi.on("session_start", (_, ctx) => void (started = ctx));
  pi.on("session_shutdown", () => ended.abort());

  pi.registerCommand("project-map", {
    description: "Show the maps' status, run an action, or set the mode or budget",
    async getArgumentCompletions(line) {
      const { completions = [] } = started ? await send(started, { type: "complete", line }) : {};
      return completions.map(([value, description]) => ({ value, label: value, description }));
    },
    async handler(line, ctx) {
      const { text, isError, writer } = await run(send, ctx, { type: "command", line }, ended.signal, (progress) =>
        ctx.ui.setStatus(PROGRESS_KEY, progress),
      );
      if (ended.signal.aborted) return;
      const { model, usage } = writer;
      if (model && usage) pi.appendUsage({ kind: "project-map", provider: model.provider, model: model.id, usage });
      ctx.ui.setStatus(PROGRESS_KEY, undefined);
      show(ctx, text, isError ? "error" : "info");
    },
  });
}

/**
 * What the model is told of `tool`, with every request. Pi keeps the maps true itself, so housekeeping gets few words.
 * @param {(typeof tools)[number]} tool
 * @returns {{ description: string, parameters: any, promptSnippet?: string }}
 */
function describe({ description, briefly, snippet, parameters }) {
  if (!briefly) return { description, parameters, promptSnippet: snippet };
  const properties = Object.entries(parameters.properties).map(([name, { description: _, ...type }]) => [name, type]);
  return { description: briefly, parameters: { ...parameters, properties: Object.fromEntries(properties) } };
}

/**
 * Sends `what` until the session has no more questions about it.
 * @param {Send} send
 * @param {ExtensionContext} ctx
 * @param {Parameters<Send>[1]} what
 * @param {AbortSignal | undefined} signal
 * @param {(line: string) => void} report
 */
async function run(send, ctx, what, signal, report) {
  const writer = new Writer(ctx);
  /** @type {Record<string, unknown>} */
  const answers = {};
  for (;;) {
    const { question, reply } = await send(ctx, what, {
      answers,
      signal,
      llm: (request) => writer.complete(request),
      onProgress: ({ phase, done, total }) => report(`${PHASES[phase]} ${done}/${total}`),
    });
    if (!question) return { text: "", isError: true, ...reply, writer };
    if (question.id === "writer") {
      answers.writer = writer.choose(question.name);
      continue;
    }
    report("Waiting for the user");
    answers[question.id] = (await ctx.ui.select(question.title, question.options, { signal })) ?? "";
  }
}

module.exports = { registerTools };

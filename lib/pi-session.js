// Hands Pi's events to the session in the addon, and carries out the actions that any of them may bring.
// src/hosts/pi/protocol.rs defines both.
"use strict";

const { loadAddon } = require("./addon.js");
const { encode, follow } = require("./call.js");
const { BLOCK_ENTRY, STATE_ENTRY } = require("./pi-history.js");
const { describeModel } = require("./pi-model.js");

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */

/**
 * @typedef {object} Actions
 * @property {{ customType: string, content: string, display: boolean, details: unknown }[]} [messages]
 * @property {import("./pi-history.js").Block} [block]
 * @property {object} [saved]
 * @property {number} [position]
 * @property {boolean} [wantsBody]
 * @property {string} [guard]
 * @property {{ id: "writer", name: string } | { id: "consent" | "summaries", title: string, options: string[] }} [question]
 * @property {{ text: string, isError: boolean, summary?: string }} [reply]
 * @property {[string, string][]} [completions]
 * @property {string} [status]
 * @property {string[]} [notices]
 * @property {boolean} [isRefreshing]
 *
 * @typedef {import("./call.js").Hooks & { answers?: object }} Extras
 * @typedef {(ctx: ExtensionContext, what: { type: string, [field: string]: unknown }, extras?: Extras) => Promise<Actions>} Send
 */

const STATUS_KEY = "project-map";

/**
 * The function that sends one event. It never rejects, since a throw in a hook can block a tool.
 * @param {ExtensionAPI} pi
 * @returns {Send}
 */
function connect(pi) {
  /** @type {import("./addon.js").PiSession | undefined} */
  let session;
  /** @type {string | undefined} */
  let status;
  /** @type {Set<string>} */
  const failures = new Set();
  let hasEnded = false;

  /** @type {Send} */
  async function send(ctx, what, { answers, ...hooks } = {}) {
    try {
      const current = (session ??= new (loadAddon().PiSession)());
      const event = encode({ cwd: ctx.cwd, hasUi: ctx.hasUI, model: describeModel(ctx.model), answers, what });
      // Only a new block can keep a run waiting. The other hooks must see an aborted run to its end.
      const signal = what.type === "request" && !ctx.signal?.aborted ? ctx.signal : undefined;
      /** @type {Actions} */
      const actions = await follow((onEvent) => current.handle(event, onEvent), { signal, ...hooks });
      // After a shutdown, Pi's objects throw at a touch.
      if (!hasEnded) carryOut(ctx, actions);
      hasEnded ||= what.type === "shutdown";
      return actions;
    } catch (/** @type {any} */ error) {
      const text = `Project map: ${error?.message ?? error}`;
      if (error?.code !== "ABORTED" && !hasEnded && !failures.has(text)) warn(ctx, text);
      failures.add(text);
      return { reply: { text, isError: true } };
    }
  }

  /**
   * @param {ExtensionContext} ctx
   * @param {Actions} actions
   */
  function carryOut(ctx, actions) {
    if (actions.block) pi.appendEntry(BLOCK_ENTRY, actions.block);
    if (actions.saved) pi.appendEntry(STATE_ENTRY, actions.saved);
    if (actions.status != null && actions.status !== status) {
      status = actions.status;
      ctx.ui.setStatus(STATUS_KEY, status ? dim(ctx, status) : undefined);
    }
    for (const notice of actions.notices ?? []) warn(ctx, notice);
    if (actions.isRefreshing) void send(ctx, { type: "awaitRefresh" });
  }

  return send;
}

/**
 * `text` in the colour of the rest of the footer.
 * @param {ExtensionContext} ctx
 * @param {string} text
 */
function dim(ctx, text) {
  return ctx.mode === "tui" ? ctx.ui.theme.fg("dim", text) : text;
}

/**
 * Shows `text` to the user. Without a UI, Pi drops notifications.
 * @param {ExtensionContext} ctx
 * @param {string} text
 * @param {"info" | "warning" | "error"} level
 */
function show(ctx, text, level) {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else console.error(text);
}

/**
 * @param {ExtensionContext} ctx
 * @param {string} text
 */
function warn(ctx, text) {
  try {
    show(ctx, text, "warning");
  } catch {
    // The session was replaced meanwhile, and there is nobody to tell.
  }
}

module.exports = { connect, show };

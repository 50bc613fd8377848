// Reads our traces out of Pi's session and events, and puts the block into a request.
"use strict";

/** @import { ContextEvent, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @typedef {ContextEvent["messages"][number]} AgentMessage */
/** @typedef {{ text: string }} Block */

const BLOCK_ENTRY = "pi-project-map-block";
const STATE_ENTRY = "pi-project-map-state";

/**
 * What the current branch holds of ours.
 * @param {ExtensionContext} ctx
 */
function history({ sessionManager }) {
  const branch = sessionManager.getBranch();
  const recent = branch.slice(branch.findLastIndex((entry) => entry.type === "compaction") + 1);
  const blockAt = recent.findLastIndex((entry) => entry.type === "custom" && entry.customType === BLOCK_ENTRY);
  return {
    block: /** @type {{ data: Block } | undefined} */ (recent[blockAt])?.data,
    noted: details(recent.slice(blockAt + 1), "versions"),
    hasReply: recent.some((entry) => entry.type === "message" && entry.message.role === "assistant"),
    told: details(sessionManager.buildContextEntries(), "topic"),
  };
}

/**
 * The text that the model still sees: what was said, read, written and added. Only the latest part of a huge one.
 * @param {ExtensionContext} ctx
 */
function conversation({ sessionManager }) {
  const MAX_CHARACTERS = 1_000_000;
  /** @type {(value: unknown) => string[]} */
  const texts = (value) =>
    typeof value === "string" ? [value] : value && typeof value === "object" ? Object.values(value).flatMap(texts) : [];
  const contents = sessionManager.buildContextEntries().flatMap((entry) => {
    const content = /** @type {any} */ (entry.type === "message" ? entry.message : entry).content;
    return Array.isArray(content) ? content.flatMap((part) => texts(part.text ?? part.arguments)) : texts(content);
  });
  return contents.join("\n").slice(-MAX_CHARACTERS);
}

/**
 * The session's settings and spending. They are taken from every branch, so that a tree move refunds nothing.
 * @param {ExtensionContext} ctx
 */
function saved({ sessionManager }) {
  const last = sessionManager
    .getEntries()
    .findLast((entry) => entry.type === "custom" && entry.customType === STATE_ENTRY);
  return last?.type === "custom" ? last.data : undefined;
}

/**
 * @param {AgentMessage[]} messages
 * @param {Block | undefined} block
 * @param {number | null | undefined} position
 * @returns {AgentMessage[]}
 */
function withBlock(messages, block, position) {
  if (!block || position == null) return messages;
  // Pi trusts a reply's token count only if nothing before it is newer.
  const timestamp = 0;
  return messages.toSpliced(position, 0, {
    role: "custom",
    customType: BLOCK_ENTRY,
    content: block.text,
    display: false,
    timestamp,
  });
}

/**
 * What the user or the agent said in `message`: no thinking, tool call, tool result or extension's text.
 * @param {AgentMessage} message
 */
function textOf(message) {
  if (message.role !== "user" && message.role !== "assistant") return "";
  if (typeof message.content === "string") return message.content;
  return message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** @param {{ input: object }} event */
function pathOf({ input }) {
  return "path" in input && typeof input.path === "string" ? input.path : undefined;
}

/**
 * The detail `name` of each of our messages that has it.
 * @param {import("@earendil-works/pi-coding-agent").SessionEntry[]} entries
 * @param {string} name
 */
function details(entries, name) {
  return entries.flatMap((entry) => {
    const isOurs = entry.type === "custom_message" && entry.customType.startsWith("pi-project-map-");
    return (isOurs ? /** @type {any} */ (entry.details)?.[name] : undefined) ?? [];
  });
}

module.exports = { BLOCK_ENTRY, STATE_ENTRY, conversation, history, pathOf, saved, textOf, withBlock };

// Hands OpenCode's events to `project-map hook opencode`, and puts the answers into its requests.
// `project-map setup opencode` copies this file, so it imports nothing of ours.
import { execFile } from "node:child_process";

/**
 * The little that is used of OpenCode's types.
 * @typedef {{ id: string, type: string, text?: string, synthetic?: boolean, state?: Record<string, any> }} Part
 * @typedef {{ id: string, sessionID: string, role: string, summary?: unknown }} Info
 * @typedef {{ info: Info, parts: Part[] }} Message
 * @typedef {{ tool: string, sessionID: string, args?: unknown }} Call
 * @typedef {{ session: { messages(request: { path: { id: string } }): Promise<{ data?: Message[] }> } }} Client
 */

const NAME = "project-map";
const WRITERS = ["edit", "write", "apply_patch", "bash"];
const TIMEOUT_MS = 10_000;
const MAX_CONVERSATION_CHARACTERS = 1_000_000;
const MAX_SESSIONS = 100;

/** @param {() => string[]} command The program and the arguments that run the executable. */
export function pluginFor(command) {
  return { id: NAME, server: async (/** @type {any} */ input) => hooks(command(), input) };
}

/**
 * @param {string[]} command
 * @param {{ client: Client, directory: string }} input
 */
function hooks([program, ...leading], { client, directory }) {
  /** @type {Map<string, string>} By session. Each is replayed, so that a cached prefix holds. */
  const blocks = new Map();
  /** @type {Set<string>} The sessions whose next request goes to the summariser. */
  const compacting = new Set();

  /**
   * The context for an event, or "" whatever goes wrong.
   * @type {(event: string, session: string, fields: object) => Promise<string>}
   */
  const ask = (event, session, fields) =>
    new Promise((resolve) => {
      const options = { timeout: TIMEOUT_MS, windowsHide: true };
      const child = execFile(program, [...leading, "hook", "opencode"], options, (_, output) => resolve(output));
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: directory, ...fields }));
    })
      .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
      .catch(() => "");

  /** @type {(session: string, source?: string) => Promise<string | undefined>} */
  const blockOf = async (session, source = "resume") => {
    if (!blocks.has(session)) blocks.set(session, await ask("SessionStart", session, { source }));
    for (const oldest of [...blocks.keys()].slice(0, -MAX_SESSIONS)) blocks.delete(oldest);
    return blocks.get(session);
  };

  /** @type {(event: string, call: Call) => Promise<string> | string} */
  const askAboutTool = (event, { tool, sessionID, args }) =>
    WRITERS.includes(tool) ? ask(event, sessionID, { tool_name: tool, tool_input: args }) : "";

  return {
    /** @param {{ mcp?: Record<string, unknown> }} config */
    async config(config) {
      config.mcp = { [NAME]: { type: "local", command: [program, ...leading, "mcp"] }, ...config.mcp };
    },

    /** @type {(input: { sessionID: string }, output: { message: Info, parts: Part[] }) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      // The project may have been mapped since, or have been too slow.
      if (blocks.get(sessionID) === "") blocks.delete(sessionID);
      await blockOf(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length === 0) return;
      const earlier = await client.session.messages({ path: { id: sessionID } }).catch(() => ({ data: [] }));
      const prompt = typed.map((part) => part.text).join("\n");
      const text = await ask("UserPromptSubmit", sessionID, { prompt, conversation: conversation(earlier.data ?? []) });
      if (text) parts.push(addedPart(message, `${parts[parts.length - 1].id}m`, text));
    },

    /** @type {(input: unknown, output: { messages: Message[] }) => Promise<void>} */
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const first = messages.findIndex(({ info }) => info.role === "user");
      if (first < 0) return;
      const { info, parts } = messages[first];
      if (compacting.delete(info.sessionID)) return;
      const block = await blockOf(info.sessionID);
      if (block) messages[first] = { info, parts: [addedPart(info, "prt_map", block), ...parts] };
    },

    /** @param {{ sessionID: string }} input */
    "experimental.session.compacting": async ({ sessionID }) => {
      compacting.add(sessionID);
      blocks.delete(sessionID);
      await blockOf(sessionID, "compact");
    },

    /** @type {(input: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async (call, { args }) => {
      await askAboutTool("PreToolUse", { ...call, args });
    },

    /** @type {(input: Call, output?: { output: string }) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const note = await askAboutTool("PostToolUse", call);
      if (note && result) result.output += `\n\n${note}`;
    },
  };
}

/** @type {(message: Info, id: string, text: string) => Part & { sessionID: string, messageID: string }} */
function addedPart({ id: messageID, sessionID }, id, text) {
  return { id, sessionID, messageID, type: "text", text, synthetic: true };
}

/**
 * What the agent has said and read since the last compaction, but for tool output that has been pruned.
 * @param {Message[]} messages
 */
function conversation(messages) {
  const replies = messages.filter(({ info }) => info.role === "assistant");
  const summary = replies.findLastIndex(({ info }) => info.summary);
  const parts = replies.slice(Math.max(summary, 0)).flatMap((reply) => reply.parts);
  const texts = parts.map(({ text, state }) => text ?? (state?.time?.compacted ? "" : (state?.output ?? "")));
  return texts.join("\n").slice(-MAX_CONVERSATION_CHARACTERS);
}

// One of Pi's models as the writer of summaries, with Pi's credentials.
"use strict";

/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @typedef {NonNullable<ExtensionContext["model"]>} Model */
/** @typedef {Parameters<ExtensionAPI["appendUsage"]>[0]["usage"]} Usage */

/** A base URL on this machine or its private network. */
const NEARBY =
  /^https?:\/\/(localhost|\[::1\]|[\w.-]+\.local|host\.docker\.internal|0\.0\.0\.0|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+)([:/]|$)/i;

/** @param {Model | undefined} model */
function describeModel(model) {
  if (!model) return undefined;
  const known = (/** @type {number | undefined} */ number) =>
    Number.isFinite(number) ? Math.max(Number(number), 0) : 0;
  return {
    name: `${model.provider}/${model.id}`,
    window: Math.floor(known(model.contextWindow)),
    prices: [known(model.cost?.input), known(model.cost?.output)],
    // A nearby address with a price is a gateway to a hosted model.
    isLocal: NEARBY.test(model.baseUrl ?? "") && !known(model.cost?.output),
  };
}

/** The model of one tool call or command, and what it has cost. */
class Writer {
  /** @type {Model | undefined} */
  model;
  /** @type {Usage | undefined} */
  usage;

  /** @param {ExtensionContext} ctx */
  constructor(ctx) {
    this.registry = ctx.modelRegistry;
  }

  /**
   * Takes the model called provider/name, and lists it if Pi has it.
   * @param {string} name
   */
  choose(name) {
    const [provider, ...id] = name.split("/");
    this.model = this.registry.find(provider, id.join("/"));
    return this.model ? [describeModel(this.model)] : [];
  }

  /** @param {{ system: string, prompt: string, maxTokens: number, signal: AbortSignal }} request */
  async complete({ system, prompt, maxTokens, signal }) {
    // Given no model, Pi dies of an unhandled rejection.
    if (!this.model) throw new Error("no model is chosen");
    const context = {
      systemPrompt: system,
      messages: [{ role: /** @type {const} */ ("user"), content: prompt, timestamp: Date.now() }],
    };
    /** @type {{ status: number, headers: Record<string, string> } | undefined} */
    let refusal;
    const stream = this.registry.streamSimple(this.model, context, {
      signal,
      maxTokens: Math.min(maxTokens, this.model.maxTokens || maxTokens),
      // As in Pi's own one-off calls: some providers demand an id, and a cache that is never read still costs.
      sessionId: crypto.randomUUID(),
      cacheRetention: "none",
      // The core retries, so that all calls wait together.
      maxRetries: 0,
      // Pi's error is only a message, so the status and the headers are caught here.
      onResponse: (response) => void (refusal = response.status >= 400 ? response : undefined),
    });
    const reply = await stream.result();
    this.usage = add(this.usage, reply.usage);
    if (reply.stopReason === "error" || reply.stopReason === "aborted") {
      throw Object.assign(new Error(reply.errorMessage ?? reply.stopReason), refusal);
    }
    const { input, cacheRead, cacheWrite, output, totalTokens } = reply.usage;
    return {
      text: reply.content.map((part) => (part.type === "text" ? part.text : "")).join(""),
      isCutOff: reply.stopReason === "length",
      // A server that counts nothing must not make the calls look free.
      usage: totalTokens > 0 ? { inputTokens: input + cacheRead + cacheWrite, outputTokens: output } : undefined,
    };
  }
}

/**
 * The sum of two records of numbers, however deep.
 * @param {any} total
 * @param {any} more
 * @returns {any}
 */
function add(total, more) {
  if (typeof more === "number") return (total ?? 0) + more;
  if (typeof more !== "object" || more === null) return total;
  return {
    ...total,
    ...Object.fromEntries(Object.entries(more).map(([name, value]) => [name, add(total?.[name], value)])),
  };
}

module.exports = { Writer, describeModel };

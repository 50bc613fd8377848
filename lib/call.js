// Turns the addon's stream of events for one operation into a promise.
"use strict";

/**
 * @typedef {object} Hooks
 * @property {AbortSignal} [signal]
 * @property {(progress: any) => unknown} [onProgress]
 * @property {(request: any) => unknown} [llm]
 */

/**
 * @param {string} code
 * @param {string} message
 * @param {unknown} [cause]
 */
function failure(code, message, cause) {
  const name = code === "LLM" ? "LLMError" : code === "ABORTED" ? "AbortError" : "Error";
  return Object.assign(new Error(message, cause === undefined ? {} : { cause }), { name, code });
}

/**
 * Rust's JSON parser refuses half a surrogate pair, which is what cutting a string may leave.
 * @param {string} text
 * @returns {string}
 */
const wellFormed = (text) => /** @type {any} */ (text).toWellFormed();

/** @param {object} options */
function encode(options) {
  try {
    return JSON.stringify(options, (name, value) => {
      // JSON would turn these into null, which reads as "not given".
      if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`\`${name}\` is ${value}`);
      return typeof value === "string" ? wellFormed(value) : value;
    });
  } catch (/** @type {any} */ error) {
    throw failure("USAGE", `options must be plain data: ${error.message}`);
  }
}

/**
 * Those of an error's headers that say how long to wait. SDKs give a `Headers` or a plain object.
 * @param {any} headers
 */
function waitHeaders(headers) {
  const value = (/** @type {string} */ name) =>
    typeof headers?.get === "function" ? headers.get(name) : headers?.[name];
  return Object.fromEntries(["retry-after", "retry-after-ms"].map((name) => [name, String(value(name) ?? "")]));
}

/**
 * The JSON that answers a model request, whatever `llm` does.
 * @param {Hooks["llm"]} llm
 * @param {unknown} request
 */
async function ask(llm, request) {
  try {
    const reply = await llm?.(request);
    const { text, usage, isCutOff } = /** @type {any} */ (
      typeof reply === "object" && reply !== null ? reply : { text: reply }
    );
    return JSON.stringify({ text: typeof text === "string" ? wellFormed(text) : "", usage, isCutOff });
  } catch (/** @type {any} */ error) {
    const status = typeof error?.status === "number" ? error.status : undefined;
    const message = typeof error?.message === "string" ? error.message : require("node:util").inspect(error);
    return JSON.stringify({ error: wellFormed(message), status, headers: waitHeaders(error?.headers) });
  }
}

/**
 * @param {(onEvent: (event: string) => void) => import("./addon").Call} start
 * @param {Hooks} hooks
 * @returns {Promise<any>}
 */
function follow(start, { signal, onProgress, llm }) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw failure("ABORTED", "the operation was aborted", signal.reason);
    /** @type {Map<number, AbortController>} */
    const requests = new Map();
    const call = start((json) => {
      const event = JSON.parse(json);
      // A listener's fault must not become an uncaught exception in the host.
      if (event.progress) return void (async () => onProgress?.(event.progress))().catch(() => {});
      if (event.llm) return void answer(event.id, event.llm);
      if (event.isGivenUp) return requests.get(event.id)?.abort();
      signal?.removeEventListener("abort", abort);
      if (event.error) reject(failure(event.error.code, event.error.message, signal?.reason));
      else resolve(event.result);
    });
    const answer = async (/** @type {number} */ id, /** @type {object} */ request) => {
      const controller = new AbortController();
      requests.set(id, controller);
      call.reply(id, await ask(llm, { ...request, signal: controller.signal }));
      requests.delete(id);
    };
    const abort = () => call.abort();
    signal?.addEventListener("abort", abort, { once: true });
  });
}

module.exports = { encode, failure, follow };

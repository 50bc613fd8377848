// @ts-check
// The real Pi in RPC mode, whose loopback model calls one tool a prompt. Timed from the tool's start to its end.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { peakMb, toolFor } from "./tools.mjs";

export const label = "Pi";
export const staysRunning = true;
/** @param {string} name */
export const offers = (name) => toolFor("pi", name) !== undefined;

/**
 * Pi's tools answer in text, so that is what is checked.
 * @type {import("./index.mjs").Interface["check"]}
 */
export const check = (name, text, { probe }) => {
  if (!["retrieve", "outline", "impact"].includes(name)) return text.split("\n")[0];
  return text.includes(probe.file) ? "names the defining file" : "does not name the defining file";
};

/** @type {import("./index.mjs").Interface["open"]} */
export async function open({ root, cache }) {
  // Loaded late, so that the other interfaces run without the development dependencies.
  const { startPi } = await import("../../../__test__/pi-support.mjs");
  /** @type {(() => unknown)[]} */
  const cleanups = [];
  const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };
  const pi = await startPi(scope, root, { env: { PI_MAP_CACHE_DIR: cache }, driver: null });
  /** @type {Record<string, number>} */
  const lastSeen = {};
  pi.on("event", () => (lastSeen[pi.events.at(-1).type] = performance.now()));
  return {
    async call(name, options) {
      // Yes to mapping. The offer of summaries is declined, or a model's time would be in every later figure.
      pi.answers = existsSync(join(root, ".pi-map")) ? ["No"] : ["Yes", "No"];
      const result = await pi.tool(toolFor("pi", name)?.name, options);
      if (pi.events.findLast((/** @type {any} */ event) => event.type === "tool_execution_end").isError) {
        throw new Error(`${name} failed: ${result}`);
      }
      await pi.refreshed();
      return { ms: lastSeen.tool_execution_end - lastSeen.tool_execution_start, peakMb: peakMb(pi.child.pid), result };
    },
    async close() {
      for (const cleanup of cleanups) await cleanup();
    },
  };
}

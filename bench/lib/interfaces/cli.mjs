// @ts-check
// The command line as npm installs it: a new process for each call, Node's start included.

import { fileURLToPath } from "node:url";
import { timeCommand } from "../measure.mjs";

const BIN = fileURLToPath(new URL("../../../bin/project-map.js", import.meta.url));
/** @type {Record<string, string>} */
const COMMANDS = { retrieve: "context", buildInjectionPayload: "inject" };

export const label = "CLI";
export const staysRunning = false;
export const offers = () => true;
export const open = opener(() => [process.execPath, BIN]);

/**
 * Sessions that run `program` with the CLI's arguments.
 * @type {(program: () => string[]) => import("./index.mjs").Interface["open"]}
 */
export function opener(program) {
  return async ({ root, cache }) => ({
    async call(name, options) {
      const command = [...program(), COMMANDS[name] ?? name, ...Object.values(options).flat()];
      const env = { PI_MAP_CACHE_DIR: cache, PI_MAP_MODEL: "" };
      const { ms, peakMb, stdout } = timeCommand([...command, "-C", root, "--json"], root, env);
      return { ms, peakMb, result: JSON.parse(stdout) };
    },
    async close() {},
  });
}

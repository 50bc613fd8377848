// @ts-check
// Runs programs for the benchmarks that score answers.

import { execFile, execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const LAUNCHER = fileURLToPath(new URL("../../bin/project-map.js", import.meta.url));
const OUTPUT = /** @type {const} */ ({ encoding: "utf8", maxBuffer: 1 << 30 });

/** @type {(root: string, ...args: string[]) => string} */
export const git = (root, ...args) =>
  execFileSync("git", ["-C", root, "-c", "core.quotePath=false", ...args], { ...OUTPUT, stdio: "pipe" });

/**
 * What a program prints, whatever its exit status. Rejects only if it cannot be started.
 * @type {(command: string[], cwd: string) => Promise<string>}
 */
export const output = ([program, ...args], cwd) =>
  new Promise((done, fail) =>
    execFile(program, args, { ...OUTPUT, cwd }, (error, stdout) =>
      typeof error?.code === "string" ? fail(error) : done(stdout),
    ),
  );

/**
 * `impact` in `root`, through the executable or script at `cli`.
 * @type {(cli: string | undefined, root: string, args: string[]) => Promise<string>}
 */
export function impactText(cli = LAUNCHER, root, args) {
  const program = cli.endsWith(".js") ? [process.execPath, resolve(cli)] : [resolve(cli)];
  return output([...program, "-C", root, "impact", ...args], root);
}

/**
 * The same as JSON. A crash reads as an error result.
 * @type {(cli: string | undefined, root: string, args: string[]) => Promise<any>}
 */
export async function impactResult(cli, root, args) {
  const text = await impactText(cli, root, [...args, "--json"]);
  try {
    return JSON.parse(text);
  } catch {
    return { error: { message: "printed no JSON" } };
  }
}

/**
 * Maps the items two at a time, in order.
 * @type {<T, R>(items: T[], work: (item: T) => Promise<R>) => Promise<R[]>}
 */
export async function mapInPairs(items, work) {
  const results = new Array(items.length);
  const queue = items.entries();
  const drain = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all([drain(), drain()]);
  return results;
}

// @ts-check
// Timing, memory and disk figures.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/**
 * One run, or the summary of several.
 * @typedef {object} Sample
 * @property {number} ms Wall time.
 * @property {number} [peakMb] Peak resident memory: of the host, or for a cold run of all processes.
 * @property {number} [blockedMs] The longest that Node's event loop was held.
 */

const GNU_TIME = "/usr/bin/time";
const hasGnuTime = spawnSync(GNU_TIME, ["-f", "%M", "true"]).status === 0;

/**
 * Runs a command to its end. Exit status 1 is a finding, such as no match; anything above it throws.
 * Peak memory is known only where GNU time is installed.
 * @param {string[]} command
 * @param {string} cwd
 * @param {Record<string, string>} [env]
 * @returns {Sample & {stdout: string, status: number}}
 */
export function timeCommand(command, cwd, env = {}) {
  const [program, ...args] = hasGnuTime ? [GNU_TIME, "-f", "%M", ...command] : command;
  const start = performance.now();
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const ms = performance.now() - start;
  if (error || status === null || status > 1 || (status === 1 && !stdout)) {
    throw new Error(`${command.join(" ")} failed: ${error?.message ?? stderr}`);
  }
  const peakMb = hasGnuTime ? Number(stderr.trimEnd().split("\n").at(-1)) / 1024 : undefined;
  return { ms, peakMb, stdout, status };
}

/**
 * The median time, and the worst of the other figures.
 * @param {Sample[]} samples
 * @returns {Sample}
 */
export function summarize(samples) {
  const times = samples.map((sample) => sample.ms).sort((a, b) => a - b);
  const middle = (times.length - 1) / 2;
  /** @param {"peakMb" | "blockedMs"} key */
  const worst = (key) => {
    const known = samples.flatMap((sample) => sample[key] ?? []);
    return known.length > 0 ? Math.max(...known) : undefined;
  };
  const ms = (times[Math.floor(middle)] + times[Math.ceil(middle)]) / 2;
  return { ms, peakMb: worst("peakMb"), blockedMs: worst("blockedMs") };
}

/** @type {(folder: string) => number} */
export function folderMb(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.map((name) => statSync(join(folder, name))).filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
}

// @ts-check
// The yardsticks: CodeGraph for the command line, and `git status`, the floor for an answer that is never stale.

import { join, resolve } from "node:path";
import { folderMb, summarize, timeCommand } from "./measure.mjs";

/** @typedef {import("./corpus.mjs").Corpus} Corpus */
/** @typedef {import("./operations.mjs").Repeats} Repeats */
/** @typedef {Record<string, import("./measure.mjs").Sample & {cacheMb?: number}>} Peers */

const CODEGRAPH_ENV = {
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_DAEMON: "1",
};

/** @type {(folder: string) => string} */
export function codeGraphCommand(folder) {
  return resolve(folder, "node_modules/.bin/codegraph");
}

/** @type {(corpus: Corpus, repeats: Repeats) => Peers} */
export function timeGitStatus(corpus, repeats) {
  corpus.reset();
  const status = () => timeCommand(["git", "status", "--porcelain"], corpus.root);
  status();
  return { "git status": summarize(Array.from({ length: repeats.warm }, status)) };
}

/** @type {(corpus: Corpus, command: string, repeats: Repeats) => Peers} */
export function timeCodeGraph(corpus, command, repeats) {
  /** @type {(count: number, args: string[], prepare?: () => void) => Peers[string]} */
  const time = (count, args, prepare) => {
    const samples = Array.from({ length: count }, () => {
      prepare?.();
      const sample = timeCommand([command, ...args], corpus.root, CODEGRAPH_ENV);
      if (sample.status !== 0) throw new Error(`codegraph ${args[0]} failed: ${sample.stdout}`);
      return sample;
    });
    return { ...summarize(samples), cacheMb: folderMb(join(corpus.root, ".codegraph")) };
  };
  return {
    "codegraph init": time(repeats.cold, ["init", "-y"], corpus.reset),
    "codegraph sync": time(repeats.warm, ["sync"]),
    "codegraph explore": time(repeats.warm, ["explore", corpus.probe.query]),
    "codegraph sync, one edit": time(repeats.warm, ["sync"], corpus.addFunction),
  };
}

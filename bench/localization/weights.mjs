// @ts-check
// The file of weights that the addon is built with.

import { readFileSync, writeFileSync } from "node:fs";

/** @typedef {Record<string, Record<string, [terse: number, wordy: number]>>} Weights By model and signal. */

const FILE = new URL("../../src/retrieve/weights.json", import.meta.url);

/** @returns {Weights} */
export const readWeights = () => JSON.parse(readFileSync(FILE, "utf8"));

/** @param {Weights} weights */
export function writeWeights(weights) {
  const json = JSON.stringify(weights, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value), 2);
  writeFileSync(FILE, `${json.replace(/\[\s+(\S+)\s+(\S+)\s+\]/g, "[$1 $2]")}\n`);
}

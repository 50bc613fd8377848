#!/usr/bin/env node
// @ts-check
// Measures the default block: its size, and how many of the files that fixes changed lie in a folder that it names.

import { dirname } from "node:path/posix";
import { parseArgs } from "node:util";
import { buildInjectionPayload, init } from "../index.js";
import { checkouts, readLines } from "./localization/cases.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { keep: { type: "string" } } });
const [clones, ...files] = positionals;
if (files.length === 0) {
  console.error("usage: node bench/block.mjs <folder of git clones> <cases.jsonl>... [--keep DIR]");
  process.exit(2);
}

/**
 * The folders that a line of the digest names.
 * @param {string} line
 */
function foldersOf(line) {
  const [, start = "", names = "", end = ""] = line.match(/^- (.*?)(?:\{(.*)\}(.*?))?\/(?: — |$)/) ?? [];
  return names.split(",").map((name) => start + name + end);
}

/** @type {{ repo: string, tokens: number, named: boolean[] }[]} */
const outcomes = [];
for (const [{ repo, gold }, root] of checkouts(files.flatMap(readLines), clones, { keep: values.keep })) {
  await init({ root });
  const { text, tokens } = await buildInjectionPayload({ root, contextWindow: 128_000 });
  const digest = text.split("\n## source folders\n")[1] ?? "";
  const folders = new Set([".", ...digest.split("\n").flatMap(foldersOf)]);
  outcomes.push({ repo, tokens, named: gold.map((file) => folders.has(dirname(file))) });
}

console.log(
  "| repository | most tokens | mean tokens | changed files | in a named folder, % |\n| --- | --- | --- | --- | --- |",
);
for (const group of ["all", ...new Set(outcomes.map(({ repo }) => repo))]) {
  const own = outcomes.filter(({ repo }) => group === "all" || repo === group);
  const [tokens, named] = [own.map(({ tokens }) => tokens), own.flatMap(({ named }) => named)];
  const mean = tokens.reduce((a, b) => a + b) / tokens.length;
  const share = (100 * named.filter(Boolean).length) / named.length;
  console.log(`| ${[group, Math.max(...tokens), mean.toFixed(0), named.length, share.toFixed(1)].join(" | ")} |`);
}

#!/usr/bin/env node
// @ts-check
// Asks for each case's bundle, and prints Markdown tables of how often it holds the answer.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { retrieve } from "../index.js";
import { Bm25 } from "./localization/bm25.mjs";
import { call, checkouts, forms, git, readLines, withSummaries } from "./localization/cases.mjs";
import { judge, scoreTables } from "./localization/scores.mjs";

const USAGE = `usage: node bench/localization.mjs <folder of git clones> <cases.jsonl>... [options]

A case is {id, repo: "owner/name", commit, query, gold: [paths]}, where commit is the tree before the fix, and may have
typed, lines, functions and sets. Its clone is the folder "name" or "owner__name". Build the addon first.

  --folds FILE      use the weights that bench/fit.mjs fitted without the case's repository
  --summaries DIR   also ask each case with its repository's model-written summaries, where DIR has them
  --budget N        tokens; default 1500
  --repo NAME       only the cases of this repository; may be repeated
  --hide-days N     also hide the N days of history before each case; Infinity hides all
  --bm25            add plain BM25 as a baseline
  --keep DIR        keep the trees and caches there, which makes the next run quicker
  --out FILE        write each case's outcome, one JSON object a line`;

const LIMIT = 8;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    folds: { type: "string" },
    summaries: { type: "string" },
    budget: { type: "string", default: "1500" },
    repo: { type: "string", multiple: true },
    "hide-days": { type: "string", default: "0" },
    bm25: { type: "boolean" },
    keep: { type: "string" },
    out: { type: "string" },
  },
});
const [clones, ...files] = positionals;
const [budget, hiddenDays] = [Number(values.budget), Number(values["hide-days"])];
if (files.length === 0 || !(hiddenDays >= 0)) {
  console.error(USAGE);
  process.exit(2);
}
const cases = files
  .flatMap(readLines)
  .filter(({ repo }) => values.repo?.some((name) => [repo, basename(repo)].includes(name)) ?? true);
/** @type {{ leftOut: string[], weights: object }[]} */
const folds = values.folds ? JSON.parse(readFileSync(values.folds, "utf8")) : [];

/** @type {import("./localization/scores.mjs").Outcome[]} */
const outcomes = [];
/** @type {{ root: string, index: Bm25 } | undefined} */
let baseline;
for (const [one, root] of checkouts(cases, clones, { hiddenDays, keep: values.keep })) {
  const weights = folds.find(({ leftOut }) => leftOut.includes(one.repo))?.weights;
  const ask = async (/** @type {string} */ ranker) => {
    for (const [form, query] of forms(one)) {
      const search = { query, limit: LIMIT, budget };
      const bundle = weights
        ? (await call(root, { ask: "bundle", weights, ...search })).bundle
        : await retrieve({ root, ...search });
      outcomes.push(judge(one, `${ranker}, ${form}`, bundle));
    }
  };
  await ask("context");
  await withSummaries(values.summaries, one, root, () => ask("with summaries"));
  if (!values.bm25) continue;
  if (baseline?.root !== root) baseline = { root, index: new Bm25(root) };
  baseline.index.update(git(root, "ls-files", "--stage", "-z"));
  for (const [form, query] of forms(one)) {
    outcomes.push(
      judge(one, `plain BM25, ${form}`, { files: baseline.index.rank(query, LIMIT).map((path) => ({ path })) }),
    );
  }
}
if (values.out) writeFileSync(values.out, outcomes.map((outcome) => `${JSON.stringify(outcome)}\n`).join(""));
console.log(scoreTables(outcomes));

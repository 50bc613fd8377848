#!/usr/bin/env node
// @ts-check
// Fits the ranking's weights on cases with a known answer, and writes them to src/retrieve/weights.json.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { call, checkouts, forms, readLines, withSummaries } from "./localization/cases.mjs";
import { fit, scores } from "./localization/logit.mjs";
import { readWeights, writeWeights } from "./localization/weights.mjs";

const USAGE = `usage: node bench/fit.mjs <folder of git clones> <cases.jsonl>... [options]

Cases are as for bench/localization.mjs. Build the addon before, to measure the signals, and after, to ship the weights.

  --summaries DIR   also ask each case with its repository's model-written summaries, where DIR has them
  --folds FILE      also write, for bench/localization.mjs, weights that were fitted without each repository
  --keep DIR        keep the trees and caches there, which makes the next run quicker`;

const FOLDS = 10;
/** Real issues and commit messages, which have no `lines`, count for more than model-written requests. */
const REPORT_WEIGHT = 2;
/** These decide look-ups of a name, a path, an error message or a stack trace, which the cases hardly have. */
const SET_BY_HAND = ["index.Exact", "index.Quoted", "index.Frame", "part.LookedUp"];

/**
 * @typedef {import("./localization/logit.mjs").Choice & { model: string }} Choice
 * @typedef {{ repo: string, choices: Choice[] }} Asked
 * @typedef {import("./localization/weights.mjs").Weights} Weights
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { summaries: { type: "string" }, folds: { type: "string" }, keep: { type: "string" } },
});
const [clones, ...files] = positionals;
if (files.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

/** @type {Asked[]} */
const asked = [];
/** @type {Record<string, string[]>} */
const signals = {};
for (const [one, root] of checkouts(files.flatMap(readLines), clones, { keep: values.keep })) {
  const answer = Object.fromEntries(one.gold.map((path) => [path, one.lines?.[path] ?? []]));
  const ask = async () => {
    for (const [, query] of forms(one)) {
      const { examples } = await call(root, { ask: "examples", query, answer });
      Object.assign(signals, examples.signals);
      // A case counts once for each model, however many files and functions its fix changed.
      const alike = (/** @type {Choice} */ { model }) =>
        examples.choices.filter((/** @type {Choice} */ other) => other.model === model);
      const choices = examples.choices.map((/** @type {Choice} */ choice) => ({
        ...choice,
        wordiness: examples.wordiness,
        weight: (one.lines ? 1 : REPORT_WEIGHT) / alike(choice).length,
      }));
      asked.push({ repo: one.repo, choices });
    }
  };
  await ask();
  await withSummaries(values.summaries, one, root, ask);
}

const fitted = fitAll(asked, readWeights());
writeWeights(fitted);
if (values.folds) {
  const repos = [...new Set(asked.map(({ repo }) => repo))].sort();
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const leftOut = repos.filter((_, at) => at % FOLDS === fold);
    console.error(`fitting without ${leftOut.join(", ")}`);
    return {
      leftOut,
      weights: fitAll(
        asked.filter(({ repo }) => !leftOut.includes(repo)),
        fitted,
      ),
    };
  });
  writeFileSync(values.folds, JSON.stringify(folds));
}

/**
 * @param {Asked[]} queries
 * @param {Weights} start
 * @returns {Weights}
 */
function fitAll(queries, start) {
  const weights = { ...start };
  const of = (/** @type {Asked} */ query, /** @type {string} */ model) =>
    query.choices.filter((choice) => choice.model === model);
  for (const model of ["index", "text", "part", "line"]) {
    const names = signals[model];
    const before = names.map((name) => start[model]?.[name] ?? /** @type {[number, number]} */ ([0, 0]));
    const isFixed = names.map((name) => SET_BY_HAND.includes(`${model}.${name}`));
    const after = fit(
      queries.flatMap((query) => of(query, model)),
      before,
      isFixed,
    );
    weights[model] = Object.fromEntries(names.map((name, at) => [name, after[at]]));
    if (model !== "index") continue;
    // The next model's first signal is this one's score.
    for (const query of queries) {
      const scored = scores(after, of(query, "index")[0]);
      for (const [at, row] of of(query, "text")[0].rows.entries()) row[0] = scored[at];
    }
  }
  return weights;
}

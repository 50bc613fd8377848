#!/usr/bin/env node
// @ts-check
// Scores, or fits, the decision whether a prompt is a new task and gets a bundle unasked.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { retrieve } from "../index.js";
import { call, checkouts, readLines } from "./localization/cases.mjs";
import { fit } from "./localization/logit.mjs";
import { readWeights, writeWeights } from "./localization/weights.mjs";

const USAGE = `usage: node bench/prompts.mjs <folder of git clones> <prompts.jsonl>... [--fit] [--keep DIR] [--list]

A prompt is {repo, commit, language, isTask, sort, text}, and may have earlier, the prompt before it, and read, the
files that were read for that one. --fit writes the weights of the "task" model. --list prints each wrong decision.`;

/** A task without its bundle costs a search; a needless bundle costs fewer tokens than that. */
const TASK_WEIGHT = 1.5;

/**
 * @typedef {{ language: string, isTask: boolean, sort: string, text: string, earlier?: string, read?: string[] }} Prompt
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { fit: { type: "boolean" }, list: { type: "boolean" }, keep: { type: "string" } },
});
const [clones, ...files] = positionals;
if (files.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const prompts = files.flatMap(readLines).map((prompt) => ({ ...prompt, id: prompt.text, gold: [] }));
/** @type {import("./localization/logit.mjs").Choice[]} */
const choices = [];
/** @type {string[]} */
let names = [];
/** @type {Map<string, boolean[]>} */
const tally = new Map();
for (const [one, root] of checkouts(prompts, clones, { keep: values.keep })) {
  const {
    language,
    isTask,
    sort,
    text: prompt,
    earlier = "",
    read = [],
  } = /** @type {Prompt} */ (/** @type {unknown} */ (one));
  // The earlier prompt was a task, so its bundle is in the conversation too.
  const bundle = earlier && (await retrieve({ root, query: earlier })).markdown;
  const conversation = [
    earlier,
    bundle,
    ...read.flatMap((path) => [path, readFileSync(join(root, path), "utf8")]),
  ].join("\n");
  if (values.fit) {
    const { examples } = await call(root, { ask: "promptExamples", prompt, conversation, isTask });
    names = examples.signals.task;
    choices.push({ ...examples.choices[0], wordiness: 0, weight: isTask ? TASK_WEIGHT : 1 });
    continue;
  }
  const hasBundle = (await call(root, { ask: "unasked", prompt, conversation })).bundle !== null;
  const side = isTask ? "tasks" : "others";
  for (const group of [side, `${side}, ${language === "en" ? "in" : "not in"} English`, `${side}: ${sort}`]) {
    tally.set(group, [...(tally.get(group) ?? []), hasBundle]);
  }
  if (values.list && hasBundle !== isTask)
    console.log(`${hasBundle ? "needless" : "missed"}: ${JSON.stringify(prompt)}`);
}

if (values.fit) {
  const fitted = fit(
    choices,
    names.map(() => [0, 0]),
    [],
  );
  writeWeights({
    ...readWeights(),
    task: Object.fromEntries(names.map((name, at) => [name, [fitted[at][0], fitted[at][0]]])),
  });
} else {
  console.log("| prompts | number | got a bundle |\n| --- | --- | --- |");
  for (const [group, got] of [...tally].sort())
    console.log(`| ${group} | ${got.length} | ${got.filter(Boolean).length} |`);
}

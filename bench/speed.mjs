#!/usr/bin/env node
// @ts-check
// Times every operation through every interface, beside CodeGraph and `git status`, and prints Markdown tables.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { copyCorpus } from "./lib/corpus.mjs";
import { timeHooks } from "./lib/hooks.mjs";
import { INTERFACES } from "./lib/interfaces/index.mjs";
import { timeOperations } from "./lib/operations.mjs";
import { codeGraphCommand, timeCodeGraph, timeGitStatus } from "./lib/peers.mjs";
import { corpusReport, scaleReport } from "./lib/report.mjs";

const WAYS_IN = [...Object.keys(INTERFACES), "hook"];
const USAGE = `usage: node bench/speed.mjs <git repository>... [options]

  --repeats N          runs of each operation, of which the median is shown (default 5)
  --cold-repeats N     runs of each operation that starts from an empty cache (default 3)
  --interfaces LIST    out of ${WAYS_IN.join(",")} (default all)
  --codegraph FOLDER   where bench/corpora.mjs installed CodeGraph (default: beside the first corpus)
  --no-codegraph       leave CodeGraph out; it is always left out on a corpus called linux

The corpora are cloned to a scratch folder and never changed. Run "npm run build" first.`;

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    repeats: { type: "string", default: "5" },
    "cold-repeats": { type: "string", default: "3" },
    interfaces: { type: "string", default: WAYS_IN.join(",") },
    codegraph: { type: "string" },
    "no-codegraph": { type: "boolean" },
    help: { type: "boolean" },
  },
});
const repeats = { warm: Number(values.repeats), cold: Number(values["cold-repeats"]) };
const interfaces = String(values.interfaces).split(",");
const isValid =
  folders.length > 0 &&
  Object.values(repeats).every((count) => Number.isInteger(count) && count > 0) &&
  interfaces.every((name) => WAYS_IN.includes(name));
if (values.help || !isValid) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}
const codeGraph = values["no-codegraph"]
  ? undefined
  : codeGraphCommand(values.codegraph ?? resolve(folders[0], "../codegraph"));
if (codeGraph && !existsSync(codeGraph)) {
  console.error(`${codeGraph} is missing: install it with bench/corpora.mjs, or pass --no-codegraph`);
  process.exit(2);
}

console.log(`Median wall time on ${availableParallelism()} cores, Node ${process.versions.node}.`);
console.log("A ratio is the peer's time over ours. CodeGraph builds a fuller call graph than we do.\n");
const results = [];
for (const folder of folders) {
  const scratch = mkdtempSync(join(tmpdir(), "project-map-bench-"));
  try {
    const name = basename(resolve(folder));
    console.error(`${name}: cloning`);
    const corpus = await copyCorpus(resolve(folder), scratch);
    const rows = [];
    for (const key of interfaces) {
      console.error(`${name}: ${key}`);
      const timed = key === "hook" ? timeHooks(corpus, repeats) : timeOperations(corpus, INTERFACES[key], repeats);
      rows.push(...(await timed));
    }
    console.error(`${name}: peers`);
    const peers = {
      ...timeGitStatus(corpus, repeats),
      ...(codeGraph && name !== "linux" ? timeCodeGraph(corpus, codeGraph, repeats) : {}),
    };
    const result = { name, corpus, rows, peers };
    results.push(result);
    console.log(corpusReport(result));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
console.log(scaleReport(results));

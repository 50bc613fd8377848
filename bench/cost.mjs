// What summaries cost on real repositories, against one call a file and one a directory.
//
//   node bench/cost.mjs <repository>...
//
// Each repository is cloned first. The model is a stand-in that answers every item, so calls are exact and input nearly so,
// at four characters a token, while output is only the planner's guess. The baseline counts only the files and
// directories that were asked about, which is less than all that is mapped: the true savings are larger.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

import { init } from "../index.js";

const scratch = mkdtempSync(join(tmpdir(), "pi-map-cost-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.env.PI_MAP_CACHE_DIR = join(scratch, "cache");
// The stand-in replies must not join those that the user has paid for.
process.env.PI_MAP_DATA_DIR = join(scratch, "data");

/** Directories are told the summaries of their parts, so its length counts. Models are asked for 15 words at most. */
const SUMMARY = "Stands in for a summary of a dozen words or so, such as a real model would write";

/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

for (const repository of process.argv.slice(2).map((path) => resolve(path))) {
  const root = join(scratch, basename(repository));
  execFileSync("git", ["-c", "advice.detachedHead=false", "clone", "--quiet", repository, root]);
  /** @type {string[]} */
  const asked = [];
  /** @param {{items: string[]}} request */
  const llm = async ({ items }) => {
    asked.push(...items);
    return items.map((id) => `${id}: ${SUMMARY}`).join("\n");
  };
  const options = { root, llm, llmMaxTokens: 100_000_000 };
  const dry = (await init({ ...options, dryRun: true })).usage;
  const { usage } = await init(options);
  const again = (await init(options)).usage;

  const files = asked.map((id) => (id.startsWith('"') ? JSON.parse(id) : id)).filter((path) => !path.endsWith("/"));
  const textTokens = Math.round(files.reduce((bytes, path) => bytes + statSync(join(root, path)).size, 0) / 4);
  console.log(
    `${basename(repository)}: ${files.length} files, ${asked.length - files.length} directories, ${usage.owed} owed`,
  );
  console.log(`  calls    ${usage.calls} of ${asked.length} (${percent(usage.calls, asked.length)})`);
  console.log(`  input    ${usage.inputTokens} of ${textTokens} tokens (${percent(usage.inputTokens, textTokens)})`);
  console.log(`  dry run  ${dry.calls} calls, ${dry.inputTokens} in, ${dry.outputTokens} out`);
  console.log(`  rerun    ${again.calls} calls`);
}

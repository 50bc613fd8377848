// @ts-check
// Claude Code's hooks, run through a shell by the commands that `project-map setup` writes.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { executablePath } from "../../lib/addon.js";
import { folderMb, summarize, timeCommand } from "./measure.mjs";

/** @typedef {import("./operations.mjs").Row} Row */

/** A model takes longer than this between two events, and the background refresh has ended by then. */
const PAUSE_MS = 300;

/** @type {(corpus: import("./corpus.mjs").Corpus, repeats: import("./operations.mjs").Repeats) => Promise<Row[]>} */
export async function timeHooks(corpus, repeats) {
  const { root, cache, probe } = corpus;
  const env = { PI_MAP_CACHE_DIR: cache, PI_MAP_MODEL: "", CLAUDE_CONFIG_DIR: join(dirname(cache), "claude") };
  const run = (/** @type {string[]} */ ...args) => timeCommand([executablePath(), ...args], root, env);
  corpus.reset();
  run("init");
  run("setup", "claude");
  const { hooks } = JSON.parse(
    readFileSync(join(env.CLAUDE_CONFIG_DIR, "skills/project-map/hooks/hooks.json"), "utf8"),
  );

  const file = join(root, probe.file);
  const source = readFileSync(file, "utf8");
  const edit = { tool_name: "Edit", tool_input: { file_path: file } };
  const rename = () => writeFileSync(file, source.replace(new RegExp(`\\b${probe.symbol}\\b`, "g"), "$&Renamed"));
  const prompt = `${probe.symbol} gives a wrong result when its input is empty: fix ${probe.query}`;
  /** @type {[label: string, event: string, fields: object, expected?: string, prepare?: () => void][]} */
  const steps = [
    ["hook, start", "SessionStart", { source: "startup" }, "PI_MAP_ROOT_PAIR_END"],
    ["hook, task", "UserPromptSubmit", { prompt }, probe.file],
    ["hook, before an edit", "PreToolUse", edit],
    // Whether a note is due depends on the probe having users in other files.
    ["hook, after a rename", "PostToolBatch", { tool_calls: [edit] }, undefined, rename],
  ];
  /** @type {{ms: number, stdout: string}[][]} */
  const samples = steps.map(() => []);
  for (let session = 0; session <= repeats.warm; session++) {
    writeFileSync(file, source);
    run("patch", probe.file);
    for (const [step, [, event, fields, , prepare]] of steps.entries()) {
      await setTimeout(PAUSE_MS);
      // It waits for a refresh that is still writing.
      run("validate");
      prepare?.();
      const input = JSON.stringify({ hook_event_name: event, session_id: `${session}`, cwd: root, ...fields });
      const options = { input, shell: true, env: { ...process.env, ...env } };
      const start = performance.now();
      const { stdout } = spawnSync(hooks[event][0].hooks[0].command, { ...options, encoding: "utf8" });
      // The first session only warms up.
      if (session > 0) samples[step].push({ ms: performance.now() - start, stdout });
    }
  }
  await setTimeout(PAUSE_MS);
  run("validate");
  return steps.map(([label, , , expected = ""], step) => {
    const isRight = samples[step].every(({ stdout }) => stdout.includes(expected));
    const correctness = `${isRight ? "" : "**WRONG**: "}${samples[step][0].stdout.length} characters`;
    const via = { label: "hook", staysRunning: false };
    return { ...summarize(samples[step]), label, via, cacheMb: folderMb(cache), correctness };
  });
}

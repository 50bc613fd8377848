#!/usr/bin/env node
// Times what the extension adds to the real Pi's start and to its turns, against a loopback model.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { setTimeout } from "node:timers/promises";
import { call, startPi, startProvider, textOf } from "../__test__/pi-support.mjs";
import { START, scratch } from "../__test__/support.mjs";
import api from "../index.js";
import { summarize } from "./lib/measure.mjs";

const TURNS = 20;
const TASK = "Requests sometimes fail with a timeout when the cache is being cleared. Find out why, and fix it.";
/** A file whose time stamp is fresher than this would be read again by each sweep. */
const SETTLE_MS = 2500;

const [source, starts = "9"] = process.argv.slice(2);
if (!source) {
  console.error(
    "usage: node bench/pi.mjs <git repository> [starts]\nIt is cloned, not changed. Build the addon first.",
  );
  process.exit(2);
}

const cleanups = [];
const scope = { after: (cleanup) => cleanups.push(cleanup) };
const root = scratch();
execFileSync("git", ["clone", "--quiet", source, root]);
await setTimeout(SETTLE_MS);
await api.init({ root });
await setTimeout(SETTLE_MS);

const provider = await startProvider(scope);
const env = { PI_MAP_CACHE_DIR: process.env.PI_MAP_CACHE_DIR, PI_MAP_PROMPT_CONTEXT_WAIT_MS: undefined };
const read = call("read", { path: ".gitignore" });
/** By what was timed, the wall and CPU times without the extension and with it. */
const samples = new Map();
/** Without the extension and with it. */
const firstRequests = [];

/** The CPU time that Pi has used so far, in steps of 10 ms. Only Linux tells. */
function cpuMs(pi) {
  if (process.platform !== "linux") return Number.NaN;
  const fields = readFileSync(`/proc/${pi.child.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

function record(name, side, wall, cpu) {
  if (!samples.has(name)) samples.set(name, { wall: [[], []], cpu: [[], []] });
  samples.get(name).wall[side].push(...wall.map((ms) => ({ ms })));
  samples.get(name).cpu[side].push({ ms: cpu });
}

async function timePrompts(name, side, pi, times, prompt, ...replies) {
  const [wall, cpu] = [[], cpuMs(pi)];
  while (wall.length < times) {
    const start = performance.now();
    await pi.prompt(prompt, ...replies);
    wall.push(performance.now() - start);
  }
  record(name, side, wall, (cpuMs(pi) - cpu) / times);
}

// The sides take turns, so that a change of load falls on both. The first round only warms caches.
for (let round = 0; round <= Number(starts); round++) {
  if (round === 1) samples.clear();
  for (const [side, options] of [{ extension: null }, {}].entries()) {
    const start = performance.now();
    // No other extension is loaded, so the cost of Pi's extension loader counts as ours.
    const pi = await startPi(scope, root, { provider, env, driver: null, ...options });
    record("start", side, [performance.now() - start], cpuMs(pi));
    await pi.refreshed();
    await timePrompts("a first task, with the block and a bundle", side, pi, 1, TASK);
    [firstRequests[side]] = provider.requests;
    await timePrompts("a later prompt of one turn", side, pi, TURNS, "hello");
    await timePrompts("one of two turns, with a `read`", side, pi, TURNS, "hello", read);
    if (side) await pi.command("/project-map mode strict");
    await timePrompts("one of one turn, in strict mode", side, pi, TURNS, "hello");
    await pi.quit();
    provider.requests.length = 0;
  }
}
for (const cleanup of cleanups) await cleanup();

console.log("| median, ms | Pi alone | added | Pi alone, CPU | added, CPU |\n|---|---:|---:|---:|---:|");
for (const [name, { wall, cpu }] of samples) {
  const figures = [wall, cpu].flatMap((sides) => {
    const [alone, extended] = sides.map((side) => summarize(side).ms);
    return [alone.toFixed(0), (extended - alone).toFixed(0)];
  });
  console.log(`| ${[name, ...figures].join(" | ")} |`);
}

const sizeOf = (request, start) => request.messages.map(textOf).find((text) => text.startsWith(start))?.length ?? 0;
const parts = {
  tools: (request) => JSON.stringify(request.tools).length,
  "system prompt": (request) => textOf(request.messages[0]).length,
  block: (request) => sizeOf(request, START),
  bundle: (request) => sizeOf(request, "# Context bundle"),
  all: (request) => JSON.stringify(request.tools).length + request.messages.map(textOf).join("").length,
};
const added = Object.entries(parts).map(
  ([name, size]) => `${name} ${Math.ceil((size(firstRequests[1]) - size(firstRequests[0])) / 4)}`,
);
console.log(`\nTokens added to the first request: ${added.join(", ")}.`);

const payloads = [];
for (let run = 0; run <= TURNS; run++) {
  const start = performance.now();
  await api.buildInjectionPayload({ root });
  payloads.push({ ms: performance.now() - start });
}
console.log(`\nbuildInjectionPayload, warm: ${summarize(payloads.slice(1)).ms.toFixed(1)} ms.`);
console.log(`Load average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores.`);

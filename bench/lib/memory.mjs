// @ts-check
// The peak memory of all processes below this one. A worker samples it, since the main thread may be blocked.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { isMainThread, parentPort, Worker } from "node:worker_threads";

const INTERVAL_MS = 20;

/**
 * Runs `measure`, and raises its `peakMb` to that of all processes together. That is known only on Linux.
 * @template {import("./measure.mjs").Sample} T
 * @param {() => Promise<T>} measure
 * @returns {Promise<T>}
 */
export async function withAllProcesses(measure) {
  if (process.platform !== "linux") return { ...(await measure()), peakMb: undefined };
  const sampler = new Worker(new URL(import.meta.url));
  try {
    await once(sampler, "message");
    const sample = await measure();
    sampler.postMessage("report");
    const [peakMb] = await once(sampler, "message");
    return { ...sample, peakMb: Math.max(peakMb, sample.peakMb ?? 0) };
  } finally {
    await sampler.terminate();
  }
}

/** Processes of one program share its pages, so those count once. */
function residentMb() {
  /** @type {Map<string | undefined, number>} */
  const mappedKb = new Map();
  let ownKb = 0;
  for (const pid of descendants(String(process.pid))) {
    const status = unlessGone(() => readFileSync(`/proc/${pid}/status`, "utf8"), "");
    const field = (/** @type {string} */ name) => status.match(new RegExp(`^${name}:\\s*(\\S+)`, "m"))?.[1];
    ownKb += Number(field("RssAnon") ?? 0);
    mappedKb.set(field("Name"), Math.max(mappedKb.get(field("Name")) ?? 0, Number(field("RssFile") ?? 0)));
  }
  return [...mappedKb.values()].reduce((sum, kb) => sum + kb, ownKb) / 1024;
}

/** @type {(pid: string) => string[]} */
function descendants(pid) {
  return unlessGone(() => readdirSync(`/proc/${pid}/task`), [])
    .flatMap((task) => unlessGone(() => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8"), "").split(" "))
    .flatMap((child) => (child ? [child, ...descendants(child)] : []));
}

/** @type {<T>(read: () => T, otherwise: T) => T} */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

if (!isMainThread) {
  let peakMb = 0;
  setInterval(() => (peakMb = Math.max(peakMb, residentMb())), INTERVAL_MS);
  parentPort?.on("message", () => parentPort?.postMessage(peakMb));
  parentPort?.postMessage("ready");
}

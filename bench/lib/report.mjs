// @ts-check
// The targets, and the Markdown that holds each figure against them.

/** @typedef {import("./operations.mjs").Row} Row */
/** @typedef {import("./peers.mjs").Peers} Peers */
/** @typedef {{name: string, corpus: import("./corpus.mjs").Corpus, rows: Row[], peers: Peers}} Result */

const COLD = "init, empty cache";
/**
 * For a new process: the peer, and how many times as fast as it we must be.
 * @type {Record<string, [string, number]>}
 */
const COMMAND_TARGETS = {
  [COLD]: ["codegraph init", 15],
  "init, nothing changed": ["codegraph sync", 6],
  validate: ["codegraph sync", 6],
  patch: ["codegraph sync, one edit", 20],
  retrieve: ["codegraph explore", 10],
};
/** Up to this size, starting is most of the work, so the targets are for the native executable alone. */
const SMALL_TREE = { files: 100, coldRatio: 10 };
/** From this size on, a hook or a command that answers a question may take so many times as long as `git status`. */
const LARGE_TREE = { files: 50_000, operations: ["retrieve", "impact"], timesGitStatus: 2 };
/** The same in a running process, with a floor for where `git status` is quicker still. */
const WARM = { operations: ["retrieve", "patch", "inject", "impact"], timesGitStatus: 1.5, floorMs: 15 };
/** @type {Record<string, number>} */
const HOOK_TARGETS_MS = { django: 100 };
const MAX_BLOCKED_MS = 20;
const QUERIES = ["retrieve, first", "retrieve", "outline", "impact"];
/** @type {Record<string, {coldMb: number, queryMb: number, cacheMb?: number}>} */
const SIZE_TARGETS = { django: { coldMb: 200, queryMb: 100, cacheMb: 40 }, linux: { coldMb: 700, queryMb: 250 } };

/** @type {(result: Result) => string} */
export function corpusReport({ name, corpus, rows, peers }) {
  const ours = rows.map((row) => [
    row.label,
    row.via.label,
    against(row.ms, row.via.label === "hook" ? HOOK_TARGETS_MS[name] : undefined),
    ...comparison(corpus.files, row, peers),
    against(row.blockedMs, MAX_BLOCKED_MS),
    against(row.peakMb, memoryTarget(name, row)),
    against(row.cacheMb, SIZE_TARGETS[name]?.cacheMb),
    row.correctness,
  ]);
  const theirs = Object.entries(peers).map(([label, { ms, peakMb, cacheMb }]) => {
    return [label, "", figure(ms), "", "", "", "", figure(peakMb), figure(cacheMb), ""];
  });
  const header = ["operation", "via", "ms", "peer", "ratio", "target", "loop held ms", "peak MB", "cache MB", "answer"];
  const table = [header, header.map(() => "---"), ...ours, ...theirs].map((cells) => `| ${cells.join(" | ")} |`);
  const size = `${corpus.files} files, ${figure(corpus.codeMb)} MB of code`;
  const probe = `\`${corpus.probe.symbol}\` in \`${corpus.probe.file}\``;
  return [`## ${name}\n\n${size}. Queries ask about ${probe}.\n`, ...table, ""].join("\n");
}

/**
 * How the cold time for a megabyte grows from Django to Linux, when both were run.
 * @type {(results: Result[]) => string}
 */
export function scaleReport(results) {
  const [django, linux] = ["django", "linux"].map((name) => {
    const result = results.find((result) => result.name === name);
    const cold = result?.rows.find((row) => row.label === COLD);
    return result && cold && cold.ms / result.corpus.codeMb;
  });
  if (!django || !linux) return "";
  const slowdown = figure(linux / django);
  return `Cold init takes ${figure(django)} ms a MB on Django and ${figure(linux)} on Linux, a ratio of ${slowdown}.`;
}

/**
 * The peer, the ratio and the target's outcome.
 * @type {(files: number, row: Row, peers: Peers) => string[]}
 */
function comparison(files, row, peers) {
  const target = timeTarget(files, row);
  const peer = target && peers[target.peer];
  if (!target || !peer) return ["", "", ""];
  const limit = Math.max(peer.ms * target.share, target.floorMs ?? 0);
  const wanted = target.share < 1 ? `${Math.round(1 / target.share)}×` : `${figure(limit)} ms`;
  const isHeld = files > SMALL_TREE.files || row.via.label !== "CLI";
  const outcome = isHeld ? `${wanted}: ${row.ms <= limit ? "met" : "**missed**"}` : "";
  return [target.peer, `${figure(peer.ms / row.ms)}×`, outcome];
}

/**
 * The peer of a row, and the share of its time that we may take.
 * @type {(files: number, row: Row) => {peer: string, share: number, floorMs?: number} | undefined}
 */
function timeTarget(files, { label, via }) {
  if (via.staysRunning) {
    if (!WARM.operations.includes(label)) return undefined;
    return { peer: "git status", share: WARM.timesGitStatus, floorMs: WARM.floorMs };
  }
  if (files >= LARGE_TREE.files && (LARGE_TREE.operations.includes(label) || via.label === "hook")) {
    return { peer: "git status", share: LARGE_TREE.timesGitStatus };
  }
  if (!Object.hasOwn(COMMAND_TARGETS, label)) return undefined;
  const [peer, ratio] = COMMAND_TARGETS[label];
  return { peer, share: 1 / (label === COLD && files <= SMALL_TREE.files ? SMALL_TREE.coldRatio : ratio) };
}

/** @type {(corpus: string, row: Row) => number | undefined} */
function memoryTarget(corpus, { label, via }) {
  // Most of Pi's memory is its own.
  if (via.label === "Pi") return undefined;
  if (label === COLD) return SIZE_TARGETS[corpus]?.coldMb;
  return QUERIES.includes(label) ? SIZE_TARGETS[corpus]?.queryMb : undefined;
}

/** @type {(value: number | undefined, limit: number | undefined) => string} */
function against(value, limit) {
  if (value === undefined || limit === undefined) return figure(value);
  return `${figure(value)} (${value <= limit ? "met" : `**missed** ${limit}`})`;
}

/** @type {(value: number | undefined) => string} */
function figure(value) {
  return value === undefined ? "" : value.toFixed(value < 10 ? 1 : 0);
}

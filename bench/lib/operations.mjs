// @ts-check
// The operations that are timed, in the order that they run, each with a check of its answer.

import { withAllProcesses } from "./memory.mjs";
import { folderMb, summarize } from "./measure.mjs";

/** @typedef {import("./corpus.mjs").Corpus} Corpus */
/** @typedef {import("./interfaces/index.mjs").Interface} Interface */
/** @typedef {import("./interfaces/index.mjs").Session} Session */
/** @typedef {{warm: number, cold: number}} Repeats */

/**
 * @typedef {object} Operation
 * @property {string} label
 * @property {string} name The JavaScript function.
 * @property {(corpus: Corpus) => Record<string, any>} [options]
 * @property {"cold" | "once"} [runs] `cold` starts each run from nothing. The default is repeated runs in one session.
 * @property {(corpus: Corpus) => void} [prepare] Runs before each run, untimed.
 * @property {(result: any, corpus: Corpus, session: Session) => string | Promise<string>} check
 */

/**
 * @typedef {import("./measure.mjs").Sample & {
 *   label: string, via: Pick<Interface, "label" | "staysRunning">, cacheMb: number, correctness: string
 * }} Row
 */

/** @type {(isRight: boolean, figure: string) => string} */
const verdict = (isRight, figure) => (isRight ? figure : `**WRONG**: ${figure}`);

/** @type {Pick<Operation, "name" | "options" | "check">} */
const RETRIEVE = {
  name: "retrieve",
  options: ({ probe }) => ({ query: probe.query }),
  check: ({ files }, { probe }) => {
    const rank = files.findIndex((/** @type {any} */ file) => file.path === probe.file) + 1;
    return rank > 0 ? `defining file at rank ${rank}` : `defining file not in the top ${files.length}`;
  },
};

/** @type {Operation["check"]} */
const writesNothing = ({ written }) => verdict(written.length === 0, `${written.length} written`);

/** @type {Operation[]} */
const OPERATIONS = [
  {
    label: "init, empty cache",
    name: "init",
    runs: "cold",
    check: ({ files, written }) => verdict(written.length > 0, `${files} files, ${written.length} written`),
  },
  { label: "init, nothing changed", name: "init", check: writesNothing },
  {
    label: "validate",
    name: "validate",
    check: ({ ok, discrepancies }) => verdict(ok, `${discrepancies.length} discrepancies`),
  },
  { label: "retrieve, first", runs: "once", ...RETRIEVE },
  { label: "retrieve", ...RETRIEVE },
  {
    label: "inject",
    name: "buildInjectionPayload",
    check: ({ tokens, budget }) => verdict(tokens > 0 && tokens <= budget, `${tokens} of ${budget} tokens`),
  },
  {
    label: "outline",
    name: "outline",
    options: ({ probe }) => ({ file: probe.file }),
    check: ({ symbols }, { probe }) =>
      verdict(JSON.stringify(symbols).includes(`${probe.symbol}"`), `${symbols.length} symbols`),
  },
  {
    label: "impact",
    name: "impact",
    options: ({ probe }) => ({ target: probe.symbol }),
    check: ({ definitions, callers }, { probe }) => {
      const isFound = definitions.some((/** @type {any} */ found) => found.path === probe.file);
      return verdict(isFound, `${definitions.length} definitions, ${callers.length} callers`);
    },
  },
  { label: "status", name: "status", check: ({ initialized }) => verdict(initialized, "initialized") },
  {
    label: "patch",
    name: "patch",
    options: ({ probe }) => ({ files: [probe.file] }),
    prepare: (corpus) => corpus.addFunction(),
    check: async ({ written }, _, session) => {
      const { discrepancies } = (await session.call("validate", {})).result;
      return verdict(discrepancies.length === 0, `${written.length} written, ${discrepancies.length} left stale`);
    },
  },
  { label: "reinit", name: "reinit", runs: "once", check: writesNothing },
  {
    label: "clean",
    name: "clean",
    runs: "once",
    check: ({ removed }, corpus) => {
      const left = corpus.changes().filter((line) => !line.endsWith(corpus.probe.file));
      return verdict(left.length === 0, `${removed.length} removed, ${left.length} left`);
    },
  },
];

/**
 * One row an operation. A failed one has no time, and its error in place of the answer.
 * @type {(corpus: Corpus, via: Interface, repeats: Repeats) => Promise<Row[]>}
 */
export async function timeOperations(corpus, via, repeats) {
  let session = await via.open(corpus);
  const reopen = async (between = () => {}) => {
    await session.close();
    between();
    session = await via.open(corpus);
  };
  /** @param {Operation} operation */
  const time = async ({ name, options, runs, prepare, check }) => {
    const count = runs === "once" ? 1 : runs === "cold" ? repeats.cold : repeats.warm + 1;
    const samples = [];
    for (let run = 0; run < count; run++) {
      if (runs === "cold") await reopen(() => corpus.reset());
      prepare?.(corpus);
      const call = () => session.call(name, options?.(corpus) ?? {});
      samples.push(await (runs === "cold" ? withAllProcesses(call) : call()));
    }
    const { result } = samples[count - 1];
    const correctness = via.check?.(name, result, corpus) ?? (await check(result, corpus, session));
    // A process's peak never falls, so that of a query needs a host that has not mapped the project.
    if (runs === "cold") await reopen();
    // The first of the repeated runs only warms up.
    return { ...summarize(runs ? samples : samples.slice(1)), correctness };
  };
  const rows = [];
  for (const operation of OPERATIONS.filter(({ name }) => via.offers(name))) {
    const outcome = await time(operation).catch((error) => {
      return { ms: NaN, correctness: `**FAILED**: ${String(error.message).replace(/[\s|]+/g, " ")}` };
    });
    rows.push({ ...outcome, label: operation.label, via, cacheMb: folderMb(corpus.cache) });
  }
  await session.close();
  return rows;
}

// @ts-check
// Scores `impact` and `rg -nw` against the files of ground truth that the oracles in `references/` write.
// usage: node bench/accuracy/references.mjs <truth.json>... [--cli <executable>] [--misses] [--only <kind or name>]

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";

import { git, impactResult, impactText, mapInPairs, output } from "../lib/cli.mjs";
import { KINDS } from "./references/truth.mjs";

/**
 * @typedef {import("./references/truth.mjs").Sampled} Sampled
 * @typedef {import("./references/truth.mjs").Truth} Truth
 * @typedef {Awaited<ReturnType<typeof score>>} Score
 */

const CHARACTERS_A_TOKEN = 4;
const MISSES_A_TAG = 3;

const { values: options, positionals: truthFiles } = parseArgs({
  allowPositionals: true,
  options: { cli: { type: "string" }, misses: { type: "boolean" }, only: { type: "string" } },
});
if (truthFiles.length === 0) {
  console.error(`usage: node ${process.argv[1]} <truth.json>... [--cli <executable>] [--misses] [--only <word>]`);
  process.exit(2);
}

const percent = (/** @type {number} */ mean) => `${(100 * mean).toFixed(1)}%`;
/** @type {[string, (score: Score) => number, (mean: number) => string][]} */
const COLUMNS = [
  ["found", (it) => it.found, percent],
  ["certain", (it) => it.certain.recall, percent],
  ["right", (it) => it.certain.precision, percent],
  ["strict", (it) => it.certain.strictPrecision, percent],
  ["+mention", (it) => it.foundOrMentioned, percent],
  ["lines", (it) => it.lines, (mean) => mean.toFixed(1)],
  ["tokens", (it) => it.tokens, (mean) => mean.toFixed(0)],
  ["rg found", (it) => it.rg.recall, percent],
  ["right", (it) => it.rg.precision, percent],
  ["strict", (it) => it.rg.strictPrecision, percent],
  ["lines", (it) => it.rg.lines, (mean) => mean.toFixed(1)],
  ["tokens", (it) => it.rg.tokens, (mean) => mean.toFixed(0)],
];

/** @type {Score[]} */
const everyScore = [];
for (const file of truthFiles) {
  /** @type {Truth} */
  const truth = JSON.parse(readFileSync(file, "utf8"));
  if (git(truth.root, "rev-parse", "HEAD").trim() !== truth.commit)
    throw new Error(`${truth.root} is no longer at ${truth.commit}, for which ${file} was written`);
  const covered = new Set(truth.covered);
  const symbols = truth.symbols.filter(({ kind, name }) => !options.only || [kind, name].includes(options.only));
  const scores = await mapInPairs(symbols, (symbol) => score(truth.root, covered, symbol));
  if (options.misses) for (const each of scores) printMisses(truth.root, each);
  printTable(basename(file, ".json"), scores);
  everyScore.push(...scores);
}
if (truthFiles.length > 1) printTable("together", everyScore);

/** @param {string} root @param {Sampled} symbol */
async function ask(root, symbol) {
  let target = `${symbol.path}:${symbol.line}`;
  let result = await impactResult(options.cli, root, [target]);
  if (!result.definitions?.some((/** @type {{name: string}} */ it) => isNamed(it, symbol))) {
    target = `${symbol.path}:${fullName(symbol)}`;
    result = await impactResult(options.cli, root, [target]);
  }
  return { result, text: await impactText(options.cli, root, [target]) };
}

/** @param {string} root @param {Set<string>} covered @param {Sampled} symbol */
async function score(root, covered, symbol) {
  const { result, text } = await ask(root, symbol);
  const { definitions = [], references = [], mentions = [], error } = result;
  const uses = new Set(symbol.uses);
  const [listed, certain, renamed] = [new Set(), new Set(), new Set()];
  for (const reference of references) {
    if (reference.role === "import" || reference.role === "override") continue;
    const place = placeOf(reference);
    const definition = definitions[reference.definition];
    const isAsked = definition?.path === symbol.path && isNamed(definition, symbol);
    if (definition?.aliasOf != null && !isAsked && !uses.has(place)) renamed.add(place);
    else for (const set of reference.byNameOnly ? [listed] : [listed, certain]) set.add(place);
  }
  const mentioned = new Set([...listed, ...mentions.map(placeOf)]);

  const matches = await output(["rg", "--no-config", "-nwF", "--", symbol.name, "."], root);
  const rgText = matches.replace(/^\.\//gm, "");
  const rgLines = new Set(rgText.match(/^.*?:\d+(?=:)/gm));
  return {
    symbol,
    error: error?.message,
    renamed: renamed.size,
    missed: symbol.uses.filter((place) => !listed.has(place)),
    unsure: symbol.uses.filter((place) => listed.has(place) && !certain.has(place)),
    found: judge(symbol, covered, listed).recall,
    foundOrMentioned: judge(symbol, covered, mentioned).recall,
    certain: judge(symbol, covered, certain),
    lines: new Set([...references, ...mentions].map(placeOf)).size,
    tokens: error ? Number.NaN : text.length / CHARACTERS_A_TOKEN,
    rg: { ...judge(symbol, covered, rgLines), lines: rgLines.size, tokens: rgText.length / CHARACTERS_A_TOKEN },
  };
}

/**
 * Precision holds only namesakes against an answer. Strict precision adds the lines of covered files on which no
 * code has the name, such as comments. Either is NaN, and left out of the mean, when no line can be judged.
 * @param {Sampled} symbol @param {Set<string>} covered @param {Set<string>} answer
 */
function judge(symbol, covered, answer) {
  const among = (/** @type {string[]} */ places) => places.filter((place) => answer.has(place));
  const [right, wrong] = [among(symbol.uses).length, among(symbol.namesakes)];
  const known = new Set([symbol.uses, symbol.namesakes, symbol.imports, symbol.declarations, symbol.unresolved].flat());
  const unknown = [...answer].filter((place) => !known.has(place));
  const notCode = unknown.filter((place) => covered.has(place.replace(/:\d+$/, "")));
  return {
    right,
    wrong,
    notCode,
    unresolved: among(symbol.unresolved).length,
    uncovered: unknown.length - notCode.length,
    recall: right / symbol.uses.length,
    precision: right / (right + wrong.length),
    strictPrecision: right / (right + wrong.length + notCode.length),
  };
}

/** @param {string} root @param {Score} score */
function printMisses(root, { symbol, error, missed, unsure, certain }) {
  const title = `${symbol.kind} ${fullName(symbol)} (${placeOf(symbol)})`;
  if (error) return console.log(`error ${title}: ${error.split("\n")[0]}`);
  const tags = { missed, "by-name": unsure, wrong: certain.wrong, "not-code": certain.notCode };
  for (const [tag, places] of Object.entries(tags))
    for (const place of places.slice(0, MISSES_A_TAG)) {
      const [, path, line] = /^(.*):(\d+)$/.exec(place) ?? [];
      const source = readFileSync(join(root, path), "utf8").split("\n")[Number(line) - 1] ?? "";
      console.log(`${tag} [${places.length}/${symbol.uses.length}] ${title} ${place}: ${source.trim().slice(0, 140)}`);
    }
}

/** @param {string} title @param {Score[]} scores */
function printTable(title, scores) {
  /** @type {(label: string, cells: (string | number)[]) => void} */
  const row = (label, cells) => console.log(label.padEnd(14) + cells.map((it) => `${it}`.padStart(9)).join(""));
  row(title, ["symbols", ...COLUMNS.map(([heading]) => heading)]);
  for (const kind of [...KINDS, "all"]) {
    const group = scores.filter((it) => kind === "all" || it.symbol.kind === kind);
    const cells = COLUMNS.map(([, pick, show]) => {
      const values = group.map(pick).filter((value) => !Number.isNaN(value));
      return values.length > 0 ? show(values.reduce((a, b) => a + b) / values.length) : "-";
    });
    if (group.length > 0) row(`  ${kind}`, [group.length, ...cells]);
  }
  const sum = (/** @type {(score: Score) => number} */ pick) => scores.reduce((total, it) => total + pick(it), 0);
  console.log(
    `  ${sum((it) => (it.error ? 1 : 0))} errors; ${sum((it) => it.symbol.uses.length)} true lines; certain lines: ` +
      `${sum((it) => it.certain.right)} right, ${sum((it) => it.certain.wrong.length)} wrong, ` +
      `${sum((it) => it.certain.notCode.length)} not code, ${sum((it) => it.certain.unresolved)} unresolved, ` +
      `${sum((it) => it.certain.uncovered)} uncovered; ${sum((it) => it.renamed)} lines through aliases\n`,
  );
}

/** @param {{name: string}} definition @param {Sampled} symbol */
function isNamed(definition, symbol) {
  return definition.name.split(/\.|::/).at(-1) === symbol.name;
}

/** @param {Sampled} symbol */
function fullName({ owner, name }) {
  return owner ? `${owner}.${name}` : name;
}

/** @param {{path: string, line: number}} it */
function placeOf({ path, line }) {
  return `${path}:${line}`;
}

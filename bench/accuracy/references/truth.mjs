// @ts-check
// Draws the sample of symbols from what a language's own tools know, and writes it as one file of ground truth.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { git } from "../../lib/cli.mjs";
import { isTestSide, isVendored } from "../../lib/source.mjs";

export const KINDS = ["function", "method", "type", "field", "constant"];
const SYMBOLS_A_KIND = 40;
const SEED = "references";

/**
 * @typedef {{id: string, path: string, line: number, name: string, owner: string, kind: string}} Declaration
 * @typedef {object} Occurrence
 * @property {string} path
 * @property {number} line
 * @property {"use" | "import" | "declaration"} role
 * @property {string[]} targets The ids of the declarations that it is bound to; none if it is unresolved.
 *
 * @typedef {object} Index
 * @property {string[]} covered
 * @property {Declaration[]} declarations Those at the level of a module or a type.
 * @property {(name: string) => Promise<Occurrence[]>} occurrences Where the name, or an import's alias of it, stands.
 * @property {() => void} [close]
 *
 * Each list holds `path:line`. `namesakes` are bound to something else.
 * @typedef {Record<"uses" | "declarations" | "imports" | "unresolved" | "namesakes", string[]>} Lines
 * @typedef {Omit<Declaration, "id"> & Lines} Sampled
 * @typedef {{root: string, commit: string, covered: string[], symbols: Sampled[]}} Truth
 */

/**
 * Runs an oracle on the repository named on the command line.
 * @type {(sources: RegExp, makeIndex: (root: string, files: string[]) => Promise<Index>) => Promise<void>}
 */
export async function writeTruth(sources, makeIndex) {
  const [repository, destination] = process.argv.slice(2);
  if (!destination) {
    console.error(`usage: node ${process.argv[1]} <repository> <truth.json>`);
    process.exit(2);
  }
  const root = realpathSync(repository);
  const files = git(root, "ls-files", "-z")
    .split("\0")
    .filter((file) => sources.test(file) && !isVendored(file))
    .filter((file) => lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile());
  const index = await makeIndex(root, files);
  /** @type {Sampled[]} */
  const symbols = [];
  for (const kind of KINDS) {
    const sample = await draw(index, kind);
    const count = (/** @type {keyof Lines} */ list) => `${sample.flatMap((symbol) => symbol[list]).length} ${list}`;
    console.log(`${sample.length} of kind ${kind}: ${count("uses")}, ${count("namesakes")}, ${count("unresolved")}`);
    symbols.push(...sample);
  }
  index.close?.();
  console.log(`${index.covered.length} of ${files.length} files covered`);
  const commit = git(root, "rev-parse", "HEAD").trim();
  writeFileSync(destination, JSON.stringify({ root, commit, covered: index.covered, symbols }));
}

/** @type {(index: Index, kind: string) => Promise<Sampled[]>} */
async function draw(index, kind) {
  const candidates = index.declarations.filter((it) => it.kind === kind && !isTestSide(it.path));
  const overloads = groupBy(candidates, ({ path, owner, name }) =>
    createHash("sha256").update([SEED, path, owner, name].join("\0")).digest("hex"),
  );
  const sample = [];
  for (const [, declarations] of [...overloads].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { path, line, name, owner } = declarations[0];
    const lines = sortLines(await index.occurrences(name), new Set(declarations.map((it) => it.id)));
    if (lines.uses.length > 0) sample.push({ path, line, name, owner, kind, ...lines });
    if (sample.length === SYMBOLS_A_KIND) break;
  }
  return sample;
}

/** @type {(occurrences: Occurrence[], ids: Set<string>) => Lines} */
function sortLines(occurrences, ids) {
  const isOurs = (/** @type {Occurrence} */ it) => it.targets.some((id) => ids.has(id));
  const taken = new Set();
  /** A line goes to the first list that wants it. @param {(occurrence: Occurrence) => boolean} wants */
  const take = (wants) =>
    occurrences
      .filter(wants)
      .map(({ path, line }) => `${path}:${line}`)
      .filter((place) => !taken.has(place) && taken.add(place));
  return {
    declarations: take((it) => it.role === "declaration" && isOurs(it)),
    uses: take((it) => it.role === "use" && isOurs(it)),
    imports: take((it) => it.role === "import"),
    unresolved: take((it) => it.role === "use" && it.targets.length === 0),
    namesakes: take(() => true),
  };
}

/**
 * The index of an oracle that binds every name in one go.
 * @type {(bound: Pick<Index, "covered" | "declarations"> & {occurrences: (Occurrence & {name: string})[]}) => Index}
 */
export function indexOf({ covered, declarations, occurrences }) {
  const byName = groupBy(occurrences, (it) => it.name);
  return { covered, declarations, occurrences: async (name) => byName.get(name) ?? [] };
}

/**
 * The index that a program prints, given the root as its last argument and a file on each line of its input. Each
 * line of its output is one of these, with tabs between the parts:
 *
 *     covered <path>
 *     symbol <path> <line> <name> <id> <kind> <owner>
 *     use|import|declaration <path> <line> <name> <id>...
 *
 * @type {(command: string[], root: string, files: string[]) => Index}
 */
export function indexPrintedBy([program, ...args], root, files) {
  const input = files.join("\n");
  const printed = execFileSync(program, [...args, root], { input, encoding: "utf8", maxBuffer: 1 << 29 });
  /** @type {Parameters<typeof indexOf>[0]} */
  const bound = { covered: [], declarations: [], occurrences: [] };
  for (const row of printed.trimEnd().split(/\r?\n/)) {
    const [tag, path, line, name, ...rest] = row.split("\t");
    const [id, kind, owner = ""] = rest;
    const role = /** @type {Occurrence["role"]} */ (tag);
    if (tag === "covered") bound.covered.push(path);
    else if (tag === "symbol") bound.declarations.push({ id, path, line: Number(line), name, owner, kind });
    else bound.occurrences.push({ name, path, line: Number(line), role, targets: rest.filter(Boolean) });
  }
  return indexOf(bound);
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => Map<string, T[]>} */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

// @ts-check
// Cases with a known answer, and the trees that they are asked in.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { loadAddon } from "../../lib/addon.js";
import { encode, follow } from "../../lib/call.js";

/**
 * @typedef {object} Case
 * @property {string} id
 * @property {string} repo As owner/name.
 * @property {string} commit The tree before the fix.
 * @property {string} query
 * @property {string} [typed] The same task in the key words that an agent would type.
 * @property {string[]} gold The files that the fix changed.
 * @property {Record<string, [number, number][]>} [lines] The lines that it changed.
 * @property {string[]} [functions] The functions that it changed.
 * @property {string[]} [sets]
 */

/** @param {string} file */
export const readLines = (file) =>
  readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

/**
 * Each way of asking a case, by name.
 * @param {Case} one
 * @returns {[string, string][]}
 */
export function forms({ query, typed, lines }) {
  const asked = lines ? { "a user's words": query, typed } : { "full text": query, "first line": query.split("\n")[0] };
  return Object.entries(asked).flatMap(([form, text]) => (text ? [[form, text]] : []));
}

/**
 * Asks the addon what only fitting needs. src/project/fitting.rs has the questions.
 * @param {string} root
 * @param {object} fitting
 */
export const call = (root, fitting) =>
  follow((onEvent) => loadAddon().start("fitting", encode({ root, fitting }), onEvent), {});

/**
 * Yields each case with its tree on disk. Clones are only read.
 * @param {Case[]} cases
 * @param {string} clones A folder of git clones, each called "owner__name" or "name".
 * @param {{ hiddenDays?: number, keep?: string }} options `hiddenDays` of history before each case are out of sight.
 *   Trees and caches stay in the folder `keep`, if one is given, which makes the next run quicker.
 * @returns {Generator<[Case, string]>}
 */
export function* checkouts(cases, clones, { hiddenDays = 0, keep } = {}) {
  const scratch = keep ? resolve(keep) : mkdtempSync(join(tmpdir(), "pi-map-localization-"));
  mkdirSync(scratch, { recursive: true });
  if (!keep) process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  process.env.PI_MAP_CACHE_DIR = join(scratch, "cache");
  for (const repo of new Set(cases.map((one) => one.repo))) {
    const root = join(scratch, repo.replace("/", "__"));
    if (!existsSync(root)) git(scratch, "clone", "--quiet", "--shared", "--no-checkout", cloneOf(repo, clones), root);
    const own = cases.filter((one) => one.repo === repo);
    const dated = own.map((one) => ({ one, time: Number(git(root, "log", "-1", "--format=%ct", one.commit)) }));
    console.error(`${repo}: ${own.length} cases`);
    // In commit order, each checkout changes few files, and only those are read.
    for (const { one, time } of dated.sort((a, b) => a.time - b.time)) {
      checkOut(root, one);
      if (hiddenDays > 0) hideHistory(root, one.commit, time - hiddenDays * 86_400);
      yield [one, root];
    }
    if (!keep) rmSync(root, { recursive: true });
  }
}

/**
 * Runs `work` with the case's repository's model-written summaries in `root`, if `folder` has some.
 * @template T
 * @param {string | undefined} folder Holds files called "owner+name@commit.jsonl".
 * @param {Case} one
 * @param {string} root
 * @param {() => Promise<T>} work
 */
export async function withSummaries(folder, { repo }, root, work) {
  const name = folder && readdirSync(folder).find((name) => name.startsWith(`${repo.replace("/", "+")}@`));
  if (!name) return undefined;
  mkdirSync(join(root, ".pi-map"), { recursive: true });
  writeFileSync(join(root, ".pi-map/summaries.jsonl"), readFileSync(join(folder, name)));
  return work().finally(() => rmSync(join(root, ".pi-map/summaries.jsonl")));
}

/**
 * @param {string} cwd
 * @param {string[]} args
 */
export function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

/**
 * @param {string} repo
 * @param {string} clones
 */
function cloneOf(repo, clones) {
  const found = [repo.replace("/", "__"), basename(repo)].map((name) => resolve(clones, name)).find(existsSync);
  if (!found) throw new Error(`${clones} has no clone of ${repo}`);
  return found;
}

/**
 * Only commits reachable from HEAD vote, so the fix and all after it are out of sight.
 * @param {string} root
 * @param {Case} one
 */
function checkOut(root, { id, commit, gold }) {
  const { stderr } = spawnSync("git", ["checkout", "--quiet", "--force", "--detach", commit], { cwd: root });
  // A mirror may lack its largest files, which need not stop the case.
  const [head, wanted] = git(root, "rev-parse", "HEAD", commit).split("\n");
  if (head !== wanted || !gold.every((path) => existsSync(join(root, path)))) {
    throw new Error(`${id}: could not check out ${commit} with its gold files\n${stderr}`);
  }
}

/**
 * Leaves the tree as it is, and moves HEAD back to `time`.
 * @param {string} root
 * @param {string} commit
 * @param {number} time
 */
function hideHistory(root, commit, time) {
  const older = time > 0 ? git(root, "rev-list", "-1", "--first-parent", `--min-age=${Math.round(time)}`, commit) : "";
  if (older) git(root, "update-ref", "--no-deref", "HEAD", older);
  else git(root, "symbolic-ref", "HEAD", "refs/heads/no-history");
}

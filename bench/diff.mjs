// @ts-check
// Scores `impact --diff` on real history: how often it calls a sound commit broken, whether it names a test that
// the commit changed, and how many sites of a half-done rename it finds. Works in scratch clones.
// usage: node bench/diff.mjs <repository>... [--cli <executable>] [--misses] [--commits <n>] [--renames <n>]
//        [--cache <folder for the mined renames>]

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { git, impactResult, mapInPairs } from "./lib/cli.mjs";
import { latestCommits, mineRenames } from "./lib/renames.mjs";
import { isCode, isTest, isTestSide, isVendored } from "./lib/source.mjs";

/**
 * @typedef {{name: string, root: string}} Clone
 * @typedef {{name: string, change: string, path: string, line: number}} Broken
 * @typedef {Awaited<ReturnType<typeof scoreRepository>>} Scores
 */

const MISSES_A_CASE = 3;

const { values: options, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: {
    cli: { type: "string" },
    misses: { type: "boolean" },
    commits: { type: "string", default: "40" },
    renames: { type: "string", default: "10" },
    cache: { type: "string" },
  },
});
if (repositories.length === 0) {
  const flags = "[--cli <executable>] [--misses] [--commits <n>] [--renames <n>] [--cache <folder>]";
  console.error(`usage: node ${process.argv[1]} <repository>... ${flags}`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "project-map-diff-"));
process.env.PI_MAP_CACHE_DIR = join(scratch, "cache");
try {
  const scores = await mapInPairs(repositories, scoreRepository);
  for (const each of scores) print(each.name, [each]);
  if (scores.length > 1) print("together", scores);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** @param {string} repository */
async function scoreRepository(repository) {
  const clone = { name: basename(resolve(repository)), root: mkdtempSync(join(scratch, "tree-")) };
  git(scratch, "clone", "--quiet", "--shared", "--no-checkout", resolve(repository), clone.root);
  const [latest, mined] = [latestCommits(clone.root, Number(options.commits)), cachedRenames(clone)];
  const commits = [];
  for (const commit of latest) commits.push(await scoreCommit(clone, commit));
  const renames = [];
  for (const rename of mined) renames.push(await scoreRename(clone, rename));
  return { name: clone.name, commits, renames };
}

/** @param {Clone} clone @returns {import("./lib/renames.mjs").Rename[]} */
function cachedRenames({ name, root }) {
  const count = Number(options.renames);
  if (!options.cache) return mineRenames(root, count);
  const file = join(options.cache, `${name}-${git(root, "rev-parse", "HEAD").slice(0, 12)}-${count}.json`);
  mkdirSync(options.cache, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(mineRenames(root, count), null, 1));
  return JSON.parse(readFileSync(file, "utf8"));
}

/** @param {Clone} clone @param {string} commit */
async function scoreCommit(clone, commit) {
  const { root } = clone;
  const parent = git(root, "rev-parse", `${commit}^`).trim();
  /** @param {string[]} filter */
  const changedFiles = (...filter) =>
    git(root, "diff-tree", "-r", "-z", "--name-only", ...filter, parent, commit)
      .split("\0")
      .filter(Boolean);
  const changed = changedFiles().filter((path) => !isVendored(path));
  const changesSource = changed.some((path) => isCode(path) && !isTestSide(path));
  const changedTests = changedFiles("--diff-filter=MD").filter(
    (path) => isCode(path) && !isVendored(path) && isTest(path, git(root, "show", `${parent}:${path}`)),
  );

  checkOut(root, commit);
  // With HEAD at the parent, the commit's own files cannot be read from the history.
  git(root, "update-ref", "HEAD", parent);
  const { broken, failed } = await ask(clone, commit, parent);
  for (const site of broken.slice(0, MISSES_A_CASE))
    miss("broken", clone, commit, `[${broken.length}] ${site.name} ${site.change} ${quote(root, placeOf(site))}`);
  const sound = { changesSource, failed, isBroken: broken.length > 0, tests: undefined };
  if (!changesSource || changedTests.length === 0) return sound;

  restore(root, parent, changed.filter(isTestSide));
  const { tests } = await ask(clone, commit, parent);
  const namesTest = tests.some((test) => changedTests.includes(test));
  if (!namesTest) miss("test", clone, commit, `changed ${abridge(changedTests)}; named ${abridge(tests)}`);
  return { ...sound, tests: { namesTest, length: tests.length } };
}

/** @param {Clone} clone @param {import("./lib/renames.mjs").Rename} rename */
async function scoreRename(clone, { commit, path, from, to, sites }) {
  checkOut(clone.root, `${commit}^`);
  restore(clone.root, commit, [path]);
  const { broken, failed } = await ask(clone, commit, "HEAD");
  const listed = new Set(broken.filter((site) => site.name.split(/\W+/).includes(from)).map(placeOf));
  const missed = sites.filter((site) => !listed.has(site));
  const title = `[${missed.length}/${sites.length}] ${from} → ${to} (${path})`;
  for (const site of missed.slice(0, MISSES_A_CASE)) miss("site", clone, commit, `${title} ${quote(clone.root, site)}`);
  return { failed, sites: sites.length, found: sites.length - missed.length };
}

/** @type {(clone: Clone, commit: string, base: string) => Promise<{broken: Broken[], tests: string[], failed: boolean}>} */
async function ask(clone, commit, base) {
  const { broken, tests = [], error } = await impactResult(options.cli, clone.root, ["--diff", base]);
  if (!broken) miss("error", clone, commit, error?.message ?? "the result has no `broken`");
  return { broken: broken ?? [], tests, failed: !broken };
}

/** @type {(root: string, revision: string) => void} */
function checkOut(root, revision) {
  try {
    git(root, "checkout", "--quiet", "--force", "--detach", revision);
  } catch (error) {
    // A partial clone lacks its largest files. Git says so, and checks out the rest.
    if (git(root, "rev-parse", "HEAD") !== git(root, "rev-parse", revision)) throw error;
  }
  git(root, "clean", "--quiet", "-dxf");
}

/** @type {(root: string, revision: string, paths: string[]) => void} */
function restore(root, revision, paths) {
  git(root, "--literal-pathspecs", "restore", `--source=${revision}`, "--staged", "--worktree", "--", ...paths);
}

/** @param {string} title @param {Scores[]} scores */
function print(title, scores) {
  const [commits, renames] = [scores.flatMap((it) => it.commits), scores.flatMap((it) => it.renames)];
  /** @type {(part: number, whole: number) => string} */
  const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "-");
  /** @type {<T>(items: T[], holds: (item: T) => boolean) => string} */
  const share = (items, holds) =>
    `${percent(items.filter(holds).length, items.length)} (${items.filter(holds).length}/${items.length})`;
  const sum = (/** @type {number[]} */ values) => values.reduce((a, b) => a + b, 0);
  // A failure must not pass for a clean bill of health.
  const isCalledBroken = (/** @type {Scores["commits"][number]} */ it) => it.isBroken || it.failed;
  const ofSource = commits.filter((it) => it.changesSource);
  const lists = commits.flatMap((it) => it.tests ?? []);
  const lengths = lists.map((it) => it.length).sort((a, b) => a - b);
  const median = lists.length ? (lengths[(lists.length - 1) >> 1] + lengths[lists.length >> 1]) / 2 : "-";
  const [found, sites] = [sum(renames.map((it) => it.found)), sum(renames.map((it) => it.sites))];
  const mean = percent(sum(renames.map((it) => it.found / it.sites)), renames.length);
  console.log(`${title}: ${[...commits, ...renames].filter((it) => it.failed).length} errors
  called broken: ${share(commits, isCalledBroken)}; of those that change source ${share(ofSource, isCalledBroken)}
  names a changed test: ${share(lists, (it) => it.namesTest)}; median list ${median}
  rename sites found: ${percent(found, sites)} (${found}/${sites}); mean over ${renames.length} renames ${mean}`);
}

/** @type {(tag: string, clone: Clone, commit: string, detail: string) => void} */
function miss(tag, clone, commit, detail) {
  if (options.misses) console.log(`${tag} ${clone.name}@${commit.slice(0, 10)} ${detail}`);
}

/** @type {(root: string, place: string) => string} */
function quote(root, place) {
  const [, path, line] = /^(.*):(\d+)$/.exec(place) ?? [];
  const text = existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : "";
  return `${place}: ${(text.split("\n")[Number(line) - 1] ?? "").trim().slice(0, 140)}`;
}

/** @param {string[]} paths */
function abridge(paths) {
  return `[${paths.length}] ${paths.slice(0, MISSES_A_CASE).join(" ")}`;
}

/** @param {Broken} site */
function placeOf({ path, line }) {
  return `${path}:${line}`;
}

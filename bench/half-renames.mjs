#!/usr/bin/env node
// @ts-check
// Renames sampled symbols at their declarations alone, and counts how many of their certain uses `impact --diff`
// then lists. It holds `--diff` against `impact`, so it needs no oracle and serves every language.

import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { impact, outline } from "../index.js";
import { git } from "./lib/cli.mjs";

/** @typedef {{file: string, name: string, line: number}} Declaration */

/** A language gives these their names, so no one renames them. */
const FIXED_NAME = /^(constructor|default|init|initialize|subscript|__\w+)$/;

const { values, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { symbols: { type: "string", default: "50" }, seed: { type: "string", default: "1" } },
});
if (repositories.length === 0) {
  console.error("usage: node bench/half-renames.mjs <git repository>... [--symbols 50] [--seed 1]");
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "project-map-renames-"));
process.env.PI_MAP_CACHE_DIR = join(scratch, "cache");
try {
  console.log("| repository | renames | uses | broken | maybe broken | unlisted |\n|---|---:|---:|---:|---:|---:|");
  for (const repository of repositories) await score(resolve(repository));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** @param {string} repository */
async function score(repository) {
  const root = mkdtempSync(join(scratch, "tree-"));
  git(scratch, "clone", "--quiet", "--shared", repository, root);
  const counts = { renames: 0, uses: 0, broken: 0, maybeBroken: 0, unlisted: 0 };
  for await (const declaration of sample(root)) {
    const uses = await certainUses(root, declaration);
    const listed = uses.length > 0 && (await listedAfterRename(root, declaration));
    if (!listed) continue;
    for (const use of uses) {
      const verdict = listed.broken.has(use) ? "broken" : listed.maybeBroken.has(use) ? "maybeBroken" : "unlisted";
      if (verdict === "unlisted") console.error(`${placeOf(declaration.file, declaration.line)} misses ${use}`);
      counts[verdict]++;
    }
    counts.uses += uses.length;
    if (++counts.renames === Number(values.symbols)) break;
  }
  const commit = git(root, "rev-parse", "--short", "HEAD").trim();
  console.log(`| ${basename(repository)} (${commit}) | ${Object.values(counts).join(" | ")} |`);
}

/**
 * One declaration from each source file, in a seeded order.
 * @param {string} root
 * @returns {AsyncGenerator<Declaration>}
 */
async function* sample(root) {
  for (const file of shuffled(git(root, "ls-files", "-z").split("\0").filter(Boolean), String)) {
    const found = await outline({ root, file }).catch(() => undefined);
    if (found?.kind !== "source") continue;
    const [first] = shuffled(declarations(file, found.symbols, ""), (it) => it.name);
    if (first) yield first;
  }
}

/**
 * @param {string} file
 * @param {import("../index.js").OutlineResult["symbols"]} symbols
 * @param {string} owner
 * @returns {Declaration[]}
 */
function declarations(file, symbols, owner) {
  return symbols.flatMap(({ name: dotted, from, line, members = [] }) => {
    const name = dotted.slice(dotted.lastIndexOf(".") + 1);
    const canRename = !from && /^\w+$/.test(name) && !FIXED_NAME.test(name) && name !== owner;
    return [...(canRename ? [{ file, name, line }] : []), ...declarations(file, members, name)];
  });
}

/**
 * None for a symbol with several declarations, since to rename one of those leaves the name.
 * @param {string} root
 * @param {Declaration} declaration
 */
async function certainUses(root, { file, name, line }) {
  const { definitions, references } = await impact({ root, target: placeOf(file, line) });
  if (definitions.length !== 1 || !definitions[0].name.endsWith(name) || definitions[0].otherLines.length > 0)
    return [];
  const places = references
    .filter((it) => !it.byNameOnly && it.role !== "override")
    .map((it) => placeOf(it.path, it.line));
  return [...new Set(places)].filter((place) => place !== placeOf(file, line));
}

/**
 * Nothing if its line does not have the name exactly once.
 * @param {string} root
 * @param {Declaration} declaration
 */
async function listedAfterRename(root, { file, name, line }) {
  const text = readFileSync(join(root, file), "utf8");
  const lines = text.split("\n");
  const parts = lines[line - 1].split(new RegExp(`\\b${name}\\b`));
  if (parts.length !== 2) return undefined;
  writeFileSync(join(root, file), lines.with(line - 1, parts.join(`${name}_2`)).join("\n"));
  const { broken, maybeBroken } = await impact({ root, diff: true });
  writeFileSync(join(root, file), text);
  const places = (/** @type {typeof broken} */ uses) => new Set(uses.map((it) => placeOf(it.path, it.line)));
  return { broken: places(broken), maybeBroken: places(maybeBroken) };
}

/** @type {<T>(items: T[], nameOf: (item: T) => string) => T[]} */
function shuffled(items, nameOf) {
  const keyed = items.map((item) => ({
    item,
    key: createHash("sha1")
      .update(values.seed + nameOf(item))
      .digest("hex"),
  }));
  return keyed.sort((a, b) => a.key.localeCompare(b.key)).map(({ item }) => item);
}

/** @type {(path: string, line: number) => string} */
function placeOf(path, line) {
  return `${path}:${line}`;
}

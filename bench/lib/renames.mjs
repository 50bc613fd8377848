// @ts-check
// Finds real renames in a repository's history, from its diffs alone.

import { extname } from "node:path";

import { git } from "./cli.mjs";
import { codeOf, isCode, isTestSide, isVendored } from "./source.mjs";

/**
 * `sites` holds each `path:line` of the parent, outside `path`, at which the commit replaced the name in code.
 * @typedef {{commit: string, path: string, from: string, to: string, sites: string[]}} Rename
 * @typedef {{path: string, firstLine: number, removed: string[], added: string[]}} Hunk
 */

const COMMITS_SEARCHED = 3000;

const SCRIPT = [
  /^(?:export )?(?:default |declare |abstract |async )*(?:function\*?|class|interface|type|enum|const|let) (\w+)/,
  /^\s+(?:(?:public|private|protected|static|readonly|async|get|set) )+(\w+)\??[(<: ]/,
  /^(?: {2}| {4}|\t)(\w+)(?:<.*>)?\([^()'"]*\)(?:: .*| \{)$/,
];
/** The lines that declare a name at the level of a module or a type. @type {Record<string, RegExp[]>} */
const DECLARATIONS = {
  ".ts": SCRIPT,
  ".tsx": SCRIPT,
  ".js": SCRIPT,
  ".jsx": SCRIPT,
  ".mjs": SCRIPT,
  ".py": [/^\s*(?:async )?(?:def|class) (\w+)/, /^(\w+)(?:: .+)? = /],
  ".java": [
    /\b(?:class|interface|enum|record) (\w+)/,
    /^\s*(?:public|protected|private|static) [^=(]*?(\w+)(?:\(|;| =)/,
  ],
  ".go": [
    /^(?:func(?: \([^)]*\))?|type|const|var) (\w+)/,
    /^\t([A-Z]\w*) +[\w*[]/,
    /^\t(\w+)\((?:\w+ [\w*[]|[^()]*\) [\w*[(]|func\([^{]*$)/,
  ],
  ".rs": [/\b(?:fn|struct|enum|trait|type|const(?! fn)|static) (\w+)\s*[(<{:=;]/, /^\s+pub(?:\(\w+\))? (\w+):/],
};

/**
 * The latest renames, at most one from each commit so that no one refactoring fills the list.
 * @type {(root: string, count: number) => Rename[]}
 */
export function mineRenames(root, count) {
  /** @type {Rename[]} */
  const renames = [];
  for (const commit of latestCommits(root, COMMITS_SEARCHED)) {
    if (renames.length === count) break;
    const rename = renameIn(root, commit);
    // A commit that was picked onto several branches is one rename.
    if (rename && !renames.some((it) => it.from === rename.from && it.to === rename.to)) renames.push(rename);
  }
  return renames;
}

/** The latest commits that have exactly one parent. @type {(root: string, count: number) => string[]} */
export const latestCommits = (root, count) =>
  git(root, "rev-list", "--no-merges", "--min-parents=1", `--max-count=${count}`, "HEAD").split("\n").filter(Boolean);

/** @type {(root: string, commit: string) => Rename | undefined} */
function renameIn(root, commit) {
  const hunks = hunksOf(root, commit);
  /** @type {(revision: string, path: string) => string[]} */
  const codeAt = (revision, path) => codeOf(path, git(root, "show", `${revision}:${path}`)).split(/\r?\n/);
  for (const { path, from, to } of hunks.filter((hunk) => !isTestSide(hunk.path)).flatMap(renamedDeclarations)) {
    const [oldWord, newWord] = [wordPattern(from), wordPattern(to)];
    const has = (/** @type {string[]} */ lines, /** @type {RegExp} */ word) => lines.some((line) => word.test(line));
    const mended = hunks.filter((it) => it.path !== path && has(it.removed, oldWord) && has(it.added, newWord));
    if (mended.length === 0) continue;
    const count = (/** @type {string} */ revision, /** @type {string} */ name) =>
      codeAt(revision, path).filter((line) => declaredBy(path, line) === name).length;
    // A name that stays behind, or one that was there before, makes it a split or a merge.
    if (count(`${commit}^`, from) === 0 || count(commit, from) > 0 || count(`${commit}^`, to) > 0) continue;
    const sites = mended.flatMap((hunk) => {
      const code = codeAt(`${commit}^`, hunk.path);
      return hunk.removed
        .map((text, offset) => ({ text, path: hunk.path, line: hunk.firstLine + offset }))
        .filter(({ text }) => !has(hunk.added, oldWord) || hunk.added.some((it) => isRenamed(text, it, from, to)))
        .filter(({ line }) => oldWord.test(code[line - 1]));
    });
    // With a second declaration, as in an override, a diff does not say which of them a site uses.
    if (sites.length > 0 && !sites.some((site) => declaredBy(site.path, site.text) === from))
      return { commit, path, from, to, sites: sites.map((site) => `${site.path}:${site.line}`) };
  }
  return undefined;
}

/** @type {(hunk: Hunk) => {path: string, from: string, to: string}[]} */
function renamedDeclarations({ path, removed, added }) {
  /** @param {string[]} lines */
  const declarations = (lines) =>
    lines.map((text) => ({ text, name: declaredBy(path, text) ?? "" })).filter((it) => it.name);
  const later = declarations(added);
  return declarations(removed).flatMap(({ text, name: from }) =>
    later
      .filter((it) => it.name !== from && isRenamed(text, it.text, from, it.name))
      .map((it) => ({ path, from, to: it.name })),
  );
}

/** @type {(before: string, after: string, from: string, to: string) => boolean} */
function isRenamed(before, after, from, to) {
  return before.split(wordPattern(from)).join(to).replace(/\s/g, "") === after.replace(/\s/g, "");
}

/** @type {(path: string, line: string) => string | undefined} */
function declaredBy(path, line) {
  return DECLARATIONS[extname(path)]?.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
}

/** @param {string} name */
function wordPattern(name) {
  return new RegExp(`\\b${name}\\b`);
}

/** The hunks of the code files that a commit changed in place. @type {(root: string, commit: string) => Hunk[]} */
function hunksOf(root, commit) {
  const globs = Object.keys(DECLARATIONS).map((extension) => `*${extension}`);
  const diff = git(root, "diff-tree", "-r", "-U0", "--diff-filter=M", `${commit}^`, commit, "--", ...globs);
  return diff.split(/^diff --git /m).flatMap((section) => {
    const [header, ...bodies] = section.split(/^@@ -/m);
    const path = /^\+\+\+ b\/([^\t\n]+)/m.exec(header)?.[1];
    if (!path || !isCode(path) || isVendored(path)) return [];
    return bodies.map((body) => {
      const lines = body.split(/\r?\n/);
      const marked = (/** @type {string} */ mark) => lines.filter((it) => it[0] === mark).map((it) => it.slice(1));
      return { path, firstLine: Number.parseInt(body, 10), removed: marked("-"), added: marked("+") };
    });
  });
}

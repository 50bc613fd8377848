// @ts-check
// What the benchmarks know of source text by rules of their own, so that the product is never its own judge.

import { extname } from "node:path";

const TEST_FOLDER = /(^|\/)(tests?|testing|testdata|__tests?__|specs?|e2e|cypress|[\w.]+[-_.]tests?)\//i;
const TEST_NAME = /(^|\/)(test_[^/]*|tests?\.\w+|[^/]*([._](tests?|spec|cy)|[a-z\d](Tests?|IT))\.\w+)$/;
const TEST_CASE = /^\s*(#\[(\w+::)?(rs)?test\b|(async )?def test|@\w*Test\b|func Test|(it|test|describe)[(.])/m;

/** Whether the file is a test, or belongs to the tests. @param {string} path */
export const isTestSide = (path) => TEST_FOLDER.test(path) || TEST_NAME.test(path);

/**
 * Whether the file holds tests itself, which a helper or a fixture does not.
 * @type {(path: string, text: string) => boolean}
 */
export const isTest = (path, text) => isCode(path) && isTestSide(path) && TEST_CASE.test(text);

/** @param {string} path */
export const isVendored = (path) => /(^|\/)(vendor|node_modules|third_party)\//.test(path);

const SLASHES = /\/\/.*|\/\*[\s\S]*?\*\//;
const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/;
const TRIPLED = /"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''/;

/** @typedef {{comment: RegExp, strings: RegExp[], holes?: {opener: RegExp, hole: RegExp}}} Syntax */

/** @type {Syntax} */
const SCRIPT = {
  comment: SLASHES,
  strings: [QUOTED, /`(?:\\[\s\S]|[^`\\])*`/, /(?<=[(,=:] ?)\/(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//],
  holes: { opener: /^`/, hole: /\$\{[^}]*\}/g },
};
/** @type {Record<string, Syntax>} */
const SYNTAXES = {
  ".ts": SCRIPT,
  ".tsx": SCRIPT,
  ".mts": SCRIPT,
  ".js": SCRIPT,
  ".jsx": SCRIPT,
  ".mjs": SCRIPT,
  ".cjs": SCRIPT,
  ".java": { comment: SLASHES, strings: [TRIPLED, QUOTED] },
  ".go": { comment: SLASHES, strings: [QUOTED, /`[^`]*`/] },
  ".py": {
    comment: /#.*/,
    strings: [new RegExp(`(?:\\b[rbfRBF]{1,2})?(?:${TRIPLED.source}|${QUOTED.source})`)],
    holes: { opener: /^r?f/i, hole: /\{[^{}]*\}/g },
  },
  ".rs": {
    comment: SLASHES,
    strings: [/\bb?r(?<hashes>#*)"[\s\S]*?"\k<hashes>/, /"(?:\\[\s\S]|[^"\\])*"/, /'(?:\\.[^'\n]*|[^'\\\n])'/],
    holes: { opener: /^"/, hole: /\{[A-Za-z_]\w*(?::[^{}\n]*)?\}/g },
  },
};

/** @param {string} path */
export const isCode = (path) => extname(path) in SYNTAXES;

/** @param {string} text */
const blank = (text) => text.replace(/[^\n]/g, " ");

/**
 * The text with spaces in place of comments and strings. Code that a string interpolates stays.
 * @type {(path: string, text: string, options?: {keepsStrings?: boolean}) => string}
 */
export function codeOf(path, text, { keepsStrings = false } = {}) {
  const { comment, strings, holes } = SYNTAXES[extname(path)];
  const pattern = new RegExp([`(${comment.source})`, ...strings.map((it) => it.source)].join("|"), "g");
  return text.replace(pattern, (match, isComment) => {
    if (isComment) return blank(match);
    if (keepsStrings) return match;
    let kept = blank(match);
    for (const { 0: hole, index } of holes?.opener.test(match) ? match.matchAll(holes.hole) : [])
      kept = kept.slice(0, index) + hole + kept.slice(index + hole.length);
    return kept;
  });
}

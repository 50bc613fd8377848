// @ts-check
// What counts as right, and the tables of how often it was.

/**
 * @typedef {object} Outcome
 * @property {string} id
 * @property {string[]} groups Its sets, and its repository.
 * @property {string} asked Who was asked, and in which words.
 * @property {Record<string, boolean | number | undefined>} measures Undefined where the case cannot tell.
 */

/**
 * @param {import("./cases.mjs").Case} one
 * @param {string} asked
 * @param {Partial<Omit<import("../../index.js").RetrieveResult, "files">> & { files: { path: string }[] }} bundle
 * @returns {Outcome}
 */
export function judge({ id, repo, sets = [], gold, lines, functions }, asked, { files, excerpts, symbols, markdown }) {
  const ranks = gold.map((path) => files.findIndex((file) => file.path === path) + 1 || Infinity);
  const showsChange = (/** @type {string} */ path) =>
    excerpts?.some(
      (run) => run.path === path && lines?.[path]?.some(([first, last]) => first <= run.endLine && last >= run.line),
    );
  const first = symbols?.[0];
  const measures = {
    "first file right": ranks.includes(1),
    "any in 5": Math.min(...ranks) <= 5,
    "all in 5": Math.max(...ranks) <= 5,
    "all in 8": Math.max(...ranks) <= 8,
    "a changed line shown": lines && excerpts && gold.some(showsChange),
    "one in every file": lines && excerpts && gold.every(showsChange),
    "right function first":
      functions &&
      symbols &&
      !!first &&
      gold.includes(first.path) &&
      functions.includes(first.name.split(".").at(-1) ?? ""),
    tokens: markdown === undefined ? undefined : markdown.length / 4,
  };
  return { id, groups: [...sets, repo], asked, measures };
}

/**
 * A table for each way of asking, with a row for all cases, for each set and for each repository. Shares are percent.
 * @param {Outcome[]} outcomes
 */
export function scoreTables(outcomes) {
  const table = (/** @type {string} */ asked) => {
    const own = outcomes.filter((outcome) => outcome.asked === asked);
    const names = Object.keys(own[0].measures).filter((name) =>
      own.some(({ measures }) => measures[name] !== undefined),
    );
    const groups = [...new Set(own.flatMap(({ groups }) => groups))].sort(
      (a, b) => +a.includes("/") - +b.includes("/"),
    );
    const rows = ["all", ...groups].map((group) => {
      const members = own.filter(({ groups }) => group === "all" || groups.includes(group));
      return [group, members.length, ...names.map((name) => mean(members.map(({ measures }) => measures[name])))];
    });
    const header = [asked, "cases", ...names];
    return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  };
  return [...new Set(outcomes.map(({ asked }) => asked))].map(table).join("\n\n");
}

/** @param {(boolean | number | undefined)[]} values */
function mean(values) {
  const known = values.flatMap((value) => (typeof value === "boolean" ? 100 * +value : (value ?? [])));
  return (known.reduce((sum, value) => sum + value, 0) / known.length).toFixed(1);
}

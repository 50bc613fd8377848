// Finds files, directories and symbols by name.
import { byUse, everything, fullName, sourceFirst } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {{ entry: Entry, symbol?: import("./project.mjs").Definition, closeness: number }} Match */

const TYPE_KINDS = new Set(["class", "struct", "interface", "trait", "enum", "type"]);

/**
 * The entries and symbols whose name holds `query`, best first. With a `/` in it, paths are searched.
 * @param {string} query
 * @returns {Match[]}
 */
export function search(query) {
  const wanted = query.toLowerCase();
  /**
   * From 0 for the very name, or -1 for no match. A name also counts without its `rest`: an extension, an owner or
   * the start of a path.
   * @type {(name: string, rest: RegExp) => number}
   */
  const closenessOf = (name, rest) => {
    if (!name.toLowerCase().includes(wanted)) return -1;
    const spellings = [name, name.replace(rest, "")];
    const folded = spellings.map((spelling) => spelling.toLowerCase());
    const tests = [
      spellings.includes(query),
      folded.includes(wanted),
      folded.some((it) => it.startsWith(wanted)),
      true,
    ];
    return tests.indexOf(true);
  };
  const leadingDirectories = new RegExp(`^.*/(?=.{${query.length}}$)`);
  /** @type {Match[]} */
  const matches = [];
  for (const entry of everything.slice(1)) {
    let closeness = query.includes("/")
      ? closenessOf(fullName(entry), leadingDirectories)
      : closenessOf(entry.name, /(?<=.)\..*/);
    for (const symbol of entry.isFile ? entry.symbols : []) {
      const own = closenessOf(symbol.name, /^.*\./);
      if (own < 0) continue;
      matches.push({ entry, symbol, closeness: own });
      // A file that is named after this symbol would be the same match again.
      if (entry.name.startsWith(`${symbol.name}.`)) closeness = -1;
    }
    if (closeness >= 0) matches.push({ entry, closeness });
  }
  return matches.sort(
    (a, b) =>
      a.closeness - b.closeness ||
      sourceFirst(a.entry, b.entry) ||
      standing(a) - standing(b) ||
      (b.symbol?.users.length ?? 0) - (a.symbol?.users.length ?? 0) ||
      byUse(a.entry, b.entry),
  );
}

/** Types come before files and directories, and those before other symbols. @param {Match} match */
const standing = ({ symbol }) => (!symbol ? 1 : TYPE_KINDS.has(symbol.kind) ? 0 : 2);

// What a file, a directory or a symbol depends on, and what uses it.
import { byUse, entries, sourceFirst, subtree } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {{ entry: Entry, lead: Entry, direct: number, indirect: number }} Tie `lead` is the file that stands for it. */
/** @typedef {{ ties: Tie[], files: Entry[] }} Side */
/** @typedef {{ uses: Side, users: Side }} Relations */

/**
 * What `entry` imports from outside itself, and what imports it: files for a file, directories for a directory.
 * @param {Entry} entry
 * @returns {Relations}
 */
export function relationsOf(entry) {
  const inside = new Set(subtree(entry));
  /** @param {"uses" | "users"} direction */
  const side = (direction) => {
    /** @type {Map<Entry, Tie>} */
    const files = new Map();
    for (const own of inside) {
      for (const other of own[direction].filter((file) => !inside.has(file))) {
        const isIndirect = direction === "uses" ? own.indirect.has(other) : other.indirect.has(own);
        tieTo(files, other, other)[isIndirect ? "indirect" : "direct"] += 1;
      }
    }
    /** @type {Map<Entry, Tie>} */
    const groups = new Map();
    for (const { lead, direct, indirect } of [...files.values()].sort(byStrength)) {
      const tie = tieTo(groups, entry.isFile ? lead : (lead.parent ?? lead), lead);
      tie.direct += direct;
      tie.indirect += indirect;
    }
    return { ties: [...groups.values()].sort(byStrength), files: [...files.keys()] };
  };
  return { uses: side("uses"), users: side("users") };
}

/**
 * @param {import("./project.mjs").Definition} symbol
 * @returns {Relations}
 */
export function relationsOfSymbol({ users }) {
  const ties = users.map(([file, direct]) => ({ entry: entries[file], lead: entries[file], direct, indirect: 0 }));
  return { uses: { ties: [], files: [] }, users: { ties, files: ties.map((tie) => tie.entry) } };
}

/** @type {(ties: Map<Entry, Tie>, entry: Entry, lead: Entry) => Tie} */
function tieTo(ties, entry, lead) {
  const tie = ties.get(entry) ?? { entry, lead, direct: 0, indirect: 0 };
  ties.set(entry, tie);
  return tie;
}

/** @type {(a: Tie, b: Tie) => number} */
const byStrength = (a, b) =>
  sourceFirst(a.lead, b.lead) ||
  b.direct + b.indirect - a.direct - a.indirect ||
  b.direct - a.direct ||
  byUse(a.lead, b.lead);

// The address holds the place that the page shows, so Back, reloading and links all work.
import { byPath, commonDirectory, directoryOf, root } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */

/**
 * @typedef {object} Place
 * @property {Entry} open The directory that fills the map.
 * @property {Entry} chosen What the panel is about: `open`, or something in it.
 * @property {import("./project.mjs").Definition} [symbol] One of the chosen file's.
 * @property {string} [query] What is typed in the filter.
 */

/** @param {Place} place */
export function addressOf({ open, chosen, symbol, query }) {
  const fields = { open: open.path, chosen: chosen !== open && chosen.path, symbol: symbol?.name, find: query };
  const address = new URLSearchParams();
  for (const [key, value] of Object.entries(fields)) if (value) address.set(key, value);
  return `#${String(address).replaceAll("%2F", "/")}`;
}

/**
 * The place nearest to the one that `hash` names, and what it names that is not there.
 * @param {string} hash
 * @returns {{ place: Place, missing?: string }}
 */
export function placeAt(hash) {
  const address = new URLSearchParams(hash.slice(1));
  const outer = nearestEntry(address.get("open") ?? "");
  const { entry: chosen, missing = outer.missing } = nearestEntry(address.get("chosen") || address.get("open") || "");
  const directory = directoryOf(outer.entry);
  const name = address.get("symbol");
  const symbol = chosen.isFile ? chosen.symbols.find((own) => own.name === name) : undefined;
  return {
    place: { open: commonDirectory([directory, chosen]), chosen, symbol, query: address.get("find") ?? "" },
    missing: missing ?? (name && !symbol ? `${name} in ${chosen.path || chosen.name}` : undefined),
  };
}

/** @param {string} path */
function nearestEntry(path) {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  let entry = root;
  for (const part of parts) {
    const next = byPath.get(entry === root ? part : `${entry.path}/${part}`);
    if (!next) return { entry, missing: parts.join("/") };
    entry = next;
  }
  return { entry };
}

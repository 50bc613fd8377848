// The project as a tree. `nodes.rs` writes the data.

/**
 * A file or a directory.
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} path From the root, which is "".
 * @property {string} kind
 * @property {string} about A purpose or a role.
 * @property {string} [language]
 * @property {boolean} isFile
 * @property {number} lines In and below it.
 * @property {number} files
 * @property {number} dirty How many files in or below it have model text that predates their outline.
 * @property {boolean} stale Whether a directory's pair on disk is out of date.
 * @property {number} [assets] How many files it holds, if it is a subtree of assets.
 * @property {string[]} arch
 * @property {Definition[]} symbols Best first: a file's own, or the main ones below a directory.
 * @property {number} leftOut How many more symbols the files in or below it define.
 * @property {Entry[]} areas A directory's main parts, at any depth, weightiest first.
 * @property {Entry | undefined} parent
 * @property {Entry[]} children Largest first.
 * @property {Entry[]} uses
 * @property {Entry[]} users
 * @property {Set<Entry>} indirect Those of `uses` that it reaches only through others.
 * @property {number[][]} layouts
 */

/**
 * A top-level symbol.
 * @typedef {object} Definition
 * @property {Entry} file
 * @property {string} name
 * @property {string} kind
 * @property {number} line
 * @property {string} signature
 * @property {string} doc
 * @property {User[]} users
 */

/** @typedef {[file: number, uses: number, places?: [line: number, holder: string][]]} User */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{ name: string, aspects: number[], extent: number, sourceScale: number, unsearched: number, root: number, nodes: any[] }} */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @type {Entry[]} */
export const entries = data.nodes.map(
  (node, id) =>
    node && {
      name: node.name,
      path: "",
      kind: node.kind,
      about: node.about ?? "",
      language: node.language,
      isFile: id < data.root,
      lines: node.lines ?? 0,
      files: id < data.root ? 1 : 0,
      dirty: node.dirty ? 1 : 0,
      stale: node.stale ?? false,
      assets: node.assets,
      arch: node.arch ?? [],
      symbols: [],
      leftOut: node.leftOut ?? 0,
      areas: [],
      parent: undefined,
      children: [],
      uses: [],
      users: [],
      indirect: new Set(),
      layouts: node.layouts ?? [],
    },
);

export const root = entries[data.root];
root.name = data.name;
data.nodes.forEach((node, id) => {
  if (!node) return;
  const entry = entries[id];
  for (const child of node.children ?? []) {
    entry.children.push(entries[child]);
    entries[child].parent = entry;
    entries[child].path = entry === root ? entries[child].name : `${entry.path}/${entries[child].name}`;
  }
  for (const used of [...(node.uses ?? []), ...(node.indirect ?? [])]) {
    if (!entries[used]) continue;
    entry.uses.push(entries[used]);
    entries[used].users.push(entry);
  }
  for (const used of node.indirect ?? []) entry.indirect.add(entries[used]);
  for (const area of node.areas ?? []) if (entries[area]) entry.areas.push(entries[area]);
  for (const { n: name, k: kind, l: line, s: signature = "", d: doc = "", u: users = [] } of node.symbols ?? []) {
    entry.symbols.push({ file: entry, name, kind, line, signature, doc, users });
  }
  // Files come first, so their symbols are there by now.
  for (const [file, position] of node.main ?? []) entry.symbols.push(entries[file].symbols[position]);
});

/** Every entry, parents first. */
export const everything = subtree(root);
for (const entry of everything.toReversed()) {
  if (!entry.parent) continue;
  entry.parent.lines += entry.lines;
  entry.parent.files += entry.files;
  entry.parent.dirty += entry.dirty;
  entry.parent.leftOut += entry.leftOut;
}

export const byPath = new Map(everything.map((entry) => [entry.path, entry]));

/** @param {Entry} entry */
export const fullName = (entry) => (entry.isFile ? entry.path : `${entry.path || "."}/`);

/** `entry` if it can be opened, or else the directory that it is in. @param {Entry} entry */
export const directoryOf = (entry) => (entry.children.length > 0 ? entry : (entry.parent ?? root));

/** For places that cannot set code in another font. @param {string} text */
export const withoutBackticks = (text) => text.replaceAll("`", "");

/**
 * `entry` and all below it, parents first.
 * @param {Entry} entry
 */
export function subtree(entry) {
  const found = [entry];
  for (const parent of found) for (const child of parent.children) found.push(child);
  return found;
}

/**
 * The directories from the root down to `entry`, and `entry`.
 * @param {Entry} entry
 */
export function lineage(entry) {
  const line = [entry];
  for (let above = entry.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/**
 * The innermost directory that is or holds each of `some`, of which the first is a directory.
 * @param {Entry[]} some
 */
export function commonDirectory([first, ...others]) {
  const lines = others.map(lineage);
  return lineage(first).findLast((above, depth) => lines.every((line) => line[depth] === above)) ?? root;
}

/** @type {(a: Entry, b: Entry) => number} */
export const byUse = (a, b) => b.users.length - a.users.length || b.lines - a.lines;

/** @type {(a: Entry, b: Entry) => number} */
export const sourceFirst = (a, b) => Number(b.kind === "source") - Number(a.kind === "source");

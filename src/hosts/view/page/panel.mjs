// The words around the map: details, matches, the trail, the tooltip and the legend.
import { button, count, element, number, present, prose, row, section, swatch } from "./elements.mjs";
import { byUse, data, entries, everything, fullName, lineage, root, sourceFirst, subtree } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {import("./project.mjs").Definition} Definition */

const KINDS = ["source", "test", "docs", "config", "example", "generated", "vendored", "asset", "secret"];

/**
 * @param {Entry} entry
 * @param {import("./relations.mjs").Relations} relations
 * @param {boolean} canZoom
 */
export function details(entry, { uses, users }, canZoom) {
  const below = subtree(entry);
  const files = below.filter((other) => other.isFile);
  const used = files.filter((file) => file.users.length > 0).sort((a, b) => sourceFirst(a, b) || byUse(a, b));
  const dirty = files.filter((file) => file.dirty > 0);
  const stale = below.filter((other) => other.stale);
  // Areas that are all directly in it would only repeat its directories.
  const areas = entry.areas.some((area) => area.parent !== entry) ? entry.areas : [];
  const directories = entry.children.filter((child) => !child.isFile && !areas.includes(child));
  const ownFiles = entry.children.filter((child) => child.isFile);
  /** @type {(part: Entry) => HTMLElement} */
  const partRow = (part) =>
    row(part, fullName(part).slice(entry === root ? 0 : entry.path.length + 1), extent(part), gist(part));
  /** @type {(other: Entry) => HTMLElement} */
  const pathRow = (other) => row(other, fullName(other), "");
  const symbols = section(entry.isFile ? "Symbols" : "Main symbols", entry.symbols, chip, {
    layout: "chips",
    firstRows: 12,
  });
  if (entry.isFile && entry.leftOut > 0)
    symbols?.append(remark(`${number(entry.leftOut)} more did not fit this page.`));
  return present([
    entry.parent?.parent && button(entry.parent, "above", fullName(entry.parent)),
    element("div", "title", element("h1", "", entry.name), canZoom && button(entry, "zoom", "Zoom in")),
    entry.about && element("p", "about", ...prose(entry.about)),
    element("p", "facts", swatch(entry.kind), [entry.kind, entry.language, summary(entry)].filter(Boolean).join(" · ")),
    files.length > 1 && mix(files),
    entry.stale &&
      element("p", "warning", "Its map on disk is out of date. ", ...prose("`project-map init` renews it.")),
    entry.isFile && entry.dirty > 0 && element("p", "warning", "Dirty: the model's text predates this file's outline."),
    section("Areas", areas, partRow, { firstRows: 8 }),
    section(areas.length > 0 ? "Other directories" : "Directories", directories, partRow),
    entry !== root && section("Files", ownFiles, partRow),
    entry.isFile && symbols,
    section("Depends on", uses.ties, tieRow, { mark: "uses" }),
    section("Used by", users.ties, tieRow, { mark: "users" }),
    [...uses.ties, ...users.ties].some((tie) => tie.indirect > 0) &&
      remark("Indirect, and dashed on the map: a name that comes through another file, such as a re-export."),
    section("How it is put together", entry.arch, (line) => element("p", "arch", ...prose(line)), { firstRows: 12 }),
    !entry.isFile && symbols,
    entry === root && section("Most imported", used, (file) => row(file, file.path, number(file.users.length))),
    entry === root && section("Files", ownFiles, partRow),
    !entry.isFile && section("Dirty", dirty, pathRow, { mark: "dirty" }),
    stale.some((other) => other !== entry) && section("Maps out of date", stale, pathRow, { mark: "stale" }),
  ]);
}

/** @param {Definition} symbol */
export function symbolDetails(symbol) {
  const { file, name, kind, line, signature, doc, users } = symbol;
  return present([
    button(file, "above", file.path),
    element("h1", "", name),
    signature && element("p", "signature", signature),
    doc && element("p", "about", ...prose(doc)),
    element("p", "facts", swatch(file.kind), `${kind} · line ${line} · ${usage(symbol)}`),
    data.unsearched > 0 &&
      remark(`Some code was not searched, as there is so much: ${count(data.unsearched, "file")}.`),
    section("Used in", users, userRows, { mark: "users", firstRows: 12 }),
    remark("Only certain uses count. `project-map impact` also lists imports, doubtful uses and mentions in strings."),
  ]);
}

/** @param {import("./search.mjs").Match[]} matches */
export function results(matches) {
  /** @type {(match: import("./search.mjs").Match) => HTMLElement} */
  const matchRow = ({ entry, symbol }) =>
    symbol ? row(symbol, symbol.name, symbol.kind, entry.path) : row(entry, fullName(entry), "", gist(entry));
  return present([
    section("Matches", matches, matchRow, { firstRows: 40 }) || element("p", "about", "No name matches."),
    root.leftOut > 0 && remark(`${count(root.leftOut, "symbol")} of the longest files did not fit this page.`),
  ]);
}

/** @param {string} text */
export const notice = (text) => Object.assign(element("p", "warning", text), { id: "notice", role: "alert" });

/** @param {Entry} open */
export const trail = (open) => lineage(open).map((entry) => button(entry, "step", entry.name));

/** @param {Entry} entry */
export function tip(entry) {
  const indirect = entry.users.filter((user) => user.indirect.has(entry)).length;
  const direct = entry.users.length - indirect;
  const facts = [
    summary(entry),
    direct > 0 && `imported by ${number(direct)}`,
    indirect > 0 && `used indirectly by ${number(indirect)}`,
    entry.children.length > 0 && "double-click to zoom in",
  ];
  return present([
    element("strong", "", fullName(entry)),
    gist(entry) && element("p", "", ...prose(gist(entry))),
    element("p", "faint", facts.filter(Boolean).join(" · ")),
  ]);
}

export function legend() {
  const kinds = new Set(everything.map((entry) => entry.kind));
  /** @param {string} kind */
  const scale = (kind) => kind === "source" && data.sourceScale > 1 && `, enlarged ${data.sourceScale}×`;
  return present([
    ...KINDS.filter((kind) => kinds.has(kind)).map((kind) => element("li", "", swatch(kind), kind, scale(kind))),
    element("li", "", element("i", "swatch ramp"), "imported more"),
    root.dirty > 0 && element("li", "", element("i", "swatch dirty"), "dirty"),
    everything.some((entry) => entry.stale) && element("li", "", element("i", "swatch stale"), "map out of date"),
  ]);
}

/** @param {Entry} entry */
export function summary(entry) {
  if (entry.assets !== undefined) return count(entry.assets, "asset");
  return present([!entry.isFile && count(entry.files, "file"), count(entry.lines, "line")]).join(" · ");
}

/** @param {Definition} symbol */
export function usage({ users }) {
  const total = users.reduce((sum, [, uses]) => sum + uses, 0);
  return total === 0 ? "no use found" : `${count(total, "use")} in ${count(users.length, "file")}`;
}

/** @param {Entry} entry */
const extent = (entry) => (entry.isFile ? count(entry.lines, "line") : count(entry.assets ?? entry.files, "file"));

/** What it is for or, where nothing says so, the names that it defines. @param {Entry} entry */
const gist = ({ about, symbols }) =>
  about ||
  symbols
    .slice(0, 4)
    .map(({ name }) => name)
    .join(", ");

/** @param {string} text */
const remark = (text) => element("p", "remark", ...prose(text));

/** @param {Definition} symbol */
function chip(symbol) {
  const made = button(symbol, "chip", element("span", "faint", `${symbol.kind} `), symbol.name);
  return Object.assign(made, { title: `${symbol.file.path}: ${usage(symbol)}` });
}

/** @param {import("./relations.mjs").Tie} tie */
function tieRow({ entry, lead, direct, indirect }) {
  const figures = entry.isFile
    ? [indirect > 0 && "indirect"]
    : [direct > 0 && count(direct, "import"), indirect > 0 && `${number(indirect)} indirect`];
  const made = row(entry, fullName(entry), figures.filter(Boolean).join(", "));
  // A source directory may be tied to this one by its tests alone.
  made.firstChild?.replaceWith(swatch(lead.kind));
  return made;
}

/** A file that uses a symbol, and the places in it. Each leads to the symbol around it. @param {import("./project.mjs").User} user */
function userRows([id, uses, places = []]) {
  const file = entries[id];
  const placeRows = places.map(([line, holder]) => {
    const around =
      file.symbols.find(({ name }) => holder === name) ??
      file.symbols.find(({ name }) => holder.startsWith(`${name}.`));
    return button(around ?? file, "place", element("span", "faint", String(line)), holder || "top level");
  });
  const figure =
    places.length > 0 && places.length < uses ? `${places.length} of ${count(uses, "use")}` : count(uses, "use");
  return element("div", "", row(file, file.path, figure), ...placeRows);
}

/** A bar that shows each kind's share of the lines. @param {Entry[]} files */
function mix(files) {
  const shares = KINDS.map((kind) => {
    const lines = files.reduce((sum, file) => sum + (file.kind === kind ? file.lines : 0), 0);
    const share = Object.assign(swatch(kind), { title: `${kind}: ${count(lines, "line")}` });
    share.style.flexGrow = String(lines);
    return lines > 0 && share;
  });
  return element("div", "mix", ...shares);
}

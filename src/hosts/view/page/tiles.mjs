// Where each entry is on the screen: the directories' ready-made layouts, nested as deep as there is room.
import { FONTS, fitLabel, rulerFor, wrap } from "./lettering.mjs";
import { data, lineage, withoutBackticks } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {"group" | "area" | "detail"} Rank A group holds areas, an area says what it is for, and details lie in it. */

/**
 * @typedef {object} TileFields
 * @property {Entry} entry
 * @property {Entry} inner What it stands for: `entry`, or the last of a run of directories with one child each.
 * @property {string} label Empty inside a directory too small for a header, whose name lies over its tiles.
 * @property {Rank} rank
 * @property {boolean} isOpen Whether its children have tiles too.
 * @property {number} header The height of the strip that holds an open directory's name and caption.
 * @property {string[]} caption The lines of an area's role.
 * @property {Box & { text: string }} [tag] The name of an open directory that has no header.
 * @typedef {Box & TileFields} Tile
 */

export const CAPTION_LEADING = 14;
const MAX_CAPTION_LINES = 4;
/** What a caption leaves for the tiles under it: this share of the height, and these pixels at least. */
const UNDER_CAPTION = { share: 0.3, pixels: 16 };
/** By rank: the least size of a tile that has a header, the height of its name, and the margin around its tiles. */
const HEADERS = {
  group: { width: 52, height: 46, name: 23, inset: 4 },
  area: { width: 52, height: 40, name: 24, inset: 4 },
  detail: { width: 96, height: 76, name: 18, inset: 2 },
};

/**
 * The tiles of what is in `open`, parents first.
 * @param {Entry} open
 * @param {Box} bounds
 */
export function arrange(open, bounds) {
  /** @type {Map<Entry, Tile>} */
  const tiles = new Map();
  const groups = new Set(open.areas.flatMap((area) => lineage(area).slice(0, -1)));
  const pending = [{ parent: open, box: bounds, isInArea: false, isNamed: true }];
  for (const { parent, box, isInArea, isNamed } of pending) {
    const edges = nearestLayout(parent, box.width / box.height);
    /** @type {(at: number) => number} */
    const edge = (at) =>
      Math.round(
        at % 2 ? box.y + (edges[at] / data.extent) * box.height : box.x + (edges[at] / data.extent) * box.width,
      );
    parent.children.forEach((entry, position) => {
      const [x, y, right, bottom] = [0, 1, 2, 3].map((side) => edge(position * 4 + side));
      if (right <= x || bottom <= y) return;
      const side = Math.min(right - x, bottom - y);
      const standsApart = parent === open || (!isInArea && !entry.isFile);
      const gap = side < 3 ? 0 : standsApart && side >= 14 ? 3 : entry.isFile || side < 24 ? 1 : 2;
      const [width, height] = [right - x - gap, bottom - y - gap];

      const { inner, label } = collapse(entry);
      const isOpen = inner.children.length > 0 && side >= 7;
      const rank = isInArea ? "detail" : groups.has(inner) ? "group" : "area";
      /** @type {Tile} */
      const tile = {
        entry,
        inner,
        label: isNamed ? label : "",
        rank,
        isOpen,
        header: 0,
        caption: [],
        x,
        y,
        width,
        height,
      };
      tiles.set(entry, tile);
      if (!isOpen) return;
      if (isNamed) Object.assign(tile, headerOf(tile) ?? { tag: tagOf(tile) });
      const inset = tile.header === 0 ? 0 : HEADERS[rank].inset;
      const inside = {
        x: x + inset,
        y: y + tile.header,
        width: width - 2 * inset + 1,
        height: height - tile.header - inset + 1,
      };
      pending.push({ parent: inner, box: inside, isInArea: rank !== "group", isNamed: tile.header > 0 });
    });
  }
  return tiles;
}

/**
 * A run of directories with one child each, as in Java, shares one frame. Gives the last of them, and their names.
 * @param {Entry} entry
 */
function collapse(entry) {
  let [inner, label] = [entry, entry.name];
  while (inner.children.length === 1 && inner.children[0].children.length > 0) {
    inner = inner.children[0];
    label += `/${inner.name}`;
  }
  return { inner, label };
}

/** @param {Tile} tile */
function headerOf({ inner, rank, width, height }) {
  const least = HEADERS[rank];
  if (width < least.width || height < least.height) return undefined;
  const room = height - least.name - Math.max(height * UNDER_CAPTION.share, UNDER_CAPTION.pixels);
  const lines = Math.min(Math.floor(room / CAPTION_LEADING), MAX_CAPTION_LINES);
  const hasCaption = rank === "area" && inner.about !== "" && width >= 84 && lines > 0;
  const caption = hasCaption ? wrap(rulerFor(FONTS.caption), withoutBackticks(inner.about), width - 12, lines) : [];
  return { caption, header: least.name + caption.length * CAPTION_LEADING + (hasCaption ? 2 : 0) };
}

/** @param {Tile} tile */
function tagOf(tile) {
  const { x, y, width, height } = tile;
  if (width < 40 || height < (width > 100 ? 14 : 26)) return undefined;
  const ruler = rulerFor(FONTS.tag);
  const text = fitLabel(ruler, tile, width - 6);
  return text ? { text, x, y, width: ruler.measureText(text).width + 6, height: 14 } : undefined;
}

/**
 * The tile of `entry`, or of the nearest directory above it that has one.
 * @param {Map<Entry, Tile>} tiles
 * @param {Entry | undefined} entry
 */
export function tileOf(tiles, entry) {
  while (entry && !tiles.has(entry)) entry = entry.parent;
  return entry && tiles.get(entry);
}

/**
 * The directory whose tag is at a point, or else the innermost tile there. The gap after a tile counts as part of it.
 * @param {Map<Entry, Tile>} tiles
 * @param {number} x
 * @param {number} y
 */
export function tileAt(tiles, x, y) {
  /** @param {Box | undefined} box */
  const isHit = (box) => box && x >= box.x && x < box.x + box.width + 1 && y >= box.y && y < box.y + box.height + 1;
  const all = [...tiles.values()];
  return all.find((tile) => isHit(tile.tag)) ?? all.findLast(isHit);
}

/**
 * The sibling that lies next to `from` in a direction.
 * @param {Map<Entry, Tile>} tiles
 * @param {Tile} from
 * @param {[number, number]} direction
 */
export function neighbour(tiles, from, [dx, dy]) {
  /** @type {(box: Box) => number[]} Its start and end along the direction, then across it. */
  const spans = ({ x, y, width, height }) => {
    const horizontal = [x, x + width];
    const vertical = [y, y + height];
    const [along, across] = dx ? [horizontal, vertical] : [vertical, horizontal];
    return [...(dx + dy > 0 ? along : [-along[1], -along[0]]), ...across];
  };
  const [, end, low, high] = spans(from);
  let [best, bestCost] = [from, Infinity];
  for (const sibling of from.entry.parent?.children ?? []) {
    const tile = tiles.get(sibling);
    if (!tile) continue;
    const [start, , tileLow, tileHigh] = spans(tile);
    const apart = Math.max(0, tileLow - high + 1, low - tileHigh + 1);
    const cost = start - end + apart * 8 + Math.abs(tileLow - low) / 100;
    if (start >= end && cost < bestCost) [best, bestCost] = [tile, cost];
  }
  return best;
}

/** @type {(entry: Entry, aspect: number) => number[]} */
function nearestLayout(entry, aspect) {
  const misfits = data.aspects.map((known) => Math.abs(Math.log(known / aspect)));
  return entry.layouts[misfits.indexOf(Math.min(...misfits))] ?? [];
}

// Draws tiles, their labels and the chosen entry's imports on a canvas. Every colour comes from the style sheet.
import { FONTS, fit, fitLabel, wrap } from "./lettering.mjs";
import { withoutBackticks } from "./project.mjs";
import { CAPTION_LEADING, tileOf } from "./tiles.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {import("./tiles.mjs").Tile} Tile */
/** @typedef {(name: string) => string} Palette */
/** @typedef {{ weight: number, direct: number }} Wire */

/**
 * @typedef {object} Emphasis
 * @property {Entry} [chosen]
 * @property {Set<Entry>} [lit] If there, all other entries are dimmed.
 * @property {import("./relations.mjs").Relations} [relations]
 */

const MAX_WIRES = 14;
/** The step of imports, on a doubling scale, at which a tile has its strongest shade. */
const STRONGEST = 6;
const DIMMED = 0.3;
/** By a directory's rank: its colours, and the size and place of its name. */
const FRAMES = {
  group: { fill: "page", ink: "soft-ink", size: 12, indent: 8, middle: 12 },
  area: { fill: "frame", ink: "ink", size: 13, indent: 7, middle: 13 },
  detail: { fill: "inner-frame", ink: "faint-ink", size: 10.5, indent: 5, middle: 10 },
};
/** By the width and height that a tile exceeds: the size of its name, that of its other words, and their margin. */
const TYPE_SCALE = [
  { width: 240, height: 160, size: 17, small: 13, indent: 14 },
  { width: 150, height: 90, size: 13, small: 11, indent: 9 },
  { width: 100, height: 58, size: 11.5, small: 10.5, indent: 7 },
  { width: 70, height: 34, size: 11.5, small: 0, indent: 6 },
  { width: 0, height: 0, size: 10, small: 0, indent: 4 },
];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Map<Entry, Tile>} tiles
 * @param {Emphasis} emphasis
 */
export function paint(pen, tiles, { chosen, lit, relations }) {
  const style = getComputedStyle(document.documentElement);
  /** @type {Record<string, string>} */
  const known = {};
  /** @type {Palette} */
  const palette = (name) => (known[name] ??= style.getPropertyValue(`--${name}`));

  pen.textBaseline = "middle";
  for (const tile of tiles.values()) {
    const isDimmed = lit !== undefined && !lit.has(tile.entry);
    if (tile.isOpen) paintFrame(pen, palette, tile, isDimmed);
    else paintLeaf(pen, palette, tile, isDimmed);
  }
  for (const tile of tiles.values()) {
    pen.globalAlpha = lit === undefined || lit.has(tile.entry) ? 1 : 0.5;
    paintTag(pen, palette, tile);
    pen.globalAlpha = 1;
    if (tile.entry.stale) paintStaleMark(pen, palette, tile);
  }

  const own = tileOf(tiles, chosen);
  if (!own) return;
  for (const side of /** @type {const} */ (["users", "uses"])) {
    if (relations) paintWires(pen, palette, own, side, wireEnds(tiles, own, relations[side].ties));
  }
  trace(pen, own, 4);
  pen.strokeStyle = palette("ink");
  pen.lineWidth = 2;
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile, isDimmed: boolean) => void} */
function paintFrame(pen, palette, tile, isDimmed) {
  if (tile.header === 0) return;
  pen.globalAlpha = 1;
  const { entry, inner, rank, x, y, width } = tile;
  const { fill, ink, size, indent, middle } = FRAMES[rank];
  pen.fillStyle = palette(fill);
  trace(pen, tile, rank === "detail" ? 4 : 7);
  pen.fill();
  if (rank !== "area") {
    Object.assign(pen, { strokeStyle: palette("line"), lineWidth: 1 });
    pen.stroke();
  }
  pen.globalAlpha = isDimmed ? 0.55 : 1;
  pen.fillStyle = palette(ink);
  pen.font = `600 ${size}px ${palette("font")}`;
  const room = width - indent - (entry.stale ? 17 : 4);
  if (pen.measureText(tile.label).width > room) pen.font = `600 ${FRAMES.detail.size}px ${palette("font")}`;
  const name = fitLabel(pen, tile, room);
  pen.fillText(name, x + indent, y + middle);
  const taken = pen.measureText(name).width + 10;

  pen.font = FONTS.caption;
  pen.fillStyle = palette(rank === "group" ? "faint-ink" : "soft-ink");
  for (const [at, line] of tile.caption.entries()) {
    pen.fillText(line, x + indent, y + middle + 2 + (at + 1) * CAPTION_LEADING);
  }
  // A directory with nothing of its own to say repeats what the one in it says.
  const isEcho =
    rank === "group" &&
    inner.children.some(({ isFile, about }) => !isFile && about && inner.about.endsWith(about.slice(-40)));
  if (rank !== "detail" && tile.caption.length === 0 && room - taken > 90 && !isEcho) {
    pen.fillText(fit(pen, withoutBackticks(inner.about), room - taken), x + indent + taken, y + middle);
  }
}

/** @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile, isDimmed: boolean) => void} */
function paintLeaf(pen, palette, tile, isDimmed) {
  const { entry, x, y, width, height } = tile;
  const strength = Math.min(Math.log2(entry.users.length + 1), STRONGEST) / STRONGEST;
  const [weak, strong] = [Number(palette("weak-lightness")), Number(palette("strong-lightness"))];
  const [chroma, hue] = palette(entry.kind).split(" ").map(Number);
  // Yellows turn to mud when dark, so they start lighter.
  const floor = hue > 60 && hue < 140 ? Math.max(weak, 0.66) : weak;
  const lightness = floor + (strong - floor) * strength;
  pen.globalAlpha = isDimmed ? DIMMED : 1;
  /** @param {number} lift */
  const shade = (lift) => `oklch(${lightness + lift} ${chroma * (0.72 + 0.4 * strength)} ${hue})`;
  const side = Math.min(width, height);
  pen.fillStyle = shade(0);
  if (side > 24) {
    pen.fillStyle = pen.createLinearGradient(x, y, x + width, y + height);
    pen.fillStyle.addColorStop(0, shade(0.025));
    pen.fillStyle.addColorStop(1, shade(-0.035));
  }
  trace(pen, tile, side > 120 ? 6 : side > 12 ? 3 : 0);
  pen.fill();
  const isLabelled = tile.label !== "" && width >= 36 && height >= 17;
  if (entry.dirty > 0) paintStripes(pen, palette, tile, isLabelled && height > 36 ? 22 : 0);
  if (!isLabelled) return;
  pen.globalAlpha = isDimmed ? 0.45 : 1;
  pen.fillStyle = isDimmed ? palette("ink") : lightness > 0.6 ? "#0b1220" : "#fff";
  paintWords(pen, palette, tile);
}

/**
 * A tile's name, then as much of its purpose and its symbols as there is room for.
 * @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile) => void}
 */
function paintWords(pen, palette, { entry, label, x, y, width, height }) {
  const { size, small, indent } =
    TYPE_SCALE.find((step) => width > step.width && height > step.height) ?? TYPE_SCALE[0];
  const room = width - indent * 1.6;
  let row = y + Math.min(height / 2, indent + size / 2 + 1) + 0.5;
  pen.font = `${size > 12 ? 600 : 500} ${size}px ${palette("font")}`;
  // A name loses its extension before it loses anything else.
  const title = pen.measureText(label).width > room ? label.replace(/(?<=.)\.\w+$/, "") : label;
  pen.fillText(fit(pen, title, room), x + indent, row);
  if (small === 0) return;

  const leading = small * 1.4;
  row += size / 2 + small;
  const rows = Math.floor((y + height - indent - row + small) / leading);
  pen.globalAlpha *= 0.85;
  pen.font = `${small}px ${palette("font")}`;
  const about = entry.about ? wrap(pen, withoutBackticks(entry.about), room, rows) : [];
  for (const [at, line] of about.entries()) pen.fillText(line, x + indent, row + at * leading);
  pen.font = `${small - 0.5}px ${palette("code-font")}`;
  for (const [at, { name, kind }] of entry.symbols.slice(0, Math.max(0, rows - about.length - 1)).entries()) {
    pen.fillText(fit(pen, `${kind} ${name}`, room), x + indent, row + (about.length + at + 0.6) * leading);
  }
}

/**
 * The name of a directory that has no room for a header, laid over its tiles.
 * @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile) => void}
 */
function paintTag(pen, palette, { tag }) {
  if (!tag) return;
  pen.font = FONTS.tag;
  pen.beginPath();
  pen.roundRect(tag.x, tag.y, tag.width, tag.height, [2, 0, 4, 0]);
  pen.fillStyle = `${palette("frame")}d8`;
  pen.fill();
  pen.fillStyle = palette("soft-ink");
  pen.fillText(tag.text, tag.x + 3, tag.y + 7.5);
}

/** @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile, clearTop: number) => void} */
function paintStripes(pen, palette, { x, y, width, height }, clearTop) {
  // In a large tile they are a band along the bottom, which leaves its words clear.
  const top = height > 90 ? height - 26 : clearTop;
  pen.save();
  pen.clip();
  pen.beginPath();
  pen.rect(x, y + top, width, height - top);
  pen.clip();
  pen.beginPath();
  for (let offset = 0; offset < width + height; offset += 8) {
    pen.moveTo(x + offset, y - 2);
    pen.lineTo(x + offset - height - 4, y + height + 2);
  }
  pen.strokeStyle = palette("dirty");
  pen.lineWidth = 2;
  pen.stroke();
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, palette: Palette, tile: Tile) => void} */
function paintStaleMark(pen, palette, { x, y, width, height, header }) {
  const inset = header ? 9 : Math.min(6, width / 2, height / 2);
  dot(pen, [x + width - inset, y + inset], 4, palette("dirty"), palette("page"));
}

/**
 * The tiles that the strongest ties lead to, with the number of imports or uses behind each.
 * @type {(tiles: Map<Entry, Tile>, own: Tile, ties: import("./relations.mjs").Tie[]) => Map<Tile, Wire>}
 */
function wireEnds(tiles, own, ties) {
  const ends = new Map();
  for (const { lead, direct, indirect } of ties) {
    const tile = tileOf(tiles, lead);
    if (tile && tile !== own && (ends.size < MAX_WIRES || ends.has(tile))) {
      const wire = ends.get(tile) ?? { weight: 0, direct: 0 };
      ends.set(tile, { weight: wire.weight + direct + indirect, direct: wire.direct + direct });
    }
  }
  return ends;
}

/** @type {(pen: CanvasRenderingContext2D, palette: Palette, own: Tile, side: string, ends: Map<Tile, Wire>) => void} */
function paintWires(pen, palette, own, side, ends) {
  /** @type {(tile: Tile, shift?: number) => [number, number]} */
  const centre = ({ x, y, width, height }, shift = 0) => [x + width / 2 + shift, y + height / 2];
  // The two sides bow apart and end apart, so both show where imports run both ways.
  const bow = side === "uses" ? 0.2 : -0.2;
  const [x, y] = centre(own);
  const most = Math.max(4, ...[...ends.values()].map((wire) => wire.weight));
  pen.lineCap = "round";
  for (const [tile, wire] of ends) {
    const [toX, toY] = centre(tile, Math.sign(bow) * Math.min(6, tile.width / 4));
    const weight = 0.6 + 2.6 * Math.sqrt(wire.weight / most);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.quadraticCurveTo((x + toX) / 2 + (toY - y) * bow, (y + toY) / 2 - (toX - x) * bow, toX, toY);
    const fade = pen.createLinearGradient(x, y, toX, toY);
    fade.addColorStop(0, `${palette(side)}55`);
    fade.addColorStop(0.6, palette(side));
    pen.strokeStyle = fade;
    pen.lineWidth = weight;
    pen.setLineDash(wire.direct > 0 ? [] : [4, 3 + weight * 1.5]);
    pen.stroke();
    pen.setLineDash([]);
    dot(pen, [toX, toY], 2.6 + weight * 0.7, palette(side), palette("page"));
  }
  if (ends.size > 0) dot(pen, [x, y], 5, palette("ink"), palette("page"));
}

/** @type {(pen: CanvasRenderingContext2D, at: [number, number], radius: number, fill: string, rim: string) => void} */
function dot(pen, [x, y], radius, fill, rim) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 1.25 });
  pen.fill();
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, tile: Tile, radius: number) => void} */
function trace(pen, { x, y, width, height }, radius) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
}

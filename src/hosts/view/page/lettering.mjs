// Fits text to the room that it has on the canvas.

/** @typedef {Pick<CanvasRenderingContext2D, "measureText">} Ruler */

const family = getComputedStyle(document.documentElement).getPropertyValue("--font");

/** The fonts that both the layout and the painter need. */
export const FONTS = { tag: `600 9.5px ${family}`, caption: `11.5px ${family}` };

const spareRuler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {string} font */
export const rulerFor = (font) => Object.assign(spareRuler, { font });

/**
 * As much of `text` as there is room for.
 * @type {(ruler: Ruler, text: string, room: number) => string}
 */
export function fit(ruler, text, room) {
  const { width } = ruler.measureText(text);
  if (width <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / width); kept > 2; kept--) {
    const cut = `${letters.slice(0, kept).join("").trimEnd()}…`;
    if (ruler.measureText(cut).width <= room) return cut;
  }
  return "";
}

/** @type {(ruler: Ruler, text: string, room: number, most: number) => string[]} */
export function wrap(ruler, text, room, most) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const last = lines[lines.length - 1];
    const longer = last ? `${last} ${word}` : word;
    if (last && lines.length < most && ruler.measureText(longer).width > room) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => fit(ruler, line, room));
}

/**
 * As much of a directory's label as there is room for. If only one name fits, source such as `main/java/shop`
 * keeps its last, and anything else, such as `test/java/shop`, its first.
 * @type {(ruler: Ruler, tile: import("./tiles.mjs").Tile, room: number) => string}
 */
export function fitLabel(ruler, { entry, inner, label }, room) {
  const spellings = entry === inner ? [] : [label, `${entry.name}/…/${inner.name}`];
  const telling = inner.kind === "source" ? inner : entry;
  return spellings.find((text) => ruler.measureText(text).width <= room) ?? fit(ruler, telling.name, room);
}

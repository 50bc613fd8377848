// The pointer and the keys, and what the page shows for the place that they lead to.
import { addressOf, placeAt } from "./address.mjs";
import { count, entryOf, targets } from "./elements.mjs";
import { details, legend, notice, results, summary, symbolDetails, tip, trail, usage } from "./panel.mjs";
import { byId, commonDirectory, data, directoryOf, root, subtree } from "./project.mjs";
import { relationsOf, relationsOfSymbol } from "./relations.mjs";
import { search } from "./search.mjs";
import { canvas, show, stage } from "./stage.mjs";
import { startTheme } from "./theme.mjs";
import { neighbour, tileAt, tileOf } from "./tiles.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {import("./address.mjs").Place} Place */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const [panel, outline, tooltip] = ["panel", "outline", "tip"].map(byId);

const state = {
  /** @type {Place} */
  place: { open: root, chosen: root },
  /** @type {import("./paint.mjs").Emphasis} */
  emphasis: {},
  /** What led here. */
  gesture: "",
};

/**
 * Back undoes each step, but takes the steps of one `gesture`, such as typing a word, as one.
 * @type {(place: Place, gesture?: string) => void}
 */
function go(place, gesture = "") {
  const address = addressOf(place);
  if (gesture !== "" && gesture === state.gesture) history.replaceState(null, "", address);
  else if (address !== addressOf(state.place)) {
    history.pushState(null, "", address);
    state.gesture = gesture;
  }
  state.place = place;
  render();
}

function followAddress() {
  const { place, missing } = placeAt(location.hash);
  Object.assign(state, { place, gesture: "" });
  render();
  if (missing) panel.prepend(notice(`This picture has no ${missing}. It may have been moved or removed.`));
}

/** Chooses `target`, zooming only as far as it takes to see it. @param {import("./elements.mjs").Target} target */
function reveal(target) {
  const chosen = entryOf(target);
  const symbol = "file" in target ? target : undefined;
  const tile = stage.tiles.get(chosen) ?? [...stage.tiles.values()].find(({ inner }) => inner === chosen);
  const isInSight = chosen === state.place.open || (tile && Math.min(tile.width, tile.height) >= 6);
  const open = isInSight ? state.place.open : (chosen.parent ?? root);
  go({
    open: symbol?.users.length ? commonDirectory([open, ...relationsOfSymbol(symbol).users.files]) : open,
    chosen,
    symbol,
  });
}

/**
 * Opens a directory, or the one that a file is in.
 * @type {(chosen: Entry, gesture?: string) => void}
 */
const zoomTo = (chosen, gesture) => go({ open: directoryOf(chosen), chosen }, gesture);

function zoomOut() {
  const chosen = state.place.open;
  let open = chosen.parent ?? root;
  // A directory that only leads here would show the same again.
  while (open.parent && open.children.length === 1) open = open.parent;
  go({ open, chosen });
}

function render() {
  const { open, chosen, symbol, query = "" } = state.place;
  const focused = document.activeElement;
  if (filter.value !== query) filter.value = query;
  if (query.trim()) {
    const matches = search(query.trim());
    state.emphasis = { lit: withParents(matches.flatMap(({ entry }) => subtree(entry))) };
    panel.replaceChildren(...results(matches));
    byId("status").textContent = `${count(matches.length, "name")} found`;
  } else {
    const relations = symbol ? relationsOfSymbol(symbol) : relationsOf(chosen);
    const related = [...relations.uses.files, ...relations.users.files];
    const lit = related.length > 0 ? withParents([...subtree(chosen), ...related]) : undefined;
    state.emphasis = chosen === open ? {} : { chosen, relations, lit };
    const canZoom = chosen !== open && chosen.children.length > 0;
    panel.replaceChildren(...(symbol ? symbolDetails(symbol) : details(chosen, relations, canZoom)));
    byId("status").textContent = symbol
      ? `${symbol.name} in ${chosen.path}, ${usage(symbol)}. ${symbol.doc}`
      : `${chosen.path || chosen.name}, ${summary(chosen)}. ${chosen.about}`;
  }
  panel.scrollTop = 0;
  byId("trail").replaceChildren(...trail(open));
  // The button that was pressed is gone, and the keyboard must not be left nowhere.
  if (!focused?.isConnected) canvas.focus({ preventScroll: true });
  draw();
}

function draw() {
  outline.hidden = tooltip.hidden = true;
  show(state.place.open, state.emphasis);
}

/** @param {Entry[]} some */
function withParents(some) {
  const all = new Set(some);
  for (const { parent } of all) if (parent) all.add(parent);
  return all;
}

/** @param {import("./elements.mjs").Target | undefined} target */
function pointOut(target) {
  const tile = tileOf(stage.tiles, target && entryOf(target));
  outline.hidden = !tile;
  if (!tile) return;
  const [left, top, width, height] = [tile.x, tile.y, tile.width, tile.height].map((length) => `${length}px`);
  Object.assign(outline.style, { left, top, width, height });
}

/** @param {MouseEvent} event */
const entryAt = (event) => tileAt(stage.tiles, event.offsetX, event.offsetY)?.inner;

/** @param {Event} event */
const buttonOf = (event) => /** @type {Element} */ (event.target).closest("button") ?? document.body;

canvas.addEventListener("pointermove", (event) => {
  const entry = entryAt(event);
  pointOut(entry);
  tooltip.hidden = !entry;
  if (!entry) return;
  tooltip.replaceChildren(...tip(entry));
  /** @type {(at: number, size: number, room: number) => number} */
  const beside = (at, size, room) => Math.max(0, at + 16 + size > room ? at - 12 - size : at + 16);
  const left = beside(event.offsetX, tooltip.offsetWidth, canvas.clientWidth);
  tooltip.style.translate = `${left}px ${beside(event.offsetY, tooltip.offsetHeight, canvas.clientHeight)}px`;
});
canvas.addEventListener("pointerleave", () => (outline.hidden = tooltip.hidden = true));
canvas.addEventListener("click", (event) => {
  const entry = entryAt(event);
  const { open, chosen, symbol } = state.place;
  if (event.detail < 2) {
    state.gesture = "";
    go({ open, chosen: !entry || (entry === chosen && !symbol) ? open : entry }, "click");
  } else if (entry && event.detail === 2) zoomTo(entry, "click");
});

canvas.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { open, chosen } = state.place;
  const from = tileOf(stage.tiles, chosen);
  const first = stage.tiles.get(open.children[0])?.inner ?? open;
  if (event.key in DIRECTIONS) {
    go({ open, chosen: from ? neighbour(stage.tiles, from, DIRECTIONS[event.key]).inner : first }, "arrows");
  } else if (event.key === "Enter") {
    if (chosen === open) go({ open, chosen: first });
    else zoomTo(chosen);
  } else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const { open, chosen, symbol } = state.place;
  const isTyping = event.target === filter;
  if (event.key === "/" && !isTyping) filter.focus();
  else if (event.key === "Escape" && (isTyping || filter.value)) {
    go({ open, chosen, symbol });
    canvas.focus();
  } else if (event.key === "Escape") {
    if (symbol) go({ open, chosen });
    else zoomOut();
  } else if (isTyping && filter.value.trim() && ["Enter", "ArrowDown"].includes(event.key)) {
    const first = panel.querySelector("button");
    first?.focus();
    if (event.key === "Enter") first?.click();
  } else if (panel.contains(document.activeElement) && ["ArrowUp", "ArrowDown"].includes(event.key)) {
    const stops = [
      ...(filter.value ? [filter] : []),
      ...[...panel.querySelectorAll("button")].filter((button) => !button.hidden),
    ];
    stops[stops.findIndex((stop) => stop.matches(":focus")) + DIRECTIONS[event.key][1]]?.focus();
  } else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = buttonOf(event);
  const target = targets.get(button);
  if (!target) return;
  if (button.matches(".step, .zoom")) zoomTo(entryOf(target));
  else reveal(target);
  // In a narrow window it is the page that scrolls, not the panel.
  scrollTo(0, 0);
  panel.querySelector("h1")?.scrollIntoView({ block: "nearest" });
});
for (const type of ["pointerover", "focusin"]) {
  panel.addEventListener(type, (event) => pointOut(targets.get(buttonOf(event))));
}
panel.addEventListener("pointerleave", () => pointOut(undefined));
filter.addEventListener("input", () => go({ ...state.place, query: filter.value }, "typing"));
addEventListener("popstate", followAddress);
addEventListener("resize", draw);

document.title = `${data.name} · project map`;
byId("legend").replaceChildren(...legend());
startTheme(() => stage.open && draw());
followAddress();
canvas.focus(/** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: false }));

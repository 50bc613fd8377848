// The parts that the panel is made of. Strings only ever become text nodes.
import { withoutBackticks } from "./project.mjs";

/** @typedef {import("./project.mjs").Entry} Entry */
/** @typedef {Entry | import("./project.mjs").Definition} Target */
/** @typedef {Node | string | false | undefined} Content */

/** What each button stands for. @type {WeakMap<Element, Target>} */
export const targets = new WeakMap();

const FIRST_ROWS = 6;
const MORE_ROWS = 200;

/** @param {Target} target */
export const entryOf = (target) => ("file" in target ? target.file : target);

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

const numberFormat = new Intl.NumberFormat("en");
/** @param {number} amount */
export const number = (amount) => numberFormat.format(amount);

/** @type {(contents: Content[]) => (Node | string)[]} */
export const present = (contents) => /** @type {(Node | string)[]} */ (contents.filter(Boolean));

/** Text between backticks is set as code. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));

/** @type {(tag: string, className: string, ...contents: Content[]) => HTMLElement} */
export function element(tag, className, ...contents) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...present(contents));
  return made;
}

/** @type {(target: Target, className: string, ...contents: Content[]) => HTMLElement} */
export function button(target, className, ...contents) {
  const made = element("button", className, ...contents);
  targets.set(made, target);
  return made;
}

/** @param {string} kind */
export function swatch(kind) {
  const made = element("i", "swatch");
  made.style.setProperty("--kind", `var(--${kind})`);
  return made;
}

/** @type {(target: Target, name: string, figure: string, about?: string) => HTMLElement} */
export function row(target, name, figure, about) {
  const label = element("span", "name", element("bdi", "", name));
  const entry = entryOf(target);
  const note = about && element("span", entry.isFile ? "note" : "note whole", withoutBackticks(about));
  return button(target, "row", swatch(entry.kind), label, element("span", "figure", figure), note);
}

/**
 * A titled list that starts short and grows on request. Nothing, if there are no items.
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} show
 * @param {{ mark?: string, layout?: string, firstRows?: number }} options The classes of the title's sign and of the list.
 */
export function section(title, items, show, { mark = "", layout = "", firstRows = FIRST_ROWS } = {}) {
  if (items.length === 0) return undefined;
  const [list, more] = [element("ul", layout), element("button", "more")];
  /** @param {number} rows */
  const grow = (rows) => {
    const added = items.slice(list.children.length, list.children.length + rows).map(show);
    list.append(...added.map((item) => element("li", "", item)));
    more.textContent = `${number(items.length - list.children.length)} more`;
    more.hidden = list.children.length === items.length;
    return added[0].querySelector("button") ?? added[0];
  };
  grow(items.length === firstRows + 1 ? items.length : firstRows);
  more.addEventListener("click", () => grow(MORE_ROWS).focus());
  const heading = element("h2", "", mark && element("i", `swatch ${mark}`), title);
  return element(
    "section",
    "",
    element("div", "heading", heading, element("span", "faint", number(items.length))),
    list,
    more,
  );
}

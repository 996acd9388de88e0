// Draw cards, with the same faces and styles as the reports have.

/** @import { CardRow } from "answers" */
import { element } from "./dom.js";
import { get } from "./server.js";

/** @type {Record<string, {corner: string, mark: string, style: string, name: string}>} */
export const faces = {};

export async function loadFaces() {
  if (!faces.K) Object.assign(faces, await get("faces"));
}

/**
 * Return a card. With `onclick` among its properties it is a button.
 * @param {string} symbol
 * @param {Record<string, any>} more `name` is what a screen reader says, and `mark` replaces the small print.
 */
export function card(symbol, { name, mark, ...more } = {}) {
  const face = faces[symbol];
  return element(
    more.onclick ? "button" : "span",
    { class: `card ${face.style}`, type: more.onclick && "button", ...more },
    element("b", { "aria-hidden": "true" }, face.corner),
    element("small", { "aria-hidden": "true", class: Boolean(mark) && "copies" }, mark ?? face.mark),
    element("span", { class: "unseen" }, name ?? face.name),
  );
}

/** @param {string[]} symbols @param {number} copies How many cards the first of them stands for. */
export function cards(symbols, copies = 1) {
  const several = (/** @type {string} */ symbol) => ({
    name: `${faces[symbol].name}, ${copies} times`,
    mark: `×${copies}`,
  });
  const shown = symbols.map((symbol, place) =>
    card(symbol, place === 0 && copies > 1 ? several(symbol) : {}),
  );
  return element("span", { class: "cards" }, shown);
}

/**
 * Return a row of a picture, as the server describes it.
 * @param {CardRow} row
 */
export function cardRow([label, groups, note]) {
  const parts = groups.map(([caption, symbols = [], copies, after]) =>
    element("span", { class: "group" }, caption, symbols.length > 0 && cards(symbols, copies), after),
  );
  return element(
    "div",
    { class: "card-row" },
    element("span", { class: "label" }, label),
    element("span", { class: "groups" }, parts, note && element("span", { class: "note" }, note)),
  );
}

/** @param {string} symbol */
export function isWild(symbol) {
  return faces[symbol].style === "wild";
}

/** @param {number} number @param {string} thing */
export function counted(number, thing) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/** @param {number} points */
export function figure(points) {
  return points.toLocaleString("en");
}

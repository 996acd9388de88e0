// Draw cards, with the same faces and styles as the reports have.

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
    element("small", { "aria-hidden": "true" }, mark ?? face.mark),
    element("span", { class: "unseen" }, name ?? face.name),
  );
}

/** @param {string[]} symbols */
export function cards(symbols) {
  return element(
    "span",
    { class: "cards" },
    symbols.map((symbol) => card(symbol)),
  );
}

/** Return a row of a picture, as the server describes it. @param {[string, [string, string[]][], string]} row */
export function cardRow([label, groups, note]) {
  const parts = groups.map(([caption, symbols]) =>
    element("span", { class: "group" }, caption, symbols.length > 0 && cards(symbols)),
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

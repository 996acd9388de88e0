// Draw cards, with the same faces and styles as the reports have.

/** @import { CardRow } from "answers" */
import { element } from "./dom.js";
import { get } from "./server.js";

/** @type {Record<string, {corner: string, name: string, style: string, suits: string[]}>} */
export const faces = {};

export async function loadFaces() {
  if (!faces.K) Object.assign(faces, await get("faces"));
}

/** Return the symbol of a card that has a name such as `K:5`. @param {string} name */
export function symbolOf(name) {
  return name.split(":")[0];
}

/**
 * Return a card. With `onclick` among its properties it is a button.
 * @param {string} name Its symbol, and perhaps a colon and the number from which its suit follows.
 * @param {Record<string, any>} more `says` is what a screen reader says, and `mark` is printed across its foot.
 */
export function card(name, { says, mark, ...more } = {}) {
  const [symbol, copy = 0] = name.split(":");
  const face = faces[symbol];
  return element(
    more.onclick ? "button" : "span",
    {
      class: `card ${face.style} ${face.suits[Number(copy) % face.suits.length]}`,
      type: more.onclick && "button",
      role: !more.onclick && "img",
      "aria-label": says ?? face.name,
      ...more,
    },
    element("b", { "aria-hidden": "true" }, face.corner),
    mark && element("small", { "aria-hidden": "true" }, mark),
  );
}

/** @param {string[]} symbols @param {number} copies How many cards the first of them stands for. */
export function cards(symbols, copies = 1) {
  const several = (/** @type {string} */ symbol) => ({
    says: `${faces[symbol].name}, ${copies} times`,
    mark: `×${copies}`,
  });
  const shown = symbols.map((symbol, place) =>
    card(`${symbol}:${place}`, place === 0 && copies > 1 ? several(symbol) : {}),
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

/** @param {string} name */
export function isWild(name) {
  return faces[symbolOf(name)].style.includes("wild");
}

/** @param {number} number @param {string} thing */
export function counted(number, thing) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/** @param {number} points */
export function figure(points) {
  return points.toLocaleString("en");
}

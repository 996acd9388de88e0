// The score of a deal, the game's score pad, and what can be done with a deal that has ended.

/** @import { PadRow, SameCards, Seating, SheetRow } from "answers" */
import { figure } from "../cards.js";
import { button, element, fill, linkButton, messageBox, paragraph, row } from "../dom.js";
import { attempt, get, post } from "../server.js";

/** @param {string} corner @param {Seating} seating @param {HTMLElement[]} rows */
function bySide(corner, seating, rows) {
  const titles = [corner, ...seating.sides.map((side) => side.name)];
  const head = titles.map((title) => element("th", { scope: "col" }, title));
  return element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows));
}

/** @param {string} corner @param {SheetRow[]} rows @param {Seating} seating */
export function scoreTable(corner, rows, seating) {
  const line = (/** @type {SheetRow} */ { name, points, counts, is_sum: isSum }) =>
    element(
      "tr",
      { class: isSum && "sum" },
      element("th", { scope: "row" }, name),
      points.map((one, side) =>
        element("td", {}, counts[side] > 0 && element("small", {}, `${counts[side]} for `), figure(one)),
      ),
    );
  return bySide(corner, seating, rows.map(line));
}

/** Return the running score, with a link to each deal. @param {string} game @param {PadRow[]} pad @param {Seating} seating */
export function scorePad(game, pad, seating) {
  if (pad.length === 0) return paragraph("No deal has ended yet.");
  const line = (/** @type {PadRow} */ { deal, points, totals }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, element("a", { href: `#play/${game}/deal/${deal}` }, `Deal ${deal}`)),
      totals.map((total, side) =>
        element(
          "td",
          {},
          element("small", {}, `${points[side] < 0 ? "" : "+"}${figure(points[side])} → `),
          figure(total),
        ),
      ),
    );
  return bySide("Score pad", seating, pad.map(line));
}

/** Return a button that deals a finished deal's cards again. @param {string} game @param {number} deal @param {HTMLElement} problem */
export function playAgainButton(game, deal, problem) {
  const again = async () => (location.hash = `play/${(await post(`games/${game}/deals/${deal}/again`)).id}`);
  return button("Play these cards again", () => attempt(problem, again));
}

/**
 * Return the ways to learn from a deal that has ended.
 * @param {string} game @param {number} deal @param {Seating} seating @param {boolean} comparesAtOnce
 */
export function afterDeal(game, deal, seating, comparesAtOnce) {
  const [problem, compared] = [messageBox(), element("div", { "aria-live": "polite" })];
  const compare = () =>
    attempt(problem, async () => {
      fill(compared, paragraph("The expert is playing your cards…"));
      /** @type {SameCards} */
      const { rows } = await get(`games/${game}/deals/${deal}/same-cards`).finally(() => fill(compared));
      const watch = element("a", { href: `#play/${game}/deal/${deal}/expert` }, "See how it played");
      const caution = ". One deal is mostly luck, since a single other choice changes every later draw.";
      fill(compared, scoreTable("The same cards", rows, seating), paragraph(watch, caution));
    });
  if (comparesAtOnce) compare();
  else fill(compared, row(button("What would the expert score?", compare)));
  const look = linkButton("Look through this deal", `#play/${game}/deal/${deal}`);
  return element("div", {}, row(look, playAgainButton(game, deal, problem)), compared, problem);
}

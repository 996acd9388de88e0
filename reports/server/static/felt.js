// Draw what lies on the table: the other seats, the melds, the stock and the pile, and the score of a deal.

/** @import { DealScore, Meld, Side, TableState } from "answers" */
import { card, cards, counted, figure, isWild } from "./cards.js";
import { element } from "./dom.js";

/**
 * @param {TableState} state The game, as the server describes it.
 * @param {{draw?: () => void, take?: () => void, layOn?: (rank: string) => void}} clicks What can be clicked now.
 */
export function felt(state, clicks) {
  const [ours, ...theirs] = state.sides;
  const seats = state.others.map((seat) =>
    element(
      "li",
      { class: seat.in_turn && "in-turn" },
      element("b", {}, seat.name),
      " ",
      element(
        "span",
        {},
        counted(seat.cards, "card"),
        seat.talon > 0 && ` + talon of ${seat.talon}`,
        state.has_feet && (seat.foot > 0 ? " + foot" : ", in the foot"),
      ),
    ),
  );
  return element(
    "div",
    { class: "felt" },
    element("ul", { class: "seats" }, seats),
    theirs.map((one) => side(one)),
    middle(state, clicks),
    side(ours, clicks.layOn),
  );
}

/** @param {Side} described @param {(rank: string) => void} [layOn] */
function side({ name, total, minimum, melds, threes }, layOn) {
  const hasOpened = melds.some((one) => !one.is_new);
  const needs = !hasOpened && minimum > 0 && ` · ${minimum} needed to open`;
  const bonus =
    threes.length > 0 && element("span", { class: "meld" }, cards(threes), element("span", {}, "bonus"));
  return [
    element("h2", {}, element("b", {}, name), ` · ${figure(total)} before this deal`, needs),
    element(
      "div",
      { class: "melds" },
      melds.map((one) => meld(one, layOn)),
      bonus,
    ),
  ];
}

/** The naturals of a meld are drawn as one card with their number. @param {Meld} described @param {(rank: string) => void} [layOn] */
function meld({ rank, name, cards: symbols, canasta, is_new: isNew }, layOn) {
  const wilds = symbols.filter(isWild);
  const naturals = symbols.length - wilds.length;
  const shown = [
    naturals > 0 && card(rank, { name: `${naturals} ${name}`, mark: `×${naturals}` }),
    wilds.map((wild) => card(wild)),
  ];
  const classes = ["meld", canasta && "canasta", isNew && "new"].filter(Boolean).join(" ");
  const caption = canasta || counted(symbols.length, "card");
  const asButton = layOn && {
    type: "button",
    "data-key": `meld ${rank}`,
    title: `Lay the chosen cards on the ${name}`,
    onclick: () => layOn(rank),
  };
  return element(
    layOn ? "button" : "span",
    { class: classes, ...asButton },
    element("span", { class: "cards" }, shown),
    element("span", {}, caption),
  );
}

/** @param {TableState} state @param {{draw?: () => void, take?: () => void}} clicks */
function middle(state, { draw, take }) {
  const under = state.under_top.length + 1 < state.pile_size ? "a take also brings:" : "under it:";
  const frozen = state.is_frozen ? ", frozen" : "";
  return element(
    "div",
    { class: "middle" },
    stack("Stock", state.stock ? "?" : null, counted(state.stock, "card"), draw),
    stack("Pile", state.top, counted(state.pile_size, "card") + frozen, take),
    state.under_top.length > 0 && [element("span", {}, under), cards(state.under_top)],
  );
}

/** @param {string} name @param {string | null} top @param {string} size @param {() => void} [onclick] */
function stack(name, top, size, onclick) {
  return element(
    "button",
    { type: "button", class: "stack", "data-key": name, disabled: !onclick, onclick },
    top && cards([top]),
    element("span", {}, element("b", {}, name), element("br"), size),
  );
}

/** Return the itemised score of the deal that has ended. @param {DealScore} score @param {Side[]} sides */
export function scoreTable(score, sides) {
  const line = (/** @type {string} */ name, /** @type {number[]} */ points) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      points.map((one) => element("td", {}, figure(one))),
    );
  const names = sides.map((one) => element("th", { scope: "col" }, one.name));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("th", { scope: "col" }, "Points for"), names)),
    element(
      "tbody",
      {},
      score.items.map((item) => line(item.name, item.points)),
    ),
    element("tfoot", {}, line("This deal", score.deal), line("In all", score.totals)),
  );
}

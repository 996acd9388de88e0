// Play by keyboard. A turn takes as few as three keys: D, a rank, and Enter.

/** @import { Table } from "./table.js" */
import { symbolOf } from "../cards.js";

export const KEY_HELP = {
  D: "Draw from the stock",
  P: "Take the pile, or throw the chosen card on it",
  "A K Q J T 9 … 2": "Choose a card of that rank. Press again for another.",
  W: "Choose a joker",
  L: "Lay the chosen cards",
  Enter: "Do what the yellow button says",
  "← →": "Move along your hand, or along the melds that a wild could join",
  Space: "Choose that card, or put it back",
  U: "Take back the last step",
  Esc: "Put all chosen cards back",
  H: "Ask for a hint",
};
/** @type {Record<string, string>} */
const RANK_KEYS = { 0: "T", 1: "T", W: "Jo", "*": "Jo" };
/** @type {Record<string, string>} The name of the button that each key presses. */
const BUTTON_KEYS = { D: "draw", L: "lay", U: "take-back", BACKSPACE: "take-back", H: "hint" };

/** @param {Table} table @param {KeyboardEvent} event */
export function onKey(table, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, header, input, select"))
    return;
  const key = event.key.toUpperCase();
  const press = (/** @type {string} */ selector) => table.felt.turn.querySelector(selector)?.click();
  if (key in BUTTON_KEYS) press(`[data-does="${BUTTON_KEYS[key]}"]`);
  else if (key === "P") table.clickPile();
  else if (key === "ESCAPE") table.choose([]);
  else if (key === "ENTER" && !target.matches("button:not(.card), a")) press(".main");
  else if (key === "ARROWLEFT" || key === "ARROWRIGHT")
    moveFocus(table, target, key === "ARROWLEFT" ? -1 : 1);
  else if (!chooseRank(table, RANK_KEYS[key] ?? key)) return;
  event.preventDefault();
}

/** Choose one more card of a rank, or put them all back if there is no more. @param {Table} table @param {string} rank */
function chooseRank(table, rank) {
  const ofRank = table.hand.filter((name) => symbolOf(name).replace(/^3./, "3") === rank);
  if (ofRank.length === 0) return false;
  const next = ofRank.find((name) => !table.chosen.includes(name));
  table.choose(next ? [...table.chosen, next] : table.chosen.filter((name) => !ofRank.includes(name)));
  table.focusCard(next ?? ofRank[0]);
  return true;
}

/** @param {Table} table @param {HTMLElement} focused @param {number} step */
function moveFocus(table, focused, step) {
  const isAmongMelds = focused.matches(".may-go");
  const row = [...table.felt.root.querySelectorAll(isAmongMelds ? ".melds .may-go" : ".hand .card")];
  const next = row.at((row.indexOf(focused) + step) % row.length);
  if (isAmongMelds) next.focus();
  else if (next) table.focusCard(next.dataset.card);
}

// Mark cards and places on the felt: what is chosen, what is new, what a hint would play, and where cards may go.

/** @import { CardRow, Places, TableState } from "answers" */
/** @import { Table } from "./table.js" */
import { symbolOf } from "../cards.js";
import { element, fill } from "../dom.js";

/** @param {Table} table */
export function markCards({ felt, state, chosen, hand, advice, focusedCard }) {
  const advised = advisedCards(
    hand,
    state.set_out,
    advice?.picture?.[1].flatMap((group) => group[1] ?? []) ?? [],
  );
  const inTabOrder = hand.includes(focusedCard) ? focusedCard : hand[0];
  for (const one of felt.root.querySelectorAll("[data-card]")) {
    const name = one.dataset.card;
    one.classList.toggle("set-out", state.set_out.includes(name));
    if (!one.matches(".hand button")) continue;
    one.ariaPressed = String(chosen.includes(name));
    one.tabIndex = name === inTabOrder ? 0 : -1;
    one.classList.toggle("is-new", state.new_cards.includes(name));
    one.classList.toggle("advised", advised.includes(name));
  }
  showOpening(felt.ours, state);
}

/** Return the picture of a play, with the suits that its cards have in the hand. @param {CardRow} picture @param {string[]} held @returns {CardRow} */
export function withOwnSuits([label, groups, note], held) {
  const left = [...held];
  const own = (/** @type {string} */ symbol) => {
    const place = left.findIndex((name) => symbolOf(name) === symbol);
    return place < 0 ? symbol : left.splice(place, 1)[0];
  };
  const shown = groups.map(([caption, symbols = []]) => [caption, symbols.map(own)]);
  return /** @type {CardRow} */ ([label, shown, note]);
}

/** Return the cards of the hand that some advice plays. @param {string[]} hand @param {string[]} setOut @param {string[]} symbols */
function advisedCards(hand, setOut, symbols) {
  const wanted = [...symbols];
  return [...setOut, ...hand].filter((name) => {
    const place = wanted.indexOf(symbolOf(name));
    return place >= 0 && wanted.splice(place, 1);
  });
}

/** @param {HTMLElement} ours @param {TableState} state */
function showOpening(ours, { opening }) {
  const count = /** @type {HTMLElement} */ (ours.querySelector(".opening"));
  if (!opening?.points) return fill(count);
  const meter = element("meter", { max: opening.minimum, value: opening.points, "aria-hidden": "true" });
  const isEnough = opening.points >= opening.minimum;
  fill(count, meter, `${opening.points} of ${opening.minimum}${isEnough ? " ✓" : ""}`);
}

/** @param {HTMLElement} felt @param {Places & {stock?: boolean}} places @param {boolean} closesAtSeven */
export function markPlaces(felt, { ranks, pile, stock }, closesAtSeven) {
  const melds = /** @type {HTMLElement[]} */ ([...felt.querySelectorAll(".ours .meld")]);
  const open = melds.filter((meld) => !(closesAtSeven && meld.matches(".canasta")));
  const targets = [
    ...ranks.map(
      (rank) => open.find((meld) => meld.dataset.rank === rank) ?? felt.querySelector(".new-meld"),
    ),
    pile && felt.querySelector(".pile"),
    stock && felt.querySelector(".stock"),
  ];
  for (const place of felt.querySelectorAll(".meld, .new-meld, .stack")) {
    place.classList.toggle("may-go", targets.includes(place));
  }
}

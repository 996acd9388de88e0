// The buttons under the hand, for each stage of a game.

/** @import { Table } from "./table.js" */
import { isWild } from "../cards.js";
import { button, linkButton, tick } from "../dom.js";

/** @param {Table} table */
export function turnButtons(table) {
  const { state, chosen } = table;
  const does = (/** @type {string} */ label, /** @type {string} */ step, isMain = false) =>
    button(label, () => (step === "lay" ? table.lay() : table.step({ do: step })), {
      class: isMain && "main",
      "data-does": step,
    });
  // A wild is seldom thrown, so Enter lays it unless it is the last card.
  const isThrow = chosen.length === 1 && (!isWild(chosen[0]) || table.hand.length === 1);
  const helps = [
    state.can_take_back && does("Take back", "take-back"),
    button("Hint", () => table.hint(), { "data-does": "hint" }),
  ];
  const sheet = button(table.sheet.hidden ? "Show the score" : "See the table", () => table.toggleSheet(), {
    "data-key": "sheet",
  });
  if (table.isElsewhere) return [button("Play it here", () => location.reload(), { class: "main" })];
  switch (state.stage) {
    case "draw": {
      const onchange = (/** @type {any} */ event) => (table.keepsThree = event.target.checked);
      const keeps = { checked: table.keepsThree, "data-key": "keep", onchange };
      return [
        state.may_keep_three && tick("If I draw a three, keep it", keeps),
        does(state.scene.stock ? "Draw" : "End the deal", "draw", true),
        state.can_take && [does("Take the pile", "take"), does("Lay", "lay")],
        helps,
      ];
    }
    case "play":
      if (table.hand.length === 0) {
        return [
          does(state.scene.seats[0].packet_size ? "Pick up your foot" : "Go out", "throw", true),
          helps,
        ];
      }
      return [does("Lay", "lay", chosen.length > 0 && !isThrow), does("Throw", "throw", isThrow), helps];
    case "question":
      return [does(state.yes ?? "Yes", "yes", true), does(state.no ?? "No", "no"), helps];
    case "score":
      return [sheet, does(state.is_last_deal ? "Finish the game" : "Next deal", "next-deal", true)];
    case "over":
      if (state.is_replay) return [sheet, linkButton("Your games", "#play", { class: "button main" })];
      return [
        sheet,
        linkButton("Download its record", `/api/games/${table.id}/record`),
        linkButton("Another game", "#play"),
        button("Review this game", () => table.review(), { class: "main" }),
      ];
    default:
      return table.isStalled ? [button("Try again", () => table.letOthersPlay(), { class: "main" })] : [];
  }
}

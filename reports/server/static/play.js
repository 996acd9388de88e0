// The page "Play": start a game or choose one, and then the table.

/** @import { GameListing, ListedGame } from "answers" */
import {
  button,
  element,
  field,
  fill,
  linkButton,
  messageBox,
  panel,
  paragraph,
  row,
  select,
  tick,
} from "./dom.js";
import { rules } from "./rules.js";
import { attempt, get, post } from "./server.js";
import { showOpenDeal } from "./table/open_deal.js";
import { Table } from "./table/table.js";

/**
 * @param {HTMLElement} root @param {AbortSignal} leaving
 * @param {string} what A game, `GAME/deal/3`, `GAME/deal/3/expert`, `against/PLAYER`, or "" for the list of games.
 */
export async function playPage(root, what, leaving) {
  const [id, word, deal, who] = what.split("/");
  if (!id || id === "against") return chooseGame(root, word ?? "");
  fill(root, paragraph("Setting the table…"));
  if (word === "deal") return showOpenDeal(root, id, Number(deal), who === "expert", leaving);
  new Table(root, id, await get(`games/${id}`), leaving);
}

/** @param {HTMLElement} root @param {string} wantedOpponent */
async function chooseGame(root, wantedOpponent) {
  /** @type {GameListing} */
  const { games, levels, own_players: ownPlayers } = await get("games");
  const problem = messageBox();
  const level = select(levels, localStorage.level ?? "club");
  const opponent = select({ "": "Players of that level", ...ownPlayers }, wantedOpponent);
  const asks = tick("My partner asks me before going out", { checked: true });
  const { players, sides } = rules.chosen.options;
  const begin = () =>
    attempt(problem, async () => {
      localStorage.level = level.value;
      fill(start, "Shuffling…");
      const wanted = {
        level: level.value,
        partner_asks: asks.control.checked,
        rules: rules.chosen.id,
        opponent: opponent.value,
      };
      const game = await post("games", wanted).finally(() => fill(start, "Deal the cards"));
      location.hash = `play/${game.id}`;
    });
  const start = button("Deal the cards", begin, { class: "main" });
  fill(
    root,
    element("h1", {}, "Play"),
    paragraph(
      "Choose how well the others play, and click “Deal the cards”. You can stop at any time: the game is kept.",
    ),
    panel(
      `A new game of ${rules.chosen.name}`,
      field("The others' level", level),
      opponent.length > 1 && field("My opponents are", opponent),
      players > sides && asks,
      row(start),
      problem,
    ),
    games.length > 0 && element("h2", {}, "Your games"),
    games.map((game) => listed(game, () => chooseGame(root, ""))),
  );
}

/** @param {ListedGame} game @param {() => void} onChange */
function listed(game, onChange) {
  const problem = messageBox();
  const remove = () =>
    confirm("Remove this game for good?") &&
    attempt(problem, () => post(`games/${game.id}/remove`).then(onChange));
  return element(
    "section",
    { class: "panel" },
    element("h3", {}, `${game.rules_name}, ${game.level}, begun ${game.began}`),
    row(
      game.summary,
      linkButton(game.is_over ? "Open" : "Go on with it", `#play/${game.id}`),
      button("Remove", remove),
    ),
    problem,
  );
}

// Step through a finished deal with all cards face up, as the person or the expert played it.

/** @import { OpenDeal } from "answers" */
import { button, element, fill, linkButton, messageBox, paragraph, row } from "../dom.js";
import { get } from "../server.js";
import { Felt } from "./felt.js";
import { playAgainButton, scoreTable } from "./score_sheet.js";
import { settings } from "./settings.js";

/** @param {HTMLElement} root @param {string} game @param {number} deal @param {boolean} isExperts @param {AbortSignal} leaving */
export async function showOpenDeal(root, game, deal, isExperts, leaving) {
  /** @type {OpenDeal} */
  const {
    seating,
    scenes,
    turn_starts: turnStarts,
    sheet,
  } = await get(`games/${game}/deals/${deal}/as-played-by/${isExperts ? "expert" : "you"}`);
  const felt = new Felt({ ...seating, title: `Deal ${deal}${isExperts ? ", the expert in your seat" : ""}` });
  const last = scenes.length - 1;
  const ownTurns = turnStarts.filter((start) => scenes[start].seat === 0);
  const [says, problem] = [element("p", { class: "prompt", role: "status" }), messageBox()];
  const slider = element("input", {
    type: "range",
    max: last,
    value: 0,
    "aria-label": "Place in the deal",
    oninput: () => show(slider.valueAsNumber),
  });
  const score = element(
    "section",
    { class: "sheet", "aria-label": "The score", tabindex: 0, hidden: true },
    element("h2", {}, sheet.ending),
    scoreTable(`Deal ${deal}`, sheet.rows, seating),
  );
  let place = 0;

  /** @param {number} wanted */
  function show(wanted) {
    const next = Math.min(Math.max(wanted, 0), last);
    felt.show(scenes[next], next === place + 1 ? settings.glide : 0);
    slider.value = place = next;
    says.textContent = scenes[place].says;
    score.hidden = true;
    const turn = turnStarts.filter((start) => start <= place).length;
    fill(
      felt.story,
      paragraph(
        place === last
          ? sheet.ending
          : turn
            ? `Turn ${turn} of ${turnStarts.length}`
            : "Before the first turn",
      ),
    );
  }

  const [back, forward] = [() => show(place - 1), () => show(place + 1)];
  const toOwnTurn = () => show(ownTurns.find((start) => start > place) ?? last);
  const controls = row(
    button("◀ Back", back),
    button("Forward ▶", forward, { class: "main" }),
    button("Your next turn", toOwnTurn),
    playAgainButton(game, deal, problem),
  );
  fill(felt.turn, element("div", { class: "words" }, says, slider, problem), controls);
  fill(
    felt.menu,
    button("Score", () => (score.hidden = !score.hidden)),
    linkButton(
      isExperts ? "Your play" : "Expert's play",
      `#play/${game}/deal/${deal}${isExperts ? "" : "/expert"}`,
    ),
    linkButton("To the game", `#play/${game}`),
  );
  felt.root.append(score);
  fill(root, element("div", { class: "game" }, felt.root));
  const onKey = (/** @type {KeyboardEvent} */ { key, target }) => {
    if (target !== slider && key === "ArrowLeft") back();
    if (target !== slider && key === "ArrowRight") forward();
  };
  addEventListener("keydown", onKey, { signal: leaving });
  show(0);
}

// The page "Review": choose or upload a game, and then step through it.

/** @import { Losses, ReviewedGame, ReviewListing } from "answers" */
import { cardRow, counted } from "./cards.js";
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
} from "./dom.js";
import { chanceGraph } from "./graph.js";
import { commandOf, finishedRun, runList } from "./runs.js";
import { attempt, get, post } from "./server.js";

const SEATS = {
  0: "The first player (you, in a game played here)",
  ...Object.fromEntries(
    ["second", "third", "fourth", "fifth", "sixth"].map((nth, seat) => [seat + 1, `The ${nth} player`]),
  ),
};
/** @type {Record<string, string>} */
const GRADES = { doubtful: "A doubtful play", mistake: "A mistake", blunder: "A blunder" };

/** @param {HTMLElement} root @param {string} id A review, or "" for the list. */
export async function reviewPage(root, id) {
  if (id) return showReview(root, id);
  /** @type {ReviewListing} */
  const { reviews, unreviewed, losses } = await get("reviews");
  const problem = messageBox();
  const begin = (/** @type {string} */ path, /** @type {any} */ content) =>
    attempt(problem, async () => (location.hash = `review/${(await post(path, content)).id}`));
  const seat = select(SEATS, "0");
  const upload = element("input", {
    type: "file",
    accept: ".jsonl,.json",
    onchange: () => {
      const [file] = upload.files;
      begin(`reviews/upload?seat=${seat.value}&name=${encodeURIComponent(file.name)}`, file).then(
        () => (upload.value = ""),
      );
    },
  });
  const games = unreviewed.map((game) =>
    row(
      `${game.began}. ${game.summary}`,
      button("Review it", () => begin(`reviews/of-game/${game.id}`, {}), { class: "main" }),
    ),
  );
  fill(
    root,
    element("h1", {}, "Review"),
    paragraph(
      "Choose a game that you have finished, or upload the record of one. A review takes about half a minute.",
    ),
    problem,
    element(
      "div",
      { class: "columns" },
      panel(
        "Games played here",
        games.length
          ? games
          : paragraph("None is waiting. ", element("a", { href: "#play" }, "Play a game"), " to its end."),
      ),
      panel("Upload a game", field("Whose play to review", seat), field("The record", upload)),
    ),
    losses.games > 0 && lossesPanel(losses),
    runList("Earlier reviews", reviews, "review", async () => (await get("reviews")).reviews),
  );
}

/** @param {Losses} losses */
function lossesPanel({ games, kinds, note }) {
  const rows = kinds.map(({ name, loss }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, (100 * loss).toFixed(1)),
      element(
        "td",
        {},
        element("div", { class: "bar", style: `width: ${(12 * loss) / (kinds[0].loss || 1)}em` }),
      ),
    ),
  );
  const text = `The points that you lose in a game, on average over ${counted(games, "reviewed game")}. ${note}`;
  return panel("Where you lose most", paragraph(text), element("table", {}, element("tbody", {}, rows)));
}

/** @param {HTMLElement} root @param {string} id */
async function showReview(root, id) {
  const run = await finishedRun(root, id);
  if (!run) return;
  /** @type {ReviewedGame} */
  const { text, steps } = await get(`reviews/${id}`);
  const [view, graph, controls] = [element("div", { class: "review" }), element("div"), row()];
  const slider = element("input", {
    type: "range",
    max: steps.length - 1,
    "aria-label": "Place in the game",
    oninput: () => show(slider.valueAsNumber),
    onchange: () => visit(slider.valueAsNumber),
  });
  const stepper = element("div", { class: "stepper" }, graph, slider, controls, view);
  const mistakes = [...steps.keys()].filter((place) =>
    steps[place].verdicts.some((one) => one.grade !== "doubtful"),
  );

  /** Show a step, and bring it into view. @param {number} place */
  function visit(place) {
    show(place);
    stepper.scrollIntoView();
  }

  /** @param {number} place */
  function show(place) {
    const go = (/** @type {string} */ label, /** @type {number | undefined} */ to, isMain = false) =>
      button(label, () => visit(to ?? place), { disabled: !steps[to ?? -1], class: isMain && "main" });
    slider.value = place;
    fill(graph, chanceGraph(steps, place, visit));
    fill(
      controls,
      go(
        "Previous mistake",
        mistakes.findLast((one) => one < place),
      ),
      go("◀ Back", place - 1),
      go("Forward ▶", place + 1),
      go(
        "Next mistake",
        mistakes.find((one) => one > place),
        true,
      ),
    );
    const step = steps[place];
    const verdicts = step.verdicts.map((verdict) =>
      element(
        "div",
        { class: "message" },
        element("b", {}, `${GRADES[verdict.grade]}. `),
        verdict.text,
        verdict.rows.map(cardRow),
      ),
    );
    const story = step.text.map((line) => paragraph(line));
    fill(
      view,
      element("h2", {}, step.title),
      verdicts,
      story,
      element("h3", {}, "The table afterward"),
      step.rows.map(cardRow),
    );
  }

  fill(
    root,
    element("h1", {}, run.title),
    paragraph(element("b", {}, run.verdict), " ", text.join(" ")),
    paragraph(
      "The line is the chance to win. ",
      mistakes.length > 0
        ? "Its dots are the mistakes. Click “Next mistake” to see each."
        : "Click “Forward” to go through the game.",
    ),
    stepper,
    row(linkButton("Open the report to print", `/api/runs/${id}/report`, { target: "_blank" })),
    commandOf(run),
  );
  show(0);
}

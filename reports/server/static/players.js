// The page "My players": put lines together into a player, match it against the bots, or sit down against it.

/** @import { Menus, OwnPlayer, PlayersListing, QuestionChoices } from "answers" */
import { LineBuilder, withSentence } from "./builder.js";
import { counted } from "./cards.js";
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
import { askButton } from "./questions.js";
import { rules } from "./rules.js";
import { Refusal, attempt, get, post } from "./server.js";

/** @param {HTMLElement} root @param {string} id A player, or "" for the list. */
export async function playersPage(root, id) {
  /** @type {PlayersListing} */
  const { players, bases } = await get("players");
  if (!id) return showList(root, players);
  const player = players.find((one) => one.id === id);
  if (!player) throw new Refusal("There is no such player. It may have been removed.", 0);
  const under = `rules/${rules.chosen.id}`;
  showEditor(root, player, bases, ...(await Promise.all([get(`${under}/menus`), get(`${under}/questions`)])));
}

/** @param {HTMLElement} root @param {OwnPlayer[]} players */
function showList(root, players) {
  const problem = messageBox();
  const add = (/** @type {Record<string, string>} */ more) => () =>
    attempt(problem, async () => {
      const { id } = await post("players", { name: `My player ${players.length + 1}`, ...more });
      location.hash = `players/${id}`;
    });
  const entry = (/** @type {OwnPlayer} */ { id, name, lines }) =>
    element("li", {}, element("a", { href: `#players/${id}` }, name), `: ${counted(lines.length, "line")}`);
  fill(
    root,
    element("h1", {}, "My players"),
    paragraph(
      "Teach a computer player your own habits, one line at a time. Then see how it does, or play against it.",
    ),
    row(
      button("Start a new player", add({}), { class: "main" }),
      button("Start from the playbook for our rules", add({ playbook_of: rules.chosen.id })),
    ),
    problem,
    players.length > 0 && element("ul", {}, players.map(entry)),
  );
}

/**
 * Show a player. Every change is kept at once.
 * @param {HTMLElement} root @param {OwnPlayer} player @param {Record<string, string>} bases
 * @param {Menus} menus @param {QuestionChoices} choices
 */
function showEditor(root, player, bases, menus, choices) {
  const [problem, lines] = [messageBox(), element("div")];
  const status = element("p", { class: "quiet", role: "status" }, "Every change is kept as you make it.");
  const name = element("input", { type: "text", maxlength: 60, value: player.name, oninput: () => keep() });
  const base = select(bases, player.base, { onchange: () => keep() });
  let saving = Promise.resolve();

  /** @param {(texts: string[]) => any} change */
  function keep(change = () => {}) {
    const save = async () => {
      const texts = player.lines.map((line) => line.text);
      change(texts);
      player = await post(`players/${player.id}`, { name: name.value, base: base.value, lines: texts });
      status.textContent = `Kept, with ${counted(texts.length, "line")}.`;
      drawLines();
    };
    return (saving = saving.then(() => attempt(problem, save)));
  }

  function drawLines() {
    const entries = player.lines.map(({ text, says }, place) => {
      const raise = () => keep((texts) => texts.splice(place - 1, 0, ...texts.splice(place, 1)));
      const remove = () => keep((texts) => texts.splice(place, 1));
      const controls = [
        place > 0 && button("↑", raise, { "aria-label": `Move up: ${says}`, "data-key": `up ${text}` }),
        button("✕", remove, { "aria-label": `Remove: ${says}`, "data-key": `remove ${text}` }),
      ];
      return element("li", {}, row(element("span", {}, says), controls));
    });
    fill(
      lines,
      entries.length > 0 ? element("ol", { class: "lines" }, entries) : paragraph("It has no lines yet."),
    );
  }

  const builder = new LineBuilder(menus.actions);
  const opponent = select(choices.players, "club");
  const remove = () =>
    confirm("Remove this player for good?") &&
    attempt(problem, () => post(`players/${player.id}/remove`).then(() => (location.hash = "players")));
  drawLines();
  fill(
    root,
    element("h1", {}, "A player of my own"),
    field("Its name", name),
    panel(
      "Its lines",
      paragraph(
        "A line is one habit. For each choice, the player follows the first line whose conditions hold. ",
        "Lines about discards add up: each gives some cards a score, and the card with the highest is thrown.",
      ),
      lines,
      field("Where no line fits, it", base),
      status,
    ),
    panel(
      "Add a line",
      withSentence(builder.root, () => ({ kind: "line", tip: builder.text })),
      row(button("Add this line", () => keep((texts) => texts.push(builder.text)), { class: "main" })),
    ),
    problem,
    panel(
      `Try it under the “${rules.chosen.name}” rules`,
      field("Against", opponent),
      askButton("Play the match", "ask", () => ({
        kind: "styles",
        first: player.id,
        second: opponent.value,
      })),
      row(linkButton("Sit down against it", `#play/against/${player.id}`)),
    ),
    row(button("Remove this player", remove)),
  );
}

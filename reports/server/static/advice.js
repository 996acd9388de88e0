// The page "What should I play?": enter a position, and get the advice. The address holds the whole position.

/** @import { EnteredCards } from "answers" */
import { button, element, field, fill, messageBox, paragraph, reportFrame, row } from "./dom.js";
import { PositionForm } from "./position_form.js";
import { rules } from "./rules.js";
import { Refusal, attempt, post } from "./server.js";

/** @param {HTMLElement} root @param {string} link The position as the address holds it, or "". */
export async function advicePage(root, link) {
  const entry = link ? fromLink(link) : blankEntry();
  /** @type {EnteredCards} */
  const table = await post("cards", { rules: entry.rules, places: {} });
  const [problem, answer] = [messageBox(), element("div")];
  const form = new PositionForm(entry, table, () => fill(answer));
  const ask = () =>
    attempt(problem, async () => {
      fill(answer, paragraph("Playing it out…"));
      await form.pending;
      const asked = form.link;
      const { page } = await post("advice", form.question()).finally(() => fill(answer));
      if (form.link !== asked) return; // The position has been changed meanwhile.
      form.showLink();
      const address = element("input", { type: "text", readonly: true, size: 40, value: location.href });
      fill(answer, reportFrame({ srcdoc: page }), field("A link that opens this position again", address));
      answer.style.minHeight = "100vh"; // The frame grows only when it has loaded.
      answer.scrollIntoView();
    });
  const tried = form.input(entry, "tried", { size: 30, placeholder: "take the pile; or: lay KKK, throw 4" });
  const other = JSON.stringify(entry.rules) !== JSON.stringify(blankEntry().rules);
  fill(
    root,
    element("h1", {}, "What should I play?"),
    paragraph(
      "First click the cards of your hand. Then choose another place, and click its cards. To remove a card, click it where you put it.",
    ),
    other && element("p", { class: "message" }, `This position brings its own rules: ${entry.rules_name}.`),
    element("div", {}, form.palette, form.places),
    form.details(),
    field("A play of your own to try, if you wish", tried),
    row(
      button("Get advice", ask, { class: "main" }),
      button("Start again", () => (location.hash = "advice")),
    ),
    problem,
    answer,
  );
  await form.read();
  if (link && entry.places.hand) await ask();
}

function blankEntry() {
  const { preset, set, name } = rules.chosen;
  return {
    rules: { preset, options: set },
    rules_name: name,
    places: {},
    numbers: {},
    drawn: false,
    in_foot: [],
    tried: "",
  };
}

/** @param {string} link @returns {any} */
function fromLink(link) {
  try {
    return { ...blankEntry(), ...JSON.parse(decodeURIComponent(link)) };
  } catch {
    throw new Refusal("That link is not complete. Copy all of it, or enter the position again.", 0);
  }
}

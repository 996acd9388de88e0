// The page "Lessons": choose a theme, and get hands to print or to play through.

/** @import { Menus, QuestionChoices, Run } from "answers" */
import { Conditions, withSentence } from "./builder.js";
import { element, field, fill, linkButton, panel, paragraph, select } from "./dom.js";
import { askButton, showAnswer } from "./questions.js";
import { rules } from "./rules.js";
import { runList } from "./runs.js";
import { get } from "./server.js";

const HAND_COUNTS = { 4: "4", 6: "6, which fill one page", 12: "12", 18: "18" };

const lessonsMade = async () =>
  (await get("runs")).filter((/** @type {Run} */ run) => run.experiment === "lesson");

/** @param {HTMLElement} root @param {string} id A lesson to show, or "" for the themes. */
export async function lessonsPage(root, id) {
  if (id) return showAnswer(root, id, linkButton("Another lesson", "#lessons"));
  const under = `rules/${rules.chosen.id}`;
  /** @type {[QuestionChoices, Menus, Run[]]} */
  const [choices, menus, runs] = await Promise.all([
    get(`${under}/questions`),
    get(`${under}/menus`),
    lessonsMade(),
  ]);
  const [hands, named] = [select(HAND_COUNTS, "6"), select(choices.themes, "taking-the-pile")];
  const own = new Conditions("Hands in which", menus.of_a_hand, ["pile >= 8"]);
  const lesson = (/** @type {string} */ theme) => ({ kind: "lesson", theme, hands: Number(hands.value) });
  fill(
    root,
    element("h1", {}, "Lessons"),
    paragraph(
      `A lesson has hands on one theme, under the “${rules.chosen.name}” rules. Each has one clearly best answer. `,
      "Play through it here, or print it for a class, with the answers on a page of their own.",
    ),
    field("Hands in a lesson", hands),
    panel(
      "Choose a theme",
      field("The theme", named),
      askButton("Deal the hands", "lessons", () => lesson(named.value)),
    ),
    panel(
      "Or make your own",
      withSentence(own.root, () => lesson(own.text)),
      askButton("Deal hands like these", "lessons", () => lesson(own.text)),
    ),
    runList("Earlier lessons", runs, "lessons", lessonsMade),
  );
}

// The page "Ask": choose a question, and later read its report.

/** @import { QuestionChoices, Run } from "answers" */
import {
  button,
  element,
  field,
  fill,
  linkButton,
  messageBox,
  panel,
  paragraph,
  reportFrame,
  row,
  select,
} from "./dom.js";
import { rules } from "./rules.js";
import { commandOf, finishedRun, runList } from "./runs.js";
import { attempt, get, post } from "./server.js";

const WHO_PLAYS =
  "The report names the computer players: “greedy” is a beginner, “club” a good club player, and “expert” an expert.";
const EFFORTS = {
  quick: "A quick look",
  usual: "The usual number",
  thorough: "Ten times as many, to be very sure",
};

/** @param {HTMLElement} root @param {string} id A run to show, or "" for the questions. */
export async function askPage(root, id) {
  if (id) return showAnswer(root, id);
  /** @type {[QuestionChoices, Run[]]} */
  const [choices, runs] = await Promise.all([get("questions"), get("runs")]);
  const effort = select(EFFORTS, "usual");

  /**
   * @param {string} kind @param {string} title @param {string} text
   * @param {Record<string, [string, HTMLSelectElement]>} inputs The label and the control of each.
   */
  function question(kind, title, text, inputs = {}) {
    const problem = messageBox();
    const ask = () =>
      attempt(problem, async () => {
        const given = Object.entries(inputs).map(([name, [, control]]) => [name, control.value]);
        const run = await post("questions", { kind, effort: effort.value, ...Object.fromEntries(given) });
        location.hash = `ask/${run.id}`;
      });
    const fields = Object.values(inputs).map(([label, control]) => field(label, control));
    return panel(
      title,
      paragraph(text),
      fields,
      row(button("Find out", ask, { class: "main", "aria-label": `Find out: ${title}` })),
      problem,
    );
  }

  const questions = [
    question(
      "guide",
      "How should we play?",
      "A handout to print: the tips that pay, a playbook and a quiz. It takes a few minutes.",
    ),
    question("habit", "Does this habit pay?", "The same cards are played with the habit and without it.", {
      tip: ["The habit", select(choices.tips)],
    }),
    question(
      "styles",
      "Which of two styles wins?",
      "Two styles meet, and each gets to play both sides of every deal.",
      {
        first: ["One side", select(choices.styles, "meld-early")],
        second: ["The other", select(choices.styles, "hold-pairs")],
      },
    ),
    question(
      "house-rule",
      "What does our house rule do?",
      "How the length, the scores and the luck of a game change. Two unlike players must agree on it.",
      {
        other_rules: ["Compare our rules with", select(choices.other_rules)],
      },
    ),
    choices.can_freeze &&
      question("freezing", "When should we freeze?", "Which size of pile is worth a wild."),
  ];
  fill(
    root,
    element("h1", {}, "Ask"),
    paragraph(
      `Pick a question, and click “Find out”. The computer answers by playing many games under ${rules.chosen.name}.`,
    ),
    field("Games to play", effort),
    element("div", { class: "columns" }, questions),
    runs.length > 0 && element("h2", {}, "Earlier questions"),
    runList(runs, "ask", () => askPage(root, "")),
  );
}

/** @param {HTMLElement} root @param {string} id */
async function showAnswer(root, id) {
  const run = await finishedRun(root, id);
  if (!run) return;
  const report = `/api/runs/${id}/report`;
  fill(
    root,
    element("h1", {}, run.title),
    row(
      linkButton("Open it to print", report, { target: "_blank" }),
      linkButton("Ask another question", "#ask"),
    ),
    run.experiment !== "guide" && paragraph(WHO_PLAYS),
    commandOf(run),
    reportFrame({ src: report }),
  );
}

// The page "Ask": put a question together, and later read its answer.

/** @import { Menus, QuestionChoices, Run } from "answers" */
import { Conditions, LineBuilder, groupedMenu, withSentence } from "./builder.js";
import { element, field, fill, linkButton, panel, paragraph, select } from "./dom.js";
import { askButton, showAnswer } from "./questions.js";
import { rules } from "./rules.js";
import { runList } from "./runs.js";
import { get } from "./server.js";

const EFFORTS = {
  quick: "A quick look",
  usual: "The usual number",
  thorough: "Ten times as many, to be very sure",
};
let lastEffort = "usual";

const questionsAsked = async () =>
  (await get("runs")).filter((/** @type {Run} */ run) => run.experiment !== "lesson");

/** @param {HTMLElement} root @param {string} id A run to show, or "" for the questions. */
export async function askPage(root, id) {
  if (id) return showAnswer(root, id, linkButton("Ask another question", "#ask"));
  const under = `rules/${rules.chosen.id}`;
  /** @type {[QuestionChoices, Menus, Run[]]} */
  const [choices, menus, runs] = await Promise.all([
    get(`${under}/questions`),
    get(`${under}/menus`),
    questionsAsked(),
  ]);
  const effort = select(EFFORTS, lastEffort);
  effort.addEventListener("change", () => (lastEffort = effort.value));

  /** @param {string} title @param {string} text @param {any} inputs @param {() => Record<string, any>} read */
  function question(title, text, inputs, read) {
    const asked = () => ({ effort: effort.value, ...read() });
    return panel(
      title,
      paragraph(text),
      inputs,
      askButton("Find out", "ask", asked, { "aria-label": `Find out: ${title}` }),
    );
  }

  /** @param {string} kind @param {string} title @param {string} text @param {Record<string, [string, HTMLSelectElement]>} inputs */
  function fromMenus(kind, title, text, inputs = {}) {
    const entries = Object.entries(inputs);
    const read = () => ({
      kind,
      ...Object.fromEntries(entries.map(([name, [, menu]]) => [name, menu.value])),
    });
    return question(
      title,
      text,
      entries.map(([, [label, menu]]) => field(label, menu)),
      read,
    );
  }

  const readyMade = [
    fromMenus(
      "guide",
      "How should we play?",
      "Four pages to print: a playbook, tips and a quiz. It takes up to a minute.",
    ),
    fromMenus("habit", "Does this common advice pay?", "The same cards are played with it and without it.", {
      tip: ["The advice", select(choices.tips)],
    }),
    fromMenus("styles", "Which of two players wins?", "Each gets to play both sides of every deal.", {
      first: ["One side", select(choices.players, "meld-early")],
      second: ["The other", select(choices.players, "hold-pairs")],
    }),
    fromMenus(
      "house-rule",
      "What does our house rule do?",
      "How the length, the scores and the luck of a game change.",
      {
        other_rules: ["Compare our rules with", select(choices.other_rules)],
      },
    ),
    choices.can_freeze &&
      fromMenus("freezing", "When should we freeze?", "Which size of pile is worth a wild."),
  ];
  fill(
    root,
    element("h1", {}, "Ask"),
    paragraph(`The computer answers by playing many games under the “${rules.chosen.name}” rules.`),
    field("Games to play for each question", effort),
    question("Is my tip any good?", "Put it together from the menus.", ...tipForm(menus, choices)),
    question(
      "What are the odds?",
      "Choose what is to happen, and in which turns.",
      ...oddsForm(menus, choices),
    ),
    element("div", { class: "columns" }, readyMade),
    runList("Earlier questions", runs, "ask", questionsAsked),
  );
}

/** @param {Menus} menus @param {QuestionChoices} choices @returns {[any, () => Record<string, any>]} */
function tipForm(menus, choices) {
  const [line, who] = [new LineBuilder(menus.actions), select(choices.followers)];
  const read = () => ({ kind: "line", tip: line.text, first: who.value });
  return [[withSentence(line.root, read), field("Who tries it", who)], read];
}

/** @param {Menus} menus @param {QuestionChoices} choices @returns {[any, () => Record<string, any>]} */
function oddsForm({ of_a_turn: facts }, choices) {
  const event = new Conditions("How often", facts, ["could_take"]);
  const when = new Conditions(
    "when",
    facts,
    ["frozen"].filter((name) => facts.some((fact) => fact.name === name)),
  );
  const splits = facts.map(
    ({ group, name, says }) => /** @type {[string, string, string]} */ ([group, name, says]),
  );
  const by = groupedMenu("Split the answer by", [["One figure", "", "nothing"], ...splits]);
  const who = select(choices.followers);
  const read = () => ({ kind: "odds", event: event.text, when: when.text, by: by.value, first: who.value });
  const inputs = [event.root, when.root, field("Split the answer by", by)];
  return [[withSentence(inputs, read), field("Whose turns to count", who)], read];
}

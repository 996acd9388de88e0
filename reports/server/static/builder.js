// Put a line or a condition together from menus. The server says the result as a sentence.

/** @import { MenuAction, MenuFact } from "answers" */
import { button, element, fill, messageBox, row, select } from "./dom.js";
import { rules } from "./rules.js";
import { Refusal, post } from "./server.js";

const RELATIONS = { "<": "fewer than", "<=": "at most", "==": "exactly", ">=": "at least", ">": "more than" };
const MOST_CLAUSES = 5;

/** Return a menu whose entries stand under headings. @param {string} label @param {[string, string, string][]} entries Each has a heading, a value and its words. */
export function groupedMenu(label, entries) {
  const headings = [...new Set(entries.map(([heading]) => heading))];
  const groups = headings.map((heading) =>
    element(
      "optgroup",
      { label: heading },
      entries
        .filter((entry) => entry[0] === heading)
        .map(([, value, says]) => element("option", { value }, says)),
    ),
  );
  return element("select", { "aria-label": label }, groups);
}

/** Conditions that must all hold. */
export class Conditions {
  /**
   * @param {string} word What stands before the first, such as "if".
   * @param {MenuFact[]} facts @param {string[]} first Those to start with, each like "pile < 5" or "frozen".
   */
  constructor(word, facts, first) {
    this.word = word;
    this.facts = facts;
    /** @type {{parts: HTMLElement[], read: () => string}[]} */
    this.clauses = first.map((text) => this.clause(text));
    this.root = element("div");
    this.draw();
  }

  get text() {
    return this.clauses.map((clause) => clause.read()).join(" and ");
  }

  /** Offer other facts, and drop the conditions that are not about one of them. @param {MenuFact[]} facts */
  offer(facts) {
    const texts = this.clauses.map((clause) => clause.read());
    const isOffered = (/** @type {string} */ text) =>
      facts.some((fact) => text.split(" ").includes(fact.name));
    this.facts = facts;
    this.clauses = texts.filter(isOffered).map((text) => this.clause(text));
    this.draw();
  }

  /** @param {string} text */
  clause(text) {
    const [, chosen, sign = ">=", amount = "3"] = /^(.*?)(?: ([<>=]+) (.*))?$/.exec(text) ?? [];
    /** @type {[string, string, string][]} */
    const entries = [];
    for (const { name, group, says, denied } of this.facts) {
      entries.push([group, name, says]);
      if (denied) entries.push([group, `not ${name}`, denied]);
    }
    const menu = groupedMenu(`${this.word}: what`, entries);
    const relation = select(RELATIONS, sign, { "aria-label": `${this.word}: how it compares` });
    const number = element("input", {
      type: "number",
      value: amount,
      "aria-label": `${this.word}: the number`,
    });
    const isNumber = () => this.facts.some((fact) => fact.name === menu.value && !fact.denied);
    menu.value = chosen;
    menu.oninput = () => (relation.hidden = number.hidden = !isNumber());
    menu.oninput();
    const read = () =>
      isNumber() ? `${menu.value} ${relation.value} ${number.valueAsNumber || 0}` : menu.value;
    return { parts: [menu, relation, number], read };
  }

  draw() {
    const change = (/** @type {() => void} */ work) => () => {
      work();
      this.draw();
      this.root.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const rows = this.clauses.map(({ parts }, place) =>
      element(
        "div",
        { class: "row clause" },
        element("b", {}, place === 0 ? this.word : "and"),
        parts,
        button(
          "✕",
          change(() => this.clauses.splice(place, 1)),
          { "aria-label": "Remove this condition" },
        ),
      ),
    );
    const add = change(() => this.clauses.push(this.clause(this.facts[0].name)));
    const label = rows.length > 0 ? "+ and…" : `+ ${this.word}…`;
    fill(this.root, rows, rows.length < MOST_CLAUSES && row(button(label, add, { "data-key": "add" })));
  }
}

/** An action with its conditions. */
export class LineBuilder {
  /** @param {MenuAction[]} actions */
  constructor(actions) {
    this.action = groupedMenu(
      "The action",
      actions.map(({ topic, action, says }) => [topic, action, says]),
    );
    this.action.value = "draw";
    this.points = element("input", { type: "number", value: 10, min: 1, "aria-label": "The weight" });
    const factsNow = () => actions.find((one) => one.action === this.action.value)?.facts ?? [];
    this.conditions = new Conditions("if", factsNow(), ["pile < 5"]);
    const points = element("span", { hidden: true }, "with a weight of ", this.points);
    this.action.oninput = () => {
      points.hidden = !this.isDiscard;
      this.conditions.offer(factsNow());
    };
    this.root = element(
      "div",
      {},
      element("div", { class: "row clause" }, this.action, points),
      this.conditions.root,
    );
  }

  get isDiscard() {
    return this.action.value.startsWith("discard");
  }

  get text() {
    const start = this.action.value + (this.isDiscard ? Math.abs(this.points.valueAsNumber || 0) : "");
    return [start, this.conditions.text].filter(Boolean).join(" if ");
  }
}

/** Return the menus, with what they say as a sentence beneath them. @param {any} menus @param {() => Record<string, any>} question */
export function withSentence(menus, question) {
  const [sentence, problem] = [element("p", { class: "sentence", role: "status" }), messageBox()];
  let latest = 0;
  const oninput = async () => {
    const number = ++latest;
    const answer = await post("sentence", { rules: rules.chosen.id, ...question() }).catch((error) => error);
    if (number !== latest) return;
    sentence.textContent = answer.says ?? "";
    problem.textContent = answer instanceof Refusal ? answer.message : "";
  };
  oninput();
  return element("div", { oninput }, menus, sentence, problem);
}

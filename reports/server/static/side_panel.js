// The panel beside the table, with its settings and the log. Its controls stay in place while the others play.

/** @import { EarlierDeal, TableState } from "answers" */
import { element, field, fill, messageBox, select, tick } from "./dom.js";
import { attempt, get } from "./server.js";

/** The time before each turn of another player, in milliseconds. */
const PACES = { 3500: "Slow", 2000: "Steady", 800: "Brisk", 0: "At once" };

export function pace() {
  return Number(localStorage.pace ?? 2000);
}

export function wantsTutor() {
  return localStorage.tutor === "true";
}

export class SidePanel {
  /** @param {string} id The game. */
  constructor(id) {
    this.id = id;
    this.deal = 0;
    this.heading = element("div");
    this.log = element("ol", { class: "log", tabindex: 0, "aria-label": "The turns, the latest first" });
    this.earlier = element("div");
    this.notes = element("div");
    const setPace = (/** @type {any} */ event) => (localStorage.pace = event.target.value);
    const setTutor = (/** @type {any} */ event) => (localStorage.tutor = event.target.checked);
    this.root = element(
      "section",
      { class: "side-panel", "aria-label": "This game" },
      this.heading,
      field("Pace", select(PACES, String(pace()), { onchange: setPace })),
      tick("Warn me of a mistake", { checked: wantsTutor(), onchange: setTutor }),
      element("h2", {}, "What has happened"),
      this.log,
      this.earlier,
      this.notes,
    );
  }

  /** @param {TableState} state */
  show(state) {
    const quiet = (/** @type {string} */ text) => element("p", { class: "quiet" }, text);
    fill(
      this.heading,
      element("h1", {}, `Deal ${state.deal}`),
      quiet(`${state.rules_name} · ${state.goal} · ${state.level}`),
    );
    fill(this.log, state.log.map(entry).reverse());
    fill(this.notes, state.notes.map(quiet));
    if (state.deal !== this.deal && state.deal > 1) this.showEarlierDeals();
    this.deal = state.deal;
  }

  showEarlierDeals() {
    const problem = messageBox();
    fill(this.earlier, problem);
    const folded = (/** @type {EarlierDeal} */ { title, log }) =>
      element("details", {}, element("summary", {}, title), element("ol", {}, log.map(entry)));
    return attempt(problem, async () => {
      const { deals } = await get(`games/${this.id}/earlier-deals`);
      fill(this.earlier, deals.map(folded));
    });
  }
}

/** @param {string} line */
function entry(line) {
  return element("li", {}, line);
}

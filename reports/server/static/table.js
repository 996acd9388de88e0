// A game in play. The server judges every step, so this only keeps which cards are chosen, and sets the pace.

/** @import { Help, TableState } from "answers" */
import { card, cardRow } from "./cards.js";
import { button, element, fill, linkButton, messageBox, paragraph, row, tick } from "./dom.js";
import { felt, scoreTable } from "./felt.js";
import { Refusal, attempt, get, post } from "./server.js";
import { SidePanel, pace, wantsTutor } from "./side_panel.js";

const CROWDED_HAND = 22;
const MILLISECONDS_TO_NOTICE = 700;
const OUT_OF_DATE = 409;

export class Table {
  /** @param {HTMLElement} root @param {string} id @param {TableState} state */
  constructor(root, id, state) {
    this.root = root;
    this.id = id;
    this.state = state;
    /** The places in the hand of the chosen cards. @type {Set<number>} */
    this.chosen = new Set();
    /** A hint or the tutor's warning. @type {HTMLElement | null} */
    this.help = null;
    this.isBusy = false;
    /** Whether another tab plays this game, so that this one must not. */
    this.isElsewhere = false;
    this.keepsThree = false;
    this.timer = 0;
    this.message = messageBox();
    this.spoken = element("div", { class: "unseen", role: "status" });
    /** Whether a turn of another player could not be played. */
    this.isStalled = false;
    this.board = element("div", { class: "board" });
    this.sidePanel = new SidePanel(id);
    this.game = element("div", { class: "game" }, this.board, this.sidePanel.root);
    fill(root, this.spoken, this.game);
    this.show(state);
  }

  /** Show a new state of the game. @param {TableState} state */
  show(state) {
    const hadFocus = this.game.contains(document.activeElement) || document.activeElement === document.body;
    this.state = state;
    this.chosen.clear();
    this.help = null;
    this.isStalled = false;
    this.draw();
    this.sidePanel.show(state);
    this.spoken.textContent = `${state.log.at(-1) ?? ""} ${state.prompt}`;
    if (hadFocus && !this.game.contains(document.activeElement)) {
      (this.game.querySelector(".turn .main") ?? this.game.querySelector(".hand button"))?.focus({
        preventScroll: true,
      });
    }
    clearTimeout(this.timer);
    if (state.stage === "others" && !this.isElsewhere) {
      this.timer = setTimeout(() => this.root.isConnected && this.letOthersPlay(), pace());
    }
  }

  async letOthersPlay() {
    const before = this.state;
    await this.step({ do: "go-on" });
    if (this.state === before) {
      this.isStalled = true;
      this.draw();
    }
  }

  /** Send a step with the chosen cards. @param {Record<string, any>} step */
  step(step) {
    const sent = {
      changes: this.state.changes,
      cards: [...this.chosen].map((place) => this.state.hand[place]),
      keep_three: this.keepsThree,
      with_tutor: wantsTutor(),
      ...step,
    };
    return this.whileBusy(async () => {
      const waiting = setTimeout(() => this.showHelp({ text: "Thinking…" }), MILLISECONDS_TO_NOTICE);
      /** @type {TableState} */
      const state = await post(`games/${this.id}/step`, sent)
        .finally(() => {
          clearTimeout(waiting);
          this.help?.remove();
          this.help = null;
        })
        .catch((error) => this.catchUp(error));
      if (!state.warning) return this.show(state);
      const anyway = button("Play it anyway", () => this.step({ ...sent, with_tutor: false }));
      this.showHelp(
        state.warning,
        button("Think again", () => this.show(state), { class: "main" }),
        anyway,
      );
      this.help?.classList.add("warning");
    });
  }

  /** If another tab has moved, show the game as it now is, and wait. @param {unknown} error @returns {Promise<never>} */
  async catchUp(error) {
    if (error instanceof Refusal && error.status === OUT_OF_DATE) {
      this.isElsewhere = true;
      this.show(await get(`games/${this.id}`));
    }
    throw error;
  }

  /** @param {() => Promise<any>} work */
  async whileBusy(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.game.ariaBusy = "true";
    await attempt(this.message, work);
    this.isBusy = false;
    this.game.ariaBusy = "false";
  }

  hint() {
    return this.whileBusy(async () => {
      this.showHelp({ text: "Thinking…" });
      const hint = await post(`games/${this.id}/hint`).finally(() => (this.help = null));
      this.showHelp(
        hint,
        button("Play that for me", () => this.step({ do: "follow-hint" })),
      );
    });
  }

  /** @param {Pick<Help, "text"> & Partial<Help>} help @param {HTMLElement[]} buttons */
  showHelp({ text, picture }, ...buttons) {
    this.help = element("div", { class: "message help" }, text, row(picture && cardRow(picture), buttons));
    this.spoken.textContent = text;
    this.draw();
    if (buttons.length) this.board.querySelector(".turn")?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { state } = this;
    const isDrawing = state.stage === "draw";
    const clicks = {
      draw: isDrawing ? () => this.step({ do: "draw" }) : undefined,
      take: isDrawing && state.top ? () => this.step({ do: "take" }) : undefined,
      layOn: this.mayChoose ? (/** @type {string} */ onto) => this.step({ do: "lay", onto }) : undefined,
    };
    const { opening } = state;
    const turn = element(
      "section",
      { class: "turn", "aria-label": "Your turn", "data-stage": state.stage },
      element(
        "p",
        { class: "prompt" },
        state.stage === "others" ? `${state.log.at(-1) ?? ""} ${state.prompt}` : state.prompt,
      ),
      opening &&
        opening.points > 0 &&
        element(
          "p",
          { class: "count" },
          `Laid so far: ${opening.points} points, of the ${opening.minimum} that you need.`,
        ),
      state.objection && !(opening && opening.points < opening.minimum) && paragraph(state.objection),
      this.message,
      this.help,
      state.score ? scoreTable(state.score, state.sides) : this.hand(),
      row(
        this.isElsewhere
          ? button("Play it here", () => location.reload(), { class: "main" })
          : this.buttons(),
      ),
    );
    fill(this.board, felt(state, clicks), turn);
  }

  get mayChoose() {
    return this.state.stage === "draw" || this.state.stage === "play";
  }

  hand() {
    const { hand, talon, foot } = this.state;
    const toggle = (/** @type {number} */ place) => {
      if (!this.chosen.delete(place)) this.chosen.add(place);
      this.message.textContent = "";
      if (this.help?.classList.contains("warning")) this.help = null; // It was about the cards chosen before.
      this.draw();
    };
    const held = hand.map((symbol, place) =>
      card(symbol, {
        "aria-pressed": String(this.chosen.has(place)),
        "data-key": `card ${place}`,
        "data-symbol": symbol,
        disabled: !this.mayChoose,
        onclick: () => toggle(place),
      }),
    );
    const classes = `cards loose hand ${hand.length > CROWDED_HAND ? "crowded" : ""}`;
    return [
      element("div", { class: classes, role: "group", "aria-label": "Your hand" }, held),
      talon > 0 && paragraph(`A talon of ${talon} waits for your next turn.`),
      foot > 0 && element("p", { class: "quiet" }, `Your foot of ${foot} cards is still down.`),
    ];
  }

  buttons() {
    const { state } = this;
    const does = (/** @type {string} */ label, /** @type {string} */ step, isMain = false) =>
      button(label, () => this.step({ do: step }), { class: isMain && "main" });
    const always = [state.can_take_back && does("Take back", "take-back"), button("Hint", () => this.hint())];
    switch (state.stage) {
      case "draw": {
        const onchange = (/** @type {any} */ event) => (this.keepsThree = event.target.checked);
        return [
          does(state.stock ? "Draw" : "End the deal", "draw", true),
          state.top && does("Take the pile", "take"),
          state.top && does("Lay", "lay"),
          always,
          state.may_keep_three &&
            tick("If I draw a three, keep it", { checked: this.keepsThree, "data-key": "keep", onchange }),
        ];
      }
      case "play":
        if (state.hand.length === 0) {
          return [does(state.foot ? "Pick up your foot" : "Go out", "throw", true), always];
        }
        return [
          does("Lay", "lay", this.chosen.size > 1),
          does("Throw", "throw", this.chosen.size === 1),
          always,
        ];
      case "question":
        return [does(state.yes ?? "Yes", "yes", true), does(state.no ?? "No", "no", true), always];
      case "score":
        return does(state.is_last_deal ? "Finish the game" : "Next deal", "next-deal", true);
      case "over":
        return [
          button("Review this game", () => this.review(), { class: "main" }),
          linkButton("Download its record", `/api/games/${this.id}/record`),
          linkButton("Another game", "#play"),
        ];
      default:
        if (this.isStalled) return button("Try again", () => this.letOthersPlay(), { class: "main" });
        return button("Please wait", () => {}, { disabled: true });
    }
  }

  review() {
    return this.whileBusy(
      async () => (location.hash = `review/${(await post(`reviews/of-game/${this.id}`)).id}`),
    );
  }
}

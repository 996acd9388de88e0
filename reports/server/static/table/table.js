// A game in play. The server judges every step, so this only keeps which cards are chosen, and sets the pace.

/** @import { Help, Places, TableState } from "answers" */
import { cardRow, isWild } from "../cards.js";
import { button, element, fill, messageBox, row } from "../dom.js";
import { Refusal, attempt, get, post } from "../server.js";
import { allowDragging } from "./dragging.js";
import { Felt } from "./felt.js";
import { Gestures } from "./gestures.js";
import { onKey } from "./keys.js";
import { markCards, markPlaces, withOwnSuits } from "./marks.js";
import { menuButtons } from "./menu.js";
import { afterDeal, scorePad, scoreTable } from "./score_sheet.js";
import { settings } from "./settings.js";
import { turnButtons } from "./turn_buttons.js";

const MILLISECONDS_TO_NOTICE = 700;
const OUT_OF_DATE = 409;
const TURNS_TOLD = 3;
/** @type {Places} */
const NOWHERE = { ranks: [], pile: false };

const pause = (/** @type {number} */ milliseconds) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Table {
  /** @param {HTMLElement} root @param {string} id @param {TableState} state @param {AbortSignal} leaving */
  constructor(root, id, state, leaving) {
    this.root = root;
    this.id = id;
    this.state = state;
    /** The names of the chosen cards. @type {string[]} */
    this.chosen = [];
    this.focusedCard = "";
    /** Where the chosen cards may go, once the server has said. */
    this.places = Promise.resolve(NOWHERE);
    /** A hint or the tutor's advice. It stays until the decision is made. @type {Help | null} */
    this.advice = null;
    this.isBusy = false;
    /** Whether another tab plays this game, so that this one must not. */
    this.isElsewhere = false;
    /** Whether a turn of another player could not be played. */
    this.isStalled = false;
    this.keepsThree = false;
    this.gestures = new Gestures(leaving);
    this.felt = new Felt(state.seating, {
      card: (name) => this.toggle(name),
      meld: (rank) => this.lay(rank ?? null),
      stock: () => this.step({ do: "draw" }),
      pile: () => this.clickPile(),
    });
    this.prompt = element("p", { class: "prompt", role: "status" });
    this.message = messageBox();
    this.help = element("div", { class: "help", "aria-live": "polite" });
    this.buttons = row();
    this.sheet = element("section", { class: "sheet", "aria-label": "The score", tabindex: 0, hidden: true });
    const { felt } = this;
    fill(felt.turn, element("div", { class: "words" }, this.prompt, this.message), this.buttons);
    const redraw = () => this.isBusy || this.show(this.state, 0);
    fill(
      felt.menu,
      menuButtons(id, () => this.state, redraw),
    );
    felt.root.append(this.help, this.sheet);
    allowDragging(felt.root, this.pickUp.bind(this), this.drop.bind(this));
    addEventListener("keydown", (event) => onKey(this, event), { signal: leaving });
    this.game = element("div", { class: "game" }, felt.root);
    fill(root, this.game);
    this.sheet.hidden = !state.sheet;
    this.show(state, 0);
    this.goOn();
  }

  get hand() {
    return this.state.scene.seats[0].hand;
  }

  get mayPlay() {
    return this.state.stage === "draw" || this.state.stage === "play";
  }

  // Showing the game.

  /** @param {TableState} state @param {number} glide How long the cards take to move. */
  show(state, glide) {
    const { felt } = this;
    const hadFocus = this.game.contains(document.activeElement) || document.activeElement === document.body;
    if (state.decision !== this.state.decision) this.showHelp(null);
    if (state.deal !== this.state.deal) this.chosen = [];
    this.state = state;
    this.isStalled = false;
    felt.turn.dataset.stage = state.stage;
    this.prompt.textContent = state.prompt;
    const told = state.sheet
      ? [state.sheet.ending]
      : state.log.slice(0, state.finished_turns).slice(-TURNS_TOLD).reverse();
    fill(
      felt.story,
      told.map((line) => element("p", { class: Boolean(state.sheet) && "ending" }, line)),
    );
    this.fillSheet();
    fill(this.buttons, turnButtons(this));
    felt.seating = state.seating;
    felt.totals = state.sheet?.rows.at(-1)?.points;
    felt.show(state.scene, glide);
    this.choose(this.chosen.filter((name) => this.hand.includes(name)));
    if (hadFocus && !this.game.contains(document.activeElement)) {
      (felt.turn.querySelector(".main") ?? felt.own.querySelector("[tabindex='0']"))?.focus();
    }
  }

  fillSheet() {
    const { sheet, seating, pad, deal, is_replay: isReplay } = this.state;
    if (!sheet) {
      this.sheet.hidden = true;
      return fill(this.sheet);
    }
    if (this.sheet.hasChildNodes()) return;
    fill(
      this.sheet,
      element("h2", {}, sheet.ending),
      scoreTable(`Deal ${deal}`, sheet.rows, seating),
      element(
        "div",
        {},
        afterDeal(this.id, deal, seating, isReplay),
        pad.length > 1 && scorePad(this.id, pad, seating),
      ),
    );
  }

  toggleSheet() {
    this.sheet.hidden = !this.sheet.hidden;
    fill(this.buttons, turnButtons(this));
  }

  /** Show the moments that lead to a new state, one after another, and then that state. @param {TableState} state */
  async playOut(state) {
    const { felt } = this;
    const moments = settings.pace > 0 ? state.lead_up : [];
    felt.seating = state.seating;
    if (moments.length > 0) this.sheet.hidden = true;
    for (const [place, scene] of moments.entries()) {
      const isOwnLast = scene.seat === 0 && scene.target !== "stock" && place === moments.length - 1;
      if (isOwnLast && !state.sheet)
        return this.show({ ...state, scene: { ...state.scene, source: scene.source } }, settings.glide);
      this.prompt.textContent = scene.says;
      felt.show(scene, settings.glide);
      markCards(this);
      const wasOnShow = scene.seat === 0 && scene.source === "hand 0" && this.state.set_out.length > 0;
      if (!wasOnShow) await pause(scene.says.includes("three") ? 1.5 * settings.moment : settings.moment);
    }
    const hasJustEnded = state.sheet && !this.state.sheet;
    this.show(state, settings.glide);
    if (hasJustEnded)
      pause(settings.pace).then(() => this.state === state && this.sheet.hidden && this.toggleSheet());
  }

  /** @param {Help | null} help @param {HTMLElement[]} buttons */
  showHelp(help, ...buttons) {
    this.advice = help;
    const close = button("Close", () => this.showHelp(null));
    const words =
      help &&
      element(
        "div",
        {},
        help.picture && cardRow(withOwnSuits(help.picture, [...this.state.set_out, ...this.hand])),
        help.text,
      );
    fill(this.help, words && [words, row(buttons.length > 0 ? buttons : close)]);
    if (this.felt.scene) markCards(this);
    this.felt.fit();
  }

  // Choosing cards.

  /** @param {string} name */
  toggle(name) {
    this.focusedCard = name;
    const { chosen } = this;
    this.choose(chosen.includes(name) ? chosen.filter((one) => one !== name) : [...chosen, name]);
  }

  /** @param {string[]} names */
  choose(names) {
    const { state, felt } = this;
    this.chosen = names;
    this.message.textContent = state.notice;
    markCards(this);
    fill(this.buttons, turnButtons(this));
    const isDrawing = state.stage === "draw";
    const mark = (/** @type {Places} */ places) =>
      markPlaces(felt.root, { ...places, stock: isDrawing }, state.seating.closes_at_seven);
    mark({ ranks: [], pile: state.can_take });
    const isAsked = names.length > 0 && this.mayPlay;
    const asked = isAsked ? post(`games/${this.id}/places`, { cards: names }).catch(() => NOWHERE) : null;
    this.places = asked ?? Promise.resolve(NOWHERE);
    asked?.then((places) => this.places === asked && mark(places));
  }

  /** @param {string} name */
  focusCard(name) {
    this.focusedCard = name;
    markCards(this);
    this.felt.own.querySelector("[tabindex='0']")?.focus();
  }

  /** Return the cards that a drag carries. @param {HTMLElement} pressed */
  pickUp(pressed) {
    const name = pressed.dataset.card;
    if (this.isBusy || !this.mayPlay) return [];
    if (!name) return this.state.stage === "draw" ? [...pressed.querySelectorAll(".card")].slice(-1) : [];
    if (!this.chosen.includes(name)) this.choose([name]);
    return [...this.felt.own.querySelectorAll("[aria-pressed=true]")];
  }

  /** @param {HTMLElement} pressed @param {HTMLElement} target */
  drop(pressed, { dataset: { drop: place, rank } }) {
    if (pressed.dataset.card) {
      if (place === "pile") return this.clickPile();
      if (place === "meld" || place === "side") return this.lay(rank ?? null);
    } else if (place !== "stock" && place !== "pile") {
      return this.step({ do: pressed.matches(".stock") ? "draw" : "take" });
    }
  }

  // Playing.

  clickPile() {
    return this.step({ do: this.state.stage === "play" ? "throw" : "take" });
  }

  /** @param {string | null} [rank] The meld that was clicked, or null for a new one. Without it, any that fits. */
  async lay(rank) {
    const areAllWild = this.chosen.length > 0 && this.chosen.every(isWild);
    if (areAllWild && rank === undefined) {
      const { ranks } = await this.places;
      if (ranks.length > 1) {
        this.message.textContent = "Which meld is it for? Choose one of those that are marked.";
        return this.felt.ours.querySelector(".may-go")?.focus();
      }
      rank = ranks[0];
    }
    return this.step({ do: "lay", onto: areAllWild ? rank : null });
  }

  /** Send a step with the chosen cards. @param {Record<string, any>} step */
  async step(step) {
    if (this.gestures.isRepeat && step.do !== "take-back") return;
    const sent = {
      cards: this.chosen,
      keep_three: this.keepsThree,
      with_tutor: settings.wantsTutor,
      ...step,
    };
    if (await this.send(sent)) this.goOn();
  }

  /** Return whether the game has moved on. @param {Record<string, any>} step */
  async send(step) {
    const before = this.state;
    await this.whileBusy(async () => {
      const said = this.prompt.textContent;
      const waiting = setTimeout(() => (this.prompt.textContent = "Thinking…"), MILLISECONDS_TO_NOTICE);
      /** @type {TableState} */
      const state = await post(`games/${this.id}/step`, { changes: before.changes, ...step })
        .finally(() => {
          clearTimeout(waiting);
          this.prompt.textContent = said;
        })
        .catch((error) => this.catchUp(error));
      if (state.warning) return this.warn(state.warning, step);
      await this.playOut(state);
    });
    return this.state !== before;
  }

  /** @param {Help} warning @param {Record<string, any>} step */
  warn(warning, step) {
    const thinkAgain = () => {
      this.showHelp(warning);
      this.choose([]);
    };
    const anyway = button("Play it anyway", () => this.step({ ...step, with_tutor: false }));
    this.showHelp(warning, button("Think again", thinkAgain, { class: "main" }), anyway);
    this.help.querySelector(".main").focus();
  }

  /** @returns {Promise<void>} */
  async goOn() {
    if (this.state.stage !== "others" || this.isElsewhere) return;
    await pause(settings.glide);
    if (this.root.isConnected) await this.letOthersPlay();
  }

  async letOthersPlay() {
    if (await this.send({ do: "go-on" })) return this.goOn();
    this.isStalled = true;
    fill(this.buttons, turnButtons(this));
  }

  /** If another tab has moved, show the game as it now is, and wait. @param {unknown} error @returns {Promise<never>} */
  async catchUp(error) {
    if (error instanceof Refusal && error.status === OUT_OF_DATE) {
      this.isElsewhere = true;
      this.show(await get(`games/${this.id}`), 0);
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
      this.showHelp({ text: "Thinking…", picture: null });
      const hint = await post(`games/${this.id}/hint`).finally(() => this.showHelp(null));
      const close = button("Close", () => this.showHelp(null));
      this.showHelp(
        hint,
        button("Play that for me", () => this.step({ do: "follow-hint", cards: [] })),
        close,
      );
    });
  }

  review() {
    return this.whileBusy(
      async () => (location.hash = `review/${(await post(`reviews/of-game/${this.id}`)).id}`),
    );
  }
}

// The form in which a position is entered, by clicking cards or by typing them.

/** @import { EnteredCards } from "answers" */
import { card, counted, faces, isWild } from "./cards.js";
import { button, element, field, fill, row, tick } from "./dom.js";
import { Refusal, attempt, post } from "./server.js";

// Safari refuses more than 100 changes of the address in 30 seconds.
const MILLISECONDS_BEFORE_NEW_ADDRESS = 400;
const CANASTA_SIZE = 7;
const SMALLEST_MELD = 3;
const NUMBERS = {
  score: "Our score",
  their_score: "Their score",
  stock: "Cards in the stock",
  hand_sizes: "Cards in the other hands, from your left, like 9, 4, 11",
  deal: "Number of this deal",
};

/** The places on the table. Each has a text, which the server reads into the cards that are shown. */
export class PositionForm {
  /** @param {any} entry @param {EnteredCards} table @param {() => void} onChange */
  constructor(entry, table, onChange) {
    const { sides } = table;
    this.table = table;
    this.onChange = onChange;
    this.entry = entry;
    this.active = "hand";
    /** The address of the position as it now stands. */
    this.link = "";
    this.timer = 0;
    /** @type {Record<string, string[][]>} */
    this.groups = {};
    /** For each place of melds, the meld that a wild joins. @type {Record<string, string[] | undefined>} */
    this.current = {};
    /** Changes wait for each other, since each builds on what the server made of the one before. */
    this.pending = Promise.resolve();
    const others = Array.from({ length: sides - 1 }, (_, index) => index + 1);
    this.theirMelds = others.map((side) => `${side}_melds`);
    this.theirThrees = others.map((side) => `${side}_threes`);
    const whose = (/** @type {number} */ side) => (sides === 2 ? "Their" : `Opponent ${side}'s`);
    const labels = [
      ["hand", "My hand"],
      ["pile", "The pile, from the bottom to the top"],
      ["melds", "Our melds"],
      ...others.map((side) => [`${side}_melds`, `${whose(side)} melds`]),
      ["threes", "Our threes on the table"],
      ...others.map((side) => [`${side}_threes`, `${whose(side)} threes on the table`]),
    ].filter(([place]) => table.has_bonus_threes || !place.endsWith("threes"));
    this.palette = element("div", { class: "palette" });
    this.parts = Object.fromEntries(labels.map(([place, label]) => [place, this.part(place, label)]));
    this.places = element(
      "div",
      { class: "columns" },
      Object.values(this.parts).map((part) => part.box),
    );
  }

  /** @param {string} place @param {string} label */
  part(place, label) {
    const choose = () => {
      if (this.active === place) return;
      this.active = place;
      radio.control.checked = true;
      this.inTurn(() => {});
    };
    const radio = tick(label, {
      type: "radio",
      name: "place",
      checked: place === this.active,
      onchange: choose,
    });
    const text = this.input(this.entry.places, place, {
      "aria-label": `Type: ${label}`,
      placeholder: `or type, like ${place.endsWith("melds") ? "KKK 992" : place.endsWith("threes") ? "3r 3r" : "K K 9 4 Jo"}`,
    });
    text.addEventListener("input", () => this.inTurn(() => {}));
    const [count, picture, problem] = [
      element("span", { class: "quiet" }),
      row(),
      element("div", { class: "message" }),
    ];
    // Fewer than three would be read as part of the meld before.
    const startWilds = () =>
      this.edit(place, (groups) => groups.push((this.current[place] = ["2", "2", "2"])));
    const wilds =
      place.endsWith("melds") && this.table.wild_melds && button("Start a meld of wilds", startWilds);
    const box = element(
      "div",
      {
        class: "panel place",
        onclick: choose,
        onfocusin: (/** @type {any} */ event) => event.target === text && choose(),
      },
      row(radio, count),
      picture,
      row(text, wilds),
      problem,
    );
    return { box, label, text, count, picture, problem };
  }

  /** Return a text box that keeps `owner[key]` up to date. @param {any} owner @param {string} key @param {any} more */
  input(owner, key, more) {
    const oninput = () => {
      owner[key] = box.value;
      this.remember();
    };
    const box = element("input", { type: "text", value: owner[key] ?? "", oninput, ...more });
    return box;
  }

  details() {
    const moment = (/** @type {boolean} */ drawn, /** @type {string} */ label) => {
      const onchange = () => {
        this.entry.drawn = drawn;
        this.remember();
      };
      return tick(label, { type: "radio", name: "drawn", checked: this.entry.drawn === drawn, onchange });
    };
    const numbers = Object.entries(NUMBERS).map(([key, label]) =>
      field(label, this.input(this.entry.numbers, key, { size: 9 })),
    );
    return [
      element(
        "fieldset",
        {},
        element("legend", {}, "At this moment"),
        moment(false, "I have not drawn yet: should I take the pile?"),
        moment(true, "I have drawn, and that card is in my hand: what should I lay and throw?"),
      ),
      this.table.has_feet &&
        element("fieldset", {}, element("legend", {}, "Who is in the foot"), this.feet()),
      element("details", {}, element("summary", {}, "Scores and other details, if you know them"), numbers),
    ];
  }

  /** Return a box to tick for each player who has picked up the foot. */
  feet() {
    const { players, sides } = this.table;
    return Array.from({ length: players }, (_, seat) => {
      const who = seat % sides ? "An opponent" : "My partner";
      const label = seat ? `${who}, ${counted(seat, "seat")} to my left` : "I have picked up my foot";
      const onchange = (/** @type {any} */ event) => {
        this.entry.in_foot[seat] = event.target.checked;
        this.remember();
      };
      return tick(label, { checked: Boolean(this.entry.in_foot[seat]), onchange });
    });
  }

  /** Return the keys of a position that say whose foot is down. */
  footKeys() {
    const isDown = (/** @type {unknown} */ _, /** @type {number} */ seat) =>
      this.entry.in_foot[seat] ? "no" : "yes";
    const [own, ...others] = Array.from({ length: this.table.players }, isDown);
    return this.table.has_feet ? { foot_down: own, other_feet_down: others.join(",") } : {};
  }

  /** @param {() => void} change */
  inTurn(change) {
    const changeAndRead = async () => {
      change();
      await this.read();
    };
    this.pending = this.pending.then(() => attempt(this.parts[this.active].problem, changeAndRead));
  }

  /** Change the cards of a place, and write them into its text. @param {string} place @param {(groups: string[][]) => void} change */
  edit(place, change) {
    this.inTurn(() => {
      const groups = this.groups[place] ?? [];
      if (this.entry.places[place] && !this.groups[place]) return; // What was typed there must be mended first.
      change(groups);
      // Wilds that are left with no meld would be read as part of the meld before, so they go too.
      const isMeld = (/** @type {string[]} */ group) =>
        !group.every(isWild) || (this.table.wild_melds && group.length >= SMALLEST_MELD);
      const text = place.endsWith("melds")
        ? groups
            .filter(isMeld)
            .map((group) => group.join(""))
            .join(" ")
        : groups.flat().join(" ");
      this.entry.places[place] = this.parts[place].text.value = text;
    });
  }

  /** @param {string} symbol */
  add(symbol) {
    const place = this.active;
    this.edit(place, (groups) => {
      if (!place.endsWith("melds")) return groups.push([symbol]);
      const isOpen = (/** @type {string[]} */ meld) =>
        !this.table.repeats_ranks || meld.length < CANASTA_SIZE;
      const group = isWild(symbol)
        ? this.currentMeld(place)
        : groups.find((meld) => meld.includes(symbol) && isOpen(meld));
      if (group) (this.current[place] = group).push(symbol);
      else if (!isWild(symbol)) groups.push((this.current[place] = [symbol]));
      else throw new Refusal("A wild joins a meld, so first click the other cards of that meld.", 0);
    });
  }

  /** Return the meld that a wild would join: the one that was last touched, or else the last. @param {string} place */
  currentMeld(place) {
    const groups = this.groups[place] ?? [];
    const rankOf = (/** @type {string[] | undefined} */ meld) => meld?.find((symbol) => !isWild(symbol));
    const current = this.current[place];
    return (current && groups.findLast((meld) => rankOf(meld) === rankOf(current))) ?? groups.at(-1);
  }

  async read() {
    /** @type {EnteredCards} */
    const { groups, errors, left } = await post("cards", {
      rules: this.entry.rules,
      places: this.entry.places,
    });
    this.groups = groups;
    for (const [place, part] of Object.entries(this.parts)) {
      part.box.classList.toggle("active", place === this.active);
      part.problem.textContent = errors[place] ?? "";
      part.count.textContent = `(${counted((groups[place] ?? []).flat().length, "card")})`;
      fill(
        part.picture,
        (groups[place] ?? []).map((group, index) => this.picture(place, group, index)),
      );
    }
    const symbols = [...Object.keys(left), ...(this.active === "pile" ? ["?"] : [])];
    fill(
      this.palette,
      element("p", {}, "A click adds a card to: ", element("b", {}, this.parts[this.active].label)),
      element(
        "span",
        { class: "cards loose" },
        symbols.map((symbol) => this.source(symbol, left[symbol])),
      ),
    );
    this.remember();
  }

  /** @param {string} place @param {string[]} group @param {number} index */
  picture(place, group, index) {
    const removable = group.map((symbol, at) =>
      card(`${symbol}:${at}`, {
        says: `Remove ${faces[symbol].name}`,
        onclick: () => this.edit(place, (groups) => groups[index]?.splice(at, 1)),
      }),
    );
    const shown = element("span", { class: "cards" }, removable);
    if (!place.endsWith("melds")) return shown;
    const choose = () => this.inTurn(() => (this.current[place] = group));
    const isCurrent = group === this.currentMeld(place);
    const more = { "aria-pressed": String(isCurrent), "data-key": `${place} ${index}` };
    return element(
      "span",
      { class: "entered-meld" },
      shown,
      button(isCurrent ? "✓ Gets the next wild" : "Choose for wilds", choose, more),
    );
  }

  /** Return a card to click, with the number of its kind that are left. @param {string} symbol @param {number} [left] */
  source(symbol, left) {
    const note = left === undefined ? "unknown" : left < 0 ? "too many" : `${left} left`;
    const more = {
      says: `Add ${faces[symbol].name}, ${note}`,
      "data-key": symbol,
      disabled: (left ?? 1) <= 0,
    };
    return element(
      "span",
      {},
      card(symbol, { ...more, onclick: () => this.add(symbol) }),
      element("small", {}, note),
    );
  }

  remember() {
    const before = this.link;
    this.link = `#advice/${encodeURIComponent(JSON.stringify(this.entry))}`;
    if (this.link === before) return;
    this.onChange();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.showLink(), MILLISECONDS_BEFORE_NEW_ADDRESS);
  }

  showLink() {
    if (this.places.isConnected) history.replaceState(null, "", this.link);
  }

  question() {
    const { rules, places, numbers, drawn, tried } = this.entry;
    const bySide = (/** @type {string[]} */ names) =>
      names.some((name) => places[name]) ? names.map((name) => places[name] ?? "").join(" / ") : "";
    const theirs = { their_melds: bySide(this.theirMelds), their_threes: bySide(this.theirThrees) };
    return { rules, tried, position: { ...places, ...theirs, ...numbers, ...this.footKeys(), drawn } };
  }
}

// The page "What should I play?": enter a position, and get the advice. The address holds the whole position.

/** @import { EnteredCards } from "answers" */
import { card, counted, faces, isWild } from "./cards.js";
import { button, element, field, fill, messageBox, paragraph, reportFrame, row, tick } from "./dom.js";
import { rules } from "./rules.js";
import { Refusal, attempt, post } from "./server.js";

// Safari refuses more than 100 changes of the address in 30 seconds.
const MILLISECONDS_BEFORE_NEW_ADDRESS = 400;
const CANASTA_SIZE = 7;
const NUMBERS = {
  score: "Our score",
  their_score: "Their score",
  stock: "Cards in the stock",
  hand_sizes: "Cards in the other hands, from your left, like 9, 4, 11",
  deal: "Number of this deal",
};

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
      answer.scrollIntoView();
    });
  const tried = form.input(entry, "tried", { size: 30, placeholder: "lay KKK, throw 4" });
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

/** The places on the table. Each has a text, which the server reads into the cards that are shown. */
class PositionForm {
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
    /** Changes wait for each other, since each builds on what the server made of the one before. */
    this.pending = Promise.resolve();
    const others = Array.from({ length: sides - 1 }, (_, index) => index + 1);
    this.theirMelds = others.map((side) => `${side}_melds`);
    this.theirThrees = others.map((side) => `${side}_threes`);
    const whose = (/** @type {number} */ side) => (sides === 2 ? "Their" : `Opponent ${side}'s`);
    const labels = [
      ["hand", "My hand"],
      ["pile", "The pile, from the bottom to the top"],
      ["melds", "Our melds (a wild joins the last one)"],
      ...others.map((side) => [`${side}_melds`, `${whose(side)} melds`]),
      ["threes", "Our bonus threes"],
      ...others.map((side) => [`${side}_threes`, `${whose(side)} bonus threes`]),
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
      this.active = place;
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
      placeholder: "or type them",
    });
    text.addEventListener("input", () => this.inTurn(() => {}));
    const [count, picture, problem] = [
      element("span", { class: "quiet" }),
      row(),
      element("div", { class: "message" }),
    ];
    const startWilds = () => {
      radio.control.click();
      this.edit(place, (groups) => groups.push(["2", "2", "2"])); // Fewer would be read as part of the meld before.
    };
    const wilds =
      place.endsWith("melds") && this.table.wild_melds && button("Start a meld of wilds", startWilds);
    const box = element(
      "div",
      { class: "panel place" },
      row(radio, count),
      picture,
      row(text, wilds),
      problem,
    );
    return { box, text, count, picture, problem };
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
    this.pending = this.pending
      .then(change)
      .then(() => attempt(this.parts[this.active].problem, () => this.read()));
  }

  /** Change the cards of a place, and write them into its text. @param {string} place @param {(groups: string[][]) => void} change */
  edit(place, change) {
    this.inTurn(() => {
      const groups = this.groups[place] ?? [];
      if (this.entry.places[place] && !this.groups[place]) return; // What was typed there must be mended first.
      change(groups);
      const text = groups
        .map((group) => group.join(place.endsWith("melds") ? "" : " "))
        .join(" ")
        .trim();
      this.entry.places[place] = this.parts[place].text.value = text;
    });
  }

  /** @param {string} symbol */
  add(symbol) {
    const place = this.active;
    this.edit(place, (groups) => {
      const joinsLast = !place.endsWith("melds") || isWild(symbol);
      const isOpen = (/** @type {string[]} */ meld) =>
        !this.table.repeats_ranks || meld.length < CANASTA_SIZE;
      const group = joinsLast ? groups.at(-1) : groups.find((meld) => meld.includes(symbol) && isOpen(meld));
      if (group) group.push(symbol);
      else groups.push([symbol]);
    });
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
      card(symbol, {
        says: `Remove ${faces[symbol].name}`,
        onclick: () => this.edit(place, (groups) => groups[index]?.splice(at, 1)),
      }),
    );
    return element("span", { class: "cards" }, removable);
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

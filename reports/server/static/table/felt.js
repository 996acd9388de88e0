// Draw a scene: the players round the table, the melds, the stock, the pile and the person's hand.

/** @import { Meld, Scene, Seating } from "answers" */
import { card, counted, faces, figure, isWild, symbolOf } from "../cards.js";
import { element, fill } from "../dom.js";
import { fitFan, fitMelds } from "./fit.js";
import { moveCards, whereCardsLie } from "./motion.js";
import { settings } from "./settings.js";

const MOST_BACKS = 14;

/**
 * What a click does. A felt without these can only be looked at.
 * @typedef {object} Clicks
 * @property {(name: string) => void} card
 * @property {(rank?: string) => void} meld
 * @property {() => void} stock
 * @property {() => void} pile
 */

export class Felt {
  /** @param {Seating} seating @param {Clicks} [clicks] */
  constructor(seating, clicks) {
    this.seating = seating;
    this.clicks = clicks;
    /** @type {Scene | null} */
    this.scene = null;
    /** The totals to show in place of those from before the deal. @type {number[] | undefined} */
    this.totals = undefined;
    const part = (/** @type {string} */ name) => element("div", { class: name });
    this.heading = part("heading");
    this.menu = part("menu");
    this.seats = { left: part("seats left"), top: part("seats top"), right: part("seats right") };
    this.theirs = part("theirs");
    this.story = part("story");
    this.stacks = part("stacks");
    this.aside = part("aside");
    this.ours = part("ours");
    this.turn = element("section", { class: "turn", "aria-label": "What to do" });
    this.own = part("own");
    this.root = element(
      "div",
      { class: "felt" },
      [this.heading, this.menu, Object.values(this.seats), this.theirs],
      element("div", { class: "middle" }, this.story, this.stacks, this.aside),
      [this.ours, this.own, this.turn],
    );
    new ResizeObserver(() => this.fit()).observe(this.root);
  }

  /** Show a scene, and let the cards move to their new places. @param {Scene} scene @param {number} milliseconds */
  show(scene, milliseconds = 0) {
    const before = whereCardsLie(this.root, this.scene);
    const { title, about, names, sides } = this.seating;
    this.scene = scene;
    this.root.classList.toggle(
      "open",
      scene.seats.some((seat, number) => number > 0 && seat.hand.length > 0),
    );
    this.root.classList.toggle("has-side-seats", names.length > 3);
    fill(this.heading, element("h1", {}, title), element("p", {}, about));
    const others = names.slice(1).map((_, index) => this.seat(scene, index + 1));
    const atSides = others.length > 2 ? 1 : 0;
    fill(this.seats.left, others.splice(0, atSides));
    fill(this.seats.right, others.splice(others.length - atSides));
    fill(this.seats.top, others);
    fill(
      this.theirs,
      sides.slice(1).map((_, index) => this.side(scene, index + 1)),
    );
    fill(this.stacks, this.stock(scene), this.pile(scene));
    fill(this.aside, settings.showsPile && this.spreadPile(scene));
    fill(this.ours, this.side(scene, 0));
    fill(this.own, this.hand(scene), this.packet(scene, 0));
    this.own.classList.toggle("in-turn", scene.seat === 0);
    this.fit();
    moveCards(this.root, before, scene, milliseconds);
  }

  fit() {
    for (const fan of this.root.querySelectorAll(".fan")) fitFan(fan);
    for (const melds of this.root.querySelectorAll(".melds")) fitMelds(melds);
  }

  /** @param {Scene} scene @param {number} number */
  seat(scene, number) {
    const { hand, hand_size: size } = scene.seats[number];
    const place = { "data-place": `hand ${number}` };
    const isPartner = number % this.seating.sides.length === 0;
    return element(
      "div",
      {
        class: ["seat", scene.seat === number && "in-turn", isPartner && "partner"].filter(Boolean).join(" "),
      },
      element("div", { class: "plate" }, element("b", {}, this.seating.names[number]), counted(size, "card")),
      hand.length > 0 ? element("div", { class: "fan", ...place }, hand.map(onTable)) : backs(size, place),
      this.packet(scene, number),
    );
  }

  /** Return a seat's foot or talon. Its place is kept when it is empty. @param {Scene} scene @param {number} number */
  packet(scene, number) {
    const { packet, packet_size: size } = scene.seats[number];
    const { packet_name: name } = this.seating;
    const label = size > 0 ? `${name} of ${size}` : name === "foot" && "in the foot";
    return element(
      "div",
      { class: "packet", "data-place": `packet ${number}` },
      packet.length > 0 ? element("div", { class: "fan" }, packet.map(onTable)) : size > 0 && backs(1),
      label && element("span", {}, label),
    );
  }

  /** @param {Scene} scene @param {number} number */
  side(scene, number) {
    const { melds, threes } = scene.sides[number];
    const { name, total, minimum } = this.seating.sides[number];
    const lay = number === 0 ? this.clicks?.meld : undefined;
    const slot = lay && { type: "button", class: "new-meld", "data-key": "new", onclick: () => lay() };
    return element(
      "section",
      { class: "side", "aria-label": name, "data-drop": Boolean(lay) && "side" },
      element(
        "div",
        { class: "label" },
        element("h2", {}, name),
        element("span", {}, "Score ", element("b", {}, figure(this.totals?.[number] ?? total))),
        melds.length === 0 && minimum > 0 && element("span", { class: "needs" }, `Needs ${minimum}`),
        number === 0 && element("span", { class: "opening" }),
        element("div", { class: "threes" }, threes.map(onTable)),
      ),
      element(
        "div",
        { class: "melds" },
        melds.map((one) => meld(one, lay)),
        slot && element("button", { ...slot, tabindex: -1, "aria-label": "New meld" }, "New"),
      ),
    );
  }

  /** @param {Scene} scene */
  stock({ stock }) {
    return stack("Stock", counted(stock, "card"), this.clicks?.stock, [stock > 0 && card("?")]);
  }

  /** @param {Scene} scene */
  pile({ pile, freezer }) {
    const shown = pile.filter((name, place) => name === freezer || place >= pile.length - 2).map(onTable);
    shown.find((one) => one.dataset.card === freezer)?.classList.add("crosswise");
    const top = pile.at(-1);
    const size = `${counted(pile.length, "card")}${freezer ? ", frozen" : ""}`;
    return stack("Pile", size, this.clicks?.pile, shown, top && `with ${faces[symbolOf(top)].name} on top`);
  }

  /** @param {Scene} scene */
  spreadPile({ pile }) {
    const reach = this.seating.take_cards || pile.length;
    const spread = pile.map((name) => card(name));
    for (const one of spread.slice(0, -reach)) one.classList.add("out-of-reach");
    return element(
      "div",
      { class: "fan", role: "group", "aria-label": "The pile, from the bottom up" },
      spread,
    );
  }

  /** @param {Scene} scene */
  hand({ seats: [{ hand }] }) {
    const choose = this.clicks?.card;
    const held = hand.map((name) =>
      card(name, { "data-card": name, "data-key": name, onclick: choose && (() => choose(name)) }),
    );
    const about = { role: "group", "aria-label": "Your hand", "data-place": "hand 0", "data-drop": "hand" };
    return element("div", { class: "fan hand", ...about }, held);
  }
}

/** @param {string} name */
function onTable(name) {
  return card(name, { "data-card": name });
}

/** @param {number} count @param {Record<string, any>} more */
function backs(count, more = {}) {
  const shown = Array.from({ length: Math.min(count, MOST_BACKS) }, () => card("?"));
  return element("div", { class: "backs", "aria-hidden": "true", ...more }, shown);
}

/** @param {Meld} described @param {(rank: string) => void} [lay] */
function meld({ rank, name, cards, canasta }, lay) {
  const wilds = cards.filter(isWild).length;
  const withWilds = wilds > 0 && wilds < cards.length ? ` and ${counted(wilds, "wild")}` : "";
  const says = `${cards.length - (withWilds ? wilds : 0)} ${name}${withWilds}${canasta && `, a ${canasta}`}`;
  const [sort] = canasta.split(" ");
  const asButton = lay && { type: "button", tabindex: -1, onclick: () => lay(rank), "data-drop": "meld" };
  return element(
    lay ? "button" : "div",
    { class: `meld ${canasta}`, title: says, "data-rank": rank, ...asButton },
    element(
      "span",
      { class: "strips", role: "img", "aria-label": says },
      cards.map((one) => element("span", { class: isWild(one) ? "strip wild" : "strip" }, onTable(one))),
      element("span", { class: "tally" }, sort || `×${cards.length}`),
    ),
  );
}

/**
 * Return the stock or the pile. A screen reader says its caption, and then what its cards show.
 * @param {string} name @param {string} size @param {(() => void) | undefined} onclick @param {any[]} cards
 */
function stack(name, size, onclick, cards, shows = "") {
  const key = name.toLowerCase();
  const spoken = shows ? { role: "img", "aria-label": shows } : { "aria-hidden": "true" };
  return element(
    onclick ? "button" : "div",
    {
      class: `stack ${key}`,
      type: onclick && "button",
      tabindex: onclick && -1,
      "data-drop": key,
      onclick: onclick ?? null,
    },
    element("span", { class: "caption" }, element("b", {}, name), " ", size),
    element("span", { class: "spot", "data-place": key, ...spoken }, cards),
  );
}

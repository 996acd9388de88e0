// Let cards glide from where they lay to where a new scene has put them.

/** @import { Scene } from "answers" */
import { card } from "../cards.js";

const MOST_IN_FLIGHT = 8;
const EASING = "cubic-bezier(.3, .6, .2, 1)";
const wantsLittleMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{cards: Map<string, DOMRect>, places: Map<string, DOMRect>, pile: string[]}} Positions */

/** @param {HTMLElement} felt @param {Scene | null} scene @returns {Positions} */
export function whereCardsLie(felt, scene) {
  return { cards: boxes(felt, "card"), places: boxes(felt, "place"), pile: scene?.pile ?? [] };
}

/** @param {HTMLElement} felt @param {string} key */
function boxes(felt, key) {
  const found = [...felt.querySelectorAll(`[data-${key}]`)];
  return new Map(found.map((one) => [one.getAttribute(`data-${key}`) ?? "", one.getBoundingClientRect()]));
}

/** @param {HTMLElement} felt @param {Positions} before @param {Scene} scene @param {number} milliseconds */
export function moveCards(felt, before, scene, milliseconds) {
  if (milliseconds === 0 || wantsLittleMotion.matches) return;
  const now = whereCardsLie(felt, scene);
  const place = (/** @type {string} */ name) => before.places.get(name) ?? now.places.get(name);
  if (scene.target === "stock") return deal(felt, now.places.get("stock"), milliseconds);

  const wasInPile = new Set(before.pile);
  for (const one of felt.querySelectorAll("[data-card]")) {
    const name = one.getAttribute("data-card") ?? "";
    const [from, to] = [before.cards.get(name), now.cards.get(name)];
    if (from || !wasInPile.has(name) || !scene.pile.includes(name)) {
      glide(one, from ?? place(wasInPile.has(name) ? "pile" : scene.source), to, milliseconds, Boolean(from));
    }
  }
  const pickedUp = before.pile.filter((name) => !now.cards.has(name) && !scene.pile.includes(name));
  const unseen = pickedUp.length > 0 ? pickedUp : Array(scene.backs).fill("?");
  const [from, to] = [place(pickedUp.length > 0 ? "pile" : scene.source), now.places.get(scene.target)];
  if (!from || !to) return;
  unseen.slice(-MOST_IN_FLIGHT).forEach((name, turn) => fly(felt, name, from, to, milliseconds, turn));
}

/** @param {HTMLElement} felt @param {DOMRect | undefined} stock @param {number} milliseconds */
function deal(felt, stock, milliseconds) {
  for (const hand of felt.querySelectorAll(`[data-place^="hand"]`)) {
    [...hand.children].forEach((one, turn, all) =>
      glide(one, stock, one.getBoundingClientRect(), milliseconds, true, (milliseconds * turn) / all.length),
    );
  }
}

/** @param {DOMRect} from @param {DOMRect} to */
function offset(from, to) {
  const x = from.left + from.width / 2 - (to.left + to.width / 2);
  const y = from.top + from.height / 2 - (to.top + to.height / 2);
  return { distance: Math.hypot(x, y), translate: `${x}px ${y}px` };
}

/**
 * @param {Element} one @param {DOMRect | undefined} from @param {DOMRect | undefined} to @param {number} duration
 * @param {boolean} isFromCard Whether `from` has the size that the card had.
 */
function glide(one, from, to, duration, isFromCard, delay = 0) {
  if (!from || !to) return;
  const { distance, translate } = offset(from, to);
  if (distance < 1) return;
  const scale = isFromCard ? Math.min(from.width, from.height) / Math.min(to.width, to.height) : 0.6;
  const zIndex = distance > to.height ? 20 : "auto"; // A card that only makes room stays under its neighbours.
  one.animate(
    [
      { translate, scale, zIndex },
      { translate: "0 0", scale: 1, zIndex },
    ],
    { duration, delay, easing: EASING, fill: "backwards" },
  );
}

/**
 * Show a card on its way to a place in which it will lie face down.
 * @param {HTMLElement} felt @param {string} name @param {DOMRect} from @param {DOMRect} to @param {number} duration
 * @param {number} turn
 */
function fly(felt, name, from, to, duration, turn) {
  const style = `left: ${from.left + from.width / 2}px; top: ${from.top + from.height / 2}px`;
  const ghost = card(name, { style, "aria-hidden": "true" });
  ghost.classList.add("in-flight");
  felt.append(ghost);
  const frames = [{}, { translate: offset(to, from).translate, scale: 0.5 }];
  const timing = { duration, delay: (turn * duration) / MOST_IN_FLIGHT / 2, easing: EASING };
  ghost.animate(frames, timing).onfinish = () => ghost.remove();
}

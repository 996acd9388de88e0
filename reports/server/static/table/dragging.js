// Drag cards with a mouse or a finger. A press that does not move is left to be a click.

const PIXELS_TO_START = 8;
const PIXELS_BETWEEN_CARDS = 22;

/**
 * @param {HTMLElement} felt
 * @param {(pressed: HTMLElement) => HTMLElement[]} pickUp Return the cards that follow the pointer, if any.
 * @param {(pressed: HTMLElement, target: HTMLElement) => Promise<any> | void} drop
 */
export function allowDragging(felt, pickUp, drop) {
  felt.addEventListener("pointerdown", (down) => {
    /** @type {HTMLElement | null} */
    const pressed = /** @type {Element} */ (down.target).closest(".hand .card, .stack");
    if (!pressed || !down.isPrimary || down.button !== 0) return;
    const dragging = new AbortController();
    /** Each card that is carried, with its distance from its place in the fan under the pointer. */
    let carried = /** @type {[HTMLElement, number, number][] | null} */ (null);

    const move = (/** @type {PointerEvent} */ event) => {
      const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!carried && Math.hypot(x, y) < PIXELS_TO_START) return;
      carried ??= gathered(pickUp(pressed));
      for (const [one, left, up] of carried) {
        one.classList.add("carried");
        one.style.translate = `${x + left}px ${y + up}px`;
      }
    };

    const gathered = (/** @type {HTMLElement[]} */ cards) => {
      const anchor = (cards.includes(pressed) ? pressed : cards[0])?.getBoundingClientRect();
      const middle = Math.max(cards.indexOf(pressed), 0);
      return cards.map((one, place) => {
        const box = one.getBoundingClientRect();
        const left = anchor.left - box.left + PIXELS_BETWEEN_CARDS * (place - middle);
        return /** @type {[HTMLElement, number, number]} */ ([one, left, anchor.top - box.top]);
      });
    };

    const release = async (/** @type {PointerEvent} */ event) => {
      dragging.abort();
      if (!carried?.length) return;
      // The click that follows the release of a mouse is part of the drag.
      const swallow = (/** @type {Event} */ click) => click.stopPropagation();
      addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(0) });
      const target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-drop]");
      if (event.type === "pointerup" && target instanceof HTMLElement) await drop(pressed, target);
      for (const [one] of carried) {
        one.classList.remove("carried");
        one.style.translate = "";
      }
    };

    addEventListener("pointermove", move, dragging);
    addEventListener("pointerup", release, dragging);
    addEventListener("pointercancel", release, dragging);
  });
}

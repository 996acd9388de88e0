// Tell the second half of a double click, a double tap or a bouncing key from a new wish.

const MILLISECONDS = 450;
const PIXELS = 12;

export class Gestures {
  /** @param {AbortSignal} signal It stops the watching. */
  constructor(signal) {
    /** Whether the latest click or key only repeats the one before it. */
    this.isRepeat = false;
    this.latest = { time: -Infinity, key: "", x: 0, y: 0 };
    const options = { capture: true, signal };
    // A click with no count comes from a key, which has been noted already.
    addEventListener("click", (click) => click.detail > 0 && this.note(click, click.detail > 1, ""), options);
    addEventListener("keydown", (press) => this.note(press, press.repeat, press.key), options);
    addEventListener("pointerup", () => (this.isRepeat = false), options);
  }

  /** @param {Event & {clientX?: number, clientY?: number}} event @param {boolean} saysRepeat @param {string} key */
  note({ timeStamp: time, clientX: x = 0, clientY: y = 0 }, saysRepeat, key) {
    const { latest } = this;
    const isAlike = key === latest.key && Math.hypot(x - latest.x, y - latest.y) < PIXELS;
    this.isRepeat = saysRepeat || (isAlike && time - latest.time < MILLISECONDS);
    this.latest = { time, key, x, y };
  }
}

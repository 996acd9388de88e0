// What the person has chosen for the table. The browser remembers it.

/** The time that another player takes for a usual turn, in milliseconds. */
export const PACES = { 3500: "Slow", 2000: "Steady", 800: "Brisk", 0: "At once" };
const MOMENTS_IN_A_TURN = 2.5;
const LONGEST_GLIDE = 450;

export const settings = {
  get pace() {
    return Number(localStorage.pace ?? 2000);
  },
  /** How long each moment of another player's turn is shown. */
  get moment() {
    return this.pace / MOMENTS_IN_A_TURN;
  },
  get glide() {
    return Math.min(0.6 * this.moment, LONGEST_GLIDE);
  },
  get wantsTutor() {
    return localStorage.tutor === "true";
  },
  get showsPile() {
    return localStorage.showsPile === "true";
  },
};

// Size the cards so that everything fits the table, however many there are.

/** The part of a card's width that must show for its corner to be read. */
const CORNER = 0.39;
/** The fewest pixels of a card that a finger can pick out. */
const FINGER = 26;
const WIDEST_MELD = 76;
/** A meld's width with its gap, and its least height, in widths of a card. */
const MELD_WIDTH = 1.14;
const MELD_HEIGHT = 2.05;
const MOST_ROWS = 4;

/** Spread a fan over as few rows as leave every corner in view. @param {any} fan */
export function fitFan(fan) {
  const count = fan.children.length;
  if (count === 0) return;
  const width = fan.firstChild.offsetWidth;
  const mostAcross = Math.max(
    Math.floor((fan.clientWidth - width) / Math.max(CORNER * width, fan.matches(".hand") ? FINGER : 0)) + 1,
    2,
  );
  const across = Math.ceil(count / Math.ceil(count / mostAcross));
  fan.style.setProperty("--overlapped", Math.max(across - 1, 1));
  fan.classList.toggle("single", count === 1);
}

/** Choose the number of rows that gives a side's melds the largest cards. @param {any} melds */
export function fitMelds(melds) {
  const { clientWidth, clientHeight, childElementCount } = melds;
  const widthIn = (/** @type {number} */ rows) =>
    Math.min(
      WIDEST_MELD,
      clientWidth / Math.ceil(childElementCount / rows) / MELD_WIDTH,
      clientHeight / rows / MELD_HEIGHT,
    );
  let rows = 1;
  for (let more = 2; more <= MOST_ROWS; more++) if (widthIn(more) > widthIn(rows)) rows = more;
  melds.style.setProperty("--w", `${Math.floor(widthIn(rows))}px`);
  melds.style.setProperty("--across", Math.max(Math.ceil(childElementCount / rows), 1));
  melds.style.setProperty("--row", `${Math.floor(clientHeight / rows)}px`);
}

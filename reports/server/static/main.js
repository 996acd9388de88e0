// Show the page that the address names. An address is `#page`, or `#page/what`.

import { advicePage } from "./advice.js";
import { askPage } from "./ask.js";
import { loadFaces } from "./cards.js";
import { element, fill, messageBox, paragraph } from "./dom.js";
import { lessonsPage } from "./lessons.js";
import { playersPage } from "./players.js";
import { playPage } from "./play.js";
import { reviewPage } from "./review.js";
import { loadRules, rulesPage } from "./rules.js";
import { attempt, clearWarnings, watchServer } from "./server.js";

const TILES = [
  ["rules", "Our rules", "Choose the rules of your table, change any of them, and print them."],
  ["play", "Play", "Sit down with a computer partner and opponents. Ask for a hint whenever you like."],
  ["advice", "What should I play?", "Enter a hand that puzzled you, and get the best play with its reason."],
  ["review", "Review", "Go through a finished game, from one mistake to the next."],
  ["ask", "Ask", "Is my tip any good? What are the odds? Thousands of games will tell."],
  ["players", "My players", "Teach a computer player your habits, and match it against the others."],
  ["lessons", "Lessons", "Hands on one theme, to play through here or to print for a class."],
];

/** @type {Record<string, (root: HTMLElement, what: string, leaving: AbortSignal) => Promise<void>>} */
const PAGES = {
  home: homePage,
  rules: rulesPage,
  ask: askPage,
  advice: advicePage,
  play: playPage,
  review: reviewPage,
  lessons: lessonsPage,
  players: playersPage,
};
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** It tells the page on show that the user is leaving it. */
let visit = new AbortController();

/** @param {HTMLElement} root */
async function homePage(root) {
  const tiles = TILES.map(([page, title, text]) =>
    element("a", { class: "panel", href: `#${page}` }, element("h2", {}, title), paragraph(text)),
  );
  fill(
    root,
    element("h1", {}, "Find out what wins at Canasta"),
    paragraph("First choose the rules that you play by. They then apply on every page."),
    element("div", { class: "tiles" }, tiles),
  );
}

/** Each page gets an element of its own, so it can tell by `isConnected` that the user has left it. */
async function showPage() {
  const [name, ...what] = location.hash.slice(1).split("/");
  const page = Object.hasOwn(PAGES, name) ? name : "home";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${page}` ? "page" : null;
  }
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [problem, root] = [messageBox(), element("div")];
  fill(main, problem, root);
  clearWarnings();
  await attempt(problem, async () => {
    await Promise.all([loadFaces(), loadRules()]);
    await PAGES[page](root, what.join("/"), signal);
  });
  document.title = `${root.querySelector("h1")?.textContent ?? "Canasta"} – canasta-sim`;
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  showPage();
});
showPage();
watchServer(showPage);

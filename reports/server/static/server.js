// Talk to the server, show its warnings, and say so when it is still getting ready or has stopped.

import { element, fill } from "./dom.js";

const warnings = /** @type {HTMLElement} */ (document.getElementById("warnings"));
const banner = /** @type {HTMLElement} */ (document.getElementById("banner"));
const STOPPED =
  "Canasta is not running on this computer any more. Start it again with: canasta-sim serve. " +
  "Your games and runs are saved, and this page will go on by itself.";
const COMPILING =
  "Getting ready. The first time, this takes a minute or two, and a game or advice may have to wait for it.";
const SECONDS_BETWEEN_LOOKS = 2;
let hasStopped = false;

/** A request that the server would not carry out, or did not get. Its message is for the user. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path */
export function get(path) {
  return request(path, {});
}

/** Send plain data, or a file. @param {string} path @param {any} content */
export function post(path, content = {}) {
  const isFile = content instanceof Blob;
  return request(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? content : JSON.stringify(content),
  });
}

/** @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function request(path, options) {
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
  } catch {
    hasStopped = true;
    say(STOPPED);
    throw new Refusal("That could not be done, because Canasta has stopped.", 0);
  }
  warn(JSON.parse(response.headers.get("Canasta-Warnings") ?? "[]"));
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw new Refusal(
      answer.error ?? "Something went wrong. The window that runs Canasta may say more.",
      response.status,
    );
  }
  return answer;
}

/** Show these warnings above the page, beside those that are there already. @param {string[]} texts */
export function warn(texts) {
  const shown = [...warnings.children].map((box) => box.textContent);
  for (const text of texts.filter((one) => !shown.includes(one))) {
    warnings.append(element("div", { class: "message" }, text));
  }
}

export function clearWarnings() {
  fill(warnings);
}

/** Do some work, and put the reason into `box` if it is refused. @param {HTMLElement} box @param {() => Promise<any>} work */
export async function attempt(box, work) {
  box.textContent = "";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    box.textContent = error.message;
    box.scrollIntoView({ block: "nearest" });
  }
}

/** Keep looking at the server. @param {() => void} onReturn This is called when it answers again after a stop. */
export async function watchServer(onReturn) {
  const status = await get("status").catch(() => null);
  if (status) {
    if (hasStopped) onReturn();
    hasStopped = false;
    say(status.state === "compiling" ? COMPILING : "");
  }
  setTimeout(watchServer, 1000 * SECONDS_BETWEEN_LOOKS, onReturn);
}

/** @param {string} text */
function say(text) {
  banner.classList.toggle("urgent", text === STOPPED);
  if (banner.textContent !== text) banner.textContent = text;
}

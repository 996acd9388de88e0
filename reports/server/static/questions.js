// Put a question to the server, and show its answer.

import { button, element, fill, linkButton, messageBox, reportFrame, row } from "./dom.js";
import { rules } from "./rules.js";
import { commandOf, finishedRun } from "./runs.js";
import { attempt, post } from "./server.js";

/**
 * Return a button that asks a question and goes to its answer, with a place for a refusal.
 * @param {string} label @param {string} page @param {() => Record<string, any>} question @param {Record<string, any>} more
 */
export function askButton(label, page, question, more = {}) {
  const problem = messageBox();
  const ask = async () => {
    const run = await post("questions", { rules: rules.chosen.id, ...question() });
    location.hash = `${page}/${run.id}`;
  };
  return [row(button(label, () => attempt(problem, ask), { class: "main", ...more })), problem];
}

/** @param {HTMLElement} root @param {string} id @param {HTMLElement} wayBack */
export async function showAnswer(root, id, wayBack) {
  const run = await finishedRun(root, id);
  if (!run) return;
  const answer = `/api/runs/${id}/answer`;
  const isHandout = run.experiment === "guide" || run.experiment === "lesson";
  const report = element("a", { href: `/api/runs/${id}/report`, target: "_blank" }, "The full report");
  fill(
    root,
    element("h1", {}, run.title),
    row(linkButton("Open it to print", answer, { target: "_blank" }), wayBack),
    reportFrame({ src: answer }),
    !isHandout && [element("p", {}, report, " has every figure, and the players' settings."), commandOf(run)],
  );
}

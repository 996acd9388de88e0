// Show work that takes time: its progress while it runs, and what can be done with it.

/** @import { Run } from "answers" */
import { button, element, fill, messageBox, paragraph, row } from "./dom.js";
import { attempt, get, post, warn } from "./server.js";

const MILLISECONDS_BETWEEN_LOOKS = 500;
const MILLISECONDS_BETWEEN_LISTS = 1500;
/** @type {Record<string, string>} */
const STATES = {
  waiting: "Waiting its turn",
  running: "Running",
  stopped: "Stopped",
  failed: "Failed",
  finished: "Finished",
};

/**
 * Return a list of runs that keeps itself up to date.
 * @param {string} title @param {Run[]} runs @param {string} page The page that shows one.
 * @param {() => Promise<Run[]>} load
 */
export function runList(title, runs, page, load) {
  const list = element("div");
  let shown = "";
  const show = (/** @type {Run[]} */ latest) => {
    const gist = JSON.stringify(latest.map((run) => [run.id, run.state, run.verdict]));
    if (gist === shown) return;
    shown = gist;
    const entries = latest.map((run) => listed(run, page, async () => show(await load())));
    fill(list, entries.length > 0 && element("h2", {}, title), entries);
  };
  const watch = async () => {
    if (!list.isConnected) return;
    await load().then(show, () => {}); // The banner says so if the server has stopped.
    setTimeout(watch, MILLISECONDS_BETWEEN_LISTS);
  };
  show(runs);
  setTimeout(watch, MILLISECONDS_BETWEEN_LISTS);
  return list;
}

/** @param {Run} run @param {string} page @param {() => void} onChange */
function listed(run, page, onChange) {
  const problem = messageBox();
  const remove = () =>
    confirm("Remove this for good?") && attempt(problem, () => post(`runs/${run.id}/remove`).then(onChange));
  const facts = [run.rules_name, run.asked, STATES[run.state]].filter(Boolean).join(" · ");
  return element(
    "section",
    { class: "panel" },
    element("h3", {}, element("a", { href: `#${page}/${run.id}`, "data-key": run.id }, run.title)),
    run.verdict && paragraph(run.verdict),
    row(
      element("span", { class: "quiet" }, facts),
      button("Remove", remove, { "aria-label": `Remove: ${run.title}`, "data-key": `remove ${run.id}` }),
    ),
    problem,
  );
}

/**
 * Show a run's progress in `root` until it is finished, and then return the run. Return null if the user leaves.
 * @param {HTMLElement} root @param {string} id
 */
export async function finishedRun(root, id) {
  const [status, bar, controls, problem] = [
    paragraph(),
    element("progress", { "aria-label": "Progress" }),
    row(),
    messageBox(),
  ];
  /** @type {Run} */
  let run = await get(`runs/${id}`);
  let shownState = "";
  warn(run.warnings ?? []);
  fill(root, element("h1", {}, run.title), status, bar, controls, problem);
  while (run.state !== "finished" && root.isConnected) {
    const isActive = run.state === "running" || run.state === "waiting";
    status.textContent = statusOf(run);
    bar.hidden = !isActive;
    if (run.share == null) bar.removeAttribute("value");
    else bar.value = run.share;
    if (run.state !== shownState) {
      const [label, verb] = isActive ? ["Stop", "stop"] : ["Go on", "resume"];
      const control = button(label, () => attempt(problem, () => post(`runs/${id}/${verb}`)), {
        "data-key": "control",
      });
      fill(
        controls,
        control,
        isActive ? "You may leave this page meanwhile." : run.command && commandOf(run),
      );
      shownState = run.state;
    }
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
    run = await get(`runs/${id}`);
    if (root.isConnected) warn(run.warnings ?? []);
  }
  return root.isConnected ? run : null;
}

/** @param {Run} run */
function statusOf(run) {
  if (run.state === "failed") return run.error;
  if (run.state === "stopped") return "Stopped. What was played so far is kept.";
  if (run.state === "waiting") return "Waiting for an earlier one to finish.";
  if (run.seconds_left == null) return `${run.stage ?? "Starting"}…`;
  const seconds = Math.ceil(run.seconds_left / 5) * 5;
  return `${run.stage}: about ${seconds < 90 ? `${seconds} seconds` : `${Math.round(seconds / 60)} minutes`} left.`;
}

/** Return the command that would repeat a run, folded away. @param {Run} run */
export function commandOf(run) {
  return element(
    "details",
    {},
    element("summary", {}, "The command that would repeat this"),
    run.folder && paragraph(`Give it in the folder ${run.folder}`),
    element("code", {}, run.command),
  );
}

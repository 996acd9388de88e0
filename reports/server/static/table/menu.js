// The buttons in the table's corner. Each opens a dialog: the score pad, the log, or the settings and keys.

/** @import { TableState } from "answers" */
import { button, element, field, paragraph, row, select, tick } from "../dom.js";
import { KEY_HELP } from "./keys.js";
import { scorePad } from "./score_sheet.js";
import { PACES, settings } from "./settings.js";

/** @param {string} game @param {() => TableState} current @param {() => void} onChange */
export function menuButtons(game, current, onChange) {
  const log = () => current().log.map((line) => element("li", {}, line));
  return [
    opener("Score", () => scorePad(game, current().pad, current().seating)),
    opener("Log", () => element("ol", { reversed: true }, log().reverse())),
    opener("Settings", () => [controls(onChange), current().notes.map((note) => paragraph(note)), keys()]),
  ];
}

/** @param {string} title @param {() => any} content */
function opener(title, content) {
  return button(title, () => {
    const close = button("Close", () => dialog.close(), { class: "main" });
    const dialog = element(
      "dialog",
      { "aria-label": title, onclose: () => dialog.remove() },
      row(element("h2", {}, title), close),
      content(),
    );
    document.querySelector("main")?.append(dialog);
    dialog.showModal();
  });
}

/** @param {() => void} onChange */
function controls(onChange) {
  const keeps = (/** @type {string} */ name, /** @type {string} */ property) => ({
    onchange: (/** @type {any} */ event) => {
      localStorage[name] = event.target[property];
      onChange();
    },
  });
  return [
    field("The others' pace", select(PACES, String(settings.pace), keeps("pace", "value"))),
    tick("Warn me of a mistake", { checked: settings.wantsTutor, ...keeps("tutor", "checked") }),
    tick("Let me look through the pile", { checked: settings.showsPile, ...keeps("showsPile", "checked") }),
  ];
}

function keys() {
  const rows = Object.entries(KEY_HELP).map(([key, does]) =>
    element("tr", {}, element("th", { scope: "row" }, element("kbd", {}, key)), element("td", {}, does)),
  );
  return [element("h3", {}, "Keys"), element("table", { class: "keys" }, element("tbody", {}, rows))];
}

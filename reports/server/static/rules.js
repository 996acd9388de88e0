// The page "Our rules", and the chosen rules that all other pages use.

/** @import { DescribedRules, FormField, RulesListing } from "answers" */
import {
  button,
  element,
  field,
  fill,
  linkButton,
  messageBox,
  panel,
  paragraph,
  row,
  select,
  tick,
} from "./dom.js";
import { Refusal, attempt, clearWarnings, get, post } from "./server.js";

const NAME_TAKEN = 409;

/** The presets, the rule sets that were kept, and the one that is `chosen`. @type {RulesListing} */
export let rules;

export async function loadRules() {
  takeIn(await get("rules"));
}

/** @param {RulesListing} listing */
function takeIn(listing) {
  rules = listing;
  /** @type {HTMLElement} */ (document.getElementById("rules-name")).textContent = rules.chosen.name;
}

/** @param {HTMLElement} root */
export async function rulesPage(root) {
  /** The fields of each game, under their headings. @type {Record<string, Record<string, FormField[]>>} */
  const forms = await get("rules/form");
  const problem = messageBox();

  /** Send a change, and show the page as it then is. @param {string} path @param {any} [content] */
  async function change(path, content) {
    takeIn(await post(path, content));
    show();
  }

  function show() {
    const sheet = element("div", { class: "sheet" }, sheetOf(rules.chosen.sheet));
    fill(
      root,
      element("h1", {}, "Our rules"),
      paragraph(
        "First choose the rules that are nearest to yours. Then change whatever your table does otherwise.",
      ),
      chooser((path, content) => attempt(problem, () => change(path, content))),
      problem,
      element(
        "div",
        { class: "columns" },
        editor(forms[rules.chosen.game], sheet, change),
        panel("The rule sheet", sheet),
      ),
    );
  }
  show();
}

/** @param {(path: string, content?: any) => void} change */
function chooser(change) {
  const { chosen, presets, kept } = rules;
  const names = Object.fromEntries([...kept, ...presets].map((one) => [one.id, one.name]));
  const preset = presets.find((one) => one.id === chosen.id);
  const list = select(names, chosen.id, {
    "data-key": "rules",
    onchange: () => change(`rules/${list.value}/choose`),
  });
  const upload = element("input", {
    type: "file",
    accept: ".toml",
    onchange: () => {
      const [file] = upload.files;
      change(`rules/upload?name=${encodeURIComponent(file.name)}`, file);
      upload.value = ""; // Otherwise choosing the same file again, once it is mended, would do nothing.
    },
  });
  const remove = () => confirm(`Remove the rules “${chosen.name}”?`) && change(`rules/${chosen.id}/remove`);
  return element(
    "section",
    { class: "panel" },
    field("We play", list),
    preset && element("p", { class: "quiet" }, preset.whose),
    row(
      linkButton("Open the sheet to print", `/api/rules/${chosen.id}/sheet`, {
        target: "_blank",
        "data-kept": true,
      }),
      linkButton("Download as a file", `/api/rules/${chosen.id}/file`, { "data-kept": true }),
      !preset && button("Remove these rules", remove),
    ),
    field("Or upload a file of rules", upload),
  );
}

/** @param {Record<string, string[]>} sheet */
function sheetOf(sheet) {
  return Object.entries(sheet).map(([heading, sentences]) => [
    element("h3", {}, heading),
    element(
      "ul",
      {},
      sentences.map((sentence) => element("li", {}, sentence)),
    ),
  ]);
}

/**
 * Return the form. Each change is checked at once, and shows in the sheet.
 * @param {Record<string, FormField[]>} form @param {HTMLElement} sheet @param {(path: string, content: any) => Promise<void>} change
 */
function editor(form, sheet, change) {
  const { chosen } = rules;
  const options = { ...chosen.options };
  delete options.game; // The preset gives it.
  const problem = messageBox();
  const unkept = element(
    "p",
    { class: "unkept", hidden: true },
    element("b", {}, "Keep your changes, to use them or to print them."),
  );
  const name = element("input", {
    type: "text",
    maxlength: 60,
    value: chosen.id === chosen.preset ? "" : chosen.name,
  });
  /** @type {Record<string, HTMLElement>} */
  const controls = {};

  /** @param {DescribedRules} described */
  function mark(described) {
    for (const [option, control] of Object.entries(controls)) {
      control.classList.toggle("changed", option in described.set);
      control.hidden = described.without_effect.includes(option) && !(option in described.set);
    }
  }

  /** @param {string} option @param {any} value */
  function set(option, value) {
    options[option] = value;
    unkept.hidden = false;
    clearWarnings();
    controls[option].after(problem);
    attempt(problem, async () => {
      /** @type {DescribedRules} */
      const described = await post("rules/check", { preset: chosen.preset, options });
      fill(sheet, sheetOf(described.sheet));
      mark(described);
    });
  }

  const groups = Object.entries(form).map(([heading, fields]) => {
    for (const one of fields)
      controls[one.option] = control(one, options[one.option], (value) => set(one.option, value));
    return element(
      "details",
      {},
      element("summary", {}, heading),
      fields.map((one) => controls[one.option]),
    );
  });
  mark(chosen);
  const keepProblem = messageBox();
  const keep = () =>
    attempt(keepProblem, async () => {
      const draft = { name: name.value, preset: chosen.preset, options };
      try {
        await change("rules/keep", draft);
      } catch (error) {
        const isNameTaken = error instanceof Refusal && error.status === NAME_TAKEN;
        if (!isNameTaken || !confirm(`${error.message} Replace them?`)) throw error;
        await change("rules/keep", { ...draft, replace: true });
      }
    });
  return panel(
    "Change a rule",
    paragraph("Click a heading to see its rules."),
    groups,
    unkept,
    field("A name for these rules", name),
    row(button("Keep and use these rules", keep, { class: "main" })),
    keepProblem,
  );
}

/** @param {FormField} described One field of the form. @param {any} value @param {(value: any) => void} set */
function control({ option, label, kind, choices }, value, set) {
  if (kind === "switch") {
    return tick(label, {
      name: option,
      checked: value,
      onchange: (/** @type {any} */ event) => set(event.target.checked),
    });
  }
  if (kind === "several") {
    const boxes = choices.map((choice) =>
      tick(choice.label, { value: choice.value, checked: value.includes(choice.value) }),
    );
    const onchange = () => set([...group.querySelectorAll("input:checked")].map((box) => box.value));
    const group = element("fieldset", { onchange }, element("legend", {}, label), boxes);
    return group;
  }
  const more = { name: option, onchange: (/** @type {any} */ event) => set(event.target.value) };
  if (kind === "choice") {
    const labels = Object.fromEntries(choices.map((choice) => [choice.value, choice.label]));
    return field(label, select(labels, value, more));
  }
  const shape =
    kind === "number" ? { size: 6, inputmode: "numeric", value } : { size: 28, value: value.join(", ") };
  return field(label, element("input", { type: "text", ...shape, ...more }));
}

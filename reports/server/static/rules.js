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
const MILLISECONDS_TO_TYPE = 300;
const NOT_KEPT = "Your changes are not kept yet, so they do not apply.";

/** The presets, the rule sets that were kept, and the one that is `chosen`. @type {RulesListing} */
export let rules;

export async function loadRules() {
  takeIn(await get("rules"));
}

/** @param {RulesListing} listing */
function takeIn(listing) {
  rules = listing;
  /** @type {HTMLElement} */ (document.getElementById("rules-name")).textContent = rules.chosen.name;
  showWhetherKept();
}

/** The changes that are not yet kept. They outlast the page, and belong to the rules that they began from. */
const draft = {
  get key() {
    return `draft of ${rules.chosen.id}`;
  },
  /** @returns {{name: string, options: Record<string, any>} | null} */
  read() {
    return JSON.parse(localStorage.getItem(this.key) ?? "null");
  },
  /** @param {string} name @param {Record<string, any>} options */
  write(name, options) {
    localStorage.setItem(this.key, JSON.stringify({ name, options }));
    showWhetherKept();
  },
};

function showWhetherKept() {
  document.body.classList.toggle("has-draft", draft.read() !== null);
}

/** @param {HTMLElement} root */
export async function rulesPage(root) {
  /** The fields of each game, under their headings. @type {Record<string, Record<string, FormField[]>>} */
  const forms = await get("rules/form");
  const problem = messageBox();

  /** Send a change, and show the page as it then is. @param {string} path @param {any} [content] */
  async function change(path, content) {
    const listing = await post(path, content);
    const isKept = path === "rules/keep";
    if (isKept) localStorage.removeItem(draft.key);
    takeIn(listing);
    show(`${isKept ? "Kept. " : ""}“${rules.chosen.name}” now applies on every page.`);
  }

  /** @param {string} news */
  function show(news) {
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
        editor(forms[rules.chosen.game], sheet, change, show, news),
        panel("The rule sheet", sheet),
      ),
    );
  }
  show("");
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
 * Return the form. Each change is checked as it is typed, and shows in the sheet.
 *
 * The button that keeps the rules stands above all that can change its size, so it never moves under a click.
 * @param {Record<string, FormField[]>} form @param {HTMLElement} sheet
 * @param {(path: string, content: any) => Promise<void>} change @param {(news: string) => void} show @param {string} news
 */
function editor(form, sheet, change, show, news) {
  const { chosen } = rules;
  const unkept = draft.read();
  const options = { ...chosen.options, ...unkept?.options };
  delete options.game; // The preset gives it.
  const problem = messageBox();
  const status = element("p", { class: "keep-status", role: "status" }, unkept ? NOT_KEPT : news);
  const name = element("input", {
    type: "text",
    maxlength: 60,
    value: unkept?.name ?? (chosen.id === chosen.preset ? "" : chosen.name),
    oninput: () => draft.read() && draft.write(name.value, options),
  });
  let timer = 0;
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
    draft.write(name.value, options);
    status.textContent = NOT_KEPT;
    clearTimeout(timer);
    timer = setTimeout(() => {
      controls[option].after(problem);
      check();
    }, MILLISECONDS_TO_TYPE);
  }

  function check() {
    if (!sheet.isConnected) return;
    clearWarnings();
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
  if (unkept) setTimeout(check);
  const keepProblem = messageBox();
  const keep = () =>
    attempt(keepProblem, async () => {
      const wanted = { name: name.value, preset: chosen.preset, options };
      try {
        await change("rules/keep", wanted);
      } catch (error) {
        const isNameTaken = error instanceof Refusal && error.status === NAME_TAKEN;
        if (!isNameTaken || !confirm(`${error.message} Replace them?`)) throw error;
        await change("rules/keep", { ...wanted, replace: true });
      }
    });
  const discard = () => {
    localStorage.removeItem(draft.key);
    showWhetherKept();
    show("The changes are undone.");
  };
  return panel(
    "Change a rule",
    element(
      "div",
      { class: "keep" },
      field("A name for these rules", name),
      row(
        button("Keep and use these rules", keep, { class: "main" }),
        button("Undo changes", discard, { "data-unkept": true }),
      ),
      status,
      keepProblem,
    ),
    paragraph("Click a heading to see its rules."),
    problem,
    groups,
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
  const more = { name: option, oninput: (/** @type {any} */ event) => set(event.target.value) };
  if (kind === "choice") {
    const labels = Object.fromEntries(choices.map((choice) => [choice.value, choice.label]));
    return field(label, select(labels, value, more));
  }
  const shape =
    kind === "number"
      ? { size: 6, inputmode: "numeric", value }
      : { size: 28, value: [value].flat().join(", ") };
  return field(label, element("input", { type: "text", ...shape, ...more }));
}

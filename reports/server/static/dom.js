// Build elements. Text is only ever added as text, so a name that a user typed cannot become markup.

/** @typedef {Node | string | number | false | null | undefined | any[]} Child */

/**
 * Return a new element. A property that starts with `on` is a handler, and the rest are attributes.
 * @param {string} tag
 * @param {Record<string, any>} properties
 * @param {Child[]} children
 * @returns {any}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) {
      made.addEventListener(name.slice(2), value);
    } else if (value !== false && value != null) {
      made.setAttribute(name, value === true ? "" : value);
    }
  }
  made.append(...nodes(children));
  return made;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flat(3).filter((child) => child !== false && child != null && child !== "");
}

/**
 * Replace the content of an element. The focus stays on whatever has the same `data-key` as before.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const key = parent.contains(focused) && focused?.dataset.key;
  parent.replaceChildren(...nodes(children));
  if (key) {
    /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
  }
}

/**
 * Return a button. It ignores clicks until its work is done, so a double click starts nothing twice.
 * @param {string} label @param {() => any} work @param {Record<string, any>} more
 */
export function button(label, work, more = {}) {
  let isWorking = false;
  const onclick = async () => {
    if (isWorking) return;
    isWorking = true;
    try {
      await work();
    } finally {
      isWorking = false;
    }
  };
  return element("button", { type: "button", "data-key": label, onclick, ...more }, label);
}

/** @param {string} label @param {string} href @param {Record<string, any>} more */
export function linkButton(label, href, more = {}) {
  return element("a", { class: "button", href, ...more }, label);
}

/** @param {Child[]} children */
export function paragraph(...children) {
  return element("p", {}, children);
}

/** @param {Child[]} children */
export function row(...children) {
  return element("div", { class: "row" }, children);
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return element("section", { class: "panel" }, element("h2", {}, title), children);
}

/** Return a control with its label before it. @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return element("label", { class: "field" }, element("span", {}, label), control);
}

/** Return a check box or a radio button with its label. @param {string} label @param {Record<string, any>} input */
export function tick(label, input) {
  return element("label", { class: "tick" }, element("input", { type: "checkbox", ...input }), label);
}

/** @param {Record<string, string>} labels By value. @param {string} chosen @param {Record<string, any>} more */
export function select(labels, chosen = "", more = {}) {
  const options = Object.entries(labels).map(([value, label]) =>
    element("option", { value, selected: value === chosen }, label),
  );
  return element("select", more, options);
}

/** Return an empty place for a message, which a screen reader reads out when it is filled. */
export function messageBox() {
  return element("div", { class: "message", role: "alert" });
}

/** Return a frame that shows a report at its full height. @param {Record<string, any>} source */
export function reportFrame(source) {
  const frame = element("iframe", { title: "The report", sandbox: "allow-same-origin", ...source });
  const fit = () => (frame.style.height = `${(frame.contentDocument?.body?.scrollHeight ?? 0) + 20}px`);
  frame.addEventListener("load", () => new ResizeObserver(fit).observe(frame.contentDocument.body));
  return frame;
}

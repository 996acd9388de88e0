// Show one step of a replayed game at a time. The buttons, the slider and the arrow keys choose which.

const steps = [...document.querySelectorAll("section")];
const slider = /** @type {HTMLInputElement} */ (document.querySelector("input"));
let current = 0;

/** @param {number} wanted */
function show(wanted) {
  steps[current].hidden = true;
  current = Math.min(Math.max(wanted, 0), steps.length - 1);
  steps[current].hidden = false;
  slider.valueAsNumber = current;
}

/** @param {number} deals */
function skipDeals(deals) {
  const deal = Number(steps[current].dataset.deal) + deals;
  const start = steps.findIndex((step) => Number(step.dataset.deal) >= deal);
  show(start < 0 ? steps.length : start);
}

for (const button of document.querySelectorAll("button")) {
  const { deals, steps: distance } = button.dataset;
  button.addEventListener("click", () =>
    deals ? skipDeals(Number(deals)) : show(current + Number(distance)),
  );
}
slider.addEventListener("input", () => show(slider.valueAsNumber));
document.addEventListener("keydown", (event) => {
  if (event.target !== slider && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
    show(current + (event.key === "ArrowLeft" ? -1 : 1));
  }
});

// Draw the chance of winning through a game.

/** @import { ReviewStep } from "answers" */
const WIDTH = 1000;
const HEIGHT = 130;
const LEFT = 74;
const MARGIN = 14;
/** @type {Record<string, [string, number]>} The colour and the radius of the dot for each grade. */
const DOTS = { mistake: ["#c56a00", 7], blunder: ["#b3101c", 10] };

/** @param {string} tag @param {Record<string, any>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {ReviewStep[]} steps @param {number} current @param {(place: number) => void} onChoose */
export function chanceGraph(steps, current, onChoose) {
  const span = WIDTH - LEFT - MARGIN;
  const x = (/** @type {number} */ place) => LEFT + (span * place) / Math.max(steps.length - 1, 1);
  const y = (/** @type {number} */ chance) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance);
  const known = [...steps.keys()].filter((place) => steps[place].chance != null);
  const levels = [0, 0.5, 1].flatMap((chance) => [
    shape("line", { x1: LEFT, x2: WIDTH - MARGIN, y1: y(chance), y2: y(chance), stroke: "#bbb" }),
    shape(
      "text",
      { x: LEFT - 6, y: y(chance) + 5, "text-anchor": "end", "font-size": 20 },
      `${100 * chance} %`,
    ),
  ]);
  const dots = known.flatMap((place) =>
    steps[place].verdicts
      .filter((verdict) => verdict.grade in DOTS)
      .map(({ grade }) =>
        shape("circle", {
          cx: x(place),
          cy: y(steps[place].chance ?? 0),
          fill: DOTS[grade][0],
          r: DOTS[grade][1],
        }),
      ),
  );
  const points = known.map((place) => `${x(place)},${y(steps[place].chance ?? 0)}`).join(" ");
  const graph = shape(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The chance to win through the game",
    },
    ...levels,
    shape("line", {
      x1: x(current),
      x2: x(current),
      y1: 0,
      y2: HEIGHT,
      stroke: "#14503a",
      "stroke-width": 3,
    }),
    shape("polyline", { points, fill: "none", stroke: "#17466f", "stroke-width": 3 }),
    ...dots,
  );
  graph.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    const share = ((WIDTH * (event.clientX - box.left)) / box.width - LEFT) / span;
    onChoose(Math.round(Math.min(Math.max(share, 0), 1) * (steps.length - 1)));
  });
  return graph;
}

// Each seat's chance of winning through a game, with the costliest choices numbered on it.

import { fill, svg } from "./dom.js";
import { percent } from "./words.js";

/** @import { Game, Mistake } from "./types.js" */

const PLOT = { left: 34, width: 256, top: 12, height: 104 };
const DASHES = ["", "7 2", "3 2", "9 2 2 2"];

/** @param {number} chance */
const heightOf = (chance) => PLOT.top + PLOT.height * (1 - chance);

export class Curve {
  element = svg("svg", {
    class: "curve",
    viewBox: "0 0 306 136",
    role: "group",
    "aria-label": "Each seat's chance of winning, round by round",
  });
  #cursor = svg("line", { class: "cursor", y1: heightOf(0), y2: heightOf(1) });
  #badges = svg("g");

  /** @param {Game} game @param {(step: number) => void} goTo */
  constructor({ steps, chances, strategies }, goTo) {
    this.points = chances.map((point) => ({
      ...point,
      step: Math.max(
        steps.findIndex((step) => (step.event ?? 0) >= point.event),
        0,
      ),
    }));
    const levels = [0, 0.5, 1].flatMap((chance) => [
      svg("line", { x1: PLOT.left, x2: PLOT.left + PLOT.width, y1: heightOf(chance), y2: heightOf(chance) }),
      svg("text", { x: 16, y: heightOf(chance) }, percent(chance)),
    ]);
    const starts = [...steps.keys()].filter((number) => steps[number].kind === "round");
    const rounds = starts
      .filter((_, count) => count % Math.ceil(starts.length / 12) === 0)
      .flatMap((number) => [
        svg("line", { x1: this.#across(number), x2: this.#across(number), y1: heightOf(0), y2: heightOf(1) }),
        svg("text", { x: this.#across(number) + 5, y: 128 }, steps[number].round),
      ]);
    const lines = strategies.flatMap((_, who) => {
      const style = { color: `var(--seat-ink-${who + 1})` };
      const points = this.points
        .map((point) => `${this.#across(point.step)},${heightOf(point.chances[who])}`)
        .join(" ");
      return svg("polyline", { points, style, "stroke-dasharray": DASHES[who] });
    });
    this.element.append(
      ...levels,
      ...rounds,
      svg("text", { x: 16, y: 128 }, "round"),
      ...lines,
      this.#cursor,
      this.#badges,
    );
    this.element.addEventListener("click", (event) => {
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
      const distances = steps.map((_, number) => Math.abs(this.#across(number) - x));
      goTo(distances.indexOf(Math.min(...distances)));
    });
  }

  /** The points lie evenly apart, or the long drawing phases would squeeze the turns. @param {number} step */
  #across(step) {
    const at = this.points.findLastIndex((point) => point.step <= step);
    const from = this.points[at].step;
    const to = this.points[at + 1]?.step;
    const place = to === undefined ? at : at + (step - from) / (to - from);
    return PLOT.left + (PLOT.width * place) / Math.max(this.points.length - 1, 1);
  }

  /** @param {number} step */
  chancesAt(step) {
    return this.points.findLast((point) => point.step <= step)?.chances ?? [];
  }

  /** @param {number} step */
  pointTo(step) {
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(this.#across(step)));
  }

  /** @param {Mistake[]} mistakes @param {(place: number) => void} choose */
  number(mistakes, choose) {
    const badges = mistakes.map(({ step, seat }, place) => {
      const transform = `translate(${this.#across(step)} ${heightOf(this.chancesAt(step)[seat - 1])})`;
      /** @param {Event} event */
      const onclick = (event) => {
        event.stopPropagation();
        choose(place);
      };
      return svg(
        "g",
        { class: "badge", transform, style: { color: `var(--seat-${seat})` }, onclick },
        svg("circle", { r: 7.5 }),
        svg("text", {}, place + 1),
      );
    });
    fill(this.#badges, badges.reverse());
  }
}

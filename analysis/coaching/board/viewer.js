// A whole game, stepped through by key or click: the page of `show` and `review`, and the app's Review.

import { Board } from "./board.js";
import { Curve } from "./curve.js";
import { button, div, fill, html, isTyping, span } from "./dom.js";
import { glossaryButton, openGlossary } from "./glossary.js";
import { icon } from "./icons.js";
import { Log } from "./log.js";
import { mistakeList } from "./mistakes.js";
import { panel, stage, warningList } from "./stage.js";
import { firstPaneOf, marksOf, paneOf, unfolded } from "./steps.js";
import { spirit } from "./tokens.js";

/** @import { Children } from "./dom.js" */
/** @import { Side } from "./mistakes.js" */
/** @import { Game, Mistake, Scene, Step } from "./types.js" */

/** Where each size of move comes to rest. @type {Record<string, (step: Step, next: Step) => boolean>} */
const RESTS = {
  step: () => true,
  turn: (step, next) => step.kind !== next.kind || step.seat !== next.seat,
  round: (step) => step.kind === "round",
};
const VIEWER_KEYS = [
  ["← →", "Take a step."],
  ["Shift ← →", "Go by one seat's drawing, or its actions."],
  ["Ctrl ← →", "Go by a round."],
  ["Home End", "Go to the start or the end."],
  ["1 to 9", "Open a costly choice."],
];

export class Viewer {
  at = 0;
  isReviewed = false;
  /** @type {Mistake[]} */
  mistakes = [];
  /** @type {{place: number, side?: Side} | undefined} */
  #open;
  #board = new Board();
  #log = new Log((step) => this.show(step));
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #controls = div("controls");
  #findings = html("section", { class: "panel findings", hidden: true });
  #warnings = div("warnings");
  #plot = div("");
  /** @type {Curve | undefined} */
  curve;

  /**
   * @param {Game} game
   * @param {(step: number) => void} onStep
   * @param {(step: Step) => Children} [more] Further buttons for a step.
   */
  constructor(game, onStep, more) {
    this.game = game;
    this.onStep = onStep;
    this.more = more;
    this.steps = unfolded(game.steps);
    const legend = div(
      "legend",
      game.strategies.map((name, who) => span("", spirit(who + 1), name)),
    );
    this.chancesPanel = panel("chances", "Chance of winning, as expert judges it", this.#plot, legend);
    this.#drawCurve(game.chances);
    this.warn([]);
    this.element = stage(
      div("bar", this.#caption, this.#controls),
      this.#board.element,
      this.chancesPanel,
      this.#warnings,
      this.#findings,
      panel("history", "Log", this.#log.element),
    );
  }

  /** @param {Game["chances"]} chances */
  #drawCurve(chances) {
    this.curve = chances.length ? new Curve({ ...this.game, chances }, (step) => this.show(step)) : undefined;
    this.chancesPanel.hidden = !this.curve;
    fill(this.#plot, this.curve?.element);
  }

  /** @param {Game["chances"]} chances They may come after the game. A review's own are kept. */
  addChances(chances) {
    if (this.isReviewed) return;
    this.#drawCurve(chances);
    this.show(this.at);
  }

  /** @param {string[]} warnings Those beside the game's own. */
  warn(warnings) {
    fill(this.#warnings, warningList([...new Set([...(this.game.warnings ?? []), ...warnings])]));
  }

  /** @param {Children} contents */
  report(contents) {
    this.#findings.hidden = false;
    fill(this.#findings, html("h2", {}, "The costliest choices"), contents);
  }

  /** @param {Mistake[]} mistakes @param {Game["chances"]} [chances] A review may correct those that were drawn first. */
  review(mistakes, chances) {
    if (chances) this.#drawCurve(chances);
    this.mistakes = mistakes;
    this.isReviewed = true;
    this.curve?.number(mistakes, (place) => this.#choose(place));
    this.show(this.at);
  }

  /** @param {number} place @param {Side} [side] */
  #choose(place, side) {
    this.show(this.mistakes[place].step, side);
    if (side) this.#board.element.scrollIntoView({ block: "nearest" });
    else this.#findings.querySelector(".open")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} number @param {Side} [side] Of a costly choice made here, the turn to play out. */
  show(number, side) {
    this.at = Math.max(0, Math.min(number || 0, this.steps.length - 1));
    const place = this.mistakes.findIndex((mistake) => mistake.step === this.at);
    this.#open = place < 0 ? undefined : { place, side };
    const step = this.steps[this.at];
    const isLast = this.at === this.steps.length - 1;
    const ending = isLast && this.game.ending?.text.toReversed().join(" ");
    const mistake = this.mistakes[place];
    const words = mistake ? this.#comparison(mistake, side) : ending || step.caption;
    fill(this.#caption, span("round", `Round ${step.round}`), span("", words));
    fill(
      this.#controls,
      this.#buttons(isLast),
      this.more?.(step),
      glossaryButton(() => this.#explain()),
    );
    this.curve?.pointTo(this.at);
    if (this.isReviewed)
      this.report(mistakeList(this.mistakes, this.game.strategies, this.#open, (...choice) => this.#choose(...choice)));
    this.#board.draw({ ...this.#sceneOf(step), ...(mistake && this.#sceneOfMistake(mistake, side)) });
    this.#log.draw(this.steps.slice(0, this.at + 1));
    this.onStep(this.at);
  }

  /** @param {Mistake} mistake @param {Side} [side] */
  #comparison(mistake, side) {
    if (side) return `After the ${side} turn of seat ${mistake.seat}: ${mistake[side].text}.`;
    return [`A costly choice of seat ${mistake.seat}. `, html("b", {}, `Better: ${mistake.better.text}.`)];
  }

  /** @param {Step} step @returns {Scene} */
  #sceneOf(step) {
    const { rules, strategies, ending } = this.game;
    const before = this.steps[this.at - 1]?.board;
    const pane = step.seat ? paneOf(step.did?.verb) : "circle";
    const below = this.#findings.hidden ? "Chances" : "Review";
    return {
      rules,
      names: strategies,
      ending,
      below,
      board: step.board,
      before,
      active: step.seat,
      pane,
      chances: this.curve?.chancesAt(this.at),
    };
  }

  /** @param {Mistake} mistake @param {Side} [side] @returns {Partial<Scene>} */
  #sceneOfMistake(mistake, side) {
    const steps = unfolded(mistake[side ?? "better"].steps);
    const shared = { active: mistake.seat, pane: firstPaneOf(mistake[side ?? "better"]) };
    if (side)
      return {
        ...shared,
        board: steps[steps.length - 1].board,
        before: steps[0].board,
        chances: undefined,
        ending: null,
      };
    const better = marksOf(mistake.better, "better");
    const played = marksOf(mistake.played, "played").filter(({ key }) => !better.some((mark) => mark.key === key));
    return { ...shared, before: undefined, marks: [...played, ...better] };
  }

  /** @param {boolean} isLast */
  #buttons(isLast) {
    /** @param {string} unit @param {number} way */
    const stepper = (unit, way) => {
      const label = `${way < 0 ? "Back" : "On"} a ${unit}`;
      const picture = icon(`${way < 0 ? "back" : "on"}${unit === "step" ? "" : `-${unit}`}`);
      return button(picture, () => this.#move(unit, way), {
        "aria-label": label,
        title: label,
        "data-key": label,
        disabled: way < 0 ? this.at === 0 : isLast,
      });
    };
    const units = Object.keys(RESTS);
    return div(
      "steppers",
      units.toReversed().map((unit) => stepper(unit, -1)),
      units.map((unit) => stepper(unit, 1)),
    );
  }

  /** @param {string} unit @param {number} way */
  #move(unit, way) {
    let number = this.at + way;
    while (number > 0 && number < this.steps.length - 1 && !RESTS[unit](this.steps[number], this.steps[number + 1]))
      number += way;
    this.show(number);
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  #explain() {
    openGlossary(this.game.rules, VIEWER_KEYS);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (isTyping(event)) return;
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way) this.#move(event.ctrlKey ? "round" : event.shiftKey ? "turn" : "step", way);
    else if (event.ctrlKey) return;
    else if (event.key === "Home") this.show(0);
    else if (event.key === "End") this.show(this.steps.length);
    else if (event.key === "?") this.#explain();
    else if (this.mistakes[Number(event.key) - 1]) this.#choose(Number(event.key) - 1);
    else return;
    event.preventDefault();
  }
}

// One game in play: what the server has said of it, and how much of that has been shown.

import { unfolded } from "../../../analysis/coaching/board/steps.js";
import { post, Refusal } from "./api.js";
import { Pace } from "./pace.js";

/** @import { Step } from "../../../analysis/coaching/board/types.js" */
/** @import { Play } from "./answers.js" */

const CONFLICT = 409;
// In milliseconds. A bot that answers sooner is not worth a drawing of the board before its turn.
const LONG_THOUGHT = 150;

export class Sitting {
  pace = new Pace();
  /** While it is set, clicks are ignored. */
  isBusy = false;

  /** @param {Play} play @param {AbortSignal} leaving @param {() => void} redraw */
  constructor(play, leaving, redraw) {
    this.play = play;
    this.leaving = leaving;
    this.redraw = redraw;
    /** @type {Step[]} */
    this.steps = unfolded(play.steps);
    this.shown = this.steps.length - 1;
  }

  /** Whether the board shows the game as it stands, and nothing is under way. */
  get isAtRest() {
    return !this.isBusy && this.play.status !== "bots";
  }

  /** @param {string} route @param {object} details */
  ask(route, details = {}) {
    return post(`games/${route}`, { path: this.play.path, version: this.play.version, ...details });
  }

  /** @param {Play} play */
  #accept(play) {
    const kept = this.steps.slice(0, play.first);
    this.play = play;
    this.steps = [...kept, ...unfolded(play.steps, kept.at(-1))];
    this.shown = Math.min(this.shown, this.steps.length - 1);
  }

  /** Send a move or an undo, if any, and show all that follows until it is your move. @param {string} [route] @param {object} [details] */
  async proceed(route, details) {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      if (route) this.#accept(await this.ask(route, details));
      if (route === "undo") this.shown = this.steps.length - 1;
      await this.#showTheRest();
    } catch (error) {
      // Another tab has moved, so this one catches up.
      if (error instanceof Refusal && error.status === CONFLICT) this.#accept(await this.ask("open"));
      this.shown = this.steps.length - 1;
      throw error;
    } finally {
      this.isBusy = false;
      this.pace.isSkipping = false;
      this.redraw();
    }
  }

  async #showTheRest() {
    while (!this.leaving.aborted) {
      if (this.shown === this.steps.length - 1) {
        if (this.play.status !== "bots") return;
        const waiting = setTimeout(this.redraw, LONG_THOUGHT);
        this.#accept(await this.ask("advance").finally(() => clearTimeout(waiting)));
        continue;
      }
      this.shown = this.pace.isInstant ? this.steps.length - 1 : this.shown + 1;
      const step = this.steps[this.shown];
      const isLast = this.shown === this.steps.length - 1 && this.play.status !== "bots";
      const isOwn = step.seat === this.play.seat;
      if (this.pace.isInstant || (isLast && (isOwn || step.kind === "round"))) continue;
      this.redraw();
      await this.pace.pause(isOwn ? (step.kind === "drawing" ? 0.2 : 0.5) : 1);
    }
  }
}

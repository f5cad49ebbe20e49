// How long each of the bots' steps stays on the board.

import { segments } from "./fields.js";

/** In milliseconds. @type {Record<string, number>} */
const PACES = { Slow: 2400, Steady: 1200, Quick: 450, Instant: 0 };

export class Pace {
  #name = localStorage.getItem("pace") ?? "Steady";
  #wake = () => {};
  isSkipping = false;

  get isInstant() {
    return this.isSkipping || !PACES[this.#name];
  }

  /** @param {number} share Of a whole pause. */
  pause(share) {
    return new Promise((wake) => {
      this.#wake = () => wake(undefined);
      setTimeout(wake, this.isInstant ? 0 : share * PACES[this.#name]);
    });
  }

  /** Until it is your move. */
  skip() {
    this.isSkipping = true;
    this.#wake();
  }

  /** @param {() => void} redraw */
  control(redraw) {
    return segments(
      "The bots' pace",
      Object.keys(PACES).map((name) => [name, name]),
      this.#name,
      (name) => {
        this.#name = name;
        localStorage.setItem("pace", name);
        redraw();
      },
    );
  }
}

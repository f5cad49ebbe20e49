// What has happened so far, the latest last.

import { button, html } from "./dom.js";
import { spirit } from "./tokens.js";

/** @import { Step } from "./types.js" */

export class Log {
  #list = html("ol");
  element = html("div", { class: "log", role: "region", "aria-label": "The log", tabindex: 0 }, this.#list);
  /** @type {Step[]} */
  #listed = [];

  /** @param {(step: number) => void} [goTo] Makes each entry a button. */
  constructor(goTo) {
    this.goTo = goTo;
  }

  /** Only the entries that differ are drawn again, because a long game has thousands. @param {Step[]} steps */
  draw(steps) {
    const differing = this.#listed.findIndex((step, at) => step !== steps[at]);
    const kept = differing < 0 ? this.#listed.length : differing;
    while (this.#list.children.length > kept) this.#list.lastChild?.remove();
    this.#list.append(...steps.slice(kept).map((step, at) => this.#entry(step, kept + at)));
    this.#listed = steps;
  }

  /** @param {Step} step @param {number} number */
  #entry(step, number) {
    const words = [
      step.seat && spirit(step.seat),
      html("span", {}, step.kind === "round" && html("b", {}, `Round ${step.round}. `), step.caption),
    ];
    return html(
      "li",
      { class: `of-${step.kind}` },
      this.goTo ? button(words, () => this.goTo?.(number), { tabindex: -1 }) : words,
    );
  }
}

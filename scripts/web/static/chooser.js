// Turns the legal moves that the server lists into lit pieces and buttons. A move may take several clicks.

import { button, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { keysOf, paneOf } from "../../../analysis/coaching/board/steps.js";
import { help, meaning } from "../../../analysis/coaching/board/tooltip.js";
import { capital, counted } from "../../../analysis/coaching/board/words.js";

/** @import { Children } from "../../../analysis/coaching/board/dom.js" */
/** @import { Mark, Offer } from "../../../analysis/coaching/board/types.js" */
/** @import { Choice, Decision, Play } from "./answers.js" */

/** @typedef {{play: (move: unknown) => unknown, extend: (begun: unknown) => Promise<{choices: Choice[], left: number} | undefined>, redraw: () => void}} Table */

const ACTIONS = ["attract", "extinguish", "plant", "move", "fragment"];
/** @type {Record<string, string>} */
const SHORTCUTS = {
  draw: "d",
  safe: "w",
  stop: "s",
  discard: "x",
  ignore: "i",
  attract: "a",
  extinguish: "e",
  plant: "p",
  move: "m",
  fragment: "f",
  pass: "n",
  decline: "n",
};
/** @type {Record<string, string>} */
const INSTRUCTIONS = {
  attract: "Pick a lit card from the market.",
  extinguish: "Pick a lit fire tile.",
  plant: "Pick a lit tree.",
  move: "Pick a lit rock.",
};

/** The keys of the cards or fire tiles that a choice takes. @param {Choice} choice */
const takenBy = (choice) => (choice.cards ? keysOf("card", choice.cards) : keysOf("fire", choice.fire ?? []));

export class Chooser {
  /** The kind of action that has been begun. @type {string | undefined} */
  #verb;
  /** @type {string | undefined} */
  #tree;
  /** The cards or tiles so far, and what may be added. @type {{choice: Choice, choices: Choice[], left: number} | undefined} */
  #picked;

  /** @param {Play} play @param {Decision} decision @param {Table} table */
  constructor(play, decision, table) {
    this.play = play;
    this.decision = decision;
    this.table = table;
  }

  get #choices() {
    if (this.#picked) return this.#picked.choices;
    return this.decision.choices.filter((choice) => !this.#verb || choice.verb === this.#verb);
  }

  get isBegun() {
    return this.#verb !== undefined;
  }

  /** @returns {string | undefined} */
  get pane() {
    if (this.decision.kind === "draw") return undefined;
    return paneOf(this.#verb ?? (this.decision.kind === "action" ? undefined : this.decision.choices[0].verb));
  }

  get prompt() {
    if (this.#picked)
      return `You have ${this.#picked.left} ${this.#verb === "attract" ? "sun" : "water"} left. Pick more, or finish.`;
    if (this.#tree) return `Pick a lit cell of your forest for ${this.#tree}.`;
    return INSTRUCTIONS[this.#verb ?? ""] ?? this.decision.prompt;
  }

  /** @returns {Mark[]} */
  get marks() {
    const keys = this.#picked ? takenBy(this.#picked.choice) : this.#tree ? [`tree:${this.#tree}`] : [];
    return keys.map((key, at) => ({ key, kind: "picked", label: keys.length > 1 ? String(at + 1) : "✓" }));
  }

  get offers() {
    /** @type {Map<string, Offer>} */
    const offers = new Map();
    /** @param {string} key @param {string} label @param {() => unknown} act */
    const offer = (key, label, act) => offers.has(key) || offers.set(key, { label, act });
    const seat = this.play.seat;
    for (const { key } of this.marks) offer(key, "Put it back", () => this.begin(this.#verb));
    for (const choice of this.#choices) {
      const { verb, label } = choice;
      const play = () => this.table.play(choice.move);
      if (verb === "draw") offer(`deck:${seat}`, label, play);
      if (verb === "fragment") offer("fragments", label, play);
      if (verb === "move") offer(`rock:${choice.to_rock}`, label, play);
      if (verb === "steal") offer(`tile:${choice.victim}:${choice.tile}`, label, play);
      if (verb === "plant") offer(`tree:${choice.tree}`, `Plant ${choice.tree}`, () => this.begin(verb, choice.tree));
      if (verb === "plant" && choice.tree === this.#tree) offer(`cell:${seat}:${choice.cell}`, label, play);
      if (verb === "attract" || verb === "extinguish")
        for (const key of this.#copiesOf(choice)) offer(key, label, () => this.#pick(choice));
    }
    return offers;
  }

  /** Of equal cards or tiles, any may be clicked. @param {Choice} choice */
  #copiesOf(choice) {
    const kind = takenBy(choice).at(-1)?.replace(/\d+$/, "");
    const most = Math.max(this.play.rules.circle_capacity, this.play.rules.market_width);
    return Array.from({ length: most }, (_, copy) => `${kind}${copy}`);
  }

  /** With no verb, it takes back what was begun. @param {string} [verb] @param {string} [tree] */
  begin(verb, tree) {
    this.#verb = verb;
    this.#tree = tree;
    this.#picked = undefined;
    this.table.redraw();
  }

  /** @param {Choice} choice */
  async #pick(choice) {
    const further = choice.more ? await this.table.extend(choice.more) : { choices: [], left: 0 };
    if (!further) return;
    if (!further.choices.length) return this.table.play(choice.move);
    this.#verb = choice.verb;
    this.#picked = { choice, ...further };
    this.table.redraw();
  }

  /** @param {string} verb @param {Children} face @param {(() => unknown) | undefined} act */
  #button(verb, face, act, kind = "") {
    const key = SHORTCUTS[verb];
    const about = help(
      `${capital(verb)}${key ? ` (key ${key.toUpperCase()})` : ""}`,
      meaning(this.play.rules, `do_${verb}`),
    );
    return button(face, () => act?.(), {
      class: kind,
      disabled: !act,
      "data-verb": verb,
      "data-key": `do:${verb}`,
      "aria-keyshortcuts": key,
      ...about,
    });
  }

  /** @param {string} verb @param {Children} face */
  #simple(verb, face, kind = "") {
    const choice = this.decision.choices.find((found) => found.verb === verb);
    return this.#button(verb, face, choice && (() => this.table.play(choice.move)), kind);
  }

  /** @param {string} verb */
  #has(verb) {
    return this.decision.choices.some((choice) => choice.verb === verb);
  }

  /** @param {string} verb */
  #action(verb) {
    const budget = this.decision.budgets[verb];
    const face = [span("price", icon(verb), verb !== "fragment" && html("b", {}, budget)), capital(verb)];
    return verb === "fragment"
      ? this.#simple(verb, face, "action")
      : this.#button(verb, face, this.#has(verb) ? () => this.begin(verb) : undefined, "action");
  }

  /** @returns {Children} */
  get buttons() {
    const { kind, choices } = this.decision;
    // These keep their places, so that a second click never lands on another move.
    if (kind === "draw") {
      return [
        this.#simple("discard", [icon("fragment"), "Discard"]),
        this.#has("ignore") && this.#simple("ignore", [icon("fragment"), "Ignore"]),
        this.#simple("safe", "Draw while safe"),
        this.#simple("draw", "Draw", "primary roomy"),
        this.#simple("stop", "Stop", "roomy"),
      ];
    }
    if (kind === "steal")
      return choices.map((choice) =>
        this.#button("steal", [icon(choice.tile ?? ""), `Steal ${choice.tile}`], () => this.table.play(choice.move)),
      );
    if (this.#verb)
      return [
        ...this.#endings(),
        button("Cancel", () => this.begin(), { "aria-keyshortcuts": "Escape", "data-key": "do:cancel" }),
      ];
    return [
      ...ACTIONS.filter((verb) => kind === "action" || this.#has(verb)).map((verb) => this.#action(verb)),
      ...["pass", "decline"].filter((verb) => this.#has(verb)).map((verb) => this.#simple(verb, capital(verb))),
    ];
  }

  /** The buttons that finish what was begun. Where laps are allowed, a rock alone does not say how far to move. */
  #endings() {
    const picked = this.#picked?.choice;
    if (picked) {
      const label = picked.cards
        ? `Take ${counted(picked.cards.length, "card")}`
        : `Put out ${counted(picked.fire?.length ?? 0, "tile")}`;
      return [
        button(label, () => this.table.play(picked.move), {
          class: "primary",
          "data-verb": "finish",
          "data-key": "do:finish",
          "aria-keyshortcuts": "t",
        }),
      ];
    }
    const moves = this.#choices.filter((choice) => choice.verb === "move");
    const laps = moves.filter((choice, at) => moves.findIndex((other) => other.to_rock === choice.to_rock) < at);
    return laps.map((choice) =>
      button(choice.rocks, () => this.table.play(choice.move), { "aria-label": choice.label, title: choice.label }),
    );
  }
}

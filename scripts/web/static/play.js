// Play: a game against the bots.

import { Board } from "../../../analysis/coaching/board/board.js";
import { all, button, closest, div, fill, html, isTyping, span } from "../../../analysis/coaching/board/dom.js";
import { glossaryButton, openGlossary } from "../../../analysis/coaching/board/glossary.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { Log } from "../../../analysis/coaching/board/log.js";
import { panel, stage, warningList } from "../../../analysis/coaching/board/stage.js";
import { firstPaneOf, marksOf, paneOf } from "../../../analysis/coaching/board/steps.js";
import { capital, percent } from "../../../analysis/coaching/board/words.js";
import { addressOf } from "./address.js";
import { post } from "./api.js";
import { Chooser } from "./chooser.js";
import { openDeck } from "./deck_dialog.js";
import { Sitting } from "./sitting.js";
import { turnList } from "./turn_list.js";

/** @import { Advice, Play, Screen } from "./answers.js" */

const HINTED_TURNS = 4;
const PLAY_KEYS = [
  ["D W S X", "Draw, draw while safe, stop, or discard with a fragment."],
  ["A E P M F", "Attract, extinguish, plant, move, or take a fragment."],
  ["← → Enter", "Go through the lit pieces, and pick one. Tab does so too."],
  ["T", "Take the cards or tiles that you have picked."],
  ["N", "Pass, or decline a bonus, where the rules allow it."],
  ["Escape", "Put back what you have picked, or skip the bots' turns."],
  ["U H C", "Undo, ask for a hint, or look at your cards."],
];

class PlayScreen {
  #board = new Board();
  #log = new Log();
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #controls = div("controls");
  #tools = div("tools");
  #hintPanel = html("section", { class: "panel hint" });
  #paceControl = div("pace");
  /** @type {Chooser | undefined} */
  #chooser;
  /** It has no advice while that is being worked out. @type {{version: string, advice?: Advice, chosen: number} | undefined} */
  #hint;

  /** @param {Play} play @param {AbortSignal} leaving */
  constructor(play, leaving) {
    this.sitting = new Sitting(play, leaving, () => this.#draw());
    this.element = stage(
      div("bar", this.#caption, this.#controls, this.#tools),
      this.#board.element,
      this.#hintPanel,
      div("warnings", warningList(play.warnings)),
      panel("history", "Log", this.#log.element),
      panel(
        "settings",
        "The bots' pace",
        this.#paceControl,
        html("p", { class: "muted" }, "Every move is saved. To go on in a terminal: ", html("code", {}, play.command)),
      ),
    );
    this.element.classList.add("playing");
    addEventListener("keydown", (event) => this.#onKey(event), { signal: leaving });
    this.sitting.proceed();
  }

  /** @param {string} route @param {object} [details] */
  #send(route, details) {
    this.element.ariaBusy = "true";
    return this.sitting.proceed(route, details);
  }

  /** @param {unknown} begun */
  async #extend(begun) {
    const chooser = this.#chooser;
    this.element.ariaBusy = "true";
    const further = await this.sitting.ask("choices", { begun });
    return chooser === this.#chooser ? further : undefined;
  }

  #chooserNow() {
    const { play, isAtRest } = this.sitting;
    if (!isAtRest || !play.decision) return undefined;
    if (this.#chooser?.play === play) return this.#chooser;
    return new Chooser(play, play.decision, {
      play: (move) => this.#send("move", { move }),
      extend: (begun) => this.#extend(begun),
      redraw: () => this.#draw(),
    });
  }

  #draw() {
    const { play, steps, shown, isAtRest, isBusy } = this.sitting;
    const step = steps[shown];
    const chooser = this.#chooserNow();
    this.#chooser = chooser;
    if (this.#hint?.version !== play.version) this.#hint = undefined;
    const hinted = chooser && this.#hint?.advice?.turns[this.#hint.chosen];
    const isOver = isAtRest && play.status === "over";
    this.#board.draw({
      rules: play.rules,
      names: play.strategies,
      you: play.seat,
      below: this.#hint ? "Hint" : "Log",
      ending: play.ending,
      board: step.board,
      before: chooser && step.seat !== play.seat && step.kind !== "round" ? undefined : steps[shown - 1]?.board,
      active: chooser ? play.seat : isOver ? step.board.winners[0] : step.seat,
      bustChance: chooser?.decision.bust_chance,
      offers: chooser?.offers,
      isChoosing: chooser && chooser.decision.kind !== "draw",
      marks: [...(hinted && !chooser.marks.length ? marksOf(hinted, "better") : []), ...(chooser?.marks ?? [])],
      pane: chooser ? (chooser.pane ?? (hinted && firstPaneOf(hinted))) : step.seat ? paneOf(step.did?.verb) : "circle",
    });
    const advised = hinted && !chooser.isBegun && `Hint: ${hinted.text} (${percent(hinted.win_rate)} to win).`;
    const words = isOver ? play.ending?.text.at(-1) : advised || chooser?.prompt || step.caption;
    fill(this.#caption, span("round", `Round ${step.round}`), html(chooser || isOver ? "b" : "span", {}, words));
    fill(this.#controls, chooser?.buttons ?? (isOver ? this.#farewell() : this.#waitingButton()));
    fill(this.#tools, this.#toolButtons());
    fill(
      this.#paceControl,
      this.sitting.pace.control(() => this.#draw()),
    );
    this.#drawHint();
    this.#log.draw(steps.slice(0, shown + 1));
    this.element.ariaBusy = String(isBusy);
    this.element.dataset.decision = isOver ? "over" : (chooser?.decision.kind ?? "");
  }

  #waitingButton() {
    if (!this.sitting.isBusy) return button("Go on", () => this.#send("advance"), { class: "primary" });
    return button([icon("on-turn"), "Skip to my move"], () => this.sitting.pace.skip(), {
      "aria-keyshortcuts": "Escape",
      "data-key": "skip",
    });
  }

  #farewell() {
    const review = html(
      "a",
      { class: "button primary", href: addressOf("review", { path: this.sitting.play.path }) },
      "Review this game",
    );
    return [review, html("a", { class: "button", href: "#/" }, "New game")];
  }

  #toolButtons() {
    const { play, isAtRest } = this.sitting;
    /** @param {string} picture @param {string} label @param {() => unknown} act @param {unknown} isOpen */
    const tool = (picture, label, act, isOpen) =>
      button([icon(picture), span("wide", label)], act, {
        "aria-label": label,
        "aria-keyshortcuts": label[0].toLowerCase(),
        "data-key": label,
        disabled: !isOpen,
      });
    return [
      tool("undo", "Undo", () => this.#send("undo"), isAtRest && play.can_undo),
      tool("hint", "Hint", () => this.#toggleHint(), this.#chooser),
      tool("discards", "Cards", () => openDeck(play), play.deck),
      glossaryButton(() => openGlossary(play.rules, PLAY_KEYS)),
    ];
  }

  async #toggleHint() {
    /** @type {{version: string, advice?: Advice, chosen: number}} */
    const hint = { version: this.sitting.play.version, chosen: 0 };
    this.#hint = this.#hint ? undefined : hint;
    this.#draw();
    if (!this.#hint) return;
    try {
      hint.advice = await this.sitting.ask("hint");
    } finally {
      if (this.#hint === hint && !hint.advice) this.#hint = undefined;
      if (this.#chooser) this.#draw();
    }
  }

  #drawHint() {
    const hint = this.#hint;
    this.#hintPanel.hidden = !hint || !this.#chooser;
    if (!hint) return;
    const title = html(
      "h2",
      {},
      "Hint",
      button(icon("close"), () => this.#toggleHint(), { class: "plain", "aria-label": "Close the hint" }),
    );
    if (!hint.advice) return fill(this.#hintPanel, title, div("thinking", span("spinner"), "Playing each turn out…"));
    const { move, text } = hint.advice.turns[hint.chosen];
    /** @param {number} place */
    const choose = (place) => {
      hint.chosen = place;
      this.#draw();
      this.#board.element.scrollIntoView({ block: "nearest" });
    };
    const take = button("Play this", () => this.#send("move", { move }), { class: "primary", title: capital(text) });
    fill(
      this.#hintPanel,
      title,
      turnList({ ...hint.advice, turns: hint.advice.turns.slice(0, HINTED_TURNS) }, hint.chosen, choose, take),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (isTyping(event) || event.ctrlKey || event.repeat) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const pressed = all(this.element, "[aria-keyshortcuts]:enabled").find((found) => found.ariaKeyShortcuts === key);
    if (key === "Enter" && closest(event, ".tree")) all(this.element, ".cell.lit")[0]?.focus();
    else if (key === "?") openGlossary(this.sitting.play.rules, PLAY_KEYS);
    else if (way) this.#focusLit(way);
    else if (pressed) pressed.click();
    else return;
    event.preventDefault();
    if (pressed?.matches(".action") && this.#chooser?.isBegun) this.#focusLit(1);
  }

  /** @param {number} way */
  #focusLit(way) {
    const lit = all(this.#board.element, ".lit").filter((piece) => piece.offsetParent);
    const at = lit.findIndex((piece) => piece.matches(":focus"));
    lit.at(at < 0 ? Math.min(way, 0) : (at + way) % lit.length)?.focus();
  }
}

/** @type {Screen} */
export async function playScreen(address, leaving) {
  return new PlayScreen(await post("games/open", { path: address.get("path") }), leaving).element;
}

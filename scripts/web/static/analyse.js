// Analyse: a position from a real table, and advice on it.

import { Board } from "../../../analysis/coaching/board/board.js";
import { button, classes, div, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { glossaryButton, openGlossary } from "../../../analysis/coaching/board/glossary.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { panel, stage } from "../../../analysis/coaching/board/stage.js";
import { firstPaneOf, marksOf, unfolded } from "../../../analysis/coaching/board/steps.js";
import { capital, percent } from "../../../analysis/coaching/board/words.js";
import { addressOf, goTo } from "./address.js";
import { get, post } from "./api.js";
import { Draft, emptyPosition } from "./draft.js";
import { positionClicks } from "./position_clicks.js";
import { openPositionDialog, savePositionDialog } from "./position_files.js";
import { positionForm } from "./position_form.js";
import { progress } from "./progress.js";
import { turnList } from "./turn_list.js";

/** @import { Scene } from "../../../analysis/coaching/board/types.js" */
/** @import { Advice, Checked, Home, Screen } from "./answers.js" */

const USUAL_PLAYERS = 3;
const INSTRUCTIONS = "Click a cell, a rock, a deck or a gap in the market to fill it.";
const ANALYSE_KEYS = [
  ["Enter", "Add the card whose name is being completed."],
  ["↑ ↓", "Choose among the names."],
  ["Backspace", "Take the last card out again."],
];

class AnalyseScreen {
  #board = new Board((seat) => this.#turnTo(seat));
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #controls = div("controls");
  #side = div("panels");
  /** @type {{work: ReturnType<typeof progress>, advice?: Advice, chosen: number, isPlayedOut: boolean} | undefined} */
  #asked;

  /** @param {Checked} checked @param {Home} home @param {AbortSignal} leaving */
  constructor(checked, home, leaving) {
    this.home = home;
    this.leaving = leaving;
    this.draft = new Draft(checked, (isChecked) => this.#draw(isChecked));
    const tools = div(
      "tools",
      button([icon("open"), span("wide", "Open")], openPositionDialog, { "aria-label": "Open" }),
      button([icon("save"), span("wide", "Save")], () => savePositionDialog(this.draft), { "aria-label": "Save" }),
      glossaryButton(() => openGlossary(this.draft.checked.rules, ANALYSE_KEYS)),
    );
    this.element = stage(div("bar", this.#caption, this.#controls, tools), this.#board.element, this.#side);
    this.element.classList.add("playing", "analysing");
    this.#draw();
  }

  /** @param {number} seat */
  #turnTo(seat) {
    if (this.#asked || seat === this.draft.seat) return;
    this.draft.seat = Math.min(seat, this.draft.position.seats.length);
    this.#draw();
  }

  /** @returns {Partial<Scene>} */
  #scene() {
    const turn = this.#asked?.advice?.turns[this.#asked.chosen];
    if (!this.#asked) return { active: this.draft.seat, offers: positionClicks(this.draft) };
    if (!turn) return { active: this.draft.board.turn };
    const steps = unfolded(turn.steps);
    const shared = {
      active: steps[0].board.turn,
      pane: firstPaneOf(turn),
      bustChance: this.#asked.advice?.bust_chance,
    };
    if (this.#asked.isPlayedOut) return { ...shared, board: steps[steps.length - 1].board, before: steps[0].board };
    return { ...shared, board: steps[0].board, marks: marksOf(turn, "better") };
  }

  #draw(isChecked = true) {
    const { board, fault, checked, lacksLine, position } = this.draft;
    const isUnready = !!fault || lacksLine;
    const nextStep = lacksLine
      ? `${INSTRUCTIONS} Advice needs the line of seat ${position.turn}.`
      : `${INSTRUCTIONS} Click a card or a flame to remove it.`;
    const names = board.seats.map(({ seat }) => `Seat ${seat}`);
    this.#board.draw({ rules: checked.rules, board, names, below: this.#asked ? "Advice" : "Form", ...this.#scene() });
    const turn = this.#asked?.advice?.turns[this.#asked.chosen];
    const words = turn
      ? html("b", {}, `${capital(turn.text)}: ${percent(turn.win_rate)} to win.`)
      : this.#asked
        ? "Playing each turn out…"
        : fault || nextStep;
    fill(this.#caption, span(classes(fault && "fault"), words));
    fill(
      this.#controls,
      this.#asked
        ? button("Change the position", () => this.#backToSetUp())
        : button("Clear", () => this.#clear(), { "data-key": "clear" }),
      button("Play from here", () => this.#playOn(), { disabled: isUnready }),
      !this.#asked &&
        button([icon("hint"), "Get advice"], () => this.#advise(), { class: "primary", disabled: isUnready }),
    );
    this.element.ariaBusy = String(!isChecked);
    // An answer must not take away a name that is half typed.
    const typing = document.activeElement;
    if (isChecked && typing instanceof HTMLInputElement && typing.value && this.#side.contains(typing)) return;
    fill(this.#side, this.#asked ? this.#advicePanel() : positionForm(this.draft, this.home), this.#assumptions());
  }

  #assumptions() {
    const { assumed } = this.draft.checked;
    return (
      assumed.length > 0 &&
      panel(
        "assumed",
        "What is assumed",
        html(
          "ul",
          {},
          assumed.map((sentence) => html("li", {}, sentence.replaceAll("`", ""))),
        ),
      )
    );
  }

  #advicePanel() {
    const asked = this.#asked;
    if (!asked?.advice) return panel("advice", "Advice", asked?.work.element);
    /** @param {number} chosen @param {boolean} isPlayedOut */
    const show = (chosen, isPlayedOut) => {
      Object.assign(asked, { chosen, isPlayedOut });
      this.#draw();
      this.#board.element.scrollIntoView({ block: "nearest" });
    };
    const canBePlayedOut = asked.advice.turns[asked.chosen].steps.length > 1;
    const toggle =
      canBePlayedOut &&
      button("Show the board after it", () => show(asked.chosen, !asked.isPlayedOut), {
        "aria-pressed": String(asked.isPlayedOut),
        "data-key": "after",
      });
    return panel(
      "advice",
      `Advice for seat ${this.draft.board.turn}`,
      turnList(asked.advice, asked.chosen, (place) => show(place, false), toggle),
    );
  }

  async #advise() {
    const work = progress(await post("positions/advise", this.draft.request), this.leaving);
    const asked = { work, advice: undefined, chosen: 0, isPlayedOut: false };
    this.#asked = asked;
    this.#draw();
    try {
      asked.advice = await work.result;
    } finally {
      if (this.#asked === asked && !asked.advice) this.#asked = undefined;
      this.#draw();
    }
  }

  #backToSetUp() {
    if (!this.#asked?.advice) this.#asked?.work.cancel();
    this.#asked = undefined;
    this.#draw();
  }

  #clear() {
    if (!confirm("Clear the whole table?")) return;
    this.draft.position = emptyPosition(this.draft.position.seats.length);
    this.draft.edit({});
  }

  async #playOn() {
    goTo("play", { path: (await post("positions/play", this.draft.request)).path });
  }
}

/** @type {Screen} */
export async function analyseScreen(address, leaving) {
  const path = address.get("path");
  const [home, checked] = await Promise.all([
    get("home"),
    path ? post("positions/open", { path }) : post("positions/check", { position: { players: USUAL_PLAYERS } }),
  ]);
  const screen = new AnalyseScreen(checked, home, leaving);
  const kept = JSON.parse(sessionStorage.getItem("draft") ?? "null");
  if (path) {
    // From here on it is the draft, so that a reload keeps any change to it.
    sessionStorage.setItem("draft", JSON.stringify(screen.draft.request));
    if (!leaving.aborted) history.replaceState(null, "", addressOf("analyse"));
  } else await screen.draft.edit(kept?.position ?? emptyPosition(USUAL_PLAYERS), kept?.rules ?? {});
  return screen.element;
}

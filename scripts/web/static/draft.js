// A position while it is being set up. The server checks each version, and works out what follows from it.

import { messageOf, post } from "./api.js";

/** @import { Seat, State } from "../../../analysis/coaching/board/types.js" */
/** @import { Checked, Position, RulesChoice } from "./answers.js" */

// These follow from the rest. Left in an opened position, they would contradict the first change to it.
const WORKED_OUT = ["scores", "totals", "loneliness", "rock_bonus"];

/** @param {number} players @returns {Position} */
export const emptyPosition = (players) => ({
  turn: 1,
  phase: "actions",
  seats: Array.from({ length: players }, () => ({})),
});

/** @param {Position} position @param {RulesChoice} rules @returns {Promise<Checked | string>} */
const check = (position, rules) => post("positions/check", { position, rules }).catch(messageOf);

export class Draft {
  /** Why the position as it stands is refused, if it is. */
  fault = "";
  /** The seat that is being set up. */
  seat = 1;
  #edits = 0;

  /** @param {Checked} checked @param {(isChecked: boolean) => void} redraw */
  constructor(checked, redraw) {
    this.checked = checked;
    /** @type {Position} */
    this.position = { turn: checked.board.turn, phase: checked.board.phase, ...checked.position };
    this.choice = checked.choice;
    this.redraw = redraw;
  }

  get request() {
    return { position: this.position, rules: this.choice };
  }

  /** Every position passes through this state while it is set up, so it is told as a step to take. */
  get lacksLine() {
    return this.position.phase === "actions" && !this.position.seats[this.position.turn - 1].line;
  }

  /** @param {Record<string, unknown>} changes @param {RulesChoice} choice */
  async edit(changes, choice = this.choice) {
    /** @type {Position} */
    const position = structuredClone({ ...this.position, ...changes });
    for (const key of WORKED_OUT) for (const seat of position.seats) delete seat[key];
    if (!changes.attracted && "market" in changes) delete position.attracted;
    if (!changes.fire_stock && "circle" in changes) delete position.fire_stock;
    const isOtherGame = choice !== this.choice || position.seats.length !== this.checked.rules.players;
    this.position = position;
    this.choice = choice;
    this.seat = Math.min(this.seat, position.seats.length);
    sessionStorage.setItem("draft", JSON.stringify(this.request));
    const edit = ++this.#edits;
    this.redraw(false);
    const undrawn = {
      phase: "drawing",
      taken: undefined,
      seats: position.seats.map((seat) => ({ ...seat, line: undefined })),
    };
    const answer = await check({ ...position, ...(this.lacksLine && undrawn) }, choice);
    const drawable =
      typeof answer === "string" && isOtherGame
        ? await check({ seats: position.seats.map(() => ({})) }, choice)
        : answer;
    if (edit !== this.#edits) return;
    this.fault = typeof answer === "string" ? answer.replace("This position: ", "") : "";
    if (typeof drawable !== "string") this.checked = drawable;
    this.redraw(true);
  }

  /** @param {number} seat @param {Record<string, unknown>} changes A list that is emptied becomes unknown. */
  editSeat(seat, changes) {
    const typed = { ...this.position.seats[seat - 1] };
    for (const [key, value] of Object.entries(changes))
      typed[key] = Array.isArray(value) && !value.length ? undefined : value;
    // A file may give the piles' sizes, which other cards would contradict.
    if (Object.values(changes).some(Array.isArray)) for (const key of ["deck", "discard"]) delete typed[key];
    this.seat = seat;
    return this.edit({ seats: this.position.seats.with(seat - 1, typed) });
  }

  /** The last board that made sense, with all that has been put on it since. @returns {State} */
  get board() {
    const { board, rules } = this.checked;
    const known = (/** @type {string[]} */ names = []) =>
      names.filter((name) => rules.animals.some((animal) => animal.name === name));
    const seats = board.seats.map((seat, who) => {
      const typed = this.position.seats[who] ?? {};
      const start = Object.entries(seat.forest).filter(([, tree]) => tree === "start");
      const drawn = known(typed.line).map((card, at) => ({
        card,
        fate: typed.ignored?.includes(at + 1) ? "ignored" : "kept",
      }));
      /** @type {Seat} */
      const shown = {
        ...seat,
        drawn,
        hidden: false,
        forest: { ...Object.fromEntries(start), ...typed.forest },
        tiles: { ...seat.tiles, ...typed.tiles },
      };
      for (const key of /** @type {const} */ (["rock", "fire", "fragments", "varans"]))
        shown[key] = typed[key] ?? seat[key];
      return shown;
    });
    return { ...board, seats, market: known(this.position.market), circle: this.position.circle ?? board.circle };
  }
}

// Reading the steps of a game, and finding on the board the pieces that they touch.

import { without } from "./words.js";

/** @import { Deed, Mark, Seat, Step, Turn } from "./types.js" */

/**
 * Steps are sent with only what they change. These hold whole boards.
 * @param {Step[]} steps
 * @param {Step} [earlier] The unfolded step before the first.
 */
export function unfolded(steps, earlier) {
  let before = earlier?.board;
  return steps.map((step) => {
    const seats = step.seats.map((seat, who) => /** @type {Seat} */ ({ ...before?.seats[who], ...seat }));
    const board = { ...before, ...step.board, seats };
    const shelf = before?.shelf ?? [];
    before = { ...board, shelf: without(board.market, shelf).length ? board.market : shelf };
    return { ...step, board: before };
  });
}

/** Equal pieces are told apart by counting them. @param {string} kind @param {(string | number)[]} pieces */
export const keysOf = (kind, pieces) =>
  pieces.map((piece, at) => `${kind}:${piece}:${pieces.slice(0, at).filter((other) => other === piece).length}`);

/** @type {Record<string, string>} */
const PANES = { attract: "market", extinguish: "circle", move: "circle", steal: "circle", plant: "trees" };

/** The part of the table where a kind of action takes place. @param {string | undefined} verb */
export const paneOf = (verb) => PANES[verb ?? ""];

/** @param {Step} step @param {Deed} did */
function touched(step, did) {
  const seat = step.seat ?? 1;
  if (did.verb === "attract") return keysOf("card", did.cards ?? []);
  if (did.verb === "extinguish") return keysOf("fire", did.fire ?? []);
  if (did.verb === "plant") return [`tree:${did.tree}`, `cell:${seat}:${did.cell}`];
  if (did.verb === "move") return [`rock:${step.board.seats[seat - 1].rock}`];
  if (did.verb === "steal") return [`tile:${did.victim}:${did.tile}`];
  return did.verb === "fragment" && !did.bonus ? ["fragments"] : [];
}

/**
 * A whole turn, as badges on the board before it. Those of a better turn are numbered in order.
 * @param {Turn} turn
 * @param {"better" | "played"} kind
 * @returns {Mark[]}
 */
export function marksOf(turn, kind) {
  const [start, ...steps] = unfolded(turn.steps);
  const own = steps.filter((step) => step.did && step.seat === start.board.turn && touched(step, step.did).length);
  return own.flatMap((step, at) => {
    const did = /** @type {Deed} */ (step.did);
    const label = kind === "played" ? "✗" : own.length > 1 ? String(at + 1) : "✓";
    return touched(step, did).map((key) => ({ key, kind, label, tree: did.tree }));
  });
}

/** @param {Turn} turn */
export const firstPaneOf = (turn) => turn.steps.map((step) => paneOf(step.did?.verb)).find(Boolean);

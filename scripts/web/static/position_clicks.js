// Setting up a position by clicking on the board.

import { keysOf } from "../../../analysis/coaching/board/steps.js";
import { range } from "../../../analysis/coaching/board/words.js";
import { pickCards, pickTree } from "./pickers.js";

/** @import { Offer } from "../../../analysis/coaching/board/types.js" */
/** @import { Draft } from "./draft.js" */

/** @param {Draft} draft */
export function positionClicks(draft) {
  const { board, position } = draft;
  const { rules } = draft.checked;
  /** @type {Map<string, Offer>} */
  const offers = new Map();
  /** @param {string} key @param {string} label @param {() => unknown} act */
  const offer = (key, label, act) => offers.set(key, { label, act, isQuiet: true });
  /** @param {string[]} market */
  const setMarket = (market) => draft.edit({ market: market.length ? market : undefined });

  for (const rock of rules.rocks.keys())
    offer(`rock:${rock}`, `Put seat ${draft.seat} on rock ${rock}`, () => draft.editSeat(draft.seat, { rock }));
  for (const [at, key] of keysOf("fire", board.circle).entries())
    offer(key, "Remove this fire tile", () => draft.edit({ circle: board.circle.toSpliced(at, 1) }));
  for (const [at, key] of keysOf("card", board.market).entries())
    offer(key, `Remove ${board.market[at]}`, () => setMarket(board.market.toSpliced(at, 1)));
  for (const level of board.stacks.map((_, row) => String(row + 1))) {
    const animals = rules.animals.filter((animal) => animal.level === level);
    const pick = () => pickCards(`The market's cards of level ${level}`, rules, animals, board.market, setMarket);
    for (const gap of range(rules.market_width)) offer(`gap:${level}:${gap}`, `Add cards of level ${level}`, pick);
  }
  for (const { seat, forest, drawn } of board.seats.slice(0, position.seats.length)) {
    const line = drawn.map(({ card }) => card);
    /** @param {string[]} names */
    const setLine = (names) => draft.editSeat(seat, { line: names, ignored: [] });
    const unsold = rules.animals.filter(
      ({ name, copies }) => copies > board.market.filter((other) => other === name).length,
    );
    offer(`deck:${seat}`, `Pick the line of seat ${seat}`, () =>
      pickCards(`The line of seat ${seat}, in the order drawn`, rules, unsold, line, setLine),
    );
    for (const [at, name] of line.entries())
      offer(`drawn:${seat}:${at}`, `Remove ${name}`, () => setLine(line.toSpliced(at, 1)));
    for (const { cell } of rules.cells.filter((found) => forest[found.cell] !== "start")) {
      /** @param {string} [tree] */
      const plant = (tree) => {
        const { [cell]: _, ...others } = position.seats[seat - 1].forest ?? {};
        draft.editSeat(seat, { forest: tree ? { ...others, [cell]: tree } : others });
      };
      offer(`cell:${seat}:${cell}`, `Cell ${cell} of seat ${seat}`, () =>
        pickTree(`The tree on ${cell} of seat ${seat}`, rules, board, plant),
      );
    }
  }
  return offers;
}

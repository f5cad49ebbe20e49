// One seat's forest, with what its corners, rows and columns give.

import { classes, div, html, span } from "./dom.js";
import { amount, amounts } from "./tokens.js";
import { help } from "./tooltip.js";
import { plantedTree } from "./tree.js";

/** @import { Rules, Scene, Seat } from "./types.js" */

/** It sits on the forest's edge, at the top of a column or the end of a row. @param {Rules["lines"][0]} line @param {Seat} seat */
function lineReward(line, seat) {
  const row = "123".indexOf(line.line);
  const place =
    row < 0
      ? { left: `${20 * "abcde".indexOf(line.line) + 10}%`, top: "-0.1rem" }
      : { left: "calc(100% + 0.55rem)", top: `${(100 * row + 50) / 3}%` };
  const isFilled = line.cells.every((cell) => cell in seat.forest);
  const about = help(`${row < 0 ? "Column" : "Row"} ${line.line}`, line.text);
  return html("span", { class: classes("reward", isFilled && "filled"), style: place, ...about }, amounts(line.yields));
}

/** @param {Scene} scene @param {Seat} seat */
export function forest({ rules, before, marks = [] }, seat) {
  const earlier = before?.seats[seat.seat - 1].forest;
  const cells = rules.cells.map(({ cell, bonus, amount: extra, text }) => {
    const key = `cell:${seat.seat}:${cell}`;
    const tree = seat.forest[cell];
    if (tree)
      return html(
        "div",
        { class: classes("cell", earlier && !earlier[cell] && "changed"), "data-key": key },
        plantedTree(rules, tree),
      );
    const planned = marks.findLast((mark) => mark.key === key)?.tree;
    return html(
      "div",
      { class: "cell empty", "data-key": key, ...(bonus && help(`Cell ${cell}`, text)) },
      planned
        ? plantedTree(rules, planned)
        : [span("coordinate", cell), bonus && amount(bonus, extra ? `+${extra}` : "")],
    );
  });
  return div(
    "forest",
    cells,
    rules.lines.map((line) => lineReward(line, seat)),
  );
}

// Picking cards and trees from a spread of all that there are.

import { card } from "../../../analysis/coaching/board/card.js";
import { openDialog } from "../../../analysis/coaching/board/dialog.js";
import { button, classes, div, fill, span } from "../../../analysis/coaching/board/dom.js";
import { stockedTree } from "../../../analysis/coaching/board/tree.js";

/** @import { Animal, Rules, State } from "../../../analysis/coaching/board/types.js" */

/**
 * A click adds a card, or takes it out again once every copy is in.
 * @param {string} title
 * @param {Rules} rules
 * @param {Animal[]} animals
 * @param {string[]} names
 * @param {(names: string[]) => void} change
 */
export function pickCards(title, rules, animals, names, change) {
  const spread = div("spread");
  /** @param {string[]} picked */
  function draw(picked) {
    const faces = animals.map(({ name, copies }) => {
      const count = picked.filter((other) => other === name).length;
      const toggle = () => {
        const next = count < copies ? [...picked, name] : picked.filter((other) => other !== name);
        change(next);
        draw(next);
      };
      const mark = count > 0 && span("mark", count > 1 ? `×${count}` : "✓");
      return button([card(rules, name, { class: classes(mark && "is-picked") }), mark], toggle, {
        class: "bare",
        "aria-label": name,
        "aria-pressed": String(count > 0),
        "data-key": name,
      });
    });
    fill(spread, faces);
  }
  draw(names);
  const dialog = openDialog(
    title,
    spread,
    div(
      "buttons stuck",
      button("Done", () => dialog.close(), { class: "primary" }),
    ),
  );
}

/** @param {string} title @param {Rules} rules @param {State} board @param {(name?: string) => void} choose With no name, the cell is cleared. */
export function pickTree(title, rules, board, choose) {
  /** @param {string} [name] */
  const pick = (name) => {
    dialog.close();
    choose(name);
  };
  const trees = rules.trees.map((tree) =>
    button(stockedTree(tree, board.tree_stock[tree.name] ?? tree.stock, false), () => pick(tree.name), {
      class: "bare",
      "aria-label": tree.name,
    }),
  );
  const dialog = openDialog(
    title,
    div("spread", trees),
    div(
      "buttons",
      button("No tree", () => pick()),
    ),
  );
  dialog.classList.add("small");
}

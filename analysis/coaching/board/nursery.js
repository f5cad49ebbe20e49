// The trees that are left to plant.

import { classes, html } from "./dom.js";
import { stockedTree } from "./tree.js";

/** @import { Scene } from "./types.js" */

/** @param {Scene} scene */
export function nursery({ rules, board, before, you }) {
  const owned = you ? Object.values(board.seats[you - 1].forest) : [];
  const trees = rules.trees.map((tree) => {
    const stock = board.tree_stock[tree.name];
    const change = classes(before && before.tree_stock[tree.name] !== stock && "changed");
    return stockedTree(tree, stock, owned.includes(tree.name), { "data-key": `tree:${tree.name}`, class: change });
  });
  const rows = trees.length > 21 ? 4 : 3;
  const style = { "--columns": Math.ceil(trees.length / rows), "--rows": rows };
  return html(
    "section",
    { class: "nursery pane", "data-pane": "trees", "aria-label": "The trees in stock", style },
    trees,
  );
}

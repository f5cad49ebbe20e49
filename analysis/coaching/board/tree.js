// A tree tile, in the stock or in a forest.

import { powers, powersHelp } from "./card.js";
import { classes, div, html, span } from "./dom.js";
import { icon } from "./icons.js";
import { disc, drawing, oval, shape, stamped, stroked } from "./shapes.js";
import { amount, amounts } from "./tokens.js";
import { help } from "./tooltip.js";
import { yieldsOf, yieldsText } from "./words.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Rules, Tree } from "./types.js" */

/** A crown for each element that a tree may yield. @type {Record<string, () => SVGElement[]>} */
const CROWNS = {
  sun: () => [disc(0, -5, 12.5, "#d99a1c"), disc(-2, -7, 9, "#f2c245")],
  water: () => [
    shape("M-14 9C-17-22 17-22 14 9L10 4 7 10 4 2H-4L-7 10-10 4Z", "#3d94b8"),
    stroked("M-8-6-9 2M0-11V-3M8-6 9 2", "#a5dcef", 1.5),
  ],
  plant: () => [shape("M0-19 9-7H5L14 7H-14L-5-7H-9Z", "#2f8a45"), shape("M0-19V7H-14L-5-7H-9Z", "#4aa858")],
  wind: () => [shape("M5-19C12-8 11 8 0 8S-11-9 5-19Z", "#8b7bd0"), stroked("M2-10Q-4-4-3 2", "#d3cbf5", 1.5)],
  flower: () => [
    disc(-7, -1, 7.5, "#dd6ba3"),
    disc(7, -1, 7.5, "#dd6ba3"),
    disc(0, -9, 8.5, "#f09ac4"),
    disc(-3, -10, 1.5, "#fff"),
    disc(7, -2, 1.5, "#fff"),
    disc(-8, 0, 1.5, "#fff"),
  ],
  other: () => [disc(-7, -1, 8, "#23704a"), disc(7, -1, 8, "#23704a"), disc(0, -9, 9, "#35925f")],
};

/** @param {string} element */
function treeArt(element = "other") {
  const trunk = () => [oval(0, 16, 11, 2.5, "#0002"), shape("M-2 0H2Q2 13 5 16H-5Q-2 13-2 0Z", "#7a4f28")];
  return stamped(`tree ${element}`, () => drawing("tree-art", 20, [...trunk(), ...CROWNS[element]()]));
}

/** @param {Tree} tree */
const treeHelp = (tree) =>
  help(
    `The tree ${tree.name}`,
    `It costs ${tree.cost} plant, and gives ${yieldsText(tree.yields)} in every round.`,
    ...powersHelp(tree),
  );

/** @param {Tree} tree @param {number} stock @param {boolean} isOwned @param {Attributes} attributes */
export function stockedTree(tree, stock, isOwned, attributes = {}) {
  const about = treeHelp(tree);
  about["data-help"] += ` The stock holds ${stock}.${isOwned ? " The tick says that you have this kind already." : ""}`;
  return html(
    "div",
    {
      role: "img",
      "aria-label": `${tree.name}, ${stock} left`,
      ...about,
      ...attributes,
      class: classes("tree", !stock && "sold-out", tree.ability && "able", attributes.class),
    },
    treeArt(yieldsOf(tree.yields)[0]?.[0]),
    html("div", { class: "yields", style: { "--rows": yieldsOf(tree.yields).length || 1 } }, amounts(tree.yields)),
    amount("plant", tree.cost, { class: "cost" }),
    powers(tree),
    div("name", span("", isOwned && icon("tick"), tree.name), html("b", {}, `×${stock}`)),
  );
}

/** @param {Rules} rules @param {string} name */
export function plantedTree(rules, name) {
  const tree = rules.trees.find((kind) => kind.name === name);
  if (!tree)
    return html(
      "div",
      { class: "planted start", ...help("The starting tree", "It counts as one kind of tree.") },
      treeArt(),
    );
  return html(
    "div",
    { class: "planted", role: "img", "aria-label": name, ...treeHelp(tree) },
    treeArt(yieldsOf(tree.yields)[0]?.[0]),
    span("price", tree.cost),
    div("gives", amounts(tree.yields), (tree.ability || tree.tags.length > 0) && icon("ability")),
  );
}

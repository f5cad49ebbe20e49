// An animal card.

import { classes, div, html, span } from "./dom.js";
import { icon } from "./icons.js";
import { portrait } from "./portraits.js";
import { amount, amounts } from "./tokens.js";
import { help, meaning } from "./tooltip.js";
import { abilityText, capital, yieldsText } from "./words.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Animal, Piece, Rules } from "./types.js" */

/** @param {Rules} rules @param {string} name */
export const animalOf = (rules, name) => /** @type {Animal} */ (rules.animals.find((animal) => animal.name === name));

/** @param {Animal} animal */
export const isSold = (animal) => !["starter", "varan"].includes(animal.level);

/** A card's or a tree's tags and ability, as they are printed on it. @param {Piece} piece */
export function powers(piece) {
  const tags = piece.tags.length > 0 && span("tags", piece.tags.join(", "));
  return (tags || piece.ability) && div("powers", tags, piece.ability && span("ability", abilityText(piece.ability)));
}

/** @param {Piece} piece */
export const powersHelp = (piece) => [piece.ability_text, piece.tags.length > 0 && `Tags: ${piece.tags.join(", ")}.`];

/** @param {Rules} rules @param {string} name @param {Attributes} attributes */
export function card(rules, name, attributes = {}) {
  const animal = animalOf(rules, name);
  const about = help(
    capital(name),
    isSold(animal) && `It costs ${animal.cost} sun.`,
    animal.level === "varan" ? meaning(rules, "varan") : `It gives ${yieldsText(animal.yields)}.`,
    ...powersHelp(animal),
    animal.level !== "varan" && animal.symbol && `It is ${animal.symbol}. ${meaning(rules, animal.symbol)}`,
  );
  const kind = classes("card", `level-${animal.level}`, animal.symbol, animal.ability && "able", attributes.class);
  return html(
    "div",
    {
      role: "img",
      "aria-label": `${name}: ${yieldsText(animal.yields)} ${animal.symbol}`,
      ...about,
      ...attributes,
      class: kind,
    },
    div("scenery", portrait(name)),
    html(
      "div",
      { class: "yields", style: { "--rows": Object.keys(animal.yields).length + Number(!!animal.symbol) } },
      animal.symbol && span("symbol", icon(animal.symbol)),
      amounts(animal.yields),
    ),
    isSold(animal) && amount("sun", animal.cost, { class: "cost" }),
    powers(animal),
    div(classes("name", name.length > 9 && "long"), name),
  );
}

/** @param {Attributes} attributes @param {number | string} label */
export const cardBack = (attributes, label) =>
  html("div", { ...attributes, class: classes("card-back", attributes.class) }, icon("sacred"), html("b", {}, label));

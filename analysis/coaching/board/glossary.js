// What every symbol and action means, in the words of the rules in force.

import { openDialog } from "./dialog.js";
import { button, div, html, span } from "./dom.js";
import { icon } from "./icons.js";
import { fireTile, spirit, victoryTile } from "./tokens.js";

/** @import { Rules } from "./types.js" */

/** @type {Record<string, string>} */
const TERM_ICONS = {
  loneliness: "solitary",
  bust: "solitary",
  sacred_tree: "sacred",
  circle: "fire",
  market: "sun",
  bonus: "ability",
  round: "on-round",
  discard: "fragment",
  ignore: "fragment",
  draw: "discards",
  safe: "discards",
  stop: "tick",
  pass: "close",
  decline: "close",
};

/** @param {string} term */
function pictureOf(term) {
  const name = term.replace(/^(do|goal)_/, "");
  if (name === "fire_tile") return fireTile(2);
  if (name === "victory_tile" || name === "steal") return victoryTile("trees", 1);
  return name === "rock" ? spirit(1) : icon(TERM_ICONS[name] ?? name);
}

/** @param {Rules} rules @param {string[][]} keys Each key, and what it does. */
export function openGlossary(rules, keys) {
  const terms = Object.keys(rules.glossary);
  /** @param {string} title @param {(term: string) => boolean} belongs */
  const group = (title, belongs) => [
    html("h3", {}, title),
    div(
      "terms",
      terms
        .filter(belongs)
        .map((term) =>
          div(
            "term",
            span("picture", pictureOf(term)),
            html("p", {}, html("b", {}, rules.glossary[term].title), rules.glossary[term].text),
          ),
        ),
    ),
  ];
  openDialog(
    "What everything means",
    html(
      "p",
      { class: "muted" },
      `This game is played under ${rules.summary}. Point at any piece, or tap it, to read about that piece.`,
    ),
    group("Three ways to win", (term) => term.startsWith("goal_")),
    group("Symbols and pieces", (term) => !/^(do|goal)_/.test(term)),
    group("What you can do", (term) => term.startsWith("do_")),
    html("h3", {}, "Keys"),
    div(
      "terms",
      keys.map(([key, does]) => html("p", {}, html("kbd", {}, key), " ", does)),
    ),
  );
}

/** @param {() => unknown} open */
export const glossaryButton = (open) =>
  button([icon("help"), span("wide", "Symbols")], open, {
    "aria-label": "What everything means",
    "data-key": "glossary",
  });

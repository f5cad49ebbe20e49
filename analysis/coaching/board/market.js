// The market: a row of cards for each level. A card that has just been taken stays for one step, faded.

import { animalOf, card, cardBack } from "./card.js";
import { classes, div, html } from "./dom.js";
import { keysOf } from "./steps.js";
import { spirit } from "./tokens.js";
import { help, meaning } from "./tooltip.js";
import { counted, range, without } from "./words.js";

/** @import { Scene } from "./types.js" */

/**
 * The pieces to draw, each with its key, and with whether it has just come or gone.
 * @template {string | number} T
 * @param {string} kind
 * @param {T[]} now
 * @param {T[]} before
 * @param {T[]} shown
 */
export function comingsAndGoings(kind, now, before = now, shown = without(now, before).length ? now : before) {
  const present = keysOf(kind, now);
  const earlier = keysOf(kind, before);
  return keysOf(kind, shown).map((key, at) => ({
    piece: shown[at],
    key,
    change: present.includes(key) ? !earlier.includes(key) && "changed" : earlier.includes(key) ? "gone" : "vacant",
  }));
}

/** @param {Scene} scene */
export function market({ rules, board, before, active }) {
  const cards = comingsAndGoings("card", board.market, before?.market, board.shelf);
  const rows = board.stacks.map((left, row) => {
    const level = String(row + 1);
    const own = cards.filter(({ piece }) => animalOf(rules, piece).level === level);
    const about = help(`Level ${level}`, `Its stack holds ${counted(left, "more card")}.`, meaning(rules, "market"));
    return div(
      "market-row",
      cardBack({ class: `stack level-${level}`, ...about }, left),
      own.map(({ piece, key, change }) =>
        change === "vacant"
          ? div("slot vacant")
          : div(
              "slot",
              card(rules, piece, { "data-key": key, class: classes(change) }),
              change === "gone" && active && spirit(active),
            ),
      ),
      range(rules.market_width - own.length).map((gap) =>
        html("div", { class: "slot vacant", "data-key": `gap:${level}:${gap}` }),
      ),
    );
  });
  const style = { "--columns": rules.market_width };
  return html("section", { class: "market pane", "data-pane": "market", "aria-label": "The market", style }, rows);
}

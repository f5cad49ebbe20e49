// Your own cards: what a player may know of the deck and the discards.

import { card } from "../../../analysis/coaching/board/card.js";
import { openDialog } from "../../../analysis/coaching/board/dialog.js";
import { div, html } from "../../../analysis/coaching/board/dom.js";

/** @import { Play } from "./answers.js" */

/** @param {Play} play */
export function openDeck({ rules, deck }) {
  /** @param {string} title @param {string[]} names */
  const pile = (title, names) =>
    names.length > 0 && [
      html("h3", {}, `${title} (${names.length})`),
      div(
        "spread",
        names.map((name) => card(rules, name)),
      ),
    ];
  openDialog(
    "Your cards",
    pile("On top of the deck, the next first", deck.top),
    pile("In the deck, in an unknown order", deck.deck),
    pile("In the discards", deck.discards),
  );
}

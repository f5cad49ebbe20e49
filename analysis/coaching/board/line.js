// A seat's deck, the risk of its next card, and the cards that it has drawn this round.

import { card, cardBack } from "./card.js";
import { classes, div, html, span } from "./dom.js";
import { amount } from "./tokens.js";
import { help, meaning, termHelp } from "./tooltip.js";
import { counted, percent, range, signed } from "./words.js";

/** @import { Scene, Seat } from "./types.js" */

/** @param {Scene} scene @param {Seat} seat */
function deck({ rules, before }, seat) {
  const limit = rules.seats[seat.seat - 1].bust_limit;
  const about = help("The deck", `It holds ${counted(seat.deck, "card")}, and the discards hold ${seat.discard}.`);
  const isChanged = before && before.seats[seat.seat - 1].loneliness !== seat.loneliness && seat.drawn.length > 0;
  return div(
    "piles",
    cardBack({ class: classes("deck", !seat.deck && "spent"), "data-key": `deck:${seat.seat}`, ...about }, seat.deck),
    amount("solitary", `${signed(seat.loneliness)}/${limit}`, {
      class: classes("loneliness", seat.loneliness >= limit && "negative", isChanged && "changed"),
      ...termHelp(rules, "loneliness"),
    }),
  );
}

/** @param {Scene} scene @param {Seat} seat */
export function line(scene, seat) {
  const { rules, before, active, bustChance } = scene;
  const earlier = before?.seats[seat.seat - 1].drawn;
  const cards = seat.drawn.map(({ card: name, fate }, at) => {
    const kind = classes(fate, earlier && earlier[at]?.fate !== fate && "changed");
    return div("slot", card(rules, name, { class: kind, "data-key": `drawn:${seat.seat}:${at}` }));
  });
  const risk =
    active === seat.seat &&
    typeof bustChance === "number" &&
    html(
      "div",
      {
        class: classes("risk", bustChance > 0 && "some", bustChance >= 0.34 && "high"),
        ...help("The chance that the next card busts you", meaning(rules, "bust")),
      },
      html("b", {}, percent(bustChance)),
      "bust",
    );
  const hidden = seat.hidden && [
    range(3).map(() => div("slot face-down", cardBack({}, ""))),
    span("note", "Hidden until all have drawn"),
  ];
  const stamp = seat.busted && html("span", { class: "stamp", ...termHelp(rules, "bust") }, "Bust");
  return div("drawing", deck(scene, seat), risk, div("line", hidden || cards, stamp));
}

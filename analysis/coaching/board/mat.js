// All that lies before one seat.

import { classes, div, html, span } from "./dom.js";
import { forest } from "./forest.js";
import { icon } from "./icons.js";
import { line } from "./line.js";
import { race } from "./race.js";
import { amount, seatColour, spirit, victoryTile } from "./tokens.js";
import { help, meaning, termHelp } from "./tooltip.js";
import { abilityText, counted, ELEMENTS, percent, ROUTES } from "./words.js";

/** @import { Scene, Seat } from "./types.js" */

/** @param {Scene} scene @param {Seat} seat */
export function nameplate({ rules, board, names, chances }, seat) {
  const isWinner = board.winners.includes(seat.seat);
  return div(
    "nameplate",
    spirit(seat.seat),
    html("b", { class: "who" }, names[seat.seat - 1]),
    isWinner && icon("crown"),
    board.sacred_tree === seat.seat &&
      html("span", { class: "first", ...termHelp(rules, "sacred_tree") }, icon("sacred")),
    chances && span("chance", percent(chances[seat.seat - 1]), span("wide", " to win")),
  );
}

/** @param {Scene} scene @param {Seat} seat */
export function holdings({ rules, before }, seat) {
  const earlier = before?.seats[seat.seat - 1] ?? seat;
  const tiles = ROUTES.map((route) =>
    victoryTile(route, seat.tiles[route], {
      "data-key": `tile:${seat.seat}:${route}`,
      class: classes(earlier.tiles[route] !== seat.tiles[route] && "changed"),
      ...help(`${counted(seat.tiles[route], "victory tile")} for ${route}`, meaning(rules, "victory_tile")),
    }),
  );
  const isBurnt = seat.new_varans > 0;
  return div(
    "holdings",
    tiles,
    amount("fragment", seat.fragments, {
      class: classes(earlier.fragments !== seat.fragments && "changed"),
      ...termHelp(rules, "fragment"),
    }),
    amount("varan", isBurnt ? `${seat.varans}+${seat.new_varans}` : seat.varans, {
      class: classes(isBurnt && "changed"),
      ...termHelp(rules, "varan"),
    }),
  );
}

/** @param {Scene} scene @param {Seat} seat */
function totals({ rules, before }, seat) {
  const earlier = before?.seats[seat.seat - 1] ?? seat;
  const rows = ELEMENTS.map((element) => {
    const total = seat.totals[element];
    const isShort = element === "water" && seat.threatened && seat.drawn.length > 0;
    return amount(element, total, {
      class: classes(isShort && "short", earlier.totals[element] !== total && seat.drawn.length > 0 && "changed"),
      ...help(
        `${total} ${element} in all`,
        isShort && "That is too little for the fire on the circle.",
        meaning(rules, element),
      ),
    });
  });
  return div("totals", rows);
}

/** @param {Scene} scene @param {Seat} seat */
export function mat(scene, seat) {
  const { ability, ability_text } = scene.rules.seats[seat.seat - 1];
  const place = scene.board.winners.indexOf(seat.seat);
  const routes = scene.ending?.conditions[place]?.join(" and ");
  return html(
    "section",
    {
      class: classes("mat", scene.active === seat.seat && "active", place >= 0 && "winner"),
      style: seatColour(seat.seat),
      "data-seat": seat.seat,
      "aria-label": `Seat ${seat.seat}, ${scene.names[seat.seat - 1]}`,
    },
    div("standing", nameplate(scene, seat), race(scene, seat), holdings(scene, seat)),
    forest(scene, seat),
    totals(scene, seat),
    line(scene, seat),
    ability &&
      html(
        "div",
        { class: "gift", ...help("This spirit's ability", ability_text) },
        icon("ability"),
        span("", abilityText(ability)),
      ),
    place >= 0 && div("ribbon", icon("crown"), routes ? `Wins by ${routes}` : "Wins"),
  );
}

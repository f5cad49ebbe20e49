// How far a seat has come towards each of its three goals.

import { classes, div, html, span } from "./dom.js";
import { icon } from "./icons.js";
import { help, meaning } from "./tooltip.js";
import { capital, ROUTES, signed } from "./words.js";

/** @import { Scene, Seat } from "./types.js" */

const MOST_NOTCHES = 24;

/** @param {Scene} scene @param {Seat} seat */
export function race({ rules, before }, seat) {
  const tracks = ROUTES.map((route) => {
    const score = seat.scores[route];
    const goal = rules.seats[seat.seat - 1].goals[route];
    const isChanged = before && before.seats[seat.seat - 1].scores[route] !== score;
    return html(
      "div",
      {
        class: classes("track", route, score >= goal && "reached"),
        style: { "--share": Math.max(0, Math.min(score / goal, 1)), "--notches": goal > MOST_NOTCHES ? 1 : goal },
        role: "img",
        "aria-label": `${route} ${score} of ${goal}`,
        ...help(`${capital(route)}: ${score} of ${goal}`, meaning(rules, `goal_${route}`)),
      },
      icon(route),
      span("meter"),
      span(classes("score", isChanged && "changed"), html("b", {}, signed(score)), html("small", {}, `/${goal}`)),
    );
  });
  return div("race", tracks);
}

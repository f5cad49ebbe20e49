// The costliest choices of a game. The one that is open sets what was played beside what was better.

import { button, classes, div, html, span } from "./dom.js";
import { seatColour } from "./tokens.js";
import { capital, percent } from "./words.js";

/** @import { Mistake } from "./types.js" */

/** @typedef {"played" | "better"} Side */

/**
 * @param {Mistake[]} mistakes
 * @param {string[]} names
 * @param {{place: number, side?: Side} | undefined} open
 * @param {(place: number, side?: Side) => void} choose With a side, that turn is played out on the board.
 */
export function mistakeList(mistakes, names, open, choose) {
  if (!mistakes.length)
    return html("p", { class: "muted" }, "The review found no mistake. More games may show small ones.");
  const items = mistakes.map((mistake, place) => {
    const isOpen = open?.place === place;
    const points = Math.max(Math.round(100 * mistake.cost), 1);
    const heading = button(
      [
        span("place", place + 1),
        span("when", `Round ${mistake.round}, seat ${mistake.seat} (${names[mistake.seat - 1]})`),
        html("b", {}, `−${points}`),
      ],
      () => choose(place),
      { class: "heading", "aria-expanded": String(isOpen), "data-key": `mistake:${place}` },
    );
    /** @param {Side} side */
    const turn = (side) =>
      button(
        [
          div(
            "verdict",
            span(`mark ${side}`, side === "better" ? "✓" : "✗"),
            html("b", {}, capital(side)),
            span("", `${percent(mistake[side].win_rate)} to win`),
          ),
          capital(mistake[side].text),
        ],
        () => choose(place, open?.side === side ? undefined : side),
        { class: `turn ${side}`, "aria-pressed": String(open?.side === side), "data-key": `side:${side}` },
      );
    const details = isOpen && [
      turn("played"),
      turn("better"),
      html(
        "p",
        { class: "muted" },
        `The better turn wins about ${points} more in 100 games. Click either to see it played.`,
      ),
    ];
    return html("li", { class: classes(isOpen && "open"), style: seatColour(mistake.seat) }, heading, details);
  });
  return html("ol", { class: "mistakes" }, items);
}

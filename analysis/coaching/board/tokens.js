// The small pieces: spirits are figures, fire tiles are flames, and victory tiles are golden shields.

import { classes, html, span, svg } from "./dom.js";
import { FLAME, icon } from "./icons.js";
import { disc, drawing, mirrored, shape } from "./shapes.js";
import { signed, yieldsOf } from "./words.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Yields } from "./types.js" */

// Each seat's spirit has its own headdress, for those who cannot tell the colours apart.
const HEADDRESSES = ["M1-7 6-12 5.5-4Z", "M2-7A3 3 0 1 1 5-4Z", "M0-12.5 3-7H0Z", "M2-7 10-9.5 5.5-3Z"];

/** @param {number} seat */
export const seatColour = (seat) => ({ "--seat": `var(--seat-${seat})` });

/** @param {number} seat @param {Attributes} attributes */
export function spirit(seat, attributes = {}) {
  const figure = drawing("figure", 12.5, [
    mirrored(shape(HEADDRESSES[seat - 1], "currentColor", "#fff")),
    shape("M0-8.5C9-8.5 7 2 9.5 11Q0 13.5-9.5 11C-7 2-9-8.5 0-8.5Z", "currentColor", "#fff"),
    mirrored(disc(2.6, -3.6, 1.2, "#fff")),
    svg("text", { y: 9 }, seat),
  ]);
  return html(
    "span",
    { class: "spirit", style: seatColour(seat), role: "img", "aria-label": `Seat ${seat}`, ...attributes },
    figure,
  );
}

/** @param {number} value @param {Attributes} attributes */
export function fireTile(value, attributes = {}) {
  const flame = drawing("flame", 12.5, [shape(FLAME, "currentColor", "#ffd9a0"), svg("text", { y: 8.5 }, value)]);
  return html("span", { ...attributes, class: classes("fire-tile", `value-${value}`, attributes.class) }, flame);
}

/** @param {string} route @param {number} count @param {Attributes} attributes */
export function victoryTile(route, count, attributes = {}) {
  const shield = drawing("shield", 12, [shape("M-10-11H10V2Q10 8 0 11.5-10 8-10 2Z", "#ffe9a6", "#a87400")]);
  const name = classes("victory-tile", !count && "none", attributes.class);
  return html("span", { ...attributes, class: name }, span("face", shield, icon(route)), html("b", {}, count));
}

/** A number beside its icon. @param {string} name @param {number | string} count @param {Attributes} attributes */
export function amount(name, count, attributes = {}) {
  const kind = classes("amount", Number(count) < 0 && "negative", count === 0 && "none", attributes.class);
  return html(
    "span",
    { ...attributes, class: kind },
    icon(name),
    html("b", {}, typeof count === "number" ? signed(count) : count),
  );
}

/** @param {Yields} yields */
export const amounts = (yields) => yieldsOf(yields).map(([element, count]) => amount(element, count));

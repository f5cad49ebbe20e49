// The circle of rocks, with the spirits on it and the fire inside it.

import { classes, div, html, span } from "./dom.js";
import { icon } from "./icons.js";
import { comingsAndGoings } from "./market.js";
import { around, disc, drawing, moved, shape, stroked } from "./shapes.js";
import { amount, fireTile, seatColour, spirit } from "./tokens.js";
import { help, meaning, termHelp } from "./tooltip.js";

/** @import { Scene } from "./types.js" */

// In hundredths of the circle's width.
const RING = 41;

/** @param {number} turns Clockwise from the top. @param {number} radius */
const pointAt = (turns, radius) => [radius * Math.sin(2 * Math.PI * turns), -radius * Math.cos(2 * Math.PI * turns)];

/** @param {number} turns @param {number} radius */
function placeAt(turns, radius) {
  const [x, y] = pointAt(turns, radius);
  return { left: `${50 + x}%`, top: `${50 + y}%` };
}

/** The way that a spirit has just come. @param {number} from @param {number} to @param {number} radius @param {number} seat */
function trail(from, to, radius, seat) {
  const isLong = (to - from + 1) % 1 > 0.5;
  const path = stroked(
    `M${pointAt(from, radius)}A${radius} ${radius} 0 ${Number(isLong)} 1 ${pointAt(to, radius)}`,
    "currentColor",
    1.8,
  );
  path.classList.add("trail");
  path.style.color = `var(--seat-${seat})`;
  return path;
}

/** @param {Scene} scene */
function fire({ rules, board, before }) {
  const tiles = comingsAndGoings("fire", board.circle, before?.circle).map(({ piece, key, change }) =>
    fireTile(piece, {
      "data-key": key,
      class: classes(change),
      ...help(`A fire tile of value ${piece}`, meaning(rules, "fire_tile")),
    }),
  );
  const across = Math.max(Math.ceil(Math.sqrt(tiles.length)), 3);
  return html(
    "div",
    { class: "clearing", style: { "--across": across } },
    div("flames", tiles),
    html(
      "span",
      { class: "heat", ...termHelp(rules, "circle") },
      board.heat ? ["needs ", amount("water", board.heat)] : "no fire",
    ),
  );
}

/** @param {Scene} scene */
export function circle(scene) {
  const { rules, board, before, names } = scene;
  const count = rules.rocks.length;
  const size = Math.min(16, 240 / count);
  const inner = RING - size / 2 - 3.5;
  const rocks = rules.rocks.map((bonus, rock) => {
    const standing = board.seats.find((seat) => seat.rock === rock);
    const gives = bonus === "none" ? "It gives no bonus." : `Its bonus action is ${bonus}.`;
    const style = { ...placeAt(rock / count, RING), ...(standing && seatColour(standing.seat)) };
    const about = help(`Rock ${rock}`, gives, meaning(rules, "rock"));
    return html(
      "div",
      { class: classes("rock", standing && "occupied"), "data-key": `rock:${rock}`, style, ...about },
      icon(bonus),
      span("number", rock),
    );
  });
  const movers = board.seats.filter((seat) => before && before.seats[seat.seat - 1].rock !== seat.rock);
  const spirits = board.seats.map((seat) =>
    spirit(seat.seat, {
      "data-key": `spirit:${seat.seat}`,
      class: classes("spirit", movers.includes(seat) && "changed"),
      style: { ...seatColour(seat.seat), ...placeAt(seat.rock / count, inner) },
      "aria-label": `Seat ${seat.seat} on rock ${seat.rock}`,
      ...help(
        `The spirit of seat ${seat.seat} (${names[seat.seat - 1]})`,
        `It stands on rock ${seat.rock}, and moves clockwise.`,
      ),
    }),
  );
  const ground = drawing("ground", 50, [
    disc(0, 0, 49.5, "var(--moss)"),
    disc(0, 0, RING - size / 2 + 1, "var(--glade)"),
    ...around(4, () =>
      moved("rotate(45)", shape(`M-1.5 ${-inner - 2} 2 ${-inner} -1.5 ${-inner + 2}Z`, "var(--moss)")),
    ),
    ...movers.map((seat) =>
      trail((before?.seats[seat.seat - 1].rock ?? 0) / count, seat.rock / count, inner, seat.seat),
    ),
  ]);
  const stock = amount("fragment", board.fragment_stock, {
    class: "supply",
    "data-key": "fragments",
    ...help("The fragments in stock", meaning(rules, "fragment")),
  });
  const varans = amount("varan", board.varan_stock, {
    class: "supply varans",
    ...help("The varans in stock", meaning(rules, "varan")),
  });
  return html(
    "section",
    { class: "circle pane", "data-pane": "circle", "aria-label": "The circle" },
    html(
      "div",
      { class: classes("ring", count > 18 && "crowded"), style: { "--rock": size } },
      ground,
      fire(scene),
      rocks,
      spirits,
    ),
    stock,
    varans,
  );
}

// Every icon differs from the others in outline as well as in colour.

import { around, disc, drawing, moved, oval, shape, stamped, stroked } from "./shapes.js";

export const FLAME = "M1-11.5C2-6 9-3.5 9 3.5A9 8 0 0 1-9 3.5C-9 0-7.5-2.5-5.5-5-5-3-4-2-3-1.5-3.5-5-2-9 1-11.5Z";
const INK = "currentColor";

const sun = () => [
  ...around(8, () => shape("M-2.6-6.5 0-11.8 2.6-6.5Z", "#e58a00")),
  disc(0, 0, 7, "#e58a00"),
  disc(0, 0, 5.8, "#ffcd38"),
];
const water = () => [
  shape("M0-11C3-6 8-1.5 8 3.5A8 7.5 0 0 1-8 3.5C-8-1.5-3-6 0-11Z", "#2f95e8", "#14609f"),
  stroked("M-4.5 3.5Q-4.2 7-1 7.7", "#d7eeff", 1.6),
];
const plant = () => [
  stroked("M0 10.5V1", "#2c7a2a", 2.4),
  shape("M0 2C-1-6 4-10 11-10 11-3 7 2 0 2Z", "#62bd45", "#2c7a2a"),
  shape("M0 5C-7 5-11 1-11-5-5-5 0-2 0 5Z", "#8ed25a", "#2c7a2a"),
];
const wind = () => [
  stroked("M-10-3H2A3.6 3.6 0 1 0-1.3-8M-10 1.5H7A3.4 3.4 0 1 0 5.8-5M-8 6H1A2.6 2.6 0 1 1-1.2 10", "#8a74e0", 2.5),
];
const flower = () => [
  ...around(5, () => shape("M0 0C-7-5-5-11.5 0-11.5S7-5 0 0Z", "#f27ab5", "#b53577")),
  disc(0, 0, 3.2, "#fff1b8"),
];
const fragment = () => [
  shape("M1-11.5 8-3 4 10-3 11.5-8 0Z", "#27bdb0", "#0b6f68"),
  shape("M1-11.5 1-1-8 0Z", "#b4f3ec"),
  shape("M1-1 8-3 4 10Z", "#149488"),
];
const outline = (/** @type {string} */ d) => () => [stroked(d, INK, 2.2)];

/** @type {Record<string, () => SVGElement[]>} */
const ICONS = {
  sun,
  water,
  plant,
  wind,
  flower,
  fragment,
  // An action looks like the element that pays for it.
  attract: sun,
  extinguish: water,
  move: wind,
  flowers: flower,
  trees: () => [
    shape("M-2 5H2V11.5H-2Z", "#8a5a2e"),
    shape("M0-11.5 6.5-3H3.5L10 7H-10L-3.5-3H-6.5Z", "#2c9a62", "#12583a"),
  ],
  fire: () => [
    shape(FLAME, "#ec5a24", "#a32c08"),
    shape("M0 0C2 3 4.5 4 4.5 6.5A4.5 3.8 0 0 1-4.5 6.5C-4.5 4-1 3 0 0Z", "#ffd24a"),
  ],
  solitary: () => [
    disc(0, 0, 11.5, "#e9e4ff"),
    disc(0, 0, 10.3, "#272140"),
    shape("M2-7.5A7.7 7.7 0 1 0 7.3 3 6.3 6.3 0 0 1 2-7.5Z", "#fff"),
  ],
  gregarious: () => [
    disc(0, 0, 11.5, "#9a6b00"),
    disc(0, 0, 10.2, "#fffbe8"),
    ...around(3, () => disc(0, -4.6, 3.5, "#b97d00")),
  ],
  varan: () => [
    stroked("M2-6C-3-2 3 2-1 7-3 10-7 10-9 7", "#d0452a", 3.6),
    oval(3.5, -7.5, 4, 3.2, "#d0452a"),
    stroked("M-6-6-5-3 5-1 8-3M-6 1-4 3 4 5 6 8", "#d0452a", 1.8),
  ],
  sacred: () => [
    disc(0, 0, 11.5, "#a87400"),
    disc(0, 0, 10.2, "#ffe18a"),
    stroked("M0 8V0M0 4-3 1M0 3 3 0", "#6b4413", 1.8),
    disc(0, -4.5, 4, "#2c8a4f"),
    disc(-4.2, -1.5, 3, "#2c8a4f"),
    disc(4.2, -1.5, 3, "#2c8a4f"),
  ],
  crown: () => [shape("M-9 8-11-6-4.5 0 0-9 4.5 0 11-6 9 8Z", "#ffcd38", "#9a6b00")],
  ability: () => [shape("M0-11Q1.5-1.5 11 0 1.5 1.5 0 11-1.5 1.5-11 0-1.5-1.5 0-11Z", "#b06be0", "#6a2f96")],
  discards: () => [moved("rotate(-14)", stroked("M-7-8H4V8H-7Z", INK, 1.6)), stroked("M7-7 10-6 6 10-1 9", INK, 1.6)],
  back: outline("M3-7-4 0 3 7"),
  on: outline("M-3-7 4 0-3 7"),
  down: outline("M-6-3 0 4 6-3"),
  "back-turn": outline("M-1-7-8 0-1 7M7-7 0 0 7 7"),
  "on-turn": outline("M1-7 8 0 1 7M-7-7 0 0-7 7"),
  "back-round": outline("M-7-7V7M6-7-1 0 6 7"),
  "on-round": outline("M7-7V7M-6-7 1 0-6 7"),
  undo: outline("M-4-9-9-4-4 1M-9-4H3A6 6 0 0 1 3 8H-3"),
  hint: outline("M-3 5C-3 2-7 1-7-3.5A7 7 0 0 1 7-3.5C7 1 3 2 3 5ZM-2.5 9.5H2.5"),
  help: outline("M-5-4.5A5 5 0 1 1 2.5 0Q0 1.5 0 4M0 9V9.1"),
  close: outline("M-7-7 7 7M7-7-7 7"),
  tick: outline("M-8 1-3 6 8-6"),
  save: outline("M0-9V3M-5-2 0 3 5-2M-9 5V9H9V5"),
  open: outline("M0 3V-9M-5-4 0-9 5-4M-9 5V9H9V5"),
  theme: () => [stroked("M0-9A9 9 0 0 1 0 9 9 9 0 0 1 0-9", INK, 2), shape("M0-9A9 9 0 0 1 0 9Z", INK)],
};

/** @param {string} name An unknown one is drawn as nothing. */
export const icon = (name) => stamped(`icon ${name}`, () => drawing("icon", 12, ICONS[name]?.() ?? []));

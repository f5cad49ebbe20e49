// What the icons and portraits are drawn with.

import { svg } from "./dom.js";

/** @param {string} d @param {string} fill @param {string} [stroke] */
export const shape = (d, fill, stroke) => svg("path", { d, fill, stroke, "stroke-linejoin": "round" });

/** @param {string} d @param {string} stroke */
export const stroked = (d, stroke, width = 2) =>
  svg("path", {
    d,
    stroke,
    fill: "none",
    "stroke-width": width,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  });

/** @param {number} cx @param {number} cy @param {number} rx @param {number} ry @param {string} fill */
export const oval = (cx, cy, rx, ry, fill) => svg("ellipse", { cx, cy, rx, ry, fill });

/** @param {number} x @param {number} y @param {number} radius @param {string} fill */
export const disc = (x, y, radius, fill) => oval(x, y, radius, radius, fill);

/** @param {string} transform @param {SVGElement[]} parts */
export const moved = (transform, ...parts) => svg("g", { transform }, parts);

/** The parts, and their mirror image in the upright through 0. @param {SVGElement[]} parts */
export function mirrored(...parts) {
  const half = svg("g", {}, parts);
  return svg("g", {}, half, svg("g", { transform: "scale(-1 1)" }, half.cloneNode(true)));
}

/** @param {number} count @param {() => SVGElement} part */
export const around = (count, part) =>
  Array.from({ length: count }, (_, at) => moved(`rotate(${(360 * at) / count})`, part()));

/** A square drawing with 0,0 at its centre. @param {string} name @param {number} half @param {SVGElement[]} parts */
export const drawing = (name, half, parts) =>
  svg("svg", { class: name, viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`, "aria-hidden": "true" }, parts);

const sprites = svg("svg", { class: "sprites", "aria-hidden": "true" });
/** @type {Map<string, SVGElement>} */
const stamps = new Map();

/**
 * A drawing that is made once and then only referred to, because a board holds hundreds.
 * @param {string} name
 * @param {() => SVGElement} draw
 */
export function stamped(name, draw) {
  const drawn = stamps.get(name) ?? draw();
  if (!stamps.has(name)) {
    const id = `sprite-${stamps.size}`;
    sprites.append(svg("defs", {}, svg("g", { id }, [...drawn.children])));
    drawn.append(svg("use", { href: `#${id}` }));
    stamps.set(name, drawn);
    if (!sprites.isConnected) document.body.append(sprites);
  }
  return drawn.cloneNode(true);
}

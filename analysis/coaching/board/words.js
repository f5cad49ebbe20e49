// Numbers and names as the page writes them.

/** @import { Route, Yield, Yields } from "./types.js" */

/** @type {Yield[]} */
export const ELEMENTS = ["sun", "water", "plant", "wind", "flower"];
/** @type {Route[]} */
export const ROUTES = ["trees", "fire", "flowers"];

/** @param {number} chance */
export const percent = (chance) => `${Math.round(100 * chance)}%`;

/** @param {number} amount */
export const signed = (amount) => String(amount).replace("-", "−");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} ability */
export const abilityText = (ability) =>
  ability
    .replaceAll(" >= ", "\u00a0≥\u00a0")
    .replaceAll(" <= ", "\u00a0≤\u00a0")
    .replace(/(^| )-/g, "$1−");

/** In the elements' usual order. @param {Yields} yields @returns {[Yield, number][]} */
export const yieldsOf = (yields) =>
  ELEMENTS.filter((element) => yields[element]).map((element) => [element, yields[element] ?? 0]);

/** @param {Yields} yields */
export const yieldsText = (yields) =>
  yieldsOf(yields)
    .map(([element, amount]) => `${signed(amount)} ${element}`)
    .join(", ") || "no element";

/** @param {number} length */
export const range = (length) => Array.from({ length: Math.max(length, 0) }, (_, at) => at);

/**
 * The items that are left once each of the others has been taken out once.
 * @template T
 * @param {T[]} items
 * @param {T[]} others
 */
export function without(items, others) {
  const left = [...items];
  for (const other of others) if (left.includes(other)) left.splice(left.lastIndexOf(other), 1);
  return left;
}

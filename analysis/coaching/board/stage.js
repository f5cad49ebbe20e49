// The frame of every screen that has a board: a bar that says what is going on, the board, and a panel beside it.

import { div, html } from "./dom.js";

/** @import { Children } from "./dom.js" */

/** @param {Element} bar @param {Element} board @param {Children[]} panels */
export const stage = (bar, board, ...panels) => div("stage", bar, board, html("aside", { class: "side" }, ...panels));

/** @param {string} name @param {Children} title @param {Children[]} contents */
export const panel = (name, title, ...contents) =>
  html("section", { class: `panel ${name}` }, html("h2", {}, title), ...contents);

/** @param {string[]} warnings */
export const warningList = (warnings) =>
  warnings.map((warning) => html("p", { class: "warning" }, warning.replaceAll("`", "")));

// What a piece means, shown when it is pointed at, tapped or reached by keyboard.

import { closest, div, fill, html } from "./dom.js";

/** @import { Rules } from "./types.js" */

const POINTING_DELAY = 350;

/** The attributes that give an element a tooltip. @param {string} title @param {(string | false)[]} sentences */
export const help = (title, ...sentences) => ({
  "data-title": title,
  "data-help": sentences.filter(Boolean).join(" "),
});

/** @param {Rules} rules @param {string} term */
export const meaning = (rules, term) => rules.glossary[term]?.text ?? "";

/** @param {Rules} rules @param {string} term */
export const termHelp = (rules, term) => help(rules.glossary[term]?.title ?? term, meaning(rules, term));

/** @param {HTMLElement} tip @param {HTMLElement} piece */
function showTip(tip, piece) {
  const enlarged =
    piece.matches(".card, .tree") && html("div", { class: piece.className.replace(/\b(lit|changed|gone)\b/g, "") });
  if (enlarged)
    enlarged.append(
      ...[...piece.children].filter((part) => !part.matches(".mark")).map((part) => part.cloneNode(true)),
    );
  fill(tip, enlarged, div("", html("b", {}, piece.dataset.title), html("p", {}, piece.dataset.help)));
  tip.showPopover();
  const box = piece.getBoundingClientRect();
  const left = Math.min(box.left + (box.width - tip.offsetWidth) / 2, innerWidth - tip.offsetWidth - 6);
  const below = box.bottom + 8;
  tip.style.left = `${Math.max(left, 6)}px`;
  tip.style.top = `${Math.max(below + tip.offsetHeight < innerHeight ? below : box.top - tip.offsetHeight - 8, 6)}px`;
}

export function startTooltips() {
  const tip = html("div", { class: "tooltip", role: "tooltip", popover: "manual" });
  document.body.append(tip);
  let timer = 0;
  const hide = () => {
    clearTimeout(timer);
    tip.hidePopover();
  };
  /** @param {HTMLElement | null} piece @param {number} delay */
  const explain = (piece, delay) => {
    hide();
    if (piece) timer = setTimeout(() => piece.isConnected && showTip(tip, piece), delay);
  };
  addEventListener("pointermove", (event) => {
    const piece = closest(event, "[data-help]");
    if (event.pointerType === "mouse" && !event.buttons)
      explain(piece, tip.matches(":popover-open") ? 0 : POINTING_DELAY);
  });
  // A tap on a lit piece plays it, so a finger that rests on it asks what it is.
  addEventListener(
    "pointerdown",
    (event) => event.pointerType === "touch" && explain(closest(event, "[data-help]"), 2 * POINTING_DELAY),
  );
  addEventListener(
    "click",
    (event) => explain(closest(event, ".lit, button") ? null : closest(event, "[data-help]"), 0),
    true,
  );
  addEventListener("keyup", (event) => event.key === "Tab" && explain(closest(event, "[data-help]"), 0));
  for (const event of ["keydown", "scroll", "hashchange"]) addEventListener(event, hide, true);
}

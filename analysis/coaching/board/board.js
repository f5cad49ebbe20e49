// The whole table. It draws what it is given, and knows no rule of the game.
// A narrow screen shows one seat and one part of the table at a time, and turns to whatever a step changed.

import { circle } from "./circle.js";
import { all, button, classes, closest, div, html, keyed, span } from "./dom.js";
import { icon } from "./icons.js";
import { market } from "./market.js";
import { holdings, mat, nameplate } from "./mat.js";
import { nursery } from "./nursery.js";
import { patch } from "./patch.js";
import { race } from "./race.js";
import { seatColour } from "./tokens.js";

/** @import { Scene } from "./types.js" */

const PANE_TABS = [
  ["circle", "fire", "Circle"],
  ["market", "sun", "Market"],
  ["trees", "trees", "Trees"],
];
const GLIDE = { duration: 380, easing: "cubic-bezier(.3, .7, .3, 1)" };

export class Board {
  element = html("div", { class: "board" });
  /** @type {Scene | undefined} */
  #scene;
  #pane = "circle";
  #seat = 1;

  /** @param {(seat: number) => void} [onSeat] Is told when a seat is clicked. */
  constructor(onSeat) {
    this.onSeat = onSeat;
    /** @param {Event} event */
    const take = (event) => {
      const offer = this.#scene?.offers?.get(closest(event, ".lit")?.dataset.key ?? "");
      const seat = closest(event, "[data-seat]")?.dataset.seat;
      if (offer) offer.act();
      else if (seat) this.#choose(Number(seat));
    };
    this.element.addEventListener("click", take);
    this.element.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key) || !closest(event, "[role=button]")) return;
      event.preventDefault();
      take(event);
    });
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { board, before } = scene;
    const isMoving = before && board !== this.#scene?.board && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const spirits = isMoving ? all(this.element, ".ring .spirit") : [];
    const places = new Map(spirits.map((piece) => [piece.dataset.key, piece.getBoundingClientRect()]));
    this.#scene = scene;
    this.#pane = scene.pane ?? this.#pane;
    this.#seat = scene.active ?? scene.you ?? board.winners[0] ?? Math.min(this.#seat, board.seats.length);
    const mats = board.seats.map((seat) => mat(scene, seat));
    const fresh = div(
      classes("board", `players-${board.seats.length}`, scene.isChoosing && "choosing"),
      this.#seatTabs(scene),
      this.#paneTabs(scene),
      div("commons", circle(scene), market(scene), nursery(scene)),
      div("mats", mats),
    );
    this.#decorate(fresh, scene);
    this.#markShown(fresh);
    patch(this.element, fresh);
    if (isMoving) this.#animate(scene, places);
  }

  /** @param {Scene} scene */
  #seatTabs(scene) {
    const tabs = scene.board.seats.map((seat) =>
      html(
        "div",
        {
          class: classes("seat-tab", scene.board.winners.includes(seat.seat) && "winner"),
          style: seatColour(seat.seat),
          role: "button",
          tabindex: 0,
          "data-seat": seat.seat,
          "data-key": `seat-tab:${seat.seat}`,
        },
        nameplate(scene, seat),
        race(scene, seat),
        holdings(scene, seat),
      ),
    );
    // A tap on a tab turns to its seat, so nothing in it is explained or offered.
    for (const part of tabs.flatMap((tab) => all(tab, "[data-help]")))
      for (const name of ["data-help", "data-key"]) part.removeAttribute(name);
    return div("seat-tabs", tabs);
  }

  /** @param {Scene} scene */
  #paneTabs({ below = "Log" }) {
    const tabs = PANE_TABS.map(([pane, picture, label]) =>
      button([icon(picture), label], () => this.#turnTo(pane, this.#seat), {
        "data-pane": pane,
        "data-key": `pane:${pane}`,
      }),
    );
    const down = button([below, icon("down")], () => this.element.nextElementSibling?.scrollIntoView(), {
      "data-key": "below",
    });
    return div("pane-tabs", tabs, down);
  }

  /** @param {Element} table @param {Scene} scene */
  #decorate(table, { offers = new Map(), marks = [] }) {
    for (const [key, offer] of offers) {
      for (const piece of keyed(table, key).filter((found) => !found.matches(".gone"))) {
        piece.classList.add("lit", offer.isQuiet ? "quiet" : "glowing");
        piece.tabIndex = 0;
        piece.role = "button";
        piece.ariaLabel = offer.label;
      }
    }
    for (const { key, kind, label } of marks) {
      for (const piece of keyed(table, key)) {
        piece.classList.add(`is-${kind}`);
        piece.append(span(`mark ${kind}`, label));
      }
    }
    for (const tab of all(table, ".pane-tabs button")) {
      tab.classList.toggle(
        "beckons",
        !!table.querySelector(`.pane[data-pane=${tab.dataset.pane}] :is(.glowing, .mark)`),
      );
    }
  }

  /** @param {number} seat */
  #choose(seat) {
    this.#turnTo(this.#pane, seat);
    this.onSeat?.(seat);
  }

  /** @param {string} pane @param {number} seat */
  #turnTo(pane, seat) {
    this.#pane = pane;
    this.#seat = seat;
    this.#markShown(this.element);
  }

  /** @param {Element} table */
  #markShown(table) {
    for (const part of all(table, "[data-pane], [data-seat]")) {
      const isShown = part.dataset.pane === this.#pane || part.dataset.seat === String(this.#seat);
      part.classList.toggle("shown", isShown);
      if (part.tagName !== "SECTION") part.ariaPressed = String(isShown);
    }
  }

  /** Spirits glide to their rocks, and what was taken flies to its taker. @param {Scene} scene @param {Map<string | undefined, DOMRect>} places */
  #animate({ active }, places) {
    for (const piece of all(this.element, ".ring .spirit.changed")) {
      const from = places.get(piece.dataset.key);
      const to = piece.getBoundingClientRect();
      if (from?.width)
        piece.animate({ transform: [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, "none"] }, GLIDE);
    }
    for (const piece of all(this.element, ".gone")) {
      const goal = piece.matches(".card") ? ".deck" : ".track.fire";
      const to = this.element.querySelector(`.mat[data-seat="${active}"] ${goal}`)?.getBoundingClientRect();
      const from = piece.getBoundingClientRect();
      const away = to?.width ? `translate(${to.x - from.x}px, ${to.y - from.y}px) scale(.6)` : "none";
      piece.animate({ transform: ["none", away], opacity: [1, 1], zIndex: [5, 5], filter: ["none", "none"] }, GLIDE);
    }
  }
}

// Choosing rivals, a seat and the rules.

import { div, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { spirit } from "../../../analysis/coaching/board/tokens.js";
import { range } from "../../../analysis/coaching/board/words.js";
import { goTo } from "./address.js";
import { post } from "./api.js";
import { box, field, menu, segments, workButton } from "./fields.js";
import { rulesMenu } from "./rules_menu.js";

/** @import { Home, RulesChoice } from "./answers.js" */

export const PLAYER_COUNTS = /** @type {[number, string][]} */ ([2, 3, 4].map((count) => [count, String(count)]));

/** @param {Home} home @param {RulesChoice} rules @param {number} [players] */
export function newGameForm(home, rules, players) {
  const last = JSON.parse(localStorage.getItem("last game") ?? "{}");
  const names = home.rivals.map(({ name }) => name);
  const game = {
    players: players ?? last.players ?? 2,
    seat: last.seat ?? 1,
    rivals: range(4).map((who) => (names.includes(last.rivals?.[who]) ? last.rivals[who] : names[0])),
  };
  const form = div("new-game");
  let chosenRules = rules;

  /** @param {Partial<typeof game>} changes */
  function change(changes) {
    Object.assign(game, changes);
    game.seat = Math.min(game.seat, game.players);
    const seats = range(game.players).map((who) => /** @type {[number, Element]} */ ([who + 1, spirit(who + 1)]));
    fill(
      form,
      div(
        "pair",
        field(
          "Players",
          segments("Players", PLAYER_COUNTS, game.players, (count) => change({ players: count })),
        ),
        field(
          "Your seat",
          segments("Your seat", seats, game.seat, (seat) => change({ seat })),
        ),
      ),
      div("chairs", range(game.players).map(chair)),
      field(
        "Rules",
        rulesMenu(home, chosenRules, (choice) => {
          chosenRules = choice;
        }),
      ),
      workButton("Start the game", start),
    );
  }

  /** @param {number} who */
  function chair(who) {
    if (who + 1 === game.seat) return div("chair", spirit(who + 1), html("b", {}, "You"));
    const choose = (/** @type {string} */ name) => change({ rivals: game.rivals.with(who, name) });
    const rival = menu(
      `The rival in seat ${who + 1}`,
      names.map((name) => [name, name]),
      game.rivals[who],
      choose,
    );
    return div(
      "chair",
      spirit(who + 1),
      rival,
      span("muted", home.rivals.find(({ name }) => name === game.rivals[who])?.text),
    );
  }

  async function start() {
    localStorage.setItem("last game", JSON.stringify(game));
    const rivals = game.rivals.slice(0, game.players).toSpliced(game.seat - 1, 1);
    const { path } = await post("games", { rivals, seat: game.seat, rules: chosenRules });
    goTo("play", { path });
  }

  change({});
  return box("A new game", form);
}

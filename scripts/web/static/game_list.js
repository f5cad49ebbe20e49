// The games that are saved in the folder.

import { div, html } from "../../../analysis/coaching/board/dom.js";
import { dateText } from "./fields.js";

/** @import { SavedGame } from "./answers.js" */

/** @param {SavedGame[]} games @param {(game: SavedGame) => [string, string]} link Its label and its address. */
export function gameList(games, link) {
  const rows = games.map((game) => {
    const [label, href] = link(game);
    const state = game.over ? `Ended in round ${game.round}` : `Round ${game.round}`;
    const about = div(
      "",
      html("b", {}, game.strategies?.join(", ") || game.path),
      html("p", { class: "muted" }, `${state} · ${game.rules} · ${dateText(game.modified)}`),
    );
    return html("li", { title: game.path }, about, html("a", { class: "button", href }, label));
  });
  return html("ul", { class: "rows" }, rows);
}

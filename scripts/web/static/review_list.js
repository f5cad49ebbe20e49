// Choosing a game to review.

import { button, div, html } from "../../../analysis/coaching/board/dom.js";
import { counted } from "../../../analysis/coaching/board/words.js";
import { addressOf, goTo } from "./address.js";
import { get } from "./api.js";
import { box, dateText, menu, uploadButton } from "./fields.js";
import { gameList } from "./game_list.js";

/** @import { Home } from "./answers.js" */

/** @param {Home["runs"][0]} run */
function runRow({ path, modified, games, tables, allowed }) {
  const about = div(
    "",
    html("b", {}, path),
    html("p", { class: "muted" }, `${counted(games, "game")} · ${dateText(modified)}`),
  );
  if (!allowed)
    return html(
      "li",
      {},
      about,
      html("p", { class: "muted" }, "It holds strategy code. To open it, name it when you start lfsim serve."),
    );
  const number = html("input", {
    type: "number",
    min: 0,
    max: games - 1,
    value: 0,
    "aria-label": `The game of ${path}, counted from 0`,
  });
  const table = menu(
    `The line-up of ${path}`,
    tables.map((label, at) => [String(at), label]),
    "0",
    () => {},
  );
  const open = () =>
    goTo("review", { path, game: number.value || 0, table: tables.length > 1 ? table.value : undefined });
  return html("li", {}, about, tables.length > 1 && table, html("label", {}, "Game ", number), button("Review", open));
}

export async function reviewList() {
  /** @type {Home} */
  const { games, runs } = await get("home");
  const open = games.filter((game) => game.over || !game.playable);
  const none = (/** @type {string} */ text) => html("p", { class: "muted" }, text);
  return div(
    "page narrow",
    html("h1", {}, "Review a game"),
    none("A review finds the choices that cost the most, and shows what would have been better."),
    box(
      "Your games and records",
      open.length
        ? gameList(open, ({ path }) => ["Review", addressOf("review", { path })])
        : none("Once you have played a game to its end, it is listed here."),
      uploadButton("Open a record…", ".json,.jsonl,.gz", ({ path }) => goTo("review", { path })),
    ),
    box(
      "Stored games",
      runs.length
        ? html("ul", { class: "rows" }, runs.map(runRow))
        : none("The games of any run in this folder are listed here."),
    ),
  );
}

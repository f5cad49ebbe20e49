// The first screen: start a game, go on with one, or turn to something else.

import { div, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { portrait } from "../../../analysis/coaching/board/portraits.js";
import { addressOf } from "./address.js";
import { get } from "./api.js";
import { box } from "./fields.js";
import { gameList } from "./game_list.js";
import { newGameForm } from "./new_game.js";

/** @import { Home, Screen } from "./answers.js" */

const ELSEWHERE = [
  ["analyse", "hint", "Analyse", "Set up a position from a real table, and see the best turns."],
  ["review", "undo", "Review", "Step through a game, and find the choices that cost the most."],
  ["what-if", "ability", "What if?", "Change a rule, a cost or an ability, and see what it does to the game."],
];

function banner() {
  const animals = ["owl", "stag", "fox", "bear", "toucan"].map((name) => span("medallion", portrait(name)));
  const goals = ["trees", "fire", "flowers"].map(icon);
  const aim = html(
    "p",
    {},
    "Be the first to plant enough ",
    goals[0],
    " trees, put out enough ",
    goals[1],
    " fire, or gather enough ",
    goals[2],
    " flowers.",
  );
  return div("banner", div("", html("h1", {}, "Living Forest, on your own table"), aim), div("animals", animals));
}

/** @type {Screen} */
export async function homeScreen(address) {
  /** @type {Home} */
  const home = await get("home");
  const unfinished = home.games.filter((game) => game.playable && !game.over);
  const doors = ELSEWHERE.map(([screen, picture, title, text]) =>
    html(
      "a",
      { class: "box door", href: addressOf(screen) },
      icon(picture),
      div("", html("h2", {}, title), html("p", { class: "muted" }, text)),
    ),
  );
  return div(
    "page",
    banner(),
    div(
      "columns",
      newGameForm(home, JSON.parse(address.get("rules") ?? "{}"), Number(address.get("players")) || undefined),
      div(
        "stack-of",
        unfinished.length > 0 &&
          box(
            "Go on with a game",
            gameList(unfinished, ({ path }) => ["Continue", addressOf("play", { path })]),
          ),
        doors,
      ),
    ),
    html(
      "footer",
      {},
      "lfsim is an unofficial tool, with pictures of its own. Living Forest is by Aske Christiansen, published by Ludonaute.",
    ),
  );
}

// Setting up what cannot be clicked on the board, and naming cards by typing.

import { isSold } from "../../../analysis/coaching/board/card.js";
import { button, div, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { panel } from "../../../analysis/coaching/board/stage.js";
import { fireTile, spirit } from "../../../analysis/coaching/board/tokens.js";
import { ROUTES, range } from "../../../analysis/coaching/board/words.js";
import { counter, field, menu, segments } from "./fields.js";
import { nameBox } from "./name_box.js";
import { PLAYER_COUNTS } from "./new_game.js";
import { rulesMenu } from "./rules_menu.js";

/** @import { Home } from "./answers.js" */
/** @import { Draft } from "./draft.js" */

/** @type {[string, string][]} */
const STAGES = [
  ["drawing", "is drawing"],
  ["", "starts to act"],
  ["attract", "has attracted"],
  ["extinguish", "has extinguished"],
  ["plant", "has planted"],
  ["move", "has moved"],
  ["fragment", "has taken a fragment"],
];
// What a position says of a turn that is under way.
const TURN_UNDONE = Object.fromEntries(
  ["taken", "jumped", "bonus", "just_drawn", "bonuses_due", "actions_left"].map((key) => [key, undefined]),
);

/** @param {Draft} draft @param {string} label @param {number} chosen @param {(seat: number) => unknown} choose */
const seatButtons = (draft, label, chosen, choose) =>
  segments(
    label,
    draft.position.seats.map((_, who) => [who + 1, spirit(who + 1)]),
    chosen,
    choose,
  );

/** @param {Draft} draft @param {Home} home */
function tableForm(draft, home) {
  const { position, board } = draft;
  const { rules } = draft.checked;
  const turn = position.turn;
  /** @param {number} count */
  const setPlayers = (count) =>
    draft.edit({
      seats: range(count).map((who) => position.seats[who] ?? {}),
      turn: Math.min(turn, count),
      sacred_tree: position.sacred_tree && Math.min(position.sacred_tree, count),
    });
  /** @param {string} stage */
  const setStage = (stage) =>
    draft.edit({
      ...TURN_UNDONE,
      phase: stage === "drawing" ? stage : "actions",
      taken: stage && stage !== "drawing" ? [stage] : undefined,
    });
  const stageNow = position.phase === "drawing" ? "drawing" : (position.taken?.[0] ?? "");
  const fire = rules.fire_values.map((value) =>
    button(["+", fireTile(value)], () => draft.edit({ circle: [...board.circle, value].sort() }), {
      "aria-label": `Add a fire tile of ${value}`,
      "data-key": `add-fire:${value}`,
    }),
  );
  return panel(
    "form",
    "The table",
    div(
      "pair",
      field("Players", segments("Players", PLAYER_COUNTS, position.seats.length, setPlayers)),
      field(
        "Rules",
        rulesMenu(home, draft.choice, (choice) => draft.edit({}, choice)),
      ),
      field(
        "Round",
        counter("Round", position.round ?? board.round, (round) => draft.edit({ round }), 1),
      ),
      field(
        "Has the Sacred Tree",
        seatButtons(draft, "Has the Sacred Tree", position.sacred_tree ?? board.sacred_tree, (seat) =>
          draft.edit({ sacred_tree: seat }),
        ),
      ),
      field(
        "To choose now",
        seatButtons(draft, "To choose now", turn, (seat) => draft.edit({ ...TURN_UNDONE, turn: seat })),
      ),
      field("That seat", menu("That seat", STAGES, stageNow, setStage)),
    ),
    div("inline", span("label", "Fire on the circle"), div("segments", fire)),
    field(
      "The market",
      nameBox("The market", rules.animals.filter(isSold), board.market, (market) =>
        draft.edit({ market: market.length ? market : undefined }),
      ),
    ),
  );
}

/** @param {Draft} draft */
function seatForm(draft) {
  const { seat } = draft;
  const { animals } = draft.checked.rules;
  const typed = draft.position.seats[seat - 1];
  const shown = draft.board.seats[seat - 1];
  /** @param {string} label @param {string} key */
  const cards = (label, key, among = animals) =>
    field(
      label,
      nameBox(label, among, typed[key] ?? [], (names) => draft.editSeat(seat, { [key]: names })),
    );
  /** @param {string} picture @param {string} label @param {number} value @param {(value: number) => unknown} change */
  const count = (picture, label, value, change) =>
    div("field", span("label", icon(picture), label), counter(label, value, change));
  /** @param {string} picture @param {string} label @param {"fire" | "fragments" | "varans"} key */
  const held = (picture, label, key) =>
    count(picture, label, shown?.[key] ?? 0, (value) => draft.editSeat(seat, { [key]: value }));
  const tiles = ROUTES.map((route) =>
    count(route, route, shown?.tiles[route] ?? 0, (value) =>
      draft.editSeat(seat, { tiles: { ...shown?.tiles, [route]: value } }),
    ),
  );
  /** @param {number} chosen */
  const turnTo = (chosen) => {
    draft.seat = chosen;
    draft.redraw(true);
  };
  return panel(
    "form",
    [`Seat ${seat}`, seatButtons(draft, "The seat to set up", seat, turnTo)],
    cards("Its line, in the order drawn", "line"),
    cards("Other cards that it has attracted", "bought", animals.filter(isSold)),
    div(
      "triple",
      held("fire", "fire put out", "fire"),
      held("fragment", "fragments", "fragments"),
      held("varan", "varans", "varans"),
    ),
    field("Its victory tiles", div("triple", tiles)),
    html(
      "details",
      { open: !!(typed.top || typed.discards) },
      html("summary", {}, "What you know of its deck"),
      cards("On top of its deck, the next first", "top", animals.filter(isSold)),
      cards("All of its discards", "discards"),
    ),
  );
}

/** @param {Draft} draft @param {Home} home */
export const positionForm = (draft, home) => [tableForm(draft, home), seatForm(draft)];

// The best turns with their chances, as a hint or as advice.

import { button, div, html, span } from "../../../analysis/coaching/board/dom.js";
import { warningList } from "../../../analysis/coaching/board/stage.js";
import { capital, percent } from "../../../analysis/coaching/board/words.js";

/** @import { Children } from "../../../analysis/coaching/board/dom.js" */
/** @import { Advice } from "./answers.js" */

/** @type {Record<string, string>} */
const STANDINGS = { best: "Best", tie: "As good", unclear: "Perhaps as good", worse: "Worse" };

/** @param {Advice} advice @param {number} chosen @param {(place: number) => void} choose @param {Children} more It goes under the chosen turn. */
export function turnList({ turns, verdict, warnings = [] }, chosen, choose, more) {
  const items = turns.map((turn, place) => {
    const meter = html("span", { class: "odds", style: { "--share": turn.win_rate } });
    const heading = div(
      "verdict",
      html("b", { class: `standing-${turn.standing}` }, STANDINGS[turn.standing]),
      meter,
      html("b", {}, `${percent(turn.win_rate)} to win`),
    );
    const face = [heading, capital(turn.text), turn.reason && span("reason", turn.reason)];
    const attributes = { class: "turn", "aria-pressed": String(place === chosen), "data-key": `turn:${place}` };
    return html(
      "li",
      {},
      button(face, () => choose(place), attributes),
      place === chosen && more,
    );
  });
  return [verdict && html("p", {}, verdict), html("ol", { class: "turns" }, items), ...warningList(warnings)];
}

// Review: a game on the board, with its costliest choices.

import { button, html, span } from "../../../analysis/coaching/board/dom.js";
import { Viewer } from "../../../analysis/coaching/board/viewer.js";
import { addressOf, goTo } from "./address.js";
import { messageOf, post } from "./api.js";
import { progress } from "./progress.js";
import { reviewList } from "./review_list.js";

/** @import { Step } from "../../../analysis/coaching/board/types.js" */
/** @import { Screen } from "./answers.js" */

/** @param {Viewer} viewer @param {object} source @param {AbortSignal} leaving @param {boolean} hasMoment Whether the address named one. */
async function findMistakes(viewer, source, leaving, hasMoment = false) {
  const again = button("Look for them", () => findMistakes(viewer, source, leaving));
  try {
    const work = progress(await post("reviews", source), leaving);
    viewer.report(work.element);
    const result = await work.result;
    if (!result) return viewer.report(again);
    viewer.warn(result.warnings);
    viewer.review(result.mistakes, result.chances);
    if (!hasMoment && viewer.at === 0) viewer.show(result.mistakes[0]?.step);
  } catch (error) {
    viewer.report([html("p", { class: "warning" }, messageOf(error)), again]);
  }
}

/** @type {Screen} */
export async function reviewScreen(address, leaving) {
  if (!address.has("path")) return reviewList();
  const numberIn = (/** @type {string} */ key) => (address.has(key) ? Number(address.get(key)) : undefined);
  const source = { path: address.get("path"), game: numberIn("game"), table: numberIn("table") };
  const game = await post("reviews/open", source);

  /** @param {Step} step */
  function tryButton({ can_try, event }) {
    const start = async () => goTo("play", { path: (await post("reviews/try", { ...source, event })).path });
    const title = can_try ? `Take seat ${can_try} from here, against the bots` : "Nobody has a choice just here";
    return button(["Try", span("wide", "another move")], start, {
      class: "primary",
      disabled: !can_try,
      title,
      "aria-label": "Try another move",
      "data-key": "try",
    });
  }

  const keepAddress = (/** @type {number} */ step) =>
    leaving.aborted || history.replaceState(null, "", addressOf("review", { ...source, step }));
  const viewer = new Viewer(game, keepAddress, tryButton);
  viewer.show(numberIn("step") ?? 0);
  addEventListener("keydown", (event) => viewer.onKey(event), { signal: leaving });
  document.title = `${game.title} · lfsim`;
  post("reviews/chances", source).then(({ chances }) => viewer.addChances(chances));
  findMistakes(viewer, source, leaving, address.has("step"));
  return viewer.element;
}

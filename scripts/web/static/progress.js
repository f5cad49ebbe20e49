// Long work on the server: how far it has come, and a button that cancels it.

import { button, div, html } from "../../../analysis/coaching/board/dom.js";
import { percent } from "../../../analysis/coaching/board/words.js";
import { get, post, Refusal, sleep } from "./api.js";

/** @import { Job } from "./answers.js" */

const INTERVAL = 250;

/**
 * `result` is null if the job was cancelled, or is no longer watched.
 * @param {Job} started
 * @param {AbortSignal} leaving
 */
export function progress(started, leaving) {
  const doing = html("span", { role: "status" });
  const share = html("b");
  const meter = html("progress", { "aria-label": "Progress" });
  const cancel = () => post(`jobs/${started.id}/cancel`);

  async function watch() {
    let job = started;
    while (job.state === "running" && !leaving.aborted) {
      if (doing.textContent !== job.doing) doing.textContent = job.doing;
      share.textContent = job.fraction === null ? "" : percent(job.fraction);
      if (job.fraction === null) meter.removeAttribute("value");
      else meter.value = job.fraction;
      await sleep(INTERVAL);
      job = await get(`jobs/${job.id}`);
    }
    if (leaving.aborted) return null;
    if (job.state === "failed") throw new Refusal(job.error ?? "", 400);
    return job.state === "done" ? job.result : null;
  }

  return {
    element: div("progress", div("doing", doing, share), meter, button("Cancel", cancel)),
    result: watch(),
    cancel,
  };
}

// What goes wrong, and what lfsim is still getting ready.

import { button, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { get, messageOf, sleep, unanswered } from "./api.js";

const STATUS_INTERVAL = 700;

export const clearAlert = () => document.querySelector(".alert")?.remove();

/** @param {unknown} error */
export function showAlert(error) {
  clearAlert();
  const close = button(icon("close"), clearAlert, { class: "plain", "aria-label": "Close" });
  const place = document.querySelector("dialog[open]") ?? document.body;
  place.append(html("div", { class: "alert", role: "alert" }, span("", messageOf(error)), close));
}

/** It asks until all is ready, and again whenever an answer is long in coming. @param {Element} masthead */
export async function watchPreparations(masthead) {
  const note = html("div", { class: "preparing", role: "status" });
  masthead.append(note);
  for (let isReady = false; ; await sleep(STATUS_INTERVAL)) {
    if (isReady && !unanswered.size) continue;
    const { ready, preparing } = await get("status").catch(() => ({ ready: true }));
    isReady = ready && !preparing;
    if (note.textContent !== (preparing ?? "")) fill(note, preparing && [span("spinner"), span("", preparing)]);
  }
}

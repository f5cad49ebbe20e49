// What goes wrong, and what lfsim is still getting ready.

import { button, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { get, messageOf, sleep } from "./api.js";

const STATUS_INTERVAL = 700;

export const clearAlert = () => document.querySelector(".alert")?.remove();

/** @param {unknown} error */
export function showAlert(error) {
  clearAlert();
  const close = button(icon("close"), clearAlert, { class: "plain", "aria-label": "Close" });
  const place = document.querySelector("dialog[open]") ?? document.body;
  place.append(html("div", { class: "alert", role: "alert" }, span("", messageOf(error)), close));
}

/** @param {Element} masthead */
export async function watchPreparations(masthead) {
  const note = html("div", { class: "preparing", role: "status" });
  masthead.append(note);
  for (let status = await get("status"); !status.ready; status = await get("status")) {
    if (note.textContent !== status.preparing) fill(note, span("spinner"), span("", status.preparing));
    await sleep(STATUS_INTERVAL);
  }
  fill(note);
}

// A window over the page, which Escape, its cross or a click beside it closes.

import { button, div, html } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Children } from "./dom.js" */

/** @param {string} title @param {Children[]} contents */
export function openDialog(title, ...contents) {
  const close = button(icon("close"), () => dialog.close(), { class: "plain", "aria-label": "Close" });
  const dialog = html(
    "dialog",
    { "aria-label": title },
    div("sheet", html("header", {}, html("h2", {}, title), close), ...contents),
  );
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

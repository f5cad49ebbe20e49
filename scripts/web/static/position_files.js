// Opening and saving the position files that `lfsim advise` reads.

import { openDialog } from "../../../analysis/coaching/board/dialog.js";
import { button, div, fill, html } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { addressOf, goTo } from "./address.js";
import { get, messageOf, post, Refusal } from "./api.js";
import { dateText, field, uploadButton } from "./fields.js";

/** @import { Home } from "./answers.js" */
/** @import { Draft } from "./draft.js" */

const EXISTS = 409;

export async function openPositionDialog() {
  /** @type {Home} */
  const { positions } = await get("home");
  const rows = positions.map(({ path, modified }) =>
    html(
      "li",
      {},
      div("", html("b", {}, path), html("p", { class: "muted" }, dateText(modified))),
      html("a", { class: "button", href: addressOf("analyse", { path }) }, "Open"),
    ),
  );
  const saved = rows.length
    ? html("ul", { class: "rows" }, rows)
    : html("p", { class: "muted" }, "No position is saved in this folder yet.");
  const fromElsewhere = uploadButton("Open a file from elsewhere…", ".toml,.json,.jsonl", ({ path }) =>
    goTo("analyse", { path }),
  );
  openDialog("Open a position", saved, div("buttons", fromElsewhere)).classList.add("small");
}

/** @param {Draft} draft */
export function savePositionDialog(draft) {
  const name = html("input", { value: "table", required: true, autofocus: true });
  const outcome = html("div", { class: "buttons", role: "status" });

  async function save(replace = false) {
    try {
      const { path } = await post("positions/save", { ...draft.request, name: name.value, replace });
      const download = html(
        "a",
        { class: "button", href: `/api/download?${new URLSearchParams({ path })}`, download: "" },
        icon("save"),
        "Download it",
      );
      fill(outcome, html("p", {}, `It is saved as ${path}.`), download);
    } catch (error) {
      const isTaken = error instanceof Refusal && error.status === EXISTS;
      fill(
        outcome,
        html("p", { class: "warning" }, messageOf(error)),
        isTaken && button("Replace it", () => save(true)),
      );
    }
  }

  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  const form = html(
    "form",
    { class: "buttons", onsubmit },
    field("Its name", name),
    html("button", { class: "primary" }, "Save"),
  );
  openDialog("Save this position", form, outcome).classList.add("small");
}

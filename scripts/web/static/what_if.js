// What if?: a variant's progress, and then its before-and-after page.

import { div, fill, html } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { warningList } from "../../../analysis/coaching/board/stage.js";
import { addressOf } from "./address.js";
import { get, messageOf } from "./api.js";
import { box } from "./fields.js";
import { progress } from "./progress.js";
import { variantForm } from "./variant_form.js";

/** @import { RulesChoice, Screen } from "./answers.js" */

/** @typedef {{name: string, page: string, rules_file: string, rules: RulesChoice, commands: string[], warnings: string[]}} Outcome */

const backLink = () => html("a", { class: "button", href: addressOf("what-if") }, "Back to the form");

/** @param {Outcome} outcome @param {string | null} players */
function results({ name, page, rules_file, rules, commands, warnings }, players) {
  return [
    html("h1", {}, name),
    div(
      "buttons",
      html(
        "a",
        { class: "button primary", href: addressOf("", { rules: JSON.stringify(rules), players }) },
        "Play this variant",
      ),
      html("a", { class: "button", href: rules_file, download: "" }, icon("save"), "Download the rules file"),
      html("a", { class: "button", href: page, target: "_blank" }, "Open the page alone"),
      backLink(),
    ),
    html(
      "details",
      {},
      html("summary", {}, "The commands that repeat it in a terminal"),
      html("pre", {}, commands.join("\n")),
    ),
    ...warningList(warnings),
    html("iframe", { class: "report", src: page, title: "Before and after" }),
  ];
}

/** @type {Screen} */
export async function whatIfScreen(address, leaving) {
  const id = address.get("id");
  if (!id) return variantForm();
  const work = progress(await get(`jobs/${encodeURIComponent(id)}`), leaving);
  const note = html(
    "p",
    { class: "muted" },
    "You can leave this screen, and play meanwhile. The variant stays listed under What if?",
  );
  const page = div(
    "page broad",
    html("h1", {}, "What if?"),
    box("The bots are playing it both ways", work.element, note),
  );
  /** @param {string} text */
  const ended = (text) =>
    fill(
      page,
      html("h1", {}, "What if?"),
      html("p", { class: "warning", role: "status" }, text),
      div("buttons", backLink()),
    );
  work.result.then(
    (outcome) => (outcome ? fill(page, results(outcome, address.get("players"))) : ended("It was cancelled.")),
    (error) => ended(messageOf(error)),
  );
  return page;
}

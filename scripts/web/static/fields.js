// The controls that forms are made of.

import { button, div, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { upload } from "./api.js";

/** @import { Attributes, Children } from "../../../analysis/coaching/board/dom.js" */

/** @param {string} label @param {Element} control @param {Children} [note] */
export const field = (label, control, note) =>
  html(
    control.matches("input, select") ? "label" : "div",
    { class: "field" },
    span("label", label),
    control,
    note && span("note", note),
  );

/**
 * A few buttons, of which one is pressed.
 * @template T
 * @param {string} label
 * @param {[T, Children][]} choices
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map(([value, face]) =>
    button(face, () => choose(value), { "aria-pressed": String(value === chosen), "data-key": `${label}:${value}` }),
  );
  return html("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/** @param {string} label @param {[string, string][]} choices @param {string} chosen @param {(value: string) => unknown} choose */
export function menu(label, choices, chosen, choose) {
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const select = html("select", { "aria-label": label, "data-key": label }, options);
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/** @param {Attributes} attributes @param {(text: string) => unknown} change */
export function textBox(attributes, change) {
  const input = html("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  input.addEventListener("input", () => change(input.value));
  return input;
}

/** @param {string} label @param {number} value @param {(value: number) => unknown} change */
export function counter(label, value, change, least = 0) {
  return div(
    "counter",
    button("−", () => change(value - 1), {
      "aria-label": `${label}: one less`,
      "data-key": `${label}:less`,
      disabled: value <= least,
    }),
    html("output", { "aria-label": label }, value),
    button("+", () => change(value + 1), { "aria-label": `${label}: one more`, "data-key": `${label}:more` }),
  );
}

/** @param {string} label @param {string} accept @param {(stored: {path: string, kind: string}) => unknown} use */
export function uploadButton(label, accept, use) {
  const input = html("input", { type: "file", accept, hidden: true, "aria-label": label });
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) await use(await upload(file));
  });
  return span(
    "upload",
    button([icon("open"), label], () => input.click()),
    input,
  );
}

/** A button that cannot be pressed again until its work is done. @param {Children} label @param {() => Promise<unknown>} work */
export function workButton(label, work) {
  const press = async () => {
    const spinner = span("spinner");
    pressed.prepend(spinner);
    pressed.disabled = true;
    await work().finally(() => {
      spinner.remove();
      pressed.disabled = false;
    });
  };
  const pressed = button(label, press, { class: "primary" });
  return pressed;
}

/** @param {string} title @param {Children[]} contents */
export const box = (title, ...contents) => html("section", { class: "box" }, html("h2", {}, title), ...contents);

/** @param {number} seconds Since 1970. */
export const dateText = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

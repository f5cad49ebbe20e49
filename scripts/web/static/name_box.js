// A list of cards. A name is completed as it is typed, and Enter adds it.

import { button, div, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { portrait } from "../../../analysis/coaching/board/portraits.js";
import { amounts } from "../../../analysis/coaching/board/tokens.js";

/** @import { Animal } from "../../../analysis/coaching/board/types.js" */

const MOST_SUGGESTED = 6;

/** @param {string} label @param {Animal[]} animals Those that may be named. @param {string[]} names @param {(names: string[]) => void} change */
export function nameBox(label, animals, names, change) {
  const id = label.replaceAll(/\W/g, "-");
  const list = html("ul", { class: "suggestions", role: "listbox", id, "aria-label": "Suggestions" });
  const input = html("input", {
    role: "combobox",
    placeholder: names.length ? "" : "Type a name…",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    "data-key": label,
  });
  /** @type {Animal[]} */
  let found = [];
  let at = 0;

  /** @param {number} place */
  function suggest(place) {
    const typed = input.value.trim().toLowerCase();
    const rank = (/** @type {Animal} */ { name }) =>
      Number(name !== typed) + Number(!name.startsWith(typed)) + Number(names.includes(name)) / 2;
    found = typed
      ? animals
          .filter(({ name }) => name.includes(typed))
          .sort((a, b) => rank(a) - rank(b))
          .slice(0, MOST_SUGGESTED)
      : [];
    at = (place + found.length) % found.length || 0;
    const options = found.map(({ name, yields }, number) => {
      /** Before the box loses its focus. @param {Event} event */
      const onmousedown = (event) => {
        event.preventDefault();
        change([...names, name]);
      };
      return html(
        "li",
        { role: "option", id: `${id}-${number}`, "aria-selected": String(number === at), onmousedown },
        portrait(name),
        span("", name),
        amounts(yields),
      );
    });
    fill(list, options, typed && !found.length && html("li", { class: "muted" }, "No card here has that name."));
    input.ariaExpanded = String(found.length > 0);
    input.setAttribute("aria-activedescendant", `${id}-${at}`);
  }

  input.addEventListener("input", () => suggest(0));
  input.addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (way) suggest(at + way);
    else if (["Enter", ",", "Tab"].includes(event.key) && found.length) change([...names, found[at].name]);
    else if (event.key === "Backspace" && !input.value && names.length) change(names.slice(0, -1));
    else return;
    event.preventDefault();
  });
  const chips = names.map((name, place) =>
    button([name, icon("close")], () => change(names.toSpliced(place, 1)), {
      class: "chip",
      tabindex: -1,
      "aria-label": `Remove ${name}`,
    }),
  );
  return div("name-box", chips, input, list);
}

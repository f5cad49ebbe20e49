// The parts of the What if? form: the rules, the cards, the trees and the spirits.

import { isSold } from "../../../analysis/coaching/board/card.js";
import { div, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { portrait } from "../../../analysis/coaching/board/portraits.js";
import { spirit } from "../../../analysis/coaching/board/tokens.js";
import { plantedTree } from "../../../analysis/coaching/board/tree.js";
import { capital, ELEMENTS, ROUTES } from "../../../analysis/coaching/board/words.js";
import { field, menu, textBox } from "./fields.js";

/** @import { Attributes } from "../../../analysis/coaching/board/dom.js" */
/** @import { Piece, Rules } from "../../../analysis/coaching/board/types.js" */
/** @import { Option } from "./answers.js" */

/** What has been typed, by the rules' keys. @typedef {{settings: Record<string, string>, set: (key: string, text: string, usual: string) => void}} Changes */

const START_CELL = "c2";
const SYMBOLS = ["none", "solitary", "gregarious"];

/** @param {unknown} value */
const typedForm = (value) =>
  typeof value === "boolean" ? (value ? "yes" : "no") : Array.isArray(value) ? value.join(", ") : String(value ?? "");

/** @param {Changes} changes @param {string} key @param {unknown} value As it is unchanged. @param {Attributes & {choices?: string[]}} attributes */
function setting(changes, key, value, { choices, ...attributes } = {}) {
  const usual = typedForm(value);
  const now = changes.settings[key] ?? usual;
  /** @param {string} text */
  const set = (text) => {
    control.classList.toggle("altered", text !== usual);
    changes.set(key, text, usual);
  };
  const control = choices
    ? menu(
        key,
        choices.map((choice) => [choice, choice]),
        now,
        set,
      )
    : textBox({ value: now, ...attributes }, set);
  control.ariaLabel = attributes["aria-label"] ?? key;
  control.classList.toggle("altered", now !== usual);
  return control;
}

/** @param {Changes} changes @param {Option[]} options */
export function optionFields(changes, options) {
  const fields = options.map(({ key, title, text, kind, value, low, high, choices }) => {
    const kindOf = {
      number: { type: "number", min: low, max: high },
      switch: { choices: ["yes", "no"] },
      choice: { choices },
    }[kind];
    return field(title, setting(changes, key, value, { "aria-label": title, ...kindOf }), text);
  });
  return div("options", fields);
}

/** @param {Changes} changes @param {string} table @param {Piece} piece */
function cellsOf(changes, table, piece) {
  /** @param {string} column @param {unknown} value @param {Attributes} attributes */
  const cell = (column, value, attributes = { type: "number" }) =>
    html(
      "td",
      { class: `of-${column}` },
      setting(changes, `${table}.${piece.name}.${column}`, value, {
        "aria-label": `${piece.name}: ${column}`,
        ...attributes,
      }),
    );
  const numbers = [cell("cost", piece.cost), ...ELEMENTS.map((element) => cell(element, piece.yields[element] ?? 0))];
  return { cell, numbers, words: [cell("tags", piece.tags, {}), cell("ability", piece.ability, {})] };
}

const elementHeads = () => ELEMENTS.map((element) => html("th", {}, icon(element), element));

/** @param {string[]} middle @param {HTMLElement[]} rows */
function sheet(middle, rows) {
  const heads = (/** @type {string[]} */ names) => names.map((name) => html("th", {}, name));
  const head = html(
    "thead",
    {},
    html("tr", {}, heads(["name", "cost"]), elementHeads(), heads([...middle, "tags", "ability"])),
  );
  const find = textBox({ type: "search", placeholder: "Find by name…", "aria-label": "Find by name" }, (text) => {
    for (const row of rows) row.hidden = !row.firstChild?.textContent?.includes(text.trim().toLowerCase());
  });
  return [find, abilityGuide(), div("scrolling", html("table", {}, head, html("tbody", {}, rows)))];
}

/** @param {Changes} changes @param {Rules} rules */
export function animalFields(changes, rules) {
  const rows = rules.animals.map((animal) => {
    const { cell, numbers, words } = cellsOf(changes, "animals", animal);
    const name = html(
      "th",
      {},
      div(
        "named",
        portrait(animal.name),
        animal.name,
        html("small", {}, isSold(animal) ? `level ${animal.level}` : animal.level),
      ),
    );
    return html(
      "tr",
      {},
      name,
      numbers,
      cell("symbol", animal.symbol || "none", { choices: SYMBOLS }),
      cell("copies", animal.copies),
      words,
    );
  });
  return sheet(["symbol", "copies"], rows);
}

/** @param {Changes} changes @param {Rules} rules */
export function treeFields(changes, rules) {
  const rows = rules.trees.map((tree) => {
    const { cell, numbers, words } = cellsOf(changes, "trees", tree);
    const name = html("th", {}, div("named", div("cell", plantedTree(rules, tree.name).firstChild), tree.name));
    return html("tr", {}, name, numbers, cell(`stock_${rules.players}p`, tree.stock), words);
  });
  return sheet(["stock"], rows);
}

/** @param {Changes} changes @param {Rules} rules */
export function forestFields(changes, rules) {
  const cells = rules.cells.map(({ cell, bonus, amount }) => {
    const text = bonus ? `${bonus}${amount ? `+${amount}` : ""}` : "";
    const control =
      cell === START_CELL
        ? span("muted", "The starting tree")
        : setting(changes, `forest.${cell}`, text, { "aria-label": `The bonus of ${cell}` });
    return field(cell, control);
  });
  const lines = [..."abcde123"].map((line) => {
    const name = `${Number(line) ? "row" : "column"} ${line}`;
    const yields = rules.lines.find((found) => found.line === line)?.yields ?? {};
    const amounts = ELEMENTS.map((element) =>
      html(
        "td",
        {},
        setting(changes, `forest.${line}.${element}`, yields[element] ?? 0, {
          type: "number",
          "aria-label": `${name}: ${element}`,
        }),
      ),
    );
    return html("tr", {}, html("th", {}, name), amounts);
  });
  return [
    html("p", {}, "Planting on a cell may give a bonus action, such as ", html("code", {}, "attract+3"), "."),
    div("cells", cells),
    html("p", {}, "A full column or row yields this in every round."),
    div(
      "scrolling",
      html(
        "table",
        { class: "lines" },
        html("thead", {}, html("tr", {}, html("td"), elementHeads())),
        html("tbody", {}, lines),
      ),
    ),
  ];
}

/** @param {Changes} changes @param {Rules} rules */
export function spiritFields(changes, rules) {
  const rows = rules.seats.map(({ goals, bust_limit, ability }, who) => {
    /** @param {string} label @param {string} key @param {unknown} value @param {Attributes} attributes */
    const own = (label, key, value, attributes = { type: "number" }) =>
      field(
        label,
        setting(changes, `${key}.${who + 1}`, value, { "aria-label": `Seat ${who + 1}: ${label}`, ...attributes }),
      );
    const numbers = [
      ...ROUTES.map((route) => own(`${capital(route)} goal`, `goal_${route}`, goals[route])),
      own("Bust limit", "bust_limit", bust_limit),
    ];
    return div(
      "spirit-row",
      spirit(who + 1),
      own("Ability", "ability", "", { placeholder: ability || "none" }),
      numbers,
    );
  });
  return [abilityGuide(), ...rows];
}

function abilityGuide() {
  const examples = [
    "+1 water per bird",
    "+2 flower if gregarious >= 1",
    "repeat plant",
    "fireproof",
    "+1 fragment if behind >= 3",
    "+1 action",
    "bonus move; -1 sun",
  ];
  return html(
    "details",
    { class: "guide" },
    html("summary", {}, "How to write an ability"),
    html(
      "p",
      {},
      "Write an effect, then perhaps “per” and a count, then perhaps “if” and a condition. Put a semicolon between clauses.",
    ),
    html(
      "p",
      {},
      examples.map((example) => html("code", {}, example)),
    ),
    html(
      "p",
      {},
      "You can count a tag of your own, or cards, solitary, gregarious, trees, fire, fragments, varans, round or behind.",
    ),
  );
}

// The What if? form: change the game, see the changes listed, and press one button.

import { card } from "../../../analysis/coaching/board/card.js";
import { button, div, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";
import { stockedTree } from "../../../analysis/coaching/board/tree.js";
import { addressOf, goTo } from "./address.js";
import { get, messageOf, post, sleep } from "./api.js";
import { box, field, menu, segments, textBox, uploadButton, workButton } from "./fields.js";
import { PLAYER_COUNTS } from "./new_game.js";
import { animalFields, forestFields, optionFields, spiritFields, treeFields } from "./variant_fields.js";

/** @import { Rules } from "../../../analysis/coaching/board/types.js" */
/** @import { Home, Option } from "./answers.js" */

/** @typedef {{rules: Rules, options: Option[]}} Described */
/** @typedef {"animals" | "trees" | "file"} FileKind */

const TYPING_PAUSE = 250;
const TABS = ["Rules", "Cards", "Trees", "Forest", "Spirits", "Files"];
/** @type {[string, string][]} */
const GAME_COUNTS = [
  ["2000", "2,000: a rough look"],
  ["20000", "20,000: the usual"],
  ["200000", "200,000: small effects too"],
];
/** @type {[FileKind, string, string][]} */
const FILES = [
  ["animals", "A sheet of animals", ".csv,.xlsx"],
  ["trees", "A sheet of trees", ".csv,.xlsx"],
  ["file", "A rules file", ".toml"],
];

class VariantForm {
  #tab = TABS[0];
  #editor = html("section", { class: "box editor" });
  #changeList = html("div", { class: "changes", "aria-live": "polite" });
  #runForm = div("run");
  #checks = 0;

  /** @param {Home} home @param {Described} base */
  constructor(home, base) {
    this.home = home;
    this.base = base;
    /** @type {{name: string, players: number, strategy: string, games: string, files: Partial<Record<FileKind, string>>, settings: Record<string, string>}} */
    this.asked = {
      name: "",
      players: 3,
      strategy: "expert",
      games: "20000",
      files: {},
      settings: {},
      ...JSON.parse(sessionStorage.getItem("variant") ?? "{}"),
    };
    const earlier = home.what_ifs.map(({ id, name, state }) =>
      html(
        "li",
        {},
        div("", html("b", {}, name), state !== "done" && html("p", { class: "muted" }, state)),
        html("a", { class: "button", href: addressOf("what-if", { id }) }, "Open"),
      ),
    );
    this.element = div(
      "page broad",
      html("h1", {}, "What if?"),
      html(
        "p",
        { class: "muted" },
        "Change anything here. Bots then play the game both ways, and you get a page that sets the two side by side.",
      ),
      div(
        "columns",
        this.#editor,
        div(
          "stack-of",
          box("Your changes", this.#changeList, this.#runForm),
          earlier.length > 0 && box("Earlier variants", html("ul", { class: "rows" }, earlier)),
        ),
      ),
    );
  }

  get settings() {
    return this.asked.settings;
  }

  /** An emptied tag or ability is cleared by the word "none". */
  get #choice() {
    const settings = Object.entries(this.settings).map(([key, text]) => [key, text.trim() || "none"]);
    return { ...this.asked.files, settings: Object.fromEntries(settings) };
  }

  /** @param {string} key @param {string} text @param {string} usual */
  set(key, text, usual) {
    if (text === usual) delete this.settings[key];
    else this.settings[key] = text;
    this.#check(TYPING_PAUSE);
  }

  /** The form starts from the files, at this number of players. @param {object} changes */
  async rebase(changes) {
    const { files, players } = { ...this.asked, ...changes };
    this.base = await post("rules", { rules: files, players });
    Object.assign(this.asked, changes);
    this.draw();
  }

  draw() {
    this.#drawEditor();
    this.#drawRunForm();
    this.#check(0);
  }

  #drawEditor() {
    const { rules, options } = this.base;
    const parts = [
      () => optionFields(this, options),
      () => animalFields(this, rules),
      () => treeFields(this, rules),
      () => forestFields(this, rules),
      () => spiritFields(this, rules),
      () => this.#fileFields(),
    ];
    const tabs = segments(
      "What to change",
      TABS.map((tab) => [tab, tab]),
      this.#tab,
      (tab) => {
        this.#tab = tab;
        this.#drawEditor();
      },
    );
    fill(this.#editor, tabs, parts[TABS.indexOf(this.#tab)]());
  }

  #fileFields() {
    const rows = FILES.map(([kind, label, accept]) => {
      const use = (/** @type {{path: string}} */ { path }) =>
        this.rebase({ files: { ...this.asked.files, [kind]: path } });
      return html(
        "li",
        {},
        div(
          "",
          html("b", {}, label),
          html("p", { class: "muted" }, this.asked.files[kind] ?? accept.replace(",", " or ")),
        ),
        uploadButton(`Upload ${label.toLowerCase()}`, accept, use),
      );
    });
    const note = html(
      "p",
      { class: "muted" },
      "To add new cards or trees, upload a sheet with a row for each. ",
      html("code", {}, "lfsim components"),
      " writes the standard sheets to start from.",
    );
    return [note, html("ul", { class: "rows" }, rows)];
  }

  #drawRunForm() {
    const { asked } = this;
    const keep = (/** @type {string} */ key) => (/** @type {string} */ value) => Object.assign(asked, { [key]: value });
    const start = async () => {
      const { name, players, strategy, games } = asked;
      sessionStorage.setItem("variant", JSON.stringify(asked));
      const { id } = await post("what-ifs", {
        name: name.trim() || "My variant",
        rules: this.#choice,
        players,
        strategy,
        games: Number(games),
      });
      goTo("what-if", { id, players });
    };
    fill(
      this.#runForm,
      field("Its name", textBox({ value: asked.name, placeholder: "My variant" }, keep("name"))),
      div(
        "pair",
        field(
          "Players",
          segments("Players", PLAYER_COUNTS, asked.players, (players) => this.rebase({ players })),
        ),
        field(
          "Played by",
          menu(
            "Played by",
            this.home.rivals.map(({ name }) => [name, name]),
            asked.strategy,
            keep("strategy"),
          ),
        ),
      ),
      field("Games each way", menu("Games each way", GAME_COUNTS, asked.games, keep("games"))),
      workButton("Play it both ways", start),
    );
  }

  /** @param {number} delay */
  async #check(delay) {
    const check = ++this.#checks;
    sessionStorage.setItem("variant", JSON.stringify(this.asked));
    await sleep(delay);
    if (check !== this.#checks) return;
    /** @type {Described | string} */
    const answer = await post("rules", { rules: this.#choice, players: this.asked.players }).catch(messageOf);
    if (check !== this.#checks) return;
    const rows = this.#changeRows();
    const outcome =
      typeof answer === "string"
        ? html("p", { class: "warning", role: "alert" }, answer)
        : this.#previews(answer.rules);
    fill(
      this.#changeList,
      rows.length ? html("ul", {}, rows) : html("p", { class: "muted" }, "Nothing is changed yet."),
      outcome,
    );
  }

  #changeRows() {
    /** @param {string} label @param {string} value @param {() => unknown} undo */
    const row = (label, value, undo) =>
      html(
        "li",
        {},
        span("", `${label}: `, html("b", {}, value)),
        button(icon("close"), undo, { class: "plain", "aria-label": `Undo ${label}` }),
      );
    const files = FILES.filter(([kind]) => this.asked.files[kind]).map(([kind, label]) =>
      row(label, this.asked.files[kind] ?? "", () =>
        this.rebase({ files: { ...this.asked.files, [kind]: undefined } }),
      ),
    );
    const settings = Object.entries(this.#choice.settings).map(([key, text]) => {
      const title = this.base.options.find((option) => option.key === key)?.title;
      const label =
        title ??
        key
          .replace(/^(animals|trees)\./, "")
          .replace(/^(\w+)\.(\d)$/, "$1 of seat $2")
          .replaceAll(/[._]/g, " ");
      return row(label, String(text), () => {
        delete this.settings[key];
        this.draw();
      });
    });
    return [...files, ...settings];
  }

  /** The cards and trees that were changed, as they would be printed. @param {Rules} rules */
  #previews(rules) {
    const isChanged = (/** @type {string} */ start) => Object.keys(this.settings).some((key) => key.startsWith(start));
    const cards = rules.animals
      .filter(({ name }) => isChanged(`animals.${name}.`))
      .map(({ name }) => card(rules, name));
    const trees = rules.trees
      .filter(({ name }) => isChanged(`trees.${name}.`))
      .map((tree) => stockedTree(tree, tree.stock, false));
    return div("spread", cards, trees);
  }
}

export async function variantForm() {
  const [home, base] = await Promise.all([get("home"), post("rules", { rules: {}, players: 3 })]);
  const form = new VariantForm(home, base);
  // A file that was uploaded earlier may be gone.
  await form.rebase({}).catch(() => form.rebase({ files: {} }));
  return form.element;
}

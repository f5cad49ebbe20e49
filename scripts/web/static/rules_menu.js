// Choosing the rules of a game or a position.

import { menu } from "./fields.js";

/** @import { Home, RulesChoice } from "./answers.js" */

/** @param {Home} home @param {RulesChoice} chosen It is listed too, if it is no plain file. @param {(rules: RulesChoice) => unknown} choose */
export function rulesMenu(home, chosen, choose) {
  const files = home.rules.filter(({ file }) => file);
  /** @type {[string, string][]} */
  const choices = [["{}", "Standard"]];
  for (const { file, text } of files) choices.push([JSON.stringify({ file }), text || file]);
  const current = JSON.stringify(chosen, (_, value) => value ?? undefined).replace('{"settings":{}}', "{}");
  if (!choices.some(([value]) => value === current)) choices.push([current, chosen.file ?? "Its own rules"]);
  return menu("Rules", choices, current, (value) => choose(JSON.parse(value)));
}

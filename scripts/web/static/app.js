// Starts the app, and shows the screen that the address names.

import { all, div, fill, html, span } from "../../../analysis/coaching/board/dom.js";
import { startTooltips } from "../../../analysis/coaching/board/tooltip.js";
import { analyseScreen } from "./analyse.js";
import { messageOf, Refusal } from "./api.js";
import { homeScreen } from "./home.js";
import { clearAlert, showAlert, watchPreparations } from "./notices.js";
import { playScreen } from "./play.js";
import { reviewScreen } from "./review.js";
import { themeButton } from "./theme.js";
import { whatIfScreen } from "./what_if.js";

/** @import { Screen } from "./answers.js" */

/** @type {Map<string, Screen>} */
const SCREENS = new Map([
  ["#/play", playScreen],
  ["#/analyse", analyseScreen],
  ["#/review", reviewScreen],
  ["#/what-if", whatIfScreen],
]);

const main = all(document.body, "main")[0];
const masthead = all(document.body, ".masthead")[0];
let visit = new AbortController();

async function showScreen() {
  visit.abort();
  visit = new AbortController();
  const leaving = visit.signal;
  const [name, query] = location.hash.split("?");
  const links = all(masthead, "nav a");
  const current = links.find((link) => link.getAttribute("href") === name) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  document.title = `${current.textContent} · lfsim`;
  clearAlert();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(main, div("waiting", span("spinner"), "Setting the table…"));
  const screen = await (SCREENS.get(name) ?? homeScreen)(new URLSearchParams(query), leaving).catch((error) => {
    if (!(error instanceof Refusal)) reportError(error);
    return div(
      "page narrow",
      html("h1", {}, "That could not be opened"),
      html("p", { role: "alert" }, messageOf(error)),
      html("a", { href: "#/" }, "Go to the first screen"),
    );
  });
  if (leaving.aborted) return;
  fill(main, screen);
  scrollTo(0, 0);
}

// So a button's action need not catch what the server refuses.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  showAlert(event.reason);
});
addEventListener("hashchange", showScreen);
watchPreparations(masthead);
masthead.append(themeButton());
startTooltips();
showScreen();

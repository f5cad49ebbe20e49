// Starts the single-file page of `show` and `review`, which game_page.py puts together.

import { startTooltips } from "./tooltip.js";
import { Viewer } from "./viewer.js";

const stored = JSON.parse(document.getElementById("game")?.textContent ?? "");
const stepInAddress = () => Number(location.hash.replace("#step=", ""));
// In a notebook the page has no address of its own.
const keepAddress = (/** @type {number} */ step) => self === top && history.replaceState(null, "", `#step=${step}`);
const viewer = new Viewer(stored, keepAddress);
document.querySelector("main")?.append(viewer.element);
viewer.show(location.hash ? stepInAddress() : (stored.mistakes?.[0]?.step ?? 0));
if (stored.mistakes) viewer.review(stored.mistakes);
addEventListener("keydown", (event) => viewer.onKey(event));
addEventListener("hashchange", () => viewer.show(stepInAddress()));
startTooltips();

// Light or dark. The system decides, until the button is pressed.

import { button } from "../../../analysis/coaching/board/dom.js";
import { icon } from "../../../analysis/coaching/board/icons.js";

export function themeButton() {
  const chosen = document.documentElement.dataset;
  chosen.theme = localStorage.getItem("theme") ?? "";
  const change = () => {
    const isDark = chosen.theme ? chosen.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    chosen.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", chosen.theme);
  };
  return button(icon("theme"), change, { class: "plain theme", "aria-label": "Light or dark", title: "Light or dark" });
}

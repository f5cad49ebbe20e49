"""Driving a page in Chromium as a person would."""

import json
import shutil
from contextlib import contextmanager

import pytest

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 700}
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
# Playwright itself turns off the sandbox and the browser's own traffic.
_FLAGS = ["--disable-gpu", "--disable-quic"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def visiting(browser, address, size=LAPTOP, **options):
    """A page that must raise no error, break no security policy, and ask for nothing from elsewhere."""
    home = address.partition("#")[0]
    faults = []
    # Nobody looks at the pixels, and a quarter of them is quicker to paint.
    options = {"viewport": size, "reduced_motion": "reduce", "device_scale_factor": 0.5} | options
    with browser.new_context(**options) as context:
        context.set_default_timeout(180_000)  # the first game may have to be compiled
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "status of 4" in said.text or faults.append(said.text))
        page.on("request", lambda request: request.url.startswith((home, "data:")) or faults.append(request.url))
        page.goto(address)
        yield page
    assert faults == []


def is_in_view(page, selector):
    """Whether all that matches and is drawn lies in the window, and clear of the bar. Something must be drawn."""
    return page.evaluate(
        """selector => {
          const bar = document.querySelector(".bar").getBoundingClientRect();
          const bottom = bar.top > innerHeight / 2 ? bar.top : innerHeight;
          const boxes = [...document.querySelectorAll(selector)].map(found => found.getBoundingClientRect());
          const drawn = boxes.filter(box => box.width);
          const fits = box => box.top >= 0 && box.left >= 0 && box.bottom <= bottom && box.right <= innerWidth;
          return drawn.length > 0 && drawn.every(fits) && document.documentElement.scrollWidth <= innerWidth;
        }""",
        selector,
    )


def decision(page):
    """Wait until the game is at rest, and say what it asks for."""
    return page.locator(".stage[aria-busy=false], body:not(:has(.stage)) .alert").get_attribute("data-decision")


_NEXT_CLICK = """([drawing, acting, luck]) => {
  const asked = document.querySelector(".stage[aria-busy=false]")?.dataset.decision;
  if (!asked || asked === "over") return asked && "[]";
  for (const selector of asked === "draw" ? drawing : acting) {
    const found = [...document.querySelectorAll(selector)].filter(piece => piece.offsetParent);
    if (!found.length) continue;
    const piece = found[Math.floor(luck * found.length)];
    const box = piece.getBoundingClientRect();
    return JSON.stringify([box.x + box.width / 2, box.y + box.height / 2, piece.dataset.key]);
  }
}"""


def click_on(page, rng):
    """One click towards a legal move, or none if the game is over. It gives the key of what was clicked.

    It clicks at a point of the window, so a piece that is covered or out of view cannot be played.
    """
    bold = rng.choice([[], [], ["[data-verb=discard]:enabled, .deck.lit"]])
    drawing = ["[data-verb=safe]:enabled", *bold, "[data-verb=stop]"]
    pieces = "[data-verb=steal], [data-verb=finish], .lit:not(.is-picked)"
    acting = [".cell.lit", *rng.sample([".action:enabled", pieces], 2)]
    found = page.wait_for_function(_NEXT_CLICK, arg=[drawing, acting, rng.random()], polling=15).json_value()
    if found == "[]":
        return None
    x, y, key = json.loads(found)
    page.mouse.click(x, y)
    return key

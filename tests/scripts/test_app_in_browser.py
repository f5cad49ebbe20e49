import random
import re
import shutil
from itertools import islice
from pathlib import Path

import pytest

import lfsim
from lfsim.scripts.web.server import serving
from tests.browser import LAPTOP, PHONE, chromium, click_on, decision, is_in_view, needs_chromium, visiting

pytestmark = needs_chromium
EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(EXAMPLES / "expansion", root / "expansion")
    return root


@pytest.fixture(scope="module")
def visit(folder):
    with serving(folder) as address, chromium() as browser:
        yield lambda screen="", size=LAPTOP, **options: visiting(browser, f"{address}#/{screen}", size, **options)


def sending(page, route, **fields):
    """Add to the page's requests what it has no control for: a seed, or fewer games."""
    page.route(f"**/api/{route}", lambda sent: sent.continue_(post_data=sent.request.post_data_json | fields))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def start(page, rivals, seat=1, rules="Standard", pace="Instant"):
    sending(page, "games", seed=3)
    page.evaluate("pace => localStorage.setItem('pace', pace)", pace)
    page.click(f"[data-key='Players:{len(rivals) + 1}']")
    page.click(f"[data-key='Your seat:{seat}']")
    for place, rival in enumerate(rivals):
        page.locator(".chair select").nth(place).select_option(rival)
    page.get_by_label("Rules").select_option(label=rules)
    press(page, "Start the game")
    decision(page)
    return page.evaluate("new URLSearchParams(location.hash.split('?')[1]).get('path')")


def labels(page, selector):
    return page.eval_on_selector_all(selector, "found => found.map(piece => piece.ariaLabel)")


def line_of(page, seat):
    return page.locator(f".mat[data-seat='{seat}'] .card .name").all_text_contents()


@pytest.mark.parametrize(
    ("rivals", "size", "rules"),
    [
        (["tree-rush"], LAPTOP, "As the publisher's rulebook reads"),
        (["tree-rush"], PHONE, "Standard"),
        (["tree-rush"] * 3, LAPTOP, "expansion"),
        (["tree-rush"] * 3, PHONE, "Standard"),
    ],
    ids=["two-wide", "two-narrow", "four-wide", "four-narrow"],
)
def test_a_whole_game_is_played_by_clicking_and_its_record_passes_replay(visit, folder, cli, rivals, size, rules):
    rng = random.Random(1)
    with visit(size=size) as page:
        path = start(page, rivals, seat=2, rules=rules)
        clicked = list(islice(iter(lambda: click_on(page, rng), None), 500))
        outcome = cli("replay --json", folder / path).json
        assert outcome["finished"] and len({key.split(":")[0] for key in clicked}) > 3
        for seat, scores in enumerate(outcome["scores"], start=1):
            tracks = labels(page, f".mat[data-seat='{seat}'] .track")
            assert tracks == [f"{route} {score} of 12" for route, score in scores.items()]
            assert page.locator(f".mat[data-seat='{seat}'] .ribbon").count() == (seat in outcome["winners"])
        assert page.text_content(".caption").endswith(page.text_content(".ribbon").removeprefix("Wins") + ".")
        assert is_in_view(page, ".mat, .pane, .seat-tab, .ribbon") and page.locator(".alert").count() == 0


def test_play_by_keyboard_with_undo_a_hint_a_reload_and_a_second_tab(visit):
    with visit(color_scheme="dark") as page:
        start(page, ["tree-rush"])
        before = line_of(page, 1)
        page.keyboard.press("d")
        decision(page)
        drawn = line_of(page, 1)
        assert drawn[:-1] == before and line_of(page, 2) == []
        assert re.fullmatch(r"\d+%bust", page.text_content(".piles + .risk"))
        for key, line in (("u", before), ("d", drawn)):
            page.keyboard.press(key)
            decision(page)
            assert line_of(page, 1) == line
        page.reload()
        assert decision(page) == "draw" and line_of(page, 1) == drawn

        other = page.context.new_page()
        other.goto(page.url)
        for key in "ws":
            decision(other)
            other.keyboard.press(key)
        assert decision(other) == "action"
        page.keyboard.press("d")
        page.wait_for_selector(".alert")
        assert decision(page) == "action" and line_of(page, 2) == line_of(other, 2) != []

        page.keyboard.press("?")
        assert "solitary" in page.text_content("dialog")
        page.keyboard.press("Escape")
        page.hover(".market .card")
        assert "It costs" in page.locator(".tooltip:popover-open").text_content()
        for key in ("p", "Enter", "Enter"):
            page.keyboard.press(key)
        decision(page)
        assert page.locator(".mat[data-seat='1'] .planted").count() == 2

        page.keyboard.press("h")
        assert "% to win" in page.locator(".turns li").first.text_content() and page.text_content(".reason")
        assert page.locator(".board .mark.better").count() > 0
        press(page, "Play this")
        assert decision(page) == "draw" and page.text_content(".round") == "Round 2"


def test_the_bots_steps_come_one_at_a_time_and_can_be_skipped(visit):
    with visit(size=PHONE) as page:
        start(page, ["tree-rush"], seat=2, pace="Slow")
        page.keyboard.press("w")
        decision(page)
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.keyboard.press("s")
        page.wait_for_selector("[data-key=skip]")
        while page.locator(".log .of-action").count() == 0:
            page.clock.run_for(1000)
        assert page.locator(".log .of-action").count() == 1 and "Seat 1 (tree-rush)" in page.text_content(".caption")
        assert is_in_view(page, ".mat[data-seat='1'], .changed, .gone")
        press(page, "Skip to my move")
        assert decision(page) == "action" and page.locator(".log .of-action").count() > 1


def test_a_position_is_set_up_advised_on_saved_and_opened_again(visit, folder, cli):
    with visit("analyse") as page:
        sending(page, "positions/advise", games=8)
        page.click("[data-key='Players:2']")
        page.get_by_label("Its line, in the order drawn", exact=True).press_sequentially("bea\nwease\nhar\now\n")
        decision(page)
        page.click("[data-key='gap:1:0']")
        for name in ("wolf", "raven", "Done"):
            press(page, name)
        page.click("[data-key='cell:1:b2']")
        press(page, "5-plant")
        page.click("[data-key='rock:3']")
        press(page, "Add a fire tile of 4")
        page.click("[data-key='cell:2:a1']")
        press(page, "3-sun")
        assert "a1" in page.text_content(".fault") and page.get_by_role("button", name="Get advice").is_disabled()
        page.click("[data-key='cell:2:a1']")
        press(page, "No tree")
        press(page, "Get advice")
        page.wait_for_selector(".turns")
        assert page.locator(".board .mark.better").count() > 0
        press(page, "Show the board after it")
        assert page.locator(".board .changed").count() > 0
        press(page, "Save")
        page.keyboard.press("Enter")
        page.wait_for_selector("text=It is saved as positions/table.toml")
        position = cli("advise --games 2 --by random --workers 1 --json", folder / "positions/table.toml").json[
            "position"
        ]
        first = position["seats"][0]
        assert (first["line"], first["rock"]) == (["bear", "weasel", "hare", "owl"], 3)
        assert (first["forest"]["b2"], position["circle"]) == ("5-plant", [2, 4])
        assert {"wolf", "raven"} <= set(position["market"])
    with visit("analyse", PHONE) as page:
        press(page, "Open")
        page.get_by_role("link", name="Open").click()
        page.wait_for_selector(".mat .card")
        assert line_of(page, 1) == first["line"]
        press(page, "Play from here")
        page.wait_for_selector("[data-decision=action]")
        assert line_of(page, 1) == first["line"]


def test_a_review_opens_at_the_costliest_choice_where_another_move_can_be_tried(visit, folder):
    settings = {"goal_trees": 6, "goal_fire": 6}
    lfsim.run(["random", "random"], games=1, seed=1, settings=settings, out=folder / "stored", workers=1)
    with visit("review") as page:
        sending(page, "reviews", games=40)
        press(page, "Review")
        page.wait_for_selector(".mistakes .open")
        costs = [int(cost[1:]) for cost in page.locator(".heading b").all_text_contents()]
        assert costs == sorted(costs, reverse=True) and page.locator(".curve .badge").count() == len(costs)
        assert "Played" in page.text_content(".turn.played") and "Better" in page.text_content(".turn.better")
        address, caption = page.url, page.text_content(".caption")
        page.keyboard.press("End")
        assert page.url != address and page.locator(".ribbon").count() == 1
        page.goto(address)
        page.wait_for_selector(".mistakes .open")
        assert page.text_content(".caption") == caption
        seat = page.get_attribute(".mat.active", "data-seat")
        line = line_of(page, seat)
        press(page, "Try another move")
        page.wait_for_selector(".playing")
        assert decision(page) != "over" and line_of(page, seat) == line
        assert page.text_content(f".mat[data-seat='{seat}'] .who") == "you"


def test_a_variant_is_cancelled_measured_downloaded_and_played(visit):
    with visit("what-if") as page:
        page.get_by_label("Trees goal", exact=True).fill("0")
        assert "1 to 999" in page.text_content(".changes [role=alert]")
        page.get_by_label("Trees goal", exact=True).fill("9")
        press(page, "Cards")
        page.get_by_label("wolf: cost").fill("2")
        assert page.text_content(".changes .card .cost") == "2"
        press(page, "Files")
        page.get_by_label("Upload a sheet of trees").set_input_files(EXAMPLES / "expansion" / "trees.csv")
        page.wait_for_selector(".changes :text('trees.csv')")
        page.get_by_label("Its name").fill(MARKUP)
        page.get_by_label("Played by").select_option("tree-rush")
        sending(page, "what-ifs", games=5_000_000)
        press(page, "Play it both ways")
        press(page, "Cancel")
        page.wait_for_selector("text=It was cancelled.")
        page.click("text=Back to the form")
        sending(page, "what-ifs", games=50)
        press(page, "Play it both ways")
        assert "goal_trees" in page.frame_locator(".report").locator("body").text_content()
        assert page.text_content("h1") == MARKUP and "lfsim run" in page.text_content("pre")
        with page.expect_download() as download:
            page.click("text=Download the rules file")
        assert "goal_trees = 9" in download.value.path().read_text(encoding="utf-8")
        page.click("text=Play this variant")
        press(page, "Start the game")
        decision(page)
        assert labels(page, ".mat .track.trees") == ["trees 2 of 9"] * 3
        assert "6-willow" in page.text_content(".nursery")


def test_the_first_screen_says_what_is_compiling_until_it_is_ready(visit):
    with visit() as page:
        status = {"ready": False, "preparing": "Compiling expert."}
        page.route("**/api/status", lambda asked: asked.fulfill(json=status))
        page.reload()
        page.wait_for_selector(".preparing:has-text('Compiling expert.')")
        assert page.get_by_role("button", name="Start the game").is_enabled()
        status.update(ready=True, preparing=None)
        page.wait_for_selector(".preparing", state="hidden")

import json
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

import lfsim
from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.game_page import game_page
from lfsim.simcore.narration.moments import moments_of
from lfsim.simcore.narration.story import story_of
from lfsim.simcore.records.reading import GameRecord, record_from
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import standard_rules
from tests.browser import LAPTOP, PHONE, chromium, is_in_view, needs_chromium, visiting
from tests.playing import finish

NAME = "</script><img/src=x>"
BOARD = {"rocks": "plant/none/attract/fragment/extinguish/none/plant", "forest.c1": "move+1", "animals.bear.name": NAME}


def record_of(lineup, settings):
    out = lfsim.run(lineup, games=1, seed=1, settings=settings, workers=1).folders[0]
    return record_from(lfsim.show(out, 0, record=True).summary, standard_rules())


def test_show_tells_the_fire_at_each_start_and_why_the_tie_break_fell(cli):
    lfsim.run(games=1, seed=1, out="run", workers=1)
    story, told = lfsim.show("run", 0).summary, " ".join(cli("show run 0").out.split())
    assert [story["story"][at]["circle_at_start"] for at in (0, -1)] == [[2], [2, 2, 2, 4, 4]]
    assert [(one["seat"], one["sum"]) for one in story["tie_break"]] == [(3, 21), (1, 20), (2, 20)]
    assert "Round 7 Fire on the circle: 2 2 2 4 4" in told
    assert "seat 1 (tree-rush), at the goal in trees, has 12 + 3 + 5 = 20" in told


def test_a_record_as_a_person_writes_it_tells_the_same_story():
    record = record_of(["random", "random"], {"actions": "optional", "bonus_actions": "optional"})
    story = story_of(record)
    assert any(event.endswith("decline") for event in record.events)
    last = max(at for at, event in enumerate(record.events) if event.endswith("stop"))
    record.events[:last] = [event.upper() for event in record.events[:last] if not event.endswith("pass")]
    for seat in (seat for board in story["story"][:-1] for seat in board["seats"]):
        seat["actions"] = [action for action in seat["actions"] if action != "pass"]
    assert story_of(record) == story


def test_a_line_is_not_bust_while_a_fragment_may_still_save_it():
    market = record_of(["random"] * 2, {}).market
    events = ["1 draw bear", "1 draw fox", "1 draw owl", "1 discard", "1 draw lynx", "1 stop"]
    for fragments, busted in ((1, [4, 5]), (2, [5])):
        record = GameRecord(standard_rules().changed({"start_fragments": fragments}), 2, market, events)
        moments = moments_of(record)[0][1:]
        assert [at for at, moment in enumerate(moments) if moment.board["seats"][0]["busted"]] == busted


def test_a_page_repeats_the_terminals_warnings_and_says_when_no_mistake_was_found(cli):
    results = lfsim.run(["random"] * 2, games=1, seed=1, settings={"goal_fire": 30, "round_cap": 1}, out="run")
    assert lfsim.show(results, 0).summary == lfsim.show("run", 0).summary
    Path("game.json").write_text(json.dumps(lfsim.show(results, 0, record=True).summary | {"rule": {}}))
    for command, count in (("show run 0", 2), ("review game.json --games 1 --seed 1 --workers 1", 3)):
        process = finish(f"{command} --html page.html")
        warnings = [line.partition(" ")[2] for line in process.stderr.splitlines() if line.startswith("Warning: ")]
        text = Path("page.html").read_text(encoding="utf-8").partition("<script")[0]
        Path("page.html").unlink()
        assert len(warnings) == count and any("expert" in warning for warning in warnings), process.stderr
        assert all(warning.replace("`", "") in Markup(text).striptags() for warning in warnings)
        assert "`" not in text
        assert ("found no mistake" in text) == command.startswith("review")


@needs_chromium
def test_the_page_is_stepped_through_by_key_and_by_click():
    record = record_of(["tree-rush", "random"], BOARD)
    curve = chance_curve(record)
    choice = next(at for at, event in enumerate(record.events) if "1 plant" in event)
    tree, cell = record.events[choice].split()[2:]
    mistake = {"seat": 1, "round": 1, "event": choice + 1, "cost": 0.2, "low": 0.1, "high": 0.3}
    for side, event in (("played", record.events[choice]), ("better", "1 fragment")):
        mistake |= {side: [event], f"{side}_turn": event[2:], f"{side}_win_rate": 0.5}
    path = Path("game.html").resolve()
    path.write_text(game_page(record, [NAME, "random"], "A game", curve, [mistake]), encoding="utf-8")
    with chromium() as browser, visiting(browser, path.as_uri(), PHONE) as page:

        def check(events):
            board = replay(replace(record, events=record.events[:events])).position.board()
            chances = [point for point in curve if point["event"] <= events][-1]["chances"]
            for seat, mat, chance in zip(board["seats"], page.locator(".mat").all(), chances, strict=True):
                assert mat.locator(".planted").count() == len(seat["forest"])
                assert mat.locator(".line .card:not(.discarded)").count() == len(seat["line"])
                assert mat.locator(".track.fire").get_attribute("aria-label") == f"fire {seat['scores']['fire']} of 12"
                assert mat.locator(".chance").text_content() == f"{int(100 * chance + 0.5)}% to win"
                assert page.get_by_label(f"Seat {seat['seat']} on rock {seat['rock']}", exact=True).count() == 1
            assert page.locator(".market .card:not(.gone)").count() == len(board["market"])

        assert page.text_content(".caption").endswith("A costly choice of seat 1. Better: fragment.")
        assert page.get_attribute(".cell.is-played", "data-key") == f"cell:1:{cell}"
        assert page.get_attribute(".tree.is-played", "data-key") == f"tree:{tree}"
        page.keyboard.press("Home")
        check(0)
        assert page.locator(".rock").count() == 7
        for _ in range(3):
            page.keyboard.press("ArrowRight")
        page.get_by_label("Back a step").click()
        page.reload()
        check(2)
        assert f"Seat 1 ({NAME}) draws the {record.events[1].split()[-1]}." in page.text_content(".caption")
        page.keyboard.press("Shift+ArrowRight")
        check(record.events.index("1 stop") + 1)
        page.get_by_label("On a round").click()
        assert page.text_content(".caption").startswith("Round 2Seat 2 holds the Sacred Tree")
        for _ in range(30):
            page.keyboard.press("ArrowRight")
            assert is_in_view(page, ".mat, .pane, .changed, .gone")
            if page.locator(".log li:last-child.of-action").count():
                assert (
                    page.locator(":is(.pane, .mat):not(.shown) :is(.gone, .cell.changed, .spirit.changed)").count() == 0
                )
        page.locator(".curve .badge").click()
        page.locator(".turn.played").click()
        assert page.get_attribute(".cell.changed", "data-key") == f"cell:1:{cell}"
        page.keyboard.press("End")
        check(len(record.events))
        assert "Won in round" in page.text_content(".caption") and page.get_by_label("On a step").is_disabled()
        page.locator(".curve").click()
        assert 100 < float(page.get_attribute(".cursor", "x1")) < 200
        lfsim.run(["random", "random"], games=1, seed=1, out="run", workers=1)
        page.goto("about:blank")
        page.set_viewport_size(LAPTOP)
        page.set_content(lfsim.show("run", 0)._repr_html_())
        page.frame_locator("iframe").get_by_label("On a step").click()
        assert "Seat 1 (random) draws" in page.frame_locator("iframe").locator(".caption").text_content()

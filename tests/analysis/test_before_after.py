import re
from pathlib import Path

import pytest

import lfsim
from lfsim import Estimate
from lfsim.analysis.designing.before_after import _effect
from lfsim.analysis.designing.rule_changes import changes_in_words
from lfsim.simcore.rulebook.rules import standard_rules


def play(folder, players, seed, strategy="adaptive", **settings):
    lfsim.run([strategy] * players, games=1000, seed=seed, settings=settings, out=folder, summary_only=True, workers=1)
    return folder


def test_the_page_tells_what_changed_and_what_got_worse_at_each_size(cli):
    folders = [play("a2", 2, 1), play("a3", 3, 2), play("b2", 2, 3, goal_fire=9), play("b3", 3, 4, goal_fire=9)]
    summary = cli("report --json --no-report --name printed --name <b>quick</b>", *folders).json
    verdict, changed, better, worse = summary["findings"][:4]
    assert verdict.startswith("“<b>quick</b>” makes the routes more even in some ways and less even in others.")
    assert changed == "“<b>quick</b>” changes the fire score that ends the game from 12 to 9."
    assert re.search(r"With 2 players, the fire goal decides \d\d% of games, up from \d\d%\.", worse)
    assert "With 3 players, the trees goal decides" in better
    fire = {row["players"]: row for row in summary["differences"] if row["figure"] == "wins by fire"}
    for size in (2, 3):
        before, after = (lfsim.load(f"{side}{size}").summary["by_condition"][1]["share"] for side in "ab")
        assert (fire[size]["before"], fire[size]["after"]) == (before, after)
        assert 0 < fire[size]["corrected_low"] < fire[size]["difference_low"] < after - before
    assert [group["group"] for group in summary["groups"]][1:3] == ["printed, 3 players", "<b>quick</b>, 2 players"]
    page = lfsim.load(*folders[::2])
    assert page.summary["before"] == "the standard rules" and page.chart_names[0] == "before_after_2p"


def test_other_players_are_not_taken_for_an_effect_of_the_rules():
    summary = lfsim.load(play("a", 2, 1), play("b", 2, 2, "tree-rush", goal_fire=13)).summary
    assert "played by different strategies" in summary["findings"][1] and "different" in summary["warnings"][0]


@pytest.mark.parametrize("names", [["a", "b", "c"], ["only"], ["a", " "]])
def test_names_that_do_not_fit_the_folders_are_refused(names):
    with pytest.raises(lfsim.InputError, match="name"):
        lfsim.report(play("a", 2, 1), play("b", 2, 1, goal_fire=13), name=names, out="page")
    assert not Path("page").exists()


@pytest.mark.parametrize(
    "settings, told",
    [
        ({"goal_fire_3p": 14}, [("The fire score that ends the game", "12", "14")]),
        ({"goal_fire_2p": 14, "start_rocks_4p.1": 1}, []),
        ({"animals.wolf.cost": 4}, [("The cost of the wolf", "5", "4")]),
        ({"start_fragments.1": 2}, [("Fragments held at the start", "0/0/0", "2/0/0")]),
        ({"forest.b.water": 2}, [("The water that a full column b of the forest yields", "1", "2")]),
        ({"victory_tiles.2": 0}, [("Each player's victory tiles, for seat 2", "1/1/1", "0/0/0")]),
        (
            {"animals.wolf.name": "dingo"},
            [("The wolf", "in the game", "not in the game"), ("The dingo", "not in the game", "in the game")],
        ),
    ],
)
def test_changes_are_told_in_words(settings, told):
    assert [change[:3] for change in changes_in_words(standard_rules(), standard_rules().changed(settings), 3)] == told


@pytest.mark.parametrize(("after", "effect"), [(0.32, "better"), (0.25, "down"), (0.12, "worse")])
def test_a_share_that_crosses_its_fair_value_is_better_only_if_it_is_surely_nearer(after, effect):
    was, now = (Estimate(share, share - 0.025, share + 0.025, 1000) for share in (0.42, after))
    gap = Estimate(after - 0.42, after - 0.42 - 0.09, after - 0.42 + 0.09, 1000)
    assert _effect("conditions", None, was, now, gap) == effect

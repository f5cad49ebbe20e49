"""No verdict without what undermines it."""

import re
from pathlib import Path

import pytest

import lfsim

HOW = "--seed 1 --workers 1 --summary-only --json"


@pytest.mark.parametrize(
    "line",
    [
        "run adaptive tree-rush --games 300",
        "tournament adaptive tree-rush --players 2 --games 100",
        "compare adaptive tree-rush --games 3k",
        "sweep adaptive tree-rush --vary goal_fire=9 --games 200",
        "tune tree-rush --against adaptive --only risk --games 200 --fresh-games 200",
    ],
)
def test_every_command_tells_of_unfinished_games_and_idle_keys(cli, line):
    summary = cli(f"{line} --set round_cap=6 --set goal_fire_4p=9 --no-report {HOW}").json
    assert summary["findings"] == [] or "unfinished" in summary["findings"][1]
    assert "unfinished" in summary["warnings"][0] and "goal_fire_4p has no effect" in summary["warnings"][1]
    assert lfsim.load(summary["out"]).summary["findings"] == summary["findings"]


def test_a_value_for_a_seat_that_nobody_takes_is_warned_of():
    (warning,) = lfsim.run(games=10, settings={"start_fragments.4": 1}).summary["warnings"]
    assert warning.startswith("start_fragments has no effect with 3 players")


def test_a_key_for_each_size_of_table_is_no_slip_unless_an_idle_one_is_varied():
    each = {"goal_fire_2p": 13, "goal_fire_3p": 11, "goal_fire_4p": 10}
    assert lfsim.run(games=10, settings=each).summary["warnings"] == []
    swept = lfsim.sweep(games=10, settings={"goal_fire_3p": 11}, vary={"goal_fire_4p": [9, 10]}, summary_only=True)
    assert any(told.startswith("goal_fire_4p has no effect") for told in swept.summary["warnings"])


def test_the_page_carries_the_doubts_too(cli):
    page = Path(cli(f"compare adaptive tree-rush --games 500 --set round_cap=6 {HOW}").json["report"]).read_text(
        "utf-8"
    )
    assert re.search(r'"verdict">.*</p>\s*<p class="warning">[^<]*unfinished', page)


def test_a_clean_run_has_no_warning_but_points_to_the_learned_player():
    summary = lfsim.run(games=100, seed=1).summary
    assert summary["warnings"] == [] and "panel" in summary["scope"]


def test_an_entrant_that_never_wins_blurs_no_other_rating():
    alone, beside = (
        lfsim.tournament(["adaptive", "tree-rush", *more], players=2, games=300, seed=1, workers=1).summary
        for more in ([], ["random"])
    )
    for without, row in zip(alone["ratings"], beside["ratings"], strict=False):
        assert all(row[key] == pytest.approx(without[key], abs=1) for key in ("rating", "low", "high", "behind_best"))
    assert [row["in_mean"] for row in beside["ratings"]] == [True, True, False]
    assert beside["warnings"][0].startswith("random never beat")
    # Both are far above their share, but neither is surely above the other.
    assert beside["findings"][0] == "No strategy is clearly the strongest."


def test_no_difference_is_told_with_the_interval_that_decided_it():
    results = lfsim.compare("random", "random", smallest=0.1, alpha=0.001, beta=0.2, seed=1, workers=1)
    summary, note = results.summary, results._contents.exhibits[0].note
    assert summary["findings"][0].endswith("Their win rates are less than 10 points apart.")
    low, high = map(float, re.search(r"\((\S+) to (\S+)\)\. That 80% interval", note).groups())
    assert -10 <= low < high <= 10 and high - low < 100 * (summary["high"] - summary["low"]) - 5

"""No verdict comes from games that never finished."""

import json
from pathlib import Path

import pytest

import lfsim
from lfsim.analysis.runs.manifest import Manifest
from lfsim.strategies.registry import NAMED

HOW = {"seed": 1, "workers": 1, "summary_only": True}
CAPPED = {"round_cap": 7}


def shares_among_finished(results, key):
    rows = results.games()
    wins = rows.groupby(key, observed=True)["win_share"].sum()
    return (wins / wins.sum()).tolist()


def test_a_seat_that_wins_more_of_the_finished_games_gets_worse():
    lfsim.run(games=12_000, out="before", **HOW)
    after = lfsim.run(games=12_000, settings=CAPPED, out="after", seed=2, workers=1)
    summary = lfsim.load("before", "after").summary
    rows = {row["figure"]: row for row in summary["differences"]}
    third = rows["seat 3's wins"]
    assert third["after"] == pytest.approx(shares_among_finished(after, "seat")[2])
    assert (round(third["before"], 2), round(third["after"], 2), third["effect"]) == (0.44, 0.47, "worse")
    assert "Seat 3 wins 47% of finished games, up from 44%." in " ".join(summary["findings"])
    assert summary["findings"][0].startswith("“round_cap=7” leaves more games unfinished.")
    assert not [row for row in rows.values() if row["effect"] == "better" and row["measure"] == "seats"]


def test_a_run_keeps_its_rates_of_all_games_and_is_judged_by_those_beside_them():
    results = lfsim.run(games=2000, settings=CAPPED, seed=1, workers=1)
    summary, seats = results.summary, results.table("by_seat")
    assert seats["win_rate"].sum() == pytest.approx(1 - summary["unfinished"] / 2000)
    assert seats["among_finished"].tolist() == pytest.approx(shares_among_finished(results, "seat"))
    assert set(seats["finished"]) == {2000 - summary["unfinished"]}
    share = seats["among_finished"][2]
    assert summary["findings"][0].startswith(f"Seat 3 wins {share:.0%} of finished games; a fair share is 33%.")
    finished = results.games().query("win_share > 0").drop_duplicates("game")
    assert results.table("mean_rounds")["among_finished"][0] == pytest.approx(finished["rounds"].mean())


def test_a_sweep_compares_finished_games_and_picks_no_setting_that_stalls():
    summary = lfsim.sweep(vary={"round_cap": [1, 7]}, even="conditions", games=1500, **HOW).summary
    assert (summary["most_even"]["set"], summary["most_even"]["confirmed"]) == ({}, False)
    for measure in ("seats", "conditions"):
        assert not any(row["differs"] for row in summary[measure] if row["round_cap"] == "1")
        assert sum(row["finished_difference"] for row in summary[measure] if row["round_cap"] == "7") == pytest.approx(
            0
        )


def test_letting_more_games_finish_is_not_taken_for_evening_them():
    swept = lfsim.sweep(vary={"round_cap": [100]}, settings=CAPPED, even="conditions", games=1500, **HOW).summary
    assert not swept["most_even"]["confirmed"] and abs(swept["evenness"][0]["finished_difference"]) < 0.05
    asked = {"free": {"round_cap": [100]}, "settings": CAPPED, "even": "conditions", "players": 3}
    balanced = lfsim.balance(NAMED, games=1000, **asked, **HOW).summary
    assert balanced["baseline"]["imbalance"] < 0.15 and not any(fix["confirmed"] for fix in balanced["fixes"])


def test_balance_does_not_even_a_game_by_cutting_it_short():
    summary = lfsim.balance(NAMED, free={"round_cap": [1, 6, 7]}, players=3, games=600, **HOW).summary
    assert summary["fixes"] == []


def test_compare_finds_no_likeness_in_games_that_nobody_won():
    summary = lfsim.compare("adaptive", "random", settings={"round_cap": 1}, smallest=0.2, **HOW).summary
    assert (summary["verdict"], summary["finished_difference_low"]) == ("undecided", -1)
    assert summary["games"] < 2000


def test_compare_measures_its_difference_among_finished_games_whatever_was_stored():
    summary = lfsim.compare("adaptive", "random", settings=CAPPED, out="run", **HOW).summary
    assert (summary["verdict"], summary["finished_difference"]) == ("better", 1) and summary["a"]["win_rate"] < 0.7
    manifest = Manifest.load(Path("run"))
    manifest.result["verdict"] = "no difference that matters"
    manifest.save(Path("run"))
    assert lfsim.load("run").summary["verdict"] == "better"


def test_a_tournament_rates_and_mixes_by_finished_games():
    summary = lfsim.tournament(["adaptive", "random"], players=2, games=300, settings=CAPPED, **HOW).summary
    matchup = next(row for row in summary["matchups"] if (row["strategy"], row["opponent"]) == ("adaptive", "random"))
    assert matchup["win_rate"] < 0.5 and matchup["among_finished"] == 1
    assert [row["against_mix"] for row in summary["equilibrium"]] == pytest.approx([0.5, 0], abs=1e-6)


def test_prices_get_no_verdict_from_games_that_were_cut_short():
    settings = {"round_cap": 8, "animals.eagle.cost": 1}
    summary = lfsim.cards("adaptive", only="eagle", settings=settings, games=700, **HOW).summary
    assert summary["findings"][0].startswith("No price can be judged")
    assert summary["animals"][0]["verdict"] == "" and summary["animals"][0]["games"] < 500


def test_tuning_gains_among_finished_games():
    asked = {"against": "random", "only": "risk", "games": 200, "fresh_games": 300}
    summary = lfsim.tune("tree-rush", settings=CAPPED, seed=1, workers=1, **asked).summary
    assert summary["finished_gain"] == pytest.approx(0) and summary["after"]["among_finished"] == pytest.approx(1)


@pytest.mark.parametrize(
    "line",
    [
        "run",
        "tournament adaptive random --players 2",
        "sweep --vary goal_fire=9",
        "balance adaptive --free goal_fire=9 --players 2 --length same",
        "cards adaptive --only wolf,bat,eagle",
    ],
)
def test_without_a_finished_game_there_is_no_verdict(cli, line):
    outcome = cli(f"{line} --set round_cap=1 --games 60 --seed 1 --workers 1 --no-report --all --out run")
    assert "Too few games were finished for a verdict." in outcome.out and "nan" not in outcome.out
    summary = lfsim.load("run").summary
    assert summary["findings"] == [] and json.dumps(summary, allow_nan=False)

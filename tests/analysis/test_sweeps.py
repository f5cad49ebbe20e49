import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim import Estimate
from lfsim.analysis.designing import changes
from lfsim.analysis.designing.sweep.grids import grid_of, line_ups_of
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import Task, play_task
from lfsim.analysis.stats.paired import block_mean
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player_spec import parse_lineup
from lfsim.strategies.registry import NAMED
from tests.playing import ROOT, setup_of, stored_games

QUIET = "--seed 1 --workers 1 --no-report"
MIXED = ["tree-rush", "adaptive", "adaptive"]


def test_blocks_hold_what_the_tally_holds_however_the_games_are_cut():
    setup = setup_of(MIXED, {"round_cap": 9}, paired=True)
    whole, *parts = (play_task(Task(setup, 0, 1, games)).tally for games in (range(500), range(77), range(77, 500)))
    assert sum(parts, Tally()).counts == whole.counts
    played = Group("", [Sample(setup, whole)])
    for group, measure in product((played, played.finished), changes.MEASURES):
        for key, estimate in changes.estimates(measure, group).items():
            assert block_mean(group, measure, key).value == pytest.approx(estimate.value)


def test_paired_intervals_cover_the_truth_and_are_narrower():
    setups = [setup_of(NAMED, settings, paired=True) for settings in ({"animals.wolf.cost": 4}, {})]

    def played(games, seed):
        return [Sample(one, play_task(Task(one, 0, seed, range(games), wins_only=True)).tally) for one in setups]

    def gaps(after, before):
        return [(block_mean(after, "seats", seat) - block_mean(before, "seats", seat)).estimate() for seat in (1, 2, 3)]

    large, trials = played(30_000, 999), [played(300, seed) for seed in range(100)]
    truths = gaps(*large)
    found = [pair for trial in trials for pair in zip(gaps(*trial), truths, strict=True)]
    assert 0.92 <= np.mean([not gap.excludes(truth.value) for gap, truth in found]) < 0.99
    apart = Estimate.rate(100, 300) - Estimate.rate(100, 300)
    assert np.mean([gap.high - gap.low for gap, _ in found]) < 0.8 * (apart.high - apart.low)
    truth, *evenness = (
        changes.unevenness_change("seats", *(Group("", [one]) for one in trial)) for trial in (large, *trials[:20])
    )
    assert not any(one.excludes(truth.value) for one in evenness)


def test_results_that_agree_on_every_seed_still_leave_some_doubt():
    wins = [1, 0] * 50
    assert Estimate.paired(wins, wins).high == pytest.approx(2.8 / 100, abs=0.001)


def test_every_size_seats_the_strategies_equally_and_a_setting_plays_the_baselines_seeds(cli):
    summary = cli(f"sweep --vary goal_fire_2p=9,12 --players 2,3,4 --games 240 --out run --json {QUIET}").json
    assert [(one["players"], one["games"]) for one in summary["baselines"]] == [(2, 720), (3, 240), (4, 720)]
    assert all(len({row["seats"] for row in one["by_strategy"]}) == 1 for one in summary["baselines"])
    fire = [row for row in summary["conditions"] if row["condition"] == "fire" and row["goal_fire_2p"] == "9"]
    assert [(row["players"], row["differs"], row["difference"] > 0.15) for row in fire] == [
        (2, True, True),
        (3, False, False),
        (4, False, False),
    ]
    traces = stored_games("run").groupby("table")["trace"].sum()
    assert [traces[at] == traces[at + 7] for at in range(7)] == [False] * 3 + [True] * 4
    assert summary["warnings"] == ["With goal_fire_2p=12, every game went just as the baseline's did."]
    rows = lfsim.load("run").games()
    assert rows.groupby("goal_fire_2p", observed=True).size().to_dict() == {9: 240 * 21, 12: 240 * 21}


def test_summary_only_gives_the_same_paired_intervals():
    whole, brief = (
        lfsim.sweep(vary={"goal_fire": [11]}, games=300, seed=1, workers=1, summary_only=only).summary
        for only in (False, True)
    )
    assert whole["paired"] and all(whole[key] == brief[key] for key in ("conditions", "evenness", "most_even"))


def test_one_seats_rock_is_swept_and_taken_rocks_are_left_out(cli):
    line = f"sweep adaptive --players 3 --vary start_rocks_3p.3=5..8 --even seats --games 1500 --out run {QUIET}"
    outcome = cli(line)
    assert "one rock with start_rocks_3p.3=6," in outcome.err
    assert "start_rocks_3p.3=8 makes the seats most even" in outcome.out
    rows = [row.split()[0] for row in outcome.out.splitlines() if "±" in row]
    assert rows == ["baseline", "5", "7", "8"]
    assert max(map(len, outcome.out.splitlines())) <= 100
    assert "sweep_strategies" not in lfsim.load("run").chart_names


def test_a_key_for_another_size_is_warned_of_and_names_no_winner(cli):
    line = "sweep adaptive adaptive adaptive --vary start_rocks_4p=0/6/9/4,0/6/9/10 --even seats --games 200 --json"
    summary = cli(f"{line} {QUIET}").json
    assert "start_rocks_4p has no effect with 3 players" in summary["findings"][1]
    assert summary["findings"][0].startswith("No setting clearly makes the seats more even")
    assert (summary["most_even"]["set"], summary["most_even"]["confirmed"]) == ({}, False)


def test_a_row_prints_the_interval_that_decided_it(cli):
    out = cli(f"sweep --vary goal_fire=10..14 --games 400 --out run --all {QUIET}").out
    table = lfsim.load("run").table("sweep_conditions")
    close = table[(table["difference_low"] > 0) & ~table["differs"]]
    assert len(close)
    assert table["differs"].tolist() == ((table["corrected_low"] > 0) | (table["corrected_high"] < 0)).tolist()
    for row in close.itertuples():
        assert f"({100 * row.corrected_low:+.1f} to {100 * row.corrected_high:+.1f})" in out


def test_a_parameter_is_varied_for_one_of_two_namesakes():
    Path("adaptive.py").write_text(
        "from lfsim.strategy import *\nclass Adaptive(Strategy):\n    risk = Parameter(0.5, 0.0, 1.0)"
    )
    lineup = tuple(parse_lineup(["adaptive.py", "adaptive"]))
    for key, varied in (("adaptive.risk", [False, True]), ("adaptive.py.risk", [True, False])):
        setup = grid_of(standard_rules(), [lineup], {key: ["0.125"]}, True).setups[1]
        assert [("risk", 0.125) in player.values for player in setup.lineup] == varied


def test_a_strategy_named_twice_adds_no_line_up_twice():
    line_ups = line_ups_of(parse_lineup(["random", "random", "adaptive"]), [2])
    assert [[player.label for player in lineup] for lineup in line_ups] == [["random"] * 2, ["random", "adaptive"]]


def test_a_sweep_of_the_release_goes_on_with_seeds_of_its_own(cli):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1" / "sweep", "old")
    summary = cli("sweep --resume --out old --games 40 --no-report --json").json
    assert (summary["complete"], summary["paired"], summary["games"]) == (True, False, 80)
    assert [setup.series for setup in Manifest.load(Path("old")).setups] == ["sweep/baseline", "sweep/goal_fire=8"]


def test_retraining_gives_each_setting_and_the_baseline_weights_that_a_resumed_run_keeps(cli):
    line = f"sweep --vary goal_flowers=9 --players 2 --retrain --train-games 200 --games 20 --out run --json {QUIET}"
    first = cli(line).json
    seated = [{player.assets for player in setup.lineup} for setup in Manifest.load(Path("run")).setups]
    assert [len(one) for one in seated] == [1, 1] and seated[0] != seated[1]
    kept = {path: path.stat().st_mtime_ns for path in Path("run/weights").iterdir()}
    assert len(kept) == 2 and "trained on 200 games" in first["scope"]
    assert cli("sweep --resume --out run --games 30 --no-report --json").json["games"] == 60
    assert {path: path.stat().st_mtime_ns for path in Path("run/weights").iterdir()} == kept
    assert cli("show run 3 --table 1 --record").status == 0
    assert "needs a learned player" in cli("sweep adaptive --vary goal_fire=9 --retrain").err

from collections import Counter
from pathlib import Path

import pytest

import lfsim
from lfsim.analysis.designing.sweep.grids import parse_axes
from tests.playing import stored_games, write_strategy

QUIET = "--no-report --json"


def test_a_tournament_plays_every_line_up_with_balanced_seats(cli):
    outcome = cli(f"tournament tree-rush fire-extinguisher random --games 120 --seed 1 --out run {QUIET}")
    summary, rows = outcome.json, stored_games("run")
    assert "3,720 games: 120 at each of 31 line-ups" in outcome.err
    assert [(one["players"], one["games"]) for one in summary["groups"]] == [(2, 720), (3, 1200), (4, 1800)]
    assert rows.groupby(["table", "strategy", "seat"], observed=True).size().groupby(level=[0, 1]).nunique().max() == 1
    heads_up = {
        (row["strategy"], row["opponent"]): row["win_rate"] for row in summary["matchups"] if row["players"] == 2
    }
    assert all(rate + heads_up[other, one] == pytest.approx(1) for (one, other), rate in heads_up.items())
    assert {
        min((row for row in summary["ratings"] if row["players"] == size), key=lambda row: row["rating"])["strategy"]
        for size in (2, 3, 4)
    } == {"random"}
    assert [row["weight"] for row in summary["equilibrium"] if row["strategy"] == "random"] == pytest.approx(
        [0] * 3, abs=1e-6
    )


@pytest.mark.parametrize(
    "line, verdict",
    [
        ("adaptive random", "better"),
        ("random adaptive --field tree-rush lotus-engine", "worse"),
        ("random random --smallest 0.1", "no difference that matters"),
        ("random random --games 200", "undecided"),
    ],
)
def test_compare_gives_each_verdict(cli, line, verdict):
    summary = cli(f"compare {line} --seed 1 {QUIET}").json
    assert (summary["verdict"], summary["games"] < 5000) == (verdict, True)


def test_compare_rarely_finds_a_strategy_better_than_itself(cli):
    line = f"compare random random --smallest 0.15 --alpha 0.1 --summary-only {QUIET} --seed"
    verdicts = Counter(cli(line, seed).json["verdict"] for seed in range(100))
    assert verdicts["better"] + verdicts["worse"] <= 10


def test_raising_the_fire_goal_lowers_fires_share_steadily(cli):
    summary = cli(f"sweep --vary goal_fire=10..15 --games 4000 --seed 1 --summary-only {QUIET}").json
    fire = [row for row in summary["conditions"] if row["condition"] == "fire"]
    assert [row["share"] for row in fire] == sorted((row["share"] for row in fire), reverse=True)
    assert (fire[0]["difference_low"] > 0, fire[2]["difference"], fire[-1]["difference_high"] < 0) == (True, 0, True)
    best = min(summary["evenness"], key=lambda row: row["unevenness"])
    assert summary["most_even"]["set"] == {"goal_fire": best["goal_fire"]}
    assert summary["most_even"]["fresh"]["unevenness"] != best["unevenness"]


def test_a_sweep_over_a_parameter_and_a_component_draws_heat_maps(cli):
    assert (
        cli("sweep --vary tree-rush.risk=0,1 --vary trees.4-flower.flower=1,4 --games 500 --seed 1 --out run").status
        == 0
    )
    table = lfsim.load("run").table("sweep_strategies").query("strategy == 'lotus-engine'")
    assert (table["difference_low"] > 0.2).tolist() == [False, True] * 2
    assert Path("run/tables/sweep_conditions_3.png").is_file()


def test_retuning_changes_the_players_but_not_what_is_varied(cli):
    name = write_strategy("a = Parameter(0.9, 0.0, 1.0)\nb = Parameter(0.5, 0.0, 1.0)")
    assert (
        cli(f"sweep {name} random --vary mine.a=0.2 --retune --tune-games 4k --games 50 --out run {QUIET}").status == 0
    )
    values = dict(lfsim.load("run")._runs[0].manifest.setups[1].lineup[0].values)
    assert values["a"] == 0.2
    assert values["b"] != 0.5


def test_values_are_listed_or_ranged():
    assert parse_axes(["a=1..3,7", "b=0.1..0.5:0.2"], [3]) == {"a": ["1", "2", "3", "7"], "b": ["0.1", "0.3", "0.5"]}


def test_tuning_mends_a_bad_parameter_and_writes_a_file_that_plays(cli):
    name = write_strategy(
        "cards = Parameter(2, 1, 12)\n"
        "def draw(self, game):\n    return STOP if len(game.line()) >= self.cards else INHERIT"
    )
    line = f"tune {name} --against tree-rush --games 20k --seed 1 --set goal_fire=11 --out best.toml {QUIET}"
    summary = cli(line).json
    assert summary["low"] > 0.2
    assert summary["parameters"]["cards"] > 4
    assert cli(f"compare best.toml {name} --seed 2 {QUIET}").json["verdict"] == "better"
    assert "already exists" in cli(line).err

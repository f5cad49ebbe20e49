"""A player of several networks: who plays which game, and intervals that cover the luck of training."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lfsim
from lfsim.analysis.designing.changes import changes, unevenness
from lfsim.analysis.runs.tally import NO_GIFT, Tally
from lfsim.analysis.runs.tasks import Task, play_task
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.strategies.asking import Bot
from lfsim.strategies.assets import WEIGHTS, Asset
from lfsim.strategies.learned import shipped
from lfsim.strategies.loading.player import Player
from tests.playing import setup_of, traces

# The route players' networks play unlike one another, whatever route they are told.
FILES = [shipped.file_of(name, shipped.FIRST) for name in ("trees", "fire", "flowers")]
PANEL = Player("trio", "expert").with_networks([Asset.of(WEIGHTS, file.read_bytes()) for file in FILES])


def test_one_member_takes_every_seat_of_the_panel_for_a_whole_turn_of_the_seatings():
    mixed = traces(setup_of([PANEL, PANEL, "adaptive"]), range(4, 22))
    alone = [traces(setup_of([member, member, "adaptive"]), range(4, 22)) for member in PANEL.members()]
    assert mixed == [alone[game // 3 % 3][game - 4] for game in range(4, 22)]
    assert alone[0] != alone[1]


def test_members_tallies_add_up_to_the_whole_in_chunks_of_any_size():
    setup = setup_of([PANEL, "random"], count_usage=True, count_decisions=True)
    whole, pieces = (play_task(Task(setup, 0, 1, range(24), chunk_games=size)).tally for size in (24, 5))
    assert whole.counts == pieces.counts
    summed = sum(whole.members().values(), Tally()).counts
    assert {"outcome", "scores", "habit_drawing", "attracted"} <= set(summed)
    assert all(rows == whole.counts[section] for section, rows in summed.items())
    assert whole.reordered([1, 0]).members()[2].counts == whole.members()[2].reordered([1, 0]).counts


def made_up(fire_shares, games, generator):
    """Seat 1 always wins: by fire as often as each member's share says, and otherwise by trees."""
    members = {}
    for number, share in enumerate(fire_shares):
        fire = int(generator.binomial(games, share))
        members[number] = Tally()
        for goals, count in ((2, fire), (1, games - fire)):
            members[number].put("outcome", [((0, 1, 0, 0, goals, 0, 0, 0, NO_GIFT), count)])
    return Group("", [Sample(setup_of(["random"] * 2), sum(members.values(), Tally()).with_members(members))])


def test_an_interval_covers_the_mean_of_all_trainings_where_the_games_alone_would_not():
    generator, covered = np.random.default_rng(0), []
    for _ in range(100):
        group = made_up(generator.normal(0.4, 0.05, 4), 5000, generator)
        games_alone = Group("", [replace(group.samples[0], tally=group.samples[0].tally.with_members({}))])
        covered.append(
            [(fire := wins.by_condition(each).iloc[1]).low < 0.4 < fire.high for each in (group, games_alone)]
        )
    with_members, without = np.mean(covered, axis=0)
    assert 0.89 <= with_members <= 0.99
    assert without < 0.4


def test_a_difference_within_each_member_is_firm_where_the_levels_are_not():
    generator, levels = np.random.default_rng(0), np.array([0.2, 0.35, 0.5, 0.65])
    before, after = made_up(levels, 20_000, generator), made_up(levels + 0.05, 20_000, generator)
    fire = wins.by_condition(before).iloc[1]
    assert fire.high - fire.low > 0.4
    assert unevenness("conditions", before).high > 0.6
    gap = changes("conditions", after, before)["fire"]
    assert 0.03 < gap.low < 0.05 < gap.high < 0.07


def test_a_run_gives_each_members_figures_and_every_table_and_game():
    results = lfsim.run([PANEL] * 2, games=600, seed=1, decisions=True, out="run")
    members = results.summary["members"]
    assert [(member["member"], member["games"]) for member in members] == [(1, 200), (2, 200), (3, 200)]
    for at, row in enumerate(results.summary["by_condition"]):
        shares = [member["by_condition"][at]["share"] for member in members]
        assert row["share"] == pytest.approx(np.mean(shares))
        assert row["high"] - row["low"] > max(shares) - min(shares) > 0.2
    assert "leave out the luck" not in results.summary["scope"]
    stored = lfsim.load("run")
    assert all(len(stored.table(name)) for name in stored.table_names)
    assert lfsim.show("run", 599).summary["game"] == 599
    assert "members" not in lfsim.run(PANEL.members()[:1] * 2, games=6, seed=1).summary


@pytest.mark.parametrize("games", [1, 2, 40])
def test_every_command_takes_one_with_few_games_or_unfinished_ones(games):
    asked = {"games": games, "seed": 1, "settings": {"round_cap": 9}}
    for results in (
        lfsim.run([PANEL, "adaptive"], **asked),
        lfsim.compare(PANEL, "adaptive", **asked),
        lfsim.tournament([PANEL, "adaptive", "tree-rush"], players=2, **asked),
        lfsim.sweep([PANEL], vary="goal_fire=10", players=2, **asked),
        lfsim.cards([PANEL], only="wolf", players=2, **asked),
    ):
        json.dumps(results.summary, allow_nan=False)
        assert all(len(results.table(name).columns) for name in results.table_names)


def test_bots_that_are_given_one_key_play_as_one_member():
    rules = setup_of(["random"] * 2).rules
    bots = [Bot(PANEL, rules, 2, seat) for seat in range(2)]
    networks = []
    for key in (4, 5):
        for bot in bots:
            bot.forget(key)
        networks.append([bytes(bot._mind._evaluator.network.value) for bot in bots])
    assert networks[0][0] == networks[0][1] != networks[1][0] == networks[1][1]


def test_several_trainings_make_a_panel_at_each_setting_and_resume(cli):
    line = "sweep --vary goal_flowers=9 --players 2 --retrain --train-games 1 --trainings 3 --seed 1 --out run"
    found = cli(f"{line} --games 60 --no-report --json").json
    assert len(list(Path("run/weights").glob("*.npz"))) == 6
    assert [len(part["members"]) for part in (found["baseline"], *found["settings"])] == [3, 3]
    assert "trained 3 times" in found["scope"]
    assert "leave out the luck" not in found["scope"]
    assert cli("sweep --resume --out run --games 90 --no-report --json").json["baseline"]["members"][0]["games"] == 30
    assert "trainings" in cli("sweep --resume --out run --trainings 2").err
    assert "has no effect without" in cli("sweep --vary goal_fire=9 --trainings 2 --games 2 --no-report").err
    assert cli(f"{line}2".replace("trainings 3", "trainings 17")).status == 2


def test_balance_judges_each_fix_with_each_training():
    asked = {"free": "goal_flowers=6,12", "players": 2, "even": "conditions", "changes": 1}
    found = lfsim.balance("expert-1", **asked, games=200, trainings=2, seed=1).summary
    assert [member["games"] for member in found["baseline"]["by_size"][0]["members"]] == [100, 100]

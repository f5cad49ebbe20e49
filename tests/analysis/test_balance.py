"""`balance` on planted faults, and its parts on known truths."""

import json
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import lfsim
from lfsim.analysis.designing.balance.rule_space import RuleSpace, free_values
from lfsim.analysis.designing.balance.surrogate import Surrogate, kernel
from lfsim.analysis.runs.manifest import Manifest
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.registry import NAMED

GOALS = {f"goal_{route}": [9, 12, 15] for route in ("trees", "fire", "flowers")}


def test_a_planted_goal_is_moved_first_and_the_file_holds_the_whole_game():
    Path("trees.csv").write_text(
        (Path(lfsim.__file__).parent / "simcore/data/trees.csv").read_text().replace("3-sun", "elm")
    )
    game = {"settings": {"goal_fire": 8, "round_cap": 90}, "trees": "trees.csv"}
    summary = lfsim.balance(NAMED, free=GOALS, players=3, even="conditions", games=1500, seed=1, **game).summary
    first = summary["fixes"][0]
    assert (first["settings"], first["confirmed"], first["is_even"]) == ({"goal_fire": 12}, True, True)
    assert not summary["baseline"]["is_even"] and first["second_opinion"] is None
    assert load_rules(Path(first["file"])) == load_rules(
        None, {"goal_fire": 12, "round_cap": 90}, None, Path("trees.csv")
    )
    assert not Path(summary["out"], "weights").exists()


def test_planted_fragments_are_evened_and_an_untouched_size_is_not_played_again(cli):
    line = "balance adaptive --set start_fragments_2p=3/0 --free start_fragments_2p.each=0..3 --players 2,3"
    summary = cli(f"{line} --even seats --changes 1 --games 2k --seed 1 --out run --no-report --json").json
    (fix,) = summary["fixes"]
    before, after = (one["by_size"][0]["by_seat"][0]["win_rate"] for one in (summary["baseline"], fix))
    assert before > 0.58 and abs(after - 0.5) < 0.04
    assert [setup.players for setup in Manifest.load(Path("run")).setups] == [2, 3, 2]
    assert summary["search"]["settings"]["3"] == 1
    longer = cli("balance --resume --out run --games 3k --no-report --json").json
    assert (longer["search"], longer["fixes"][0]["games"]) == (summary["search"], 6000)


def test_rocks_are_searched_until_the_seats_are_even():
    asked = {"free": "start_rocks.each=0..11", "players": 3, "even": "seats", "changes": 1}
    summary = lfsim.balance(NAMED, games=6000, seed=1, summary_only=True, **asked).summary
    assert summary["baseline"]["imbalance"] > 0.25 and summary["fixes"][0]["imbalance"] < 0.09


def test_it_says_so_when_nothing_beats_the_baseline():
    summary = lfsim.balance(NAMED, free={"goal_fire": [6, 7]}, players=3, games=600, seed=1).summary
    assert summary["fixes"] == []
    assert summary["findings"][0].startswith("Nothing that was tried clearly beats the game as it is")


def test_a_length_to_keep_rules_out_the_evenest_fix():
    asked = {"free": {"goal_fire": [9, 12]}, "settings": {"goal_fire": 8}, "even": "conditions", "players": 3}
    (fix,) = lfsim.balance(NAMED, length="same", games=1500, seed=1, **asked).summary["fixes"]
    assert (fix["settings"], fix["keeps_length"]) == ({"goal_fire": 9}, True)


def test_the_panel_is_retrained_on_each_fix_and_heuristics_give_a_second_opinion(cli):
    line = "balance --set goal_fire=6 --free goal_fire=12 --players 2 --even conditions --games 200 --seed 1"
    summary = cli(f"{line} --out run --no-report --json").json
    (fix,) = summary["fixes"]
    assert (fix["played_by"], fix["confirmed"]) == ("panel", True)
    assert all(name in fix["second_opinion"]["played_by"] for name in NAMED)
    assert "Each member of the panel was trained for each setting" in summary["scope"]
    assert [member["games"] for member in fix["by_size"][0]["members"]] == [40] * 5
    assert fix["flagged"] == (not fix["second_opinion"]["confirmed"])
    seated = [setup.lineup[0] for setup in Manifest.load(Path("run")).setups]
    assert len({player.identity for player in seated if player.name == "panel"}) == 2
    assert len(list(Path("run/weights").glob("*.npz"))) == 3 * 5
    assert json.dumps(cli("balance --resume --out run --no-report --json").json["fixes"]) == json.dumps([fix])


@pytest.mark.parametrize(
    "more, told",
    [
        ("", "Say what may change"),
        ("--free goal_fyre=9..11", "goal_fire"),
        ("--free goal_fire=12", "no value that differs"),
        ("--free goal_fire_2p=9 --players 3", "has no effect"),
        ("--free market_width.each=3", "a value for each seat"),
        ("--free start_rocks_2p.1=6", "no value that differs"),
        ("--free goal_fire=9 --even strategies", "conditions, seats"),
        ("--free goal_fire=9 --length 11..9", "--length"),
        ("--free goal_fire=9 --changes 0", "--changes"),
        ("--free goal_fire=1..400 --by-size", "the limit is 1,500"),
    ],
)
def test_bad_requests_write_nothing(cli, more, told):
    outcome = cli(f"balance adaptive {more} --out run")
    assert (outcome.status, told in outcome.err, Path("run").exists()) == (2, True, False)


def test_a_key_for_one_size_overrules_the_plain_one_and_leaves_other_sizes_alone():
    free = free_values(["goal_fire=12..14", "start_rocks.each=1,6"], [2, 3], by_size=True)
    rocks = [f"start_rocks_{size}p.{seat}" for size in (2, 3) for seat in range(1, size + 1)]
    assert sorted(free) == ["goal_fire", "goal_fire_2p", "goal_fire_3p", *rocks]
    space = RuleSpace(standard_rules(), [2, 3], free)
    fixes = space.drawn(60, 4, [2, 3], np.random.default_rng(1))
    for size in (2, 3):
        rows, rules = space.in_force(fixes, size).tolist(), [space.rules_at(fix, size).at(size) for fix in fixes]
        assert len(set(zip(map(tuple, rows), rules, strict=True))) == len(set(rules)) == len(set(map(tuple, rows))) < 60


@threadpool_limits.wrap(limits=1)
def test_the_surrogate_finds_effects_beneath_the_noise_of_single_settings():
    generator = np.random.default_rng(1)
    rules = [kernel(range(8), True), *[kernel(range(8), False)] * 5]
    played, unplayed = generator.integers(8, size=(2, 150, 6))

    def truth(rows):
        return (0.3 * rows[:, 0] + (rows[:, 1] == 3))[:, None]

    guess = Surrogate(rules, played, truth(played) + generator.normal(0, 0.3, (150, 1)), np.full(150, 0.09))
    assert np.sqrt(np.mean((guess(unplayed) - truth(unplayed)) ** 2)) < 0.12

from collections import Counter

import pytest
from scipy.stats import chisquare

from lfsim.simcore.engine.streams import luck_for, pick
from lfsim.simcore.rulebook.options import OPTIONS
from tests.playing import recorded, sample_of, setup_of, traces, write_strategy


@pytest.fixture(scope="module")
def openings():
    setup = setup_of(["random"] * 2, {"round_cap": 1})
    return [recorded(setup, game)[1] for game in range(700)]


@pytest.mark.parametrize("place", [0, 1])
def test_draws_are_uniform(openings, place):
    counts = Counter(record.events[place] for record in openings)
    assert len(counts) == 14
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("slot, size", [(0, 23), (3, 23), (5, 16), (11, 12)])
def test_reveals_are_uniform(openings, slot, size):
    counts = Counter(record.market[slot] for record in openings)
    assert len(counts) == size
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_luck_reaches_every_position_and_no_further():
    for count in (1, 2, 14, 511):
        assert [pick(luck_for(position, count), count) for position in range(count)] == list(range(count))
        assert pick(2**32 - 1, count) == count - 1


def test_a_game_depends_on_its_seed_and_number_alone():
    setup = setup_of(["tree-rush", "random", "adaptive"])
    whole = traces(setup, range(200), seed=0)
    assert traces(setup, range(77), seed=0) + traces(setup, range(77, 200), seed=0) == whole
    assert traces(setup, range(150, 151), seed=0) == [whole[150]]
    assert len(set(whole + traces(setup, range(200), seed=1))) == 400


CHANGES = {
    **{f"goal_{route}": 7 for route in ("trees", "fire", "flowers")},
    **{"bust_limit": 4, "circle_capacity": 2, "market_width": 2, "fragment_stock": 2, "fire_stock": "5,5,4"},
    "ability": "+1 action",
    **{"victory_tiles": 2, "first_seat": 2, "round_cap": 5, "varan_stock": 1, "animals.wolf.cost": 1},
    **{"start_rocks_2p": "0,1", "start_rocks_3p": "0,1,2", "start_rocks_4p": "0,1,2,3", "trees.4-flower.flower": 5},
    **{
        "fragment_effect": "discard-or-ignore",
        "fragment_chain": False,
        "varans_per": "value",
        "bonus_actions": "optional",
        "actions": "optional",
        "start_fragments": "0/1/2",
        "rocks": "plant/none/attract/" * 3 + "plant/none/attract",
        "laps": True,
        "forest.b.water": 5,
        "forest.b2": "move+2",
        "victory_tiles.2": 3,
        "goal_fire_3p": 7,
    },
}


@pytest.mark.parametrize("key", sorted({*CHANGES, *OPTIONS}))
def test_every_option_changes_play(key):
    # `random` never spends two fragments running, so the chain needs a player who does.
    spender = write_strategy(
        "def draw(self, game):\n    return DISCARD if game.can(DISCARD) and self.random() < 0.5 else INHERIT",
        base="Random",
    )
    names = [spender, "random", "random", "random"][: int(key[-2]) if key.startswith("start_rocks") else 3]
    base = {"animals.lynx.wind": 20} if key == "laps" else {}
    assert traces(setup_of(names, base | {key: CHANGES[key]}), range(100)) != traces(setup_of(names, base), range(100))


def test_a_game_that_nobody_can_win_ends_unfinished():
    sample = sample_of(
        ["adaptive", "random"], 20, settings=dict.fromkeys(("goal_trees", "goal_fire", "goal_flowers"), 999)
    )
    assert sample.tally.rows("rounds") == [(100, 0, 20)]

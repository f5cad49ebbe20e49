"""Two spellings of one game behave alike everywhere."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lfsim
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.weights import weights_in
from lfsim.strategies.training_range import strange_rules
from tests.networks import FIRST
from tests.playing import setup_of, traces

EXPERT = shipped.weights_of(shipped.current())
FOR_EACH_SEAT = {
    "goal_fire": st.integers(8, 30),
    "goal_flowers": st.integers(8, 15),
    "bust_limit": st.integers(2, 4),
    "victory_tiles": st.sampled_from(["1/1/1", "2/1/0"]),
    "start_fragments": st.integers(0, 3),
    "ability": st.sampled_from(["fireproof", "repeat plant; +1 fragment if behind >= 2"]),
}
FOR_THE_TABLE = {
    "animals.wolf.cost": st.integers(0, 9),
    "animals.owl.sun": st.integers(0, 3),
    "animals.fire-varan.copies": st.integers(5, 30),
    "varans_per": st.sampled_from(["tile", "value"]),
    "forest.a1": st.sampled_from(["plant", "none"]),
}
OWL = standard_rules().animals[standard_rules().number_of("animals", "owl")]


def spellings_of(key, value, players):
    seats = range(1, players + 1)
    yield {key: value}
    yield {f"{key}_{players}p": value}
    yield {f"{key}_{size}p": value for size in (2, 3, 4)}
    if key in FOR_EACH_SEAT:
        yield {f"{key}.{seat}": value for seat in seats}
        yield {f"{key}_{players}p.{seat}": value for seat in seats}
    if key == "animals.fire-varan.copies":
        yield {"varan_stock": value}
    if key == "animals.owl.sun":
        yield {"animals.owl.ability": f"{value - OWL.sun:+} sun"}


@st.composite
def two_spellings(draw):
    players = draw(st.integers(2, 4))
    game = draw(st.fixed_dictionaries({}, optional=FOR_EACH_SEAT | FOR_THE_TABLE))
    other = {}
    for key, value in game.items():
        other |= draw(st.sampled_from(list(spellings_of(key, value, players))))
    if players < 4 and draw(st.booleans()):
        other |= {"start_rocks_4p": "1/2/3/4", "trees.3-sun.stock_4p": 1, "goal_trees.4": 40, "start_fragments.4": 9}
    return players, game, other


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(two_spellings())
def test_they_are_the_same_games_and_as_strange_to_the_network(case):
    players, *spellings = case
    first, second = (setup_of(["expert"] * players, spelling) for spelling in spellings)
    plain = as_played(second.rules, players)
    assert first.identity() == second.identity()
    assert strange_rules(EXPERT, first.rules, players) == strange_rules(EXPERT, second.rules, players)
    assert traces(first, range(2)) == traces(second, range(2))
    assert traces(first, range(2)) == traces(setup_of(["expert"] * players, plain.changes()), range(2))
    assert as_played(standard_rules().changed(plain.changes()), players) == plain


PLAIN = {"goal_fire": 30, "bust_limit": 4, "start_fragments": 1}
OTHER = {"goal_fire_2p": 30, "bust_limit.1": 4, "bust_limit.2": 4, "start_fragments": "1/1"}


def test_they_give_the_same_warnings_and_findings_and_their_runs_are_pooled():
    first, second = (
        lfsim.run(["expert"] * 2, games=60, seed=1, settings=spelling, out=name).summary
        for name, spelling in (("first", PLAIN), ("second", OTHER))
    )
    assert any("far from those it learned, in goal_fire" in warning for warning in second["warnings"])
    for key in ("warnings", "findings", "by_seat"):
        assert first[key] == second[key]
    assert any("repeats games" in warning for warning in lfsim.report(["first", "second"]).summary["warnings"])


def test_they_train_the_same_weights():
    spellings = {"goal_fire": 30, "start_fragments": 1}, {"goal_fire_2p": 30, "start_fragments": "1/1"}
    request = {"players": 2, "from_": "expert", "games": 1, "seed": 1, "fresh_games": 2}
    first, second = (
        Path(lfsim.train(settings=spelling, out=f"{at}.npz", **request).summary["file"]).read_bytes()
        for at, spelling in enumerate(spellings)
    )
    assert first == second
    assert strange_rules(weights_in(second), standard_rules().changed(spellings[0]), 2) == ([], [])


@pytest.mark.parametrize(
    ("changes", "far"),
    [
        ({"goal_fire.2": 13}, ["goal_fire.2"]),
        ({"bust_limit.1": 4}, ["bust_limit.1"]),
        ({"ability": "fireproof"}, ["ability"]),
        ({"animals.owl.ability": "repeat plant"}, ["animals.owl.ability"]),
        ({"animals.owl.tags": "bird"}, []),
    ],
)
def test_abilities_and_goals_by_seat_are_strange_to_a_network_that_never_met_them(changes, far):
    rules, abilities = standard_rules().changed(changes), [key for key in far if "ability" in key]
    assert strange_rules(FIRST, rules, 2) == (far, [])
    assert strange_rules(EXPERT, rules, 2) == ([key for key in far if key not in abilities], abilities)

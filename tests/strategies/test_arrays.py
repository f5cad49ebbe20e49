"""Arrays as weights and memory, the observation and the layer, for classes that bring a network."""

import logging
from pathlib import Path

import numpy as np
import pytest

from lfsim.simcore.errors import InputError, StrategyError
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategy import (
    ATTRACTING,
    DONE,
    INHERIT,
    OBSERVATION_PARTS,
    OPTION_PARTS,
    STOP,
    Expert,
    Memory,
    Random,
    Weights,
    dense,
)
from tests.playing import ROOT, setup_of, traces

HEAT, COST = OBSERVATION_PARTS["shared.heat"].start, OPTION_PARTS["cost"].start


def require(is_so):
    # pytest rewrites `assert` as code that numba cannot compile.
    if not is_so:
        raise ValueError("it is not so")


class Counter(Random):
    longest = Weights([[2, 3], [4, 5]])
    asked = Memory(np.zeros(3, np.int32))

    def draw(self, game):
        self.asked += 1
        self.asked[1] = game.round
        require(self.asked[0] == self.asked[2] and 0 < self.asked[0] <= 5 * game.round)
        return STOP if len(game.line()) >= self.longest[0, game.round % 2] else INHERIT


def games_of(spec, jit=True):
    return traces(setup_of([spec, spec], {"round_cap": 12, "fragment_stock": 0}), range(4), jit=jit)


def test_other_weights_play_other_games_and_compile_nothing(caplog):
    usual = games_of(Counter)
    assert usual == games_of(Counter, jit=False)
    np.save("short.npy", np.ones((2, 2)))

    with caplog.at_level(logging.INFO, "lfsim"):
        caplog.clear()
        short = games_of(Counter(longest=[[1, 1], [1, 1]]))
    assert (short != usual, caplog.messages) == (True, [])
    assert games_of(Counter(longest="short.npy"), jit=False) == short
    assert parse_player(Counter(longest=Path("short.npy"))).label == "counter:longest=short.npy"


@pytest.mark.parametrize(
    "given, cause",
    [
        ([1, 2], r"shape \(2,\), but 'longest' is declared as \(2, 2\)"),
        ([[0.5] * 2] * 2, "int64"),
        ("x.npy", "numpy.save"),
    ],
)
def test_weights_that_do_not_fit_are_refused(given, cause):
    np.save("x.npy", np.array([print]), allow_pickle=True)
    with pytest.raises(InputError, match=cause):
        parse_player(Counter(longest=given))


def test_weights_cannot_be_changed_in_play():
    class Vandal(Counter):
        def draw(self, game):
            self.longest[0, 0] = 1
            return INHERIT

    with pytest.raises(InputError, match=r"cannot compile.*setitem"):
        games_of(Vandal)
    with pytest.raises(StrategyError, match="read-only"):
        games_of(Vandal, jit=False)


def test_the_layer_is_a_product_and_checks_its_shapes():
    numbers = np.random.default_rng(0)
    inputs, weights, bias = (numbers.integers(-9, 9, shape).astype(np.float32) for shape in (37, (37, 21), 21))
    assert np.array_equal(dense(inputs, weights, bias), inputs @ weights + bias)
    with pytest.raises(ValueError, match="a row for each input"):
        dense(inputs[1:].copy(), weights, bias)


def test_the_example_network_plays_the_same_compiled_or_not():
    player = parse_player(ROOT / "examples" / "network.py")
    assert (games_of(player), player.warnings) == (games_of(player, jit=False), [])


def test_a_class_builds_on_expert_and_reads_the_encoding():
    class Checking(Expert):
        def decide(self, game):
            require(game.observation()[HEAT] == game.heat)
            values, options = game.option_values(), game.options()
            for at in range(len(options)):
                if game.decision == ATTRACTING and options[at] != DONE:
                    require(values[at, COST] == game.card_cost(options[at]))
            return super().decide(game)

    class Fiery(Expert):
        route = "fire"

    assert games_of(Checking) == games_of(Checking, jit=False) == games_of("expert")
    assert games_of(Fiery) == games_of(Expert(route="fire")) != games_of("expert")

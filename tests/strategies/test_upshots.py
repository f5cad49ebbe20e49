"""What the network is told of an option, and what an option comes to, on set positions."""

import pytest

from lfsim.simcore.encoding.layout import Observation
from lfsim.simcore.encoding.observation import observe
from lfsim.simcore.encoding.option_features import Options, describe
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.terms import DRAW, EXTINGUISH, FIRE, FLOWERS, FRAGMENT, PLANT, STOP, TREES
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import ANY_ROUTE, Thought
from lfsim.strategies.learned.upshots import upshot
from tests.strategies.test_heuristic_habits import SOLITARY, only_left, position


def upshot_of(one, option, route=ANY_ROUTE, luck=0):
    before = bytes(one.game)
    found = upshot(Thought(), shipped.weights_of(shipped.current()).network, one.game, route, option, Stream(luck))
    assert bytes(one.game) == before
    return found


def test_a_tree_is_described_by_what_it_lets_the_turn_do():
    one = position({"start_rocks": "3/5"}).acting(plant=9, water=2, flower=9)
    one.game.circle[:] = [1, 1, 0]
    one.choose(PLANT)
    describe(options := Options(), one.game)
    seen = {one.rules.trees[options.option[at]].name: options.seen[at] for at in range(options.count)}
    assert [(seen[name].tiles[FIRE], seen[name].exposed) for name in ("6-water", "8-water")] == [(0, 1), (1, 0)]
    assert [seen[name].tiles[FLOWERS] for name in ("4-flower", "9-flower")] == [0, 1]
    # From rock 3, one step reaches the rock that extinguishes, and a second jumps the rival to the one that plants.
    assert [
        (seen[name].kind[EXTINGUISH], seen[name].kind[PLANT], seen[name].to_spirit) for name in ("4-wind", "7-wind")
    ] == [(1, 0, 0), (1, 1, 4)]

    one.choose(one.rules.number_of("trees", "8-water"))
    observe(observation := Observation(), one.game)
    assert (list(observation.shared.last_card)[:3], observation.shared.budget) == ([0, 3, 0], 1)


def test_a_win_at_the_end_of_the_round_is_certain_and_counts_only_by_its_route():
    one = position().acting(water=2)
    one.me.actions, one.me.fire, one.game.seats[1].actions = 1, 10, 0
    assert [upshot_of(one, EXTINGUISH, route) for route in (ANY_ROUTE, FIRE, TREES)] == [1, 1, 0]
    assert 0 < upshot_of(one, FRAGMENT) < 1


def test_every_card_of_a_short_deck_is_tried_and_a_sure_bust_is_worse_than_stopping():
    def drawing(*coming, luck=0):
        one = position()
        one.draw(*SOLITARY[:2])
        only_left(one, *coming)
        return upshot_of(one, DRAW, luck=luck), upshot_of(one, STOP)

    (draw, stop), (with_other_luck, _) = (drawing(*SOLITARY[2:], luck=luck) for luck in (1, 2))
    assert draw == pytest.approx(with_other_luck)
    assert draw < stop

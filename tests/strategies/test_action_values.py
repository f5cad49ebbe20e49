"""What the network is told of an option, and its action value, on set positions."""

import pytest

from lfsim.simcore.encoding.layout import Observation, as_tree
from lfsim.simcore.encoding.observation import observe
from lfsim.simcore.encoding.option_features import Options, describe
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.terms import DRAW, EXTINGUISH, FIRE, FRAGMENT, PLANT, STOP, TREES
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.action_values import action_value
from lfsim.strategies.learned.network import Activations
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from tests.strategies.test_heuristic_habits import SOLITARY, only_left, position


def value_of(scene, option, route=ANY_ROUTE, luck=0):
    before = bytes(scene.game)
    found = action_value(
        Activations(), shipped.weights_of(shipped.current()).network, scene.game, route, option, Stream(luck)
    )
    assert bytes(scene.game) == before
    return found


def test_a_tree_is_described_by_what_it_lets_the_turn_do():
    scene = position({"start_rocks": "3/5"}).acting(plant=9, water=2, flower=9)
    scene.game.circle[:] = [1, 1, 0]
    scene.choose(PLANT)
    describe(options := Options(), scene.game)
    seen = {scene.rules.trees[options.option[at]].name: as_tree(options.seen[at]) for at in range(options.count)}
    assert [(seen[name].more_fire, seen[name].is_burnt) for name in ("6-water", "8-water")] == [(0, 1), (1, 0)]
    assert [seen[name].meets_flowers_goal for name in ("4-flower", "9-flower")] == [0, 1]
    # From rock 3, one step reaches the rock that extinguishes, and a second jumps the rival to the one that plants.
    assert [
        (seen[name].more_rock_bonuses[EXTINGUISH], seen[name].more_rock_bonuses[PLANT], seen[name].more_spirits)
        for name in ("4-wind", "7-wind")
    ] == [(1, 0, 0), (1, 1, 4)]

    scene.choose(scene.rules.number_of("trees", "8-water"))
    observe(observation := Observation(), scene.game)
    assert (list(observation.shared.last_card)[:3], observation.shared.budget) == ([0, 3, 0], 1)


def test_a_win_at_the_end_of_the_round_is_certain_and_counts_only_by_its_route():
    scene = position().acting(water=2)
    scene.me.actions, scene.me.fire, scene.game.seats[1].actions = 1, 10, 0
    assert [value_of(scene, EXTINGUISH, route) for route in (ANY_ROUTE, FIRE, TREES)] == [1, 1, 0]
    assert 0 < value_of(scene, FRAGMENT) < 1


def test_every_card_of_a_short_deck_is_tried_and_a_sure_bust_is_worse_than_stopping():
    def drawing(*coming, luck=0):
        scene = position()
        scene.draw(*SOLITARY[:2])
        only_left(scene, *coming)
        return value_of(scene, DRAW, luck=luck), value_of(scene, STOP)

    (draw, stop), (with_other_luck, _) = (drawing(*SOLITARY[2:], luck=luck) for luck in (1, 2))
    assert draw == pytest.approx(with_other_luck)
    assert draw < stop

"""What encoding 2 adds, on set positions and in whole games."""

import numpy as np
import pytest

from lfsim.simcore.encoding.consequences import AllConsequences, describe_consequences
from lfsim.simcore.encoding.distances import TOO_MUCH, wind_for
from lfsim.simcore.encoding.forecast import forecast_for
from lfsim.simcore.encoding.forecast_layout import EVEN_MARGIN, FORECAST_INPUTS, NEW_KIND, QUARTERS, Forecast
from lfsim.simcore.encoding.layout import CHANCE_PARTS, parts_of
from lfsim.simcore.encoding.option_features import Options, describe
from lfsim.simcore.engine.streams import LUCK_BITS, Stream
from lfsim.simcore.native.structs import storage_of
from lfsim.simcore.terms import DRAW, EXTINGUISH, FIRE, FRAGMENT, LONELINESS, MOVE, PLANT, SUN, TREES, WATER
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned.action_values import RestOfRound, action_value, value_after_round
from lfsim.strategies.learned.network import Activations, forward, predict_outcomes
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from tests.networks import saved, with_forecast
from tests.playing import setup_of
from tests.strategies.test_heuristic_habits import only_left, position
from tests.strategies.test_learned import choice, decisions


def forecast_of(game):
    forecast_for(forecast := Forecast(), game, True)
    return forecast


def consequences_of(game):
    describe(options := Options(), game)
    describe_consequences(found := storage_of(AllConsequences)(), options, forecast_of(game), game)
    return {options.option[at]: (options.seen[at], found[at]) for at in range(options.count)}


def test_every_count_has_one_name():
    places = [at for _, place in parts_of(Forecast) for at in range(place.start, place.stop)]
    assert places == list(range(FORECAST_INPUTS))


def test_the_expected_line_is_the_mean_of_those_drawn():
    start, generator, totals = position(), np.random.default_rng(0), []
    for _ in range(1500):
        line = start.copy()
        while line.game.seats[0].total[LONELINESS] < 2:
            line.step(DRAW, int(generator.integers(1 << LUCK_BITS)))
        totals.append(list(line.game.seats[0].total)[:5])
    seen = forecast_of(start.game).seats[0]
    assert list(seen.next_total) == list(seen.usual_total)
    assert np.array(seen.next_total) / QUARTERS == pytest.approx(np.mean(totals, axis=0), abs=0.25)


def test_the_next_card_is_judged_by_what_it_brings_without_a_bust():
    scene = position()
    scene.draw("fox", "lynx")
    only_left(scene, "bear", "bee", "boar", "hare")
    # With 2 plant, the bee or the boar brings a tree in reach, and the bear busts.
    assert forecast_of(scene.game).table.next_card_brings[NEW_KIND] == CHANCE_PARTS // 2


def test_the_next_circle_holds_what_was_attracted_as_far_as_there_is_room():
    scene = position().acting(water=6)
    scene.game.circle[:], scene.game.attracted[:] = [2, 1, 0], [1, 2, 3]
    forecast = forecast_of(scene.game)
    assert (list(forecast.table.next_circle), forecast.table.next_heat) == ([3, 3, 1], 19)
    assert forecast.seats[0].heat_margin == EVEN_MARGIN - QUARTERS


def test_a_move_says_who_could_jump_it_and_a_fire_tile_who_is_left_burning():
    scene = position({"start_rocks": "3/1"}).acting(wind=3, water=2)
    rival = scene.game.seats[1]
    rival.total[MOVE], rival.total[WATER], rival.actions = 4, 3, 2
    scene.game.circle[:] = [1, 1, 0]
    assert [list(seat.can_jump) for seat in forecast_of(scene.game).seats[:2]] == [[0] * 4, [1, 0, 0, 0]]
    moves = consequences_of(scene.after(MOVE).game)
    assert [moves[steps][1].jumpers[0] for steps in (1, 2, 3)] == [1, 1, 0]
    _, tile = consequences_of(scene.after(EXTINGUISH).game)[2]
    assert (tile.is_burnt, tile.rivals_burnt, tile.rivals_fire) == (1, 0, 1)


def test_an_ability_counts_among_a_trees_yields_and_a_seats_expected_totals():
    changes = {"trees.3-sun.ability": "+2 water per trees; bonus move+1", "ability.2": "+1 sun per round; fireproof"}
    scene = position(changes).acting(plant=3)
    forecast, plain = forecast_of(scene.game), forecast_of(position().acting(plant=3).game)
    assert forecast.seats[1].usual_total[SUN] - plain.seats[1].usual_total[SUN] == QUARTERS
    assert [seat.in_force.fireproof for seat in forecast.abilities[:2]] == [0, 1]
    scene.choose(PLANT)
    seen, tree = consequences_of(scene.game)[scene.rules.number_of("trees", "3-sun")]
    assert (list(seen.gain)[:2], list(tree.effects.bonuses), tree.effects.bonus_extras) == ([1, 2], [0, 0, 0, 1], 1)


@pytest.mark.parametrize("settings", [{}, {"ability": "+1 water per fire; +1 plant if cards >= 6; bonus attract"}])
def test_adding_only_what_changed_gives_what_a_fresh_look_gives(settings):
    setup, looks = setup_of([f"{saved(with_forecast(noise=0.02))}:breadth=0"] * 3, settings), 0
    seats = [Contestant(setup.lineup[0], setup.rules, 3) for _ in range(3)]
    for game in decisions(setup):
        fresh, kept = Contestant(setup.lineup[0], setup.rules, 3), seats[game.seat]
        assert choice(fresh, game) == choice(kept, game)
        sums = [bytes(player.mind._evaluator.activations.first_sums) for player in (fresh, kept)]
        if any(sums[0]):
            assert sums[0] == sums[1]
            looks += 1
    assert looks > 50


def test_a_seat_that_the_table_lacks_has_no_chance():
    activations, network = Activations(), with_forecast().network
    forward(activations, network, position().game, ANY_ROUTE)
    predict_outcomes(activations, network)
    assert not any(activations.outcomes[6:12])
    assert sum(activations.outcomes) == pytest.approx(1)


def test_seeing_out_the_round_finds_the_rivals_win_and_the_way_to_stop_it():
    scene = position().acting(water=2)
    rival = scene.game.seats[1]
    scene.me.actions, rival.actions, rival.fire, rival.total[WATER] = 1, 1, 10, 2
    network, before = with_forecast().network, bytes(scene.game)

    def value(option, route=ANY_ROUTE):
        return value_after_round(Activations(), RestOfRound(), network, scene.game, route, option)

    assert value(FRAGMENT) == 0 < value(EXTINGUISH)
    assert action_value(Activations(), network, scene.game, ANY_ROUTE, FRAGMENT, Stream(0)) > 0
    assert bytes(scene.game) == before
    scene.me.fire = 10
    assert [value(EXTINGUISH, route) for route in (FIRE, TREES)] == [1, 0]


@pytest.mark.parametrize("length", [3, 5, 12, 13, 32])
def test_the_wind_for_a_steal_or_a_bonus_is_what_walking_the_circle_takes(length):
    generator = np.random.default_rng(length)
    for _ in range(10):
        rocks = generator.choice(["plant", "extinguish", "fragment", "none"], length).tolist()
        mine, rivals = generator.permutation(length)[:2].tolist()
        settings = {"rocks": rocks, "start_rocks_2p": [mine, rivals]}
        game = position(settings).game
        for start in range(length):
            wind, needed = 1, {}
            for rock in (np.arange(1, 13) + start) % length:
                needed.setdefault("steal" if rock == rivals else rocks[rock], wind)
                wind += rock != rivals
            assert wind_for(game, 0, start) == tuple(
                needed.get(what, TOO_MUCH) for what in ("steal", "extinguish", "plant")
            )

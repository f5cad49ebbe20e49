"""Each habit that docs/strategies.md claims for the heuristics, on a set position; and `show --why`."""

import pytest

from lfsim.simcore.engine import actions
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.step import option_of
from lfsim.simcore.native.primitives import call_hook
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.rulebook.board import cells_in
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ATTRACT, FLOWER, NO_CHOICE, PLANT, ROUND_OVER, WATER, WIND
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.heuristic.explaining import explain, explained_choices
from lfsim.strategies.registry import NAMED
from tests.playing import setup_of
from tests.simcore.test_rules import Table

HEURISTICS = [*NAMED, "adaptive"]
each_heuristic = pytest.mark.parametrize("name", HEURISTICS)
SOLITARY = [
    animal.name for animal in standard_rules().animals if (animal.level, animal.symbol) == ("starter", "solitary")
]


def position(settings=None):
    return Table(standard_rules().changed(settings or {}), 2).reveal_all()


def asked(name, one):
    """The heuristic's choices, in words and explained, for as long as they are asked for."""
    player, game = Contestant(setup_of([name] * 2).lineup[0], one.rules, 2), one.game
    while True:
        choice = call_hook(player.hooks.address[0][game.decision], player.mind, game, NO_CHOICE)
        yield option_of(game, choice), explain(one.rules, player.mind, game, choice)


def choice_of(name, one):
    return next(asked(name, one))[1]["choice"]


def turn_of(name, one):
    """Play the rest of the seat's turn, and give it in words."""
    game, me, words, choices = one.game, one.game.seat, [], asked(name, one)
    while game.seat == me and game.decision != ROUND_OVER:
        option = next(choices)[0] if game.options.bit_count() > 1 else game.options.bit_length() - 1
        words.append(option_text(one.rules, game, option))
        one.step(option)
    return words


def only_left(one, *names):
    """Put every card of the deck but these in the discard pile."""
    seat, piles = one.me, one.game.piles[one.game.seat]
    kept = [one.card(name) for name in names]
    rest = [card for card in piles.deck[: seat.deck_size] if card not in kept]
    piles.deck[: len(kept)], piles.discard[: len(rest)] = kept, rest
    seat.deck_size, seat.discard_size = len(kept), len(rest)


@each_heuristic
def test_it_spends_a_fragment_on_a_varan(name):
    one = position({"start_fragments": 1})
    one.game.piles[0].deck[0] = one.card("fire-varan")
    one.draw("fire-varan")
    assert choice_of(name, one) == "discard"


@each_heuristic
def test_it_spends_a_fragment_on_a_bust(name):
    one = position({"start_fragments": 1})
    one.draw(*SOLITARY[:3])
    assert choice_of(name, one) == "discard"


@each_heuristic
@pytest.mark.parametrize("coming, choice", [(SOLITARY[2], "stop"), ("baboon", "draw")])
def test_it_weighs_the_cards_that_could_come(name, coming, choice):
    one = position({"animals.baboon.plant": 9})
    one.draw(*SOLITARY[:2])
    only_left(one, coming)
    assert choice_of(name, one) == choice


@each_heuristic
def test_it_takes_a_win_on_a_route_that_is_not_its_own(name):
    one = position({"start_rocks": "2/3", "forest.c1": "fragment+9"}).acting(water=4, wind=1, plant=11, sun=12)
    one.game.circle[:], one.me.fire = [4, 0, 0], 6
    turn_of(name, one)
    assert (winners(one.game), one.scores(0)["fire"]) == (1, 12)


@each_heuristic
def test_it_finds_a_win_on_another_board(name):
    settings = {"forest.e3": "none", "forest.d2": "extinguish+6", "goal_fire": 4}
    one = position(settings).acting(plant=3)
    one.game.circle[:], one.me.actions = [3, 0, 0], 1
    assert "d2" in turn_of(name, one)
    assert winners(one.game) == 1


@each_heuristic
def test_it_robs_a_rival_who_is_about_to_win(name):
    def turn(rivals_flowers):
        one = position({"start_rocks": "3/4"}).acting(wind=1, plant=3)
        one.me.actions, rival = 1, one.game.seats[1]
        rival.total[FLOWER], rival.actions = rivals_flowers, 0
        return turn_of(name, one)

    assert turn(11) == ["move", "1", "flowers"]
    assert "flowers" not in turn(0) or name == "lotus-engine"


@each_heuristic
def test_it_puts_out_the_fire_that_would_win_for_a_rival(name):
    def turn(rivals_fire):
        one = position().acting(water=2, plant=3)
        one.me.actions, rival = 1, one.game.seats[1]
        rival.fire, rival.total[WATER] = rivals_fire, 2
        return next(asked(name, one))[1]["options"]

    worth = [next(one["value"] for one in turn(fire) if one["option"] == "extinguish") for fire in (0, 10)]
    assert worth[1] > worth[0] + 1


@each_heuristic
def test_a_card_is_worth_less_if_its_fire_would_feed_a_rival(name):
    def fire_started(rivals_fire):
        one = position().offer("wolf", "beaver").acting(sun=12)
        one.game.seats[1].fire = rivals_fire
        one.choose(ATTRACT)
        return next(asked(name, one))[1]["options"][0]["terms"]["fire it starts"]

    assert fire_started(10) < fire_started(0)


@each_heuristic
def test_it_plants_before_the_action_that_the_tree_helps(name):
    one = position().acting(plant=8, water=6)
    one.game.circle[:] = [3, 0, 0]
    assert turn_of(name, one)[0] == "plant"


@each_heuristic
def test_it_reads_the_forest_and_the_circle_in_force(name):
    one = position(
        {"forest.c.sun": 0, "forest.b.plant": 9, "forest.b.water": 0, "forest.a1": "none", "forest.a3": "none"}
    )
    one.acting(plant=3).me.cells |= cells_in("b2", "b3")
    one.choose(PLANT, 0)
    assert choice_of(name, one) == "b1"
    one = position({"rocks": "none/none/none/plant/none/none/none", "start_rocks": "0/6"}).acting(wind=5, plant=9)
    one.me.actions = 1
    one.choose(WIND)
    assert choice_of(name, one) == "3"


@each_heuristic
def test_it_passes_rather_than_take_a_bad_card(name):
    one = position({"actions": "optional", "animals.wolf.plant": -50}).offer("wolf").acting(sun=12)
    one.game.fragment_stock = 0
    actions.offer_action(one.game)
    assert choice_of(name, one) == "pass"


def test_adaptive_goes_on_to_a_win_that_a_steal_cannot_undo():
    def flowers(name):
        one = position({"start_rocks": "1/0", "goal_flowers": 6}).acting(flower=4, plant=9)
        one.me.actions, one.game.seats[1].total[WIND] = 1, 5
        turn_of(name, one)
        return one.scores(0)["flowers"]

    assert flowers("adaptive") > flowers("tree-rush") == 6


def test_adaptive_dares_more_for_a_line_that_would_finish():
    def gain_of_drawing(fire):
        one = position({"animals.baboon.water": 9})
        one.game.circle[:], one.me.fire = [0, 0, 3], fire
        one.draw(*SOLITARY[:2])
        only_left(one, "baboon", SOLITARY[2])
        options = next(asked("adaptive", one))[1]["options"]
        return next(option["terms"]["safe cards"] for option in options if option["option"] == "draw")

    assert gain_of_drawing(9) > gain_of_drawing(0) + 1


@pytest.mark.parametrize("settings", [{}, {"actions": "optional", "bonus_actions": "optional", "laps": True}])
def test_the_terms_add_up_and_the_choice_is_the_best_unless_a_reason_is_given(settings):
    setup = setup_of(HEURISTICS, settings)
    chunk = setup.chunk(1, range(4))
    choices = explained_choices(chunk)
    assert chunk.batch.match.decisions == setup.chunk(1, range(4)).play().decisions
    assert len({choice["decision"] for choice in choices}) == 8 + bool(settings)
    for choice in choices:
        values = {option["option"]: option["value"] for option in choice["options"]}
        for option in choice["options"]:
            assert sum(option["terms"].values()) == pytest.approx(option["value"], abs=0.01)
        overruled = (
            choice["decision"] == "attract" or "plants before" in choice["reason"] or "risks" in choice["reason"]
        )
        assert values or choice["reason"]
        assert overruled or not values or values[choice["choice"]] == max(values.values()), choice


def test_show_why(cli):
    cli("run adaptive random --games 1 --seed 1 --fixed-seats --no-report --out one")
    assert {choice["seat"] for choice in cli("show one 0 --why --json").json["why"]} == {1}
    assert "safe cards +" in cli("show one 0 --why").out
    assert "why  " not in cli("show one 0").out
    assert cli("show one 0 --why --record").status == 2

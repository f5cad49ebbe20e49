"""Each effect, count and condition on a set position. Each runs compiled, and as plain Python."""

import pytest

from lfsim.simcore import limits
from lfsim.simcore.engine import drawing, forest
from lfsim.simcore.terms import (
    ACTING,
    ACTION_NAMES,
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DECLINE,
    DISCARD,
    DONE,
    DRAW,
    ELEMENT_NAMES,
    EXTINGUISH,
    EXTINGUISHING,
    FRAGMENT,
    GAME_OVER,
    IGNORE,
    MOVE,
    MOVING,
    PLACING,
    PLANTING,
    ROUND_OVER,
    STOP,
    SUN,
    WATER,
    WIND,
)
from tests.simcore.test_rules import table  # noqa: F401

BIRDS = {"animals.owl.tags": "bird", "animals.hummingbird.tags": "Bird, small", "trees.3-water.tags": "bird"}
RICH = "+9 sun; +9 water; +9 plant; +3 wind"


@pytest.fixture
def game_with(table):  # noqa: F811
    return lambda settings, players=2: table(players, **BIRDS | settings)


def draw_lines(position, *line):
    """The first seat draws this line, and every other a baboon."""
    position.draw(*line)
    position.choose(STOP)
    for _ in range(position.game.players - 1):
        position.draw("baboon")
        position.choose(STOP)
    return position


def finish_round(position):
    while position.game.decision != ROUND_OVER:
        position.step(position.game.options.bit_length() - 1)
    position.step()
    return position.reveal_all()


def grow(position, who, tree, cell):
    forest.grow(position.game, who, position.rules.number_of("trees", tree), CELL_NAMES.index(cell))


@pytest.mark.parametrize("element", ELEMENT_NAMES)
@pytest.mark.parametrize("condition", ["", " if round >= 1"])
def test_a_number_adds_to_any_element_while_its_card_is_in_the_line(game_with, element, condition):
    position = game_with({"animals.hare.ability": f"-3 {element}{condition}", "start_fragments": 1})
    position.draw("hare")
    assert position.seat(0)["totals"] == dict.fromkeys(ELEMENT_NAMES, 0) | {"wind": 1, element: (element == "wind") - 3}
    position.choose(DISCARD)
    assert not any(position.seat(0)["totals"].values())


@pytest.mark.parametrize(
    "count, expected",
    [
        ("bird", 4),
        ("small", 1),
        ("cards", 6),
        ("solitary", 2),
        ("gregarious", 1),
        ("trees", 3),
        ("fire", 7),
        ("fragments", 5),
        ("varans", 0),
        ("round", 1),
        ("behind", 0),
    ],
)
def test_each_count(game_with, count, expected):
    settings = {"ability.1": f"+2 flower per {count}", "animals.hare.symbol": "gregarious", "start_fragments": 5}
    position = game_with(settings)
    for tree, cell in (("3-water", "b2"), ("3-water", "d2"), ("3-sun", "c1")):
        grow(position, 0, tree, cell)
    position.me.fire = 7
    position.draw("owl", "hummingbird", "bear", "hare", "bee", "baboon")
    assert position.seat(0)["totals"]["flower"] == 2 * expected
    assert position.seat(1)["totals"]["flower"] == 0


def test_a_card_counts_its_own_tag_and_follows_the_cards_after_it(game_with):
    position = game_with({"animals.owl.ability": "+1 sun per bird"})
    suns = []
    for card in ("owl", "bee", "hummingbird"):
        position.draw(card)
        suns.append(position.me.total[SUN])
    assert suns == [1, 1, 2]


def test_a_symbol_that_a_fragment_cancels_is_still_counted_and_still_cancelled(game_with):
    settings = {"ability": "+1 wind per solitary; +1 flower per gregarious", "fragment_effect": "discard-or-ignore"}
    position = game_with(settings | {"start_fragments": 1})
    position.draw("bear")
    position.choose(IGNORE)
    seat = position.seat(0)
    assert (seat["totals"]["wind"], seat["totals"]["flower"], seat["loneliness"]) == (1, 0, 0)


def test_varans_and_the_round_are_counted_as_the_next_round_begins(game_with):
    position = finish_round(draw_lines(game_with({"ability": "+1 sun per varans; +1 wind per round"}), "baboon"))
    assert [(seat.total[SUN], seat.total[WIND]) for seat in position.game.seats[:2]] == [(1, 2), (1, 2)]


def test_behind_is_measured_as_the_round_begins_by_the_best_of_trees_and_fire(game_with):
    position = draw_lines(game_with({"ability": "+1 sun per behind"}, 3), "baboon")
    position.game.seats[0].fire = 6
    position.game.seats[1].fire = 3
    grow(position, 2, "3-water", "b2")
    assert position.game.seats[2].total[SUN] == 1  # its baboon's
    finish_round(position)
    assert [seat.total[SUN] for seat in position.game.seats[:3]] == [0, 3, 4]


def test_counts_are_current_within_a_turn(game_with):
    ability = "+9 water; +9 plant; +2 action; +1 sun per fire; +1 wind per fragments; +1 flower per trees"
    position = draw_lines(game_with({"ability.1": ability}), "bee")
    position.choose(EXTINGUISH, 2, FRAGMENT)
    position.plant("3-water", "b2")
    assert position.seat(0)["totals"] == {"sun": 1, "water": 10, "plant": 10, "wind": 1, "flower": 1}


@pytest.mark.parametrize("comparison, expected", [(">=", [0, 5, 5]), ("<=", [5, 5, 0])])
def test_each_condition(game_with, comparison, expected):
    position = game_with({"ability": f"+5 flower if cards {comparison} 2"})
    flowers = []
    for card in ("bee", "hare", "baboon"):
        position.draw(card)
        flowers.append(position.seat(0)["totals"]["flower"])
    assert flowers == expected


@pytest.mark.parametrize("repeated", [*ACTION_NAMES, "any"])
@pytest.mark.parametrize("action", ACTION_NAMES)
def test_repeat_allows_that_action_again_and_no_other(game_with, repeated, action):
    position = game_with({"ability": RICH, "animals.bee.ability": f"repeat {repeated}", "rocks": ["none"] * 12})
    position.game.circle[0] = 7
    draw_lines(position, "bee").choose(ACTION_NAMES.index(action))
    while position.game.decision != ACTING:
        position.step(position.game.options.bit_length() - 1)
    assert position.game.seat == 0
    assert (action in position.options) == (repeated in (action, "any"))


def test_a_trees_lasting_ability_works_at_once_and_its_turn_start_from_the_next_turn(game_with):
    position = game_with({"ability.1": "+9 plant", "trees.3-water.ability": "repeat plant; +1 action; +1 fragment"})
    draw_lines(position, "bee").plant("3-water", "b2")
    assert "plant" in position.options
    assert (position.me.actions, position.me.fragments) == (1, 0)
    position.plant("3-water", "d2")
    finish_round(position)
    for _ in range(2):
        position.choose(DRAW, STOP)
    while position.game.seat == 1:
        position.step(position.game.options.bit_length() - 1)
    assert (position.me.actions, position.me.fragments) == (4, 2)


@pytest.mark.parametrize(
    "settings, varans",
    [
        ({}, [1, 1]),
        ({"ability.2": "fireproof"}, [1, 0]),
        ({"animals.bee.ability": "fireproof"}, [0, 1]),
        ({"ability": "fireproof if fragments >= 1"}, [0, 0]),
        ({"ability": "fireproof if fragments <= 0"}, [1, 1]),
    ],
)
def test_fireproof_takes_no_varans(game_with, settings, varans):
    assert finish_round(draw_lines(game_with(settings), "bee")).varans() == varans


def test_fragments_come_as_each_turn_starts_as_far_as_the_stock_lasts(game_with):
    position = draw_lines(game_with({"ability": "+2 fragment", "fragment_stock": 4}), "bee")
    assert position.fragments() == [2, 0]
    position.choose(FRAGMENT)
    assert (position.fragments(), position.game.fragment_stock) == ([3, 1], 0)


def test_the_fragments_count_for_what_follows_them(game_with):
    position = draw_lines(game_with({"ability": "+1 action if fragments >= 1; +1 fragment"}), "bee")
    assert position.me.actions == 3


@pytest.mark.parametrize("line, actions", [(["bee"], 3), (["bear", "fox", "lynx"], 2)])
def test_one_more_action_after_a_bust_too(game_with, line, actions):
    assert draw_lines(game_with({"ability.1": "+1 action"}), *line).me.actions == actions


def test_bonus_actions_come_in_order_before_the_ordinary_ones_and_use_none_up(game_with):
    ability = "bonus move+1; bonus plant+3; bonus extinguish+2; bonus attract+5; +1 fragment; bonus fragment+2"
    position = game_with({"ability.1": ability, "rocks": ["none"] * 12}).offer("hedgehog", "raven", "beaver")
    draw_lines(position, "fawn")
    assert (position.me.fragments, position.game.decision, position.game.budget) == (3, ATTRACTING, 5)
    position.choose(position.card("raven"), DONE)
    decisions = []
    while position.game.decision != ACTING:
        decisions.append(position.game.decision)
        position.step(position.game.options.bit_length() - 1)
    assert decisions == [EXTINGUISHING, PLANTING, PLACING, MOVING]
    assert (position.game.seat, position.me.actions, position.game.used) == (0, 2, 0)


def test_a_bonus_that_cannot_be_taken_is_lost_and_an_optional_one_may_be_declined(game_with):
    assert draw_lines(game_with({"ability": "bonus plant; bonus move"}), "fawn").game.decision == ACTING
    position = draw_lines(game_with({"ability": "bonus move", "bonus_actions": "optional"}), "hare")
    assert (position.game.decision, position.game.bonus) == (BONUS, MOVE)
    position.choose(DECLINE)
    assert (position.game.decision, position.me.actions) == (ACTING, 2)


def test_a_bonus_grows_with_its_count(game_with):
    position = draw_lines(game_with({"ability.1": "bonus extinguish+2 per bird"}), "owl", "hummingbird")
    assert (position.game.decision, position.game.budget) == (EXTINGUISHING, position.me.total[WATER] + 4)
    assert draw_lines(game_with({"ability.1": "bonus fragment+1 per bird"}), "bee").me.fragments == 0
    assert draw_lines(game_with({"ability.1": "bonus fragment"}), "bee").me.fragments == 1


def test_a_seat_has_its_own_ability_and_everyones(game_with):
    position = game_with({"ability": "+1 sun", "ability.2": "+2 sun per round", "ability_2p": "+4 sun"})
    assert [seat.total[SUN] for seat in position.game.seats[:2]] == [4, 6]


def test_a_goal_and_the_bust_limit_by_seat(game_with):
    position = game_with({"goal_trees.2": 2, "bust_limit.1": 4})
    position.draw("bear", "fox")
    assert drawing.bust_chance(position.game) == 0
    position.draw("lynx")
    assert drawing.bust_chance(position.game) == 2 / 11
    assert draw_lines(position).me.actions == 2
    finish_round(position)
    assert (position.game.decision, position.winners) == (GAME_OVER, [2])


def test_what_abilities_give_is_bounded(game_with):
    settings = {"ability": "+50 action; -50 flower per fragments; " + "; ".join(["bonus move"] * 6)}
    position = game_with(settings | {"ability.1": "; ".join(["bonus move"] * 8), "start_fragments.1": 20})
    draw_lines(position, "hare")
    assert position.me.actions == 2 + limits.MAX_EXTRA_ACTIONS
    assert position.game.due.count == limits.MAX_BONUSES - 1
    assert position.seat(0)["totals"]["flower"] == -limits.MAX_GAIN


def test_the_standard_game_needs_no_recount(table):  # noqa: F811
    rules = table().game.rules
    assert not (rules.must_recount or rules.starts_turns)
    assert rules.repeat_trees == 1 << 11

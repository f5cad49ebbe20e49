"""Whole games under random abilities, checked against a plain reading of their clauses."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lfsim.simcore import limits
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.state import BOARD_BYTES
from lfsim.simcore.native.structs import bytes_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.abilities import clauses_of, tags_of
from lfsim.simcore.terms import ACTING, ACTION_NAMES, DRAWING, ELEMENT_NAMES, ROUND_OVER, ROUTE_NAMES
from lfsim.strategies.heuristic.explaining import explained_choices
from tests.playing import recorded, setup_of, traces
from tests.random_abilities import UTMOST, ability_settings
from tests.simcore.test_invariants import PLAYERS, check_conservation

READINGS = st.sampled_from(
    [{}, {}, {"bonus_actions": "optional", "actions": "optional"}, {"fragment_effect": "discard-or-ignore"}]
)
LINE_UPS = st.lists(PLAYERS, min_size=2, max_size=4)


def gains_of(position, who, behind):
    """By effect, from the words of the rules alone."""
    rules, seat = position.rules, position.seat(who)
    line = [position.animal(name) for name in seat["line"]]
    trees = [tree for name in seat["forest"].values() for tree in rules.trees if tree.name == name]
    counts = Counter(tag for row in line + trees for tag in tags_of(row.tags))
    counts.update(card.symbol for card in line if card.symbol)
    counts.update(cards=len(line), trees=len(trees), fire=position.game.seats[who].fire, round=position.game.round)
    counts.update(fragments=seat["fragments"], varans=seat["varans"], behind=behind)
    gains = Counter()
    for ability in [*rules.ability_of(who + 1), *(row.ability for row in line + trees)]:
        for clause in clauses_of(ability):
            count = counts[clause.count]
            if {"": True, ">=": count >= clause.threshold, "<=": count <= clause.threshold}[clause.comparison]:
                gains[clause.effect] += clause.amount * (counts[clause.per] if clause.per else 1)
    for row in line + trees:
        gains.update(dict(zip(ELEMENT_NAMES, row.elements, strict=True)))
    filled = position.game.seats[who].cells
    for cells, amounts in rules.forest.yielding_lines():
        if filled & cells == cells:
            gains.update(dict(zip(ELEMENT_NAMES, amounts, strict=True)))
    return gains


def positions_of(setup, seed):
    """Before each choice of a game, with how far each seat was behind as the round began."""
    position = Position(setup.rules, setup.players)
    behind, noted_in = [], 0
    for step in setup.chunk(seed, range(1)).play_with_journal()[1]:
        if position.game.round > noted_in:
            best = [max(position.scores(who)[route] for route in ROUTE_NAMES[:2]) for who in range(setup.players)]
            behind, noted_in = [max(best) - score for score in best], position.game.round
        if position.is_at_choice or position.game.decision == ROUND_OVER:
            yield position, behind
        position.step(*option_and_luck(step))


@settings(max_examples=60)
@example(UTMOST, {}, ["adaptive", "random", "tree-rush"], 0)
@given(ability_settings(), READINGS, LINE_UPS, st.integers(0, 99))
def test_every_piece_is_conserved_and_a_record_replays(abilities, readings, names, seed):
    setup = setup_of(names, abilities | readings | {"round_cap": 15}, count_usage=True)
    assert setup.chunk(seed, range(20)).play().columns["rounds"].max() <= 15
    played, record = recorded(setup, 0, seed)
    outcome = replay(record, check_conservation).outcome()
    assert outcome["winners"] == [who + 1 for who, won in enumerate(played.columns["won"][0]) if won]
    for route in ROUTE_NAMES:
        assert [scores[route] for scores in outcome["scores"]] == played.columns[route][0].tolist()


@settings(max_examples=30)
@given(ability_settings(), READINGS, LINE_UPS, st.integers(0, 99))
def test_totals_repeats_and_fireproof_are_always_current(abilities, readings, names, seed):
    for position, behind in positions_of(setup_of(names, abilities | readings | {"round_cap": 7}), seed):
        game = position.game
        for who in [game.seat] if game.decision == DRAWING else range(game.players):
            gains = gains_of(position, who, behind[who])
            for element, total in position.seat(who)["totals"].items():
                assert total == gains[element] or abs(gains[element]) > limits.MAX_GAIN // 2
            repeats = [gains[f"repeat {action}"] + gains["repeat any"] > 0 for action in ACTION_NAMES]
            assert [game.seats[who].repeats >> action & 1 for action in range(5)] == repeats
            assert game.seats[who].is_fireproof == (gains["fireproof"] > 0)
            assert game.decision != ACTING or not game.options & game.used & ~position.mover.repeats


@settings(max_examples=20)
@given(ability_settings(), LINE_UPS, st.integers(0, 99))
def test_while_a_seat_draws_all_else_looks_as_it_did_when_the_round_began(abilities, names, seed):
    def all_but_the_mover(position, who):
        game = position.copy().game
        game.seat = game.options = game.drawn = 0
        game.seats[who] = type(game.seats[who])()
        return bytes_of(game)[:BOARD_BYTES]

    start = None
    for position, _ in positions_of(setup_of(names, abilities | {"round_cap": 5}), seed):
        if position.game.decision == DRAWING:
            if start is None or start.game.round != position.game.round:
                start = position.copy()
            assert all_but_the_mover(position, position.game.seat) == all_but_the_mover(start, position.game.seat)


@settings(max_examples=25)
@example({"ability": "+13 flower if fragments <= 0"}, 0)
@example({"ability": "+13 flower; -13 flower per trees; +13 flower per fire; +3 plant; +2 water; +1 action"}, 0)
@given(ability_settings().map(lambda rules: rules | {"ability": "+9 flower; -2 flower per fragments"}), st.just(1))
def test_a_heuristic_that_claims_a_win_has_one_as_its_turn_ends(abilities, seed):
    setup = setup_of(["adaptive", "lotus-engine"], abilities | {"round_cap": 12})
    for game in range(4):
        chunk = setup.chunk(seed, range(game, game + 1))
        claims = {(told["round"], told["seat"]) for told in explained_choices(chunk) if "a win" in told["reason"]}
        position = Position(setup.rules, 2)
        for step in chunk.play_with_journal()[1]:
            turn = position.game.round, position.game.seat + 1
            is_acting = position.is_at_choice and position.game.decision != DRAWING
            position.step(*option_and_luck(step))
            if is_acting and turn in claims and (position.game.seat + 1 != turn[1] or not position.is_at_choice):
                assert winners(position.game) >> turn[1] - 1 & 1


@pytest.mark.parametrize("names", [["random"] * 3, ["adaptive", "tree-rush", "expert"]])
@pytest.mark.parametrize(
    "as_ability, in_column",
    [
        ({"animals.bear.ability": "+1 sun"}, {"animals.bear.sun": 1}),
        ({"trees.3-water.ability": "+1 sun"}, {"trees.3-water.sun": 1}),
        ({"trees.3-sun.ability": "repeat any"}, {"trees.3-sun.repeat_action": True}),
    ],
)
def test_an_ability_gives_the_games_that_its_column_does(names, as_ability, in_column):
    games = traces(setup_of(names, as_ability), range(100))
    assert games == traces(setup_of(names, in_column), range(100))
    assert games != traces(setup_of(names), range(100))


@pytest.mark.parametrize(
    "interpreted, in_column",
    [
        ({"animals.bear.ability": "+1 sun if round >= 1"}, {"animals.bear.sun": 1}),
        ({"trees.3-water.ability": "+1 sun if trees >= 1"}, {"trees.3-water.sun": 1}),
        ({"trees.3-sun.ability": "repeat any if round >= 1"}, {"trees.3-sun.repeat_action": True}),
    ],
)
def test_the_interpreter_gives_those_random_games_too(interpreted, in_column):
    games, expected = (
        setup_of(["random"] * 3, rules).chunk(1, range(500)).play() for rules in (interpreted, in_column)
    )
    assert all(np.array_equal(games.columns[name], expected.columns[name]) for name in games.columns)

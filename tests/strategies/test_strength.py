"""The ladder, on seeds that tuning never saw. docs/strategies.md has the same measures on more games."""

import pytest

from lfsim.analysis.stats.intervals import wilson
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTING, ATTRACTING, GAME_OVER, ROUND_OVER
from lfsim.strategies.registry import NAMED
from tests.playing import recorded, sample_of, setup_of


@pytest.mark.parametrize("name, route", list(zip(NAMED, ("trees", "fire", "flowers"), strict=True)))
def test_a_named_strategy_beats_random_players_by_its_own_route(name, route):
    sample = sample_of([name, "random", "random"], 3000)
    assert sample.wins_of(name) >= 0.93 * 3000
    assert sample.wins_of(name, route) >= 0.7 * sample.wins_of(name)


@pytest.mark.parametrize("name", NAMED)
def test_adaptive_beats_each_named_strategy(name):
    assert wilson(sample_of(["adaptive", name], 10_000).wins_of("adaptive") / 10_000, 10_000, z=4)[0] > 1 / 2


def test_adaptive_takes_more_than_its_share_at_a_table_with_all_three():
    assert wilson(sample_of(["adaptive", *NAMED], 20_000).wins_of("adaptive") / 20_000, 20_000, z=4)[0] > 1 / 4


def test_search_beats_adaptive():
    assert sample_of(["search", "adaptive"], 80).wins_of("search") >= 0.6 * 80


def test_strategies_use_what_the_rules_allow():
    # With a market of solitary cards, a bonus attract is best declined.
    market = [animal.name for animal in standard_rules().animals if animal.level.isdigit()]
    options = {"fragment_effect": "discard-or-ignore", "bonus_actions": "optional"}
    setup = setup_of(NAMED, options | {f"animals.{name}.symbol": "solitary" for name in market})
    verbs = {event.split()[1] for game in range(20) for event in recorded(setup, game)[1].events}
    assert {"ignore", "decline"} <= verbs


def can_win_this_turn(position, me):
    game = position.game
    if game.seat != me or game.decision == ROUND_OVER:
        return bool(winners(game) >> me & 1)
    options = bits_of(game.options)
    if game.decision == ATTRACTING:
        options = options[-1:]  # which cards are attracted changes no score
    return any(can_win_this_turn(position.after(option), me) for option in options)


def test_a_win_on_the_table_is_taken():
    """The last player of a round never lets a game go on that some sequence of its actions would have won."""
    setup, checked = setup_of(NAMED), 0
    for number in range(12):
        position, turn = Position(setup.rules, 3), None
        for step in setup.chunk(3, range(number, number + 1)).play_with_journal()[1]:
            game = position.game
            is_last = game.decision == ACTING and (game.seat + 1) % 3 == game.sacred_tree
            if is_last and turn is None and max(position.scores(game.seat).values()) >= 9:
                turn = game.seat, can_win_this_turn(position, game.seat)
            if game.decision == ROUND_OVER and turn:
                assert bool(winners(game) >> turn[0] & 1) == turn[1]
                checked, turn = checked + turn[1], None
            position.step(*option_and_luck(step))
        assert position.game.decision == GAME_OVER
    assert checked >= 2

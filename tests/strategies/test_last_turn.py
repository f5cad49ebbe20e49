"""A network of encoding 2 misses no win and no block in a round's last turn."""

import pytest

from lfsim.analysis.coaching.mistakes import choices_in
from lfsim.scripts.maintenance.measuring_stick import is_missed, last_turns
from lfsim.simcore.engine.drawing import next_seat
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.terms import ATTRACTING, DRAWING, ENOUGH, ROUND_OVER
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategies.lookahead.last_turn import ending_for, sound_options
from tests.networks import saved, with_forecast
from tests.playing import recorded, setup_of
from tests.strategies.test_endgame import ABILITIES, QUICK


def test_it_misses_none_of_the_proved_turns_that_the_same_network_misses_unaided():
    turns = last_turns(150)
    calculating = parse_player(saved(with_forecast()))
    missed = [turn.is_win for turn in turns if is_missed(parse_player("expert-1"), turn)]
    assert set(missed) == {True, False}
    for player in (calculating, parse_player("master:budget=10,weights=new.npz")):
        assert not any(is_missed(player, turn) for turn in turns)


def best_ending(position, mover):
    game = position.game
    if game.decision == ROUND_OVER:
        return ending_for(game, mover)
    options = bits_of(game.options)
    if game.decision == ATTRACTING:
        options = [ENOUGH if ENOUGH in options else options[0]]
    return max(best_ending(position.after(option), mover) for option in options)


@pytest.mark.parametrize(
    "settings",
    [{}, ABILITIES, {"bonus_actions": "optional", "actions": "optional", "laps": True, "ability": "repeat any"}],
)
def test_its_shortcuts_lose_nothing_that_a_plain_search_finds(settings):
    setup, corrected = setup_of(["random"] * 2, QUICK | settings), 0
    for number in range(25):
        turns = [turn for turn in choices_in(recorded(setup, number)[1]) if turn.position.game.decision != DRAWING]
        for turn in turns[-3:]:
            position = turn.position
            mover = position.game.seat
            for step in turn.steps if next_seat(position.game, mover) == position.game.sacred_tree else ():
                if position.game.decision != ATTRACTING:
                    endings = {
                        each: best_ending(position.after(each), mover) for each in bits_of(position.game.options)
                    }
                    best = [each for each, ending in endings.items() if ending == max(endings.values())]
                    assert bits_of(sound_options(position.game, step)) == ([step] if step in best else best)
                    corrected += step not in best
                position = position.after(step)
    assert corrected > 3

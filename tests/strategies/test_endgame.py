"""What is called certain is so, by a plain search of every way to finish the round."""

from collections import Counter

import pytest

from lfsim.analysis.coaching.mistakes import choices_in
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAWING, ROUND_OVER
from lfsim.strategies.lookahead.endgame import LOST, WINNABLE, certain_result, wins_for_certain
from tests.playing import recorded, setup_of

# Low goals end games while turns are still simple enough to search in Python.
QUICK = {"goal_trees": 4, "goal_fire": 3, "goal_flowers": 5, "market_width": 1}
QUICK |= {f"trees.{tree.name}.stock_2p": 0 for tree in standard_rules().trees[2:]}
ABILITIES = {
    "ability.1": "+1 flower per fragments; bonus extinguish+1",
    "ability.2": "bonus attract+2; +1 flower per trees; +1 fragment if behind >= 1",
    "goal_fire.2": 4,
}


def can_force(position, who):
    """Whether a seat can make sure of winning alone, and whether it wins alone in every case."""
    game = position.game
    if game.decision == ROUND_OVER:
        return (winners(game) == 1 << who,) * 2
    forced, always = game.seat != who, True
    for option in bits_of(game.options):
        can, must = can_force(position.after(option), who)
        forced = forced or can if game.seat == who else forced and can
        always = always and must
        if not always and forced == (game.seat == who):
            break
    return forced, always


@pytest.mark.parametrize("settings", [QUICK, QUICK | ABILITIES])
def test_a_certain_result_holds_in_a_full_search(settings):
    setup, seen = setup_of(["random"] * 2, settings), Counter()
    for number in range(12):
        turns = [turn for turn in choices_in(recorded(setup, number)[1]) if turn.position.game.decision != DRAWING]
        for turn in turns[-2:]:
            position, certain = turn.position, certain_result(turn.position)
            if not certain:
                assert turn is not turns[-1] or not can_force(position, position.game.seat)[0]
                continue
            seen[certain.result] += 1
            can, must = can_force(position, certain.winner)
            assert (can, must or certain.needs_right_play) == (True, True)
            assert (certain.result == LOST) == (certain.winner != position.game.seat)
            if certain.result == WINNABLE:
                assert wins_for_certain(position, certain.steps)
                assert can_force(position.after(*certain.steps), certain.winner) == (True, True)
    assert seen[WINNABLE] + seen[LOST] > 3

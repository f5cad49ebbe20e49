"""What an option comes to: the player finishes its own line or turn, and the network judges it at rest.

A player is at rest when its line is stopped or its turn is over. That is shown as a decision with no options.
"""

from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.scoring import goals_met, winners
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import apply_to_turn
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, next_luck
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import copy_bytes, count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import size_of
from lfsim.simcore.terms import ACTING, DRAW, DRAWING, NO_CHOICE, ROUND_OVER, STOP
from lfsim.strategies.learned.network import ANY_ROUTE, Network, Thought, judge, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw

_GAME_BYTES, _MOST_CARDS_TRIED = size_of(Game), 6
scratch_game = scratch(Game)


@kernel
def copy_game(copy: Game, game: Game) -> None:
    copy_bytes(copy, game, _GAME_BYTES)


@kernel
def is_turn_over(game: Game, me: int) -> bool:
    return game.seat != me or game.decision == ROUND_OVER


@kernel
def is_won(game: Game) -> bool:
    return game.decision == ROUND_OVER and winners(game) != 0


@subroutine
def judge_at_rest(thought: Thought, network: Network, copy: Game, me: int, route: int) -> None:
    """This spoils `copy` for any further play."""
    if copy.decision != DRAWING:
        copy.seat, copy.decision, copy.used = me, ACTING, 0
    copy.options = 0
    think(thought, network, copy, route)
    judge(thought, network)


@kernel
def own_chance(thought: Thought, route: int) -> float:
    """After `judge`: of a win that counts."""
    outcomes = thought.outcomes
    return outcomes[0] + outcomes[1] + outcomes[2] if route == ANY_ROUTE else outcomes[route]


@kernel
def _own_share(game: Game, me: int, route: int) -> float:
    won, met = winners(game), goals_met(game, game.seats[me])
    if not won >> me & 1:
        return 0.0
    return (1.0 if route == ANY_ROUTE else (met >> route & 1) / count_bits(met)) / count_bits(won)


@kernel
def _favourite(thought: Thought, network: Network, game: Game, route: int) -> int:
    if count_bits(game.options) == 1:
        return lowest_bit(game.options)
    if plain_draw(game) != NO_CHOICE:
        return DRAW
    think(thought, network, game, route)
    return thought.options.option[score_options(thought, network, game)]


@subroutine
def _turn_upshot(thought: Thought, network: Network, game: Game, route: int, option: int) -> float:
    """Nothing in a turn is left to luck, so one look is enough."""
    copy, me = scratch_game(), game.seat
    copy_game(copy, game)
    apply_to_turn(copy, option)
    while not is_turn_over(copy, me):
        apply_to_turn(copy, _favourite(thought, network, copy, route))
    if is_won(copy):
        return _own_share(copy, me, route)
    judge_at_rest(thought, network, copy, me, route)
    return own_chance(thought, route)


@subroutine
def _line_upshot(thought: Thought, network: Network, game: Game, route: int, option: int, chance: Stream) -> float:
    """A mean over next cards that are spread evenly through those that could come."""
    copy, me = scratch_game(), game.seat
    _, first, end = drawing.next_cards(game.seats[me], game.piles[me])
    looks, total = max(min(end - first, _MOST_CARDS_TRIED), 1), 0.0
    spread = next_luck(chance)
    for look in range(looks):
        copy_game(copy, game)
        step, has_drawn = option, False
        while step != STOP:
            if step == DRAW:
                luck = next_luck(chance) if has_drawn else ((look << LUCK_BITS) + spread) // looks
                drawing.turn_card(copy.rules, copy.seats[me], copy.piles[me], luck)
                drawing.offer_drawing(copy, copy.seats[me], True)
                has_drawn = True
            else:
                drawing.spend_fragment(copy, step)
            step = _favourite(thought, network, copy, route)
        judge_at_rest(thought, network, copy, me, route)
        if not has_drawn:
            return own_chance(thought, route)
        total += own_chance(thought, route)
    return total / looks


@kernel
def upshot(thought: Thought, network: Network, game: Game, route: int, option: int, chance: Stream) -> float:
    """The chance of a win that counts, if the player takes `option` and then its favourites until it is at rest."""
    if game.decision == DRAWING:
        return _line_upshot(thought, network, game, route, option, chance)
    return _turn_upshot(thought, network, game, route, option)

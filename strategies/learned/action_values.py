"""An option's value: the network plays on greedily for as long as no luck is left, and then judges the afterstate.

An afterstate is the game once the player's line is stopped, its turn is over, or the next round is about to begin. It
is shown as a decision with no options. No rival draws before it, so it needs none of the hiding and luck of a rollout.
Last turns are not calculated here, which would take a quarter of the time.
"""

from typing import Annotated

from lfsim.simcore.engine import abilities, drawing, upkeep
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.start_state import copy_game
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import apply_to_turn
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, next_luck
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import ACTING, DRAW, DRAWING, GAME_OVER, ROUND_OVER, STOP
from lfsim.strategies.learned.network import Activations, Network, forward, greedy_option, predict_outcomes
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, is_turn_over, win_share

_MOST_CARDS_TRIED = 6
scratch_game = scratch(Game)


@kernel
def is_won(game: Game) -> bool:
    return game.decision == ROUND_OVER and winners(game) != 0


@subroutine
def afterstate_value(activations: Activations, network: Network, copy: Game, mover: int, route: int) -> float:
    """The chance of a win that counts. This spoils `copy` for any further play."""
    if copy.decision != DRAWING:
        copy.seat = mover
        copy.decision = ACTING
        copy.used = 0
    copy.options = 0
    forward(activations, network, copy, route)
    predict_outcomes(activations, network)
    outcomes = activations.outcomes
    return outcomes[0] + outcomes[1] + outcomes[2] if route == ANY_ROUTE else outcomes[route]


@subroutine
def _value_in_turn(activations: Activations, network: Network, game: Game, route: int, option: int) -> float:
    """Nothing in a turn is left to luck, so one sample is enough."""
    copy = scratch_game()
    copy_game(copy, game)
    apply_to_turn(copy, option)
    while not is_turn_over(copy, game.seat):
        apply_to_turn(copy, greedy_option(activations, network, copy, route, False))
    if is_won(copy):
        return win_share(copy, winners(copy), game.seat, route)
    return afterstate_value(activations, network, copy, game.seat, route)


@record
class RestOfRound(Record):
    activations: Annotated[list[Activations], MAX_PLAYERS]  # by seat; the mover's judges the next round


@subroutine
def round_start_value(activations: Activations, network: Network, copy: Game, mover: int, route: int) -> float:
    """`copy` is at a round's start, with no card in the market's gaps yet."""
    copy.seat = mover
    copy.decision = DRAWING
    activations.rivals_hash = 0
    return afterstate_value(activations, network, copy, mover, route)


@subroutine
def value_after_round(
    activations: Activations, rest: RestOfRound, network: Network, game: Game, route: int, option: int
) -> float:
    """Of an option in a turn, with the network in every seat until the round is over."""
    mover = game.seat
    copy = scratch_game()
    copy_game(copy, game)
    apply_to_turn(copy, option)
    for who in range(game.players):
        rest.activations[who].rivals_hash = 0
        rest.activations[who].meets_others = activations.meets_others
    while copy.decision != ROUND_OVER:
        if copy.seat == mover:
            apply_to_turn(copy, greedy_option(activations, network, copy, route, False))
        else:
            apply_to_turn(copy, greedy_option(rest.activations[copy.seat], network, copy, ANY_ROUTE, False))
    upkeep.end_round(copy)
    if copy.decision == GAME_OVER:
        return win_share(copy, copy.winners, mover, route)
    copy.round += 1
    abilities.begin_round(copy)
    return round_start_value(rest.activations[mover], network, copy, mover, route)


@subroutine
def action_value(
    activations: Activations, network: Network, game: Game, route: int, option: int, luck: Stream
) -> float:
    """As the turn or the line ends. While drawing, it is a mean over a stratified sample of the next cards."""
    if game.decision != DRAWING:
        return _value_in_turn(activations, network, game, route, option)
    copy = scratch_game()
    mover = game.seat
    _, first, end = drawing.next_cards(game.seats[mover], game.piles[mover])
    samples = max(min(end - first, _MOST_CARDS_TRIED), 1)
    offset = next_luck(luck)
    total = 0.0
    for sample in range(samples):
        copy_game(copy, game)
        step = option
        has_drawn = False
        while step != STOP:
            if step == DRAW:
                card_luck = next_luck(luck) if has_drawn else ((sample << LUCK_BITS) + offset) // samples
                drawing.turn_card(copy.rules, copy.seats[mover], copy.piles[mover], card_luck)
                drawing.offer_drawing(copy, copy.seats[mover], True)
                has_drawn = True
            else:
                drawing.spend_fragment(copy, step)
            step = greedy_option(activations, network, copy, route, False)
        total += afterstate_value(activations, network, copy, mover, route)
        if not has_drawn:
            return total
    return total / samples

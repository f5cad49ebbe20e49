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
from lfsim.simcore.engine.step import step_in_turn
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, next_luck
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, shared, subroutine
from lfsim.simcore.native.primitives import scramble, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    BONUS,
    DRAW,
    DRAWING,
    EXTINGUISHING,
    GAME_OVER,
    PLACING,
    ROUND_OVER,
    STEALING,
    STOP,
)
from lfsim.strategies.learned.network import Activations, Network, forward, greedy_option, predict_outcomes
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, is_turn_over, win_share

_MOST_CARDS_TRIED = 6
_TABLE_SIZE, _LONGEST_PATH = 128, 16
scratch_game = scratch(Game)


@kernel
def is_won(game: Game) -> bool:
    return game.decision == ROUND_OVER and winners(game) != 0


@kernel
def own_chance(activations: Activations, network: Network, route: int) -> float:
    """After `forward`: that of a win that counts."""
    predict_outcomes(activations, network)
    outcomes = activations.outcomes
    return outcomes[0] + outcomes[1] + outcomes[2] if route == ANY_ROUTE else outcomes[route]


@subroutine
def afterstate_value(activations: Activations, network: Network, copy: Game, mover: int, route: int) -> float:
    """The chance of a win that counts. This spoils `copy` for any further play."""
    if copy.decision != DRAWING:
        copy.seat = mover
        copy.decision = ACTING
        copy.used = 0
    copy.options = 0
    forward(activations, network, copy, route)
    return own_chance(activations, network, route)


@subroutine
def _value_in_turn(activations: Activations, network: Network, game: Game, route: int, option: int) -> float:
    """Nothing in a turn is left to luck, so one sample is enough."""
    copy = scratch_game()
    copy_game(copy, game)
    step_in_turn(copy, option)
    while not is_turn_over(copy, game.seat):
        step_in_turn(copy, greedy_option(activations, network, copy, route, False))
    if is_won(copy):
        return win_share(copy, winners(copy), game.seat, route)
    return afterstate_value(activations, network, copy, game.seat, route)


@record
class RestOfRound(Record):
    """With a transposition table, since most options of a turn are the same steps in another order."""

    activations: Annotated[list[Activations], MAX_PLAYERS]  # by seat; the mover's judges the next round
    hashes: Annotated[list[int], _TABLE_SIZE]
    values: Annotated[list[float], _TABLE_SIZE]
    path: Annotated[list[int], _LONGEST_PATH]  # the hashes of the turn that is being tried


@kernel
def _mixed(mark: int, first: int, second: int, third: int) -> int:
    return scramble(mark + (first << 42) + (second << 21) + third)


@subroutine
def _turn_hash(game: Game, mover: int) -> int:
    """Of all that the mover's turn can have changed so far."""
    seat = game.seats[mover]
    mark = _mixed(scramble(scramble(seat.kinds) + game.gaps), game.round, seat.cells, seat.rock)
    mark = _mixed(mark, seat.fragments, seat.fire, seat.actions)
    mark = _mixed(mark, game.circle[0], game.circle[1], game.circle[2])
    for who in range(game.players):
        tiles = game.seats[who].tiles
        mark = _mixed(mark, tiles[0], tiles[1], tiles[2])
    for tree in range(0, game.rules.tree_kinds, 2):
        mark = _mixed(mark, game.tree_stock[tree], game.tree_stock[tree + 1], 0)
    if is_turn_over(game, mover):
        return mark
    mark = _mixed(scramble(mark + game.options), game.decision, game.used, game.due.count)
    if game.decision in (ATTRACTING, EXTINGUISHING):
        return _mixed(mark, game.budget, 0, 0)
    if game.decision == STEALING:
        return _mixed(mark, game.jumps - game.robbed, game.jumped[game.robbed], 0)
    if game.decision == BONUS:
        return _mixed(mark, game.bonus, game.bonus_extra, 0)
    return _mixed(mark, game.tree, 0, 0) if game.decision == PLACING else mark


@subroutine
def round_start_value(activations: Activations, network: Network, copy: Game, mover: int, route: int) -> float:
    """`copy` is at a round's start, with no card in the market's gaps yet."""
    copy.seat = mover
    copy.decision = DRAWING
    activations.rivals_hash = 0
    return afterstate_value(activations, network, copy, mover, route)


@subroutine
def _value_after_turn(
    rest: RestOfRound, network: Network, copy: Game, mover: int, route: int, is_marked: bool
) -> float:
    for who in range(copy.players):
        rest.activations[who].rivals_hash = 0
        rest.activations[who].meets_others = is_marked
    while copy.decision != ROUND_OVER:
        step_in_turn(copy, greedy_option(rest.activations[copy.seat], network, copy, ANY_ROUTE, False))
    upkeep.end_round(copy)
    if copy.decision == GAME_OVER:
        return win_share(copy, copy.winners, mover, route)
    copy.round += 1
    abilities.begin_round(copy)
    return round_start_value(rest.activations[mover], network, copy, mover, route)


@shared("the network")
def value_after_round(
    activations: Activations, rest: RestOfRound, network: Network, game: Game, route: int, option: int
) -> float:
    """Of an option in a turn, with the network in every seat until the round is over."""
    mover = game.seat
    copy = scratch_game()
    copy_game(copy, game)
    steps = 0
    while True:
        step_in_turn(copy, option)
        mark = _turn_hash(copy, mover)
        if rest.hashes[mark % _TABLE_SIZE] == mark:
            value = rest.values[mark % _TABLE_SIZE]
            break
        rest.path[steps % _LONGEST_PATH] = mark
        steps += 1
        if is_turn_over(copy, mover):
            value = _value_after_turn(rest, network, copy, mover, route, activations.meets_others)
            break
        option = greedy_option(activations, network, copy, route, False)
    for step in range(min(steps, _LONGEST_PATH)):
        mark = rest.path[step]
        rest.hashes[mark % _TABLE_SIZE], rest.values[mark % _TABLE_SIZE] = mark, value
    return value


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

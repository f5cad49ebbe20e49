"""Playing a position on for a little, with the network in every seat, and asking it who will win from there."""

from typing import Annotated

from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.engine.drawing import remember_seat
from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.engine.state import Aside, Game
from lfsim.simcore.engine.step import apply_to_line, apply_to_turn, apply_upkeep, option_of
from lfsim.simcore.engine.streams import Stream, next_luck, start_stream
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import DRAW, DRAWING, GAME_OVER, NO_CHOICE, READS_PILES, REVEALING
from lfsim.strategies.learned.network import ANY_ROUTE, NOBODY_WINS, Network, Thought, judge, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw
from lfsim.strategies.learned.upshots import copy_game

_MARKET = MAX_PLAYERS
_TINY = 1e-12


@record
class Foresight(Record):
    game: Game
    aside: Aside
    chance: Annotated[list[Stream], MAX_PLAYERS + 1]  # one for each deck, one for the market
    thoughts: Annotated[list[Thought], MAX_PLAYERS]
    routes: Annotated[list[int], MAX_PLAYERS]  # that each seat holds to
    wins: Annotated[list[Annotated[list[float], 3]], MAX_PLAYERS]  # the answer: each seat's chance, by route


new_foresight = scratch(Foresight)


@kernel
def prepare(foresight: Foresight) -> None:
    for who in range(MAX_PLAYERS):
        clear(foresight.thoughts[who])
        foresight.routes[who] = ANY_ROUTE


@subroutine
def imagine(foresight: Foresight, game: Game, key: int) -> None:
    """Start from a copy of `game`. The same key brings the same luck."""
    copy_game(foresight.game, game)
    foresight.game.hiding = READS_PILES
    for number in range(MAX_PLAYERS + 1):
        start_stream(foresight.chance[number], key, number)
    for who in range(game.players):
        foresight.thoughts[who].rivals_mark = 0
    if game.decision == DRAWING:
        # Lines already drawn are hidden, so everyone else draws afresh.
        foresight.game.drawn = 0
        remember_seat(foresight.game, foresight.aside)


@subroutine
def take(foresight: Foresight, option: int) -> None:
    game = foresight.game
    if game.decision == DRAWING:
        # Only a draw uses luck up, so that options meet the same cards for as long as they can.
        apply_to_line(game, foresight.aside, option, next_luck(foresight.chance[game.seat]) if option == DRAW else 0)
    else:
        apply_to_turn(game, option)


@kernel
def _count_winners(foresight: Foresight) -> None:
    game = foresight.game
    for who in range(game.players):
        met = goals_met(game, game.seats[who]) * (game.winners >> who & 1)
        for route in range(3):
            foresight.wins[who][route] = (met >> route & 1) / max(count_bits(met) * count_bits(game.winners), 1)


@kernel
def _ask_network(foresight: Foresight, thought: Thought, network: Network) -> None:
    game = foresight.game
    judge(thought, network)
    # Early in a game the network gives some chance to seats that this table lacks.
    possible = thought.outcomes[NOBODY_WINS] + _TINY
    for outcome in range(3 * game.players):
        possible += thought.outcomes[outcome]
    for who in range(game.players):
        for route in range(3):
            foresight.wins[who][route] = thought.outcomes[3 * places_after(game, game.seat, who) + route] / possible


@subroutine
def play_on(foresight: Foresight, network: Network, last_round: int, seat: int) -> None:
    """Fill in `wins` at the first real choice of an action phase, from `last_round` on, by any seat but `seat`."""
    game = foresight.game
    while game.decision != GAME_OVER:
        if game.decision >= REVEALING:
            apply_upkeep(game, foresight.aside, next_luck(foresight.chance[_MARKET]))
            continue
        option = lowest_bit(game.options)
        if game.options != 1 << option:
            choice, thought = plain_draw(game), foresight.thoughts[game.seat]
            if choice != NO_CHOICE:
                option = option_of(game, choice)
            else:
                think(thought, network, game, foresight.routes[game.seat])
                is_due = game.round > last_round or (game.round == last_round and game.seat != seat)
                if is_due and game.decision != DRAWING:
                    _ask_network(foresight, thought, network)
                    return
                option = thought.options.option[score_options(thought, network, game)]
        take(foresight, option)
    _count_winners(foresight)

"""The luck of a game of `play`. Each deck and each market stack has an order of its own, which no move changes."""

from collections.abc import Sequence
from math import lcm

from lfsim.simcore.engine import drawing, upkeep
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import LUCK_BITS, key_of, luck_for
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.terms import DRAW, DRAWING, REVEALING

# Luck's remainder by the number of players draws a random first seat.
_ANY_TABLE = lcm(*range(MIN_PLAYERS, MAX_PLAYERS + 1))


def is_blind_draw(game: Game, option: int) -> bool:
    """Whether a step turns up a card that nobody knows, rather than an attracted one."""
    return game.decision == DRAWING and option == DRAW and not game.seats[game.seat].known


def _luck_among(cards: Sequence[int], key: int) -> int:
    """The card depends on what a pile holds, and not on how the engine has laid it out."""
    spare, place = divmod(key, len(cards))
    return luck_for(cards.index(sorted(cards)[place]), len(cards)) + spare % _ANY_TABLE


def luck_of_step(game: Game, option: int, seed: int, blind_draws: Sequence[int]) -> int:
    """`blind_draws` counts each seat's so far."""
    if game.decision == REVEALING:
        level = upkeep.level_to_reveal(game)
        left = game.stack_size[level]
        return _luck_among(game.stacks[level][:left], key_of(seed, f"play/stack/{level}/{left}"))
    if not is_blind_draw(game, option):
        return 0
    pile, _, end = drawing.next_cards(game.seats[game.seat], game.piles[game.seat])
    return _luck_among(pile[:end], key_of(seed, f"play/deck/{game.seat}/{blind_draws[game.seat]}"))


def luck_by_event(seed: int, events: int) -> int:
    """Games that were saved before there was undo go on with this, under which every move changes the later cards."""
    return key_of(seed, f"play/card/{events}") % (1 << LUCK_BITS)

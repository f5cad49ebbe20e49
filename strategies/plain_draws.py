"""Draws that risk nothing, which the built-in strategies take without thought. They are over half of all decisions."""

from lfsim.simcore.engine.drawing import last_card
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.terms import DISCARD, DRAW, DRAW_ON, FLOWER, FLOWERS, LONELINESS


@kernel
def can_banish(game: Game) -> bool:
    """A varan is a solitary card and nothing else, and a fragment is the one way to be rid of it."""
    return (last_card(game) == game.rules.varan) & (game.options >> DISCARD & 1 == 1)


@kernel
def is_plain_draw(game: Game) -> bool:
    """While drawing: whether no card could bust the line, no varan waits to be banished, and no goal could be lost."""
    seat = game.seats[game.seat]
    is_safe = (seat.total[LONELINESS] < seat.bust_limit - 1) & (game.options >> DRAW & 1 == 1)
    return is_safe & (not can_banish(game)) & (score(seat, FLOWERS) < seat.goal[FLOWERS])


@kernel
def plain_draw(game: Game) -> int:
    """Card by card if the flowers goal could be reached, since a further card might lose it again."""
    seat = game.seats[game.seat]
    flowers = seat.owned_total[FLOWER] + seat.forest[FLOWER] + seat.tiles[FLOWERS]
    could_vary = game.rules.flowers_vary & seat.gains_can_change
    return DRAW if could_vary | (flowers + 1 >= seat.goal[FLOWERS]) else DRAW_ON

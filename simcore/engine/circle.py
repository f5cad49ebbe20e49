"""The circle of rocks, and how spirits go round it."""

from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import either


@kernel
def longest_move(game: Game, wind: int) -> int:
    return max(0, min(wind, game.rules.longest_move))


@kernel
def next_rock(game: Game, rock: int) -> int:
    return rock + 1 if rock + 1 < game.rules.rocks else 0


@kernel
def rival_on(game: Game, rock: int, mover: int) -> int:
    """The seat whose spirit `mover` would jump on a rock, or NOBODY. After a lap its own rock is free."""
    return either(game.spirit_on[rock] == mover, NOBODY, game.spirit_on[rock])


@kernel
def next_free_rock(game: Game, mover: int, rock: int) -> tuple[int, int]:
    """One step of a move that has come as far as `rock`: where it ends and, as bits, the seats that it jumps."""
    jumped = 0
    rock = next_rock(game, rock)
    while rival_on(game, rock, mover) != NOBODY:
        jumped |= 1 << game.spirit_on[rock]
        rock = next_rock(game, rock)
    return rock, jumped


@kernel
def rocks_between(game: Game, start: int, end: int) -> int:
    """How far clockwise one rock lies from another."""
    return end - start if end >= start else end - start + game.rules.rocks


@kernel
def most_jumps(game: Game, wind: int) -> int:
    """No fewer than the spirits that one move could jump."""
    free_rocks = game.rules.rocks - game.players + 1
    rivals = game.players - 1
    return rivals if game.rules.longest_move < free_rocks else rivals * (1 + longest_move(game, wind) // free_rocks)

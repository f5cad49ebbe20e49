"""The three scores and the victory check."""

from lfsim.simcore.engine.state import Game, Seat
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.terms import FIRE, FLOWER, FLOWERS, TREES

BELOW_ANY_SCORE = -(1 << 30)


@kernel
def score(seat: Seat, route: int) -> int:
    if route == TREES:
        return 1 + count_bits(seat.kinds) + seat.tiles[TREES]
    if route == FIRE:
        return seat.fire + seat.tiles[FIRE]
    return seat.total[FLOWER] + seat.tiles[FLOWERS]


@kernel
def score_sum(seat: Seat) -> int:
    return score(seat, TREES) + score(seat, FIRE) + score(seat, FLOWERS)


@kernel
def goals_met(seat: Seat) -> int:
    """As bits, the routes on which a seat has reached the goal."""
    met = 0
    for route in range(3):
        met |= (score(seat, route) >= seat.goal[route]) << route
    return met


@kernel
def winners(game: Game) -> int:
    """As bits, who wins if the scores are checked now: the best sum among those at a goal."""
    best = BELOW_ANY_SCORE
    seats = 0
    for who in range(game.players):
        if goals_met(game.seats[who]):
            total = score_sum(game.seats[who])
            if total > best:
                best, seats = total, 0
            seats |= (total == best) << who
    return seats

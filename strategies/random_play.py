"""The `random` strategy, specified exactly so that other implementations can be checked against it."""

from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.engine.streams import any_bit
from lfsim.simcore.terms import DISCARD, DRAW, DRAW_BLINDLY, ENOUGH, IGNORE, LONELINESS, READS_NOTHING, STOP
from lfsim.strategies.base import Decider


class Random(Decider):
    """Chooses evenly among what is legal, and draws until the next card could bust it."""

    name = "random"
    _reads = READS_NOTHING

    def draw(self, game: Game) -> int:
        seat = game.seats[game.seat]
        room = seat.bust_limit - seat.total[LONELINESS]
        if room > 1:
            return DRAW_BLINDLY if game.options >> DRAW & 1 else STOP
        wanted = game.options & (1 << DRAW | 1 << STOP if room else 1 << DISCARD | 1 << IGNORE)
        return any_bit(self._stream, wanted | (wanted == 0) << STOP)

    def decide(self, game: Game) -> int:
        return choice_of(game, any_bit(self._stream, game.options & ~(1 << ENOUGH)))

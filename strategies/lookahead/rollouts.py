"""Playing on from a copy of a game, on the real engine. Whoever looks ahead brings its own policy for the seats."""

from lfsim.simcore.engine.drawing import remember_seat
from lfsim.simcore.engine.match import Match, start_chance
from lfsim.simcore.engine.scoring import goals_met
from lfsim.simcore.engine.start_state import copy_game, hide_line
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits
from lfsim.simcore.terms import DRAWING, ROUND_OVER

ANY_ROUTE = -1


@subroutine
def start_rollout(match: Match, game: Game, key: int, hiding: int, shows_line: bool) -> None:
    """The same key brings the same luck. `hiding` is the most that the policy reads of its rivals.

    With `shows_line`, imagined rivals see the mover as it stands, which no real one does. Released games depend on it.
    """
    copy_game(match.game, game)
    match.game.hiding = hiding
    match.is_journaled = match.counts_usage = False
    start_chance(match, key)
    if game.decision == DRAWING and shows_line:
        match.game.drawn = 0
        remember_seat(match.game, match.aside)
    elif game.decision == DRAWING:
        hide_line(match.game, match.aside)


@kernel
def is_turn_over(game: Game, mover: int) -> bool:
    return game.seat != mover or game.decision == ROUND_OVER


@kernel
def win_share(game: Game, winners: int, who: int, route: int) -> float:
    """A win is split evenly between the winners, and a winner's part between the goals that it met."""
    if not winners >> who & 1:
        return 0.0
    if route == ANY_ROUTE:
        return 1 / count_bits(winners)
    met = goals_met(game.seats[who])
    return (met >> route & 1) / (count_bits(met) * count_bits(winners))

"""Settling a close call in a turn. Once the lines are shown no luck is left, so the round can be played out."""

from typing import Annotated

from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel, shared
from lfsim.simcore.native.layers import WEIGHED_ONE
from lfsim.simcore.native.primitives import scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.strategies.learned.action_values import RestOfRound, own_chance, value_after_round
from lfsim.strategies.learned.network import Activations, Network, best_option, forward, score_options
from lfsim.strategies.lookahead.last_turn import sound_options
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE

USUAL_BREADTH = 4.0
_MOST_TRIED = 3
# The chance of winning that an option is given for each unit of the policy's log odds.
_TRUST = 0.005
# Trying options gains little in the first round, or where the mover's chance is below 8% or above 92%.
_FIRST_ROUND, _LEAST_STAKES = 2, 0.3


@record
class _Shortlist(Record):
    count: int
    option: Annotated[list[int], _MOST_TRIED]
    behind: Annotated[list[float], _MOST_TRIED]  # the favourite, in log odds


_new_shortlist = scratch(_Shortlist)


@kernel
def stakes_of(chance: float) -> float:
    """From 1, where the game is wide open for the mover, to below 0 where it is as good as decided."""
    return (4 * chance * (1 - chance) - _LEAST_STAKES) / (1 - _LEAST_STAKES)


@kernel
def _draw_up(shortlist: _Shortlist, activations: Activations, favourite: int, breadth: float) -> None:
    """The favourite, and then the next best. The more are listed, the closer a further one must be."""
    options, scores = activations.options, activations.scores
    shortlist.count, shortlist.option[0], shortlist.behind[0] = 1, options.option[favourite], 0.0
    listed = 1 << favourite
    while shortlist.count < min(_MOST_TRIED, options.count):
        best = -1
        for at in range(options.count):
            if not listed >> at & 1 and (best < 0 or scores[at] > scores[best]):
                best = at
        behind = (scores[favourite] - scores[best]) / WEIGHED_ONE
        if behind * shortlist.count >= breadth:
            return
        listed |= 1 << best
        shortlist.option[shortlist.count], shortlist.behind[shortlist.count] = options.option[best], behind
        shortlist.count += 1


@kernel
def unless_unsound(activations: Activations, network: Network, game: Game, route: int, option: int) -> int:
    """`option`, unless it would miss a certain win or block, which playing on greedily may overlook."""
    if network.has_forecast and route == ANY_ROUTE and not sound_options(game, option) >> option & 1:
        return best_option(activations, network, game, route, True)
    return option


@shared("the network")
def weighed_option(
    activations: Activations, rest: RestOfRound, network: Network, game: Game, route: int, breadth: float
) -> int:
    """Of the options that the policy can hardly tell apart, the one that leaves the best chance as the round ends."""
    forward(activations, network, game, route)
    favourite = score_options(activations, network, game)
    option = activations.options.option[favourite]
    if game.round >= _FIRST_ROUND:
        shortlist = _new_shortlist()
        _draw_up(shortlist, activations, favourite, breadth * stakes_of(own_chance(activations, network, route)))
        best = -1.0
        for at in range(shortlist.count if shortlist.count > 1 else 0):
            value = value_after_round(activations, rest, network, game, route, shortlist.option[at])
            value -= _TRUST * shortlist.behind[at]
            if value > best:
                best, option = value, shortlist.option[at]
    return unless_unsound(activations, network, game, route, option)

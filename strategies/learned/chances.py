"""Each seat's chance of winning, by truncated rollouts: the network plays every seat, and then judges."""

from typing import Annotated

from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.engine.match import Match, Mind
from lfsim.simcore.engine.start_state import take_option
from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.engine.step import apply
from lfsim.simcore.engine.streams import next_luck
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import entry, kernel, shared
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import count_bits, scramble, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import DRAWING, GAME_OVER, READS_PILES, REVEALING
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.action_values import RestOfRound
from lfsim.strategies.learned.close_calls import USUAL_BREADTH, weighed_option
from lfsim.strategies.learned.network import NOBODY_WINS, Activations, Network, forward, greedy_option, predict_outcomes
from lfsim.strategies.learned.weights import NetworkWeights
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, start_rollout, win_share

_MARKET = MAX_PLAYERS
_TINY = 1e-12
# `python -m lfsim.scripts.maintenance.measuring_stick` says how near these bring a chance to the true one.
_ROLLOUTS, _ROUNDS, _CAREFUL_ROUNDS = 192, 5, 3


@record
class Rollout(Record):
    match: Match
    mind: Mind  # for every chair, since the engine asks none of them
    activations: Annotated[list[Activations], MAX_PLAYERS]
    routes: Annotated[list[int], MAX_PLAYERS]  # that each seat holds to
    careful_until: int  # the round before which close calls are played out, as `expert` does
    rest: RestOfRound
    wins: Annotated[list[Annotated[list[float], 3]], MAX_PLAYERS]  # the result: each seat's chance, by route


new_rollout = scratch(Rollout)


@kernel
def prepare(rollout: Rollout) -> None:
    rollout.careful_until = 0
    for who in range(MAX_PLAYERS):
        clear(rollout.activations[who])
        rollout.routes[who] = ANY_ROUTE
        rollout.match.chairs[who].mind = rollout.mind


@kernel
def restart(rollout: Rollout, game: Game, key: int, shows_line: bool) -> None:
    start_rollout(rollout.match, game, key, READS_PILES, shows_line)
    for who in range(game.players):
        rollout.activations[who].rivals_hash = 0


@kernel
def _predict_wins(rollout: Rollout, network: Network, game: Game) -> None:
    activations = rollout.activations[game.seat]
    forward(activations, network, game, rollout.routes[game.seat])
    predict_outcomes(activations, network)
    # Early in a game a network of encoding 1 gives some chance to seats that this table lacks.
    possible = activations.outcomes[NOBODY_WINS] + _TINY
    for outcome in range(3 * game.players):
        possible += activations.outcomes[outcome]
    for who in range(game.players):
        for route in range(3):
            rollout.wins[who][route] = activations.outcomes[3 * places_after(game, game.seat, who) + route] / possible


@kernel
def _option_of(rollout: Rollout, network: Network, game: Game) -> int:
    activations, route = rollout.activations[game.seat], rollout.routes[game.seat]
    is_careful = game.round < rollout.careful_until and network.has_forecast
    if is_careful and game.decision != DRAWING and count_bits(game.options) > 1:
        return weighed_option(activations, rollout.rest, network, game, route, USUAL_BREADTH)
    return greedy_option(activations, network, game, route, True)


@shared("the chances of winning")
def play_on(rollout: Rollout, network: Network, last_round: int, seat: int) -> None:
    """Fill in `wins` at the first real choice of an action phase, from `last_round` on, by any seat but `seat`."""
    match, game = rollout.match, rollout.match.game
    while game.decision != GAME_OVER:
        is_due = game.round > last_round or (game.round == last_round and game.seat != seat)
        if game.decision >= REVEALING:
            apply(game, match.aside, 0, next_luck(match.chance[_MARKET]))
        elif is_due and game.decision != DRAWING and count_bits(game.options) > 1:
            _predict_wins(rollout, network, game)
            return
        else:
            take_option(match, _option_of(rollout, network, game), True)
    for who in range(game.players):
        for route in range(3):
            rollout.wins[who][route] = win_share(game, game.winners, who, route)


@record
class _ChanceSums(Record):
    by_seat: Annotated[list[float], MAX_PLAYERS]


@entry("the chances of winning")
def _add_chances(sums: _ChanceSums, network: Network, game: Game, rollouts: int, rounds: int, careful: int) -> None:
    rollout = new_rollout()
    prepare(rollout)
    rollout.careful_until = game.round + careful
    for number in range(rollouts):
        if careful:
            clear(rollout.rest)
        restart(rollout, game, scramble(number), False)
        play_on(rollout, network, game.round + rounds, NOBODY)
        for who in range(game.players):
            for route in range(3):
                sums.by_seat[who] += rollout.wins[who][route]


def predicted_chances(
    game: Game, rollouts: int, rounds: int = 0, weights: NetworkWeights | None = None, careful: int = 0
) -> list[float]:
    """What the network says at the first choice of a turn, so many `rounds` on, as a mean over some rollouts.

    Close calls are played out in the first `careful` rounds.
    """
    sums = _ChanceSums()
    _add_chances(sums, (weights or shipped.weights_of(shipped.current())).network, game, rollouts, rounds, careful)
    return [total / rollouts for total in sums.by_seat[: game.players]]


def win_chances(game: Game, weights: NetworkWeights | None = None) -> list[float]:
    """With `expert`, or other weights, in every seat from here."""
    return predicted_chances(game, _ROLLOUTS, _ROUNDS, weights, _CAREFUL_ROUNDS)

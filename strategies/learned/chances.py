"""Each seat's chance of winning, as `expert` sees it."""

from typing import Annotated

from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.primitives import scramble
from lfsim.simcore.native.structs import Record, record
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import Network
from lfsim.strategies.learned.truncated_rollouts import new_rollout, play_on, prepare, restart

_ROLLOUTS = 64
# Leads were less safe in training, which explored. These powers undo that; `lfsim review --calibration` checks them.
_SHARPNESS = {2: 1.08, 3: 1.17, 4: 1.3}


@record
class _ChanceSums(Record):
    by_seat: Annotated[list[float], MAX_PLAYERS]


@entry("the chances of winning")
def _add_chances(sums: _ChanceSums, network: Network, game: Game, rollouts: int, turns: int) -> None:
    rollout = new_rollout()
    prepare(rollout)
    for number in range(rollouts):
        restart(rollout, game, scramble(number), False)
        asked = NOBODY
        for _ in range(turns):
            play_on(rollout, network, rollout.match.game.round, asked)
            asked = rollout.match.game.seat
            for who in range(game.players):
                for route in range(3):
                    sums.by_seat[who] += rollout.wins[who][route]


def predicted_chances(game: Game, rollouts: int, turns: int = 1) -> list[float]:
    """What the network says at the start of the next `turns` turns, as a mean over some rollouts."""
    sums = _ChanceSums()
    _add_chances(sums, shipped.weights_of(shipped.current()).network, game, rollouts, turns)
    return [total / (rollouts * turns) for total in sums.by_seat[: game.players]]


def win_chances(game: Game) -> list[float]:
    """With `expert` in every seat from here."""
    # The network met weaker rivals too, and so favours whoever is to move. Each seat is therefore asked in its turn.
    chances = predicted_chances(game, _ROLLOUTS, game.players)
    sharpened = [chance ** _SHARPNESS[game.players] for chance in chances]
    return [sum(chances) * odds / (sum(sharpened) or 1) for odds in sharpened]

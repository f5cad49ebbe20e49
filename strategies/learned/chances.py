"""Each seat's chance of winning, as `expert` sees it."""

from typing import Annotated

from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import entry
from lfsim.simcore.native.primitives import scramble
from lfsim.simcore.native.structs import Record, record
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.foresight import imagine, new_foresight, play_on, prepare
from lfsim.strategies.learned.network import Network
from lfsim.strategies.learned.weights import Weights

_LOOKS = 64


@record
class _Chances(Record):
    by_seat: Annotated[list[float], MAX_PLAYERS]


@entry("the chances of winning")
def _add_chances(chances: _Chances, network: Network, game: Game, looks: int) -> None:
    foresight = new_foresight()
    prepare(foresight)
    for look in range(looks):
        imagine(foresight, game, scramble(look))
        play_on(foresight, network, game.round, NOBODY)
        for who in range(game.players):
            for route in range(3):
                chances.by_seat[who] += foresight.wins[who][route] / looks


def win_chances(game: Game, weights: Weights | None = None, looks: int = _LOOKS) -> list[float]:
    """With `expert` in every seat from here. Where cards are still to be drawn, it is the mean over some draws."""
    chances = _Chances()
    _add_chances(chances, (weights or shipped.weights_of(shipped.current())).network, game, looks)
    return chances.by_seat[: game.players]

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

_LOOKS = 64
# It learned from play that tried other options now and then, in which leads are less safe. This was fitted to games of
# seed 15 at each size of table; `lfsim review --calibration` checks it on others.
_SHARPNESS = {2: 1.08, 3: 1.17, 4: 1.3}


@record
class _Chances(Record):
    by_seat: Annotated[list[float], MAX_PLAYERS]


@entry("the chances of winning")
def _add_chances(chances: _Chances, network: Network, game: Game, looks: int, turns: int) -> None:
    foresight = new_foresight()
    prepare(foresight)
    for look in range(looks):
        imagine(foresight, game, scramble(look))
        asked = NOBODY
        for _ in range(turns):
            play_on(foresight, network, foresight.game.round, asked)
            asked = foresight.game.seat
            for who in range(game.players):
                for route in range(3):
                    chances.by_seat[who] += foresight.wins[who][route]


def judged(game: Game, looks: int, turns: int = 1) -> list[float]:
    """What the network says at the start of the next `turns` turns, as a mean over `looks` ways to get there."""
    chances = _Chances()
    _add_chances(chances, shipped.weights_of(shipped.current()).network, game, looks, turns)
    return [total / (looks * turns) for total in chances.by_seat[: game.players]]


def win_chances(game: Game) -> list[float]:
    """With `expert` in every seat from here."""
    # The network met weaker rivals too, and so favours whoever is to move. Each seat is therefore asked in its turn.
    chances = judged(game, _LOOKS, game.players)
    sharpened = [chance ** _SHARPNESS[game.players] for chance in chances]
    return [sum(chances) * one / (sum(sharpened) or 1) for one in sharpened]

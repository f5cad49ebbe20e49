"""The arguments of `cards`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import TABLE_SIZE, ExperimentArguments, Spec, Strategies, count

_ONLY = "Measure just these animals and trees, as wolf,bison."
_GAMES = "Games for each card as a gift, and barred. Those at other prices grow with it."


@dataclass(frozen=True)
class CardsArguments(ExperimentArguments):
    """Measure what each animal and tree should cost, and what it is worth to a seat.

    Name a line-up of two to four strategies, or one that fills every seat. By default that is expert.
    """

    command = "cards"

    strategies: Strategies = ()
    _: KW_ONLY
    players: Annotated[int | None, Spec("Seat one strategy this many times.  [default: 3]", "N", TABLE_SIZE)] = None
    only: Annotated[Sequence[str] | str, Spec(_ONLY, "NAMES", many=True)] = ()
    games: Annotated[int, Spec(_GAMES, check=count)] = 10_000

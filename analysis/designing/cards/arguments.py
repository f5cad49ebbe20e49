"""The arguments of `cards`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import TABLE_SIZE, Between, ExperimentArguments, Spec, Strategies, count
from lfsim.simcore.limits import MAX_ANIMAL_KINDS, MAX_MEMBERS

_ONLY = "Measure just these animals and trees, as wolf,bison."
_GAMES = "Games for each card as a gift, and barred. With {reprice}, for each round. All else grows with it."
_TRAININGS = "With {reprice}: train each judge K times, so that the intervals cover the luck of training."
_CHANGES = Between(1, MAX_ANIMAL_KINDS)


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
    reprice: Annotated[bool, Spec("Set new prices for all the animals together, and write their sheet.")] = False
    changes: Annotated[int | None, Spec("With {reprice}: the most prices that may change.", "N", _CHANGES)] = None
    trainings: Annotated[int, Spec(_TRAININGS, "K", Between(1, MAX_MEMBERS))] = 4
    games: Annotated[int, Spec(_GAMES, check=count)] = 10_000

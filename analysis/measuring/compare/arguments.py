"""The arguments of `compare`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import (
    ExperimentArguments,
    Named,
    Option,
    count,
)


@dataclass(frozen=True)
class CompareArguments(ExperimentArguments):
    """Is A better than B? Stops as soon as the answer is known."""

    command = "compare"

    first: Annotated[Named, Option(metavar="A")] = None
    second: Annotated[Named, Option(metavar="B")] = None
    _: KW_ONLY
    field: Annotated[
        Sequence[Named],
        Option("One to three opponents that each meets. By default A meets B.", "STRATEGY...", many=True),
    ] = ()
    smallest: Annotated[float, Option("The smallest difference in win rate that matters.", "X")] = 0.01
    alpha: Annotated[float, Option("The most often it may name a false winner.", "P")] = 0.05
    beta: Annotated[float, Option("The most often it may dismiss a difference that matters.", "P")] = 0.05
    games: Annotated[int, Option("The limit, for each line-up, at which it gives up undecided.", check=count)] = 10**6

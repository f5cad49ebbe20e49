"""The arguments of `compare`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import ExperimentArguments, Named, Spec, count


@dataclass(frozen=True)
class CompareArguments(ExperimentArguments):
    """Is A better than B? Stops as soon as the answer is known."""

    command = "compare"

    first: Annotated[Named, Spec(metavar="A")] = None
    second: Annotated[Named, Spec(metavar="B")] = None
    _: KW_ONLY
    field: Annotated[
        Sequence[Named], Spec("One to three opponents that each meets. By default A meets B.", "STRATEGY...", many=True)
    ] = ()
    smallest: Annotated[float, Spec("The smallest difference in win rate that matters.", "X")] = 0.01
    alpha: Annotated[float, Spec("The most often it may name a false winner.", "P")] = 0.05
    beta: Annotated[float, Spec("The most often it may dismiss a difference that matters.", "P")] = 0.05
    games: Annotated[int, Spec("The limit, for each line-up, at which it gives up undecided.", check=count)] = 10**6

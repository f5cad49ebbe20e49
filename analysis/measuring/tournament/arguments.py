"""The arguments of `tournament`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import ExperimentArguments, Sizes, Spec, Strategies, count


@dataclass(frozen=True)
class TournamentArguments(ExperimentArguments):
    """Play every line-up: matchups, ratings and the equilibrium.

    Name 2 to 12 strategies. With none, tree-rush, fire-extinguisher and lotus-engine play.
    """

    command = "tournament"

    strategies: Strategies = ()
    _: KW_ONLY
    players: Annotated[Sizes, Spec("The sizes of table.", "LIST")] = "2,3,4"
    games: Annotated[int, Spec("Games for each line-up.", check=count)] = 10_000

"""The arguments of `tune`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import TABLE_SIZE, ExperimentArguments, Named, Spec, count

_AGAINST = "The opponents. By default, the three named strategies in turn."
_PLAYERS = "Meet every field of this size that the opponents can form."
_ONLY = "Tune just these parameters, with commas between them."
_BATCH = "Games for each candidate.  [default: 500, or fewer if {games} is small]"
_FRESH_GAMES = "Games that judge the result.  [default: a tenth of {games}]"


@dataclass(frozen=True)
class TuneArguments(ExperimentArguments):
    """Search a strategy's parameters with CMA-ES.

    The result is tuned.toml in the run folder. If {out} ends in .toml, it names that file.
    """

    command = "tune"

    strategy: Annotated[Named, Spec(metavar="STRATEGY")] = None
    _: KW_ONLY
    against: Annotated[Sequence[Named], Spec(_AGAINST, "STRATEGY...", many=True)] = ()
    players: Annotated[int | None, Spec(_PLAYERS, "N", TABLE_SIZE)] = None
    only: Annotated[Sequence[str], Spec(_ONLY, "NAMES", many=True)] = ()
    batch: Annotated[int | None, Spec(_BATCH, check=count)] = None
    fresh_games: Annotated[int | None, Spec(_FRESH_GAMES, check=count)] = None
    games: Annotated[int, Spec("Games for the whole search.", check=count)] = 500_000

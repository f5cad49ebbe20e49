"""The arguments of `audit`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from lfsim.analysis.arguments import ExperimentArguments, File, Named, Sizes, Spec, count, list_of, path
from lfsim.simcore.messages import Argument

_PLAYTESTS = "People's games, to set beside the bots': a sheet with one row a game, saved games, or a folder of them."


def _files(what: Argument, given: Any) -> list[Any]:
    return [path(what, file) for file in list_of(given)]


@dataclass(frozen=True)
class AuditArguments(ExperimentArguments):
    """Check some rules for unfair seats, dead cards and more, on one page.

    It also asks about the routes, skill, length, kingmaking and the opening, and puts the worst problem first.
    The strongest players are panel, unless another strategy is named. novice, casual and regular play too.
    """

    command = "audit"

    judge: Annotated[Named, Spec(metavar="[STRATEGY]")] = None
    _: KW_ONLY
    players: Annotated[Sizes, Spec("The sizes of table to check.", "LIST")] = "2,3,4"
    quick: Annotated[bool, Spec("Take under a minute in place of six, and find only the large problems.")] = False
    playtests: Annotated[File | Sequence[File], Spec(_PLAYTESTS, "FILE", _files, many=True)] = ()
    games: Annotated[int, Spec("Games for each table size and skill level, and for each trial.", check=count)] = 16_000

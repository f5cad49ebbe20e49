"""The arguments of `balance`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import Between, ExperimentArguments, Settings, Sizes, Spec, Strategies, count
from lfsim.simcore.limits import MAX_MEMBERS

_FREE = "A rule or component value that may change, with values as 1,3,5 or 10..15. KEY.each frees every seat's."
_GAMES = "Games that judge a fix at each table size. Learning and the search grow with it."
_TRAININGS = "Train each fix K times, so that the intervals cover the luck of training."


@dataclass(frozen=True)
class BalanceArguments(ExperimentArguments):
    """Find the fewest changes that even the routes and seats.

    By default panel learns the settings and is retrained on each fix, and heuristics give a second opinion.
    Name expert-1 for a quicker judge, or only heuristics, such as adaptive, for an answer with no training.
    """

    command = "balance"

    strategies: Strategies = ()
    _: KW_ONLY
    free: Annotated[Settings, Spec(_FREE, "KEY=VALUES", many=True)] = ()
    players: Annotated[Sizes, Spec("The sizes of table to even.", "LIST")] = "2,3,4"
    even: Annotated[Sequence[str] | str, Spec("Either, or both.", "LIST")] = "conditions,seats"
    length: Annotated[
        Sequence[float] | float | str | None, Spec("A mean length to keep: 10, 9..11, or same for today's.", "ROUNDS")
    ] = None
    changes: Annotated[int, Spec("The most that a fix may make.", "N", Between(1, 20))] = 3
    by_size: Annotated[bool, Spec("Let a free rule differ with the table size, as goal_fire_2p does.")] = False
    trainings: Annotated[int, Spec(_TRAININGS, "K", Between(1, MAX_MEMBERS))] = 1
    games: Annotated[int, Spec(_GAMES, check=count)] = 50_000

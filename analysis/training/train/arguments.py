"""The arguments of `train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from lfsim.analysis.arguments import ExperimentArguments, Named, Sizes, Spec, count


@dataclass(frozen=True, kw_only=True)
class TrainArguments(ExperimentArguments):
    """Teach a network the game, under any rules, by self-play.

    The result is trained.npz in the run folder. If {out} ends in .npz, it names that file.
    """

    command = "train"

    players: Annotated[Sizes, Spec("The sizes of table to learn.", "LIST")] = (2, 3, 4)
    from_: Annotated[Named, Spec("Go on from expert or a .npz file. By default, from nothing.", "PLAYER")] = None
    against: Annotated[
        Sequence[Named], Spec("Learn a best reply to these, not self-play.", "STRATEGY...", many=True)
    ] = ()
    minutes: Annotated[float | None, Spec("Train for this long, in place of {games}.", "M")] = None
    fresh_games: Annotated[int | None, Spec("Games that judge the result, at each size.", check=count)] = None
    games: Annotated[int, Spec("Games to learn from.", check=count)] = 300_000

"""The arguments of `sweep`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import Between, ExperimentArguments, Settings, Sizes, Spec, Strategies, count
from lfsim.simcore.limits import MAX_MEMBERS

_VARY = (
    "A rule, component value or STRATEGY.PARAMETER, with values as 1,3,5 or 10..15 or 0.1..0.9:0.2. "
    'A range may stand for a number in an ability, as in "ability.2=+1..3 water".'
)
_TRAININGS = "With {retrain}: train each setting K times, so that the intervals cover the luck of training."


@dataclass(frozen=True)
class SweepArguments(ExperimentArguments):
    """See how balance moves as rules or components change.

    Name the two to four strategies of the line-up, as for `run`, or one for every seat.
    With {players} they take turns in the seats.
    """

    command = "sweep"

    strategies: Strategies = ()
    _: KW_ONLY
    vary: Annotated[Settings, Spec(_VARY, "KEY=VALUES", many=True)] = ()
    players: Annotated[
        Sizes | None, Spec("The sizes of table, as 2,3,4. By default, as many as are named, or 3.", "LIST")
    ] = None
    even: Annotated[str, Spec("What the most even setting evens.", "[conditions|strategies|seats]")] = "conditions"
    retune: Annotated[bool, Spec("Tune the strategies again at each setting.")] = False
    tune_games: Annotated[int, Spec("With {retune}: games for each strategy and setting.", check=count)] = 200_000
    retrain: Annotated[bool, Spec("Train the learned players further at each setting. By default, expert.")] = False
    train_games: Annotated[int, Spec("With {retrain}: games for each setting and table size.", check=count)] = 100_000
    trainings: Annotated[int, Spec(_TRAININGS, "K", Between(1, MAX_MEMBERS))] = 1
    games: Annotated[int, Spec("Games for each setting and line-up.", check=count)] = 20_000

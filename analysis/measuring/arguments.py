"""The arguments of `run`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from lfsim.analysis.arguments import ExperimentArguments, File, Spec, Strategies, count


@dataclass(frozen=True)
class RunArguments(ExperimentArguments):
    """Play games with one line-up, print win rates and write a report.

    Name two to four strategies, repeats allowed. With none, tree-rush, fire-extinguisher and lotus-engine play.
    They are quick, but have habits: for findings about the game itself, seat panel.
    """

    command = "run"

    strategies: Strategies = ()
    _: KW_ONLY
    fixed_seats: Annotated[bool, Spec("Keep the order typed. By default seating orders take turns.")] = False
    decisions: Annotated[bool, Spec("Count choices too, and report the players' habits.")] = False
    sample: Annotated[
        int | None, Spec("Also store the first N games as one Parquet row for each decision.", check=count)
    ] = None
    from_: Annotated[File | None, Spec("Play on from a position, or from where a record stops.", "FILE")] = None

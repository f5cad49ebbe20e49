"""`lfsim run`."""

from typing import Any

import click

from lfsim.scripts.options import (
    COUNT,
    command,
    playing_options,
    strategies_argument,
)
from lfsim.scripts.run_command import conduct


@command("lfsim run tree-rush fire-extinguisher lotus-engine --games 1M --seed 1")
@strategies_argument
@click.option("--fixed-seats", is_flag=True, help="Keep the order typed. By default seating orders take turns.")
@click.option("--decisions", is_flag=True, help="Count choices too, and report the players' habits.")
@click.option("--sample", type=COUNT, help="Also store the first N games as one Parquet row for each decision.")
@click.option("--from", "from_", metavar="FILE", help="Play on from a position, or from where a record stops.")
@playing_options("100k", "How many games to play.")
def run(**_: Any) -> None:
    """Play games with one line-up, print win rates and write a report.

    Name two to four strategies, repeats allowed. With none, tree-rush, fire-extinguisher and lotus-engine play.
    They are quick, but have habits: for findings about the game itself, seat expert.
    """
    conduct()

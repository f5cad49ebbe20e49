"""`lfsim cards`."""

from typing import Any

import click

from lfsim.scripts.options import (
    PLAYERS,
    command,
    playing_options,
    strategies_argument,
)
from lfsim.scripts.run_command import conduct


@command("lfsim cards --only wolf,bison --players 2")
@strategies_argument
@click.option("--players", type=PLAYERS, metavar="N", help="Seat one strategy this many times.  [default: 3]")
@click.option("--only", multiple=True, metavar="NAMES", help="Measure just these animals and trees, as wolf,bison.")
@playing_options("10k", "Games for each card as a gift, and barred. Those at other prices grow with it.")
def cards(**_: Any) -> None:
    """Measure what each animal and tree should cost, and what it is worth to a seat.

    Name a line-up of two to four strategies, or one that fills every seat. By default that is expert.
    """
    conduct()

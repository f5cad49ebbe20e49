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


@command("lfsim cards --players 2 --games 20k")
@strategies_argument
@click.option("--players", type=PLAYERS, metavar="N", help="Seat one strategy this many times.  [default: 3]")
@playing_options("10k", "Games for each card and tree.")
def cards(**_: Any) -> None:
    """Measure what each animal and tree is worth, by giving it to one seat.

    Name a table of two to four strategies, or one that fills every seat. By default that is adaptive.
    """
    conduct()

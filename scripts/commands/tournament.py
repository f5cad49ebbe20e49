"""`lfsim tournament`."""

from typing import Any

import click

from lfsim.scripts.options import (
    command,
    playing_options,
    strategies_argument,
)
from lfsim.scripts.run_command import conduct


@command("lfsim tournament tree-rush fire-extinguisher adaptive --players 2,3")
@strategies_argument
@click.option("--players", default="2,3,4", show_default=True, metavar="LIST", help="The sizes of table.")
@playing_options("10k", "Games for each line-up.")
def tournament(**_: Any) -> None:
    """Play every line-up: matchups, ratings and the equilibrium.

    Name 2 to 12 strategies. With none, tree-rush, fire-extinguisher and lotus-engine play.
    """
    conduct()

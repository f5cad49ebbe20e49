"""`lfsim compare`."""

from typing import Any

import click

from lfsim.scripts.options import (
    command,
    playing_options,
)
from lfsim.scripts.run_command import conduct


@command("lfsim compare adaptive tree-rush --field fire-extinguisher lotus-engine")
@click.argument("first", metavar="A", required=False)
@click.argument("second", metavar="B", required=False)
@click.option(
    "--field",
    multiple=True,
    metavar="STRATEGY...",
    help="One to three opponents that each meets. By default A meets B.",
)
@click.option(
    "--smallest",
    type=float,
    default=0.01,
    show_default=True,
    metavar="X",
    help="The smallest difference in win rate that matters.",
)
@click.option(
    "--alpha",
    type=float,
    default=0.05,
    show_default=True,
    metavar="P",
    help="The most often it may name a false winner.",
)
@click.option(
    "--beta",
    type=float,
    default=0.05,
    show_default=True,
    metavar="P",
    help="The most often it may dismiss a difference that matters.",
)
@playing_options("1M", "The limit, for each line-up, at which it gives up undecided.")
def compare(**_: Any) -> None:
    """Is A better than B? Stops as soon as the answer is known."""
    conduct()

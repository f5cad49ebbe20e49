"""`lfsim tune`."""

from typing import Any

import click

from lfsim.scripts.options import (
    COUNT,
    PLAYERS,
    command,
    playing_options,
)
from lfsim.scripts.printing import say
from lfsim.scripts.run_command import conduct


@command("lfsim tune tree-rush --against fire-extinguisher lotus-engine --out best.toml")
@click.argument("strategy", metavar="STRATEGY", required=False)
@click.option(
    "--against",
    multiple=True,
    metavar="STRATEGY...",
    help="The opponents. By default, the three named strategies in turn.",
)
@click.option("--players", type=PLAYERS, metavar="N", help="Meet every field of this size that the opponents can form.")
@click.option("--only", multiple=True, metavar="NAMES", help="Tune just these parameters, with commas between them.")
@click.option("--batch", type=COUNT, help="Games for each candidate.  [default: 500, or fewer if --games is small]")
@click.option("--fresh-games", type=COUNT, help="Games that judge the result.  [default: a tenth of --games]")
@playing_options("500k", "Games for the whole search.")
def tune(as_json: bool, **_: Any) -> None:
    """Search a strategy's parameters with CMA-ES.

    The result is tuned.toml in the run folder. If --out ends in .toml, it names that file.
    """
    summary = conduct()
    if not as_json:
        say(f"Strategy: {summary['file']}")

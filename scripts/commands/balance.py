"""`lfsim balance`."""

from typing import Any

import click

from lfsim.scripts.options import command, playing_options, strategies_argument
from lfsim.scripts.run_command import conduct


@command("lfsim balance adaptive --free goal_fire=10..16 --free start_rocks.each=0..11")
@strategies_argument
@click.option(
    "--free",
    multiple=True,
    metavar="KEY=VALUES",
    help="A rule or component value that may change, with values as 1,3,5 or 10..15. KEY.each frees every seat's.",
)
@click.option("--players", default="2,3,4", show_default=True, metavar="LIST", help="The sizes of table to even.")
@click.option("--even", default="conditions,seats", show_default=True, metavar="LIST", help="Either, or both.")
@click.option("--length", metavar="ROUNDS", help="A mean length to keep: 10, 9..11, or same for today's.")
@click.option("--changes", type=int, default=3, show_default=True, metavar="N", help="The most that a fix may make.")
@click.option("--by-size", is_flag=True, help="Let a free rule differ with the table size, as goal_fire_2p does.")
@playing_options("50k", "Games that judge a fix at each table size. Learning and the search grow with it.")
def balance(**_: Any) -> None:
    """Find the fewest changes that even the routes and seats.

    By default expert learns the settings and is retrained on each fix, and heuristics give a second opinion.
    Name only heuristics, such as adaptive, for a quick answer with no training.
    """
    conduct()

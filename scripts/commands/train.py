"""`lfsim train`."""

from typing import Any

import click

from lfsim.scripts.options import COUNT, command, playing_options
from lfsim.scripts.printing import say
from lfsim.scripts.run_command import conduct


@command("lfsim train --from expert --players 2 --set goal_flowers=9 --minutes 5 --out mine.npz")
@click.option("--players", default="2,3,4", show_default=True, metavar="LIST", help="The sizes of table to learn.")
@click.option("--from", "from_", metavar="PLAYER", help="Go on from expert or a .npz file. By default, from nothing.")
@click.option("--against", multiple=True, metavar="STRATEGY...", help="Learn a best reply to these, not self-play.")
@click.option("--minutes", type=float, metavar="M", help="Train for this long, in place of --games.")
@click.option("--fresh-games", type=COUNT, help="Games that judge the result, at each size.")
@playing_options("300k", "Games to learn from.")
def train(as_json: bool, **_: Any) -> None:
    """Teach a network the game, under any rules, by self-play.

    The result is trained.npz in the run folder. If --out ends in .npz, it names that file.
    """
    summary = conduct()
    if not as_json:
        say(f"Strategy: {summary['file']}")

"""`lfsim sweep`."""

from typing import Any

import click

from lfsim.scripts.options import (
    COUNT,
    command,
    playing_options,
    strategies_argument,
)
from lfsim.scripts.run_command import conduct


@command("lfsim sweep --vary goal_fire=10..15 --vary varans_per=tile,value")
@strategies_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=VALUES",
    help="A rule, component value or STRATEGY.PARAMETER, with values as 1,3,5 or 10..15 or 0.1..0.9:0.2.",
)
@click.option("--players", metavar="LIST", help="The sizes of table, as 2,3,4. By default, as many as are named, or 3.")
@click.option(
    "--even",
    type=click.Choice(["conditions", "strategies", "seats"]),
    default="conditions",
    show_default=True,
    help="What the most even setting evens.",
)
@click.option("--retune", is_flag=True, help="Tune the strategies again at each setting.")
@click.option(
    "--tune-games",
    type=COUNT,
    default="200k",
    show_default=True,
    help="With --retune: games for each strategy and setting.",
)
@click.option("--retrain", is_flag=True, help="Train the learned players further at each setting. By default, expert.")
@click.option(
    "--train-games",
    type=COUNT,
    default="100k",
    show_default=True,
    help="With --retrain: games for each setting and table size.",
)
@playing_options("20k", "Games for each setting and line-up.")
def sweep(**_: Any) -> None:
    """See how balance moves as rules or components change.

    Name the two to four strategies of the line-up, as for `run`, or one for every seat.
    With --players they take turns in the seats.
    """
    conduct()

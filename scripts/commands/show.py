"""`lfsim show`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts import retelling
from lfsim.scripts.options import (
    command,
    json_option,
)
from lfsim.scripts.printing import say, say_json
from lfsim.scripts.run_command import with_flags


@command("lfsim show my-run 17")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("game", type=int)
@click.option(
    "--table", default=0, show_default=True, metavar="N", help="Which line-up or setting, in a run of several."
)
@click.option("--record", is_flag=True, help="Print the game's record.")
@click.option("--why", is_flag=True, help="Give the terms behind each choice of a heuristic, in points.")
@click.option(
    "--position",
    is_flag=False,
    flag_value="",
    metavar="[POINT]",
    help="Print a position file: 7 is the start of round 7, 7:2 seat 2's turn in it, event=240 just before that event. "
    "By default the last turn.",
)
@click.option(
    "--html",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Draw the game on a page, by default in the run folder.",
)
@json_option
def show(as_json: bool, **given: Any) -> None:
    """Retell one stored game round by round. Games count from 0."""
    from lfsim.analysis.coaching.show import show

    told = with_flags(show)(**given)
    if given["record"]:
        say_json(told.summary, indent=None)
    elif as_json:
        say_json(told.summary)
    elif given["position"] is not None:
        say(told.summary["toml"])
    elif given["html"] is not None:
        say(f"Page: {told.summary['page']}")
    else:
        retelling.say_story(f"{told.title}, under {told.rules.summary()}", told.summary)

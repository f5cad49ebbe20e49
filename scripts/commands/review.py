"""`lfsim review`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import command, playing_on_options
from lfsim.scripts.printing import say_json, say_parts
from lfsim.scripts.run_command import with_flags


@command("lfsim review game.jsonl\n  lfsim review my-run 17")
@click.argument("source", metavar="FILE|DIR", type=Path)
@click.argument("game", type=int, required=False)
@click.option("--table", default=0, metavar="N", help="Which line-up or setting, in a run of several.")
@click.option("--calibration", is_flag=True, help="Set the chances stated in a run's games against who won.")
@click.option("--html", metavar="FILE", help="Also draw the game, its chances and its mistakes on a page.")
@playing_on_options("Games that confirm each mistake. By default 1000, or fewer for a slow strategy.")
def review(as_json: bool, **given: Any) -> None:
    """Find where a game was won and lost: luck, choices and the costliest mistakes.

    Name a record, or a run folder and a game's number.
    """
    from lfsim.analysis.coaching.review import review

    found = with_flags(review)(**{name: value for name, value in given.items() if value is not None})
    say_json(found.summary) if as_json else say_parts(found.parts())

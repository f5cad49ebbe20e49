"""`lfsim advise`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import command, playing_on_options
from lfsim.scripts.printing import say_json, say_parts
from lfsim.scripts.run_command import with_flags


@command("lfsim advise --new position.toml\n  lfsim advise position.toml")
@click.argument("file", type=Path, required=False)
@click.option("--new", type=Path, metavar="FILE.toml", help="Write a commented position to edit.")
@playing_on_options("Games played on from each of the best turns. By default 2000, or fewer for a slow strategy.")
def advise(as_json: bool, **given: Any) -> None:
    """Rank the whole turns open in a position, or where a record stops."""
    from lfsim.analysis.coaching.advise import advise

    advice = with_flags(advise)(**{name: value for name, value in given.items() if value is not None})
    say_json(advice.summary) if as_json else say_parts(advice.parts())

"""`lfsim advise`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts import retelling
from lfsim.scripts.options import (
    command,
    games_option,
    json_option,
    rules_options,
    seed_option,
    workers_option,
)
from lfsim.scripts.printing import say_json
from lfsim.scripts.run_command import with_flags


@command("lfsim advise position.jsonl")
@click.argument("file", type=Path)
@games_option("2000", "Games played out for each option.")
@seed_option
@workers_option
@rules_options
@json_option
def advise(as_json: bool, **given: Any) -> None:
    """Rank the options at the point where a game record stops."""
    from lfsim.analysis.experiments.advise import advise

    found = with_flags(advise)(**given).summary
    say_json(found) if as_json else retelling.say_advice(found)

"""`lfsim replay`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts import retelling
from lfsim.scripts.options import (
    command,
    json_option,
    reader_may_leave,
    rules_options,
)
from lfsim.scripts.printing import say, say_json


@command("lfsim replay games.jsonl --json")
@click.argument("file", type=Path)
@rules_options
@json_option
def replay(file: Path, as_json: bool, **given: Any) -> int:
    """Check game records against the rules, and score them."""
    from lfsim.analysis.coaching.replay import outcomes
    from lfsim.analysis.experiment import rules_named

    any_illegal = False
    with reader_may_leave():
        for number, (record, outcome) in enumerate(outcomes(file, rules_named(**given), given["encoding"]), start=1):
            if "error" in outcome:
                any_illegal, event = True, outcome["event"]
                told = f"event {event}, {record.events[event - 1][:80]!r}, is illegal: {outcome['error']}."
            else:
                told = retelling.outcome(outcome)
            say_json(outcome, indent=None) if as_json else say(f"Record {number}: {told}")
    return int(any_illegal)

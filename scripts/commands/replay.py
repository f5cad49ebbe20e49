"""`lfsim replay`."""

from typing import Any

from lfsim.analysis.coaching.arguments import ReplayArguments
from lfsim.scripts.flags import command, json_option, reader_may_leave
from lfsim.scripts.printing import say, say_json


@command("lfsim replay games.jsonl --json", ReplayArguments)
@json_option
def replay(as_json: bool, **given: Any) -> int:
    from lfsim.analysis.coaching.replay import outcomes
    from lfsim.scripts.retelling import outcome_text

    any_illegal = False
    with reader_may_leave():
        for number, (record, outcome) in enumerate(outcomes(ReplayArguments(**given)), start=1):
            any_illegal |= "error" in outcome
            if as_json:
                say_json(outcome, indent=None)
            else:
                say(f"Record {number}: {outcome_text(outcome, record.events)}")
    return int(any_illegal)

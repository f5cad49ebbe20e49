"""`lfsim show`."""

from typing import Any

from lfsim.analysis.coaching.arguments import ShowArguments
from lfsim.scripts.flags import command, json_option
from lfsim.scripts.printing import say, say_json
from lfsim.scripts.run_command import with_flags


@command("lfsim show my-run 17", ShowArguments)
@json_option
def show(as_json: bool, **given: Any) -> None:
    from lfsim.analysis.coaching.show import show
    from lfsim.scripts.retelling import say_story

    told = with_flags(show)(**given)
    if "record" in given:
        say_json(told.summary, indent=None)
    elif as_json:
        say_json(told.summary)
    elif "position" in given:
        say(told.summary["toml"])
    elif "html" in given:
        say(f"Page: {told.summary['page']}")
    else:
        say_story(f"{told.title}, under {told.rules.summary()}", told.summary, told.rules)

"""`lfsim play`."""

import os
import sys
from contextlib import suppress
from typing import Any

from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.scripts.flags import command
from lfsim.scripts.printing import say, say_wrapped


@command("lfsim play expert expert --out my-game.jsonl", PlayArguments)
def play(**given: Any) -> None:
    from lfsim.analysis.coaching.play import sit_down
    from lfsim.scripts.dialogue import HELP, Dialogue

    with suppress(ImportError):
        import readline  # noqa: F401 (it gives `input` a history and line editing)
    # Windows would read a pipe in its old code page.
    encoding = "utf-8" if os.name == "nt" else None
    with suppress(AttributeError):
        sys.stdin.reconfigure(encoding=encoding, errors="replace")  # type: ignore[union-attr]
    with sit_down(PlayArguments(**given)) as game:
        say_wrapped(f"You are seat {game.seat} of {game.record.players}, under {game.record.rules.summary()}.")
        say(f"Every move is saved in {game.path}.\n\n{HELP}")
        try:
            Dialogue(game).hold()
        finally:
            path = f'"{game.path}"' if " " in str(game.path) else game.path
            say(f"See where it turned: lfsim review {path}" if game.is_over else f"Go on with: lfsim play --out {path}")

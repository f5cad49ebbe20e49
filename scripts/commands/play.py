"""`lfsim play`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import command, rules_options, seed_option, strategies_argument
from lfsim.scripts.printing import say, say_wrapped


@command("lfsim play expert expert --out my-game.jsonl")
@strategies_argument
@click.option("--out", type=Path, metavar="FILE", help="Where the game is saved. If it holds one, that game goes on.")
@click.option("--seat", type=int, metavar="N", help="Your seat, by default 1. The bots take the others in order.")
@seed_option
@rules_options
def play(strategies: list[str], out: Path | None, seat: int | None, seed: int | None, **given: Any) -> None:
    """Play against one to three bots, by default one expert. The game is saved after every move."""
    from lfsim.analysis.coaching.play import sit_down
    from lfsim.analysis.experiment import rules_named
    from lfsim.scripts.dialogue import HELP, Dialogue

    with suppress(ImportError):
        import readline  # noqa: F401 (it gives `input` a history and line editing)
    with suppress(AttributeError):
        sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    game = sit_down(strategies, out, seat, seed, rules_named(**given) if any(given.values()) else None)
    say_wrapped(f"You are seat {game.seat} of {game.record.players}, under {game.record.rules.summary()}.")
    say(f"Every move is saved in {game.path}.\n\n{HELP}")
    try:
        Dialogue(game).hold()
    finally:
        path = f'"{game.path}"' if " " in str(game.path) else game.path
        say(f"See where it turned: lfsim review {path}" if game.is_over else f"Go on with: lfsim play --out {path}")

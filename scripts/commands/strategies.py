"""`lfsim strategies`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.flags import command, json_option
from lfsim.scripts.printing import say, say_json, say_table, say_wrapped
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS

_PLAYERS = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)


def _say_strategies(listed: list[dict[str, Any]], players: int, in_full: bool) -> None:
    for strategy in listed:
        say_wrapped(strategy["idea"], f"{strategy['name']}: " if in_full else f"{strategy['name']:19}")
        rows = [
            [row["name"], f"{row['default']:.10g}", f"{row['low']:.10g} to {row['high']:.10g}", row["meaning"]]
            for row in strategy["parameters"]
        ]
        if rows and in_full:
            say_table(f"Parameters at {players} players", ["name", "value", "range", "meaning"], rows)
        elif rows:
            say_wrapped("Parameters: " + ", ".join(row[0] for row in rows), " " * 19)
        say()
    if not in_full:
        say("`lfsim strategies NAME` gives each parameter's value, range and meaning.")


@command("lfsim strategies --new mine.py")
@click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
@click.option("--players", type=_PLAYERS, default=3, show_default=True, metavar="N", help="Tuned values depend on it.")
@click.option("--new", type=Path, metavar="FILE.py", help="Write a short working strategy to edit.")
@json_option
def strategies(strategies: list[str], players: int, new: Path | None, as_json: bool) -> None:
    """List strategies with their ideas and parameters."""
    from lfsim.simcore.files import write_new_files
    from lfsim.strategies.loading.player_spec import parse_player
    from lfsim.strategies.loading.plugins import template
    from lfsim.strategies.registry import BUILT_IN

    if new:
        if new.suffix.lower() != ".py":
            raise InputError(f"A strategy's file name ends in .py. Try --new {new}.py.")
        write_new_files({new: template(new.stem)})
        return say_json({"files": [str(new)]}) if as_json else say(f"Wrote {new}. Try it: lfsim compare {new} adaptive")
    listed = [parse_player(name).described(players) for name in strategies or BUILT_IN]
    return say_json({"strategies": listed}) if as_json else _say_strategies(listed, players, bool(strategies))

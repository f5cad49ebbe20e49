"""`lfsim strategies`."""

from pathlib import Path
from typing import Any

import click

from lfsim.analysis.arguments import each_named, path
from lfsim.scripts.flags import command, json_option
from lfsim.scripts.printing import say, say_json, say_table, say_wrapped, shell_line
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.messages import Argument, listed

_PLAYERS = click.IntRange(MIN_PLAYERS, MAX_PLAYERS)


def _parameter_row(parameter: dict[str, Any]) -> list[str]:
    if "words" in parameter:
        value = parameter["default"]
        allowed = listed(parameter["words"], "or")
    else:
        value = f"{parameter['default']:.10g}"
        allowed = f"{parameter['low']:.10g} to {parameter['high']:.10g}"
    return [parameter["name"], value, allowed, parameter["meaning"]]


def _say_strategies(described: list[dict[str, Any]], players: int, in_full: bool) -> None:
    for strategy in described:
        say_wrapped(strategy["idea"], f"{strategy['name']}: " if in_full else f"{strategy['name']:19}")
        rows = list(map(_parameter_row, strategy["parameters"]))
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
@click.option("--new", metavar="FILE.py", help="Write a short working strategy to edit.")
@json_option
def strategies(strategies: list[str], players: int, new: str | None, as_json: bool) -> None:
    """List strategies with their ideas and parameters."""
    from lfsim.simcore.files import write_new_files
    from lfsim.strategies.loading.player_spec import parse_player
    from lfsim.strategies.loading.plugins import template
    from lfsim.strategies.registry import BUILT_IN

    if new is not None:
        if strategies:
            raise InputError("--new writes a fresh strategy, so it takes no other's name. Give one or the other.")
        file = Path(path(Argument("new"), new))
        if file.suffix.lower() != ".py":
            raise InputError(f"A strategy's file name ends in .py. Try --new {file}.py.")
        write_new_files({file: template(file.stem)})
        if as_json:
            say_json({"files": [str(file)]})
        else:
            say(f"Wrote {file}. Try it: {shell_line(['lfsim', 'compare', str(file), 'adaptive'])}")
        return
    described = [parse_player(name).described(players) for name in each_named(strategies) or BUILT_IN]
    if as_json:
        say_json({"strategies": described})
    else:
        _say_strategies(described, players, bool(strategies))

"""Commands that play nothing: they read stored runs, or write files to start from."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import PLAYERS, command, json_option, rules_options, strategies_argument
from lfsim.scripts.printing import say, say_json, say_table, say_wrapped
from lfsim.simcore.errors import InputError


@command("lfsim report first-run second-run --out both")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=Path)
@click.option("--out", metavar="DIR", help="Where to write. By default a single run's own folder, or a new one.")
@json_option
def report(folders: list[Path], out: str | None, as_json: bool) -> None:
    """Rebuild tables, charts and the page from stored runs.

    Runs of the same table and rules are pooled. Those that differ are set side by side.
    """
    from lfsim.analysis.results import report_folder
    from lfsim.analysis.runs.stored_run import Run
    from lfsim.scripts.run_command import report_on

    runs = [Run.load(folder) for folder in folders]
    report_on(runs, report_folder(runs, out), no_report=False, as_json=as_json)


def _say_strategies(listed: list[dict[str, Any]], players: int, in_full: bool) -> None:
    for one in listed:
        say_wrapped(one["idea"], f"{one['name']}: " if in_full else f"{one['name']:19}")
        rows = [
            [row["name"], f"{row['default']:.10g}", f"{row['low']:.10g} to {row['high']:.10g}", row["meaning"]]
            for row in one["parameters"]
        ]
        if rows and in_full:
            say_table(f"Parameters at {players} players", ["name", "value", "range", "meaning"], rows)
        elif rows:
            say_wrapped("Parameters: " + ", ".join(row[0] for row in rows), " " * 19)
        say()
    if not in_full:
        say("`lfsim strategies NAME` gives each parameter's value, range and meaning.")


@command("lfsim strategies --new mine.py")
@strategies_argument
@click.option("--players", type=PLAYERS, default=3, show_default=True, metavar="N", help="Tuned values depend on it.")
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


@command("lfsim components --out my-game")
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder to write to.")
@rules_options
@json_option
def components(out: Path, as_json: bool, **given: Any) -> None:
    """Write the component tables and a rules file, to edit."""
    from lfsim.simcore.files import write_new_files
    from lfsim.simcore.rulebook.rule_files import editable_files, rules_from

    files = {out / name: content for name, content in editable_files(rules_from(given)).items()}
    write_new_files(files)
    if as_json:
        return say_json({"files": [str(path) for path in files]})
    flags = " ".join(f"--{path.stem} {path}" for path in files)
    return say(f"Wrote {', '.join(path.name for path in files)} to {out}. Edit them, then play:\n  lfsim run {flags}")

"""`lfsim report`."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts.options import (
    all_option,
    command,
    json_option,
    no_report_option,
)
from lfsim.scripts.run_command import present


@command("lfsim report first-run second-run --out both")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=Path)
@click.option("--name", multiple=True, metavar="NAME", help="What to call a folder's variant. Give one for each.")
@click.option("--out", metavar="DIR", help="Where to write. By default a single run's own folder, or a new one.")
@no_report_option
@all_option
@json_option
def report(folders: list[Path], name: list[str], out: str | None, **_: Any) -> None:
    """Rebuild tables, charts and the page from stored runs.

    Runs of the same line-up and rules are pooled. Those that differ are set side by side,
    and those under other rules are set against the first, as before and after.
    """
    from lfsim.analysis.results import results_in

    present(results_in(folders, name), out)

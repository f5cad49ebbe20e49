"""`lfsim components`."""

from pathlib import Path
from typing import Any

import click

from lfsim.analysis.arguments import RuleArguments
from lfsim.scripts.flags import command, json_option
from lfsim.scripts.printing import say, say_json


@command("lfsim components --out my-game", RuleArguments)
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder to write to.")
@json_option
def components(out: Path, as_json: bool, **given: Any) -> None:
    """Write the component tables and a rules file, to edit."""
    from lfsim.simcore.files import write_new_files
    from lfsim.simcore.rulebook.rule_files import editable_files

    files = {out / name: content for name, content in editable_files(RuleArguments(**given).rules_asked()).items()}
    write_new_files(files)
    if as_json:
        return say_json({"files": [str(path) for path in files]})
    flags = " ".join(f"--{path.stem} {path}" for path in files)
    return say(f"Wrote {', '.join(path.name for path in files)} to {out}. Edit them, then play:\n  lfsim run {flags}")

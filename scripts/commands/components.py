"""`lfsim components`."""

from pathlib import Path
from typing import Any

import click

from lfsim.analysis.arguments import RuleArguments, path
from lfsim.scripts.flags import command, json_option
from lfsim.scripts.printing import say, say_json, shell_line
from lfsim.simcore.messages import Argument, listed


@command("lfsim components --out my-game", RuleArguments)
@click.option("--out", required=True, metavar="DIR", help="The folder to write to.")
@json_option
def components(out: str, as_json: bool, **given: Any) -> None:
    """Write the component tables and a rules file, to edit.

    Each card and tree has a row, with columns for its tags and its ability. Spirits' abilities go in the rules file.
    """
    from lfsim.simcore.files import write_new_files
    from lfsim.simcore.rulebook.rule_files import editable_files

    folder = Path(path(Argument("out"), out))
    files = {folder / name: content for name, content in editable_files(RuleArguments(**given).rules_asked()).items()}
    write_new_files(files)
    if as_json:
        say_json({"files": [str(file) for file in files]})
    else:
        flags = [word for file in files for word in (f"--{file.stem}", str(file))]
        say(f"Wrote {listed(file.name for file in files)} to {folder}. Edit them, then play:")
        say(f"  {shell_line(['lfsim', 'run', *flags])}")

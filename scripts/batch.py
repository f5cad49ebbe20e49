"""Several commands in one process, so that the library is loaded only once. The app's What if starts it."""

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from lfsim.scripts.cli import execute, set_up_process

_NICENESS = 10


def run_in_turn(commands: str, summary: str) -> None:
    """`commands` is a JSON list of command lines. The last one's JSON is written to the file `summary`."""
    if sys.platform != "win32":  # where whoever starts a process sets its priority
        os.nice(_NICENESS)
    set_up_process()
    for command in json.loads(commands):
        with Path(summary).open("w", encoding="utf-8") as file, redirect_stdout(file):
            status = execute([*command, "--json"])
        if status:
            os._exit(status)

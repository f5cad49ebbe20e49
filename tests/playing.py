"""Ways to play games that many tests share."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tasks import Task, play_task
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.records.writing import record_of
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player_spec import parse_lineup

ROOT = Path(__file__).parents[1]
IS_WINDOWS = os.name == "nt"
LFSIM = [sys.executable, "-P", "-m", "lfsim"]


def setup_of(names, settings=None, **more):
    return Setup("", standard_rules().changed(settings or {}), tuple(parse_lineup(names)), **more).settled()


def sample_of(names, games, seed=1, settings=None, **more):
    setup = setup_of(names, settings, **more)
    return Sample(setup, play_task(Task(setup, 0, seed, range(games))).tally)


def traces(setup, games, seed=1, jit=True):
    """One number for each game, which differs if the game does."""
    return setup.chunk(seed, games, jit).play().columns["trace"][:, 0].tolist()


def recorded(setup, game, seed=1):
    played, steps = setup.chunk(seed, range(game, game + 1)).play_with_journal()
    return played, record_of(setup.rules, setup.players, played.seatings[played.seating[0]][1], steps)


def stored_games(folder):
    return pd.read_parquet(Path(folder, "games"))


def environment(**more):
    return {**os.environ, "PYTHONPATH": str(ROOT), **more}


def start(line, **more):
    """A command in a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    group = subprocess.CREATE_NEW_PROCESS_GROUP if IS_WINDOWS else 0
    return subprocess.Popen([*LFSIM, *line.split()], env=environment(**more), creationflags=group, **pipes)


def interrupt(process, number=signal.SIGINT):
    """On Windows, Ctrl-Break is the only signal that one process can send to another alone."""
    try:
        process.send_signal(signal.CTRL_BREAK_EVENT if IS_WINDOWS else number)
    except (OSError, SystemError):
        if not IS_WINDOWS:
            raise
        process.kill()
        pytest.skip("Ctrl-Break cannot be sent without a console, nor under Wine.")


def finish(line, **more):
    process = start(line, **more)
    out, err = process.communicate(timeout=300)
    return subprocess.CompletedProcess(line, process.returncode, out, err)


def write_strategy(body, name="mine.py", base="Strategy"):
    lines = "".join(f"    {line}\n" for line in body.strip("\n").splitlines())
    Path(name).write_text(f"from lfsim.strategy import *\n\nclass Mine({base}):\n{lines}", encoding="utf-8")
    return name

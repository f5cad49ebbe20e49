"""Running a command and noting its time, its peak memory and the JSON it prints."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError

SEED = 1
# -P keeps a user's own files in the current folder from standing in for modules.
PYTHON = (sys.executable, "-P")
LFSIM = (*PYTHON, "-m", "lfsim")


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float | None  # Windows does not tell
    output: str

    @property
    def json(self) -> dict[str, Any]:
        return json.JSONDecoder().raw_decode(self.output, max(self.output.find("{"), 0))[0]


def timed(words: Sequence[str], **environment: str) -> Timed:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        megabytes = None
        started = time.perf_counter()
        try:
            process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=os.environ | environment
            )
        except OSError as error:
            raise InputError(f"Cannot run {words[0]}: {error.strerror}. Check the command.") from None
        try:
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            process.wait()
        finally:
            process.kill()
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            told = errors.read().decode(errors="replace").strip()[-300:]
            raise InputError(f"`{' '.join(words)}` ended with status {process.returncode}. Mend it first. {told}")
        return Timed(seconds, megabytes, output.read().decode(errors="replace"))


def timed_run(
    strategies: Sequence[str], games: int, *options: str, program: Sequence[str] = LFSIM, **environment: str
) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        fixed = ["--games", str(games), "--seed", str(SEED), "--json", "--out", str(Path(folder, "run"))]
        return timed([*program, "run", *strategies, *fixed, *options], **environment)


def peer_speed(words: Sequence[str], players: int, games: int, copies: int = 1) -> float:
    """The games per second of some copies of a peer, all run at once."""
    filled = [word.replace("{players}", str(players)).replace("{games}", str(games)) for word in words]
    with ThreadPoolExecutor(copies) as pool:
        runs = list(pool.map(timed, [filled] * copies))
    try:
        speeds = [float(run.json["games_per_second"]) for run in runs]
    except (ValueError, LookupError, TypeError):
        speeds = [0.0]
    if not all(0 < speed < float("inf") for speed in speeds):
        raise InputError(f'The peer must print JSON such as {{"games_per_second": 1000}}, not {runs[0].output[:80]!r}.')
    return sum(speeds)

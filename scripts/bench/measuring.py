"""What the benchmark measures. Each repeat takes every measure once, so a busy spell touches all alike."""

import os
import platform
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from lfsim.scripts.bench import other_games
from lfsim.scripts.bench.processes import PYTHON, SEED, peer_speed, timed, timed_run
from lfsim.scripts.printing import tell
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError
from lfsim.simcore.native.cores import core_count

_NAMED = ("tree-rush", "fire-extinguisher", "lotus-engine", "tree-rush")
_LINE_UPS = {"random": ("random",) * 4, "named": _NAMED}
_GAMES_PER_PEER_SECOND = 100_000
# A measure's section, its name, its unit and its value.
Reading = tuple[str, str, str, float]


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


def _speeds(games: int, peer: list[str]) -> Iterator[Reading]:
    cores, rates, decisions = core_count(), {}, 0.0
    for players in (2, 3, 4):
        for workers in dict.fromkeys((1, cores)):
            where = f"{players} players, {workers} worker{'s' * (workers > 1)}"
            for kind, lineup in _LINE_UPS.items():
                run = timed_run(lineup[:players], games * workers, "--no-report", "--workers", str(workers)).json
                rates[kind, players, workers] = run["games"] / run["play_seconds"]
                yield "speed", f"{kind}, {where}", "games/s", rates[kind, players, workers]
                yield "speed", f"{kind}, {where}", "decisions/s", run["decisions"] / run["play_seconds"]
                if (kind, players, workers) == ("random", 4, 1):
                    decisions = run["decisions"] / run["play_seconds"]
            if peer and (workers == 1 or players == 3):
                rates["peer", players, workers] = peer_speed(peer, players, games, workers)
                yield "speed", f"peer, {where}", "games/s", rates["peer", players, workers]
    for kind, players in (("random", 2), ("random", 3), ("random", 4), ("named", 3)) if peer else ():
        yield (
            "ratios",
            f"{kind} against the peer, {players} players",
            "x",
            rates[kind, players, 1] / rates["peer", players, 1],
        )
    for kind in _LINE_UPS if cores > 1 else ():
        gain = rates[kind, 3, cores] / rates[kind, 3, 1]
        yield "ratios", f"{kind}: gain from {cores} workers", "x", gain
        if peer:
            yield (
                "ratios",
                f"{kind}: that gain against the peer's",
                "x",
                gain * rates["peer", 3, 1] / rates["peer", 3, cores],
            )
    yield from _other_games(games / _GAMES_PER_PEER_SECOND, decisions)


def _other_games(seconds: float, own_decisions: float) -> Iterator[Reading]:
    for name, package in other_games.GAMES.items():
        if find_spec(package):
            theirs = timed([*PYTHON, "-m", other_games.__name__, name, str(seconds)]).json
            yield "speed", name, "games/s", theirs["games_per_second"]
            yield "speed", name, "decisions/s", theirs["decisions_per_second"]
            yield "ratios", f"decisions against {name}", "x", own_decisions / theirs["decisions_per_second"]


def _start_up() -> Iterator[Reading]:
    warm, imports = (
        timed_run((), 1000, "--no-report"),
        timed([*PYTHON, "-c", "import numba, pandas, pyarrow.parquet"]),
    )
    with tempfile.TemporaryDirectory() as empty:
        first = timed_run((), 1000, "--no-report", LFSIM_CACHE=empty)
    yield "start", "first run, with compiling", "s", first.seconds
    yield "start", "warm run of 1,000 games", "s", warm.seconds
    yield "start", "importing numba, pandas and pyarrow", "s", imports.seconds
    yield "start", "lfsim --help", "s", timed([*PYTHON, "-m", "lfsim", "--help"]).seconds
    yield "ratios", "warm run against the imports", "x", warm.seconds / imports.seconds


def _sizes(sizes: list[int]) -> Iterator[Reading]:
    runs = [timed_run((), games) for games in sizes]
    for games, run in zip(sizes, runs, strict=True):
        yield "size", f"{games:,} games, with the report", "s", run.seconds
        yield from ([("size", f"{games:,} games, with the report", "MB", run.megabytes)] if run.megabytes else ())
    if len(runs) > 1:
        (small, large), against = runs, f"{sizes[1]:,} games against {sizes[0]:,}"
        yield "ratios", f"time of {against}", "x", large.seconds / small.seconds
        yield ("ratios", f"playing time of {against}", "x", large.json["play_seconds"] / small.json["play_seconds"])
        if small.megabytes and large.megabytes:
            yield "ratios", f"peak memory of {against}", "x", large.megabytes / small.megabytes


def measure(games: int, repeats: int, peer: str | None, scale: bool) -> dict[str, Any]:
    words, taken = _words_of(peer), defaultdict[tuple[str, str, str], list[float]](list)
    if words:
        peer_speed(words, 2, 1000)  # a faulty command should fail at once
    timed_run(("random", "tree-rush"), 1, "--no-report")
    for repeat in range(repeats):
        tell(f"Measuring, {repeat + 1} of {repeats}. Leave the machine idle.")
        sizes = _sizes([10 * games, 100 * games]) if scale and not repeat else () if scale else _sizes([games])
        for section, name, unit, value in (*_speeds(games, words), *_start_up(), *sizes):
            taken[section, name, unit].append(value)
    return {
        "machine": {"processor": _processor(), "cores": core_count(), "system": platform.system()},
        "versions": {"lfsim": VERSION, "python": platform.python_version()}
        | {name: version(name) for name in ("numba", "numpy", "pandas", "pyarrow")},
        "games": games,
        "seed": SEED,
        "measures": [
            {"section": section, "name": name, "unit": unit, "repeats": len(values)}
            | {"median": median(values), "min": min(values), "max": max(values)}
            for (section, name, unit), values in taken.items()
        ],
    }


def _words_of(command: str | None) -> list[str]:
    try:
        return shlex.split(command or "", posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"--peer is not a whole command: {error}. Check its quotes.") from None

"""What the benchmark measures, section by section."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from lfsim.scripts.bench.processes import LFSIM, PYTHON, peer_speed, timed, timed_run
from lfsim.scripts.maintenance.peers import other_games
from lfsim.scripts.printing import tell
from lfsim.simcore.messages import counted
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.records.game_files import EXAMPLE
from lfsim.simcore.rulebook.rules import Rules

_NAMED = ("tree-rush", "fire-extinguisher", "lotus-engine", "tree-rush")
QUICK_LINE_UPS = {"random": ("random",) * 4, "named": _NAMED}
VARIANT_PLAYERS = 3
_GAMES_PER_PEER_SECOND = 100_000
# Each plays this many times fewer games.
LEARNED_EFFORTS = {"expert-1": 10, "expert:breadth=0": 20, "expert": 50, "master": 2000}
_POSITIONS_EFFORT = 100
_GAMES_PER_CLUSTER_TASK = 500
_STEPPING = "lfsim.scripts.maintenance.peers.stepping_speed"
# The heading that a measure stands under, its name, its unit and its value.
Reading = tuple[str, str, str, float]


@dataclass(frozen=True)
class Bench:
    games: int
    peer: list[str]  # a command, or nothing
    baseline: list[str]  # another lfsim's command, or nothing
    scale: bool
    variant: Rules
    variant_flags: list[str]


def _rates(lineup: Sequence[str], games: int, workers: int = 1, **environment: str) -> tuple[float, float]:
    """Games and decisions a second."""
    run = timed_run(lineup, games * workers, "--no-report", "--workers", str(workers), **environment).json
    return run["games"] / run["play_seconds"], run["decisions"] / run["play_seconds"]


def _where(players: int, workers: int = 1) -> str:
    return f"{players} players, {counted(workers, 'worker')}"


def _engine(bench: Bench) -> Iterator[Reading]:
    for players in (2, 3, 4):
        rates = {}
        for kind, lineup in QUICK_LINE_UPS.items():
            rates[kind], decisions = _rates(lineup[:players], bench.games)
            yield "speed", f"{kind}, {_where(players)}", "games/s", rates[kind]
            yield "speed", f"{kind}, {_where(players)}", "decisions/s", decisions
        if bench.peer:
            peer = peer_speed(bench.peer, players, bench.games)
            yield "speed", f"peer, {_where(players)}", "games/s", peer
            for kind in rates if players == 3 else ("random",):
                yield "ratios", f"{kind} against the peer, {players} players", "x", rates[kind] / peer
        for kind, lineup in QUICK_LINE_UPS.items() if players == 3 else ():
            general, _ = _rates(lineup[:players], bench.games, LFSIM_TAILOR="0")
            yield "speed", f"{kind}, {_where(players)}, general loop", "games/s", general
            yield "ratios", f"{kind}: tailored loop against general", "x", rates[kind] / general


def _variant(bench: Bench) -> Iterator[Reading]:
    name = bench.variant.summary()
    for kind, lineup in QUICK_LINE_UPS.items():
        standard, _ = _rates(lineup[:VARIANT_PLAYERS], bench.games)
        changed, _ = _rates([*lineup[:VARIANT_PLAYERS], *bench.variant_flags], bench.games)
        yield "speed", f"{kind}, {_where(VARIANT_PLAYERS)}, under {name}", "games/s", changed
        yield "ratios", f"{kind}: {name} against the standard game", "x", changed / standard


def _expert(bench: Bench) -> Iterator[Reading]:
    for name, effort in LEARNED_EFFORTS.items():
        games = max(bench.games // effort, 1)
        rate, _ = _rates([name] * 3, games)
        yield "speed", f"{name}, {_where(3)}", "games/s", rate
        if bench.peer:
            yield "ratios", f"{name} against the peer, 3 players", "x", rate / peer_speed(bench.peer, 3, bench.games)
        if bench.baseline and name == "expert-1":
            theirs = timed_run(["expert"] * 3, games, "--no-report", "--workers", "1", program=bench.baseline).json
            yield "ratios", "expert-1 against the baseline's expert", "x", rate * theirs["play_seconds"] / games


def _environment(bench: Bench) -> Iterator[Reading]:
    if not find_spec("pettingzoo"):
        tell('The environment is not measured: that needs PettingZoo. Install the extra: pip install ".[env]"')
        return

    def measured(what: str) -> dict[str, float]:
        return timed([*PYTHON, "-m", _STEPPING, what, str(bench.games / _GAMES_PER_PEER_SECOND)]).json

    own = measured("lfsim")
    yield "speed", "vector_env(256) against two random, 1 worker", "steps/s", own["steps"]
    yield "speed", "the same with options", "steps/s", own["steps_with_options"]
    yield "speed", "the same on every core", "steps/s", own["steps_on_all_cores"]
    yield "speed", "the PettingZoo environment", "steps/s", own["single_steps"]
    yield "speed", "a Python function in a run, besides its own time", "decisions/s", own["function_decisions"]
    if bench.peer:
        yield "ratios", "steps for each game of the peer", "x", own["steps"] / peer_speed(bench.peer, 3, bench.games)
    for game, steps in measured("pgx").items() if find_spec("pgx") else ():
        yield "speed", f"pgx's {game}", "steps/s", steps
        yield "ratios", f"steps against pgx's {game}", "x", own["steps"] / steps


def _positions(bench: Bench) -> Iterator[Reading]:
    peaks = []
    for games in (max(bench.games // _POSITIONS_EFFORT, 1) * times for times in (1, 10)):
        run = timed([*PYTHON, "-m", _STEPPING, "positions", str(games)])
        yield "size", f"the positions of {games:,} games, to a file", "s", run.seconds
        if run.megabytes:
            peaks.append(run.megabytes)
            yield "size", f"the positions of {games:,} games, to a file", "MB", run.megabytes
    if peaks:
        yield "ratios", "peak memory of positions, for ten times the games", "x", peaks[1] / peaks[0]


def _workers(bench: Bench) -> Iterator[Reading]:
    if (cores := core_count()) == 1:
        return
    peers = [peer_speed(bench.peer, 3, bench.games, copies) for copies in (1, cores) if bench.peer]
    for kind, lineup in QUICK_LINE_UPS.items():
        (alone, _), (together, _) = (_rates(lineup[:3], bench.games, workers) for workers in (1, cores))
        yield "speed", f"{kind}, {_where(3, cores)}", "games/s", together
        yield "ratios", f"{kind}: gain from {cores} workers", "x", together / alone
        if peers:
            yield "ratios", f"{kind}: that gain against the peer's", "x", together / alone * peers[0] / peers[1]
    if peers:
        yield "speed", f"peer, {_where(3, cores)}", "games/s", peers[1]


def _other_games(bench: Bench) -> Iterator[Reading]:
    installed = [name for name, package in other_games.GAMES.items() if find_spec(package)]
    own = _rates(QUICK_LINE_UPS["random"], bench.games)[1] if installed else 0.0
    for name in installed:
        theirs = timed([*PYTHON, "-m", other_games.__name__, name, str(bench.games / _GAMES_PER_PEER_SECOND)]).json
        yield "speed", name, "games/s", theirs["games_per_second"]
        yield "speed", name, "decisions/s", theirs["decisions_per_second"]
        yield "ratios", f"decisions against {name}", "x", own / theirs["decisions_per_second"]


def _network(bench: Bench) -> Iterator[Reading]:
    found = timed([*PYTHON, "-m", "lfsim.scripts.maintenance.peers.network_speed"]).json
    yield "network", "the network, one thread", "decisions/s", found["decisions"]
    yield "ratios", "the network in batches against one decision at a time", "x", found["batched"] / found["decisions"]
    yield "network", "training, 3 players", "games/s", found["training_games"]
    yield "network", "the gradient, one thread", "decisions/s", found["samples"]
    yield "network", "the gradient and the optimiser", "decisions/s", found["learning"]
    for theirs, ours, name in (
        ("onnx_decisions", "decisions", "ONNX Runtime at its best batch size"),
        ("torch_samples", "samples", "PyTorch's gradient"),
        ("torch_bfloat16_samples", "samples", "PyTorch's gradient in bfloat16"),
        ("torch_learning", "learning", "PyTorch's gradient and optimisers"),
    ):
        if theirs in found:
            yield "network", name, "decisions/s", found[theirs]
            yield "ratios", f"lfsim against {name}", "x", found[ours] / found[theirs]


def _cluster(bench: Bench) -> Iterator[Reading]:
    if not find_spec("distributed"):
        tell('The cluster is not measured: that needs Dask. Install the extra: pip install ".[cluster]"')
        return
    tasks = max(bench.games // _GAMES_PER_CLUSTER_TASK, 1)
    found = timed([*PYTHON, "-m", "lfsim.scripts.bench.cluster", "--tasks", str(tasks)]).json
    for payer in ("client", "scheduler"):
        yield "cluster", f"the {payer}'s time for a task", "ms", found[f"{payer}_ms_per_task"]
    yield "cluster", "cores that one client can feed, with --summary-only", "cores", found["cores_fed"]
    for step in ("play", "tally", "rows"):
        yield "cluster", f"a worker's time for a chunk of random games: {step}", "ms", found[f"{step}_ms_per_chunk"]


def _start_up(bench: Bench) -> Iterator[Reading]:
    warm = timed_run((), 1000, "--no-report").seconds
    imports = timed([*PYTHON, "-c", "import numba, pandas, pyarrow.parquet"]).seconds
    yield "start", "warm run of 1,000 games", "s", warm
    yield "start", "importing numba, pandas and pyarrow", "s", imports
    yield "start", "lfsim --help", "s", timed([*LFSIM, "--help"]).seconds
    yield "ratios", "warm run against the imports", "x", warm / imports


def _compiling(bench: Bench) -> Iterator[Reading]:
    def first_run(program: Sequence[str]) -> float:
        with tempfile.TemporaryDirectory() as empty:
            return timed_run((), 1000, "--no-report", program=program, LFSIM_CACHE=empty).seconds

    yield "start", "first run, with compiling", "s", (own := first_run(LFSIM))
    if bench.baseline:
        yield "start", "the baseline's first run", "s", (theirs := first_run(bench.baseline))
        yield "ratios", "first run against the baseline's", "x", own / theirs


def _first_uses(program: Sequence[str]) -> dict[str, float]:
    """For each command, how much longer it takes the first time than the second, after one run of expert."""
    waits = {}
    with tempfile.TemporaryDirectory() as folder:
        cache, run, game = (str(Path(folder, name)) for name in ("cache", "run", "game.jsonl"))
        timed(
            [*program, "run", *["expert"] * 3, "--games", "1", "--seed", "1", "--no-report", "--out", run],
            LFSIM_CACHE=cache,
        )
        Path(game).write_text(timed([*program, "show", run, "0", "--record"], LFSIM_CACHE=cache).output, "utf-8")
        few = ["--games", "20", "--seed", "1"]
        uses = {"advise": [str(EXAMPLE), *few], "review": [game, "--games", "2", "--seed", "1"]}
        uses["play"] = ["--seat", "2", "--seed", "1", "--out"]
        for name, words in uses.items():
            own = str(shutil.copytree(cache, Path(folder, name)))
            saved = ([str(Path(folder, f"{time}.jsonl"))] if name == "play" else [] for time in range(2))
            first, second = (timed([*program, name, *words, *out], LFSIM_CACHE=own).seconds for out in saved)
            waits[name] = max(first - second, 0.0)
    return waits


def _first_use(bench: Bench) -> Iterator[Reading]:
    theirs = _first_uses(bench.baseline) if bench.baseline else {}
    for name, wait in _first_uses(LFSIM).items():
        yield "start", f"the wait for the first {name}", "s", wait
        if theirs.get(name):
            yield "start", f"the baseline's wait for the first {name}", "s", theirs[name]
            yield "ratios", f"the wait for the first {name} against the baseline's", "x", wait / theirs[name]


def _growth(lineup: Sequence[str], sizes: Sequence[int], *options: str) -> Iterator[Reading]:
    runs = [timed_run(lineup, games, *options) for games in sizes]
    how = "".join(f", {option}" for option in options)
    for games, run in zip(sizes, runs, strict=True):
        yield "size", f"{games:,} games, with the report{how}", "s", run.seconds
        if run.megabytes:
            yield "size", f"{games:,} games, with the report{how}", "MB", run.megabytes
    if len(runs) > 1:
        small, large = runs
        against = f"{sizes[1]:,} games against {sizes[0]:,}{how}"
        yield "ratios", f"time of {against}", "x", large.seconds / small.seconds
        yield "ratios", f"playing time of {against}", "x", large.json["play_seconds"] / small.json["play_seconds"]
        if small.megabytes and large.megabytes:
            yield "ratios", f"peak memory of {against}", "x", large.megabytes / small.megabytes


def _size(bench: Bench) -> Iterator[Reading]:
    return _growth((), [10 * bench.games, 100 * bench.games] if bench.scale else [bench.games])


def _memory(bench: Bench) -> Iterator[Reading]:
    return _growth(["random"] * 2, [10 * bench.games, 1000 * bench.games], "--summary-only")


SECTIONS: dict[str, Callable[[Bench], Iterator[Reading]]] = {
    "engine": _engine,
    "variant": _variant,
    "expert": _expert,
    "env": _environment,
    "workers": _workers,
    "others": _other_games,
    "network": _network,
    "cluster": _cluster,
    "start": _start_up,
    "compile": _compiling,
    "first-use": _first_use,
    "size": _size,
    "positions": _positions,
    "memory": _memory,
}
# These are slow, so they are taken in the first repeat only.
TAKEN_ONCE = ("workers", "cluster", "compile", "first-use", "size", "positions", "memory")

"""What a task costs a cluster's client and its scheduler, and from that how many cores one client can feed.

Run it as `python -m lfsim.scripts.bench.cluster`. It starts a scheduler and a worker on the loopback address.
"""

import json
import subprocess
import tempfile
import time
import timeit
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.chunk_store import Store
from lfsim.analysis.runs.executors import LONGEST_TASK_SECONDS, Cluster
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.parts import encode_part, rows_of
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import tally_of
from lfsim.analysis.runs.tasks import Task, chunks_of, play_task
from lfsim.scripts.bench.processes import PYTHON, SEED
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player_spec import parse_lineup
from lfsim.strategies.registry import NAMED

_LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Few, so that the measure is quick, but enough to fill a tally nearly as a long task does.
_GAMES_A_TASK = 1000
_START_SECONDS = 60


def standard_setup(names: Sequence[str]) -> Setup:
    return Setup("", standard_rules(), tuple(parse_lineup(names))).settled()


@contextmanager
def _dask(folder: Path, *words: str) -> Iterator[subprocess.Popen[bytes]]:
    command = [*PYTHON, "-m", "dask", *words, *_LOCAL]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def local_cluster(folder: Path) -> Iterator[str]:
    """A scheduler and one worker, each in a process of its own. Gives the scheduler's address."""
    file = folder / "scheduler.json"
    deadline = time.monotonic() + _START_SECONDS
    with ExitStack() as processes:
        scheduler = processes.enter_context(_dask(folder, "scheduler", "--port", "0", "--scheduler-file", str(file)))
        while not (file.exists() and file.read_text().endswith("}")):
            if scheduler.poll() is not None or time.monotonic() > deadline:
                raise InputError('No Dask scheduler would start. Install the extra: pip install ".[cluster]"')
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        processes.enter_context(_dask(folder, "worker", address, "--nthreads", "1", "--no-nanny"))
        yield address


def measure_cluster(tasks: int = 300) -> dict[str, float]:
    """Processor time for each task of a default run with --summary-only, idling and storing included."""
    setup = standard_setup(NAMED)
    games = tasks * _GAMES_A_TASK
    manifest = Manifest("run", SEED, games, setup.rules, list(setup.lineup), summary_only=True, setups=[setup])
    jobs = [(Task(setup, 0, SEED, span),) for span in chunks_of(range(games), _GAMES_A_TASK)]
    with tempfile.TemporaryDirectory() as folder, local_cluster(Path(folder)) as address, Cluster(address) as cluster:
        store = Store(Path(folder), manifest)
        # The worker's start, and any compiling, is not measured.
        cluster.map(play_task, jobs[:1])
        before = time.process_time(), cluster.scheduler_seconds()
        for _, result in cluster.each(play_task, jobs):
            store.keep(result)
        client = (time.process_time() - before[0]) / tasks
        scheduler = (cluster.scheduler_seconds() - before[1]) / tasks
    return {
        "tasks": tasks,
        "client_ms_per_task": 1000 * client,
        "scheduler_ms_per_task": 1000 * scheduler,
        "longest_task_seconds": LONGEST_TASK_SECONDS,
        # Each of the two works on one thread, and the slower sets the limit.
        "cores_fed": LONGEST_TASK_SECONDS / max(client, scheduler),
    }


def measure_chunk(games: int = 20_000, repeats: int = 5) -> dict[str, float]:
    """What a worker spends on one chunk of the quickest games, three `random` players': the least of some repeats."""
    setup = standard_setup(["random"] * 3)
    played = gate.play(setup.chunk(SEED, range(games)))
    steps = {
        "play": lambda: setup.chunk(SEED, range(games)).play(),
        "tally": lambda: tally_of(played, setup.rules),
        "rows": lambda: encode_part(rows_of(played, 0, range(games), setup.labels), {}),
    }
    return {
        f"{name}_ms_per_chunk": 1000 * min(timeit.repeat(step, timer=time.process_time, number=1, repeat=repeats))
        for name, step in steps.items()
    }


@click.command(help=__doc__)
@click.option("--tasks", default=300, show_default=True, type=click.IntRange(1), help="How many are measured.")
def main(tasks: int) -> None:
    try:
        click.echo(json.dumps(measure_cluster(tasks) | measure_chunk(), indent=1))
    except InputError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()

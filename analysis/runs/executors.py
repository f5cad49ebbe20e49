"""Who plays the chunks: threads here, or the workers of a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from lfsim.analysis.runs.tasks import Gate, Result, Task, build, play_task
from lfsim.simcore.errors import InputError

_CONNECT_SECONDS, _WORKER_WAIT_SECONDS = 4, 60
_log = logging.getLogger("lfsim")


class Threads:
    def __init__(self, workers: int) -> None:
        # Spare threads wait at the gate, so the next chunk plays while the last is tallied and encoded.
        self._pool, self._gate, self._workers = ThreadPoolExecutor(2 * workers), Gate(workers), workers

    def submit(self, task: Task) -> Future[Result | None]:
        return self._pool.submit(play_task, task, self._gate)

    def room(self) -> int:
        """How many chunks may be in flight: enough that no worker waits while a result is stored."""
        return 2 * self._workers + 1

    def close(self) -> None:
        self._gate.shut()
        self._pool.shutdown(wait=False, cancel_futures=True)


def _play_on_worker(task: Task, expected_build: str) -> Result | None:
    from distributed import get_worker

    # A worker may have joined since the others were checked.
    _check_build(f"{get_worker().name}", build(), expected_build)
    return play_task(task)


def _check_build(worker: str, found: object, expected: str) -> None:
    if found != expected:
        has = f"runs lfsim {found}" if isinstance(found, str) else f"cannot run lfsim ({found})"
        raise InputError(f"Worker {worker} {has}, but this is lfsim {expected}. Install the same version on it.")


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask. Install the extra: pip install ".[cluster]"') from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address, self._room, self._looked, self._staffed = address, 1, 0.0, time.monotonic()
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the "
                "address it prints, such as tcp://127.0.0.1:8786."
            ) from None
        try:
            workers = self._client.scheduler_info(n_workers=-1)["workers"]
            for worker, found in self._client.run(build, on_error="return").items():
                _check_build(f"{workers.get(worker, {}).get('name', '')} ({worker})", found, build())
        except BaseException:
            self.close()
            raise
        if not workers:
            _log.warning("The scheduler has no workers yet. Start some with `dask worker %s`.", address)
        self._executor = self._client.get_executor(pure=False)

    def submit(self, task: Task) -> Any:
        return self._executor.submit(_play_on_worker, task, build())

    def room(self) -> int:
        now = time.monotonic()
        if now > self._looked + 2:
            threads = sum(self._client.nthreads().values()) if self._client.status == "running" else 0
            self._looked, self._room = now, max(3 * threads, 1)
            self._staffed = now if threads else self._staffed
            if now > self._staffed + _WORKER_WAIT_SECONDS:
                raise ConnectionError(f"it has had no workers for {_WORKER_WAIT_SECONDS} seconds")
        return self._room

    def close(self) -> None:
        try:
            self._client.close(timeout=1)
        except (OSError, TimeoutError):
            _log.debug("The scheduler at %s did not answer the goodbye.", self._address)


def play_all(executor: Threads | Cluster, tasks: Iterable[Task], keep: Callable[[Result], None]) -> None:
    """Play tasks, a bounded number at a time, and hand each result to `keep` as it comes."""
    waiting, flying = iter(tasks), set[Future[Result | None]]()

    def from_executor(action: Callable[[], Any]) -> Any:
        try:
            return action()
        except _cluster_failures(executor) as error:
            raise InputError(
                f"The cluster failed ({type(error).__name__}: {error}). Finished parts are kept: "
                "mend the cluster and go on with --resume."
            ) from None

    def top_up() -> None:
        flying.update(map(executor.submit, islice(waiting, max(executor.room() - len(flying), 0))))

    from_executor(top_up)
    while flying:
        # With a timeout, Ctrl-C is answered on every platform.
        for future in wait(flying, timeout=0.2, return_when=FIRST_COMPLETED).done:
            flying.remove(future)
            if result := from_executor(future.result):
                keep(result)
        from_executor(top_up)


def _cluster_failures(executor: Threads | Cluster) -> tuple[type[BaseException], ...]:
    if isinstance(executor, Threads):
        return ()
    from concurrent.futures import CancelledError

    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    return OSError, CancelledError, KilledWorker, ClosedClientError, ImportError

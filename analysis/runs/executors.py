"""Who does the work: threads here, or the workers of a Dask cluster."""

import logging
import math
import pickle
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from lfsim.analysis.runs.gate import Gate
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument
from lfsim.simcore.native.cores import core_count
from lfsim.strategies.assets import hash_of

T = TypeVar("T")
_CONNECT_SECONDS = 4
_WORKER_WAIT_SECONDS = 60
_MOST_BEGUN_AT_ONCE = 32
# However wide the cluster, about 50 tasks end each second, until they last the longest that a kill may cost.
_TASKS_A_SECOND = 50
_SHORTEST_TASK_SECONDS, LONGEST_TASK_SECONDS = 2.0, 120.0
_log = logging.getLogger("lfsim")


class Executor(AbstractContextManager[Any]):
    cores = 1  # that are at work now
    task_seconds = 0.0  # how long a task should last, for the cost of handing it out to be small

    @abstractmethod
    def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> Future[T]: ...

    @abstractmethod
    def _room(self) -> int:
        """How many tasks may be in flight: enough that no worker waits while a result is stored."""

    def _explained(self) -> AbstractContextManager[None]:
        return nullcontext()

    def each(self, function: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> Iterator[tuple[int, T]]:
        """Call a function with each tuple of arguments, and give each job's number and result as it finishes.

        `jobs` is read only as workers fall free. For a cluster, the function, arguments and result must pickle.
        """
        waiting = enumerate(jobs)
        in_flight = dict[Future[T], int]()
        done = SimpleQueue[Future[T]]()
        while True:
            with self._explained():
                # A few at a time, so that the first results can size the jobs that follow.
                begun = list(islice(waiting, min(max(self._room() - len(in_flight), 0), _MOST_BEGUN_AT_ONCE)))
                for number, arguments in begun:
                    future = self._submit(function, arguments)
                    in_flight[future] = number
                    future.add_done_callback(done.put)
            if not in_flight:
                return
            try:
                # With a timeout, Ctrl-C is answered on every platform.
                future = done.get(block=len(begun) < _MOST_BEGUN_AT_ONCE, timeout=0.2)
            except Empty:
                continue
            with self._explained():
                result = future.result()
            yield in_flight.pop(future), result

    def map(self, function: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> list[T]:
        """As `each`, but all the results at once, in the order of the jobs."""
        return [result for _, result in sorted(self.each(function, jobs), key=lambda done: done[0])]


class Threads(Executor):
    def __init__(self, workers: int) -> None:
        # Spare threads wait at the gate, so the next chunk plays while the last is tallied and encoded.
        self._pool = ThreadPoolExecutor(2 * workers)
        self._gate = Gate(workers)
        self.cores = workers

    def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> Future[T]:
        return self._pool.submit(self._gate.call, function, arguments)

    def _room(self) -> int:
        return 2 * self.cores + 1

    def __exit__(self, *details: object) -> None:
        self._gate.shut()
        self._pool.shutdown(wait=False, cancel_futures=True)


@cache
def _library_build() -> str:
    """A worker may be sent any function, such as a training, so all of the library's source must agree."""
    root = Path(__file__).parents[2]
    files = (file for package in ("simcore", "strategies", "analysis") for file in (root / package).rglob("*.py"))
    texts = sorted(file.read_text(encoding="utf-8") for file in files)
    return f"{VERSION}+{hash_of(''.join(texts).encode())[:16]}"


def _call_on_worker(function: Callable[..., T], arguments: tuple[Any, ...], expected_build: str) -> T:
    from distributed import get_worker

    worker = get_worker()
    # A worker may have joined since the others were checked.
    _check_build(f"{worker.name}", _library_build(), expected_build)
    state = worker.state.tasks[worker.get_current_task()]
    return Gate(1, is_cancelled=lambda: state.state == "cancelled").call(function, arguments)


class _Call:
    """Unpickling this makes the call. A scheduler then sees only bytes, and needs no lfsim of its own."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._call = function, arguments, _library_build()

    def __reduce__(self) -> tuple[Any, ...]:
        return _call_on_worker, self._call


def _check_build(worker: str, found: object, expected: str) -> None:
    if found != expected:
        has = f"runs lfsim {found}" if isinstance(found, str) else f"cannot run lfsim ({found})"
        raise InputError(f"Worker {worker} {has}, but this is lfsim {expected}. Install the same version on it.")


class Cluster(Executor):
    def __init__(self, address: str) -> None:
        try:
            from cloudpickle import dumps
            from distributed import Client
        except ImportError:
            raise InputError(
                Argument("scheduler"), ' needs Dask. Install the extra: pip install ".[cluster]"'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._pickled = dumps
        self._counted_at = -math.inf
        self._had_workers_at = time.monotonic()
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the "
                "address it prints, such as tcp://127.0.0.1:8786."
            ) from None
        try:
            workers = self._client.scheduler_info(n_workers=-1)["workers"]
            for worker, found in self._client.run(_library_build, on_error="return").items():
                _check_build(f"{workers.get(worker, {}).get('name', '')} ({worker})", found, _library_build())
        except BaseException:
            self.__exit__()
            raise
        if not workers:
            _log.warning("The scheduler has no workers yet. Start some with `dask worker %s`.", address)
        self._executor = self._client.get_executor(pure=False)
        self._room()

    def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> Future[T]:
        return self._executor.submit(pickle.loads, self._pickled(_Call(function, arguments)))

    def _room(self) -> int:
        now = time.monotonic()
        if now > self._counted_at + 2:
            threads = sum(self._client.nthreads().values()) if self._client.status == "running" else 0
            self._counted_at = now
            self.cores = max(threads, 1)
            self.task_seconds = min(max(self.cores / _TASKS_A_SECOND, _SHORTEST_TASK_SECONDS), LONGEST_TASK_SECONDS)
            if threads:
                self._had_workers_at = now
            elif now > self._had_workers_at + _WORKER_WAIT_SECONDS:
                raise ConnectionError(f"it has had no workers for {_WORKER_WAIT_SECONDS} seconds")
        return 3 * self.cores

    def scheduler_seconds(self) -> float:
        """The processor time that the scheduler has used."""
        return self._client.run_on_scheduler(lambda: time.process_time())

    def __exit__(self, *details: object) -> None:
        with suppress(OSError):
            self._client.close(timeout=1)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except (OSError, CancelledError, KilledWorker, ClosedClientError, ImportError) as error:
            told = f"The cluster failed ({type(error).__name__}: {error}). Finished parts are kept"
            raise InputError(f"{told}: mend the cluster and go on with ", Argument("resume", True), ".") from None


def executor_for(workers: int | None = None, scheduler: str | None = None) -> Executor:
    return Cluster(scheduler) if scheduler else Threads(workers or core_count())

"""Long work: each piece runs on a thread of its own, tells how far it has come, and can be cancelled."""

import secrets
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError
from typing import Any

from lfsim.scripts.web.errors import Conflict, NotFound

RUNNING, DONE, FAILED, CANCELLED = "running", "done", "failed", "cancelled"
_MOST_RUNNING = 8
_MOST_KEPT = 100


class Job:
    def __init__(self, name: str, doing: str) -> None:
        self.name = name
        self.doing = doing
        self.fraction: float | None = None
        self.state = RUNNING
        self.error: str | None = None
        self.result: dict[str, Any] | None = None
        self.is_cancelled = threading.Event()

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled.is_set():
            raise CancelledError

    def to_json(self) -> dict[str, Any]:
        # Work that is compiling cannot stop at once, and nobody need wait for it.
        state = CANCELLED if self.state == RUNNING and self.is_cancelled.is_set() else self.state
        told = {key: getattr(self, key) for key in ("doing", "fraction", "error", "result")}
        return {"id": self.name, "state": state, **told}


Work = Callable[[Job], dict[str, Any]]


class Jobs:
    def __init__(self, explain: Callable[[Exception], str]) -> None:
        self._explain = explain
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def _run(self, job: Job, work: Work) -> None:
        try:
            job.result = work(job)
            job.fraction = 1.0
            job.state = DONE
        except CancelledError:
            job.state = CANCELLED
        except Exception as error:
            job.error = self._explain(error)
            job.state = FAILED

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def check_room(self) -> None:
        if sum(job.to_json()["state"] == RUNNING for job in self.all()) >= _MOST_RUNNING:
            raise Conflict(f"lfsim is already busy with {_MOST_RUNNING} tasks. Wait for one, or cancel one.")

    def start(self, work: Work, doing: str, key: Hashable = None, name: str | None = None) -> Job:
        """Work with the same `key` is done once, unless it failed or was cancelled."""
        with self._lock:
            if (same := self._jobs.get(key)) and same.to_json()["state"] in (RUNNING, DONE):
                return same
            self.check_room()
            for ended in [known for known, job in self._jobs.items() if job.state != RUNNING][:-_MOST_KEPT]:
                del self._jobs[ended]
            job = Job(name or secrets.token_hex(8), doing)
            self._jobs[key or job.name] = job
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def named(self, name: str) -> Job:
        if job := next((job for job in self.all() if job.name == name), None):
            return job
        raise NotFound("That task is no longer known, perhaps because lfsim was restarted. Start it again.")

    def cancel_all(self) -> None:
        for job in self.all():
            job.is_cancelled.set()

"""A semaphore for tasks that can also cancel them: it lets so many work at once, and stops them all when shut."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from lfsim.simcore.chunks import Chunk, Played

T = TypeVar("T")


class _Thread(threading.local):
    gate: "Gate | None" = None
    has_place = False


_thread = _Thread()


class Gate:
    def __init__(self, places: int, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        self.is_cancelled = is_cancelled  # by a cluster's client, which cannot reach in to shut it
        self.places = threading.Semaphore(places)
        self.playing = set[Chunk]()
        self.is_shut = False

    def call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        self.places.acquire()
        _thread.gate = self
        _thread.has_place = True
        try:
            stop_if_asked()
            return function(*arguments)
        finally:
            give_way()
            _thread.gate = None

    def shut(self) -> None:
        self.is_shut = True
        for chunk in list(self.playing):
            chunk.stop()


def stop_if_asked() -> None:
    """A long task calls this now and then, so that it does not outlive an interrupt."""
    if _thread.gate and (_thread.gate.is_shut or _thread.gate.is_cancelled()):
        raise CancelledError


def give_way() -> None:
    """Let the next task start, since the rest of this one is light work."""
    if _thread.gate and _thread.has_place:
        _thread.has_place = False
        _thread.gate.places.release()


def play(chunk: Chunk) -> Played:
    """Play a chunk so that an interrupt stops it at the next decision."""
    playing = _thread.gate.playing if _thread.gate else set()
    playing.add(chunk)
    try:
        stop_if_asked()
        if (played := chunk.play()) is None:
            raise CancelledError
        return played
    finally:
        playing.remove(chunk)

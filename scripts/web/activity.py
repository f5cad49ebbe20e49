"""What is being compiled just now, so that the page can say what it is waiting for."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_log = logging.getLogger("lfsim")


class Activity(logging.Filter):
    """The library only says when it begins to compile. That stands until the work that needed it has ended."""

    def __init__(self) -> None:
        super().__init__()
        self._by_thread: dict[int, str | None] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.thread in self._by_thread and str(record.msg).startswith("Compiling"):
            self._by_thread[record.thread] = record.getMessage()
        return True

    @contextmanager
    def listening(self) -> Iterator[None]:
        _log.addFilter(self)
        try:
            yield
        finally:
            _log.removeFilter(self)

    @contextmanager
    def working(self, doing: str | None = None) -> Iterator[None]:
        self._by_thread[threading.get_ident()] = doing
        try:
            yield
        finally:
            del self._by_thread[threading.get_ident()]

    @property
    def told(self) -> str | None:
        return next(filter(None, list(self._by_thread.values())), None)

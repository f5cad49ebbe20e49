"""Compiling in a second process. It only saves time, so its caller does without it if it fails or is late."""

import os
import pkgutil
import subprocess
import sys
import threading
import time
from contextlib import suppress

_TIME_LIMIT_SECONDS = 90


class BackgroundCompile:
    """Calls `function`, named as `module:name`, in another Python. It ends with this process, however that ends."""

    def __init__(self, function: str, *arguments: str, **environment: str) -> None:
        self._deadline = time.monotonic() + _TIME_LIMIT_SECONDS
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, function, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **environment},
        )

    def finish(self) -> None:
        """Wait until it ends or its time is up."""
        try:
            # Windows hears no Ctrl-C during one long wait.
            while self._process.poll() is None and time.monotonic() < self._deadline:
                time.sleep(0.02)
        finally:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._process.kill()
                self._process.communicate(timeout=1)


def _exit_when_closed(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    # On Windows, loading NumPy waits for any read of standard input (numpy issue 24290), so the pipe moves elsewhere.
    from_caller = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_exit_when_closed, args=(from_caller,), daemon=True).start()
    pkgutil.resolve_name(sys.argv[1])(*sys.argv[2:])
    os._exit(0)

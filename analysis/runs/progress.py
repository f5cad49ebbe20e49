"""A progress bar, for a terminal or a notebook."""

import sys
import warnings
from typing import Any


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


class ProgressBar:
    """It appears with the first games, after any compiling, and only where someone is watching."""

    def __init__(self, total: int = 0, is_wanted: bool = True) -> None:
        self._total = total
        self._planned = 0
        self._is_wanted = is_wanted and (in_notebook() or bool(sys.stderr and sys.stderr.isatty()))
        self._bar: Any = None

    def update(self, planned: int, played: int) -> None:
        """Take note of games that are newly planned, and newly played."""
        self._planned += planned
        if not (self._is_wanted and played):
            return
        total = max(self._total, self._planned)
        if self._bar is None:
            # Without ipywidgets a notebook gets the bar as text, which needs no warning.
            with warnings.catch_warnings(action="ignore"):
                from tqdm.auto import tqdm

            self._bar = tqdm(total=total, unit=" games", unit_scale=True, leave=False)
        self._bar.total = total
        self._bar.update(played)

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *details: object) -> None:
        if self._bar is not None:
            self._bar.close()

"""A strategy and balance simulator for the board game Living Forest. See docs/python-api.md.

The public names are those in `__all__`, here and in `lfsim.strategy`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lfsim.simcore import VERSION as __version__
from lfsim.simcore.errors import InputError, StrategyError

if TYPE_CHECKING:
    from lfsim.analysis.experiments.advise import advise
    from lfsim.analysis.experiments.balance import balance
    from lfsim.analysis.experiments.cards import cards
    from lfsim.analysis.experiments.compare import compare
    from lfsim.analysis.experiments.replay import replay
    from lfsim.analysis.experiments.report import report
    from lfsim.analysis.experiments.review import review
    from lfsim.analysis.experiments.run import run
    from lfsim.analysis.experiments.show import show
    from lfsim.analysis.experiments.sweep import sweep
    from lfsim.analysis.experiments.tournament import tournament
    from lfsim.analysis.experiments.train import train
    from lfsim.analysis.experiments.tune import tune
    from lfsim.analysis.results import Results, load
    from lfsim.analysis.stats.estimate import Estimate

__all__ = [
    "Estimate",
    "InputError",
    "Results",
    "StrategyError",
    "__version__",
    "advise",
    "balance",
    "cards",
    "compare",
    "load",
    "replay",
    "report",
    "review",
    "run",
    "show",
    "sweep",
    "tournament",
    "train",
    "tune",
]
# Any other name is in the file of its name under analysis/experiments.
_HOMES = {"Estimate": "stats.estimate", "Results": "results", "load": "results"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lfsim --help` does not wait for numba and pandas.
    if name not in __all__:
        raise AttributeError(f"module 'lfsim' has no attribute '{name}'")
    return getattr(import_module(f"lfsim.analysis.{_HOMES.get(name, f'experiments.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__

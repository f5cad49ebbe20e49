"""A strategy and balance simulator for the board game Living Forest. See docs/python-api.md.

The public names are those in `__all__`, here and in `lfsim.strategy`.
"""

from typing import TYPE_CHECKING, Any

from lfsim.simcore import VERSION as __version__
from lfsim.simcore.errors import InputError, StrategyError

if TYPE_CHECKING:
    from lfsim.analysis.results import Results, load, run
    from lfsim.analysis.stats.estimate import Estimate

__all__ = ["Estimate", "InputError", "Results", "StrategyError", "__version__", "load", "run"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lfsim --help` does not wait for numba and pandas.
    if name not in __all__:
        raise AttributeError(f"module 'lfsim' has no attribute '{name}'")
    from lfsim.analysis import results
    from lfsim.analysis.stats import estimate

    return getattr(estimate if name == "Estimate" else results, name)

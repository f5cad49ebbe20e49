"""A strategy and balance simulator for the board game Living Forest. See docs/python-api.md.

The public names are those in `__all__`, here and in `lfsim.strategy`.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

# In a clone without symbolic links, which is git's default on Windows, the four packages lie only beside this folder.
if not Path(__file__).with_name("simcore").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

from lfsim.analysis.commands import EXPERIMENTS, defined
from lfsim.simcore import VERSION as __version__
from lfsim.simcore.errors import InputError, StrategyError

if TYPE_CHECKING:
    from lfsim.analysis.coaching.advise import advise
    from lfsim.analysis.coaching.replay import replay
    from lfsim.analysis.coaching.review import review
    from lfsim.analysis.coaching.show import show
    from lfsim.analysis.designing.audit.experiment import Audit
    from lfsim.analysis.designing.balance.experiment import Balance
    from lfsim.analysis.designing.cards.experiment import CardValues
    from lfsim.analysis.designing.sweep.experiment import Sweep
    from lfsim.analysis.measuring.compare.experiment import Comparison
    from lfsim.analysis.measuring.run import SingleRun
    from lfsim.analysis.measuring.tournament.experiment import Tournament
    from lfsim.analysis.results import Results, load, report
    from lfsim.analysis.runner import function_of
    from lfsim.analysis.stats.estimate import Estimate
    from lfsim.analysis.training.train.experiment import Train
    from lfsim.analysis.training.tune.experiment import Tune

    run = function_of(SingleRun)
    compare = function_of(Comparison)
    tournament = function_of(Tournament)
    audit = function_of(Audit)
    sweep = function_of(Sweep)
    balance = function_of(Balance)
    cards = function_of(CardValues)
    train = function_of(Train)
    tune = function_of(Tune)

__all__ = [
    "Estimate",
    "InputError",
    "Results",
    "StrategyError",
    "__version__",
    "advise",
    "audit",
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


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lfsim --help` does not wait for numba and pandas.
    if name not in __all__:
        raise AttributeError(f"module 'lfsim' has no attribute '{name}'")
    found = defined(name)
    if name in EXPERIMENTS:
        from lfsim.analysis.runner import function_of

        found = function_of(found)
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return __all__

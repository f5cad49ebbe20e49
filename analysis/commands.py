"""Where each command of the library is defined. They are named and not imported, so that only the one in use loads."""

from pkgutil import resolve_name
from typing import Any

EXPERIMENTS = {
    "run": "measuring.run:SingleRun",
    "compare": "measuring.compare.experiment:Comparison",
    "tournament": "measuring.tournament.experiment:Tournament",
    "audit": "designing.audit.experiment:Audit",
    "sweep": "designing.sweep.experiment:Sweep",
    "balance": "designing.balance.experiment:Balance",
    "cards": "designing.cards.experiment:CardValues",
    "train": "training.train.experiment:Train",
    "tune": "training.tune.experiment:Tune",
}
FUNCTIONS = EXPERIMENTS | {
    "report": "results:report",
    "advise": "coaching.advise:advise",
    "review": "coaching.review:review",
    "show": "coaching.show:show",
    "replay": "coaching.replay:replay",
}
_PUBLIC = FUNCTIONS | {"load": "results:load", "Results": "results:Results", "Estimate": "stats.estimate:Estimate"}


def defined(name: str) -> Any:
    return resolve_name(f"lfsim.analysis.{_PUBLIC[name]}")


def arguments_of(command: str) -> Any:
    """The class of a command's arguments, which stands in a light module of the same folder."""
    folder = FUNCTIONS[command].rpartition(".")[0]
    return resolve_name(f"lfsim.analysis.{folder}.arguments:{command.title()}Arguments")

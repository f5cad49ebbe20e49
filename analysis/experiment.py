"""An experiment: a command that plans its games, plays them into a run folder and reports on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from lfsim.analysis.arguments import ExperimentArguments, File, Named, each_named, seed_of, warn_of_no_effect
from lfsim.analysis.commands import EXPERIMENTS, defined
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.manifest import MANIFEST, Manifest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Value
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED

# These say how and where games are played. They change no game, so a run does not keep them.
HOW_TO_PLAY = ("out", "resume", "workers", "scheduler", "no_jit", "no_report")
RULE_ARGUMENTS = ("rules", "settings", "animals", "trees", "encoding")


@dataclass(frozen=True)
class Plan:
    words: str  # what will be played, to follow "Playing"
    lineup: Sequence[Player]  # every strategy that is named
    setups: Sequence[Setup] = ()
    settings: dict[str, Any] = field(default_factory=dict)  # what shapes the games: `resume` refuses other values
    games: int = 0  # in all, where the setups do not tell


class Experiment(ExperimentArguments):
    """A command's experiment also derives from its arguments, which the manifest keeps for `resume`."""

    strategy_fields: ClassVar[tuple[str, ...]] = ("strategies",)
    usual_strategies: ClassVar[Sequence[str]] = NAMED
    seats_functions: ClassVar[bool] = False  # whether a Python function may be one of its strategies
    # Without a report of its own, its games are pooled with those of other runs, and reported as `run`'s are.
    report: ClassVar["staticmethod[[Run], Contents] | None"] = None
    # What sets several of its runs against the first, if they are not merely to stand side by side.
    compared: ClassVar["staticmethod[[Sequence[tuple[Run, str]]], Contents] | None"] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(seed=seed_of(self.seed), out=self.out or new_folder_name(self.command))

    @classmethod
    def folder_for(cls, out: File) -> Path:
        return Path(out)

    @property
    def folder(self) -> Path:
        return self.folder_for(self.out or "")

    def stored_settings(self) -> dict[str, Any] | None:
        """Those of the run that `resume` goes on with, if it has begun."""
        return Manifest.load(self.folder).settings if self.resume and (self.folder / MANIFEST).exists() else None

    @property
    def reads_text_files(self) -> bool:
        return bool(self.rules or self.animals or self.trees)

    def warn_of_idle_arguments(self) -> None:
        """Tell of each argument that the others leave with nothing to do."""
        if self.encoding and not self.reads_text_files:
            warn_of_no_effect("encoding", "without a file of rules or components")
        if self.workers and self.no_jit:
            warn_of_no_effect("workers", "with ", Argument("no_jit", True), ", which plays on one thread")
        elif self.workers and self.scheduler and self.command != "train":
            warn_of_no_effect("workers", "with ", Argument("scheduler"), ", since the cluster's own workers play")

    def named(self) -> Sequence[Named]:
        """Every strategy that takes part, as it was given."""
        return each_named(getattr(self, "strategies", ())) or self.usual_strategies

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        """Check the request. `lineup` is what `named` gave, loaded. Nothing is written until this returns."""
        raise NotImplementedError

    def play(self, session: Session, plan: Plan) -> dict[str, Any] | None:
        """Play, and conclude the session. What is returned is added to the summary of this call."""
        session.play(plan.setups)
        session.conclude()
        return None


def kind_of(command: str) -> type[Experiment]:
    """The experiment that a manifest names."""
    if command not in EXPERIMENTS:
        raise InputError("This lfsim has no command ", Value(command), ", which made the run. Upgrade lfsim.")
    return defined(command)

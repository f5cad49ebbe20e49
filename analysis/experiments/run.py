"""`run`: the games of one line-up."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from lfsim.analysis.experiments.arguments import Named, count, each_named, whole
from lfsim.analysis.experiments.conducting import function_of
from lfsim.analysis.experiments.experiment import Experiment, Plan
from lfsim.analysis.runs.decision_sample import MAX_SAMPLE, write_decision_sample
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED


@dataclass(frozen=True)
class SingleRun(Experiment):
    """Play games of two to four strategies, and store them. By default the three named strategies play."""

    command = "run"

    strategies: Sequence[Named] = ()
    _: KW_ONLY
    fixed_seats: bool = False
    decisions: bool = False
    sample: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None:
            self.settle(sample=whole("--sample", count("--sample", self.sample), 1, MAX_SAMPLE))

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or NAMED

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        rules.check_players(len(lineup))
        setup = Setup("", rules, tuple(lineup), fixed_seats=self.fixed_seats, count_decisions=self.decisions)
        words = f"{self.games:,} games of {', '.join(setup.labels)}"
        settings = {"fixed_seats": self.fixed_seats} | ({"decisions": True} if self.decisions else {})
        return Plan(words, lineup, [setup], settings)

    def play(self, session: Session, plan: Plan) -> None:
        super().play(session, plan)
        if self.sample:
            games, (setup,) = min(self.sample, self.games), session.manifest.setups
            write_decision_sample(session.folder, setup, session.seed, games, session.execution.jit)


run = function_of(SingleRun)

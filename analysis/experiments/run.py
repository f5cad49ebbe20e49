"""`run`: the games of one line-up."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from lfsim.analysis.experiments.arguments import Named, each_named
from lfsim.analysis.experiments.conducting import function_of
from lfsim.analysis.experiments.experiment import Experiment, Plan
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

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or NAMED

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        rules.check_players(len(lineup))
        setup = Setup("", rules, tuple(lineup), fixed_seats=self.fixed_seats)
        words = f"{self.games:,} games of {', '.join(setup.labels)}"
        return Plan(words, lineup, [setup], {"fixed_seats": self.fixed_seats})


run = function_of(SingleRun)

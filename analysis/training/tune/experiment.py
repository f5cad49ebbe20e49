"""`tune`: search a strategy's parameters, judge the result on fresh games, and write it as a strategy file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.arguments import Named, each_named, names
from lfsim.analysis.experiment import Plan
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.session import Session
from lfsim.analysis.training.improving import Improvement
from lfsim.analysis.training.tune.arguments import TuneArguments
from lfsim.analysis.training.tune.findings import tuning_report
from lfsim.analysis.training.tune.tuning import Tuning, fields_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Call
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED


class Tune(Improvement, TuneArguments):
    file_name = "tuned.toml"
    folder_suffix = ".tuning"
    strategy_fields = ("strategy", "against")
    report = staticmethod(tuning_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.strategy is None:
            example = Call("tune", ("tree-rush",), {"against": "adaptive"})
            raise InputError("Name the strategy to tune first, as in ", example, ".")
        self.settle(against=each_named(self.against))

    @property
    def _fresh_games(self) -> int:
        return self.fresh_games or max(self.games // 10, 1000)

    def _tuning(self, lineup: Sequence[Player], rules: Rules) -> Tuning:
        fields = fields_of(lineup[1:], self.players or (None if self.against else 3))
        rules.check_players(len(fields[0]) + 1)
        tuning = Tuning(lineup[0], fields, rules, self.batch or 1, each_named(names(Argument("only"), self.only)))
        return tuning if self.batch else tuning.with_batch_for(self.games)

    def named(self) -> Sequence[Named]:
        return [self.strategy, *(self.against or NAMED)]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        tuning = self._tuning(lineup, rules)
        # More games at `resume` must go on with the same search.
        self.settle(batch=tuning.batch)
        self.check_file_is_free()
        searched = tuning.games_used(self.games, "Raise ", Argument("games"), ", or lower ", Argument("batch"), ".")
        judged = 2 * self._fresh_games
        words = f"{searched:,} games to tune {len(tuning.declared)} of its parameters, then {judged:,} to judge it"
        settings = {"players": len(tuning.fields[0]) + 1, "fields": len(tuning.fields)}
        return Plan(words, lineup, (), settings | {"only": tuning.names, "batch": tuning.batch}, searched + judged)

    def play(self, session: Session, plan: Plan) -> dict[str, Any]:
        tuning = self._tuning(plan.lineup, session.manifest.rules)
        tuned = tuning.search(session, self.games)
        session.conclude({**tuning.judge(session, tuned, self._fresh_games), "parameters": dict(tuned.values)})
        tuned = replace(tuned, label=f"{tuned.label}-tuned")
        written = OutputLedger(self.folder)
        for path, data in tuned.strategy_files(self.file, f"Made by: {session.manifest.typed}").items():
            file = written.write(path, data)
        return {"file": str(file)}

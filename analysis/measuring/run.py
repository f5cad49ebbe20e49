"""`run`: the games of one line-up."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import Named, each_named, whole
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.measuring.arguments import RunArguments
from lfsim.analysis.runs.decision_sample import MAX_SAMPLE, write_decision_sample
from lfsim.analysis.runs.manifest import MANIFEST, Manifest, digest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.errors import InputError, visible
from lfsim.simcore.messages import Argument, Call, listed
from lfsim.simcore.narration.board_words import rock_text
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.spec import PositionSpec
from lfsim.simcore.records.game_files import last_position, read_game
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import ADVISER, NAMED

_log = logging.getLogger("lfsim")


class SingleRun(Experiment, RunArguments):
    seats_functions = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample is not None:
            self.settle(sample=whole(Argument("sample"), self.sample, 1, MAX_SAMPLE))

    @property
    def reads_text_files(self) -> bool:
        return super().reads_text_files or bool(self.from_)

    def rules_asked(self) -> Rules:
        rules = super().rules_asked()
        return read_game(Path(self.from_), rules, self.encoding).rules if self.from_ else rules

    def _start(self, rules: Rules) -> PositionSpec | None:
        if not self.from_:
            return None
        if self.resume and not Path(self.from_).exists() and (self.folder / MANIFEST).exists():
            return next((setup.start for setup in Manifest.load(self.folder).setups), None)
        record = read_game(Path(self.from_), rules, self.encoding)
        if record.handicap:
            cause = (f"{self.from_} is from a game with a gift, which ", Argument("from_"), " cannot play.")
            raise InputError(*cause, " Try ", Call("advise", (self.from_,)), ".")
        position = last_position(record)
        for assumption in position.assumed:
            _log.info("Assumed: %s", visible(assumption))
        rocks = (rock_text(position.game.seats[who].rock, position.rock_bonus(who)) for who in range(record.players))
        _log.info("The spirits stand on rocks %s.", listed(rocks))
        return spec_of(position)

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or ([ADVISER] if self.from_ else NAMED)

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        start = self._start(rules)
        seated = tuple(lineup * start.players if start and len(lineup) == 1 else lineup)
        if start and len(seated) != start.players:
            raise InputError(f"{self.from_} has {start.players} seats. Name a strategy for each, or one for all.")
        rules.check_players(len(seated))
        setup = Setup("", rules, seated, fixed_seats=self.fixed_seats, count_decisions=self.decisions, start=start)
        words = f"{self.games:,} games of {', '.join(setup.labels)}"
        settings: dict[str, Any] = {"fixed_seats": self.fixed_seats}
        if self.decisions:
            settings["decisions"] = True
        if start:
            words += f" from {self.from_}"
            settings["position"] = digest(start.to_json())[:8]
        return Plan(words, lineup, [setup], settings)

    def play(self, session: Session, plan: Plan) -> None:
        super().play(session, plan)
        if self.sample:
            (setup,) = session.manifest.setups
            write_decision_sample(
                session.folder, setup, session.seed, min(self.sample, self.games), session.execution.jit
            )

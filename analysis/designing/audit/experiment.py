"""`audit`: every skill level plays at every table size, and then the judge's habits are put on trial."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import Named, list_of, sizes_of
from lfsim.analysis.designing.audit.arguments import AuditArguments
from lfsim.analysis.designing.audit.choices import bonus_cells, usual_openings
from lfsim.analysis.designing.audit.comparison import audits_compared
from lfsim.analysis.designing.audit.findings import audit_report
from lfsim.analysis.designing.audit.games import AuditGames, trial_size
from lfsim.analysis.designing.audit.playtest_files import read_playtests
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.members import over_members
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.forbidding import AWAY_FROM
from lfsim.strategies.loading.player_spec import Player, with_unused_label
from lfsim.strategies.registry import LEVELS

QUICK_GAMES = 1200
_OPENINGS = 4  # the first action, card, tree and cell


def _on_trial(judged: Sample) -> Iterator[str]:
    """What one seat is forbidden, each in games of its own."""
    yield from (opening.ban for opening in usual_openings(judged) if opening.share.value)
    for cell in bonus_cells(judged.setup.rules.at(judged.setup.players)):
        yield from (cell, f"{AWAY_FROM} {cell}")


def _gain(sample: Sample) -> Estimate:
    """Of the first in the line-up, over its fair share of the finished games."""

    def rate(part: Sample) -> Estimate:
        return Estimate.rate(part.wins_of(part.setup.labels[0]), part.tally.games)

    return over_members(rate, sample.finished) - 1 / sample.setup.players


class Audit(Experiment, AuditArguments):
    strategy_fields = ("judge",)
    report = staticmethod(audit_report)
    compared = staticmethod(audits_compared)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(players=sizes_of(self.players))
        if self.quick and self.games == AuditArguments.games and not self.resume:
            self.settle(games=QUICK_GAMES)

    @property
    def reads_text_files(self) -> bool:
        return super().reads_text_files or bool(self.playtests)

    def named(self) -> Sequence[Named]:
        return [*LEVELS, self.judge or "panel"]

    def _playtests(self, rules: Rules) -> list[dict[str, Any]]:
        """A resumed run reads them again, so that a longer sheet needs no new games. Without them it has its copy."""
        files = list(map(Path, list_of(self.playtests)))
        if self.stored_settings() is not None and not all(map(Path.exists, files)):
            stored = Manifest.load(self.folder)
            if "playtests" in stored.result and stored.options["playtests"] == list(map(str, files)):
                return list(stored.result["playtests"])
        return list(map(asdict, read_playtests(files, rules, self.encoding)))

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        sizes = sizes_of(self.players)
        for size in sizes:
            rules.check_players(size)
        if len(set(lineup)) < len(lineup):
            raise InputError(f"{lineup[-1].label} plays in every audit. Name a stronger judge, or leave it out.")
        if missing := sorted({game["players"] for game in self._playtests(rules)} - set(sizes)):
            fix = Argument("players", ",".join(map(str, sorted({*sizes, *missing}))))
            raise InputError(
                f"The playtests include games of {missing[0]} players, which no bots would play. Give ", fix, "."
            )
        setups = [
            Setup(
                player.label, rules, (player,) * size, f"audit/{size}/{at}", count_usage=is_judge, is_audited=is_judge
            )
            for size in sizes
            for at, player in enumerate(lineup)
            for is_judge in [player is lineup[-1]]
        ]
        setups += [
            Setup(
                f"{higher.label} against {lower.label}", rules, (higher, *[lower] * (sizes[0] - 1)), f"audit/skill/{at}"
            )
            for at, (lower, higher) in enumerate(pairwise(lineup))
        ]
        trials = _OPENINGS + 2 * len(bonus_cells(rules.at(trial_size(sizes))))
        total = self.games * (len(setups) + trials)
        return Plan(f"up to {total:,} games for the audit", lineup, setups, {"players": sizes}, total)

    def play(self, session: Session, plan: Plan) -> None:
        playtests = self._playtests(session.manifest.rules)
        tallies = session.play(plan.setups)
        games = AuditGames(list(map(Sample, session.manifest.setups, tallies)), plan.settings["players"])
        judged = games.judged(trial_size(games.sizes))
        judge, *rivals = judged.setup.lineup
        trials = []
        for at, ban in enumerate(_on_trial(judged)):
            held = with_unused_label(judge.with_ban(ban), rivals)
            setup = Setup(ban, judged.setup.rules, (held, *rivals), f"audit/never {ban}")
            (tally,) = session.trial(f"trial-{at}", [setup], self.games)
            trials.append({"never": ban, **_gain(Sample(setup, tally)).columns("gain")})
        session.conclude({"trials": trials} | ({"playtests": playtests} if playtests else {}))

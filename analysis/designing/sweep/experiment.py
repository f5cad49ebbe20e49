"""`sweep`: adapt the players to each setting if asked, play the grid, and confirm the most even setting."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.arguments import Named, as_texts, each_named, sizes_of, warn_of_no_effect
from lfsim.analysis.designing.changes import mean_unevenness, unevenness_change
from lfsim.analysis.designing.sweep.adapting import retrainings_for, retuned, tunings_at, with_retrained_players
from lfsim.analysis.designing.sweep.arguments import SweepArguments
from lfsim.analysis.designing.sweep.findings import sweep_report
from lfsim.analysis.designing.sweep.grids import grid_of, line_ups_of, parse_axes
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.reports.phrases import each_of_these
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group, Sample, groups_by_setting
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Value, suggestion
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED

_EVEN = ("conditions", "strategies", "seats")
_USUAL_SIZE = 3


def _grouped(setups: Sequence[Setup], tallies: Sequence[Tally], line_ups: int) -> list[list[Group]]:
    return [list(sizes.values()) for sizes in groups_by_setting(list(map(Sample, setups, tallies)), line_ups)]


class Sweep(Experiment, SweepArguments):
    report = staticmethod(sweep_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(players=None if self.players is None else sizes_of(self.players))
        if not isinstance(self.even, str) or self.even not in _EVEN:
            raise InputError(Argument("even"), " is ", Value(self.even), ". ", suggestion(str(self.even), _EVEN))

    def warn_of_idle_arguments(self) -> None:
        super().warn_of_idle_arguments()
        if not self.retune:
            self.warn_if_given(["tune_games"], "without ", Argument("retune", True))
        if not self.retrain:
            self.warn_if_given(["train_games", "trainings"], "without ", Argument("retrain", True))

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or (["expert"] if self.retrain else NAMED)

    def _is_paired(self) -> bool:
        """A stored sweep without `line_ups` gave each setting seeds of its own, and goes on as it began."""
        return (stored := self.stored_settings()) is None or "line_ups" in stored

    def _preparation(self, setups: Sequence[Setup], varied: Iterable[str]) -> dict[str, int]:
        """The games that come before any that count, by what they are for."""
        games = {}
        if self.retrain:
            if not (jobs := retrainings_for(setups, self.train_games, self.trainings)):
                fix = ("Seat expert or a .npz file, or use ", Argument("retune", True), ".")
                raise InputError(Argument("retrain", True), " needs a learned player. ", *fix)
            games["train"] = self.train_games * sum(job.count for job in jobs.values())
        if self.retune:
            tunings = [tuning for setup in setups for tuning in tunings_at(setup, 0, varied)]
            if not tunings:
                warn_of_no_effect("retune", "here, since no seated strategy is quick and has a parameter to tune")
            fix = ("Raise ", Argument("tune_games"), ".")
            games["tune"] = sum(tuning.games_used(self.tune_games, *fix) for tuning in tunings)
        return games

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        sizes = self.players or (_USUAL_SIZE if len(lineup) == 1 else None)
        line_ups = line_ups_of(lineup, sizes_of(sizes)) if sizes else [tuple(lineup)]
        if self.even == "strategies" and len(set(lineup)) == 1 and not self.resume:
            raise InputError(Argument("even", "strategies"), " needs two different strategies. Name another.")
        axes = parse_axes(as_texts(self.vary), sorted(set(map(len, line_ups))))
        is_paired = self._is_paired()
        grid = grid_of(rules, line_ups, axes, is_paired)
        first = self._preparation(grid.setups, axes)
        total = self.games * (len(grid.setups) + 2 * len(line_ups)) + sum(first.values())
        each = f" for each of {len(line_ups)} line-ups" if len(line_ups) > 1 else ""
        cells = each_of_these(len(grid.cells), "setting")
        words = f"up to {total:,} games: {self.games:,}{each} at {cells}, the baseline and a check"
        words += "".join(f", after {number:,} to {what}" for what, number in first.items())
        settings: dict[str, Any] = {"vary": axes, "cells": grid.cells, "even": self.even}
        settings |= {"tune_games": self.tune_games if self.retune else 0}
        if is_paired or sizes:
            settings |= {"players": self.players, "line_ups": len(line_ups), "unplayable": grid.unplayable}
        if self.retrain:
            settings |= {"train_games": self.train_games}
        if self.retrain and self.trainings > 1:
            settings |= {"trainings": self.trainings}
        return Plan(words, lineup, grid.setups, settings, total)

    def play(self, session: Session, plan: Plan) -> None:
        setups = plan.setups
        line_ups = plan.settings.get("line_ups", 1)
        if self.retrain:
            setups = with_retrained_players(session, setups, self.train_games, self.trainings)
        if self.retune:
            varied = plan.settings["vary"]
            setups = [retuned(session, setup, at, varied, self.tune_games) for at, setup in enumerate(setups)]
        played = _grouped(setups, session.play(setups), line_ups)
        found = [self._score(groups, played[0]) for groups in played]
        # A setting must beat the baseline to be picked, which wins a tie.
        baseline: Any = next((cell for cell in plan.settings["cells"] if cell[1] == 0), ({}, 0))
        setting, best = min([baseline, *plan.settings["cells"]], key=lambda cell: found[cell[1]])
        # The best of many settings looks better than it is, so it is measured again on games of its own.
        again = [
            replace(setup, series=f"fresh/{setup.series}")
            for at in dict.fromkeys((best, 0))
            for setup in setups[at * line_ups : (at + 1) * line_ups]
        ]
        fresh = _grouped(again, session.trial("fresh", again, self.games), line_ups)
        session.conclude({"most_even": {"set": setting, "table": best, **self._judged(fresh[0], fresh[-1])}})

    def _score(self, groups: list[Group], baselines: list[Group]) -> float:
        """The few games that a setting lets finish may be even, but that is no even game."""
        if any(group.stalls(usual) or not group.finished.games for group, usual in zip(groups, baselines, strict=True)):
            return math.inf
        return mean_unevenness(self.even, groups).value

    def _judged(self, best: list[Group], baseline: list[Group]) -> dict[str, Any]:
        pairs = zip(best, baseline, strict=True)
        change = Estimate.mean([unevenness_change(self.even, new.finished, old.finished) for new, old in pairs])
        return {
            "in": self.even,
            "fresh": mean_unevenness(self.even, best).columns("unevenness"),
            "fresh_baseline": mean_unevenness(self.even, baseline).columns("unevenness"),
            "change": change.columns("difference"),
            "confirmed": change.high < 0,
            "among_finished": True,
        }

"""`compare`: is A better than B? Play until the sequential test can say."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lfsim.analysis.arguments import Named, each_named, is_number
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.measuring.compare.arguments import CompareArguments
from lfsim.analysis.measuring.compare.findings import comparison_report
from lfsim.analysis.measuring.compare.sequential import UNDECIDED, SequentialTest
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.runs.manifest import damaged
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tasks import chunk_size
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.members import jackknife_margin, over_members
from lfsim.analysis.stats.samples import Group, Sample, samples_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Call, Value
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player, with_unused_label

# Looks come after whole turns of the seating orders, of which there are at most 24.
_STEP = 24
_FIRST_LOOK = 96
_GROWTH = 1.3
# If none of this many games was finished, more would not help.
_PATIENCE = 1000
_TYPICAL_GAMES = 50_000
_EXAMPLE = Call("compare", ("tree-rush", "adaptive"))
_RANGES = {"smallest": (1e-6, 1.0), "alpha": (1e-9, 0.5), "beta": (1e-9, 0.5)}


def comparison_setups(rules: Rules, first: Player, second: Player, field: Sequence[Player]) -> list[Setup]:
    """One setup where the two meet; or, with a field, one each against it."""
    rules.check_players(len(field) + 1 if field else 2)
    first = with_unused_label(first, field)
    second = with_unused_label(second, [first, *field])
    if not field:
        return [Setup("heads-up", rules, (first, second), "compare")]
    return [
        Setup(player.label, rules, (player, *field), f"compare/{side}")
        for side, player in (("a", first), ("b", second))
    ]


def looks(limit: int) -> Iterator[int]:
    """The numbers of games after which the test looks. They do not depend on workers or chunks."""
    games = _FIRST_LOOK
    while games < limit:
        yield games
        games = int(games * _GROWTH) // _STEP * _STEP
    yield limit


def _difference(samples: Sequence[Sample], labels: Sequence[str], test: SequentialTest) -> Estimate:
    """The first sample's first label less the last sample's last."""
    first, last = samples[0], samples[-1]
    if not (games := min(first.tally.games, last.tally.games)):
        return Estimate(0.0, -1.0, 1.0, 0)
    mean = first.wins_of(labels[0]) / first.tally.games - last.wins_of(labels[-1]) / last.tally.games
    radius = test.radius(games, test.alpha)
    return Estimate(mean, max(mean - radius, -1.0), min(mean + radius, 1.0), games)


def _rate(label: str, sample: Sample) -> Estimate:
    return Estimate.rate(sample.wins_of(label), sample.tally.games)


def _conclusion(samples: Sequence[Sample], settings: Mapping[str, float]) -> dict[str, Any]:
    # Heads-up, a game's difference lies between -1 and 1. Against a field it is that of two shares.
    test = SequentialTest(settings["alpha"], settings["beta"], settings["smallest"], 1 / len(samples))
    first, last = samples[0], samples[-1]
    labels = first.setup.labels[0], last.setup.labels[1 if last is first else 0]
    again = [_difference(rest.samples, labels, test).value for rest in Group("", samples).finished.without_each_member]
    test = replace(test, training_margin=float(jackknife_margin(again, z_for(min(test.alpha, test.beta)))))
    overall = _difference(samples, labels, test)
    judged = _difference([sample.finished for sample in samples], labels, test)
    found: dict[str, Any] = {"verdict": test.verdict(judged.value, judged.games) if judged.games else UNDECIDED}
    found |= {"difference": overall.value, "low": overall.low, "high": overall.high}
    for side, sample, label in zip("ab", (first, last), labels, strict=True):
        rate = over_members(partial(_rate, label), sample)
        found[side] = {"strategy": label, **rate.columns("win_rate"), "finished": sample.finished.tally.games}
        if sample.members:
            found[side] |= over_members(partial(_rate, label), sample.finished).beside("among_finished")
            found["training_margin"] = test.training_margin
    return found | judged.beside("finished_difference")


def _agree(stored: Any, found: Any) -> bool:
    if isinstance(found, dict):
        return all(_agree(stored.get(key), value) for key, value in found.items() if not key.startswith("finished"))
    return math.isclose(stored, found, abs_tol=1e-9) if isinstance(stored, float) else stored == found


def _report(run: Run) -> Contents:
    if not run.is_complete:
        return comparison_report(run)
    manifest = run.manifest
    samples = samples_of(run)
    found = _conclusion(samples, manifest.settings)
    # Earlier releases let unfinished games count towards the verdict that they stored.
    stored = manifest.result | ({"verdict": found["verdict"]} if any(sample.unfinished for sample in samples) else {})
    if not manifest.is_sealed and not _agree(stored, found):
        raise damaged(run.folder, "its conclusion is not that of the games beside it")
    return comparison_report(replace(run, manifest=replace(manifest, result=found)))


class Comparison(Experiment, CompareArguments):
    strategy_fields = ("first", "second", "field")
    seats_functions = True
    report = staticmethod(_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.first is None or self.second is None:
            raise InputError("Name the two strategies to compare first, as in ", _EXAMPLE, ".")
        for name, (low, high) in _RANGES.items():
            if not (is_number(value := getattr(self, name)) and low <= value <= high):
                span = f"from {low:g} to {high:g}"
                raise InputError(Argument(name), f" must be a number above 0, {span}, not ", Value(value), ".")
            self.settle(**{name: float(value)})

    def named(self) -> Sequence[Named]:
        return [self.first, self.second, *each_named(self.field)]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        setups = comparison_setups(rules, lineup[0], lineup[1], lineup[2:])
        settings = {name: getattr(self, name) for name in _RANGES}
        return Plan(f"at most {self.games * len(setups):,} games", lineup, setups, settings)

    def play(self, session: Session, plan: Plan) -> None:
        effort = max(setup.settled().effort for setup in plan.setups)
        session.manifest.chunk_games = session.manifest.chunk_games or chunk_size(_TYPICAL_GAMES, effort)
        for games in (games for games in looks(self.games) if games >= session.games_begun):
            samples = map(Sample, plan.setups, session.play(plan.setups, games))
            found = _conclusion(list(samples), plan.settings)
            is_hopeless = games >= _PATIENCE and not min(found[side]["finished"] for side in ("a", "b"))
            if found["verdict"] != UNDECIDED or is_hopeless:
                break
        session.conclude(found)

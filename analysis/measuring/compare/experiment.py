"""`compare`: is A better than B? Play until the sequential test can say."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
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
from lfsim.analysis.stats.samples import Sample, samples_of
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


def _conclusion(samples: Sequence[Sample], settings: Mapping[str, float]) -> dict[str, Any]:
    # Heads-up, a game's difference lies between -1 and 1. Against a field it is that of two shares.
    test = SequentialTest(settings["alpha"], settings["beta"], settings["smallest"], 1 / len(samples))
    first, last = samples[0], samples[-1]
    finished = min(sample.finished.tally.games for sample in samples)
    sides = {"a": (first, first.setup.labels[0]), "b": (last, last.setup.labels[1 if last is first else 0])}
    wins = {side: sample.wins_of(label) for side, (sample, label) in sides.items()}
    mean = wins["a"] / max(first.finished.tally.games, 1) - wins["b"] / max(last.finished.tally.games, 1)
    radius = test.radius(finished, settings["alpha"]) if finished else math.inf
    rates = {
        side: {"strategy": label, **Estimate.rate(wins[side], sample.tally.games).columns("win_rate")}
        | {"finished": sample.finished.tally.games}
        for side, (sample, label) in sides.items()
    }
    bounds = {"low": max(mean - radius, -1.0), "high": min(mean + radius, 1.0)}
    return {"verdict": test.verdict(mean, finished) if finished else UNDECIDED, "difference": mean, **bounds, **rates}


def _agree(stored: Any, found: Any) -> bool:
    if isinstance(found, dict):
        return all(_agree(stored.get(key), value) for key, value in found.items() if key != "finished")
    return math.isclose(stored, found, abs_tol=1e-9) if isinstance(stored, float) else stored == found


def _report(run: Run) -> Contents:
    manifest = run.manifest
    samples = samples_of(run)
    if run.is_complete and any(sample.unfinished for sample in samples):
        # Earlier releases let unfinished games count towards the verdict that they stored.
        run = replace(run, manifest=replace(manifest, result=_conclusion(samples, manifest.settings)))
    elif (
        run.is_complete
        and not manifest.is_sealed
        and not _agree(manifest.result, _conclusion(samples, manifest.settings))
    ):
        raise damaged(run.folder, "its conclusion is not that of the games beside it")
    return comparison_report(run)


class Comparison(Experiment, CompareArguments):
    strategy_fields = ("first", "second", "field")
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

"""`sweep`: tune at each setting if asked, play the grid, and confirm the most even setting."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from lfsim.analysis.experiments.arguments import Named, Settings, as_texts, count, each_named
from lfsim.analysis.experiments.conducting import function_of
from lfsim.analysis.experiments.experiment import Experiment, Plan
from lfsim.analysis.experiments.grids import grid_of, parameter_in, parse_axes
from lfsim.analysis.experiments.tuning import Tuning
from lfsim.analysis.reports import sweeps
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.changes import unevenness
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.base import own_parameters
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.registry import NAMED

RETUNE_BATCH = 250
_EVEN = ("conditions", "strategies", "seats")


def tunings_at(setup: Setup, table: int, varied: Iterable[str]) -> list[Tuning]:
    """Each strategy against the rest of its table. What the sweep varies stays put, and so does `search`."""
    tunings = []
    for place, player in enumerate(setup.lineup):
        held = {fold_key(parameter_in(key, player) or "") for key in varied}
        names = [name for name in own_parameters(player.strategy()) if fold_key(name) not in held]
        is_slow = replace(setup, lineup=(player.settled(setup.players),)).effort > 1
        if names and not is_slow and setup.lineup.index(player) == place:
            field = setup.lineup[:place] + setup.lineup[place + 1 :]
            tunings.append(Tuning(player, [field], setup.rules, RETUNE_BATCH, names, f"retune/{table}/{place}"))
    return tunings


def _retuned(session: Session, setup: Setup, table: int, varied: Iterable[str], games: int) -> Setup:
    tuned: dict[Player, Player] = {one.player: one.search(session, games) for one in tunings_at(setup, table, varied)}
    return replace(setup, lineup=tuple(tuned.get(player, player) for player in setup.lineup))


@dataclass(frozen=True)
class Sweep(Experiment):
    """See how balance moves with the rules, components or parameters in `vary`, as {"goal_fire": range(10, 14)}."""

    command = "sweep"
    report = staticmethod(sweeps.sweep)

    strategies: Sequence[Named] = ()
    _: KW_ONLY
    vary: Settings = ()
    even: str = "conditions"
    retune: bool = False
    tune_games: int = 200_000
    games: int = 20_000

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(tune_games=count("--tune-games", self.tune_games))
        if self.even not in _EVEN:
            raise InputError(f"--even is {self.even!r}. Choose from: {', '.join(_EVEN)}.")

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or NAMED

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        axes, games = parse_axes(as_texts(self.vary)), self.games
        grid, tune_games = grid_of(rules, lineup, axes), self.tune_games * self.retune
        tunings = [one for setup in grid.setups for one in tunings_at(setup, 0, axes)] if self.retune else []
        tuning = sum(one.games_used(tune_games, "Raise --tune-games.") for one in tunings)
        total = games * (len(grid.setups) + 2) + tuning
        words = f"up to {total:,} games: {games:,} at each of {len(grid.cells)} settings, the baseline and a check"
        settings = {"vary": axes, "cells": grid.cells, "even": self.even, "tune_games": tune_games}
        return Plan(words + f", after {tuning:,} to tune" * self.retune, lineup, grid.setups, settings, total)

    def play(self, session: Session, plan: Plan) -> None:
        setups, varied = plan.setups, plan.settings["vary"]
        if self.retune:
            setups = [_retuned(session, setup, at, varied, self.tune_games) for at, setup in enumerate(setups)]

        def evenness(setup: Setup, tally: Tally) -> dict[str, float]:
            return unevenness(self.even, Group("", [Sample(setup, tally)]))

        found = [evenness(*pair)["unevenness"] for pair in zip(setups, session.play(setups), strict=True)]
        setting, best = min(plan.settings["cells"], key=lambda cell: found[cell[1]])
        # The best of many settings looks better than it is, so it is measured again on games of its own.
        again = [replace(setups[at], series=f"fresh/{setups[at].series}") for at in dict.fromkeys((best, 0))]
        fresh = [evenness(*pair) for pair in zip(again, session.trial("fresh", again, self.games), strict=True)]
        most_even = {"set": setting, "table": best, "in": self.even, "fresh": fresh[0], "fresh_baseline": fresh[-1]}
        session.conclude({"most_even": most_even | {"confirmed": fresh[0]["high"] < fresh[-1]["low"]}})


sweep = function_of(Sweep)

"""Searching a strategy's parameters with CMA-ES, and judging the result on fresh games."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Value, suggestion
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.base import Parameter, own_parameters, parameters_of
from lfsim.strategies.loading.player_spec import Player, with_unused_label

# For a strategy that holds to a route, what a win by another route counts for. It keeps its identity so.
OFF_ROUTE_WIN = 0.5
_FIRST_STEP = 0.12
_MOST_FIELDS_AT_ONCE = 2
_MOST_OPPONENTS = 24
_LEAST_BATCH = 12
_USUAL_BATCH = 500
_FEWEST_GENERATIONS = 20


def fields_of(against: Sequence[Player], players: int | None) -> list[tuple[Player, ...]]:
    """Without a number of players, the one field of those named; else every way to fill the other seats."""
    if players is None:
        if len(against) > 3:
            fix = ("Add ", Argument("players"), " to meet them in turn.")
            raise InputError(f"{len(against)} opponents do not fit one table. ", *fix)
        return [tuple(against)]
    if len(opponents := dict.fromkeys(against)) > _MOST_OPPONENTS:
        raise InputError(Argument("against"), f" names {len(opponents):,} opponents; the limit is {_MOST_OPPONENTS}.")
    return list(combinations_with_replacement(opponents, players - 1))


@dataclass(frozen=True)
class Tuning:
    player: Player
    fields: Sequence[tuple[Player, ...]]
    rules: Rules
    batch: int  # games for each candidate
    names: Sequence[str] = ()  # the parameters to search; by default the strategy's own
    series: str = "tune"

    @cached_property
    def declared(self) -> dict[str, Parameter]:
        strategy = self.player.strategy()
        known = parameters_of(strategy)
        for name in self.names:
            if name not in known:
                raise InputError(f"{self.player.name} has no parameter ", Value(name), ". ", suggestion(name, known))
        names = self.names or own_parameters(strategy)
        if not (movable := {name: known[name] for name in names if known[name].low < known[name].high}):
            raise InputError(f"{self.player.name} has no parameters to tune. Declare some with Parameter(...).")
        return movable

    @property
    def population(self) -> int:
        # Twice CMA-ES's usual size, because every score is noisy.
        return 2 * (4 + int(3 * np.log(len(self.declared))))

    def generations(self, games: int) -> int:
        return games // (self.population * self.batch)

    def games_used(self, games: int, *fix: object) -> int:
        """What a search with so many games will play. If they are too few for any, `fix` tells the user what to do."""
        if not self.generations(games):
            raise InputError(f"One generation takes {self.population * self.batch:,} games. ", *fix)
        return self.generations(games) * self.population * self.batch

    def with_batch_for(self, games: int) -> "Tuning":
        batch = games // (_FEWEST_GENERATIONS * self.population)
        return replace(self, batch=min(max(batch, _LEAST_BATCH), _USUAL_BATCH))

    def _at(self, point: Any) -> Player:
        values = dict(self.player.values)
        for (name, parameter), share in zip(self.declared.items(), point, strict=False):
            low, high = parameter.low, parameter.high
            value = low + (high - low) * min(max(float(share), 0.0), 1.0)
            values[name] = round(value) if parameter.kind is int else min(max(float(f"{value:.4g}"), low), high)
        return replace(self.player, values=tuple(sorted(values.items())))

    def _setups(self, candidate: Player, fields: Sequence[tuple[Player, ...]], series: str) -> list[Setup]:
        seated = with_unused_label(candidate, [rival for field in self.fields for rival in field])
        return [
            Setup("", self.rules, (seated, *field), f"{self.series}/{series}/{number}")
            for number, field in enumerate(fields)
        ]

    def _score(self, sample: Sample) -> float:
        route = getattr(self.player.strategy(), "_route", -1)
        label = sample.setup.labels[0]
        if route < 0:
            return sample.wins_of(label)
        return OFF_ROUTE_WIN * sample.wins_of(label) + (1 - OFF_ROUTE_WIN) * sample.wins_of(label, ROUTE_NAMES[route])

    def _optimiser(self, seed: int) -> Any:
        with warnings.catch_warnings(action="ignore"):
            import cma

        values = dict(self.player.settled(len(self.fields[0]) + 1).values)
        widths = {name: parameter.high - parameter.low for name, parameter in self.declared.items()}
        start = [(values[name] - parameter.low) / widths[name] for name, parameter in self.declared.items()]
        # A step must be able to reach a whole number's neighbour.
        least = [0.3 / widths[name] if parameter.kind is int else 0.0 for name, parameter in self.declared.items()]
        spare = max(2 - len(start), 0)  # cma needs two dimensions
        generator = np.random.default_rng(key_of(seed, self.series) % 2**64)
        options = {
            "bounds": [0, 1],
            "popsize": self.population,
            "minstd": least + [0.0] * spare,
            "CMA_stds": [max(1.0, step / _FIRST_STEP) for step in least] + [1.0] * spare,
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
        }
        return cma.CMAEvolutionStrategy(start + [0.5] * spare, _FIRST_STEP, options)

    def search(self, session: Session, games: int) -> Player:
        """The mean of the last generations, which is steadier than any candidate that happened to score best."""
        optimiser = self._optimiser(session.seed)
        at_once = min(len(self.fields), _MOST_FIELDS_AT_ONCE)
        means = []
        for generation in range(self.generations(games)):
            fields = [
                self.fields[(generation + turn * len(self.fields) // at_once) % len(self.fields)]
                for turn in range(at_once)
            ]
            points = optimiser.ask()
            # Candidates of one generation meet the same luck, which sharpens their ranking.
            setups = [setup for point in points for setup in self._setups(self._at(point), fields, f"{generation}")]
            name = f"{self.series}-{generation:05d}".replace("/", "-")
            tallies = session.trial(name, setups, max(self.batch // at_once, 1), is_step=True)
            scores = np.array([self._score(sample) for sample in map(Sample, setups, tallies)])
            with warnings.catch_warnings(action="ignore"):
                optimiser.tell(points, (-scores.reshape(len(points), -1).sum(axis=1)).tolist())
            means.append(optimiser.result.xfavorite)
        return self._at(np.mean(means[-max(len(means) * 2 // 5, 1) :], axis=0))

    def judge(self, session: Session, tuned: Player, games: int) -> dict[str, Any]:
        """The win rate before and after, on games that the search never saw."""
        each = -(-games // len(self.fields))
        sides = {}
        rates = {}
        unfinished = 0
        for name, player in (("before", self.player), ("after", tuned)):
            setups = self._setups(player, self.fields, f"fresh-{name}")
            samples = list(map(Sample, setups, session.trial(f"{self.series}-{name}", setups, each)))
            wins = sum(sample.wins_of(sample.setup.labels[0]) for sample in samples)
            rates[name] = Estimate.rate(wins, each * len(setups))
            finished = sum(sample.finished.tally.games for sample in samples)
            sides[name] = rates[name].columns("win_rate") | {"finished": finished}
            unfinished += sum(sample.unfinished for sample in samples)
        gain = rates["after"] - rates["before"]
        return {**sides, "gain": gain.value, "low": gain.low, "high": gain.high, "unfinished": unfinished}

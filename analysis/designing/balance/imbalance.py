"""Imbalance: one figure for how far a game is from what its designer wants, which `balance` makes small."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lfsim.analysis.designing.changes import estimates, unevenness, unevenness_change
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group

# A seat is dealt and a route is chosen, so an unfair seat weighs more.
WEIGHTS = {"conditions": 1.0, "seats": 3.0}
# Unevenness is among finished games. Those that a fix leaves unfinished beyond the baseline's count against it.
STALLING_WEIGHT = 4.0
SAME = "same"
LEEWAY_IN_ROUNDS = 0.5


@dataclass(frozen=True)
class Aim:
    even: Sequence[str]
    length: Sequence[float] | str | None = None  # the fewest and most rounds of a mean game, or SAME

    def rounds_off(self, rounds: Any, usual: float) -> Any:
        """Beyond the length to keep. `usual` is the baseline's."""
        if self.length is None:
            return rounds * 0.0
        limits = (usual - LEEWAY_IN_ROUNDS, usual + LEEWAY_IN_ROUNDS) if isinstance(self.length, str) else self.length
        return np.abs(rounds - np.clip(rounds, limits[0], limits[1]))

    def guessed(self, by_size: Sequence[Mapping[str, np.ndarray]]) -> np.ndarray:
        """The imbalance of many fixes, from each part at each table size."""
        return np.sum([_weight(name) * _over_sizes([parts[name] for parts in by_size]) for name in self.parts], axis=0)

    def length_missed(self, group: Group, baseline: Group) -> Estimate:
        rounds, usual = (estimates("length", side.finished)[None] for side in (group, baseline))
        off = self.rounds_off(np.array([rounds.value, rounds.low, rounds.high]), usual.value)
        return Estimate(float(off[0]), float(off.min()), float(off.max()), group.games)

    @property
    def parts(self) -> list[str]:
        return [*self.even, "length", "unfinished"] if self.length else [*self.even, "unfinished"]

    def _part(self, name: str, groups: Sequence[Group], baselines: Sequence[Group]) -> list[Estimate]:
        pairs = zip(groups, baselines, strict=True)
        if name in self.even:
            return [unevenness(name, group.finished) for group in groups]
        return [self.length_missed(*pair) if name == "length" else _stalling(*pair) for pair in pairs]

    def imbalance(self, groups: Sequence[Group], baselines: Sequence[Group]) -> Estimate:
        """There is a group for each table size."""
        terms = []
        for name in self.parts:
            parts = self._part(name, groups, baselines)
            shares = _shares_of_change([part.value for part in parts], [0.0] * len(parts))
            terms += [part * (_weight(name) * share) for part, share in zip(parts, shares, strict=True)]
        return _total(terms, groups)

    def change(self, groups: Sequence[Group], baselines: Sequence[Group], tests: int = 1) -> Estimate:
        """The imbalance less the baseline's, seed by seed."""
        terms = [Estimate(0.0, 0.0, 0.0, 0)]
        for name in self.parts:
            now, before = self._part(name, groups, baselines), self._part(name, baselines, baselines)
            shares = _shares_of_change([part.value for part in now], [part.value for part in before])
            for at, (group, baseline) in enumerate(zip(groups, baselines, strict=True)):
                if group is not baseline:
                    gap = now[at] - before[at]
                    if name in WEIGHTS:
                        gap = unevenness_change(name, group.finished, baseline.finished, tests)
                    terms.append(gap * (_weight(name) * shares[at]))
        return _total(terms, groups)


def _weight(part: str) -> float:
    """A round off the length weighs as much as all the wins, so it is kept wherever it can be."""
    return (WEIGHTS | {"length": 1.0, "unfinished": STALLING_WEIGHT})[part]


def _stalling(group: Group, baseline: Group) -> Estimate:
    if group.unfinished_share <= baseline.unfinished_share:
        return Estimate(0.0, 0.0, 0.0, group.games)
    more = Estimate.rate(group.unfinished, group.games) - Estimate.rate(baseline.unfinished, baseline.games)
    return replace(more, low=max(more.low, 0.0))


def _over_sizes(values: Any) -> Any:
    """The root of the mean square, so that a fix gains little by giving one table size up."""
    return np.sqrt(np.mean(np.square(values), axis=0))


def _shares_of_change(now: Sequence[float], before: Sequence[float]) -> list[float]:
    """What each size's change is multiplied by, for the sum to be exactly the change of `_over_sizes`."""
    both = float(_over_sizes(now) + _over_sizes(before))
    return [((new + old) / both if both else 1) / len(now) for new, old in zip(now, before, strict=True)]


def _total(terms: Sequence[Estimate], groups: Sequence[Group]) -> Estimate:
    return replace(sum(terms[1:], terms[0]), games=sum(group.games for group in groups))

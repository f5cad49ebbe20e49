"""Differences between setups that played the same seeds.

A paired setup's tally deals its games into a fixed number of blocks, by their number. Blocks are independent of
one another, and one block holds the same seeds in every setup. So the spread of the blocks' differences measures
the error of the whole difference, in flat memory, and for any two setups after the fact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.runs.tally import BLOCK_PARTS, BLOCK_SUMS, BLOCKS
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import ALPHA
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.terms import ROUTE_NAMES


@dataclass(frozen=True)
class Figure:
    """A mean over games that remembers each block's part in its error, so that shared luck cancels."""

    value: float
    errors: np.ndarray  # by block; the sum of their squares estimates the variance
    floor: float  # the variance that one more game, gone otherwise, would add: agreement so far is no certainty
    games: int

    @staticmethod
    def of(sums: Any, games: Any = None) -> "Figure":
        """From each block's sum and games. Without `games`, each block is one game."""
        sums = np.asarray(sums, float)
        games = np.ones(len(sums)) if games is None else np.asarray(games, float)
        total = games.sum()
        mean = sums.sum() / total
        return Figure(float(mean), (sums - mean * games) / total, float(total**-2), int(total))

    def __add__(self, other: "Figure | float") -> "Figure":
        if not isinstance(other, Figure):
            return Figure(self.value + float(other), self.errors, self.floor, self.games)
        games = min(self.games, other.games)
        return Figure(self.value + other.value, self.errors + other.errors, self.floor + other.floor, games)

    def __mul__(self, factor: float) -> "Figure":
        return Figure(self.value * factor, self.errors * factor, self.floor * factor**2, self.games)

    def __sub__(self, other: "Figure | float") -> "Figure":
        return self + other * -1

    def estimate(self, tests: int = 1) -> Estimate:
        """With Student's interval, widened so that `tests` of them hold at once."""
        from scipy.special import stdtrit

        freedom = max(min(len(self.errors), self.games) - 1, 1)
        variance = self.errors @ self.errors * (freedom + 1) / freedom + self.floor
        half = float(stdtrit(freedom, 1 - ALPHA / (2 * max(tests, 1))) * np.sqrt(variance))
        return Estimate(self.value, self.value - half, self.value + half, self.games)


def _samples(source: Sample | Group) -> Sequence[Sample]:
    return source.samples if isinstance(source, Group) else [source]


def are_paired(*sources: Sample | Group) -> bool:
    return all("blocks" in sample.tally.counts for source in sources for sample in _samples(source))


def figure(source: Sample | Group, measure: str, key: Any = None) -> Figure:
    """Of paired setups: the share of one of the "conditions", the win rate of one of the "seats" (from 1) or
    "strategies" (per seat) or of the seat whose turn it is for a "gift", or the mean "length"."""
    sums, counts = np.zeros(BLOCKS), np.zeros(BLOCKS)
    for sample in _samples(source):
        columns = [0]
        if measure == "strategies":
            columns = [place for place, label in enumerate(sample.setup.labels) if label == key]
        elif measure in ("conditions", "seats"):
            columns = [ROUTE_NAMES.index(key) if measure == "conditions" else key - 1]
        sums += sample.blocks[BLOCK_SUMS.index(measure), columns].sum(axis=0)
        counts += sample.blocks[BLOCK_SUMS.index("games"), 0] * len(columns)
    return Figure.of(sums / (1 if measure == "length" else BLOCK_PARTS), counts)

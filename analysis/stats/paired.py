"""Differences between setups that played the same seeds.

A paired setup's tally deals its games into a fixed number of blocks, by their number. Blocks are independent of
one another, and one block holds the same seeds in every setup. So the spread of the blocks' differences measures
the error of the whole difference, in flat memory, and for any two setups after the fact.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import ALPHA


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
            return Figure(self.value + other, self.errors, self.floor, self.games)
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

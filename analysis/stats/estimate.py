"""A figure with its interval; and a mean that keeps its errors by block, for games on the same seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.stats.intervals import ALPHA, Z95, difference, wilson


def columns_of(name: str) -> list[str]:
    """Those of a further figure of a row."""
    return [name, f"{name}_low", f"{name}_high"]


def figure_in(table: Any, column: str) -> list[Any]:
    """The value and its interval's ends, in a table or in one row. The main figure's are `low` and `high`."""
    return [table[name] for name in (columns_of(column) if f"{column}_low" in table else (column, "low", "high"))]


@dataclass(frozen=True)
class Estimate:
    """A value with its interval, 95% unless said otherwise, and the games behind it.

    Sums and differences hold for estimates from independent games. Games on the same seeds have `paired`.
    """

    value: float
    low: float
    high: float
    games: int

    @staticmethod
    def of(row: Any, column: str) -> "Estimate":
        """From a row of a table or of a summary, as in `Estimate.of(row, "win_rate")`."""
        value, low, high = map(float, figure_in(row, column))
        return Estimate(value, low, high, int(row["games"]) if "games" in row else 0)

    @staticmethod
    def rate(wins: float, games: int, z: float = Z95) -> "Estimate":
        rate = wins / max(games, 1)
        low, high = wilson(rate, games, z)
        return Estimate(rate, float(low), float(high), games)

    @staticmethod
    def mean(estimates: Sequence["Estimate"]) -> "Estimate":
        return sum(estimates[1:], estimates[0]) * (1 / len(estimates))

    @staticmethod
    def paired(first: Any, second: Any, tests: int = 1) -> "Estimate":
        """The mean of `first` less that of `second`, each with one result for each of the same seeds.

        With `tests`, the interval is widened so that that many hold at once.
        """
        return (BlockMean.of(first) - BlockMean.of(second)).estimate(tests)

    def __add__(self, other: "Estimate") -> "Estimate":
        return self - other * -1

    def __mul__(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high, self.games)

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        other = other if isinstance(other, Estimate) else Estimate(other, other, other, 0)
        value, low, high = difference((self.value, self.low, self.high), (other.value, other.low, other.high))
        return Estimate(value, float(low), float(high), self.games + other.games)

    def excludes(self, value: float = 0.0) -> bool:
        return not self.low <= value <= self.high

    def columns(self, name: str) -> dict[str, Any]:
        """As the main figure of a row: `games`, `name`, `low` and `high`."""
        return {"games": self.games, name: self.value, "low": self.low, "high": self.high}

    def beside(self, name: str) -> dict[str, float]:
        """As a further figure of a row: `name`, `name_low` and `name_high`."""
        return dict(zip(columns_of(name), (self.value, self.low, self.high), strict=True))


@dataclass(frozen=True)
class BlockMean:
    """A mean over games that remembers each block's part in its error, so that shared luck cancels.

    Blocks are independent, and one block holds the same seeds in every setup of a series. So the spread of the
    blocks' differences measures the error of the whole difference, in flat memory, and for any two setups.
    """

    value: float
    errors: np.ndarray  # by block; the sum of their squares estimates the variance
    floor: float  # the variance that one more game, gone otherwise, would add: agreement so far is no certainty
    games: int

    @staticmethod
    def of(sums: Any, games: Any = None) -> "BlockMean":
        """From each block's sum and games. Without `games`, each block is one game."""
        sums = np.asarray(sums, float)
        games = np.ones(len(sums)) if games is None else np.asarray(games, float)
        total = max(games.sum(), 1.0)
        mean = sums.sum() / total
        return BlockMean(float(mean), (sums - mean * games) / total, float(total**-2), int(games.sum()))

    def __add__(self, other: "BlockMean | float") -> "BlockMean":
        if not isinstance(other, BlockMean):
            return BlockMean(self.value + float(other), self.errors, self.floor, self.games)
        games = min(self.games, other.games)
        return BlockMean(self.value + other.value, self.errors + other.errors, self.floor + other.floor, games)

    def __mul__(self, factor: float) -> "BlockMean":
        return BlockMean(self.value * factor, self.errors * factor, self.floor * factor**2, self.games)

    def __sub__(self, other: "BlockMean | float") -> "BlockMean":
        return self + other * -1

    def estimate(self, tests: int = 1) -> Estimate:
        """With Student's interval, widened so that `tests` of them hold at once."""
        from scipy.special import stdtrit

        freedom = max(min(len(self.errors), self.games) - 1, 1)
        variance = self.errors @ self.errors * (freedom + 1) / freedom + self.floor
        half = float(stdtrit(freedom, 1 - ALPHA / (2 * max(tests, 1))) * np.sqrt(variance))
        return Estimate(self.value, self.value - half, self.value + half, self.games)

"""The one type for a figure and its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lfsim.analysis.stats.intervals import Z95, difference, wilson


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
        low, high = (row[f"{column}_{end}" if f"{column}_{end}" in row else end] for end in ("low", "high"))
        return Estimate(float(row[column]), float(low), float(high), int(row["games"]) if "games" in row else 0)

    @staticmethod
    def rate(wins: float, games: int, z: float = Z95) -> "Estimate":
        low, high = wilson(wins / games, games, z)
        return Estimate(wins / games, float(low), float(high), games)

    @staticmethod
    def mean(estimates: Sequence["Estimate"]) -> "Estimate":
        return sum(estimates[1:], estimates[0]) * (1 / len(estimates))

    @staticmethod
    def paired(first: Any, second: Any, tests: int = 1) -> "Estimate":
        """The mean of `first` less that of `second`, each with one result for each of the same seeds.

        With `tests`, the interval is widened so that that many hold at once.
        """
        from lfsim.analysis.stats.paired import Figure

        return (Figure.of(first) - Figure.of(second)).estimate(tests)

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
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

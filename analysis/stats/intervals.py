"""Intervals. The game is always the unit that was sampled."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

ALPHA = 0.05


def z_for(alpha: float = ALPHA, tests: int = 1) -> float:
    """The half-width, in standard errors, at which `tests` intervals all hold with chance 1 - alpha."""
    return NormalDist().inv_cdf(1 - alpha / (2 * max(tests, 1)))


Z95 = z_for()


def wilson(rate: Any, games: Any, z: float = Z95) -> tuple[Any, Any]:
    """Wilson's interval, which scipy offers only for whole counts; shared wins make ours fractional."""
    games = np.maximum(games, 1e-12)
    middle = (rate + z * z / (2 * games)) / (1 + z * z / games)
    half = z * np.sqrt(np.maximum(rate * (1 - rate), 0) / games + (z / (2 * games)) ** 2) / (1 + z * z / games)
    return np.minimum(np.maximum(middle - half, 0), rate), np.maximum(np.minimum(middle + half, 1), rate)


def with_interval(frame: pd.DataFrame, rate: str, games: Any = None, seats: Any = 1, z: float = Z95) -> pd.DataFrame:
    """Add `low` and `high`. A rate per seat of a strategy with several seats is judged as their joint share."""
    # Arithmetic on pandas' columns would take a third of a report's time.
    rates, games, seats = map(np.asarray, (frame[rate], frame["games"] if games is None else games, seats))
    low, high = wilson(rates * seats, games, z)
    return frame.assign(low=low / seats, high=high / seats)


def difference(first: Sequence[Any], second: Sequence[Any]) -> tuple[Any, Any, Any]:
    """One estimate minus another from independent games, each as (value, low, high). Newcombe's method."""
    value, low, high = first
    other, other_low, other_high = second
    gap = value - other
    return gap, gap - np.hypot(value - low, other_high - other), gap + np.hypot(high - value, other - other_low)


def ratio_interval(part: Any, whole: Any, part_squares: Any, products: Any, whole_squares: Any) -> tuple[Any, Any]:
    """For a share of things that hang together within a game, such as turns, from their sums over games.

    It is Wilson's, at the effective sample size: the number of independent things that would vary as much.
    """
    share = part / whole
    variance = (part_squares - 2 * share * products + share**2 * whole_squares) / whole**2
    size = np.where(variance > 1e-15, share * (1 - share) / np.maximum(variance, 1e-15), whole**2 / whole_squares)
    return wilson(share, np.minimum(size, whole))


def mean_and_error(total: Any, squares: Any, games: Any) -> tuple[Any, Any]:
    """A mean and its standard error, from sums."""
    games = np.maximum(games, 1)
    mean = total / games
    return mean, np.sqrt(np.maximum(squares / games - mean * mean, 0) / np.maximum(games - 1, 1))

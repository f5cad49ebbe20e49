"""Intervals. The game is always the unit that was sampled."""

from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

ALPHA = 0.05


def z_for(alpha: float = ALPHA, tests: int = 1) -> float:
    """The half-width, in standard errors, at which `tests` intervals all hold with chance 1 - alpha."""
    return NormalDist().inv_cdf(1 - alpha / (2 * max(tests, 1)))


def wilson(rate: Any, games: Any, z: float = z_for()) -> tuple[Any, Any]:
    """Wilson's interval, which scipy offers only for whole counts; shared wins make ours fractional."""
    games = np.maximum(games, 1e-12)
    middle = (rate + z * z / (2 * games)) / (1 + z * z / games)
    half = z * np.sqrt(np.maximum(rate * (1 - rate), 0) / games + (z / (2 * games)) ** 2) / (1 + z * z / games)
    return np.minimum(np.maximum(middle - half, 0), rate), np.maximum(np.minimum(middle + half, 1), rate)


def with_interval(frame: pd.DataFrame, rate: str, games: Any = None, seats: Any = 1) -> pd.DataFrame:
    """Add `low` and `high`. A rate per seat of a strategy with several seats is judged as their joint share."""
    low, high = wilson(frame[rate] * seats, frame["games"] if games is None else games)
    return frame.assign(low=low / seats, high=high / seats)


def difference(first: Any, first_games: Any, second: Any, second_games: Any, z: float = z_for()) -> tuple[Any, Any]:
    """Newcombe's interval for the first rate minus the second, from independent games."""
    (first_low, first_high), (second_low, second_high) = wilson(first, first_games, z), wilson(second, second_games, z)
    return (
        first - second - np.hypot(first - first_low, second_high - second),
        first - second + np.hypot(first_high - first, second - second_low),
    )


def mean_and_error(total: Any, squares: Any, games: Any) -> tuple[Any, Any]:
    """A mean and its standard error, from sums."""
    mean = total / games
    return mean, np.sqrt(np.maximum(squares / games - mean * mean, 0) / np.maximum(games - 1, 1))

"""Ratings from Luce's model: a seat's chance of winning is in proportion to its strategy's strength."""

import numpy as np
import pandas as pd

from lfsim.analysis.stats.intervals import Z95
from lfsim.analysis.stats.matchups import line_ups
from lfsim.analysis.stats.samples import Group

_ELO = 400 / np.log(10)
# A weak prior, about 700 points wide, keeps a strategy that never won at a finite rating.
_PRIOR = 1 / 4.0**2


def _spread(shares: np.ndarray, games: np.ndarray) -> np.ndarray:
    return np.diag(games @ shares) - (shares.T * games) @ shares + _PRIOR * np.eye(shares.shape[1])


def ratings(group: Group, z: float = Z95) -> pd.DataFrame:
    """On the Elo scale, around a mean of zero. The sandwich errors hold even where the model fits badly."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    seats, wins, games = line_ups(group)
    finished, size, scale = wins.sum(axis=1), seats.shape[1], games.sum()
    presence = np.where(seats > 0, np.log(seats.clip(1)), -np.inf)

    def loss(strength: np.ndarray) -> tuple[float, np.ndarray]:
        value = finished @ logsumexp(strength + presence, axis=1) - wins.sum(axis=0) @ strength
        slope = finished @ softmax(strength + presence, axis=1) - wins.sum(axis=0) + _PRIOR * strength
        return (value + _PRIOR * strength @ strength / 2) / scale, slope / scale

    def curvature(strength: np.ndarray) -> np.ndarray:
        return _spread(softmax(strength + presence, axis=1), finished) / scale

    strength = minimize(loss, np.zeros(size), jac=True, hess=curvature, method="trust-exact", tol=1e-12).x
    seen = wins + 0.5 * (seats > 0)
    bread = (np.eye(size) - 1 / size) @ np.linalg.inv(curvature(strength) * scale)
    error = np.sqrt(np.diag(bread @ _spread(seen / seen.sum(axis=1, keepdims=True), finished) @ bread.T).clip(0))
    rating = _ELO * (strength - strength.mean())
    frame = {"strategy": group.strategies, "games": games @ ((seats > 0) & (seats < group.players)), "rating": rating}
    return pd.DataFrame(frame | {"low": rating - z * _ELO * error, "high": rating + z * _ELO * error})

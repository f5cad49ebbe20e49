"""Ratings from Luce's model: a seat's chance of winning is in proportion to its strategy's strength."""

import numpy as np
import pandas as pd

from lfsim.analysis.measuring.tournament.matchups import line_ups
from lfsim.analysis.stats.intervals import Z95
from lfsim.analysis.stats.members import ANY_NUMBER, covering_members
from lfsim.analysis.stats.samples import Group

_ELO = 400 / np.log(10)
# A weak prior, about 700 points wide, keeps a strategy that never won at a finite rating.
_PRIOR = 1 / 4.0**2
# A gap is vague at this many times the error of the finest: as when one side takes under 4% of the wins.
_VAGUE = 2.5


def _spread(shares: np.ndarray, games: np.ndarray) -> np.ndarray:
    return np.diag(games @ shares) - (shares.T * games) @ shares + _PRIOR * np.eye(shares.shape[1])


def _anchors(strength: np.ndarray, gap_errors: np.ndarray) -> np.ndarray:
    """The largest set of strategies whose gaps are well measured; of two such, the stronger.

    The gap to one that hardly ever wins, or loses, is vague. In the mean it would make every rating as vague.
    """
    from scipy.sparse.csgraph import connected_components

    finest = gap_errors[~np.eye(len(strength), dtype=bool)].min(initial=np.inf)
    count, sets = connected_components(gap_errors <= _VAGUE * finest, directed=False)
    return max((sets == label for label in range(count)), key=lambda held: (held.sum(), strength[held].mean()))


@covering_members("rating", "behind_best", by=["strategy"], bounds=ANY_NUMBER)
def ratings(group: Group, z: float = Z95) -> pd.DataFrame:
    """On the Elo scale, around a mean of zero. The sandwich errors hold even where the model fits badly."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    seats, wins, games = line_ups(group)
    finished = wins.sum(axis=1)
    size = seats.shape[1]
    scale = group.games
    presence = np.where(seats > 0, np.log(seats.clip(1)), -np.inf)

    def loss(strength: np.ndarray) -> tuple[float, np.ndarray]:
        value = finished @ logsumexp(strength + presence, axis=1) - wins.sum(axis=0) @ strength
        gradient = finished @ softmax(strength + presence, axis=1) - wins.sum(axis=0) + _PRIOR * strength
        return (value + _PRIOR * strength @ strength / 2) / scale, gradient / scale

    def hessian(strength: np.ndarray) -> np.ndarray:
        return _spread(softmax(strength + presence, axis=1), finished) / scale

    strength = minimize(loss, np.zeros(size), jac=True, hess=hessian, method="trust-exact", tol=1e-12).x
    seen = wins + 0.5 * (seats > 0)
    bread = np.linalg.inv(hessian(strength) * scale)
    covariance = _ELO**2 * bread @ _spread(seen / seen.sum(axis=1, keepdims=True), finished) @ bread

    def errors_from(zero: np.ndarray) -> np.ndarray:
        """Of each rating, less a weighted mean of them all."""
        contrasts = np.eye(size) - zero
        return np.sqrt(np.diag(contrasts @ covariance @ contrasts.T).clip(0))

    gap_errors = np.array([errors_from(zero) for zero in np.eye(size)])
    anchors = _anchors(strength, gap_errors)
    best = strength.argmax()
    rating = _ELO * (strength - strength[anchors].mean())
    half = z * errors_from(anchors / anchors.sum())
    behind = rating[best] - rating
    table = pd.DataFrame({"strategy": group.strategies, "games": games @ ((seats > 0) & (seats < group.players))})
    table = table.assign(rating=rating, low=rating - half, high=rating + half, behind_best=behind)
    margin = z * gap_errors[best]
    return table.assign(behind_best_low=behind - margin, behind_best_high=behind + margin, in_mean=anchors)

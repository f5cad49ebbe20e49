"""The mix of strategies from which no single player gains by departing."""

from dataclasses import dataclass, replace
from math import factorial, prod
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from lfsim.analysis.measuring.tournament.matchups import line_ups
from lfsim.analysis.stats.intervals import ALPHA, Z95, z_for
from lfsim.analysis.stats.samples import Group

_RESAMPLES = 120
_RANDOM_STARTS = 20
_SOLVED = 1e-7


@dataclass(frozen=True)
class Payoffs:
    fields: np.ndarray  # by field and strategy: the seats it has among the opponents
    orders: np.ndarray  # by field: the ways to seat it
    rates: np.ndarray  # by strategy and field: the win rate

    def chances(self, mix: np.ndarray) -> np.ndarray:
        """How often each field sits down when every opponent picks from `mix`."""
        return self.orders * np.prod(mix**self.fields, axis=1)

    def gains(self, mix: np.ndarray) -> np.ndarray:
        """What each strategy wins against the mix, beyond what the mix wins against itself."""
        wins = self.rates @ self.chances(mix)
        return wins - mix @ wins

    def solve(self, first: np.ndarray) -> np.ndarray:
        """The least exploitable mix that is found, starting from `first`."""
        from scipy.optimize import minimize

        size = len(first)
        best = first
        bounds = [(0, 1)] * (size + 1)
        limits = [
            {"type": "ineq", "fun": lambda point: point[-1] - self.gains(point[:-1])},
            {"type": "eq", "fun": lambda point: point[:-1].sum() - 1},
        ]
        for start in (first, *np.eye(size), *np.random.default_rng(0).dirichlet(np.ones(size), _RANDOM_STARTS)):
            if self.gains(best).max() < _SOLVED:
                break
            point = [*start, self.gains(start).max()]
            found = minimize(itemgetter(-1), point, method="SLSQP", bounds=bounds, constraints=limits, tol=1e-10)
            mix = found.x[:-1].round(9).clip(0)
            best = min(best, mix / mix.sum(), key=lambda mix: self.gains(mix).max())
        return best


def equilibrium(group: Group) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The mix, with each strategy's win rate against it; and how exploitable the mix may truly be."""
    seats, wins, games = line_ups(group.finished)
    # A line-up that finished no game counts as one game that all its seats shared.
    wins[games == 0] = seats[games == 0] / group.players
    games = games.clip(min=1)
    unit = np.eye(size := seats.shape[1], dtype=int)
    number_of = {tuple(row): at for at, row in enumerate(seats)}
    fields = np.unique([row - unit[at] for row in seats for at in np.flatnonzero(row)], axis=0)
    played = np.array([[number_of[tuple(field + unit[at])] for field in fields] for at in range(size)])
    own = played, np.arange(size)[:, None]
    orders = np.array([factorial(group.players - 1) / prod(map(factorial, field)) for field in fields])

    payoffs = Payoffs(fields, orders, wins[own] / (seats[own] * games[played]))
    mix = payoffs.solve(np.full(size, 1 / size))
    generator = np.random.default_rng(0)

    def resampled() -> np.ndarray:
        shares = generator.gamma(wins + 0.5 * (seats > 0))
        shares /= shares.sum(axis=1, keepdims=True)
        return replace(payoffs, rates=shares[own] / seats[own]).solve(mix)

    low, high = np.quantile([resampled() for _ in range(_RESAMPLES)], [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    share = (wins[own] + 2) / (games[played] + 4)
    chances, gains = payoffs.chances(mix), payoffs.gains(mix)
    error = np.sqrt((share * (1 - share) / (games[played] * seats[own] ** 2)) @ chances**2)
    against = payoffs.rates @ chances
    frame = {
        "strategy": group.strategies,
        "games": games @ (seats > 0),
        "weight": mix,
        "low": np.minimum(low, mix),
        "high": np.maximum(high, mix),
        "against_mix": against,
        "against_mix_low": (against - Z95 * error).clip(0),
        "against_mix_high": (against + Z95 * error).clip(max=1),
    }
    margin = z_for(tests=size) * error
    bounds = {"gain": gains.max(), "low": (gains - margin).max(), "high": (gains + margin).max()}
    return pd.DataFrame(frame), {
        "games": group.finished.games,
        **{key: max(float(value), 0.0) for key, value in bounds.items()},
    }

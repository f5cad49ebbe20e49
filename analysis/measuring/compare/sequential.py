"""A sequential test whose error rates hold however often it looks: Robbins' normal-mixture boundary."""

from dataclasses import dataclass
from math import hypot, log, sqrt

BETTER, WORSE, NO_DIFFERENCE, UNDECIDED = "better", "worse", "no difference that matters", "undecided"


@dataclass(frozen=True)
class SequentialTest:
    alpha: float  # the most often it calls a winner that is not one
    beta: float  # the most often it dismisses a difference of `smallest` or more
    smallest: float
    variance: float  # the sub-Gaussian bound for one game's difference, so none is estimated
    training_margin: float = 0.0  # with a panel, what the luck of training adds to any radius

    def radius(self, games: int, error_rate: float) -> float:
        """The true mean stays this near the running one at all times, but for a chance of `error_rate`."""
        # The boundary is made tightest near the number of games at which `smallest` can be resolved.
        tuning = (self.variance / self.smallest) ** 2 / 4
        spread = games * self.variance + tuning
        return hypot(sqrt(spread * log(spread / (tuning * error_rate**2))) / games, self.training_margin)

    def verdict(self, mean: float, games: int) -> str:
        if abs(mean) + self.radius(games, self.beta) < self.smallest:
            return NO_DIFFERENCE
        if abs(mean) > self.radius(games, self.alpha):
            return BETTER if mean > 0 else WORSE
        return UNDECIDED

"""Muon for the hidden layers' weights and Adam for the rest, with running averages of the weights for play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.training.learner.gradient import HIDDEN, Slope
from lfsim.strategies.learned.weights import FloatWeights

_MOMENTUM, _SQUARES_MOMENTUM, _ADAM_MOMENTUM, _ADAM_SHARE = 0.95, 0.99, 0.9, 0.2
_DECAY, _RECENT_STEPS = 0.02, 40
# The quintic iteration of Keller Jordan's Muon, which brings every singular value near 1.
_ITERATIONS, _A, _B, _C = 5, 3.4445, -4.7750, 2.0315
_MATRICES = tuple(f"{layer}.weights" for layer in HIDDEN)


def orthogonal(matrix: np.ndarray) -> np.ndarray:
    """For a matrix with no more columns than rows."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix.T @ matrix
        factor = _B * gram + _C * (gram.T @ gram)
        factor.flat[:: len(gram) + 1] += _A
        matrix = matrix @ factor
    return matrix


@dataclass
class Optimiser:
    reals: FloatWeights
    recent: FloatWeights  # steadier than `reals`, to play the next games with
    averaged: FloatWeights  # over much of the course, in which the routes come and go: the result
    momentum: FloatWeights
    squares: FloatWeights
    steps: int = 0

    @staticmethod
    def starting_at(reals: FloatWeights) -> "Optimiser":
        copies = [{name: array * share for name, array in reals.items()} for share in (1, 1, 1, 0, 0)]
        return Optimiser(*copies)  # type: ignore[arg-type]

    def step(self, slopes: Sequence[Slope], rate: float, each: Callable[..., Iterable[Any]] = map) -> None:
        """`each` may share the layers out among threads."""
        self.steps += 1
        list(each(lambda name: self._move(name, slopes, rate), self.reals))

    def _move(self, name: str, slopes: Sequence[Slope], rate: float) -> None:
        reals, momentum, gradient = self.reals[name], self.momentum[name], np.zeros_like(self.reals[name])
        for slope in slopes:
            gradient[: len(slope.gradient[name])] += slope.gradient[name]
        gradient /= sum(slope.lessons for slope in slopes)
        if name in _MATRICES:
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
            reals *= 1 - rate * _DECAY
            reals -= rate * orthogonal(gradient + _MOMENTUM * (momentum - gradient))
        else:
            momentum += (1 - _ADAM_MOMENTUM) * (gradient - momentum)
            self.squares[name] += (1 - _SQUARES_MOMENTUM) * (gradient * gradient - self.squares[name])
            spread = np.sqrt(self.squares[name] / (1 - _SQUARES_MOMENTUM**self.steps))
            reals -= rate * _ADAM_SHARE / (1 - _ADAM_MOMENTUM**self.steps) * momentum / (spread + 1e-8)
        # Early on an average looks back less far, so that it forgets where it began.
        self.recent[name] += (reals - self.recent[name]) / min(1 + self.steps / 10, _RECENT_STEPS)
        self.averaged[name] += (reals - self.averaged[name]) / (1 + self.steps / 6)

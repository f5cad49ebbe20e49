"""Muon for the hidden layers' weights and Adam for the rest, with running averages of the weights for play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lfsim.analysis.training.learner.gradient import Gradient
from lfsim.strategies.learned.network import HIDDEN
from lfsim.strategies.learned.weights import FloatWeights

_MUON_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.02
_BETA_1, _BETA_2, _ADAM_RATE_SHARE = 0.9, 0.99, 0.2
_RECENT_STEPS = 40
# The Newton-Schulz iteration of Keller Jordan's Muon, which brings every singular value near 1.
_ITERATIONS, _A, _B, _C = 5, 3.4445, -4.7750, 2.0315
# The iteration takes time by the square of the columns, so a wider layer is taken in parts.
_MOST_COLUMNS = 256
_MATRICES = tuple(f"{layer}.weights" for layer in HIDDEN)


def orthogonal(matrix: np.ndarray) -> np.ndarray:
    """It is quickest for a matrix with no more columns than rows."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix.T @ matrix
        factor = _B * gram + _C * (gram.T @ gram)
        factor.flat[:: len(gram) + 1] += _A
        matrix = matrix @ factor
    return matrix


@dataclass
class Optimiser:
    weights: FloatWeights
    recent: FloatWeights  # a short average, to play the next games with
    averaged: FloatWeights  # a long one, over which the routes come and go: the result
    momentum: FloatWeights
    second_moment: FloatWeights
    steps: int = 0

    @staticmethod
    def starting_at(weights: FloatWeights) -> "Optimiser":
        def times(factor: int) -> FloatWeights:
            return {name: factor * array for name, array in weights.items()}

        return Optimiser(times(1), times(1), times(1), times(0), times(0))

    def step(
        self, gradients: Sequence[Gradient], learning_rate: float, each: Callable[..., Iterable[Any]] = map
    ) -> None:
        """`each` may share the layers out among threads."""
        self.steps += 1
        list(each(lambda name: self._update(name, gradients, learning_rate), self.weights))

    def _update(self, name: str, gradients: Sequence[Gradient], learning_rate: float) -> None:
        weights, momentum = self.weights[name], self.momentum[name]
        gradient = np.zeros_like(weights)
        for part in gradients:
            gradient[part.used if name == "first.weights" else slice(None)] += part.by_name[name]
        gradient /= sum(part.samples for part in gradients)
        if name in _MATRICES:
            momentum += (1 - _MUON_MOMENTUM) * (gradient - momentum)
            weights *= 1 - learning_rate * _WEIGHT_DECAY
            gradient += _MUON_MOMENTUM * (momentum - gradient)
            for first in range(0, weights.shape[1], _MOST_COLUMNS):
                columns = slice(first, first + _MOST_COLUMNS)
                weights[:, columns] -= learning_rate * orthogonal(gradient[:, columns])
        else:
            momentum += (1 - _BETA_1) * (gradient - momentum)
            self.second_moment[name] += (1 - _BETA_2) * (gradient * gradient - self.second_moment[name])
            deviation = np.sqrt(self.second_moment[name] / (1 - _BETA_2**self.steps))
            weights -= learning_rate * _ADAM_RATE_SHARE / (1 - _BETA_1**self.steps) * momentum / (deviation + 1e-8)
        # Early on an average looks back less far, so that it forgets where it began.
        self.recent[name] += (weights - self.recent[name]) / min(1 + self.steps / 10, _RECENT_STEPS)
        self.averaged[name] += (weights - self.averaged[name]) / (1 + self.steps / 6)

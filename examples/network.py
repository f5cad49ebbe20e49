"""A network of your own: one hidden layer from the observation to a score for each action.

Its weights start as noise. Other weights need no compiling: give them as `Network(first=array, ...)`.
"""

from typing import Any

import numpy as np

from lfsim.strategy import ACTION_COUNT, OBSERVATION_SIZE, Random, Weights, dense

HIDDEN = 64
NOISE = np.random.default_rng(0)


class Network(Random):
    """Takes the legal action that its network scores highest."""

    first = Weights(NOISE.normal(0, 0.01, (OBSERVATION_SIZE, HIDDEN)).astype(np.float32))
    first_bias = Weights(np.zeros(HIDDEN, np.float32))
    last = Weights(NOISE.normal(0, 0.1, (HIDDEN, ACTION_COUNT)).astype(np.float32))
    last_bias = Weights(np.zeros(ACTION_COUNT, np.float32))

    def decide(self, game: Any) -> int:
        hidden = np.maximum(dense(game.observation(), self.first, self.first_bias), 0)
        scores = dense(hidden, self.last, self.last_bias)
        actions = game.action_numbers()
        best = 0
        for at in range(len(actions)):
            if scores[actions[at]] > scores[actions[best]]:
                best = at
        return game.options()[best]

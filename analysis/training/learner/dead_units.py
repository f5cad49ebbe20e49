"""Tidying the hidden layers before a course goes on. On the positions given, the network says what it said before."""

import numpy as np

from lfsim.analysis.training.learner.gradient import HIDDEN, layers_of
from lfsim.strategies.learned.weights import FloatWeights

_READERS = {"first": ("second",), "second": ("third",), "third": ("policy", "value")}
# A revived unit fires about as often and as strongly as the others do.
_FIRING_SHARE, _SPREAD = 0.25, 1.0


def _revive(
    reals: FloatWeights, layer: str, below: np.ndarray, units: np.ndarray, generator: np.random.Generator
) -> None:
    weights = generator.standard_normal((below.shape[1], len(units))) * (below.std(axis=0) > 0)[:, None]
    weights *= _SPREAD / ((below @ weights).std(axis=0) + 1e-9)
    reals[f"{layer}.weights"][:, units] = weights
    reals[f"{layer}.bias"][units] = -np.quantile(below @ weights, 1 - _FIRING_SHARE, axis=0)
    for reader in _READERS[layer]:
        reals[f"{reader}.weights"][..., units, :] = 0


def tidied(reals: FloatWeights, inputs: np.ndarray, generator: np.random.Generator) -> FloatWeights:
    """A unit that never fires can learn nothing, so it starts afresh. The units are then put in order of how often
    they fire, since play skips four silent ones in a row.
    """
    reals = {name: array.copy() for name, array in reals.items()}
    for at, layer in enumerate(HIDDEN):
        below, units = layers_of(reals, inputs)[at : at + 2]
        if len(silent := np.flatnonzero(~units.any(axis=0))):
            _revive(reals, layer, below, silent, generator)
        order = np.argsort((layers_of(reals, inputs)[at + 1] > 0).sum(axis=0), kind="stable")
        for name in (f"{layer}.weights", f"{layer}.bias"):
            reals[name] = reals[name].take(order, axis=-1)
        for reader in _READERS[layer]:
            reals[f"{reader}.weights"] = reals[f"{reader}.weights"].take(order, axis=-2)
    return reals

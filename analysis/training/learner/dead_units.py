"""Reviving dead units before training goes on. On the inputs given, the network's outputs stay as they were."""

import numpy as np

from lfsim.analysis.training.learner.gradient import activations_of
from lfsim.strategies.learned.network import HIDDEN
from lfsim.strategies.learned.weights import FloatWeights

_NEXT_LAYERS = {"first": ("second",), "second": ("third",), "third": ("policy", "value")}
# A revived unit fires about as often and as strongly as the others do.
_FIRING_SHARE, _DEVIATION = 0.25, 1.0


def _revive(
    weights: FloatWeights, layer: str, below: np.ndarray, units: np.ndarray, generator: np.random.Generator
) -> None:
    fresh = generator.standard_normal((below.shape[1], len(units))) * (below.std(axis=0) > 0)[:, None]
    fresh *= _DEVIATION / ((below @ fresh).std(axis=0) + 1e-9)
    weights[f"{layer}.weights"][:, units] = fresh
    weights[f"{layer}.bias"][units] = -np.quantile(below @ fresh, 1 - _FIRING_SHARE, axis=0)
    for next_layer in _NEXT_LAYERS[layer]:
        weights[f"{next_layer}.weights"][..., units, :] = 0


def with_units_revived(weights: FloatWeights, inputs: np.ndarray, generator: np.random.Generator) -> FloatWeights:
    """A unit that never fires can learn nothing, so it starts afresh. The units are then put in order of how often
    they fire, since play skips four silent ones in a row.
    """
    weights = {name: array.copy() for name, array in weights.items()}
    for at, layer in enumerate(HIDDEN):
        below, units = activations_of(weights, inputs)[at : at + 2]
        if len(dead := np.flatnonzero(~units.any(axis=0))):
            _revive(weights, layer, below, dead, generator)
        order = np.argsort((activations_of(weights, inputs)[at + 1] > 0).sum(axis=0), kind="stable")
        for name in (f"{layer}.weights", f"{layer}.bias"):
            weights[name] = weights[name].take(order, axis=-1)
        for next_layer in _NEXT_LAYERS[layer]:
            weights[f"{next_layer}.weights"] = weights[f"{next_layer}.weights"].take(order, axis=-2)
    return weights

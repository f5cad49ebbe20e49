"""Networks that tests share."""

from functools import cache
from pathlib import Path

import numpy as np

from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.network import BLOCK_UNITS, shapes_for
from lfsim.strategies.learned.weights import NetworkWeights

FIRST = shipped.weights_of(shipped.assets_of(shipped.FIRST)[0])


@cache
def with_forecast(noise=0.0, seed=0):
    """The first network, with encoding 2. Without noise it ignores all that this adds."""
    floats = FIRST.grown(shapes_for(*BLOCK_UNITS, 2)).floats()
    generator = np.random.default_rng(seed)
    for array in floats.values():
        array += (array == 0) * noise * generator.standard_normal(array.shape)
    return NetworkWeights.quantised(floats, FIRST.about)


def saved(weights, name="new.npz"):
    Path(name).write_bytes(weights.to_bytes())
    return name

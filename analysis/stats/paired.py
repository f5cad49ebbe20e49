"""Means of setups that played the same seeds, whose tallies deal the games into blocks by their number."""

from typing import Any

import numpy as np

from lfsim.analysis.runs.tally import BLOCK_PARTS, BLOCK_SUMS, BLOCKS
from lfsim.analysis.stats.estimate import BlockMean
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.terms import ROUTE_NAMES


def are_paired(*groups: Group) -> bool:
    return all("blocks" in sample.tally.counts for group in groups for sample in group.samples)


def block_mean(source: Sample | Group, measure: str, key: Any = None) -> BlockMean:
    """The share of one of the "conditions"; the win rate of one of the "seats" (from 1) or "strategies" (per seat),
    or of the seat whose turn it is for a "gift"; or the mean "length"."""
    sums, counts = np.zeros((2, BLOCKS))
    for sample in source.samples if isinstance(source, Group) else [source]:
        columns = [0]
        if measure == "strategies":
            columns = [place for place, label in enumerate(sample.setup.labels) if label == key]
        elif measure in ("conditions", "seats"):
            columns = [ROUTE_NAMES.index(key) if measure == "conditions" else key - 1]
        sums += sample.blocks[BLOCK_SUMS.index(measure), columns].sum(axis=0)
        counts += sample.blocks[BLOCK_SUMS.index("games"), 0] * len(columns)
    return BlockMean.of(sums / (1 if measure == "length" else BLOCK_PARTS), counts)

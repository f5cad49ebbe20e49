"""Means of setups that share some luck: their seeds, dealt into blocks by the games' numbers, or a panel's members."""

from typing import Any

import numpy as np

from lfsim.analysis.runs.tally import BLOCK_PARTS, BLOCK_SUMS, BLOCKS
from lfsim.analysis.stats.estimate import BlockMean
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.terms import ROUTE_NAMES


def are_paired(*groups: Group) -> bool:
    return all("blocks" in sample.tally.counts for group in groups for sample in group.samples)


def share_members(*groups: Group) -> bool:
    """Whether the same members of a panel, or players retrained from them, played all their games."""
    members = {tuple(group.members) for group in groups}
    return len(members) == 1 and len(*members) > 1 and all(group.is_all_panel for group in groups)


def _sum_and_count(sample: Sample, measure: str, key: Any) -> tuple[float, float]:
    if measure == "length":
        return sum(rounds * games for rounds, _, games in sample.tally.rows("rounds")), sample.tally.games
    columns = sample.seat_columns()
    if measure == "conditions":
        return columns[key].sum(), sample.tally.games
    rows = columns["has_gift"] if measure == "gift" else columns["seat" if measure == "seats" else "strategy"] == key
    return columns["wins"][rows].sum(), columns["games"][rows].sum()


def member_mean(group: Group, measure: str, key: Any = None) -> BlockMean:
    """As `block_mean`, with each member as a block."""
    members = ([_sum_and_count(sample, measure, key) for sample in own.samples] for own in group.members.values())
    sums, counts = np.array([np.sum(member, axis=0) for member in members]).T
    return BlockMean.of(sums, counts)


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

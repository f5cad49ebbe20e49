"""The luck of training, from how the members of a panel differ. Each member is one sample of it.

A figure's error comes from the jackknife: it is worked out again with each member left out in turn.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import Z95
from lfsim.analysis.stats.samples import Group, Sample

MakeTable = Callable[..., pd.DataFrame]
Bounds = tuple[float, float]
SHARES = (0.0, 1.0)
ANY_NUMBER = (-np.inf, np.inf)


def jackknife_margin(without_each: Any, z: float = Z95) -> Any:
    """From a figure with each member left out: Student's half-width, with the coverage that `z` has."""
    from scipy.special import ndtr, stdtrit

    members = len(without_each)
    if members < 2:
        return 0.0
    return -stdtrit(members - 1, ndtr(-z)) * np.sqrt((members - 1) * np.var(without_each, axis=0))


def widened(value: Any, low: Any, high: Any, margin: Any, is_whole: bool = True) -> tuple[Any, Any]:
    """The members' spread holds the luck of their own games too. Unless those are the whole, the rest is added."""
    combine = np.fmax if is_whole else np.hypot
    return value - combine(value - low, margin), value + combine(high - value, margin)


def over_members(figure_of: Callable[[Sample], Estimate], sample: Sample, bounds: Bounds = SHARES) -> Estimate:
    """One figure of a sample, with a 95% interval that covers its members."""
    found = figure_of(sample)
    if not sample.without_each_member:
        return found
    margin = jackknife_margin([figure_of(rest).value for rest in sample.without_each_member])
    low, high = np.clip(widened(found.value, found.low, found.high, margin), *bounds).tolist()
    return Estimate(found.value, low, high, found.games)


def table_over_members(
    make_table: Callable[[Group], pd.DataFrame],
    group: Group,
    figures: Sequence[str],
    keys: Sequence[str],
    z: float = Z95,
    bounds: Bounds = SHARES,
) -> pd.DataFrame:
    """`keys` name a row. The first of `figures` has `low` and `high`, and any other its own two columns."""
    table = make_table(group)
    if table.empty or not group.without_each_member:
        return table
    rows = table[list(keys)]
    again = [make_table(rest) for rest in group.without_each_member]
    again = [rows.merge(rest, how="left") if keys else rest for rest in again]
    for figure in figures:
        low, high = ("low", "high") if figure == figures[0] else (f"{figure}_low", f"{figure}_high")
        values = table[figure].to_numpy(float)
        # A row that one member alone brings about says nothing of the others.
        margin = jackknife_margin([rest[figure].to_numpy(float) for rest in again], z)
        ends = widened(values, table[low].to_numpy(), table[high].to_numpy(), np.nan_to_num(margin), group.is_all_panel)
        table = table.assign(**dict(zip((low, high), np.clip(ends, *bounds), strict=True)))
    return table


def covering_members(
    *figures: str, by: Sequence[str] = (), bounds: Bounds = SHARES
) -> Callable[[MakeTable], MakeTable]:
    """For a function that makes a table from a group, and perhaps a `z`."""

    def decorate(make_table: MakeTable) -> MakeTable:
        @wraps(make_table)
        def make(group: Group, z: float | None = None) -> pd.DataFrame:
            more = () if z is None else (z,)
            if (key := (make_table, z or Z95)) not in group.tables:
                table = table_over_members(lambda part: make_table(part, *more), group, figures, by, z or Z95, bounds)
                group.tables[key] = table
            return group.tables[key].copy()

        return make

    return decorate

"""How a setting differs from its baseline, and how even it is."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import pandas as pd

from lfsim.analysis.stats import pacing, wins
from lfsim.analysis.stats.intervals import Z95, difference, wilson, z_for
from lfsim.analysis.stats.samples import Group

# Each measure's table, the column that names its rows, and the column that holds its value.
MEASURES: dict[str, tuple[Callable[[Group, float], pd.DataFrame], str, str]] = {
    "conditions": (wins.by_condition, "condition", "share"),
    "strategies": (wins.by_strategy, "strategy", "win_rate"),
    "seats": (wins.by_seat, "seat", "win_rate"),
    "length": (pacing.mean_rounds, "", "mean"),
}


def against_baseline(measure: str, group: Group, baseline: Group, z: float = Z95) -> pd.DataFrame:
    table, _, value = MEASURES[measure]
    now, before = table(group, z), table(baseline, z)
    change = difference(*([frame[column] for column in (value, "low", "high")] for frame in (now, before)))
    columns = dict(zip(("difference", "difference_low", "difference_high"), change, strict=True))
    return now.assign(**(dict.fromkeys(columns, 0.0) if group is baseline else columns))


def unevenness(measure: str, group: Group) -> dict[str, Any]:
    """The share of games that would have to end otherwise for all to get their fair share.

    That is the largest shortfall of any set of them, so intervals for all such sets bound it.
    """
    frame = MEASURES[measure][0](group, Z95)
    shares = frame["wins"] / group.games
    fair = frame["seats"] / frame["seats"].sum() if "seats" in frame else pd.Series(1 / len(frame), frame.index)
    sets = [list(rows) for size in range(1, len(frame) + 1) for rows in combinations(frame.index, size)]
    due, got = (pd.Series([column[rows].sum() for rows in sets]) for column in (fair, shares))
    low, high = wilson(got.clip(upper=1), group.games, z_for(tests=(len(sets) + 1) // 2))
    bounds = {"unevenness": due - got, "low": due - high, "high": due - low}
    return {"games": group.games, **{key: max(float(gaps.max()), 0.0) for key, gaps in bounds.items()}}

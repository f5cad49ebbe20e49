"""Numbers in words, the same on a terminal and on a page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.stats.estimate import Estimate


def _decimals(estimate: Estimate) -> int:
    return 2 if 0 < estimate.high - estimate.low < 0.003 else 1


def number(estimate: Estimate, form: str = ".2f", unit: str = "") -> str:
    return f"{estimate.value:{form}}{unit} ({estimate.low:{form}} to {estimate.high:{form}})"


def percent(rate: Estimate) -> str:
    return number(rate * 100, f".{_decimals(rate)}f", "%")


def points(gap: Estimate, unit: str = " points") -> str:
    """A difference of two rates, in percentage points."""
    return number(gap * 100, f"+.{_decimals(gap)}f", unit)


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


_RATES = ("win_rate", "share", "weight", "against_mix", "offered", "taken", "unevenness")
_GAPS = ("difference", "worth", "surplus")
_Form = Callable[[Estimate], str]
_FORMATS: dict[str, _Form] = {
    **dict.fromkeys(_RATES, percent),
    **dict.fromkeys(_GAPS, partial(points, unit="")),
    "rating": partial(number, form="+.0f"),
    "mean": number,
}


def _plain(value: Any, column: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.1f}" if column.endswith("wins") else f"{value:,}"


def readable(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """A table's headings and rows as text, each estimate with its interval in one cell."""
    columns, names = {}, list(table.columns)
    for name in names:
        is_needless = name in ("group", "players") and (table["group"].nunique() < 2 or name == "players")
        if is_needless or name.rpartition("_")[2] in ("low", "high"):
            continue
        heading = name.replace("_", " ") if name != "group" else ""
        if name in _FORMATS:
            form = _FORMATS[name]
            if name == "difference" and "mean" in names:
                form = partial(number, form="+.2f")
            elif name in _GAPS:
                heading += ", points"
            columns[heading] = [form(Estimate.of(row, name)) for row in table.to_dict("records")]
        else:
            columns[heading] = [_plain(value, name) for value in table[name].tolist()]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]

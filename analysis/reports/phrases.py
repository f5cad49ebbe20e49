"""Numbers in words, the same on a terminal and on a page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd


def _decimals(low: float, high: float) -> int:
    return 2 if 0 < high - low < 0.003 else 1


def percent(value: float, low: float, high: float) -> str:
    places = _decimals(low, high)
    return f"{value:.{places}%} ({100 * low:.{places}f} to {100 * high:.{places}f})"


def points(value: float, low: float, high: float, unit: str = " points") -> str:
    """A difference of two rates, in percentage points."""
    places = _decimals(low, high)
    return f"{100 * value:+.{places}f}{unit} ({100 * low:+.{places}f} to {100 * high:+.{places}f})"


def number(value: float, low: float, high: float, form: str = ".2f") -> str:
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


_RATES = ("win_rate", "share", "weight", "against_mix", "offered", "taken", "unevenness")
_GAPS = ("difference", "worth", "surplus")
_Form = Callable[[float, float, float], str]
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
    for at, name in enumerate(names):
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
            columns[heading] = [form(*row) for row in table[names[at : at + 3]].to_numpy().tolist()]
        else:
            columns[heading] = [_plain(value, name) for value in table[name].tolist()]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]

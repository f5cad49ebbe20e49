"""Numbers in words, the same on a terminal and on a page."""

from collections.abc import Callable, Mapping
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


def give_or_take(estimate: Estimate, unit: str = "", scale: int = 100, places: int = 1) -> str:
    """For a narrow column; a rate, unless `scale` is 1. The margin is that of the interval's longer side."""
    margin = max(estimate.high - estimate.value, estimate.value - estimate.low)
    return f"{scale * estimate.value:.{places}f}{unit} ±{scale * margin:.{places}f}"


def each_of_these(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"each of {count:,} {thing}s"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"


Form = Callable[[Estimate], str]
bare_points: Form = partial(points, unit="")
signed: Form = partial(number, form="+.2f")
_FORMS: dict[str, Form] = {
    **dict.fromkeys(("win_rate", "share", "weight", "against_mix", "offered", "taken", "unevenness"), percent),
    **dict.fromkeys(("difference", "worth", "surplus"), bare_points),
    **dict.fromkeys(("rating", "behind_best"), partial(number, form="+.0f")),
    "mean": number,
}


def _plain(value: Any, column: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.1f}" if column.endswith("wins") else f"{value:,}"


def readable(table: pd.DataFrame, forms: Mapping[str, Form] | None = None) -> tuple[list[str], list[list[str]]]:
    """A table's headings and rows as text, each estimate with its interval in one cell.

    `forms` says how to write columns of estimates other than the usual ones. What is missing is left blank.
    """
    forms, columns, rows = _FORMS | dict(forms or {}), {}, table.to_dict("records")
    hidden = {"low", "high", *(f"{name}_{end}" for name in forms for end in ("low", "high"))}
    if "group" in table:
        hidden |= {"players", "group"} if table["group"].nunique() < 2 else {"players"}
    for name in (name for name in table.columns if name not in hidden):
        form = forms.get(name)
        # A sweep's columns are named after rule keys, which are shown as they are typed.
        is_key = not form and table[name].map(type).eq(str).all()
        heading = "" if name == "group" else name if is_key else name.replace("_", " ")
        columns[heading + ", points" * (form is bare_points)] = [
            "" if pd.isna(row[name]) else form(Estimate.of(row, name)) if form else _plain(row[name], name)
            for row in rows
        ]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]

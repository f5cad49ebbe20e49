"""Numbers in words, the same on a terminal and on a page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import listed

Form = Callable[[Estimate], str]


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


def span(values: pd.Series, form: str) -> str:
    """Such as "3 to 5", or "3" if the least and the most read alike."""
    return " to ".join(dict.fromkeys(f"{value:{form}}" for value in (values.min(), values.max())))


def first_few(names: Sequence[str], most: int = 4) -> str:
    """Such as "a, b and 3 more". Names that hold commas are parted by semicolons."""
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return "; ".join(shown) if any(", " in name for name in shown) else listed(shown)


def each_of_these(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"each of {count:,} {thing}s"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"


bare_points: Form = partial(points, unit="")
signed: Form = partial(number, form="+.2f")
_FORMS: dict[str, Form] = {
    **dict.fromkeys(("win_rate", "share", "weight", "against_mix", "offered", "taken", "unevenness"), percent),
    **dict.fromkeys(("difference", "worth", "surplus"), bare_points),
    **dict.fromkeys(("rating", "behind_best"), partial(number, form="+.0f")),
    "mean": number,
}


def _cell(row: Any, column: str, form: Form | None) -> str:
    if pd.isna(value := row[column]):
        return ""
    if form:
        return form(Estimate.of(row, column))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.1f}" if column.endswith("wins") else f"{value:,}"


def readable(table: pd.DataFrame, forms: Mapping[str, Form]) -> tuple[list[str], list[list[str]]]:
    """A table's headings and rows as text, each estimate in one cell. `forms` is for unusual columns of estimates."""
    forms = {**_FORMS, **forms}
    hidden = {"low", "high", *(f"{name}_{end}" for name in forms for end in ("low", "high"))}
    if "group" in table:
        hidden |= {"players", "group"} if table["group"].nunique() < 2 else {"players"}

    def heading(name: str) -> str:
        # A sweep's columns are named after rule keys, which are shown as they are typed.
        if name not in forms and table[name].map(type).eq(str).all():
            return "" if name == "group" else name
        return name.replace("_", " ") + (", points" if forms.get(name) is bare_points else "")

    shown = [name for name in table.columns if name not in hidden]
    rows = [[_cell(row, name, forms.get(name)) for name in shown] for row in table.to_dict("records")]
    return list(map(heading, shown)), rows

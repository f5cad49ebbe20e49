"""Numbers in words, the same on a terminal and on a page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import pandas as pd

from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import listed

Form = Callable[[Estimate], str]
# A finding tells this many rules or changes, and leaves the rest to the tables.
MOST_TOLD = 3


def _decimals(estimate: Estimate) -> int:
    return 2 if estimate.value not in (0, 1) and 0 < estimate.high - estimate.low < 0.003 else 1


def number(estimate: Estimate, form: str = ".2f", unit: str = "") -> str:
    return f"{estimate.value:{form}}{unit} ({estimate.low:{form}} to {estimate.high:{form}})"


def percent(rate: Estimate) -> str:
    return number(rate * 100, f".{_decimals(rate)}f", "%")


def points(gap: Estimate, unit: str = " points") -> str:
    """A difference of two rates, in percentage points."""
    return number(gap * 100, f"+.{_decimals(gap)}f", unit)


def percents(*rates: float) -> list[str]:
    """Whole percentages, unless it takes decimals to tell the rates from each other, or from none and all."""
    gaps = [abs(first - second) for first, second in combinations(rates, 2)]
    gaps += [3 * min(rate, 1 - rate) for rate in rates]
    closest = min((gap for gap in gaps if gap > 1e-9), default=1)
    places = 0 if closest >= 0.015 else 1 if closest >= 0.0015 else 2
    return [f"{rate:.{places if 0 < rate < 1 else 0}%}" for rate in rates]


def percentage(rate: float) -> str:
    return percents(rate)[0]


def in_points(gap: float) -> str:
    """The size of a difference of two rates, such as "5 points" or "0.4 points"."""
    size = f"{abs(100 * gap):.0f}" if abs(gap) >= 0.02 else f"{abs(100 * gap):.2g}"
    return f"{size} {'point' if size == '1' else 'points'}"


def share_told(measure: str, key: Any, share: str, games: str) -> str:
    """Such as "seat 3 wins 42% of games". A strategy's rate is that of each seat that it holds."""
    forms = {
        "conditions": "the {} goal decides {} of {}",
        "seats": "seat {} wins {} of {}",
        "strategies": "{} wins {} of its {}",
    }
    return forms[measure].format(key, share, games)


def change_told(measure: str, key: Any, was: float, now: float, games: str) -> str:
    """Such as "seat 3 wins 46% of games, up from 42%"."""
    way = "up" if now > was else "down"
    if measure == "length":
        places = 1 if abs(now - was) >= 0.15 else 2
        return f"a {games.removesuffix('s')} lasts {now:.{places}f} rounds, {way} from {was:.{places}f}"
    before, after = percents(was, now)
    return f"{share_told(measure, key, after, games)}, {way} from {before}"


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


def called(kind: str, name: str, ability: str = "") -> str:
    """One of the "animals" or "trees", with its ability."""
    return f"the {name}" + (" tree" if kind == "trees" else "") + (f" ({ability})" if ability else "")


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
    hidden |= {name for name in ("tags", "ability") if name in table and not table[name].any()}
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

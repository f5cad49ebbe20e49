"""The gift experiment of `cards`: each animal's and tree's worth against its cost."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from lfsim.analysis.reports.chart_kinds import WorthByCost
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import called, first_few, sentence

PAID_IN = {"animals": "sun", "trees": "plant"}
_FEWEST_NAMED, _MOST_NAMED = 12, 16
_NOTES = {
    "animals": "Worth is the win rate that one seat gains from an extra copy in its first deck.",
    "trees": "Worth is the win rate that one seat gains from an extra tree on b2 at the start.",
}
_CAUTION = (
    " Surplus is worth beyond what is usual for the cost."
    " A gift comes earlier than a purchase, and these bots may use it badly."
)


def _charts(kind: str, name: str, table: pd.DataFrame) -> list[Chart]:
    if table["surplus"].isna().any():
        return []
    far = table.loc[table["surplus"].abs().sort_values(ascending=False).index]
    outliers = far[far["outlier"] != ""]
    title = f"None of the {kind} is an outlier for its cost"
    if len(outliers):
        title = f"{outliers['name'].iloc[0]} is furthest from its cost: too {outliers['outlier'].iloc[0]}"
    named = dict.fromkeys([*outliers["name"].head(_MOST_NAMED), *far["name"].head(_FEWEST_NAMED)])
    return [WorthByCost(f"Cost in {PAID_IN[kind]}", list(named)).chart(name, title, table)]


def _findings(kind: str, table: pd.DataFrame) -> Iterator[str]:
    for side in ("strong", "weak"):
        rows = table[table["outlier"] == side].sort_values("surplus", ascending=side == "weak")
        if len(rows) == 1:
            yield f"{sentence(called(kind, rows['name'].iloc[0]))} is {side} for its cost."
        elif len(rows):
            yield f"{len(rows)} {kind} are {side} for their cost: {first_few(list(rows['name']), 5)}."


def gifts(kind: str, name: str, players: int, table: pd.DataFrame) -> Contents:
    """From the table of `worth`, as an exhibit called `name`. It is printed where it stands for the prices too."""
    heading = f"What a gift of each of the {kind} is worth with {players} players"
    exhibit = Exhibit(name, "As gifts", heading, table.copy, partial(_charts, kind, name), _NOTES[kind] + _CAUTION)
    exhibit.is_printed = name == kind
    return Contents(list(_findings(kind, table)), [exhibit])

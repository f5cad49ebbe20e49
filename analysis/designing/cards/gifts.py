"""The gift experiment of `cards`: each animal's and tree's worth against its cost."""

from functools import partial

import pandas as pd

from lfsim.analysis.reports.chart_kinds import WorthByCost
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import points
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import listed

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
    return [WorthByCost(f"Cost in {'sun' if kind == 'animals' else 'plant'}", list(named)).chart(name, title, table)]


def _findings(kind: str, table: pd.DataFrame) -> list[str]:
    findings = []
    for side in ("strong", "weak"):
        rows = table[table["outlier"] == side].sort_values("surplus", ascending=side == "weak")
        told = [f"{row['name']} {points(Estimate.of(row, 'surplus'))}" for row in rows.head(5).to_dict("records")]
        if told:
            more = [f"{len(rows) - len(told)} more"] * (len(rows) > len(told))
            findings.append(f"{kind.capitalize()} that are {side} for their cost: {listed(told + more)}.")
    return findings


def gifts(kind: str, name: str, players: int, table: pd.DataFrame) -> Contents:
    """From the table of `worth`, as an exhibit called `name`."""
    heading, charts = f"What a gift of each of the {kind} is worth with {players} players", partial(_charts, kind, name)
    exhibit = Exhibit(name, "As gifts", heading, table.copy, charts, _NOTES[kind] + _CAUTION, True)
    return Contents(_findings(kind, table), exhibits=[exhibit])

"""A sweep's charts: curves over one range of numbers, heat maps over two keys, and else a row for each setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lfsim.analysis.designing.changes import MEASURES
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves, Gaps, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.phrases import number, points
from lfsim.analysis.stats.estimate import Estimate

BASELINE = "baseline"
_AXES = {
    "conditions": "Share of games",
    "strategies": "Win rate per seat",
    "seats": "Win rate",
    "length": "Mean rounds",
}
_WHOLES = {"conditions": "how games are won", "strategies": "which strategy wins", "seats": "which seat wins"}
_MOST_ROWS = 50


def label_of(setting: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in setting.items())


def _subject(measure: str, row: Any) -> str:
    if measure == "length":
        return "the length of a game"
    key = row[MEASURES[measure][1]]
    return {"conditions": f"the share of {key}", "seats": f"seat {key}'s win rate"}.get(measure, f"{key}'s win rate")


def largest_change(measure: str, shown: pd.DataFrame, axes: Sequence[str], is_title: bool = False) -> str | None:
    if not len(sure := shown[shown["differs"].eq(True)]):
        return None
    row = sure.loc[sure["difference"].abs().idxmax()]
    gap, setting = Estimate.of(row, "difference"), label_of({key: row[key] for key in axes})
    where = f" with {row['players']} players" if "players" in row else ""
    if is_title:
        size = f"{abs(gap.value):.1f} rounds" if measure == "length" else f"{abs(100 * gap.value):.1f} points"
        return f"{setting} {'raises' if gap.value > 0 else 'lowers'} {_subject(measure, row)} by {size}{where}"
    size = number(gap, "+.2f", " rounds") if measure == "length" else points(gap)
    return f"{setting} moves {_subject(measure, row)} by {size}{where}"


@dataclass(frozen=True)
class SweepCharts:
    axes: Sequence[str]
    even: str
    sizes: Sequence[int]
    confirmed: Mapping[str, str]  # the most even setting, if fresh games bore it out

    def of(self, measure: str, shown: pd.DataFrame) -> list[Chart]:
        """From the rows that readers see, which begin with the baseline's at each table size."""
        charts = []
        for size in self.sizes:
            rows = shown[shown["players"] == size] if "players" in shown else shown
            is_baseline = rows[self.axes[0]] == BASELINE
            name, where = f"sweep_{measure}", ""
            if "players" in shown:
                name, where = f"{name}_{size}p", f" with {size} players"
            if is_baseline.all():
                continue
            if measure == "evenness":
                charts.append(self._evenness(name, rows[~is_baseline], where))
            else:
                charts += self._changes(measure, name, rows[~is_baseline], rows[is_baseline], where)
        return charts

    def _title(self, measure: str, rows: pd.DataFrame, subject: str, where: str) -> str:
        return largest_change(measure, rows, self.axes, is_title=True) or f"No setting clearly changes {subject}{where}"

    def _changes(self, measure: str, name: str, rows: pd.DataFrame, baseline: pd.DataFrame, where: str) -> list[Chart]:
        _, key, value = MEASURES[measure]
        unit, hue = "" if measure == "length" else "%", key or "series"
        if len(self.axes) == 2:
            down, across = sorted(self.axes, key=lambda axis: -rows[axis].nunique())
            heat = HeatMap("difference", down, across, down, across, unit=unit and "points")
            parts = [part for _, part in rows.groupby(key, sort=False)] if key else [rows]
            return [
                heat.chart(
                    name + f"_{at + 1}" * bool(key),
                    self._title(measure, part, _subject(measure, part.iloc[0]), where),
                    part,
                )
                for at, part in enumerate(parts)
            ]
        rows, baseline = (side if key else side.assign(series="") for side in (rows, baseline))
        colours = {"condition": palette.CONDITIONS, "strategy": palette.of_strategies(rows[hue])}.get(key)
        colours = colours or palette.greys(rows[hue])
        title = self._title(measure, rows, _WHOLES.get(measure, "the length of a game"), where)
        if len(self.axes) == 1 and pd.to_numeric(rows[self.axes[0]], errors="coerce").notna().all():
            levels = dict(zip(baseline[hue], baseline[value], strict=True))
            curves = Curves(value, self.axes[0], hue, colours, self.axes[0], _AXES[measure], unit, levels)
            return [curves.chart(name, title, rows)]
        rows = self._labelled(rows)
        largest = rows["difference"].abs().groupby(rows["setting"]).max().nlargest(_MOST_ROWS).index
        axis = f"{_AXES[measure]}, less the baseline's" + " (points)" * bool(unit)
        gaps = Gaps("setting", axis, ", ".join(self.axes), hue, colours, unit and "points")
        return [gaps.chart(name, title, rows[rows["setting"].isin(largest)])]

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(setting=[", ".join(values) for values in rows[list(self.axes)].to_numpy()])

    def _evenness(self, name: str, rows: pd.DataFrame, where: str) -> Chart:
        rows = self._labelled(rows).nsmallest(_MOST_ROWS, "unevenness")
        better = rows[rows["differs"].eq(True) & (rows["difference"] < 0)]
        if len(better):
            who = f"{len(better)} settings make" if len(better) > 1 else f"{label_of(better.iloc[0][self.axes])} makes"
            title = f"{who} the {self.even} more even{where}"
        elif self.confirmed:
            title = f"{label_of(self.confirmed)} came out most even in {self.even}"
            title += f" overall; here{where}" * bool(where)
        else:
            title = f"No setting clearly makes the {self.even} more even{where}"
        gaps = Gaps("setting", "Unevenness, less the baseline's (points)", ", ".join(self.axes))
        return gaps.chart(name, title, rows)

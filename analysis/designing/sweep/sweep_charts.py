"""A sweep's charts: curves over one range of numbers, heat maps over two keys, and else a row for each setting."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lfsim.analysis.designing.changes import MEASURES, NOUNS
from lfsim.analysis.designing.ordering import on_one_scale
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves, Gaps, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.phrases import change_told

BASELINE = "baseline"
_AXES = {"conditions": "Share of games", "strategies": "Win rate per seat", "seats": "Win rate", "length": "Rounds"}
_WHOLES = {"conditions": "how games are won", "strategies": "which strategy wins", "seats": "which seat wins"}
_MOST_ROWS = 50


def label_of(setting: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in setting.items())


def _subject(measure: str, row: Any) -> str:
    if measure == "length":
        return "the length of a game"
    key = row[MEASURES[measure][1]]
    return {"conditions": f"the share of {key}", "seats": f"seat {key}'s win rate"}.get(measure, f"{key}'s win rate")


def largest_change(measure: str, shown: pd.DataFrame, axes: Sequence[str], games: str) -> str | None:
    if not len(sure := shown[shown["differs"].eq(True)]):
        return None
    row = sure.loc[sure["difference"].abs().idxmax()]
    _, key, value = MEASURES[measure]
    setting = label_of({axis: row[axis] for axis in axes})
    where = f" and {row['players']} players" if "players" in row else ""
    change = change_told(measure, row.get(key), row[value] - row["difference"], row[value], games)
    return f"With {setting}{where}, {change}"


@dataclass(frozen=True)
class SweepCharts:
    axes: Sequence[str]
    even: str
    sizes: Sequence[int]
    games: str  # what the shares are of
    confirmed: Mapping[str, str]  # the most even setting, if fresh games bore it out

    def of(self, measure: str, shown: pd.DataFrame) -> Iterator[Chart]:
        """From the rows that readers see, which begin with the baseline's at each table size."""
        for size in self.sizes:
            rows = shown[shown["players"] == size] if "players" in shown else shown
            is_baseline = rows[self.axes[0]] == BASELINE
            name = f"sweep_{measure}_{size}p" if "players" in shown else f"sweep_{measure}"
            where = f" with {size} players" if "players" in shown else ""
            if is_baseline.all() or not is_baseline.any():
                continue
            if measure == "evenness":
                yield self._evenness(name, rows[~is_baseline], where)
            else:
                yield from self._changes(measure, name, rows[~is_baseline], rows[is_baseline], where)

    def _title(self, measure: str, rows: pd.DataFrame, subject: str, where: str) -> str:
        return largest_change(measure, rows, self.axes, self.games) or f"No setting clearly changes {subject}{where}"

    def _changes(self, measure: str, name: str, rows: pd.DataFrame, usual: pd.DataFrame, where: str) -> Iterator[Chart]:
        _, key, value = MEASURES[measure]
        unit = "" if measure == "length" else "%"
        hue = key or "series"
        if len(self.axes) == 2:
            down, across = sorted(self.axes, key=lambda axis: -rows[axis].nunique())
            heat = HeatMap("difference", down, across, down, across, unit=unit and "points")
            parts = [part for _, part in rows.groupby(key, sort=False)] if key else [rows]
            for at, part in enumerate(parts, start=1):
                title = self._title(measure, part, _subject(measure, part.iloc[0]), where)
                yield heat.chart(f"{name}_{at}" if key else name, title, part)
            return
        rows, usual = (side if key else side.assign(series="") for side in (rows, usual))
        colours = {"condition": palette.CONDITIONS, "strategy": palette.of_strategies(rows[hue])}.get(key)
        colours = colours or palette.greys(rows[hue])
        title = self._title(measure, rows, _WHOLES.get(measure, "the length of a game"), where)
        if len(self.axes) == 1 and (scale := on_one_scale(rows[self.axes[0]])):
            (varied,) = self.axes
            form, numbers = scale
            if form != "N":
                rows = rows.assign(N=numbers)
            x, x_axis = (varied, varied) if form == "N" else ("N", f"N in {varied}={form}")
            levels = dict(zip(usual[hue], usual[value], strict=True))
            yield Curves(value, x, hue, colours, x_axis, _AXES[measure], unit, levels).chart(name, title, rows)
            return
        rows = self._labelled(rows)
        largest = rows["difference"].abs().groupby(rows["setting"]).max().nlargest(_MOST_ROWS).index
        axis = f"{_AXES[measure]}, less the baseline's" + (" (points)" if unit else "")
        gaps = Gaps("setting", axis, ", ".join(self.axes), hue, colours, unit and "points")
        yield gaps.chart(name, title, rows[rows["setting"].isin(largest)])

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(setting=[", ".join(values) for values in rows[list(self.axes)].to_numpy()])

    def _evenness(self, name: str, rows: pd.DataFrame, where: str) -> Chart:
        rows = self._labelled(rows).nsmallest(_MOST_ROWS, "unevenness")
        better = rows[rows["differs"].eq(True) & (rows["difference"] < 0)]
        if len(better):
            who = f"{len(better)} settings make" if len(better) > 1 else f"{label_of(better.iloc[0][self.axes])} makes"
            title = f"{who} the {NOUNS[self.even]} more even{where}"
        elif self.confirmed:
            title = f"{label_of(self.confirmed)} makes the {NOUNS[self.even]} most even"
            title += f" overall; here{where}" if where else ""
        else:
            title = f"No setting clearly makes the {NOUNS[self.even]} more even{where}"
        gaps = Gaps("setting", "Unevenness, less the baseline's (points)", ", ".join(self.axes))
        return gaps.chart(name, title, rows)

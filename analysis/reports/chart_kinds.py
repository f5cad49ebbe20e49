"""The kinds of chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.charts import Drawing, Legend, wrapped
from lfsim.analysis.stats.estimate import figure_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INK = "#222222"
_GRID = "#E3E6E9"
_MARKERS = "osD^vP<>X*hp"
_LABEL_WIDTH = 22


def _whiskers(data: pd.DataFrame, column: str) -> Any:
    value, *ends = np.array(figure_in(data, column), float)
    return np.abs(ends - value)


def _entry(data: pd.DataFrame, hue: str, key: Any, mark: Any) -> Legend:
    """A lone series needs none."""
    return {f"seat {key}" if hue == "seat" else str(key): mark} if data[hue].nunique() > 1 else {}


def _scale(axis: Any, unit: str) -> None:
    if unit:
        axis.set_major_formatter(lambda tick, _: f"{round(100 * tick, 6):g}{'%' if unit == '%' else ''}")


def _lines(labels: Any, width: int, most: int = 3) -> int:
    """Those of the tallest label."""
    return max(wrapped(label, width, most).count("\n") + 1 for label in labels)


@dataclass(frozen=True)
class Bars(Drawing):
    """Horizontal bars, one row for each `label`, under a heading for each `section`."""

    value: str
    label: str
    axis: str
    hue: str = ""  # the column that gives each bar its colour
    colours: palette.Colours = field(default_factory=dict)
    fair_share: bool = False
    unit: str = "%"
    section: str = "group"

    def _places(self, data: pd.DataFrame) -> tuple[Any, list[tuple[float, str, bool]], float]:
        """Each bar's height on the chart; each tick's height, text and boldness; the height of them all."""
        places = np.zeros(len(data))
        ticks = []
        at = 0.0
        sections = data.reset_index(drop=True).groupby(self.section, sort=False)
        for section, rows in sections:
            if sections.ngroups > 1:
                text = wrapped(section, _LABEL_WIDTH - 2, 4)
                ticks.append((at + (text.count("\n") + 1.6) / 2, text, True))
                at += text.count("\n") + 1.6
            for label, bars in rows.groupby(self.label, sort=False):
                text = wrapped(f"seat {label}" if self.label == "seat" else label, _LABEL_WIDTH)
                room = max(len(bars), 0.95 * (text.count("\n") + 1)) + 0.55
                places[bars.index] = at + (room - len(bars) + 1) / 2 + np.arange(len(bars))
                ticks.append((at + room / 2, text, False))
                at += room
        return places, ticks, at

    def height(self, data: pd.DataFrame) -> float:
        return 0.75 + 0.18 * max(self._places(data)[2], 5)

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        places, ticks, height = self._places(data)
        value, low, _ = figure_in(data, self.value)
        colours = [self.colours[key] for key in data[self.hue]] if self.hue else palette.NEUTRAL
        bars = ax.barh(places, value, 0.9, color=colours)
        ax.errorbar(value, places, xerr=_whiskers(data, self.value), fmt="none", ecolor=_INK, elinewidth=1, capsize=2)
        for place, shown in zip(places, value, strict=True):
            text = f"{shown:.1%}" if self.unit else f"{shown:+.0f}"
            ax.text(1.01, place, text, transform=ax.get_yaxis_transform(), va="center", fontsize=9)
        ax.set_yticks([tick[0] for tick in ticks], [tick[1] for tick in ticks])
        for tick_label, (_, _, is_bold) in zip(ax.get_yticklabels(), ticks, strict=True):
            tick_label.set_fontweight("bold" if is_bold else "normal")
        legend = dict(zip(map(str, data[self.hue]), bars, strict=True)) if self.hue not in ("", self.label) else {}
        for _, rows in data.reset_index(drop=True).groupby(self.section) if self.fair_share else ():
            span = [places[rows.index].min() - 0.75, places[rows.index].max() + 0.75]
            (legend["fair share"],) = ax.plot([1 / rows["players"].iloc[0]] * 2, span, "--", color=_INK, lw=1)
        ax.set(ylim=(height, 0), xlabel=wrapped(self.axis, 40))
        ax.set_xlim(left=0 if low.min() >= 0 else None)
        ax.tick_params(axis="y", length=0)
        ax.locator_params(axis="x", nbins=5)
        ax.grid(axis="x", color=_GRID)
        _scale(ax.xaxis, self.unit)
        return legend


@dataclass(frozen=True)
class Curves(Drawing):
    """Lines with bands, over numbers."""

    value: str
    x: str
    hue: str
    colours: palette.Colours
    x_axis: str
    y_axis: str
    unit: str = "%"
    baseline: Mapping[Any, float] = field(default_factory=dict)  # a level to rule across, for each hue

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        placed = data.assign(_x=pd.to_numeric(data[self.x]))
        legend: Legend = {}
        for (key, rows), marker in zip(placed.groupby(self.hue, sort=False), cycle(_MARKERS)):
            rows = rows.sort_values("_x")
            value, low, high = np.array(figure_in(rows, self.value), float)
            style: dict[str, Any] = {"color": self.colours[key], "marker": marker}
            if len(rows) > 1:
                ax.fill_between(rows["_x"], low, high, color=style["color"], alpha=0.2, lw=0)
                mark: Any = ax.plot(rows["_x"], value, ms=4, markevery=1 + len(rows) // 30, **style)[0]
            else:
                mark = ax.errorbar(rows["_x"], value, _whiskers(rows, self.value), ls="", capsize=3, **style)
            legend |= _entry(data, self.hue, key, mark)
        for key, level in self.baseline.items():
            ax.axhline(level, color=self.colours[key], ls=":", lw=1.2)
        if self.baseline:
            (legend["baseline"],) = ax.plot([], [], color=_INK, ls=":", lw=1.2)
        if (placed["_x"] % 1 == 0).all():
            ax.locator_params(axis="x", nbins=10, steps=None, integer=True, min_n_ticks=1)
        ax.set(xlabel=wrapped(self.x_axis, 55), ylabel=wrapped(self.y_axis, 32))
        ax.grid(axis="y", color=_GRID)
        _scale(ax.yaxis, self.unit)
        return legend


@dataclass(frozen=True)
class Gaps(Drawing):
    """Each `difference` as a point with whiskers about a line at zero, one row for each `label`."""

    label: str
    axis: str
    label_axis: str = ""
    hue: str = ""
    colours: palette.Colours = field(default_factory=dict)
    unit: str = "points"

    def height(self, data: pd.DataFrame) -> float:
        labels = data[self.label].unique()
        return 0.8 + max((0.17 * _lines(labels, _LABEL_WIDTH, 2) + 0.03) * len(labels), 0.09 * len(data), 1.0)

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        labels = list(data[self.label].unique())
        legend: Legend = {}
        series = list(data.groupby(self.hue, sort=False)) if self.hue else [("", data)]
        for at, ((key, rows), marker) in enumerate(zip(series, cycle(_MARKERS))):
            places = rows[self.label].map(labels.index).to_numpy(float) + 0.7 * ((at + 0.5) / len(series) - 0.5)
            style: dict[str, Any] = {"fmt": marker, "color": self.colours.get(key, _INK), "ms": 4, "lw": 1.2}
            mark = ax.errorbar(rows["difference"].to_numpy(float), places, xerr=_whiskers(rows, "difference"), **style)
            legend |= _entry(data, self.hue, key, mark) if self.hue else {}
        ax.axvline(0, color=_INK, lw=1)
        ax.set_yticks(range(len(labels)), [wrapped(label, _LABEL_WIDTH, 2) for label in labels], fontsize=9)
        ax.set_yticks(np.arange(len(labels)) + 0.5, minor=True)
        ax.set(ylim=(len(labels) - 0.5, -0.5), xlabel=wrapped(self.axis, 44))
        ax.set_ylabel(wrapped(self.label_axis, 16 + 2 * len(labels)))
        ax.tick_params(axis="y", which="both", length=0)
        ax.locator_params(axis="x", nbins=6)
        ax.grid(axis="y", which="minor", color=_GRID)
        _scale(ax.xaxis, self.unit)
        return legend


@dataclass(frozen=True)
class HeatMap(Drawing):
    """Blue above `middle` and brown below it, with each cell's value and the half-width of its interval."""

    value: str
    row: str
    column: str
    row_axis: str
    column_axis: str
    middle: float = 0.0
    unit: str = "%"
    has_legend: bool = True

    def height(self, data: pd.DataFrame) -> float:
        rows = data[self.row].unique()
        return min(1.1 + max(0.42, 0.17 * _lines(rows, _LABEL_WIDTH - 3)) * len(rows), 10)

    def _cell_text(self, value: float, half: float, has_room: bool) -> str:
        if not self.unit:
            return f"{value:+.2f}\n±{half:.2f}"
        form = ("" if self.unit == "%" else "+") + (".1f" if has_room else ".0f")
        return f"{100 * value:{form}}\n±{100 * half:.1f}"

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        from matplotlib.colors import LinearSegmentedColormap
        from matplotlib.patches import Patch

        is_square = self.column == "opponent"
        rows = list(dict.fromkeys([*data[self.row], *(data[self.column] if is_square else ())]))
        columns = rows if is_square else list(data[self.column].unique())
        value, low, high = np.array(figure_in(data, self.value), float)
        grid = np.full((len(rows), len(columns)), np.nan)
        grid[data[self.row].map(rows.index), data[self.column].map(columns.index)] = value
        # Shades are scaled to the intervals too, so that mere noise stays pale.
        reach = max(float(np.abs(value - self.middle).max()), float((high - low).max()), 1e-9)
        shades = LinearSegmentedColormap.from_list("", ["#BF812D", "#FFFFFF", "#5A9BD0"])
        edges = (np.arange(len(side) + 1) - 0.5 for side in (columns, rows))
        ax.pcolormesh(*edges, grid, cmap=shades, vmin=self.middle - reach, vmax=self.middle + reach, ec="white")
        cells = zip(data[self.row], data[self.column], value, (high - low) / 2, strict=True)
        for row, column, shown, half in cells if len(columns) <= 12 and len(rows) <= 22 else ():
            text = self._cell_text(shown, half, has_room := len(columns) < 7)
            ax.text(columns.index(column), rows.index(row), text, ha="center", va="center", size=9 if has_room else 7.5)
        names = [wrapped(row, _LABEL_WIDTH - 3) for row in rows]
        heads = [wrapped(column, max(44 // len(columns), 5)) for column in columns]
        # Columns are numbered after the rows when their names would not fit beneath them.
        if is_square and max(map(len, columns)) * len(columns) > 30:
            heads = [f"({at + 1})" for at in range(len(rows))]
            names = [f"{name} {head}" for name, head in zip(names, heads, strict=True)]
        for put, labels, most in ((ax.set_yticks, names, 40), (ax.set_xticks, heads, 13)):
            step = 1 + len(labels) // most
            put(range(0, len(labels), step), labels[::step])
        ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel=wrapped(self.column_axis, 40))
        ax.set_ylabel(wrapped(self.row_axis, 14 + 4 * len(rows)))
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        level = f"{self.middle:.0%}" if self.unit == "%" else f"the baseline, in {self.unit or 'rounds'}"
        legend = {f"above {level}": Patch(color=shades(0.9)), f"below {level}": Patch(color=shades(0.1))}
        return legend if self.has_legend else {}


@dataclass(frozen=True)
class WorthByCost(Drawing):
    """Each component's worth over its cost, with the usual worth as a line and some of them named."""

    cost_axis: str
    named: Sequence[str]

    def height(self, data: pd.DataFrame) -> float:
        return 4.6

    def draw(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        alike = data.groupby("cost")["cost"]
        data = data.assign(_x=data["cost"] + 0.5 * ((alike.cumcount() + 0.5) / alike.transform("size") - 0.5))
        line = data.sort_values("cost")
        (usual,) = ax.plot(line["cost"], line["worth"] - line["surplus"], "--", color=_INK, lw=1)
        legend: Legend = {"usual for the cost": usual}
        for kind, colour, marker in (("", palette.NEUTRAL, "o"), ("strong", "#0072B2", "^"), ("weak", "#BF812D", "v")):
            if len(rows := data[data["outlier"] == kind]):
                whiskers = _whiskers(rows, "worth")
                mark = ax.errorbar(rows["_x"], rows["worth"], whiskers, fmt=marker, color=colour, ms=5, lw=1)
                legend |= {f"{kind} outlier": mark} if kind else {}
        ax.margins(x=0.08)
        self._name(ax, data)
        ax.set(xlabel=self.cost_axis, ylabel="Win rate that a gift of it adds (points)")
        ax.locator_params(axis="x", integer=True)
        ax.grid(axis="y", color=_GRID)
        _scale(ax.yaxis, "points")
        return legend

    def _name(self, ax: "Axes", data: pd.DataFrame) -> None:
        """Each name goes beside its point, or as little below it as keeps names apart."""
        width, height = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
        taken: list[tuple[float, float]] = []
        for row in data[data["name"].isin(self.named)].to_dict("records"):
            x, y = point = row["_x"], row["worth"]
            side, align = (-1, "right") if x > ax.get_xlim()[1] - 0.2 * width else (1, "left")
            middle = x + side * 0.1 * width
            while any(abs(middle - at) < 0.19 * width and abs(y - level) < 0.036 * height for at, level in taken):
                y -= 0.012 * height
            taken.append((middle, y))
            leader = {"arrowstyle": "-", "lw": 0.4, "relpos": (side < 0, 0.5)} if y != row["worth"] else None
            place = x + side * 0.018 * width, y
            ax.annotate(wrapped(row["name"], 16, 1), point, place, ha=align, va="center", size=8.5, arrowprops=leader)

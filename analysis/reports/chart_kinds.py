"""The kinds of chart. Each draws its intervals, and reads its columns by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.charts import Chart, Legend, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INK, _GRID = "#222222", "#E3E6E9"
_MARKERS = "osD^vP<>X*hp"
_LABEL_WIDTH = 22


def _bounds(data: pd.DataFrame, value: str) -> tuple[Any, Any, Any]:
    low, high = (f"{value}_{end}" if f"{value}_{end}" in data else end for end in ("low", "high"))
    return data[value].to_numpy(float), data[low].to_numpy(float), data[high].to_numpy(float)


def _whiskers(value: Any, low: Any, high: Any) -> Any:
    return np.abs([value - low, high - value])


def _entry(data: pd.DataFrame, hue: str, key: Any, mark: Any) -> Legend:
    """A lone series needs none."""
    return {f"seat {key}" if hue == "seat" else str(key): mark} if data[hue].nunique() > 1 else {}


def _scale(axis: Any, unit: str) -> None:
    from matplotlib.ticker import FuncFormatter

    if unit:
        axis.set_major_formatter(FuncFormatter(lambda tick, _: f"{round(100 * tick, 6):g}{'%' * (unit == '%')}"))


@dataclass(frozen=True)
class Bars:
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
        places, ticks, at = np.zeros(len(data)), [], 0.0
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

    def chart(self, name: str, title: str, data: pd.DataFrame) -> Chart:
        return Chart(name, title, data, self, 0.75 + 0.18 * max(self._places(data)[2], 5))

    def __call__(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        (places, ticks, height), (value, low, high) = self._places(data), _bounds(data, self.value)
        colours = [self.colours[key] for key in data[self.hue]] if self.hue else palette.NEUTRAL
        bars = ax.barh(places, value, 0.9, color=colours)
        ax.errorbar(value, places, xerr=_whiskers(value, low, high), fmt="none", ecolor=_INK, elinewidth=1, capsize=2)
        for place, shown in zip(places, value, strict=True):
            text = f"{shown:.1%}" if self.unit else f"{shown:+.0f}"
            ax.text(1.01, place, text, transform=ax.get_yaxis_transform(), va="center", fontsize=9)
        ax.set_yticks([tick[0] for tick in ticks], [tick[1] for tick in ticks])
        for tick_label, (_, _, is_bold) in zip(ax.get_yticklabels(), ticks, strict=True):
            tick_label.set_fontweight("bold" if is_bold else "normal")
        legend = dict(zip(map(str, data[self.hue]), bars, strict=True)) if self.hue not in ("", self.label) else {}
        for _, rows in data.reset_index(drop=True).groupby(self.section) if self.fair_share else ():
            span, fair = places[rows.index], 1 / rows["players"].iloc[0]
            (legend["fair share"],) = ax.plot(
                [fair] * 2, [span.min() - 0.75, span.max() + 0.75], "--", color=_INK, lw=1
            )
        ax.set(ylim=(height, 0), xlabel=wrapped(self.axis, 40))
        ax.set_xlim(left=0 if low.min() >= 0 else None)
        ax.tick_params(axis="y", length=0)
        ax.locator_params(axis="x", nbins=5)
        ax.grid(axis="x", color=_GRID)
        _scale(ax.xaxis, self.unit)
        return legend


@dataclass(frozen=True)
class Curves:
    """Lines with bands, over numbers."""

    value: str
    x: str
    hue: str
    colours: palette.Colours
    x_axis: str
    y_axis: str
    unit: str = "%"
    baseline: Mapping[Any, float] = field(default_factory=dict)  # a level to rule across, for each hue

    def chart(self, name: str, title: str, data: pd.DataFrame) -> Chart:
        return Chart(name, title, data, self)

    def __call__(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        from matplotlib.ticker import MaxNLocator

        placed = data.assign(_x=pd.to_numeric(data[self.x]))
        legend: Legend = {}
        for (key, rows), marker in zip(placed.groupby(self.hue, sort=False), cycle(_MARKERS)):
            rows = rows.sort_values("_x")
            value, low, high = _bounds(rows, self.value)
            style: dict[str, Any] = {"color": self.colours[key], "marker": marker}
            if len(rows) > 1:
                ax.fill_between(rows["_x"], low, high, color=style["color"], alpha=0.2, lw=0)
                mark: Any = ax.plot(rows["_x"], value, ms=4, markevery=1 + len(rows) // 30, **style)[0]
            else:
                mark = ax.errorbar(rows["_x"], value, _whiskers(value, low, high), ls="", capsize=3, **style)
            legend |= _entry(data, self.hue, key, mark)
        for key, level in self.baseline.items():
            ax.axhline(level, color=self.colours[key], ls=":", lw=1.2)
        if self.baseline:
            (legend["baseline"],) = ax.plot([], [], color=_INK, ls=":", lw=1.2)
        if (placed["_x"] % 1 == 0).all():
            ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.set(xlabel=wrapped(self.x_axis, 55), ylabel=wrapped(self.y_axis, 32))
        ax.grid(axis="y", color=_GRID)
        _scale(ax.yaxis, self.unit)
        return legend


@dataclass(frozen=True)
class Gaps:
    """Each `difference` as a point with whiskers about a line at zero, one row for each `label`."""

    label: str
    axis: str
    label_axis: str = ""
    hue: str = ""
    colours: palette.Colours = field(default_factory=dict)
    unit: str = "points"

    def chart(self, name: str, title: str, data: pd.DataFrame) -> Chart:
        labels = data[self.label].unique()
        lines = max(wrapped(label, _LABEL_WIDTH, 2).count("\n") + 1 for label in labels)
        row = max(0.17 * lines + 0.03, 0.09 * len(data) / len(labels))
        return Chart(name, title, data, self, 0.8 + max(row * len(labels), 1.0))

    def __call__(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        labels = list(data[self.label].unique())
        legend: Legend = {}
        series = list(data.groupby(self.hue, sort=False)) if self.hue else [("", data)]
        for at, ((key, rows), marker) in enumerate(zip(series, cycle(_MARKERS))):
            value, low, high = _bounds(rows, "difference")
            places = rows[self.label].map(labels.index).to_numpy(float) + 0.7 * ((at + 0.5) / len(series) - 0.5)
            colour = self.colours.get(key, _INK)
            mark = ax.errorbar(value, places, xerr=_whiskers(value, low, high), fmt=marker, color=colour, ms=4, lw=1.2)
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
class HeatMap:
    """Blue above `middle` and brown below it, with each cell's value and the half-width of its interval."""

    value: str
    row: str
    column: str
    row_axis: str
    column_axis: str
    middle: float = 0.0
    unit: str = "%"

    def chart(self, name: str, title: str, data: pd.DataFrame) -> Chart:
        rows = data[self.row].unique()
        lines = max(wrapped(row, _LABEL_WIDTH - 3).count("\n") + 1 for row in rows)
        return Chart(name, title, data, self, min(1.1 + max(0.42, 0.17 * lines) * len(rows), 10))

    def _cell_text(self, value: float, half: float, places: int) -> str:
        if not self.unit:
            return f"{value:+.2f}\n±{half:.2f}"
        return f"{100 * value:{'+' * (self.unit != '%')}.{places}f}\n±{100 * half:.1f}"

    def __call__(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        from matplotlib.colors import LinearSegmentedColormap
        from matplotlib.patches import Patch

        is_square = self.column == "opponent"
        rows = list(dict.fromkeys([*data[self.row], *(data[self.column] if is_square else ())]))
        columns = rows if is_square else list(data[self.column].unique())
        value, low, high = _bounds(data, self.value)
        grid = np.full((len(rows), len(columns)), np.nan)
        grid[data[self.row].map(rows.index), data[self.column].map(columns.index)] = value
        # Shades are scaled to the intervals too, so that mere noise stays pale.
        reach = max(float(np.abs(value - self.middle).max()), float((high - low).max()), 1e-9)
        shades = LinearSegmentedColormap.from_list("", ["#BF812D", "#FFFFFF", "#5A9BD0"])
        edges = (np.arange(len(side) + 1) - 0.5 for side in (columns, rows))
        ax.pcolormesh(*edges, grid, cmap=shades, vmin=self.middle - reach, vmax=self.middle + reach, ec="white")
        cells = zip(data[self.row], data[self.column], value, (high - low) / 2, strict=True)
        for row, column, shown, half in cells if len(columns) <= 12 and len(rows) <= 22 else ():
            text, size = self._cell_text(shown, half, int(len(columns) < 7)), 9 if len(columns) < 7 else 7.5
            ax.text(columns.index(column), rows.index(row), text, ha="center", va="center", fontsize=size)
        # Columns are numbered after the rows when their names would not fit beneath them.
        is_numbered = is_square and max(map(len, columns)) * len(columns) > 30
        names = [f"{wrapped(row, _LABEL_WIDTH - 3)}{f' ({at + 1})' * is_numbered}" for at, row in enumerate(rows)]
        heads = [
            f"({at + 1})" if is_numbered else wrapped(one, max(44 // len(columns), 5)) for at, one in enumerate(columns)
        ]
        for put, labels, most in ((ax.set_yticks, names, 40), (ax.set_xticks, heads, 13)):
            step = 1 + len(labels) // most
            put(range(0, len(labels), step), labels[::step])
        ax.set(
            ylim=(len(rows) - 0.5, -0.5),
            xlabel=wrapped(self.column_axis, 40),
            ylabel=wrapped(self.row_axis, 14 + 4 * len(rows)),
        )
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        level = f"{self.middle:.0%}" if self.unit == "%" else f"the baseline, in {self.unit or 'rounds'}"
        return {f"above {level}": Patch(color=shades(0.9)), f"below {level}": Patch(color=shades(0.1))}


@dataclass(frozen=True)
class WorthByCost:
    """Each component's worth over its cost, with the usual worth as a line and some of them named."""

    cost_axis: str
    named: Sequence[str]

    def chart(self, name: str, title: str, data: pd.DataFrame) -> Chart:
        return Chart(name, title, data, self, 4.6)

    def __call__(self, ax: "Axes", data: pd.DataFrame) -> Legend:
        alike = data.groupby("cost")["cost"]
        data = data.assign(_x=data["cost"] + 0.5 * ((alike.cumcount() + 0.5) / alike.transform("size") - 0.5))
        line = data.sort_values("cost")
        legend: Legend = {
            "usual for the cost": ax.plot(line["cost"], line["worth"] - line["surplus"], "--", color=_INK, lw=1)[0]
        }
        for kind, colour, marker in (("", palette.NEUTRAL, "o"), ("strong", "#0072B2", "^"), ("weak", "#BF812D", "v")):
            if len(rows := data[data["outlier"] == kind]):
                value, low, high = _bounds(rows, "worth")
                mark = ax.errorbar(rows["_x"], value, _whiskers(value, low, high), fmt=marker, color=colour, ms=5, lw=1)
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
        width, height, taken = (float(np.ptp(ax.get_xlim())), float(np.ptp(ax.get_ylim())), list[tuple[float, float]]())
        for row in data[data["name"].isin(self.named)].to_dict("records"):
            x, y, side = row["_x"], row["worth"], -1 if row["_x"] > ax.get_xlim()[1] - 0.2 * width else 1
            middle = x + side * 0.1 * width
            while any(abs(middle - at) < 0.19 * width and abs(y - level) < 0.036 * height for at, level in taken):
                y -= 0.012 * height
            taken.append((middle, y))
            leader = {"arrowstyle": "-", "lw": 0.4, "relpos": (side < 0, 0.5)} if y != row["worth"] else None
            place, align = (x + side * 0.018 * width, y), "left" if side > 0 else "right"
            ax.annotate(
                wrapped(row["name"], 16, 1),
                (x, row["worth"]),
                place,
                ha=align,
                va="center",
                fontsize=8.5,
                arrowprops=leader,
            )

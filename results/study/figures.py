"""The study's charts. They are narrow enough to read on a phone, and their titles state no result."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lfsim import Estimate
from study.headlines import ROUTE_RANGE, SEAT_LEEWAY, Case
from study.lab import ROUTES, SIZES

_COLOURS = dict(zip(ROUTES, ("#009E73", "#D55E00", "#CC79A7"), strict=True)) | {
    f"seat {seat}": colour for seat, colour in enumerate(("#0072B2", "#E69F00", "#56B4E9", "#333333"), start=1)
}
_BAND = "#E8ECEF"
_FAINT = "#8796A5"
_MARKERS = "osD^"


def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=120, metadata={"Software": None})


def _panels(title: str, height: float, rows: int = 1, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(7.5, height), layout="constrained")
    grid = figure.subplots(rows, len(SIZES), squeeze=False, **sharing)
    figure.suptitle(title, fontweight="bold")
    for ax in grid.flat:
        ax.spines[["top", "right"]].set_visible(False)
    for ax, players in zip(grid[0], SIZES, strict=True):
        ax.set_title(f"{players} players")
    return figure, grid


def _whiskers(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[abs(getattr(estimate, end) - estimate.value) for estimate in estimates] for end in ("low", "high")]


def _bars(ax: Axes, sides: Sequence[Mapping[str, Estimate]], form: str) -> None:
    """The last side is solid. Any before it is pale, and stands to its left."""
    width = 0.8 / len(sides)
    for at, side in enumerate(sides):
        shares = list(side.values())
        is_last = at == len(sides) - 1
        places = [place + width * (at - (len(sides) - 1) / 2) for place in range(len(side))]
        style: dict[str, Any] = {"color": [_COLOURS[name] for name in side], "alpha": 1 if is_last else 0.35}
        bars = ax.bar(places, [share.value for share in shares], width, yerr=_whiskers(shares), **style)
        if is_last:
            ax.bar_label(bars, [form.format(bar.value).replace("-", "−") for bar in shares], padding=2, fontsize=9)
    ax.set_xticks(range(len(sides[0])), [name.removeprefix("seat ") for name in sides[0]])
    ax.margins(y=0.15)


def balance(title: str, *sides: Sequence[Case]) -> Figure:
    figure, grid = _panels(title, 4.6, rows=2, sharey="row")
    for (routes, seats), cases in zip(grid.T, zip(*sides, strict=True), strict=True):
        routes.axhspan(*ROUTE_RANGE, color=_BAND, zorder=0)
        _bars(routes, [case.routes for case in cases], "{:.0%}")
        routes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        seats.axhspan(-100 * SEAT_LEEWAY, 100 * SEAT_LEEWAY, color=_BAND, zorder=0)
        edges = [{seat: (rate - case.fair) * 100 for seat, rate in case.seats.items()} for case in cases]
        _bars(seats, edges, "{:+z.1f}")
        seats.axhline(0, color=_FAINT, linewidth=0.8)
        seats.set_xlabel("Seat")
    grid[0, 0].set_ylabel("Share of games won")
    grid[1, 0].set_ylabel("Points over a fair share")
    figure.supxlabel("Grey marks the limits of a balanced game. Whiskers are 95% intervals.", fontsize=9)
    return figure


def ladder(title: str, climb: Sequence[Sequence[Case]], others: Sequence[Sequence[Case]], of_routes: bool) -> Figure:
    """The rungs from the top down, joined by a line; other trainings stand apart beneath."""
    rungs = [*climb, *others]
    figure, grid = _panels(title, 1.5 + 0.32 * len(rungs), sharey=True, sharex=of_routes)
    for ax, cases in zip(grid[0], zip(*rungs, strict=True), strict=True):
        for name, marker in zip(cases[0].routes if of_routes else cases[0].seats, _MARKERS, strict=False):
            shares = [case.shares[name] for case in cases]
            values = [share.value for share in shares]
            style = {"color": _COLOURS[name], "linewidth": 1}
            ax.plot(values[: len(climb)], range(len(climb)), **style)
            ax.errorbar(values, range(len(rungs)), xerr=_whiskers(shares), fmt=marker, ms=4, label=name, **style)
        ax.axvspan(
            *(ROUTE_RANGE if of_routes else (cases[0].fair - SEAT_LEEWAY, cases[0].fair + SEAT_LEEWAY)),
            color=_BAND,
            zorder=0,
        )
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.locator_params(axis="x", nbins=4)
    grid[0, 0].set_yticks(range(len(rungs)), [cases[0].who for cases in rungs])
    grid[0, 0].invert_yaxis()
    figure.legend(*grid[0, -1].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def by_size(title: str, axis: str, table: pd.DataFrame, label: str, column: str, level: Mapping[int, float]) -> Figure:
    """A point for each label at each size of table, in the order of their means, and a line at `level`."""
    order = table.groupby(label)[column].mean().sort_values().index.tolist()
    figure, grid = _panels(title, 1.4 + 0.28 * len(order), sharey=True, sharex=True)
    for ax, players in zip(grid[0], SIZES, strict=True):
        rows = table[table["players"] == players].set_index(label).loc[order].to_dict("records")
        points = [Estimate.of(row, column) * 100 for row in rows]
        ax.errorbar([point.value for point in points], order, xerr=_whiskers(points), fmt="o", ms=4, color="#0072B2")
        ax.axvline(100 * level[players], color=_FAINT, linewidth=0.8)
        ax.grid(axis="y", color=_BAND)
    figure.supxlabel(axis, fontsize=10)
    return figure

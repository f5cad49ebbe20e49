"""The study's charts."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import lfsim
from study.headlines import STANDARD
from study.lab import ROUTES, SIZES

_ROUTE_COLOURS = dict(zip(ROUTES, ("#009E73", "#D55E00", "#CC79A7"), strict=True))


def _save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=110, metadata={"Software": None})


def lfsims_own(results: lfsim.Results, name: str, path: Path, height: float) -> None:
    figure = Figure(figsize=(8.5, height), layout="constrained")
    results.chart(name, figure.add_subplot())
    _save(figure, path)


def _panels(title: str, x_axis: str, y_axis: str, share_y: bool = True) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    axes = list(figure.subplots(1, len(SIZES), sharey=share_y))
    figure.suptitle(title, fontweight="bold")
    for ax, players in zip(axes, SIZES, strict=True):
        ax.set(title=f"{players} players", xlabel=x_axis)
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel(y_axis)
    return figure, axes


def _finish(figure: Figure, path: Path) -> None:
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    _save(figure, path)


def _whiskers(rows: pd.DataFrame, value: str) -> list[pd.Series]:
    return [(rows[value] - rows["low"]).abs(), (rows["high"] - rows[value]).abs()]


def conditions(headline: pd.DataFrame, path: Path) -> None:
    rows = headline[(headline["rules"] == STANDARD) & (headline["who"] != "random") & headline["measure"].isin(ROUTES)]
    leaders = rows.groupby(["players", "measure"])["value"].mean().unstack().idxmax(axis=1)
    title = "The leading route is " + ", ".join(f"{route} at {players} players" for players, route in leaders.items())
    figure, axes = _panels(title, "Who plays", "Share of games decided")
    for ax, (_, sized) in zip(axes, rows.groupby("players"), strict=True):
        for at, route in enumerate(ROUTES):
            bars = sized[sized["measure"] == route]
            places = [place + 0.27 * (at - 1) for place in range(len(bars))]
            ax.bar(places, bars["value"], 0.25, yerr=_whiskers(bars, "value"), color=_ROUTE_COLOURS[route], label=route)
        ax.set_xticks(range(len(bars)), bars["who"])
    _finish(figure, path)


def gambles(table: pd.DataFrame, path: Path) -> None:
    figure, axes = _panels(
        "Win rate by the odds of a bust that a player accepts", "Highest odds accepted", "Win rate", False
    )
    for ax, (_, sized) in zip(axes, table.groupby("players"), strict=True):
        for line, label, colour in (
            ("one", "line affords\none action", "#0072B2"),
            ("more", "line affords\nmore", "#E69F00"),
        ):
            rows = sized[sized["actions"] == line]
            ax.errorbar(
                rows["odds"], rows["win_rate"], _whiskers(rows, "win_rate"), marker="o", ms=3, color=colour, label=label
            )
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    _finish(figure, path)


def goals(table: pd.DataFrame, path: Path) -> None:
    figure, axes = _panels("Unevenness among the named strategies as one goal moves", "The goal", "Unevenness")
    for ax, (_, sized) in zip(axes, table[table["who"] == "named"].groupby("players"), strict=True):
        for (route, rows), marker in zip(sized.groupby("goal", sort=False), "osD", strict=True):
            ax.errorbar(
                rows["at"],
                rows["unevenness"],
                _whiskers(rows, "unevenness"),
                marker=marker,
                ms=4,
                color=_ROUTE_COLOURS[str(route)],
                label=route,
            )
        ax.set_xticks(rows["at"])
    _finish(figure, path)

"""The study's charts. They are narrow enough to read on a phone, and their titles state no result."""

from collections.abc import Callable, Sequence
from math import cos, radians, sin
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

from lfsim import Estimate
from study.lab import ROUTES, SIZES
from study.shares import (
    HOUSE_PLAYERS,
    HOUSE_RULE,
    LADDER,
    LEVELS,
    MASTER,
    PANEL,
    PRINTED,
    PRINTED_ROCKS,
    Shares,
    house_rocks,
)
from study.tables import Tables
from study.trials import BUST_LIMITS, cost

_ROUTE_COLOURS = dict(zip(ROUTES, ("#009E73", "#D55E00", "#CC79A7"), strict=True))
_SEAT_COLOURS = dict(enumerate(("#0072B2", "#B87800", "#8E44AD", "#444444"), start=1))
_BLUE, _FAINT, _PALE = "#0072B2", "#8796A5", "#E8ECEF"
_BY_SKILL = (*LEVELS, PANEL, "expert", MASTER)
_WHISKERS = "Whiskers are 95% intervals."
_ROCKS = ("plant", "fragment", "attract", "fragment", "extinguish", "fragment") * 2
_ROCK_COLOURS = {"plant": "#BFE3B4", "attract": "#FBE29A", "extinguish": "#B5DAF5", "fragment": _PALE}


def save(path: Path, figure: Figure) -> None:
    figure.savefig(path, dpi=120, metadata={"Software": None})


def _figure(title: str, height: float, note: str, columns: int = 1, **layout: Any) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(7.5, height), layout="constrained")
    axes = figure.subplots(1, columns, squeeze=False, **layout)[0]
    figure.suptitle(title, fontweight="bold")
    figure.supxlabel(note, fontsize=9)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, list(axes)


def _by_size(title: str, height: float, note: str, **layout: Any) -> tuple[Figure, list[tuple[int, Axes]]]:
    figure, axes = _figure(title, height, note, len(SIZES), **layout)
    for players, ax in zip(SIZES, axes, strict=True):
        ax.set_title(f"{players} players")
    return figure, list(zip(SIZES, axes, strict=True))


def _values(figures: Sequence[Estimate]) -> list[float]:
    return [figure.value for figure in figures]


def _whiskers(figures: Sequence[Estimate]) -> list[list[float]]:
    return [[abs(getattr(figure, end) - figure.value) for figure in figures] for end in ("low", "high")]


def _in_percent(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


def _seats_by_skill(ax: Axes, found: Sequence[Shares]) -> None:
    for seat, marker in zip(found[0].seats, "osD^", strict=False):
        rates = [shares.seats[seat] for shares in found]
        style: dict[str, Any] = {"fmt": marker, "ms": 4, "lw": 1, "color": _SEAT_COLOURS[seat], "label": f"Seat {seat}"}
        ax.errorbar(_values(rates), [shares.who for shares in found], xerr=_whiskers(rates), **style)
    ax.axvline(found[0].fair, color=_FAINT, linewidth=0.8)
    ax.locator_params(axis="x", nbins=4)
    _in_percent(ax.xaxis)


def seats(tables: Tables) -> Figure:
    note = f"The line is a fair share. These are the games of five strong bots. {_WHISKERS}"
    figure, panels = _by_size("How often each seat wins the printed game", 3.2, note, sharey=True, width_ratios=SIZES)
    for players, ax in panels:
        shares = Shares(tables, PANEL, players)
        rates = list(shares.seats.values())
        colours = [_SEAT_COLOURS[seat] for seat in shares.seats]
        bars = ax.bar([f"Seat {seat}" for seat in shares.seats], _values(rates), yerr=_whiskers(rates), color=colours)
        for bar, rate in zip(bars, rates, strict=True):
            ax.text(bar.get_center()[0], 0.03, f"{rate.value:.0%}", ha="center", color="white", fontweight="bold")
        ax.axhline(shares.fair, color="black", linewidth=0.9, linestyle="--")
        _in_percent(ax.yaxis)
    return figure


def routes(tables: Tables) -> Figure:
    note = "The bots get stronger from the top down."
    figure, panels = _by_size("Which goal decides the game", 3.4, note, sharey=True)
    for players, ax in panels:
        left = [0.0] * len(_BY_SKILL)
        for route, colour in _ROUTE_COLOURS.items():
            shares = _values([Shares(tables, who, players).routes[route] for who in _BY_SKILL])
            bars = ax.barh(_BY_SKILL, shares, left=left, color=colour, label=route)
            labels = [f"{share:.0%}" if share > 0.15 else "" for share in shares]
            ax.bar_label(bars, labels, label_type="center", color="white", fontsize=9, fontweight="bold")
            left = [start + share for start, share in zip(left, shares, strict=True)]
        ax.set(xlim=(0, 1), xticks=[])
        ax.spines["bottom"].set_visible(False)
    panels[0][1].invert_yaxis()
    panels[1][1].legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False).set_in_layout(False)
    figure.supxlabel(f"\n\n{note}", fontsize=9)
    return figure


def _on_circle(rock: int, radius: float) -> tuple[float, float]:
    angle = radians(360 * rock / len(_ROCKS))
    return radius * sin(angle), radius * cos(angle)


def circle(_: Tables) -> Figure:
    note = "Each rock shows its bonus, and the grey ones give a fragment. Spirits move clockwise."
    figure, axes = _figure("Where three spirits start", 4.3, note, 2)
    starts = {"As printed": PRINTED_ROCKS[HOUSE_PLAYERS], "The house rule": house_rocks()}
    for ax, (title, rocks) in zip(axes, starts.items(), strict=True):
        for rock, bonus in enumerate(_ROCKS):
            ax.add_patch(Circle(_on_circle(rock, 1), 0.235, facecolor=_ROCK_COLOURS[bonus], edgecolor=_FAINT))
            ax.text(*_on_circle(rock, 1), bonus * (bonus != "fragment"), ha="center", va="center", fontsize=6.5)
        for seat, rock in enumerate(rocks, start=1):
            ax.add_patch(Circle(place := _on_circle(rock, 0.62), 0.135, color=_SEAT_COLOURS[seat]))
            ax.text(*place, str(seat), ha="center", va="center", color="white", fontweight="bold")
        ax.set(title=title, xlim=(-1.27, 1.27), ylim=(-1.27, 1.27), aspect="equal")
        ax.axis("off")
    return figure


def before_and_after(tables: Tables) -> Figure:
    note = f"The bots get stronger from the top down. The line is a fair share. {_WHISKERS}"
    figure, axes = _figure("How often each of three seats wins", 3.4, note, 2, sharey=True, sharex=True)
    for ax, (title, rules) in zip(
        axes, {"As printed": PRINTED, "With the house rule": HOUSE_RULE}.items(), strict=True
    ):
        _seats_by_skill(ax, [Shares(tables, who, HOUSE_PLAYERS, rules) for who in _BY_SKILL])
        ax.set_title(title)
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def favourite(tables: Tables) -> Figure:
    note = "The favourite is the seat to which the bot gives the best chance. Bands are 95% intervals."
    figure, [ax] = _figure("How often the favourite goes on to win", 3.2, note)
    for players, colour in zip(SIZES, _SEAT_COLOURS.values(), strict=False):
        rows = tables.rows("audit_favourite", table=f"{players} players").query("after_round <= 6")
        ax.plot(rows["after_round"], rows["share"], "o-", color=colour, label=f"{players} players")
        ax.fill_between(rows["after_round"], rows["low"], rows["high"], color=colour, alpha=0.2, linewidth=0)
    ax.set(xlabel="After round", ylim=(0, 1))
    ax.legend(frameon=False, ncols=3, loc="lower right")
    _in_percent(ax.yaxis)
    return figure


def animals(tables: Tables) -> Figure:
    table = tables["prices"].iloc[[*range(8), *range(-8, 0)]]
    note = "The eight most and least wanted, each with its printed price and its new one."
    figure, [ax] = _figure("How often an animal is taken when a seat can pay for it", 4.8, note)
    names = [f"{row['name']}, {row['cost']} to {row['new_cost']}" for row in table.to_dict("records")]
    ax.hlines(names, table["taken_before"], table["taken_after"], color=_PALE, linewidth=3)
    ax.plot(table["taken_before"], names, "o", color=_FAINT, label="printed prices")
    ax.plot(table["taken_after"], names, "D", color=_BLUE, label="new prices")
    ax.invert_yaxis()
    ax.set_xlim(left=0)
    ax.legend(frameon=False, loc="lower right")
    _in_percent(ax.xaxis)
    return figure


def drawing(tables: Tables) -> Figure:
    note = f"It holds no fragment, and draws whenever the chance of a bust is at most this. {_WHISKERS}"
    figure, [ax] = _figure("What a fixed rule for drawing costs a strong bot", 3, note)
    costs = [cost(tables, f"stops above {limit}%") * 100 for limit in BUST_LIMITS]
    ax.bar([f"{limit}%" for limit in BUST_LIMITS], _values(costs), yerr=_whiskers(costs), color=_BLUE)
    ax.set_ylabel("Points of win rate lost")
    return figure


def ladder(tables: Tables) -> Figure:
    figure, panels = _by_size(
        "Each seat's wins, up the ladder", 4.2, f"The line is a fair share. {_WHISKERS}", sharey=True
    )
    for players, ax in panels:
        _seats_by_skill(ax, [Shares(tables, who, players) for who in LADDER])
    panels[0][1].invert_yaxis()
    figure.legend(*panels[-1][1].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


CHARTS: dict[str, Callable[[Tables], Figure]] = {
    chart.__name__: chart for chart in (seats, circle, before_and_after, routes, favourite, animals, drawing, ladder)
}

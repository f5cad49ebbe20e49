"""The headline figures of some players under some rules: the routes' shares, the seats' win rates, the length."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import NAMED, ROUTES, SIZES, Lab

SPECIALISTS = "the named three"
# A balanced game: no route outside these shares, and no seat further than this from its fair share.
ROUTE_RANGE = (0.20, 0.47)
SEAT_LEEWAY = 0.02


def _line_ups(player: str | Path, players: int) -> list[Sequence[str | Path]]:
    """One player fills every seat. The named three sit in every line-up that holds as many of them as fit."""
    if player != SPECIALISTS:
        return [[player] * players]
    if players == 2:
        return [[name for name in NAMED if name != absent] for absent in NAMED]
    return [NAMED] if players == 3 else [[*NAMED, extra] for extra in NAMED]


def runs_of(lab: Lab, player: str | Path, players: int, games: int, **rules: Any) -> list[lfsim.Results]:
    line_ups = _line_ups(player, players)
    return [lab.play(lfsim.run, line_up, games // len(line_ups), **rules) for line_up in line_ups]


def _figures(run: lfsim.Results) -> dict[str, Estimate]:
    games = {"games": run.summary["games"]}
    figures = {row["condition"]: Estimate.of(row | games, "share") for row in run.summary["by_condition"]}
    figures |= {f"seat {row['seat']}": Estimate.of(row, "win_rate") for row in run.summary["by_seat"]}
    return figures | {"rounds": Estimate.of(run.table("mean_rounds").iloc[0], "mean")}


def seated_at(player: str | Path | dict[int, Path], players: int) -> str | Path:
    return player[players] if isinstance(player, dict) else player


def headlines(lab: Lab, who: str, player: str | Path | dict[int, Path], games: int, **rules: Any) -> pd.DataFrame:
    rows = []
    for players in SIZES:
        found = list(map(_figures, runs_of(lab, seated_at(player, players), players, games, **rules)))
        for measure in found[0]:
            mean = Estimate.mean([figures[measure] for figures in found])
            rows.append({"who": who, "players": players, "measure": measure} | mean.columns("value"))
    return pd.DataFrame(rows)


def lead_of(first: Estimate, second: Estimate) -> Estimate:
    """The gap between two shares of the same games. One rises as the other falls, so `-` would be too sure of it."""
    gap = first.value - second.value
    margin = 1.96 * (max(first.value + second.value - gap**2, 1 / first.games) / first.games) ** 0.5
    return Estimate(gap, gap - margin, gap + margin, first.games)


class Case:
    """One kind of player at one size of table, from a table of headlines."""

    def __init__(self, table: pd.DataFrame, who: str, players: int) -> None:
        rows = table[(table["who"] == who) & (table["players"] == players)].to_dict("records")
        self.who = who
        self.players = players
        self.fair = 1 / players
        self.figures = {row["measure"]: Estimate.of(row, "value") for row in rows}
        self.routes = {route: self.figures[route] for route in ROUTES}
        self.seats = {name: rate for name, rate in self.figures.items() if name.startswith("seat")}
        self.shares = self.routes | self.seats
        self.rounds = self.figures["rounds"]
        self.games = self.routes["fire"].games
        self.best_seat = max(self.seats, key=lambda name: self.seats[name].value)
        self.seat_edge = self.seats[self.best_seat] - self.fair

    @staticmethod
    def leader(shares: dict[str, Estimate]) -> str | None:
        """The highest, if it is surely above the next."""
        first, second, *_ = sorted(shares, key=lambda name: -shares[name].value)
        return first if lead_of(shares[first], shares[second]).low > 0 else None

    def _limits(self, name: str) -> tuple[float, float]:
        return ROUTE_RANGE if name in ROUTES else (self.fair - SEAT_LEEWAY, self.fair + SEAT_LEEWAY)

    @property
    def faults(self) -> dict[str, Estimate]:
        """The shares whose whole interval lies outside their limits."""
        return {
            name: share
            for name, share in self.shares.items()
            if share.high < self._limits(name)[0] or share.low > self._limits(name)[1]
        }

    @property
    def doubts(self) -> dict[str, Estimate]:
        """The shares whose interval holds one of their limits."""
        return {name: share for name, share in self.shares.items() if not all(map(share.excludes, self._limits(name)))}

    @property
    def unevenness(self) -> Estimate:
        """The share of games that would have to end otherwise for each route to decide a third.

        That is the largest shortfall of one route, or of two together.
        """
        shares = self.routes.values()
        finished = sum(share.value for share in shares)
        shortfalls = [(share - 1 / 3) * -1 for share in shares] + [share - (finished - 2 / 3) for share in shares]
        value, low, high = (max(getattr(gap, bound) for gap in shortfalls) for bound in ("value", "low", "high"))
        return Estimate(value, max(low, 0), high, self.games)


def cases(table: pd.DataFrame, who: str) -> list[Case]:
    return [Case(table, who, players) for players in SIZES]

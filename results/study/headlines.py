"""Who wins and how, among four kinds of player and under each disputed rule."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from lfsim import Estimate
from study.lab import ROUTES, SIZES, Lab, Table, specialists

STANDARD = "standard rules"
DISPUTED: dict[str, dict[str, Any]] = {
    "fragments may ignore": {"fragment_effect": "discard-or-ignore"},
    "varans per value": {"varans_per": "value"},
    "14 fire tiles": {"fire_stock": "5/5/4"},
    "no fragment chains": {"fragment_chain": False},
    "optional bonuses": {"bonus_actions": "optional"},
}
_GAMES = {"named": 72_000, "adaptive": 72_000, "search": 480, "random": 360_000}


def tables_of(lab: Lab, who: str, players: int, share: float = 1, series: str = "", **settings: Any) -> list[Table]:
    """`named` is the specialists' tables; any other strategy fills every seat."""
    lineups = specialists(players) if who == "named" else [(who,) * players]
    return [lab.table(lineup, int(_GAMES[who] * share) // len(lineups), series, **settings) for lineup in lineups]


def share_of(tables: Sequence[Table], route: str) -> Estimate:
    return Estimate.mean([table.condition(route) for table in tables])


def seat_rate(tables: Sequence[Table], seat: int) -> Estimate:
    return Estimate.mean([table.seat(seat) for table in tables])


def headlines(lab: Lab) -> pd.DataFrame:
    cases: list[tuple[str, str, dict[str, Any]]] = [(who, STANDARD, {}) for who in _GAMES]
    cases += [(who, rules, settings) for who in ("named", "adaptive") for rules, settings in DISPUTED.items()]
    rows = []
    for who, rules, settings in cases:
        for players in SIZES:
            tables = tables_of(lab, who, players, 1 / 3 if settings else 1, **settings)
            found = {route: share_of(tables, route) for route in ROUTES}
            found |= {f"seat {seat}": seat_rate(tables, seat) for seat in range(1, players + 1)}
            found["rounds"] = Estimate.mean([table.rounds for table in tables])
            case = {"who": who, "rules": rules, "players": players}
            rows += [case | {"measure": measure} | estimate.columns("value") for measure, estimate in found.items()]
    return pd.DataFrame(rows)


def _leader(rows: pd.DataFrame) -> str:
    """The highest, if its interval is clear of every other."""
    best, *others = rows.sort_values("value", ascending=False).to_dict("records")
    return str(best["measure"]) if all(best["low"] > other["high"] for other in others) else "?"


def survival(headline: pd.DataFrame) -> pd.DataFrame:
    """The leading condition and the best seat in each case."""
    rows = []
    for (who, rules), case in headline.groupby(["who", "rules"], sort=False):
        row = {"players": who, "rules": rules}
        for kind, wanted in (
            ("condition", case["measure"].isin(ROUTES)),
            ("seat", case["measure"].str.startswith("seat")),
        ):
            leaders = [_leader(case[wanted & (case["players"] == players)]).removeprefix("seat ") for players in SIZES]
            row[f"best {kind} at 2, 3, 4"] = ", ".join(leaders)
        rows.append(row)
    return pd.DataFrame(rows)

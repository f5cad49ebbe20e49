"""Which change to one goal evens the three routes best."""

from collections.abc import Sequence

import pandas as pd

from lfsim import Estimate
from study.headlines import share_of, tables_of
from study.lab import ROUTES, SIZES, Lab, Table

STEPS = (-3, -2, -1, 1, 2, 3)
_GOAL = 12


def unevenness(tables: Sequence[Table]) -> Estimate:
    """The share of games that would have to end otherwise for each route to decide a third.

    That is the largest shortfall of one route, or of two together.
    """
    shares = [share_of(tables, route) for route in ROUTES]
    finished = sum(share.value for share in shares)
    shortfalls = [(share - 1 / 3) * -1 for share in shares] + [share - (finished - 2 / 3) for share in shares]
    value, low, high = (max(getattr(one, bound) for one in shortfalls) for bound in ("value", "low", "high"))
    return Estimate(value, max(low, 0), high, shares[0].games)


def goal_changes(lab: Lab) -> pd.DataFrame:
    rows = []
    for who in ("named", "adaptive"):
        for players in SIZES:
            for route in ROUTES:
                for step in sorted((0, *STEPS)):
                    settings = {f"goal_{route}": _GOAL + step} if step else {}
                    tables = tables_of(lab, who, players, 1 / 6 if step else 1, "", **settings)
                    case = {"who": who, "players": players, "goal": route, "at": _GOAL + step}
                    rows.append(case | unevenness(tables).columns("unevenness"))
    return pd.DataFrame(rows)


def best_changes(lab: Lab, changes: pd.DataFrame) -> pd.DataFrame:
    """The best change by one point and by up to three, each measured again on fresh games."""
    rows = []
    for (who, players), cases in changes.groupby(["who", "players"], sort=False):
        for most in (0, 1, max(STEPS)):
            near = cases[(cases["at"] - _GOAL).abs().between(min(most, 1), most)]
            best = near.loc[near["unevenness"].idxmin()]
            settings = {f"goal_{best['goal']}": int(best["at"])} if most else {}
            fresh = unevenness(tables_of(lab, who, int(players), 1 / 3, "fresh", **settings))
            change = "".join(f"{key}={value}" for key, value in settings.items()) or "none"
            rows.append(
                {"who": who, "players": players, "by_at_most": most, "change": change} | fresh.columns("unevenness")
            )
    return pd.DataFrame(rows)

"""What a card or tree should cost: how demand for it falls with its price, and what a seat loses without it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import Z95, mean_and_error, wilson
from lfsim.analysis.stats.paired import figure
from lfsim.analysis.stats.samples import Sample

CHEAP, DEAR, NO_PRICE = "too cheap", "too dear", "no price makes it worth taking"
# With fewer chances a game than this, nobody can afford a card, however keen the few who can.
_FEWEST_CHANCES = 0.02
_ACTIONS = {"animals": "attract", "trees": "plant"}
_COUNTS = ("could", "did", "could_squares", "did_squares", "products")


def _turns(tally: Tally, kind: str) -> pd.DataFrame:
    """By the number of each component that could ever be taken."""
    counts = {name: dict(tally.rows(f"{_ACTIONS[kind]}_{name}")) for name in _COUNTS}  # type: ignore[arg-type]
    return pd.DataFrame(counts, dtype=float).fillna(0.0)


def _taken_when_possible(turns: Any) -> Estimate:
    """The turns of one game hang together, so they count as fewer independent ones."""
    could, rate = turns["could"], turns["did"] / turns["could"]
    spread = turns["did_squares"] - 2 * rate * turns["products"] + rate**2 * turns["could_squares"]
    independent = could**2 * (rate * (1 - rate) / spread if spread > 1e-9 else 1 / turns["could_squares"])
    low, high = wilson(rate, min(independent, could))
    return Estimate(float(rate), float(low), float(high), int(could))


def demand(tally: Tally, kind: str, number: int) -> dict[str, Any]:
    """How often a component was taken, and its `excess`: how much more than the others of its kind in these games.

    Trees are set against each other by plantings a game. Whoever can pay for a dear tree mostly plants it, so the
    share of chances taken rises with a tree's price, and says nothing of what that should be.
    """
    turns, games = _turns(tally, kind), tally.games
    others = turns.drop(index=number, errors="ignore")
    usual = float((others["did"] / (others["could"] if kind == "animals" else games)).mean()) if len(others) else 0.0
    chances, taken, wanted = 0, dict.fromkeys(Estimate(0, 0, 0, 0).beside("taken_when_possible")), None
    if number in turns.index:
        own = turns.loc[number]
        chances, wanted = int(own["could"]), _taken_when_possible(own)
        taken = dict(wanted.beside("taken_when_possible"))
        if kind == "trees":
            mean, error = map(float, mean_and_error(own["did"], own["did_squares"], games))
            wanted = Estimate(mean, mean - Z95 * error, mean + Z95 * error, games)
    is_affordable = chances >= _FEWEST_CHANCES * games
    excess = (wanted if wanted and is_affordable else Estimate(0.0, 0.0, 0.0, games)) - usual
    return {"games": games, "chances": chances, "affordable": is_affordable, **taken, **excess.beside("excess")}


def crossing(probes: Sequence[dict[str, Any]], column: str = "excess") -> float:
    """The price at which the excess is nil, on the nearest curve that never rises; -1 if it is below that at any."""
    frame = pd.DataFrame(probes).sort_values(["price", "games"]).drop_duplicates("price", keep="last")
    prices = frame["price"].to_numpy(float)
    falling = isotonic_regression(frame[column], weights=frame["games"], increasing=False).x
    if not (wanted := int((falling >= 0).sum())):
        return -1.0
    if wanted == len(prices):
        return float(prices[-1])
    return float(np.interp(0, -falling[wanted - 1 : wanted + 1], prices[wanted - 1 : wanted + 1]))


def suggestion(probes: Sequence[dict[str, Any]], cost: int, is_affordable: bool) -> dict[str, Any]:
    """From the demand at several prices, of which 0 is one. Today's cost plays no part, but for the verdict."""
    low, price, high = (round(crossing(probes, f"excess{end}")) for end in ("_low", "", "_high"))
    if high < 0:
        return {"suggested_cost": None, "suggested_low": None, "suggested_high": None, "verdict": NO_PRICE}
    verdict = DEAR if cost > high else CHEAP if cost < low and is_affordable else ""
    return {"suggested_cost": max(price, 0), "suggested_low": max(low, 0), "suggested_high": high, "verdict": verdict}


def loss_without(barred: Sample, unbarred: Sample) -> Estimate:
    """The win rate that a seat loses when it alone may not take a component, seed by seed."""
    return (figure(unbarred, "gift") - figure(barred, "gift")).estimate()

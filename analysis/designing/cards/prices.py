"""What a card or tree should cost: how demand for it falls with its price, and what a seat loses without it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.stats.estimate import Estimate, columns_of
from lfsim.analysis.stats.intervals import Z95, mean_and_error, ratio_interval, z_for
from lfsim.analysis.stats.members import ANY_NUMBER, SHARES, over_members
from lfsim.analysis.stats.paired import block_mean, member_mean, share_members
from lfsim.analysis.stats.samples import Group, Sample

CHEAP, DEAR, NO_PRICE = "too cheap", "too dear", "no price makes it worth taking"
# With fewer chances a game than this, nobody can afford a card, however keen the few who can.
_FEWEST_CHANCES = 0.02
TAKEN = "taken_when_possible"
_ACTIONS = {"animals": "attract", "trees": "plant"}
# In the order that `ratio_interval` takes them.
_COUNTS = ("did", "could", "did_squares", "products", "could_squares")


def _turns(tally: Tally, kind: str) -> pd.DataFrame:
    """By the number of each component that could ever be taken."""
    counts = {name: {row[0]: row[1] for row in tally.rows(f"{_ACTIONS[kind]}_{name}")} for name in _COUNTS}
    return pd.DataFrame(counts, dtype=float).fillna(0.0)


def demand(sample: Sample, kind: str, name: str) -> dict[str, Any]:
    """`_demand`, with intervals that cover a panel's members."""
    found = _demand(sample, kind, name)
    if found["chances"] and all(_demand(rest, kind, name)["chances"] for rest in sample.without_each_member):
        for figure, bounds in ((TAKEN, SHARES), ("excess", ANY_NUMBER)) if sample.members else ():
            found |= over_members(partial(_figure, figure, kind, name), sample, bounds).beside(figure)
    return found


def _figure(figure: str, kind: str, name: str, sample: Sample) -> Estimate:
    return Estimate.of(_demand(sample, kind, name), figure)


def _demand(sample: Sample, kind: str, name: str) -> dict[str, Any]:
    """How often a component was taken, and its `excess`: how much more than the others of its kind in these games.

    Trees are set against each other by the share of their stock that is planted. Whoever can pay for a dear tree
    mostly plants it, so the share of chances taken rises with a tree's price, and cannot say what that should be.
    """
    players, games = sample.setup.players, sample.tally.games
    rules = sample.setup.rules.at(players)
    number = rules.number_of(kind, name)
    turns = _turns(sample.tally, kind)
    turns["supply"] = turns["could"]
    if kind == "trees":
        # A kind scores once for each seat, so a larger stock is not there to be used up.
        turns["supply"] = [games * min(rules.trees[tree].stock(players), players) for tree in turns.index]
    others = turns.drop(index=number, errors="ignore")
    usual = float((others["did"] / others["supply"]).mean()) if len(others) else 0.0
    chances = int(turns["could"].get(number, 0))
    taken = dict.fromkeys(columns_of(TAKEN))
    wanted = None
    if chances:
        own = turns.loc[number]
        low, high = map(float, ratio_interval(*own[list(_COUNTS)]))
        wanted = Estimate(float(own["did"] / chances), low, high, chances)
        taken |= wanted.beside(TAKEN)
        if kind == "trees":
            mean, error = map(float, mean_and_error(own["did"], own["did_squares"], games))
            wanted = Estimate(mean, mean - Z95 * error, mean + Z95 * error, games) * float(games / own["supply"])
    is_affordable = chances >= _FEWEST_CHANCES * games
    excess = (wanted if wanted and is_affordable else Estimate(0.0, 0.0, 0.0, games)) - usual
    return {"games": games, "chances": chances, "affordable": is_affordable, **taken, **excess.beside("excess")}


def crossing(probes: Sequence[dict[str, Any]], z: float = 0.0) -> float:
    """The price at which the excess is nil, on the nearest curve that never rises; -1 if it is below that at any.

    With `z`, the excess is first moved up, or down, by that many standard errors.
    """
    frame = pd.DataFrame(probes).sort_values(["price", "games"]).drop_duplicates("price", keep="last")
    prices = frame["price"].to_numpy(float)
    errors = frame["excess_high" if z > 0 else "excess_low"] - frame["excess"]
    falling = isotonic_regression(frame["excess"] + abs(z) / Z95 * errors, weights=frame["games"], increasing=False).x
    if not (wanted := int((falling >= 0).sum())):
        return -1.0
    if wanted == len(prices):
        return float(prices[-1])
    return float(np.interp(0, -falling[wanted - 1 : wanted + 1], prices[wanted - 1 : wanted + 1]))


def price_verdict(probes: Sequence[dict[str, Any]], cost: int, is_affordable: bool, tests: int = 1) -> dict[str, Any]:
    """From the demand at several prices, of which 0 is one. Only the verdict, one of `tests`, looks at the cost."""
    sure = z_for(tests=tests)
    least, low, price, high, most = (round(crossing(probes, z)) for z in (-sure, -Z95, 0, Z95, sure))
    if most < 0:
        return {"suggested_cost": None, "suggested_low": None, "suggested_high": None, "verdict": NO_PRICE}
    prices = {"suggested_cost": price, "suggested_low": low, "suggested_high": high}
    verdict = DEAR if cost > most else CHEAP if cost < least and is_affordable else ""
    return {**{key: max(value, 0) for key, value in prices.items()}, "verdict": verdict}


def loss_without(barred: Sample, unbarred: Sample) -> Estimate:
    """The win rate that a seat loses when it alone may not take a component, seed by seed."""
    free, lacking = Group("", [unbarred.finished]), Group("", [barred.finished])
    mean = member_mean if share_members(free, lacking) else block_mean
    loss = (mean(free, "gift") - mean(lacking, "gift")).estimate()
    return replace(loss, low=max(loss.low, -1.0), high=min(loss.high, 1.0))

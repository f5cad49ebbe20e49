"""Trials of one way to play: a member of the panel plays so in one seat, among copies of itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import MEMBER, ROUTES, SIZES, Lab
from study.tables import Tables, less, member_rows, over_members

WIN_RATE, ROUNDS = "win rate", "rounds"
BUST_LIMITS = (0, 10, 25, 40, 60, 90)  # in per cent
PLANT_CARDS = ("meerkat", "caterpillar", "bat", "rhinoceros", "spider", "beaver", "crane", "woodpecker")
_GAMES = 4800
# These habits change few games, so they need many, and get them from players who do not play close calls out.
_POOR_LINE_GAMES = 48_000


@dataclass(frozen=True)
class Trial:
    player: str
    rival: str = MEMBER
    sizes: Sequence[int] = SIZES
    games: int = _GAMES


def _habit(habit: str, more: str = "") -> str:
    return f"{{study}}/variants.py:habit={habit},{more}weights={MEMBER}"


def _never(choices: str) -> str:
    return f"{MEMBER}:never={choices}"


def _route(route: str, more: str = "") -> str:
    return f"{MEMBER}:route={route}{more}"


def _attending(inattention: int) -> str:
    return f"regular:haste=0,optimism=0,inattention={inattention},weights={MEMBER}"


_RIVALS = {"never extinguish": _never("extinguish"), "buy one": _habit("buys-one"), "buy cheap": _habit("buys-cheap")}
_OF_CLAIMS = {
    **{habit: Trial(_habit(habit)) for habit in ("keeps-varans", "takes-busts", "hoards", "outward", "inward")},
    **{
        habit: Trial(_habit(habit, "breadth=0,"), f"{MEMBER}:breadth=0", games=_POOR_LINE_GAMES)
        for habit in ("bold-on-one", "timid-on-one")
    },
    **{f"{route} only": Trial(_route(route)) for route in ROUTES},
    **{
        f"{route} only, rivals {told}": Trial(_route(route), rival)
        for route in ("fire", "trees")
        for told, rival in _RIVALS.items()
    },
    "fire only, among planters": Trial(_route("fire"), _route("trees")),
    "douses, among planters": Trial(_habit("douses"), _route("trees")),
    "free, among planters": Trial(MEMBER, _route("trees")),
}
_OF_GUIDE = {
    **{f"never {action}": _never(action) for action in ("move", "plant", "extinguish", "attract")},
    **{f"never {choices}": _never(choices) for choices in ("first plant", "first b2", "a1+a3", "4-wind+7-wind")},
    "never plant cards": _never("+".join(PLANT_CARDS)),
    **{habit: _habit(habit) for habit in ("douses", "buys-cheap", "robs-for-itself", "robs-to-hurt")},
    **{f"stops above {limit}%": _habit("stops-at", f"limit={limit / 100},") for limit in BUST_LIMITS},
    "always stops above 25%": _habit("always-stops-at"),
    "trees only, never 5-plant": _route("trees", ",never=5-plant"),
    "trees only, never move": _route("trees", ",never=move"),
    "fire only, never water trees": _route("fire", ",never=3-water+6-water+8-water"),
    "fire only, never attract": _route("fire", ",never=attract"),
    "flowers only, never flower trees": _route("flowers", ",never=4-flower+9-flower"),
    "flowers only, never e2": _route("flowers", ",never=e2"),
}
TRIALS = _OF_CLAIMS | {name: Trial(player, sizes=[3]) for name, player in _OF_GUIDE.items()}
TRIALS["overlooks rivals"] = Trial(_attending(1), _attending(0), [3])


def _figures(run: lfsim.Results) -> dict[str, Estimate]:
    return {
        WIN_RATE: Estimate.of(run.summary["by_strategy"][0], "win_rate"),
        ROUNDS: Estimate.of(run.table("mean_rounds").iloc[0], "mean"),
    }


def trials(lab: Lab, _: Tables) -> pd.DataFrame:
    rows = []
    for name, trial in TRIALS.items():
        for players in trial.sizes[: len(lab.sizes)]:
            runs = lab.play_members([trial.player, *[trial.rival] * (players - 1)], trial.games)
            rows += member_rows(list(map(_figures, runs)), trial=name, players=players)
    return pd.DataFrame(rows)


def tried(tables: Tables, trial: str, players: int, measure: str = WIN_RATE) -> list[Estimate]:
    """For each member."""
    return tables.by_member("trials", "value", trial=trial, players=players, measure=measure)


def wins(tables: Tables, trial: str, players: int = 3) -> Estimate:
    return over_members(tried(tables, trial, players))


def gain(tables: Tables, trial: str, players: int, beside: str | None = None) -> list[Estimate]:
    """For each member, its win rate less that in another trial, or else less a fair share."""
    found = tried(tables, trial, players)
    return less(found, tried(tables, beside, players)) if beside else [rate - 1 / players for rate in found]


def cost(tables: Tables, trial: str, players: int = 3, beside: str | None = None) -> Estimate:
    return over_members(gain(tables, trial, players, beside)) * -1

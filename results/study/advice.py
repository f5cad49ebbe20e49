"""Advice for a player. A piece is given only for the sizes of table at which doing otherwise surely cost games."""

import pandas as pd

from lfsim import Estimate
from study.habits import among_experts
from study.lab import SIZES
from study.wording import widened

# Each habit with the advice that its loss would bear out, and what was done instead. The most useful come first.
_WARNINGS = {
    "keeps-varans": ("Spend fragments to banish varans", "Spending them only in other ways"),
    "inward": ("Do not keep your forest huddled round the first tree", "Always planting nearest to it"),
    "buys-cheap": ("Do not fill up on the cheapest cards", "Spending all your sun on them"),
    "lets-burn": ("Do not ignore the fire", "Never choosing to extinguish"),
    "stays-put": ("Use the circle", "Never choosing to move"),
    "takes-busts": ("Do not save fragments for varans alone", "Never spending one to undo a bust or drop a card"),
    "timid-on-one": ("Take some risks with a poor line", "Never risking a bust with at most one action in reach"),
    "bold-on-more": ("Do not push a good line without a fragment", "Drawing on with two actions in reach"),
    "douses": ("Do not extinguish just because you can", "Doing so at every chance"),
    "outward": ("Do not head for the corners blindly", "Always planting farthest out"),
    "bold-on-one": ("Do not push even a poor line at any odds", "Always drawing on with at most one action in reach"),
}
_FLEXIBLE = ("Keep more than one route open", "Playing for the best single route from the start")


def advice(trials: pd.DataFrame, commitment: pd.DataFrame) -> pd.DataFrame:
    """A row for each piece and size, with the change in win rate from doing otherwise."""
    best = commitment.loc[commitment.groupby("players")["gain"].idxmax()].to_dict("records")
    changes = {_FLEXIBLE: [Estimate.of(row, "gain") for row in best]}
    for habit, words in _WARNINGS.items():
        changes[words] = [among_experts(trials, players, habit) for players in SIZES]
    rows = []
    for (text, otherwise), found in changes.items():
        for players, change in zip(SIZES, found, strict=True):
            wide = widened(change, len(changes) * len(SIZES))
            case = {"advice": text, "otherwise": otherwise, "players": players}
            rows.append(case | wide.columns("change") | {"is_shown": wide.high < 0})
    table = pd.DataFrame(rows)
    sizes_shown = table.groupby("advice")["is_shown"].transform("sum")
    return table.loc[sizes_shown.sort_values(ascending=False, kind="stable").index]

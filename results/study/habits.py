"""What `expert` does, and what happens when one of its habits is forced or forbidden."""

from pathlib import Path

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import SIZES, Lab
from study.routes import ROUTE_PLAYERS
from study.variants import HABITS

AMONG_EXPERTS = "among experts"
AGAINST_FIRE = "against a fire player"
AMONG_PLANTERS = "among planters"
AGAINST_TREES = "against a trees player"
AT_LENGTH = "among experts, at length"
ROUNDS = "rounds"
_VARIANT = Path(__file__).with_name("variants.py")
# These change few games, so their effect takes more to show.
_POOR_LINE = ["bold-on-one", "timid-on-one"]
_GAMES = 6000
_GAMES_AT_LENGTH = 60_000
_OBSERVED_GAMES = 2400
_OBSERVED = ("habit_drawing", "habit_opening", "habit_trees", "habit_cells", "habit_first_cards", "habit_actions")
# The first seat's player, the player in every other seat, and the habits that the variant is given in turn.
_TRIALS: dict[str, tuple[str | Path, str | Path, list[str]]] = {
    AMONG_EXPERTS: (_VARIANT, "expert", [habit for habit in HABITS if habit not in ("none", "buys-one")]),
    AT_LENGTH: (_VARIANT, "expert", _POOR_LINE),
    AGAINST_FIRE: (ROUTE_PLAYERS["fire"], _VARIANT, ["lets-burn", "buys-one", "buys-cheap"]),
    AGAINST_TREES: (ROUTE_PLAYERS["trees"], _VARIANT, ["lets-burn", "buys-one", "buys-cheap"]),
    AMONG_PLANTERS: (_VARIANT, ROUTE_PLAYERS["trees"], ["douses"]),
}


def trials(lab: Lab) -> pd.DataFrame:
    """The first player's win rate and the game's length under each habit, and their changes on the same seeds."""
    rows = []
    for trial, (first, rival, habits) in _TRIALS.items():
        for players in SIZES:
            line_up = [first, *[rival] * (players - 1)]
            games = _GAMES_AT_LENGTH if trial == AT_LENGTH else _GAMES
            sweep = lab.play(lfsim.sweep, line_up, games, vary={"variant.habit": ["none", *habits]})
            rates = sweep.table("sweep_strategies")
            rates = rates[rates["strategy"] == rates["strategy"].iloc[0]]
            for measure, table, column in (
                ("win rate", rates, "win_rate"),
                (ROUNDS, sweep.table("sweep_length"), "mean"),
            ):
                rows += [
                    {"trial": trial, "players": players, "habit": row["variant.habit"], "measure": measure}
                    | Estimate.of(row, column).columns("value")
                    | Estimate.of(row, "difference").beside("change")
                    for row in table.to_dict("records")
                    if row["variant.habit"] in ("none", *habits)
                ]
    return pd.DataFrame(rows)


def tried(
    table: pd.DataFrame, trial: str, players: int, habit: str, column: str = "change", measure: str = "win rate"
) -> Estimate:
    found = table.set_index(["trial", "players", "habit", "measure"]).sort_index()
    return Estimate.of(found.loc[trial, players, habit, measure], column)


def among_experts(table: pd.DataFrame, players: int, habit: str, column: str = "change") -> Estimate:
    """From the longest trial that the habit had."""
    return tried(table, AT_LENGTH if habit in _POOR_LINE else AMONG_EXPERTS, players, habit, column)


def observed(lab: Lab) -> dict[str, pd.DataFrame]:
    runs = [lab.play(lfsim.run, ["expert"] * players, _OBSERVED_GAMES, decisions=True) for players in SIZES]
    return {
        name: pd.concat([run.table(name) for run in runs], ignore_index=True).drop(columns=["group", "strategy"])
        for name in _OBSERVED
    }

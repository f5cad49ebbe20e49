"""What the panel does at a table of three. These tables describe its play, and test nothing."""

from collections.abc import Callable

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import ROUTES, Lab
from study.shares import PANEL
from study.tables import Tables, member_rows

_PLAYERS, _GAMES = 3, 4800
_COUNTS = ("plant_actions", "move_actions", "extinguish_actions", "attract_actions", "steals", "rounds")


def observed(name: str) -> Callable[[Lab, Tables], pd.DataFrame]:
    """One of lfsim's own tables of habits."""

    def measure(lab: Lab, _: Tables) -> pd.DataFrame:
        run = lab.play(lfsim.run, [PANEL] * _PLAYERS, _GAMES, decisions=True)
        return run.table(name).drop(columns=["group", "strategy", "players"])

    return measure


def _means(games: pd.DataFrame) -> dict[str, Estimate]:
    return {count: Estimate.paired(games[count].to_numpy(), 0 * games[count].to_numpy()) for count in _COUNTS}


def winners(lab: Lab, _: Tables) -> pd.DataFrame:
    """What a winner by each route did in its game. Actions include bonus actions."""
    runs = lab.play_members(["{member}"] * _PLAYERS, _GAMES, summary_only=False)
    won = [run.games().query("win_share == 1") for run in runs]
    by_route = {route: [_means(games[games[f"met_{route}"]]) for games in won] for route in ROUTES}
    return pd.DataFrame(row for route, found in by_route.items() for row in member_rows(found, route=route))

"""The routes: a tournament of the players that keep to one, and what keeping to one costs."""

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import NAMED, ROUTES, SIZES, Lab

ROUTE_PLAYERS = {route: f"expert:route={route}" for route in ROUTES}
# For each line-up, of which there are 21, 56 and 126.
_TOURNAMENT_GAMES = {2: 2400, 3: 720, 4: 360}
_GAMES = 7200


def tournament(lab: Lab) -> pd.DataFrame:
    entrants = [ROUTE_PLAYERS["fire"], NAMED[0]] if lab.is_quick else [*ROUTE_PLAYERS.values(), *NAMED]
    tables = [
        lab.play(lfsim.tournament, entrants, games, players=players).table("by_strategy")
        for players, games in _TOURNAMENT_GAMES.items()
    ]
    return pd.concat(tables, ignore_index=True).drop(columns="group")


def gain_among(lab: Lab, player: str, rival: str, players: int) -> Estimate:
    """A player's win rate among copies of a rival, less its fair share."""
    run = lab.play(lfsim.run, [player, *[rival] * (players - 1)], _GAMES)
    return Estimate.of(run.summary["by_strategy"][0], "win_rate") - 1 / players


def commitment(lab: Lab) -> pd.DataFrame:
    return pd.DataFrame(
        {"players": players, "route": route} | gain_among(lab, player, "expert", players).columns("gain")
        for players in SIZES
        for route, player in ROUTE_PLAYERS.items()
    )

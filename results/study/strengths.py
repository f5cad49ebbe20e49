"""How strong the study's players are: each against `expert`, and those that keep to a route against each other."""

import pandas as pd

import lfsim
from lfsim import Estimate
from study.lab import NAMED, ROUTES, Lab
from study.shares import LADDER, MASTER, SPECIALISTS
from study.tables import Tables

_ROUTE_PLAYERS = [f"expert:route={route}" for route in ROUTES]
_GAMES, _MASTER_GAMES = 4800, 1200
# For each line-up, of which there are 21, 56 and 126.
_TOURNAMENT_GAMES = {2: 1200, 3: 360, 4: 168}


def strengths(lab: Lab, _: Tables) -> pd.DataFrame:
    """Heads-up."""
    rows = []
    for who in (*(who for who in LADDER if who not in ("expert", SPECIALISTS)), *_ROUTE_PLAYERS):
        run = lab.play(lfsim.run, [who, "expert"], _MASTER_GAMES if who == MASTER else _GAMES)
        rows.append({"who": who} | Estimate.of(run.summary["by_strategy"][0], "win_rate").columns("win_rate"))
    return pd.DataFrame(rows)


def tournament(lab: Lab, _: Tables) -> pd.DataFrame:
    entrants = [_ROUTE_PLAYERS[0], NAMED[0]] if lab.is_quick else [*_ROUTE_PLAYERS, *NAMED]
    found = [lab.play(lfsim.tournament, entrants, _TOURNAMENT_GAMES[size], players=size) for size in lab.sizes]
    table = pd.concat([results.table("by_strategy") for results in found], ignore_index=True)
    return table[["players", "strategy", "games", "win_rate", "low", "high"]]

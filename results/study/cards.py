"""Cards and trees: what `expert` takes, what it loses without, and what it would pay."""

import pandas as pd

import lfsim
from study.lab import Lab

PLAYERS = 3
KINDS = ("animals", "trees")
_GAMES = 1440
_CLOSER_GAMES = 6000
_FAVOURITES = 4
_QUICKLY = ["wolf", "3-sun"]


def cards(lab: Lab) -> dict[str, pd.DataFrame]:
    """All of them, the most taken first. Then, on fresh games and more of them, the few that seem to matter most."""
    only = _QUICKLY if lab.is_quick else []
    survey = lab.play(lfsim.cards, ["expert"], _GAMES, players=PLAYERS, only=only)
    tables = {
        kind: survey.table(kind).sort_values("taken_when_possible", ascending=False, kind="stable") for kind in KINDS
    }
    # A survey this size cannot rank animals by their small losses, nor trees by a share that rises with the price.
    animals = tables["animals"].query("affordable")
    trees = tables["trees"].sort_values("loss_without", ascending=False)
    favourites = [*animals["name"].head(_FAVOURITES), *trees["name"].head(_FAVOURITES)]
    closer = lab.play(lfsim.cards, ["expert"], _CLOSER_GAMES, players=PLAYERS, only=favourites)
    found = pd.concat([closer.table(kind) for kind in KINDS if kind in closer.table_names])
    return tables | {"favourites": found.sort_values("loss_without", ascending=False, kind="stable")}


def mispriced(animals: pd.DataFrame, verdict: str) -> pd.DataFrame:
    """Those with a verdict, by how far today's cost lies outside the suggested range."""
    wrong = animals[animals["verdict"] == verdict]
    beyond = pd.concat([wrong["suggested_low"] - wrong["cost"], wrong["cost"] - wrong["suggested_high"]], axis=1)
    return wrong.assign(beyond=beyond.max(axis=1)).sort_values("beyond", ascending=False, kind="stable")

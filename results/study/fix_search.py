"""The search for a house rule that evens seats and routes for strong players, and harms no weaker ones.

At each size of table it narrows the starting rocks down in three rounds. Then it tries each goal one higher and lower.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import pandas as pd

import lfsim
from study.lab import ROUTES, Lab
from study.shares import PANEL, PRINTED_ROCKS
from study.tables import Tables

_ROCKS, _GOAL = 12, 12
_MOST_MOVED = 2
_STRONG, _WEAK = (PANEL, "expert"), ("novice", "regular")
# For each round: its strong players, its weak ones, the games of each, and how many settings go on.
_ROUNDS: tuple[tuple[Sequence[str], Sequence[str], int, int], ...] = (
    (["expert:breadth=0"], [], 480, 24),
    (["panel:breadth=0"], _WEAK, 2400, 4),
    (_STRONG, _WEAK, 7200, 1),
)
_GOAL_GAMES = 2400
# As in `lfsim balance`, the seats count three times as much as the routes.
_WEIGHT_OF_SEATS = 3
# A further change must take so much off the imbalance. A weaker player's may rise by so much, which is about its noise.
_WORTH_A_CHANGE, _HARMLESS = 0.015, 0.02


def _spelt(rocks: Sequence[int]) -> str:
    return "/".join(map(str, rocks))


def _moved(rocks: Sequence[int]) -> int:
    return sum(rock != was for rock, was in zip(rocks, PRINTED_ROCKS[len(rocks)], strict=True))


def _arrangements(players: int) -> list[str]:
    """The circle repeats after six rocks, so of two that are half a turn apart the nearer to the printed one stays."""
    found: dict[tuple[int, ...], tuple[int, ...]] = {}
    for rocks in sorted(permutations(range(_ROCKS), players), key=_moved):
        if _moved(rocks) <= _MOST_MOVED:
            found.setdefault(min(rocks, tuple((rock + _ROCKS // 2) % _ROCKS for rock in rocks)), rocks)
    return list(map(_spelt, found.values()))


def _unevenness(table: pd.DataFrame, key: str, column: str) -> pd.Series:
    table = table[table[key] != "baseline"]
    fair = 1 / table.groupby(key)[column].transform("size")
    return (table[column] - fair).abs().groupby(table[key].astype(str), sort=False).sum() / 2


def _played(
    lab: Lab, who: str, players: int, games: int, key: str, values: Sequence[Any], **rules: Any
) -> pd.DataFrame:
    sweep = lab.play(lfsim.sweep, [who] * players, games, vary={key: list(values)}, **rules)
    seats = _unevenness(sweep.table("sweep_seats"), key, "win_rate")
    routes = _unevenness(sweep.table("sweep_conditions"), key, "share")
    table = pd.DataFrame({"seats": seats, "routes": routes, "imbalance": routes + _WEIGHT_OF_SEATS * seats})
    return table.rename_axis("setting").reset_index().assign(who=who, games=lab.games(games))


def _ranked(found: pd.DataFrame, strong: Sequence[str], baseline: str) -> list[str]:
    """The best first, without those that are worse than the baseline for any player."""
    imbalance = found.pivot(index="setting", columns="who", values="imbalance")
    is_harmless = (imbalance - imbalance.loc[baseline] <= _HARMLESS).all(axis=1)
    score = imbalance[list(strong)].mean(axis=1) + _WORTH_A_CHANGE * found.groupby("setting")["changes"].first()
    return list(score[is_harmless].sort_values(kind="stable").index)


def _at_size(lab: Lab, players: int) -> Iterator[pd.DataFrame]:
    key, printed = f"start_rocks_{players}p", _spelt(PRINTED_ROCKS[players])
    left = _arrangements(players)[: 2 if lab.is_quick else None]
    for number, (strong, weak, games, kept) in enumerate(_ROUNDS, start=1):
        settings = list(dict.fromkeys([printed, *left]))
        found = pd.concat(_played(lab, who, players, games, key, settings) for who in (*strong, *weak))
        found["changes"] = [_moved([int(rock) for rock in setting.split("/")]) for setting in found["setting"]]
        left = _ranked(found, strong, printed)[:kept]
        yield found.assign(players=players, round=number, goes_on=found["setting"].isin(left))
    [rocks] = left
    for route in ROUTES[: 1 if lab.is_quick else None]:
        goals = [_GOAL - 1, _GOAL, _GOAL + 1]
        found = pd.concat(
            _played(lab, who, players, _GOAL_GAMES, f"goal_{route}", goals, settings={key: rocks})
            for who in (*_STRONG, *_WEAK)
        )
        found["changes"] = (found["setting"] != str(_GOAL)).astype(int)
        found["goes_on"] = found["setting"] == _ranked(found, _STRONG, str(_GOAL))[0]
        yield found.assign(players=players, round=len(_ROUNDS) + 1, setting=f"goal_{route}=" + found["setting"])


def winners(tables: Tables, players: int) -> list[str]:
    """The rocks that it chose, and then any goal that it would change."""
    chosen = tables.rows("fix_search", players=players, goes_on=True).drop_duplicates(["round", "setting"])
    return list(chosen.query(f"round == {len(_ROUNDS)} or round > {len(_ROUNDS)} and changes > 0")["setting"])


def fix_search(lab: Lab, _: Tables) -> pd.DataFrame:
    found = pd.concat([table for players in lab.sizes for table in _at_size(lab, players)], ignore_index=True)
    return found[["players", "round", "setting", "changes", "who", "games", "seats", "routes", "imbalance", "goes_on"]]

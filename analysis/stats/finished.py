"""A table's main figure counts every game. Beside it stands the same figure among finished games, which readers see."""

from collections.abc import Callable
from functools import wraps

import pandas as pd

from lfsim.analysis.stats.estimate import columns_of
from lfsim.analysis.stats.samples import Group

MakeTable = Callable[[Group], pd.DataFrame]


def _main_figure(table: pd.DataFrame) -> list[str]:
    return [next(name for name in ("win_rate", "share", "mean", "unevenness") if name in table), "low", "high"]


def _counterparts(table: pd.DataFrame) -> dict[str, str]:
    """For each column of all games, the name of the same among finished games."""
    names = dict(zip(["games", *_main_figure(table)], ["finished", *columns_of("among_finished")], strict=True))
    return names | {name: f"finished_{name}" for name in columns_of("difference") if name in table}


def beside_finished(table: pd.DataFrame, finished: pd.DataFrame) -> pd.DataFrame:
    """Adds the count of `finished` games, `among_finished`, and any `finished_difference`, with their intervals."""
    return table.assign(**{name: finished[column] for column, name in _counterparts(table).items()})


def with_finished(make_table: MakeTable) -> MakeTable:
    @wraps(make_table)
    def make(group: Group) -> pd.DataFrame:
        table = make_table(group)
        return beside_finished(table, make_table(group.finished) if group.unfinished else table)

    return make


def as_finished(table: pd.DataFrame, fewest: int = 1) -> pd.DataFrame:
    """With the finished games in place of all games, for the rows that have at least `fewest`."""
    names = _counterparts(table)
    shown = table.assign(**{column: table[name] for column, name in names.items()})
    if "seats" in table and not table["games"].equals(table["finished"]):
        shown = shown.drop(columns="seats")
    return shown[shown["games"] >= fewest].drop(columns=list(names.values()))

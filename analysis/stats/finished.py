"""A table's main figure counts every game. Beside it stands the same figure among finished games, which readers see."""

from collections.abc import Callable
from functools import wraps

import pandas as pd

from lfsim.analysis.stats.estimate import columns_of
from lfsim.analysis.stats.samples import Group

MakeTable = Callable[[Group], pd.DataFrame]
_AMONG_FINISHED = columns_of("among_finished")


def _main_figure(table: pd.DataFrame) -> list[str]:
    return [next(name for name in ("win_rate", "share", "mean") if name in table), "low", "high"]


def with_finished(make_table: MakeTable) -> MakeTable:
    """Adds the count of `finished` games, and `among_finished` with its interval."""

    @wraps(make_table)
    def make(group: Group) -> pd.DataFrame:
        table = make_table(group)
        finished = make_table(group.finished) if group.unfinished else table
        figure = {name: finished[column] for name, column in zip(_AMONG_FINISHED, _main_figure(table), strict=True)}
        return table.assign(finished=finished["games"], **figure)

    return make


def as_finished(table: pd.DataFrame) -> pd.DataFrame:
    """With the finished games in place of all games, and without the rows that have none."""
    columns = dict(zip(["games", *_main_figure(table)], ["finished", *_AMONG_FINISHED], strict=True))
    shown = table.assign(**{name: table[column] for name, column in columns.items()})
    if "seats" in table and not table["games"].equals(table["finished"]):
        shown = shown.drop(columns="seats")
    return shown[shown["games"] > 0].drop(columns=list(columns.values()))

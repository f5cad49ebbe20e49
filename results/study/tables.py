"""The study's tables, by name. Each is measured when it is first needed, or else read from its file."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import stdev
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from lfsim import Estimate

# In a column `member`, this marks the figure of all members together, or that of a player who has none.
WHOLE = 0


def as_csv(table: pd.DataFrame) -> str:
    return str(table.to_csv(index=False, float_format="%.5f", lineterminator="\n"))


class Tables:
    """A table is always seen as its file holds it, so the pages follow from the files alone."""

    def __init__(self, text_of: Callable[[str], str]) -> None:
        self._text_of = text_of
        self.texts: dict[str, str] = {}
        self._tables: dict[str, pd.DataFrame] = {}

    @staticmethod
    def stored_in(folder: Path) -> "Tables":
        return Tables(lambda name: (folder / f"{name}.csv").read_text(encoding="utf-8"))

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self.texts[name] = self._text_of(name)
            self._tables[name] = pd.read_csv(io.StringIO(self.texts[name]), keep_default_na=False, na_values=[""])
        return self._tables[name]

    def rows(self, name: str, /, **where: object) -> pd.DataFrame:
        table = self[name]
        return table[(table[list(where)] == pd.Series(where)).all(axis=1)] if where else table

    def row(self, name: str, /, **where: object) -> dict[Any, Any]:
        [row] = self.rows(name, **where).to_dict("records")
        return dict(row)

    def figure(self, name: str, column: str, /, **where: object) -> Estimate:
        return Estimate.of(self.row(name, **where), column)

    def by_member(self, name: str, column: str, /, **where: object) -> list[Estimate]:
        rows = self.rows(name, **where)
        apart = rows[rows["member"] != WHOLE]
        return [Estimate.of(row, column) for row in (apart if len(apart) else rows).to_dict("records")]


def over_members(figures: Sequence[Estimate]) -> Estimate:
    """Their mean, with Student's interval on how they differ. It is never narrower than that of the games alone."""
    mean = Estimate.mean(figures)
    if len(figures) == 1:
        return mean
    margin = float(stdtrit(len(figures) - 1, 0.975)) * stdev(one.value for one in figures) / len(figures) ** 0.5
    return replace(mean, low=min(mean.low, mean.value - margin), high=max(mean.high, mean.value + margin))


def less(first: Sequence[Estimate], second: Sequence[Estimate]) -> list[Estimate]:
    """Within each member."""
    return [one - other for one, other in zip(first, second, strict=True)]


def member_rows(found: Sequence[Mapping[str, Estimate]], **keys: object) -> list[dict[str, object]]:
    """For each measure, a row for the whole and one for each member, if there are several."""
    rows = []
    for measure in found[0]:
        figures = [member[measure] for member in found]
        for member, figure in enumerate([over_members(figures), *(figures if len(figures) > 1 else ())]):
            rows.append({**keys, "measure": measure, "member": member} | figure.columns("value"))
    return rows

"""What a report is made of, before it is printed, drawn or saved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.phrases import Form, readable
from lfsim.analysis.stats.samples import Group

# Below this, intervals rest too much on their approximation to support a finding.
FEWEST_GAMES_FOR_FINDINGS = 50


@dataclass
class Exhibit:
    """One table and its charts. Each is worked out only if it is asked for."""

    name: str
    section: str
    heading: str
    make_table: Callable[[], pd.DataFrame]
    make_charts: Callable[[pd.DataFrame], list[Chart]] = lambda table: []
    note: str = ""
    is_printed: bool = False  # on a terminal, without --all
    make_shown: Callable[[pd.DataFrame], pd.DataFrame] = lambda table: table  # what readers and charts get of it
    forms: Mapping[str, Form] = field(default_factory=dict)  # see `readable`
    is_open: bool = False  # on the page, its numbers need no click

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.make_table()

    @cached_property
    def shown(self) -> pd.DataFrame:
        return self.make_shown(self.table)

    @cached_property
    def charts(self) -> list[Chart]:
        return self.make_charts(self.shown) if len(self.shown) else []

    def as_text(self, most_rows: int | None = None) -> tuple[list[str], list[list[str]]]:
        return readable(self.shown.iloc[:most_rows], self.forms)


@dataclass
class Contents:
    NO_FINDING: ClassVar[str] = "None: these games show no difference that chance could not explain."

    findings: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)  # for --json
    scope: str = ""  # the players and rules that the findings are about
    title: str = ""  # of the page, if not the usual one
    appendix: Sequence[str] = ()  # sections that the page folds away

    def extend(self, other: "Contents") -> None:
        self.findings += other.findings
        self.warnings += other.warnings
        self.exhibits += other.exhibits
        self.summary |= other.summary
        self.title, self.appendix = other.title or self.title, [*self.appendix, *other.appendix]


def stacked(groups: Sequence[Group], make_table: Callable[[Group], pd.DataFrame]) -> pd.DataFrame:
    """One table for all groups, side by side and never pooled."""
    frames = []
    for group in groups:
        frame = make_table(group)
        frames.append(frame.assign(group=group.label, players=group.players)[["group", "players", *frame.columns]])
    return pd.concat(frames, ignore_index=True)


def with_rivals(table: pd.DataFrame) -> pd.DataFrame:
    """Without the groups of one strategy, which can only win its share against itself."""
    return table[table.groupby("group")["strategy"].transform("nunique") > 1]


def as_decided(table: pd.DataFrame) -> pd.DataFrame:
    """Each difference with the corrected interval, which is the one that says whether it is real."""
    ends = {f"corrected_{end}": f"difference_{end}" for end in ("low", "high")}
    return table.drop(columns=list(ends.values())).rename(columns=ends)


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.drop(columns=["group", "players"], errors="ignore").to_dict("records")


def suffix_of(group: Group, groups: Sequence[Group]) -> str:
    """What tells the file of one group's chart from another's."""
    if len(groups) == 1:
        return ""
    if len({one.players for one in groups}) == len(groups):
        return f"_{group.players}p"
    return f"_{[one.label for one in groups].index(group.label) + 1}"


def within(group: Group, groups: Sequence[Group], told: str) -> str:
    return told if len(groups) == 1 else f"{group.label}: {told}"

"""What a report is made of, before it is printed, drawn or saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from lfsim.analysis.reports.charts import Chart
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
    is_printed: bool = False

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.make_table()

    @cached_property
    def charts(self) -> list[Chart]:
        return self.make_charts(self.table) if len(self.table) else []


@dataclass
class Contents:
    findings: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)  # for --json
    scope: str = ""  # the players and rules that the findings are about

    def extend(self, other: "Contents") -> None:
        self.findings += other.findings
        self.warnings += other.warnings
        self.exhibits += other.exhibits
        self.summary |= other.summary


def stacked(groups: Sequence[Group], table: Callable[[Group], pd.DataFrame]) -> pd.DataFrame:
    """One table for all groups, side by side and never pooled."""
    frames = []
    for group in groups:
        frame = table(group)
        frames.append(frame.assign(group=group.label, players=group.players)[["group", "players", *frame.columns]])
    return pd.concat(frames, ignore_index=True)


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.drop(columns=["group", "players"], errors="ignore").to_dict("records")


def suffix_of(group: Group, groups: Sequence[Group]) -> str:
    """What tells the file of one group's chart from another's."""
    if len(groups) == 1:
        return ""
    if len({one.players for one in groups}) == len(groups):
        return f"_{group.players}p"
    return f"_{[one.label for one in groups].index(group.label) + 1}"


def within(group: Group, groups: Sequence[Group], sentence: str) -> str:
    return sentence if len(groups) == 1 else f"{group.label}: {sentence}"

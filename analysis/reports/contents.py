"""What a report is made of, before it is printed, drawn or saved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from statistics import mode
from typing import Any

import pandas as pd

from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.phrases import Form, readable, sentence
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import Message, listed

# Below this, intervals rest too much on their approximation to support a finding.
FEWEST_GAMES_FOR_FINDINGS = 50
NO_FINDING = "These games show no difference that chance could not explain."
# In place of an exhibit's name, for a page that opens with no chart.
NO_LEAD = "-"

MakeCharts = Callable[[pd.DataFrame], Iterable[Chart]]


@dataclass
class Exhibit:
    """One table and its charts. Each is worked out only if it is asked for."""

    name: str
    section: str
    heading: str
    make_table: Callable[[], pd.DataFrame]
    make_charts: MakeCharts = lambda table: []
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
        return list(self.make_charts(self.shown)) if len(self.shown) else []

    def as_text(self, most_rows: int | None = None) -> tuple[list[str], list[list[str]]]:
        return readable(self.shown.iloc[:most_rows], self.forms)


@dataclass(frozen=True)
class Caveat:
    """What may undermine some findings."""

    text: str
    is_note: bool = False  # it is told beneath the findings, and is no warning
    headline: str = ""  # of a grave one, which is told among the findings too, straight after the verdict


@dataclass(frozen=True)
class Verdict:
    """What a section of a page comes to. It stands under the section's heading."""

    word: str
    text: str
    note: str


@dataclass
class Contents:
    findings: list[str] = field(default_factory=list)  # the verdict comes first
    exhibits: list[Exhibit] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)  # for --json
    caveats: list[Caveat] = field(default_factory=list)
    scope: str = ""  # the players and rules that the findings are about
    title: str = ""  # of the page
    appendix: Sequence[str] = ()  # sections that the page folds away
    lead: str = ""  # the exhibit whose first chart shows the verdict
    no_finding: str = ""  # why there is none, if that is known
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by section

    @property
    def verdict(self) -> str:
        return self.findings[0] if self.findings else self.no_finding or NO_FINDING

    @property
    def told(self) -> list[str]:
        """The verdict, anything grave that undermines it, and the other findings."""
        grave = [" " + caveat.headline for caveat in self.caveats if caveat.headline]
        return [self.verdict, *([Message("Read this with care.", *grave)] if grave else []), *self.findings[1:]]

    @property
    def lead_chart(self) -> Chart | None:
        exhibits = sorted(self.exhibits, key=lambda exhibit: exhibit.name != self.lead) if self.lead != NO_LEAD else []
        return next((chart for exhibit in exhibits for chart in exhibit.charts), None)

    @property
    def warnings(self) -> list[str]:
        return [caveat.text for caveat in self.caveats if not caveat.is_note]

    def extend(self, other: "Contents") -> None:
        self.findings += other.findings
        self.exhibits += other.exhibits
        self.summary |= other.summary
        self.caveats += other.caveats
        self.verdicts |= other.verdicts
        self.title = self.title or other.title
        self.lead = self.lead or other.lead
        self.no_finding = self.no_finding or other.no_finding
        self.appendix = [*self.appendix, *other.appendix]


def stacked(groups: Sequence[Group], make_table: Callable[[Group], pd.DataFrame]) -> pd.DataFrame:
    """One table for all groups, side by side and never pooled."""
    frames = []
    for group in groups:
        frame = make_table(group)
        frames.append(frame.assign(group=group.label, players=group.players)[["group", "players", *frame.columns]])
    return pd.concat(frames, ignore_index=True)


def stacked_exhibit(
    groups: Sequence[Group], section: str, make_table: Callable[..., Any], heading: str, *more: Any, **options: Any
) -> Exhibit:
    """Named after the function that makes each group's table. What follows the heading is as for `Exhibit`."""
    return Exhibit(make_table.__name__, section, heading, partial(stacked, groups, make_table), *more, **options)


def charts_by_group(groups: Sequence[Group], make: Callable[[Group, pd.DataFrame], Iterable[Chart]]) -> MakeCharts:
    """Charts of each group's own rows, under names and titles that tell the groups apart."""
    return lambda table: [
        replace(chart, name=chart.name + suffix_of(group, groups), title=within(group, groups, chart.title))
        for group in groups
        if len(rows := table[table["group"] == group.label])
        for chart in make(group, rows)
    ]


def as_decided(table: pd.DataFrame) -> pd.DataFrame:
    """Each difference with the corrected interval, which is the one that says whether it is real."""
    ends = {f"corrected_{end}": f"difference_{end}" for end in ("low", "high")}
    return table.drop(columns=list(ends.values())).rename(columns=ends)


def suffix_of(group: Group, groups: Sequence[Group]) -> str:
    """What tells the file of one group's chart from another's."""
    if len(groups) == 1:
        return ""
    if len({other.players for other in groups}) == len(groups):
        return f"_{group.players}p"
    return f"_{[other.label for other in groups].index(group.label) + 1}"


def games_of(*groups: Group) -> str:
    """What their verdicts are about."""
    return "finished games" if any(group.unfinished for group in groups) else "games"


def where_of(labels: Sequence[str]) -> str:
    """Such as "with 2 and 3 players", from some groups' labels."""
    sizes = [label.removesuffix(" players") for label in labels]
    if all(size.isdigit() for size in sizes) and sizes != list(labels):
        return f"with {listed(sizes)} players"
    return f"in {listed(f'“{label}”' for label in labels)}"


def capitalised(told: str, names: Iterable[str]) -> str:
    """A strategy's name keeps its spelling at the start of a sentence too."""
    return told if told.startswith(tuple(f"{name} " for name in names)) else sentence(told)


def within(group: Group, groups: Sequence[Group], told: str) -> str:
    """A sentence from a clause, which says what group it is about if there are several."""
    return capitalised(told, group.strategies) if len(groups) == 1 else f"{sentence(where_of([group.label]))}, {told}"


def commonest_title(groups: Sequence[Group], title_of: Callable[[Group], str | None]) -> str | None:
    """The title that most groups have, and which they are, unless it is all of them."""
    titles = {group.label: title for group in groups if (title := title_of(group))}
    commonest = mode(titles.values()) if titles else None
    labels = [label for label, title in titles.items() if title == commonest]
    return commonest if len(labels) in (0, len(groups)) else f"{commonest} {where_of(labels)}"

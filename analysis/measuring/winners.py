"""Who wins, how, and from which seat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.pacing.tables import mean_rounds
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import (
    FEWEST_GAMES_FOR_FINDINGS,
    Contents,
    Exhibit,
    commonest_title,
    games_of,
    stacked,
    stacked_exhibit,
    within,
)
from lfsim.analysis.reports.phrases import percents, share_told
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.finished import as_finished, with_finished
from lfsim.analysis.stats.samples import Group

# For each table: its section, heading and note.
_PLACES = {
    "by_strategy": ("Strategies", "Win rate by strategy", ""),
    "wins_by_condition": ("Strategies", "How each strategy's wins divide", "A name tells only its plan."),
    "by_condition": ("Victory conditions", "Games by victory condition", "A double win counts half for each."),
    "strategy_by_condition": ("Victory conditions", "Win rate by strategy and condition", ""),
    "by_seat": ("Seats", "Win rate by seat", ""),
    "strategy_by_seat": ("Seats", "Win rate by strategy and seat", ""),
    "seat_by_condition": ("Seats", "Win rate by seat and condition", ""),
}
_PRINTED = ("by_strategy", "wins_by_condition", "by_condition", "by_seat")
# For what may stand out: its measure, its table, the column that holds its rate, and how a title about it begins.
_SUBJECTS = {
    "seat": ("seats", wins.by_seat, "win_rate", "Seat {} wins"),
    "condition": ("conditions", wins.by_condition, "share", "The {} goal decides"),
    "strategy": ("strategies", wins.by_strategy, "win_rate", "{} wins"),
}


@dataclass(frozen=True)
class _Outlier:
    """A seat, condition or strategy that surely gets more or less than its share of the finished games."""

    subject: str
    key: Any
    rate: float
    fair: float

    @property
    def title(self) -> str:
        side = "more" if self.rate > self.fair else "fewer"
        return f"{_SUBJECTS[self.subject][-1].format(self.key)} {side} games than its share"

    def told(self, games: str, is_first: bool) -> str:
        rate, fair = percents(self.rate, self.fair)
        measure, *_, opening = _SUBJECTS[self.subject]
        share = rate if self.rate > self.fair else f"only {rate}" if self.rate else "none"
        if is_first:
            return f"{share_told(measure, self.key, share, games)}; a fair share is {fair}."
        return f"{opening.format(self.key)} {share}."


def claims_in(group: Group) -> int:
    """How many things this part of a report might call a finding."""
    return 4 * len(group.strategies) + 3 + group.players


def _outliers(subject: str, group: Group, z: float) -> list[_Outlier]:
    """The highest rate if it is surely above its share, and the lowest if surely below."""
    if (group.seats_confounded and subject != "condition") or (subject == "strategy" and len(group.strategies) == 1):
        return []
    _, make_table, value, _ = _SUBJECTS[subject]
    table = make_table(group.finished, z)
    enough = table[table["games"] >= FEWEST_GAMES_FOR_FINDINGS]
    fair = 1 / (len(table) if subject == "condition" else group.players)
    rows = pd.concat(
        [enough[enough["low"] > fair].nlargest(1, value), enough[enough["high"] < fair].nsmallest(1, value)]
    )
    found = [_Outlier(subject, row[subject], row[value], fair) for row in rows.to_dict("records")]
    # Of two, the one says all about the other.
    return found[:1] if len(table) == group.players == 2 else found


def _title(subject: str, groups: Sequence[Group], z: float, _: pd.DataFrame) -> str:
    if subject != "condition" and all(group.seats_confounded for group in groups):
        return f"With fixed seats, a {subject}'s wins may be due to its {'strategy' if subject == 'seat' else 'seat'}"
    title = commonest_title(groups, lambda group: next((found.title for found in _outliers(subject, group, z)), None))
    return title or f"No {subject} is clearly above or below its share"


def _with_rivals(table: pd.DataFrame) -> pd.DataFrame:
    """Without the groups of one strategy, which can only win its share against itself."""
    return table[table.groupby("group")["strategy"].transform("nunique") > 1]


def _in_group(title: str, row: Any, table: pd.DataFrame) -> str:
    return f"{title} ({row['group']})" if table["group"].nunique() > 1 else title


def _main_route(groups: Sequence[Group], z: float, table: pd.DataFrame) -> str:
    sure = _with_rivals(stacked(groups, partial(wins.wins_by_condition, z=z)))
    main = sure[(sure["low"] > 0.5) & (sure["all_wins"] >= FEWEST_GAMES_FOR_FINDINGS)]
    if main.empty:
        return "No strategy clearly relies on one way to win"
    row = main.loc[main["share"].idxmin()]
    return _in_group(f"{row['strategy']} takes {row['share']:.0%} of its wins by {row['condition']}", row, table)


def _commonest_ending(table: pd.DataFrame) -> str:
    row = table.loc[table["win_rate"].idxmax()]
    return _in_group(f"The commonest ending is a win by {row['condition']} for {row['strategy']}", row, table)


def _widest_by_seat(table: pd.DataFrame) -> str:
    """The strategy or condition whose rate differs most between two seats."""
    key = "strategy" if "strategy" in table else "condition"
    ranked = [rows.sort_values("win_rate") for _, rows in table.groupby(["group", key], sort=False)]
    rows = max(ranked, key=lambda rows: rows["win_rate"].iloc[-1] - rows["win_rate"].iloc[0])
    if len(rows) == 1:
        return f"Each {key} kept one seat"
    worst, best = rows.iloc[0], rows.iloc[-1]
    most, least = f"{best.win_rate:.0%}", f"{worst.win_rate:.0%}"
    if key == "strategy":
        told = f"{best.strategy} wins {most} from seat {best.seat}, and {least} from seat {worst.seat}"
    else:
        told = f"Seat {best.seat} wins {most} of games by {best.condition}, and seat {worst.seat} wins {least}"
    return _in_group(told, best, table)


def members_of(group: Group) -> dict[str, Any]:
    """With a panel, the key `members` of a summary."""
    tables = (wins.by_seat, wins.by_condition)
    members = [
        {"member": number + 1, "games": own.games}
        | {make.__name__: with_finished(make)(own).to_dict("records") for make in tables}
        for number, own in group.members.items()
    ]
    return {"members": members} if members else {}


def summary_of(group: Group) -> dict[str, Any]:
    return {
        "games": group.games,
        "players": group.players,
        "unfinished": group.unfinished,
        "decisions": sum(count for sample in group.samples for _, count in sample.tally.rows("decisions")),
        "mean_rounds": float(mean_rounds(group)["mean"].iloc[0]),
        **{make.__name__: with_finished(make)(group).to_dict("records") for _, make, *_ in _SUBJECTS.values()},
        **members_of(group),
    }


def _exhibits(groups: Sequence[Group], colours: palette.Colours, z: float) -> list[Exhibit]:
    def exhibit(make_table: Any, bars: Bars, title: Callable[[Any], str]) -> Exhibit:
        name = make_table.__name__
        section, heading, note = _PLACES[name]
        if name == "by_strategy" and any(len(group.samples) > 1 for group in groups):
            note = "These rates are over all line-ups. Those of one strategy draw each rate towards the fair share."
        # A share of wins is already one of finished games.
        is_of_games = make_table is not wins.wins_by_condition
        if is_of_games and games_of(*groups) != "games":
            heading += ", among finished games"

        def shown(table: pd.DataFrame) -> pd.DataFrame:
            table = _with_rivals(table) if "strategy" in table else table
            return as_finished(table) if is_of_games else table

        return stacked_exhibit(
            groups,
            section,
            with_finished(make_table) if is_of_games else make_table,
            heading,
            lambda data: [bars.chart(name, title(data), data)],
            note,
            is_printed=name in _PRINTED,
            make_shown=shown,
        )

    per_seat = partial(Bars, "win_rate", "strategy", "Win rate per seat")
    of_seat = partial(Bars, "win_rate", "seat", "Win rate")
    routes = palette.CONDITIONS
    divided = Bars("share", "strategy", "Share of the strategy's wins", "condition", routes)
    decided = Bars("share", "condition", f"Share of {games_of(*groups)}", "condition", routes)
    return [
        exhibit(
            wins.by_strategy, per_seat("strategy", colours, fair_share=True), partial(_title, "strategy", groups, z)
        ),
        exhibit(wins.wins_by_condition, divided, partial(_main_route, groups, z)),
        exhibit(wins.by_condition, decided, partial(_title, "condition", groups, z)),
        exhibit(wins.strategy_by_condition, per_seat("condition", routes), _commonest_ending),
        exhibit(wins.by_seat, of_seat(fair_share=True), partial(_title, "seat", groups, z)),
        exhibit(wins.strategy_by_seat, of_seat("strategy", colours, fair_share=True), _widest_by_seat),
        exhibit(wins.seat_by_condition, of_seat("condition", routes), _widest_by_seat),
    ]


def winners(groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    contents = Contents(exhibits=_exhibits(groups, colours, z))
    for group in groups:
        by_subject = filter(None, (_outliers(subject, group, z) for subject in _SUBJECTS))
        # What is furthest from fair is the verdict.
        for first, *others in sorted(by_subject, key=lambda found: -abs(found[0].rate - found[0].fair)):
            told = [within(group, groups, first.told(games_of(group), is_first=True))]
            told += [other.told(games_of(group), is_first=False) for other in others]
            contents.findings.append(" ".join(told))
            contents.lead = contents.lead or f"by_{first.subject}"
    summaries = [{"group": group.label, **summary_of(group)} for group in groups]
    contents.summary = summary_of(groups[0]) if len(groups) == 1 else {"groups": summaries}
    return contents

"""Who wins, how, and from which seat."""

from collections.abc import Callable, Sequence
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
    stacked,
    stacked_exhibit,
    within,
)
from lfsim.analysis.reports.phrases import percent
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group

# For each table: its section, heading and note.
_PLACES = {
    "by_strategy": ("Strategies", "Win rate by strategy", ""),
    "wins_by_condition": ("Strategies", "How each strategy's wins divide", "Its name is its plan, not how it wins."),
    "by_condition": ("Victory conditions", "Games by victory condition", "A win by two counts half for each."),
    "strategy_by_condition": ("Victory conditions", "Win rate by strategy and condition", ""),
    "by_seat": ("Seats", "Win rate by seat", ""),
    "strategy_by_seat": ("Seats", "Win rate by strategy and seat", ""),
    "seat_by_condition": ("Seats", "Win rate by seat and condition", ""),
}
_PRINTED = ("by_strategy", "wins_by_condition", "by_condition", "by_seat")
# For what may stand out: its table, the column that holds its rate, and how a sentence about it begins.
_SUBJECTS = {
    "strategy": (wins.by_strategy, "win_rate", "{} wins"),
    "condition": (wins.by_condition, "share", "The {} goal decides"),
    "seat": (wins.by_seat, "win_rate", "Seat {} wins"),
}


def claims_in(group: Group) -> int:
    """How many things this part of a report might call a finding."""
    return 4 * len(group.strategies) + 3 + group.players


def _fair_share(subject: str, group: Group) -> float:
    return group.finished_share / (3 if subject == "condition" else group.players)


def _standing_out(subject: str, group: Group, z: float) -> list[tuple[str, str]]:
    """The highest rate if it is surely above its share, and the lowest if surely below: as a title, and in full."""
    if (group.seats_confounded and subject != "condition") or (subject == "strategy" and len(group.strategies) == 1):
        return []
    make_table, value, opening = _SUBJECTS[subject]
    sure = make_table(group, z)
    enough = sure[sure["games"] >= FEWEST_GAMES_FOR_FINDINGS]
    found = []
    for at in enough[enough["low"] > _fair_share(subject, group)].nlargest(1, value).index:
        found.append((at, "more", "most" if sure["low"][at] > sure["high"].drop(at).max() else None))
    for at in enough[enough["high"] < _fair_share(subject, group)].nsmallest(1, value).index:
        found.append((at, "fewer", "least" if sure["high"][at] < sure["low"].drop(at).min() else None))
    told = []
    for at, side, extreme in found:
        rate = Estimate.of(row := make_table(group).to_dict("records")[at], value)
        title = f"{opening.format(row[subject])} {side} games than its share"
        claim = f"{opening.format(row[subject])} {extreme}" if extreme else title
        told.append((title, f"{claim}, {percent(rate)} of {rate.games:,} games"))
    return told


def _title(subject: str, groups: Sequence[Group], z: float, _: pd.DataFrame) -> str:
    if subject != "condition" and all(group.seats_confounded for group in groups):
        return f"With fixed seats, a {subject}'s wins may be due to its {'strategy' if subject == 'seat' else 'seat'}"
    title = commonest_title(groups, lambda group: next((title for title, _ in _standing_out(subject, group, z)), None))
    return title or f"No {subject} is further from its share than chance explains"


def _with_rivals(table: pd.DataFrame) -> pd.DataFrame:
    """Without the groups of one strategy, which can only win its share against itself."""
    return table[table.groupby("group")["strategy"].transform("nunique") > 1]


def _in_group(title: str, row: Any, table: pd.DataFrame) -> str:
    return f"{title}, with {row['group']}" if table["group"].nunique() > 1 else title


def _main_route(groups: Sequence[Group], z: float, table: pd.DataFrame) -> str:
    sure = _with_rivals(stacked(groups, partial(wins.wins_by_condition, z=z)))
    main = sure[(sure["low"] > 0.5) & (sure["all_wins"] >= FEWEST_GAMES_FOR_FINDINGS)]
    if main.empty:
        return "No strategy clearly relies on one way to win"
    row = main.loc[main["share"].idxmin()]
    return _in_group(f"{row['strategy']} takes {row['share']:.0%} of its wins by {row['condition']}", row, table)


def _commonest_ending(table: pd.DataFrame) -> str:
    row = table.loc[table["win_rate"].idxmax()]
    if not row["win_rate"]:
        return "Nobody won a game"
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


def summary_of(group: Group) -> dict[str, Any]:
    return {
        "games": group.games,
        "players": group.players,
        "unfinished": group.unfinished,
        "decisions": sum(count for sample in group.samples for _, count in sample.tally.rows("decisions")),
        "mean_rounds": float(mean_rounds(group)["mean"].iloc[0]),
        **{make.__name__: make(group).to_dict("records") for make, *_ in _SUBJECTS.values()},
    }


def _exhibits(groups: Sequence[Group], colours: palette.Colours, z: float) -> list[Exhibit]:
    def exhibit(make_table: Any, bars: Bars, title: Callable[[Any], str]) -> Exhibit:
        name = make_table.__name__
        section, heading, note = _PLACES[name]
        if name == "by_strategy" and any(len(group.samples) > 1 for group in groups):
            note = "These rates are over all line-ups. Those of one strategy draw each rate towards the fair share."
        made = stacked_exhibit(groups, section, make_table, heading, note=note, is_printed=name in _PRINTED)
        made.make_charts = lambda data: [bars.chart(name, title(data), data)]
        if "strategy" in (bars.label, bars.hue):
            made.make_shown = _with_rivals
        return made

    per_seat = partial(Bars, "win_rate", "strategy", "Win rate per seat")
    of_seat = partial(Bars, "win_rate", "seat", "Win rate")
    routes = palette.CONDITIONS
    divided = Bars("share", "strategy", "Share of the strategy's wins", "condition", routes)
    decided = Bars("share", "condition", "Share of games", "condition", routes)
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
    findings = [
        within(group, groups, f"{'; '.join(told)}. A fair share is {_fair_share(subject, group):.1%}.")
        for group in groups
        for subject in _SUBJECTS
        if (told := [claim for _, claim in _standing_out(subject, group, z)])
    ]
    if len(groups) == 1:
        return Contents(findings, _exhibits(groups, colours, z), summary_of(groups[0]))
    summaries = [{"group": group.label, **summary_of(group)} for group in groups]
    return Contents(findings, _exhibits(groups, colours, z), {"groups": summaries})

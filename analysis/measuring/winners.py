"""Who wins, how, and from which seat."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.pacing import tables as pacing
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import (
    FEWEST_GAMES_FOR_FINDINGS,
    Contents,
    Exhibit,
    rows_of,
    stacked,
    with_rivals,
    within,
)
from lfsim.analysis.reports.phrases import percent, sentence
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed

_MakeTable = Callable[..., pd.DataFrame]
_PRINTED = ("by_strategy", "wins_by_condition", "by_condition", "by_seat")


def claims_in(group: Group) -> int:
    """How many things this part of a report might call a finding."""
    return 4 * len(group.strategies) + 3 + group.players


def _standing_out(
    group: Group, make_table: _MakeTable, value: str, fair: float, z: float
) -> list[tuple[Any, str, bool]]:
    """The highest row if it is surely above `fair`, and the lowest if it is surely below.

    Each comes with "more" or "fewer", and with whether it is surely beyond all other rows too.
    """
    sure, found = make_table(group, z), []
    enough = sure[sure["games"] >= FEWEST_GAMES_FOR_FINDINGS]
    if len(above := enough[enough["low"] > fair]):
        top = above[value].idxmax()
        found.append((top, "more", sure["low"][top] > sure["high"].drop(top).max()))
    if len(below := enough[enough["high"] < fair]):
        bottom = below[value].idxmin()
        found.append((bottom, "fewer", sure["high"][bottom] < sure["low"].drop(bottom).min()))
    return [(make_table(group).loc[at].to_dict(), side, is_alone) for at, side, is_alone in found]


class _Verdicts:
    """What stands out in one group, as a short title and as a full finding for each table."""

    def __init__(self, group: Group, z: float) -> None:
        self.titles: dict[str, str] = {}
        self.findings: list[str] = []
        seat_share = group.finished_share / group.players
        if not group.seats_confounded and len(group.strategies) > 1:
            self._judge("by_strategy", "win_rate", seat_share, lambda row: row["strategy"], group, z)
        self._judge(
            "by_condition", "share", group.finished_share / 3, lambda row: f"the {row['condition']} goal", group, z
        )
        if not group.seats_confounded:
            self._judge("by_seat", "win_rate", seat_share, lambda row: f"seat {int(row['seat'])}", group, z)

    def _judge(
        self, table_name: str, value: str, fair: float, name: Callable[[Any], str], group: Group, z: float
    ) -> None:
        verb, titles, told = "decides" if table_name == "by_condition" else "wins", [], []
        for row, side, is_alone in _standing_out(group, getattr(wins, table_name), value, fair, z):
            titles.append(f"{name(row)} {verb} {side} games than its share")
            claim = f"{name(row)} {verb} {'most' if side == 'more' else 'least'}" if is_alone else titles[-1]
            told.append(f"{claim}, {percent(Estimate.of(row, value))} of {int(row['games']):,} games")
        if told:
            self.titles[table_name] = titles[0]
            finding = f"{'; '.join(told)}. A fair share is {fair:.1%}."
            self.findings.append(finding if table_name == "by_strategy" else sentence(finding))


def _title(table_name: str, groups: Sequence[Group], verdicts: Sequence[_Verdicts], subject: str) -> str:
    if subject != "condition" and all(group.seats_confounded for group in groups):
        return f"With fixed seats, a {subject}'s wins may be due to its {'strategy' if subject == 'seat' else 'seat'}"
    found: dict[str, list[str]] = {}
    for group, verdict in zip(groups, verdicts, strict=True):
        if table_name in verdict.titles:
            found.setdefault(verdict.titles[table_name], []).append(group.label)
    if not found:
        return f"No {subject} is further from its share than chance explains"
    title, labels = max(found.items(), key=lambda item: len(item[1]))
    title = title if subject == "strategy" else sentence(title)
    return title if len(labels) == len(groups) else f"{title} with {listed(labels)}"


def _routes_title(groups: Sequence[Group], z: float) -> str:
    sure = stacked(groups, partial(wins.wins_by_condition, z=z))
    main = sure[(sure["low"] > 0.5) & (sure["all_wins"] >= FEWEST_GAMES_FOR_FINDINGS)]
    if main.empty:
        return "No strategy clearly relies on one way to win"
    row = main.loc[main["share"].idxmin()]
    told = f"{row['strategy']} takes {row['share']:.0%} of its wins by {row['condition']}"
    return told if len(groups) == 1 else f"{told} with {row['group']}"


def _in_group(title: str, row: Any, table: pd.DataFrame) -> str:
    return title + f", with {row['group']}" * (table["group"].nunique() > 1)


def _commonest_ending(table: pd.DataFrame) -> str:
    row = table.loc[table["win_rate"].idxmax()]
    if not row["win_rate"]:
        return "Nobody won a game"
    return _in_group(f"The commonest ending is a win by {row['condition']} for {row['strategy']}", row, table)


def _widest_by_seat(key: str, phrase: str, table: pd.DataFrame) -> str:
    """The strategy or condition whose rate differs most between two seats."""
    ranked = [rows.sort_values("win_rate") for _, rows in table.groupby(["group", key], sort=False)]
    rows = max(ranked, key=lambda rows: rows["win_rate"].iloc[-1] - rows["win_rate"].iloc[0])
    worst, best = rows.iloc[0], rows.iloc[-1]
    if len(rows) == 1:
        return f"Each {key} kept one seat"
    told = phrase.format(**best, best=best["win_rate"], worst=worst["win_rate"], other=worst["seat"])
    return _in_group(told, best, table)


def summary_of(group: Group) -> dict[str, Any]:
    return {
        "games": group.games,
        "players": group.players,
        "unfinished": group.unfinished,
        "decisions": sum(count for sample in group.samples for _, count in sample.tally.rows("decisions")),
        "mean_rounds": float(pacing.mean_rounds(group)["mean"].iloc[0]),
        **{
            make_table.__name__: rows_of(make_table(group))
            for make_table in (wins.by_strategy, wins.by_seat, wins.by_condition)
        },
    }


def winners(groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    verdicts, routes = [_Verdicts(group, z) for group in groups], palette.CONDITIONS

    def exhibit(
        make_table: _MakeTable, section: str, heading: str, bars: Bars, title: Callable[[Any], str], note: str = ""
    ) -> Exhibit:
        name = make_table.__name__
        charts = lambda data: [bars.chart(name, title(data), data)]  # noqa: E731
        one = Exhibit(name, section, heading, partial(stacked, groups, make_table), charts, note, name in _PRINTED)
        return replace(one, make_shown=with_rivals) if bars.label == "strategy" or bars.hue == "strategy" else one

    exhibits = [
        exhibit(
            wins.by_strategy,
            "Strategies",
            "Win rate by strategy",
            Bars("win_rate", "strategy", "Win rate per seat", "strategy", colours, fair_share=True),
            lambda _: _title("by_strategy", groups, verdicts, "strategy"),
            "Over all line-ups, those of one strategy too, which draw each rate towards the fair share."
            * any(len(group.samples) > 1 for group in groups),
        ),
        exhibit(
            wins.wins_by_condition,
            "Strategies",
            "How each strategy's wins divide",
            Bars("share", "strategy", "Share of the strategy's wins", "condition", routes),
            lambda _: _routes_title([group for group in groups if len(group.strategies) > 1], z),
            "A strategy's name is its plan, not the condition by which it wins.",
        ),
        exhibit(
            wins.by_condition,
            "Victory conditions",
            "Games by victory condition",
            Bars("share", "condition", "Share of games", "condition", routes),
            lambda _: _title("by_condition", groups, verdicts, "condition"),
            "A winner who meets two conditions counts half for each.",
        ),
        exhibit(
            wins.strategy_by_condition,
            "Victory conditions",
            "Win rate by strategy and condition",
            Bars("win_rate", "strategy", "Win rate per seat", "condition", routes),
            _commonest_ending,
        ),
        exhibit(
            wins.by_seat,
            "Seats",
            "Win rate by seat",
            Bars("win_rate", "seat", "Win rate", fair_share=True),
            lambda _: _title("by_seat", groups, verdicts, "seat"),
        ),
        exhibit(
            wins.strategy_by_seat,
            "Seats",
            "Win rate by strategy and seat",
            Bars("win_rate", "seat", "Win rate", "strategy", colours, fair_share=True),
            partial(
                _widest_by_seat,
                "strategy",
                "{strategy} wins {best:.0%} from seat {seat}, and {worst:.0%} from seat {other}",
            ),
        ),
        exhibit(
            wins.seat_by_condition,
            "Seats",
            "Win rate by seat and condition",
            Bars("win_rate", "seat", "Win rate", "condition", routes),
            partial(
                _widest_by_seat,
                "condition",
                "Seat {seat} wins {best:.0%} of games by {condition}, and seat {other} wins {worst:.0%}",
            ),
        ),
    ]
    summaries = [summary_of(group) for group in groups]
    return Contents(
        [within(group, groups, told) for group, one in zip(groups, verdicts, strict=True) for told in one.findings],
        [],
        exhibits,
        summaries[0]
        if len(groups) == 1
        else {"groups": [{"group": group.label, **one} for group, one in zip(groups, summaries, strict=True)]},
    )

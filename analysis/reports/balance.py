"""Who wins, how, and from which seat."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit, rows_of, stacked, within
from lfsim.analysis.reports.phrases import listed, percent
from lfsim.analysis.stats import pacing, wins
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group

_Table = Callable[..., pd.DataFrame]


def claims_in(group: Group) -> int:
    """How many things this part of a report might call a finding."""
    return 4 * len(group.strategies) + 3 + group.players


def _standing_out(group: Group, table: _Table, value: str, fair: float, z: float) -> tuple[Any, Any]:
    """The highest row that is surely above `fair` and the lowest that is surely below, or None."""
    sure, shown = table(group, z), table(group)
    enough = sure["games"] >= FEWEST_GAMES_FOR_FINDINGS
    above, below = shown[enough & (sure["low"] > fair)], shown[enough & (sure["high"] < fair)]
    return (
        above.loc[above[value].idxmax()].to_dict() if len(above) else None,
        below.loc[below[value].idxmin()].to_dict() if len(below) else None,
    )


class _Verdicts:
    """What stands out in one group, as a short title and as a full finding for each table."""

    def __init__(self, group: Group, z: float) -> None:
        self.titles: dict[str, str] = {}
        self.findings: list[str] = []
        seat_share = group.finished_share / group.players
        if not group.seats_confounded:
            self._judge("by_strategy", "win_rate", seat_share, lambda row: row["strategy"], group, z)
        self._judge(
            "by_condition", "share", group.finished_share / 3, lambda row: f"the {row['condition']} goal", group, z
        )
        if not group.seats_confounded:
            self._judge("by_seat", "win_rate", seat_share, lambda row: f"seat {int(row['seat'])}", group, z)

    def _judge(self, table: str, value: str, fair: float, name: Callable[[Any], str], group: Group, z: float) -> None:
        rows = dict(zip(("most", "least"), _standing_out(group, getattr(wins, table), value, fair, z), strict=True))
        verb = "decides" if table == "by_condition" else "wins"
        told = [
            f"{name(row)} {verb} {rank}, {percent(Estimate.of(row, value))} of {int(row['games']):,} games"
            for rank, row in rows.items()
            if row
        ]
        if told:
            rank, row = next((rank, row) for rank, row in rows.items() if row)
            self.titles[table] = f"{name(row)} {verb} {'more' if rank == 'most' else 'less'} than its share"
            finding = f"{'; '.join(told)}. A fair share is {fair:.1%}."
            self.findings.append(finding if table == "by_strategy" else finding[0].upper() + finding[1:])


def _title(table: str, groups: Sequence[Group], verdicts: Sequence[_Verdicts], subject: str) -> str:
    if subject != "condition" and all(group.seats_confounded for group in groups):
        return "Seats were fixed: a seat's luck cannot be told from its strategy's skill"
    found: dict[str, list[str]] = {}
    for group, verdict in zip(groups, verdicts, strict=True):
        if table in verdict.titles:
            found.setdefault(verdict.titles[table], []).append(group.label)
    if not found:
        return f"No {subject} is measurably off its fair share"
    title, labels = max(found.items(), key=lambda item: len(item[1]))
    title = title if subject == "strategy" else title.capitalize()
    return title if len(labels) == len(groups) else f"{title} with {listed(labels)}"


def _routes_title(groups: Sequence[Group], z: float) -> str:
    sure = stacked(groups, partial(wins.wins_by_condition, z=z))
    main = sure[(sure["low"] > 0.5) & (sure["all_wins"] >= FEWEST_GAMES_FOR_FINDINGS)]
    if main.empty:
        return "No strategy is shown to win mostly by one condition"
    row = main.loc[main["share"].idxmin()]
    told = f"{row['strategy']} takes {row['share']:.1%} of its wins by {row['condition']}"
    return told if len(groups) == 1 else f"{told} with {row['group']}"


def _top_title(table: pd.DataFrame, phrase: str) -> str:
    row = table.loc[table["win_rate"].idxmax()].to_dict()
    return phrase.format(**row) + f", with {row['group']}" * (table["group"].nunique() > 1)


def summary_of(group: Group) -> dict[str, Any]:
    return {
        "games": group.games,
        "players": group.players,
        "unfinished": pacing.unfinished(group),
        "decisions": sum(count for sample in group.samples for _, count in sample.tally.rows("decisions")),
        "mean_rounds": float(pacing.mean_rounds(group)["mean"].iloc[0]),
        **{table.__name__: rows_of(table(group)) for table in (wins.by_strategy, wins.by_seat, wins.by_condition)},
    }


def _warnings(group: Group) -> list[str]:
    told = []
    if group.seats_confounded:
        told.append(
            "Seats were fixed, so seat and strategy are confounded. Leave out --fixed-seats to tell them apart."
        )
    if unfinished := pacing.unfinished(group):
        told.append(
            f"{unfinished:,} of {group.games:,} games were unfinished after round "
            f"{group.samples[0].setup.rules.round_cap}. Nobody won them, and they stay in every denominator."
        )
    return told


def balance(groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    verdicts, routes = [_Verdicts(group, z) for group in groups], palette.CONDITIONS

    def exhibit(
        table: _Table, section: str, heading: str, bars: Bars, title: Callable[[Any], str], note: str = ""
    ) -> Exhibit:
        name = table.__name__
        charts = lambda data: [bars.chart(name, title(data), data)]  # noqa: E731
        return Exhibit(name, section, heading, partial(stacked, groups, table), charts, note, is_printed=True)

    exhibits = [
        exhibit(
            wins.by_strategy,
            "Strategies",
            "Win rate by strategy",
            Bars("win_rate", "strategy", "Win rate per seat", "strategy", colours, fair_share=True),
            lambda _: _title("by_strategy", groups, verdicts, "strategy"),
        ),
        exhibit(
            wins.wins_by_condition,
            "Strategies",
            "How each strategy's wins divide",
            Bars("share", "strategy", "Share of the strategy's wins", "condition", routes),
            lambda _: _routes_title(groups, z),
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
            partial(_top_title, phrase="The likeliest win seen is {strategy}'s by {condition}"),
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
            partial(_top_title, phrase="The highest rate seen is {strategy}'s in seat {seat}"),
        ),
        exhibit(
            wins.seat_by_condition,
            "Seats",
            "Win rate by seat and condition",
            Bars("win_rate", "seat", "Win rate", "condition", routes),
            partial(_top_title, phrase="The likeliest win seen is seat {seat}'s by {condition}"),
        ),
    ]
    exhibits[1].is_printed = False
    summaries = [summary_of(group) for group in groups]
    return Contents(
        [within(group, groups, told) for group, one in zip(groups, verdicts, strict=True) for told in one.findings],
        [within(group, groups, told) for group in groups for told in _warnings(group)],
        exhibits,
        summaries[0]
        if len(groups) == 1
        else {"groups": [{"group": group.label, **one} for group, one in zip(groups, summaries, strict=True)]},
    )

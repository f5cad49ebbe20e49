"""How the games went: their pacing, and the risks taken in them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.pacing import tables as pacing
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit, stacked, suffix_of, within
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.terms import ROUTE_NAMES

# The last rounds of the longest games are too rare to chart.
_RAREST_ROUND = 0.01


def _span(values: pd.Series, form: str) -> str:
    return " to ".join(dict.fromkeys(f"{value:{form}}" for value in (values.min(), values.max())))


def _without_tail(table: pd.DataFrame, key: str) -> pd.DataFrame:
    common = table[table["share"] >= table["share"].max() / 500]
    return table[table[key] <= common[key].max()]


def _length_charts(groups: Sequence[Group], table: pd.DataFrame) -> list[Chart]:
    means = stacked(groups, pacing.mean_rounds)["mean"]
    curves = Curves("share", "rounds", "group", palette.greys(table["group"]), "Rounds played", "Share of games")
    return [
        curves.chart(
            "game_length", f"A game lasts {_span(means, '.1f')} rounds on average", _without_tail(table, "rounds")
        )
    ]


def _score_charts(groups: Sequence[Group], colours: palette.Colours, table: pd.DataFrame) -> list[Chart]:
    charts = []
    for group in groups:
        rows = table[table["group"] == group.label]
        rows = rows[rows["games"] >= _RAREST_ROUND * rows.groupby("strategy")["games"].transform("max")]
        typical = round(pacing.mean_rounds(group)["mean"].iloc[0] * 0.75)
        for route in ROUTE_NAMES:
            data = rows[rows["score"] == route]
            leader = data[data["round"] == max(min(typical, data["round"].max()), 1)].nlargest(1, "mean").iloc[0]
            who = f"{leader['strategy']} leads on {route}, with" if len(group.strategies) > 1 else "a player has"
            title = f"By round {leader['round']} {who} {leader['mean']:.1f} points" + f" for {route}" * (
                len(group.strategies) == 1
            )
            curves = Curves("mean", "round", "strategy", colours, "Round", f"Mean {route} score", unit="")
            charts.append(
                curves.chart(f"{route}_by_round{suffix_of(group, groups)}", within(group, groups, title), data)
            )
    return charts


def _margin_charts(table: pd.DataFrame) -> list[Chart]:
    close = (table["share"] * (table["points_short"] <= 1)).groupby(table["group"]).sum()
    axis = "Points that the nearest rival lacked (0: tie-break)"
    curves = Curves("share", "points_short", "group", palette.greys(table["group"]), axis, "Share of finished games")
    return [
        curves.chart("margins", f"In {_span(close, '.0%')} of games the runner-up is within a point of winning", table)
    ]


def _ending_charts(table: pd.DataFrame) -> list[Chart]:
    lost = table[table["event"] == "mid-game leader lost"]["share"]
    title = (
        f"The leader at mid-game goes on to lose {_span(lost, '.0%')} of the time"
        if len(lost)
        else "No game had a mid-game leader and a winner"
    )
    return [Bars("share", "event", "Share of games").chart("endings", title, table)]


def _risk_charts(groups: Sequence[Group], table: pd.DataFrame) -> list[Chart]:
    charts, bars = [], Bars("win_rate", "count", "Win rate of such seats", fair_share=True, section="measure")
    for group in groups:
        data = table[table["group"] == group.label]
        varans = data[data["measure"] == "varans"]
        varans = varans[varans["games"] >= min(FEWEST_GAMES_FOR_FINDINGS, varans["games"].max())]
        fewest, most = varans.iloc[0], varans.iloc[-1]
        title = f"Players who take {fewest['count']} varans win {fewest['win_rate']:.0%} of their games"
        title += f"; those who take {most['count']} win {most['win_rate']:.0%}" * (len(varans) > 1)
        title = within(group, groups, title.replace("take 0 ", "take no "))
        charts.append(bars.chart(f"risk{suffix_of(group, groups)}", title, data))
    return charts


def contents(groups: Sequence[Group], colours: palette.Colours) -> Contents:
    parts: Sequence[tuple[Any, str, str, Callable[[pd.DataFrame], list[Chart]], str]] = (
        (pacing.game_length, "Pacing", "Game length", partial(_length_charts, groups), ""),
        (pacing.margins, "Pacing", "Winning margins", _margin_charts, ""),
        (
            pacing.scores_by_round,
            "Pacing",
            "Scores round by round",
            partial(_score_charts, groups, colours),
            "Each round's mean is over the games that got that far, so late rounds show only slow games.",
        ),
        (
            pacing.endings,
            "Pacing",
            "Reversals, ties and stocks",
            _ending_charts,
            "The mid-game leader alone has the highest sum of scores halfway through the game.",
        ),
        (pacing.mean_rounds, "Pacing", "Mean game length", lambda table: [], ""),
        (
            pacing.risk,
            "Risk",
            "Busts, fragments and varans beside winning",
            partial(_risk_charts, groups),
            "This is association, not cause: strategies take different risks, and long games hold more of everything.",
        ),
    )
    return Contents(
        exhibits=[
            Exhibit(make_table.__name__, section, heading, partial(stacked, groups, make_table), charts, note)
            for make_table, section, heading, charts, note in parts
        ]
    )

"""How the games went: their pacing, and the risks taken in them."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from lfsim.analysis.measuring.pacing.tables import endings, game_length, margins, mean_rounds, risk, scores_by_round
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import (
    FEWEST_GAMES_FOR_FINDINGS,
    Contents,
    charts_by_group,
    games_of,
    stacked,
    stacked_exhibit,
)
from lfsim.analysis.reports.phrases import span
from lfsim.analysis.stats.finished import as_finished, with_finished
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.terms import ROUTE_NAMES

# The last rounds of the longest games are too rare to chart.
_RAREST_ROUND = 0.01
_SCORES_NOTE = "Each round's mean is over the games that got that far, so late rounds show only slow games."
_ENDINGS_NOTE = "The mid-game leader alone has the highest sum of scores halfway through the game."
_RISK_NOTE = "These show what goes with winning, not what causes it. Long games hold more of everything."


def _length_told(groups: Sequence[Group], fewest: int = 1) -> str:
    if not (finished := [group.finished for group in groups if group.finished.games >= fewest]):
        return ""
    rounds = span(stacked(finished, mean_rounds)["mean"], ".1f")
    return f"A {games_of(*groups).removesuffix('s')} lasts {rounds} rounds on average"


def _length_charts(groups: Sequence[Group], table: pd.DataFrame) -> Iterator[Chart]:
    title = _length_told(groups) or "No game was finished"
    longest = table[table["share"] >= table["share"].max() / 500]["rounds"].max()
    curves = Curves("share", "rounds", "group", palette.greys(table["group"]), "Rounds played", "Share of games")
    yield curves.chart("game_length", title, table[table["rounds"] <= longest])


def _score_charts(colours: palette.Colours, group: Group, rows: pd.DataFrame) -> Iterator[Chart]:
    rows = rows[rows["games"] >= _RAREST_ROUND * rows.groupby("strategy")["games"].transform("max")]
    typical = round(mean_rounds(group)["mean"].iloc[0] * 0.75)
    for route in ROUTE_NAMES:
        data = rows[rows["score"] == route]
        leader = data[data["round"] == max(min(typical, data["round"].max()), 1)].nlargest(1, "mean").iloc[0]
        told = f"{leader['strategy']} leads on {route}, with a score of {leader['mean']:.1f}"
        if len(group.strategies) == 1:
            told = f"a player's {route} score is {leader['mean']:.1f}"
        curves = Curves("mean", "round", "strategy", colours, "Round", f"Mean {route} score", unit="")
        yield curves.chart(f"{route}_by_round", f"by round {leader['round']} {told}", data)


def _margin_charts(table: pd.DataFrame) -> Iterator[Chart]:
    close = table["share"].where(table["points_short"] <= 1, 0).groupby(table["group"]).sum()
    axis = "Points that the nearest rival lacked (0: tie-break)"
    curves = Curves("share", "points_short", "group", palette.greys(table["group"]), axis, "Share of finished games")
    yield curves.chart("margins", f"In {span(close, '.0%')} of games the runner-up is within a point of winning", table)


def _ending_charts(table: pd.DataFrame) -> Iterator[Chart]:
    title = "No game had a mid-game leader and a winner"
    if len(lost := table[table["event"] == "mid-game leader lost"]["share"]):
        title = f"The leader at mid-game goes on to lose {span(lost, '.0%')} of the time"
    yield Bars("share", "event", "Share of games").chart("endings", title, table)


def _risk_charts(group: Group, rows: pd.DataFrame) -> Iterator[Chart]:
    varans = rows[rows["measure"] == "varans"]
    varans = varans[varans["games"] >= min(FEWEST_GAMES_FOR_FINDINGS, varans["games"].max())]
    fewest, most = varans.iloc[0], varans.iloc[-1]
    title = f"players who take {fewest['count']} varans win {fewest['win_rate']:.0%} of their games"
    if len(varans) > 1:
        title += f"; those who take {most['count']} win {most['win_rate']:.0%}"
    bars = Bars("win_rate", "count", "Win rate of such seats", fair_share=not group.unfinished, section="measure")
    yield bars.chart("risk", title.replace("take 0 ", "take no "), rows)


def pacing(groups: Sequence[Group], colours: palette.Colours) -> Contents:
    exhibit = partial(stacked_exhibit, groups)
    score_charts = charts_by_group(groups, partial(_score_charts, colours))
    risk_charts = charts_by_group(groups, _risk_charts)
    exhibits = [
        exhibit("Pacing", game_length, "Game length", partial(_length_charts, groups)),
        exhibit("Pacing", margins, "Winning margins", _margin_charts),
        exhibit("Pacing", scores_by_round, "Scores round by round", score_charts, _SCORES_NOTE),
        exhibit("Pacing", endings, "Reversals, ties and stocks", _ending_charts, _ENDINGS_NOTE),
        exhibit("Pacing", with_finished(mean_rounds), f"Mean length of {games_of(*groups)}", make_shown=as_finished),
        exhibit("Risk", risk, "Busts, fragments and varans beside winning", risk_charts, _RISK_NOTE),
    ]
    length = _length_told(groups, FEWEST_GAMES_FOR_FINDINGS)
    return Contents([f"{length}."] if length else [], exhibits)

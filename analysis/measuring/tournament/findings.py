"""A tournament's own part of a report: matchups, ratings, cycles and the equilibrium."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.tournament.equilibrium import equilibrium
from lfsim.analysis.measuring.tournament.matchups import cycles, fields, has_every_line_up, line_ups, matchups
from lfsim.analysis.measuring.tournament.ratings import ratings
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import (
    FEWEST_GAMES_FOR_FINDINGS,
    Caveat,
    Contents,
    Exhibit,
    charts_by_group,
    commonest_title,
    stacked,
    stacked_exhibit,
    within,
)
from lfsim.analysis.reports.phrases import number, percent, points, span
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed

_LEAST_WEIGHT = 0.01
_RATINGS_NOTE = (
    "A rating is one number for all opponents. It hides cycles; the matchups show them. "
    "The mean leaves out a strategy that is too far from the rest to be measured well."
)
_MIX_NOTE = "If every player picks a strategy at random from this mix, none gains by picking otherwise."


def _has_enough(group: Group) -> bool:
    return min(sample.tally.games for sample in group.samples) >= FEWEST_GAMES_FOR_FINDINGS


def _matchup_charts(z: float, group: Group, rows: pd.DataFrame) -> Iterator[Chart]:
    sure = matchups(group, z)
    beaten = sure[sure["low"] > 1 / group.players]["strategy"].value_counts()
    title = "No matchup is clearly one-sided"
    if len(beaten) and _has_enough(group):
        title = f"{beaten.index[0]} beats {beaten.iloc[0]} of its {len(group.strategies) - 1} opponents"
    others = "this opponent" if group.players == 2 else "this opponent in every other seat"
    heat = HeatMap("win_rate", "strategy", "opponent", "Win rate (%) of", f"Against {others}", 1 / group.players)
    yield heat.chart("matchups", title, rows)


def _clear_lead(group: Group, z: float) -> tuple[str, str, Estimate] | None:
    """The strategy that is surely rated above all others, the next, and the gap between them."""
    sure = ratings(group, z).sort_values("rating", ascending=False, kind="stable")
    if len(sure) < 2 or not _has_enough(group) or (sure["behind_best_low"].iloc[1:] <= 0).any():
        return None
    second = ratings(group).loc[sure.index[1]]
    return sure["strategy"].iloc[0], second["strategy"], Estimate.of(second, "behind_best")


def _rating_charts(groups: Sequence[Group], colours: palette.Colours, z: float, table: pd.DataFrame) -> Iterator[Chart]:
    title = commonest_title(groups, lambda group: (lead := _clear_lead(group, z)) and f"{lead[0]} is rated highest")
    bars = Bars("rating", "strategy", "Rating (Elo scale, mean 0)", "strategy", colours, unit="")
    yield bars.chart("ratings", title or "No strategy is clearly rated above all others", table)


def _mix_charts(colours: palette.Colours, table: pd.DataFrame) -> Iterator[Chart]:
    used = (table["weight"] >= _LEAST_WEIGHT).groupby(table["group"]).sum()
    title = f"The best mix plays {span(used, 'd')} of the {table['strategy'].nunique()} strategies"
    yield Bars("weight", "strategy", "Share of the mix", "strategy", colours).chart("equilibrium", title, table)


def _without_mirrors(table: pd.DataFrame) -> pd.DataFrame:
    rows = zip(table["strategy"], table["players"], table["field"], strict=True)
    return table[[" + ".join([strategy] * (players - 1)) != field for strategy, players, field in rows]]


def _cycle_finding(group: Group, cycle: list[str]) -> str:
    rates = matchups(group).set_index(["strategy", "opponent"])
    pairs = zip(cycle, cycle[1:] + cycle[:1], strict=True)
    steps = [f"{' beats '.join(pair)} with {percent(Estimate.of(rates.loc[pair], 'win_rate'))}" for pair in pairs]
    return f"There is a cycle: {'; '.join(steps)}."


def _mix_finding(mix: pd.DataFrame, gain: dict[str, Any]) -> str:
    used = mix[mix["weight"] >= _LEAST_WEIGHT].sort_values("weight", ascending=False)
    parts = [f"{row['strategy']} {percent(Estimate.of(row, 'weight'))}" for row in used.to_dict("records")]
    return f"The equilibrium plays {listed(parts)}. Leaving it gains {points(Estimate.of(gain, 'gain'))}."


def _winless_entrants(group: Group) -> Iterator[Caveat]:
    seats, wins, _ = line_ups(group)
    against_others = wins[seats.max(axis=1) < group.players].sum(axis=0)
    for name, won in zip(group.strategies, against_others, strict=True):
        if not won and against_others.sum() >= FEWEST_GAMES_FOR_FINDINGS:
            told = f"{name} never beat another strategy with {group.players} players"
            yield Caveat(f"{told}, so its rating is only an upper bound.")


def standings(groups: Sequence[Group], all_groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    exhibit = partial(stacked_exhibit, groups, "Matchups")
    heading = "One seat against a table of one opponent"
    met = exhibit(matchups, heading, charts_by_group(groups, partial(_matchup_charts, z)), is_printed=True)
    met.make_shown = lambda table: table[table["strategy"] != table["opponent"]]
    rated = exhibit(ratings, "Ratings", partial(_rating_charts, groups, colours, z), _RATINGS_NOTE, is_printed=True)
    rated.make_shown = lambda table: table.assign(behind_best=table["behind_best"].where(table["behind_best_high"] > 0))
    exhibits = [met, rated, exhibit(fields, "Each strategy against each field", make_shown=_without_mirrors)]
    whole = list(filter(has_every_line_up, groups))
    mixes = {group.label: equilibrium(group) for group in whole}
    if whole:
        make_table = partial(stacked, whole, lambda group: mixes[group.label][0])
        charts = partial(_mix_charts, colours)
        exhibits.insert(2, Exhibit("equilibrium", "Matchups", "Equilibrium mix", make_table, charts, _MIX_NOTE, True))
    contents = Contents([], exhibits, {shown.name: shown.table.to_dict("records") for shown in exhibits})
    contents.summary |= {"cycles": [], "exploitability": []}
    for group in groups:
        which = {"group": group.label, "players": group.players}
        found = cycles(group, z) if _has_enough(group) else []
        contents.summary["cycles"] += [{**which, "cycle": cycle} for cycle in found]
        findings = [_cycle_finding(group, cycle) for cycle in found[:1]]
        if lead := _clear_lead(group, z):
            findings.append(f"{lead[0]} is rated highest, {number(lead[2], '.0f', ' points')} above {lead[1]}.")
        if mix := mixes.get(group.label):
            contents.summary["exploitability"].append(which | mix[1])
        if mix and _has_enough(group):
            findings.append(_mix_finding(*mix))
        contents.findings += [within(group, all_groups, finding) for finding in findings]
        contents.caveats += _winless_entrants(group)
    return contents

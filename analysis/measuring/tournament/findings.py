"""A tournament's own part of a report: matchups, ratings, cycles and the equilibrium."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.tournament import matchups
from lfsim.analysis.measuring.tournament.equilibrium import equilibrium
from lfsim.analysis.measuring.tournament.ratings import ratings
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit, stacked, suffix_of, within
from lfsim.analysis.reports.phrases import number, percent, points
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed


def claims_in(group: Group) -> int:
    return len(group.strategies) ** 2


def _has_enough(group: Group) -> bool:
    return min(sample.tally.games for sample in group.samples) >= FEWEST_GAMES_FOR_FINDINGS


def _matchup_charts(groups: Sequence[Group], z: float, table: pd.DataFrame) -> list[Chart]:
    charts = []
    for group in groups:
        data, sure = table[table["group"] == group.label], matchups.matchups(group, z)
        beaten = sure[sure["low"] > 1 / group.players]["strategy"].value_counts()
        title = "No matchup is clearly one-sided"
        if len(beaten) and _has_enough(group):
            title = f"{beaten.index[0]} beats {beaten.iloc[0]} of its {len(group.strategies) - 1} opponents"
        others = "this opponent" if group.players == 2 else "this opponent in every other seat"
        heat = HeatMap("win_rate", "strategy", "opponent", "Win rate (%) of", f"Against {others}", 1 / group.players)
        if len(data):
            charts.append(heat.chart(f"matchups{suffix_of(group, groups)}", within(group, groups, title), data))
    return charts


def _clear_lead(group: Group, z: float) -> tuple[str, str, Estimate] | None:
    """The strategy that is surely rated above all others, the next, and the gap between them."""
    sure = ratings(group, z).sort_values("rating", ascending=False, kind="stable")
    if len(sure) < 2 or not _has_enough(group) or (sure["behind_best_low"].iloc[1:] <= 0).any():
        return None
    second = ratings(group).loc[sure.index[1]]
    return sure["strategy"].iloc[0], second["strategy"], Estimate.of(second, "behind_best")


def _rating_charts(groups: Sequence[Group], colours: palette.Colours, z: float, table: pd.DataFrame) -> list[Chart]:
    clear: dict[str, list[str]] = {}
    for group in groups:
        if lead := _clear_lead(group, z):
            clear.setdefault(lead[0], []).append(group.label)
    title = "No strategy is clearly rated above all others"
    if clear:
        name, labels = max(clear.items(), key=lambda item: len(item[1]))
        title = f"{name} is rated highest" + f" with {listed(labels)}" * (len(labels) < len(groups))
    return [
        Bars("rating", "strategy", "Rating (Elo scale, mean 0)", "strategy", colours, unit="").chart(
            "ratings", title, table
        )
    ]


def _mix_charts(colours: palette.Colours, table: pd.DataFrame) -> list[Chart]:
    used = (table["weight"] >= 0.01).groupby(table["group"]).sum()
    counts = " to ".join(dict.fromkeys(map(str, (used.min(), used.max()))))
    title = f"The best mix plays {counts} of the {table['strategy'].nunique()} strategies"
    return [Bars("weight", "strategy", "Share of the mix", "strategy", colours).chart("equilibrium", title, table)]


def _without_mirrors(table: pd.DataFrame) -> pd.DataFrame:
    rows = zip(table["strategy"], table["players"], table["field"], strict=True)
    return table[[" + ".join([strategy] * (players - 1)) != field for strategy, players, field in rows]]


def _without_own_gap(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(behind_best=table["behind_best"].where(table["behind_best_high"] > 0))


def _cycle_finding(group: Group, cycle: list[str]) -> str:
    rates = matchups.matchups(group).set_index(["strategy", "opponent"])
    pairs = zip(cycle, cycle[1:] + cycle[:1], strict=True)
    steps = [
        f"{one} beats {other} with {percent(Estimate.of(rates.loc[one, other], 'win_rate'))}" for one, other in pairs
    ]
    return f"There is a cycle: {'; '.join(steps)}."


def _mix_finding(mix: pd.DataFrame, gain: dict[str, Any]) -> str:
    used = mix[mix["weight"] >= 0.01].sort_values("weight", ascending=False)
    parts = [f"{row['strategy']} {percent(Estimate.of(row, 'weight'))}" for row in used.to_dict("records")]
    return f"The equilibrium plays {listed(parts)}. Leaving it gains {points(Estimate.of(gain, 'gain'))}."


def standings(groups: Sequence[Group], all_groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    whole = [group for group in groups if matchups.has_every_line_up(group)]
    mixes = {group.label: equilibrium(group) for group in whole}
    exhibits = [
        Exhibit(
            "matchups",
            "Matchups",
            "One seat against a table of one opponent",
            partial(stacked, groups, matchups.matchups),
            partial(_matchup_charts, groups, z),
            is_printed=True,
            make_shown=lambda table: table[table["strategy"] != table["opponent"]],
        ),
        Exhibit(
            "ratings",
            "Matchups",
            "Ratings",
            partial(stacked, groups, ratings),
            partial(_rating_charts, groups, colours, z),
            "A rating is one number for all opponents. It hides cycles; the matchups show them. "
            "The mean leaves out a strategy that is too far from the rest to be measured well.",
            is_printed=True,
            make_shown=_without_own_gap,
        ),
        Exhibit(
            "fields",
            "Matchups",
            "Each strategy against each field",
            partial(stacked, groups, matchups.fields),
            make_shown=_without_mirrors,
        ),
    ]
    if whole:
        make_table = partial(stacked, whole, lambda group: mixes[group.label][0])
        note = "If every player picks a strategy at random from this mix, none gains by picking otherwise."
        exhibits.insert(
            2,
            Exhibit(
                "equilibrium", "Matchups", "Equilibrium mix", make_table, partial(_mix_charts, colours), note, True
            ),
        )
    contents = Contents(exhibits=exhibits, summary={one.name: one.table.to_dict("records") for one in exhibits})
    contents.summary |= {"cycles": [], "exploitability": []}
    for group in groups:
        cycles, which = (
            matchups.cycles(group, z) if _has_enough(group) else [],
            {"group": group.label, "players": group.players},
        )
        contents.summary["cycles"] += [{**which, "cycle": cycle} for cycle in cycles]
        findings = [_cycle_finding(group, cycle) for cycle in cycles[:1]]
        if lead := _clear_lead(group, z):
            findings.append(f"{lead[0]} is rated highest, {number(lead[2], '.0f', ' points')} above {lead[1]}.")
        if group.label in mixes:
            contents.summary["exploitability"].append({**which, **mixes[group.label][1]})
            findings += [_mix_finding(*mixes[group.label])] * _has_enough(group)
        contents.findings += [within(group, all_groups, finding) for finding in findings]
    return contents

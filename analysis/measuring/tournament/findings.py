"""A tournament's own part of a report: matchups, ratings, cycles and the equilibrium."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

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
    games_of,
    stacked,
    stacked_exhibit,
    where_of,
    within,
)
from lfsim.analysis.reports.phrases import percentage, span
from lfsim.analysis.stats.finished import as_finished, with_finished
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed

_LEAST_WEIGHT = 0.01
# A weight whose interval is wider than this is too rough to quote without saying so.
_ROUGH = 0.2
_RATINGS_NOTE = (
    "A rating is one number for all opponents. It hides cycles; the matchups show them. "
    "The mean leaves out a strategy that is too far from the rest to be measured well."
)
_MIX_NOTE = "If every player picks a strategy at random from this mix, none gains by picking otherwise."


def _has_enough(group: Group) -> bool:
    """Of every line-up in which strategies meet."""
    contests = (sample for sample in group.finished.samples if len(set(sample.setup.labels)) > 1)
    return all(sample.tally.games >= FEWEST_GAMES_FOR_FINDINGS for sample in contests)


def _matchup_charts(z: float, group: Group, rows: pd.DataFrame) -> Iterator[Chart]:
    sure = matchups(group.finished, z)
    is_won = (sure["low"] > 1 / group.players) & (sure["games"] >= FEWEST_GAMES_FOR_FINDINGS)
    beaten = sure[is_won]["strategy"].value_counts()
    title = "no matchup is clearly one-sided"
    if len(beaten):
        title = f"{beaten.index[0]} beats {beaten.iloc[0]} of its {len(group.strategies) - 1} opponents"
    others = "this opponent" if group.players == 2 else "this opponent in every other seat"
    heat = HeatMap("win_rate", "strategy", "opponent", "Win rate (%) of", f"Against {others}", 1 / group.players)
    yield heat.chart("matchups", title, rows)


def _clear_lead(group: Group, z: float) -> tuple[str, str, float] | None:
    """The strategy that is surely rated above all others, the next, and the gap between them."""
    sure = ratings(group, z).sort_values("rating", ascending=False, kind="stable")
    if len(sure) < 2 or not _has_enough(group) or (sure["behind_best_low"].iloc[1:] <= 0).any():
        return None
    return sure["strategy"].iloc[0], sure["strategy"].iloc[1], sure["behind_best"].iloc[1]


def _rating_charts(groups: Sequence[Group], colours: palette.Colours, z: float, table: pd.DataFrame) -> Iterator[Chart]:
    title = commonest_title(groups, lambda group: (lead := _clear_lead(group, z)) and f"{lead[0]} is rated highest")
    bars = Bars("rating", "strategy", "Rating (Elo scale, mean 0)", "strategy", colours, unit="")
    yield bars.chart("ratings", title or "No strategy is clearly rated above all others", table)


def _mix_charts(colours: palette.Colours, table: pd.DataFrame) -> Iterator[Chart]:
    used = (table["weight"] >= _LEAST_WEIGHT).groupby(table["group"]).sum()
    title = f"The best mix plays {span(used, 'd')} of the {table['strategy'].nunique()} strategies"
    yield Bars("weight", "strategy", "Share of the mix", "strategy", colours).chart("equilibrium", title, table)


def _ratings_shown(labels: Sequence[str], table: pd.DataFrame) -> pd.DataFrame:
    table = table[table["group"].isin(labels)]
    return table.assign(behind_best=table["behind_best"].where(table["behind_best_high"] > 0))


def _without_mirrors(table: pd.DataFrame) -> pd.DataFrame:
    table = as_finished(table)
    rows = zip(table["strategy"], table["players"], table["field"], strict=True)
    return table.loc[[" + ".join([strategy] * (players - 1)) != field for strategy, players, field in rows]]


def _verdict(leaders: Mapping[str, str], is_everywhere: bool) -> str:
    """From the clear leader of each group, by its label, which is blank where there is none."""
    told = []
    for leader in sorted(dict.fromkeys(leaders.values()), key=lambda leader: not leader):
        claim = f"{leader} is the strongest strategy" if leader else "No strategy is clearly the strongest"
        labels = [label for label in leaders if leaders[label] == leader]
        told.append(f"{claim}." if is_everywhere and labels == list(leaders) else f"{claim} {where_of(labels)}.")
    return " ".join(told)


def _cycle_finding(cycle: list[str]) -> str:
    steps = (f"{winner} beats {loser}" for winner, loser in zip(cycle, cycle[1:] + cycle[:1], strict=True))
    return f"the matchups go round in a cycle: {listed(steps)}."


def _mix_finding(mix: pd.DataFrame) -> str:
    used = mix[mix["weight"] >= _LEAST_WEIGHT].sort_values("weight", ascending=False)
    first, *others = (
        f"{strategy} in {percentage(weight)}" for strategy, weight in zip(used["strategy"], used["weight"], strict=True)
    )
    told = f"the best mix is to play {listed([f'{first} of games', *others])}."
    if not others:
        told = f"nobody gains by switching once everybody plays {used['strategy'].iloc[0]}."
    return f"{told} More games could well change that." if (mix["high"] - mix["low"]).max() > _ROUGH else told


def _winless_entrants(group: Group) -> Iterator[Caveat]:
    seats, wins, games = line_ups(group.finished)
    is_contest = seats.max(axis=1) < group.players
    played = games[is_contest] @ (seats[is_contest] > 0)
    for name, won, finished in zip(group.strategies, wins[is_contest].sum(axis=0), played, strict=True):
        if not won and finished >= FEWEST_GAMES_FOR_FINDINGS:
            told = f"{name} never beat another strategy with {group.players} players"
            yield Caveat(f"{told}, so its rating is only an upper bound.")


def standings(groups: Sequence[Group], all_groups: Sequence[Group], colours: palette.Colours, z: float) -> Contents:
    exhibit = partial(stacked_exhibit, groups, "Matchups")
    heading = "One seat against a table of one opponent"
    if games_of(*groups) != "games":
        heading += ", among finished games"
    met = exhibit(
        with_finished(matchups), heading, charts_by_group(groups, partial(_matchup_charts, z)), is_printed=True
    )
    met.make_shown = lambda table: as_finished(table[table["strategy"] != table["opponent"]])
    rated = exhibit(ratings, "Elo ratings", partial(_rating_charts, groups, colours, z), _RATINGS_NOTE, is_printed=True)
    labels = [group.label for group in groups if group.finished.games]
    rated.make_shown = partial(_ratings_shown, labels)
    exhibits = [
        met,
        rated,
        exhibit(with_finished(fields), "Each strategy against each field", make_shown=_without_mirrors),
    ]
    whole = list(filter(has_every_line_up, groups))
    mixes = {group.label: equilibrium(group) for group in whole}
    if whole:
        make_table = partial(stacked, whole, lambda group: mixes[group.label][0])
        charts = partial(_mix_charts, colours)
        exhibits.insert(2, Exhibit("equilibrium", "Matchups", "Equilibrium mix", make_table, charts, _MIX_NOTE, True))
        exhibits[2].make_shown = lambda table: table[table["group"].isin(labels)]
    contents = Contents([], exhibits, {shown.name: shown.table.to_dict("records") for shown in exhibits})
    contents.title = f"Which of {len(colours)} strategies is the strongest?"
    contents.lead = "ratings"
    contents.summary |= {"cycles": [], "exploitability": []}
    leads = {group.label: _clear_lead(group, z) for group in groups if _has_enough(group)}
    if leaders := {label: lead[0] if lead else "" for label, lead in leads.items()}:
        contents.findings.append(_verdict(leaders, len(leaders) == len(all_groups)))
    for group in groups:
        which = {"group": group.label, "players": group.players}
        found = cycles(group, z, FEWEST_GAMES_FOR_FINDINGS)
        contents.summary["cycles"] += [{**which, "cycle": cycle} for cycle in found]
        findings = list(map(_cycle_finding, found[:1]))
        if lead := leads.get(group.label):
            best, second, gap = lead
            findings.insert(0, f"{best} is rated {gap:.0f} Elo above {second}, which comes next.")
        if mix := mixes.get(group.label):
            contents.summary["exploitability"].append(which | mix[1])
        if mix and _has_enough(group):
            findings.append(_mix_finding(mix[0]))
        contents.findings += [within(group, all_groups, finding) for finding in findings]
        contents.caveats += _winless_entrants(group)
    return contents

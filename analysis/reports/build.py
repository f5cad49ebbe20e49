"""Putting together the report of some runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.experiments.experiment import kind_of
from lfsim.analysis.reports import habits, pacing, palette, standings, winners
from lfsim.analysis.reports.checks import Evidence, add_doubts, doubts_about
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import listed
from lfsim.analysis.reports.pooling import groups_of
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import z_for
from lfsim.simcore.errors import InputError


def _of_line_ups(runs: Sequence[Run]) -> Contents:
    groups, repeats = groups_of(runs)
    if not groups:
        return Contents()
    colours = palette.of_strategies(label for group in groups for label in group.strategies)
    tournaments = [group for group in groups if len(group.samples) > 1]
    z = z_for(tests=sum(map(winners.claims_in, groups)) + sum(map(standings.claims_in, tournaments)))
    contents = winners.winners(groups, colours, z)
    if tournaments:
        # These would bury a tournament's own tables on a terminal.
        for exhibit in contents.exhibits:
            exhibit.is_printed = exhibit.name == "by_strategy"
        contents.extend(standings.standings(tournaments, groups, colours, z))
    contents.extend(pacing.contents(groups, colours))
    contents.extend(habits.contents(groups))
    contents.extend(Contents(warnings=repeats, summary={"games": sum(group.games for group in groups)}))
    return contents


def _kept_apart(contents: Contents, run: Run, number: int) -> Contents:
    """One of several experiments in a report, under names of its own."""

    def renamed(exhibit: Exhibit) -> Exhibit:
        charts = [replace(chart, name=f"run{number}_{chart.name}") for chart in exhibit.charts]
        section = f"{exhibit.section}: {run.folder}"
        return replace(exhibit, name=f"run{number}_{exhibit.name}", section=section, make_charts=lambda _: charts)

    findings = [f"In {run.folder}: {finding}" for finding in contents.findings]
    return Contents(
        findings, contents.warnings, list(map(renamed, contents.exhibits)), {f"run{number}": contents.summary}
    )


def _scope(runs: Sequence[Run], summary: dict[str, Any]) -> str:
    strategies = dict.fromkeys(player.label for run in runs for player in run.manifest.strategies)
    rules = dict.fromkeys(run.manifest.rules.summary() for run in runs)
    played = "{games:,} games of {players} players, {mean_rounds:.1f} rounds on average. " * ("mean_rounds" in summary)
    return (
        f"{played.format(**summary)}This holds for {listed(list(strategies))}, under {' or '.join(rules)}. "
        "They are bots: people may play otherwise."
    )


def compose(runs: Sequence[Run]) -> Contents:
    contents = Contents(summary={"games": sum(run.store.games_done for run in runs)})
    contents.extend(_of_line_ups([run for run in runs if not kind_of(run.manifest.command).report]))
    for number, run in enumerate(runs, start=1):
        if report := kind_of(run.manifest.command).report:
            contents.extend(report(run) if len(runs) == 1 else _kept_apart(report(run), run, number))
    contents.scope = _scope(runs, contents.summary)
    add_doubts(contents, doubts_about(Evidence.of(runs)))
    if not contents.exhibits:
        raise InputError(f"There is nothing to report yet. {' '.join(contents.warnings)}")
    seeds = list(dict.fromkeys(run.manifest.seed for run in runs))
    contents.summary |= {"seed": seeds[0]} if len(seeds) == 1 else {"seeds": seeds}
    contents.summary |= {"complete": all(run.is_complete for run in runs)}
    contents.summary |= {"findings": contents.findings, "warnings": contents.warnings, "scope": contents.scope}
    return contents

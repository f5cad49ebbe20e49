"""Putting together the report of some runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lfsim.analysis.reports import balance, cards, pacing, palette, standings, sweeps, verdicts
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.pooling import groups_of
from lfsim.analysis.reports.saving import dependence
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import z_for
from lfsim.simcore.errors import InputError

_OWN_REPORTS: dict[str, Callable[[Run], Contents]] = {
    "sweep": sweeps.sweep,
    "cards": cards.cards,
    "compare": verdicts.comparison,
    "tune": verdicts.tuning,
}


def _of_tables(runs: Sequence[Run]) -> Contents:
    groups, repeats = groups_of(runs)
    if not groups:
        return Contents()
    colours = palette.of_strategies(label for group in groups for label in group.strategies)
    tournaments = [group for group in groups if len(group.samples) > 1]
    z = z_for(tests=sum(map(balance.claims_in, groups)) + sum(map(standings.claims_in, tournaments)))
    contents = balance.balance(groups, colours, z)
    if tournaments:
        # The crossed tables of a tournament would bury its own on a terminal.
        for exhibit in contents.exhibits:
            exhibit.is_printed = exhibit.name.startswith("by_")
        contents.extend(standings.standings(tournaments, groups, colours, z))
    contents.extend(pacing.contents(groups, colours))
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


def compose(runs: Sequence[Run]) -> Contents:
    contents = Contents(warnings=[warning for run in runs for warning in run.warnings()])
    contents.summary = {"games": sum(run.store.games_done for run in runs)}
    contents.extend(_of_tables([run for run in runs if run.manifest.command not in _OWN_REPORTS]))
    for number, run in enumerate(runs, start=1):
        if report := _OWN_REPORTS.get(run.manifest.command):
            contents.extend(report(run) if len(runs) == 1 else _kept_apart(report(run), run, number))
    if not contents.exhibits:
        raise InputError(f"There is nothing to report yet. {' '.join(contents.warnings)}")
    contents.scope = dependence(runs)
    seeds = list(dict.fromkeys(run.manifest.seed for run in runs))
    contents.summary |= {"seed": seeds[0]} if len(seeds) == 1 else {"seeds": seeds}
    contents.summary |= {"complete": all(run.is_complete for run in runs)}
    contents.summary |= {"findings": contents.findings, "warnings": contents.warnings}
    return contents

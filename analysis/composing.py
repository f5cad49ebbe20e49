"""Putting together the report of some runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.designing.before_after import Variant, before_and_after
from lfsim.analysis.experiment import kind_of
from lfsim.analysis.measuring import winners
from lfsim.analysis.measuring.habits import findings as habits
from lfsim.analysis.measuring.pacing import findings as pacing
from lfsim.analysis.measuring.pooling import groups_of, name_for_each
from lfsim.analysis.measuring.tournament import findings as standings
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.checks import Evidence, add_doubts, doubts_about
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import listed


def _led_by_changes(side_by_side: Contents, groups: Sequence[Group], names: Sequence[str]) -> Contents:
    """Where the rules differ, the report is of what that did. The first variant is the game as it was."""
    before, *after = (
        Variant(name, [group for group, its in zip(groups, names, strict=True) if its == name])
        for name in dict.fromkeys(names)
    )
    if len({group.samples[0].setup.rules for group in groups}) == 1:
        return side_by_side
    contents = before_and_after(before, after)
    if contents.exhibits:
        side_by_side.findings, contents.appendix = [], [exhibit.section for exhibit in side_by_side.exhibits]
        for exhibit in side_by_side.exhibits:
            exhibit.is_printed = False
    contents.extend(side_by_side)
    return contents


def _of_line_ups(named: Sequence[tuple[Run, str]]) -> Contents:
    groups, variants, repeats = groups_of([run for run, _ in named], [name for _, name in named])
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
    return _led_by_changes(contents, groups, variants)


def _kept_apart(contents: Contents, name: str, number: int) -> Contents:
    """One of several experiments in a report, under names of its own."""

    def renamed(exhibit: Exhibit) -> Exhibit:
        charts = [replace(chart, name=f"run{number}_{chart.name}") for chart in exhibit.charts]
        section = f"{exhibit.section}: {name}"
        named = replace(exhibit, name=f"run{number}_{exhibit.name}", heading=f"{name}: {exhibit.heading}")
        return replace(named, section=section, make_charts=lambda _: charts)

    findings = [f"In {name}: {finding}" for finding in contents.findings]
    return Contents(
        findings, contents.warnings, list(map(renamed, contents.exhibits)), {f"run{number}": contents.summary}
    )


def _scope(runs: Sequence[Run], summary: dict[str, Any]) -> str:
    strategies = dict.fromkeys(player.label for run in runs for player in run.manifest.strategies)
    strategies |= dict.fromkeys("the trained player" for run in runs if run.manifest.command == "train")
    rules = dict.fromkeys(run.manifest.rules.summary() for run in runs)
    played = "{games:,} games of {players} players, {mean_rounds:.1f} rounds on average. " * ("mean_rounds" in summary)
    return (
        f"{played.format(**summary)}This holds for {listed(list(strategies))}, under {' or '.join(rules)}. "
        "They are bots: people may play otherwise."
    )


def compose(runs: Sequence[Run], names: Sequence[str] = ()) -> Contents:
    named = list(zip(runs, name_for_each(runs, names), strict=True))
    contents = _of_line_ups([(run, name) for run, name in named if not kind_of(run.manifest.command).report])
    contents.summary = {"games": sum(run.store.games_done for run in runs)} | contents.summary
    for number, (run, name) in enumerate(named, start=1):
        if report := kind_of(run.manifest.command).report:
            contents.extend(
                report(run) if len(runs) == 1 else _kept_apart(report(run), name or str(run.folder), number)
            )
    contents.scope = _scope(runs, contents.summary)
    add_doubts(contents, doubts_about(Evidence.of(runs, names)))
    if not contents.exhibits:
        raise InputError(f"There is nothing to report yet. {' '.join(contents.warnings)}")
    seeds = list(dict.fromkeys(run.manifest.seed for run in runs))
    contents.summary |= {"seed": seeds[0]} if len(seeds) == 1 else {"seeds": seeds}
    contents.summary |= {"complete": all(run.is_complete for run in runs)}
    contents.summary |= {"findings": contents.findings, "warnings": contents.warnings, "scope": contents.scope}
    return contents

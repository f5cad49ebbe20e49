"""Putting together the report of some runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.designing.before_after import before_and_after
from lfsim.analysis.experiment import kind_of
from lfsim.analysis.measuring.habits.findings import habits
from lfsim.analysis.measuring.pacing.findings import pacing
from lfsim.analysis.measuring.pooling import groups_of, name_for_each
from lfsim.analysis.measuring.tournament.findings import standings
from lfsim.analysis.measuring.winners import claims_in, winners
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.checks import Evidence, caveats_of
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Message, listed


def _led_by_changes(side_by_side: Contents, groups: Sequence[Group], names: Sequence[str]) -> Contents:
    """Where the rules differ, the report is of what that did. The first variant is the game as it was."""
    if len({group.samples[0].setup.rules for group in groups}) == 1:
        return side_by_side
    variants: dict[str, list[Group]] = {}
    for group, name in zip(groups, names, strict=True):
        variants.setdefault(name, []).append(group)
    contents = before_and_after(variants)
    if contents.exhibits:
        contents.appendix = [exhibit.section for exhibit in side_by_side.exhibits]
        side_by_side.findings = []
        for exhibit in side_by_side.exhibits:
            exhibit.is_printed = False
    contents.extend(side_by_side)
    return contents


def _of_line_ups(named: Sequence[tuple[Run, str]]) -> Contents:
    groups, variants, repeats = groups_of(named)
    if not groups:
        return Contents()
    colours = palette.of_strategies(label for group in groups for label in group.strategies)
    tournaments = [group for group in groups if len(group.samples) > 1]
    z = z_for(tests=sum(map(claims_in, groups)) + sum(len(group.strategies) ** 2 for group in tournaments))
    contents = winners(groups, colours, z)
    if tournaments:
        # These would bury a tournament's own tables on a terminal.
        for exhibit in contents.exhibits:
            exhibit.is_printed = exhibit.name == "by_strategy"
        contents.extend(standings(tournaments, groups, colours, z))
    contents.extend(pacing(groups, colours))
    contents.extend(habits(groups))
    contents.extend(Contents(caveats=repeats, summary={"games": sum(group.games for group in groups)}))
    return _led_by_changes(contents, groups, variants)


def _kept_apart(contents: Contents, name: str, number: int) -> Contents:
    """One of several experiments in a report, under names of its own."""

    def renamed(exhibit: Exhibit) -> Exhibit:
        charts = [replace(chart, name=f"run{number}_{chart.name}") for chart in exhibit.charts]
        section = f"{exhibit.section}: {name}"
        named = replace(exhibit, name=f"run{number}_{exhibit.name}", heading=f"{name}: {exhibit.heading}")
        return replace(named, section=section, make_charts=lambda _: charts)

    findings = [f"In {name}: " + finding for finding in contents.findings]
    exhibits = list(map(renamed, contents.exhibits))
    return Contents(findings, exhibits, {f"run{number}": contents.summary}, contents.caveats)


def _scope(runs: Sequence[Run], summary: dict[str, Any]) -> str:
    strategies = dict.fromkeys(player.label for run in runs for player in run.manifest.strategies)
    strategies |= dict.fromkeys("the trained player" for run in runs if run.manifest.command == "train")
    rules = dict.fromkeys(run.manifest.rules.summary() for run in runs)
    scope = (
        f"This holds for {listed(strategies)}, under {' or '.join(rules)}. They are bots: people may play otherwise."
    )
    if "mean_rounds" in summary:
        return "{games:,} games of {players} players, {mean_rounds:.1f} rounds on average. ".format(**summary) + scope
    return scope


def compose(runs: Sequence[Run], names: Sequence[str] = ()) -> Contents:
    named = list(zip(runs, name_for_each(runs, names), strict=True))
    contents = _of_line_ups([(run, name) for run, name in named if not kind_of(run.manifest.command).report])
    contents.summary = {"games": sum(run.store.games_done for run in runs)} | contents.summary
    for number, (run, name) in enumerate(named, start=1):
        if report := kind_of(run.manifest.command).report:
            own = report(run)
            contents.extend(own if len(runs) == 1 else _kept_apart(own, name or str(run.folder), number))
    contents.caveats = list(dict.fromkeys(caveats_of(Evidence.of(runs, names)) + contents.caveats))
    if not contents.exhibits:
        raise InputError("There is nothing to report yet.", *(" " + warning for warning in contents.warnings))
    notes = (" " + caveat.text for caveat in contents.caveats if caveat.is_note)
    contents.scope = Message(_scope(runs, contents.summary), *notes)
    if contents.findings and (grave := [caveat.headline for caveat in contents.caveats if caveat.headline]):
        contents.findings.insert(0, " ".join(["Read what follows with care.", *grave]))
    seeds = list(dict.fromkeys(run.manifest.seed for run in runs))
    contents.summary |= {"seed": seeds[0]} if len(seeds) == 1 else {"seeds": seeds}
    contents.summary |= {"complete": all(run.is_complete for run in runs)}
    contents.summary |= {"findings": contents.findings, "warnings": contents.warnings, "scope": contents.scope}
    return contents

"""Putting together the report of some runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lfsim.analysis.designing.before_after import before_and_after
from lfsim.analysis.experiment import kind_of
from lfsim.analysis.measuring.habits.findings import habits
from lfsim.analysis.measuring.pacing.findings import pacing
from lfsim.analysis.measuring.pooling import groups_of, name_for_each, variant_names
from lfsim.analysis.measuring.tournament.findings import standings
from lfsim.analysis.measuring.winners import claims_in, winners
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.abilities import abilities
from lfsim.analysis.reports.checks import Evidence, caveats_of, unfinished_share
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, NO_FINDING, Contents, Exhibit
from lfsim.analysis.reports.phrases import first_few
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import MANY_UNFINISHED, Group
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Message, counted, listed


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


def _title_of(strategies: Sequence[str]) -> str:
    if len(strategies) == 1:
        return f"How games are won when everybody plays as {strategies[0]}"
    return f"Who wins among {first_few(strategies)}?"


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
        ranked = standings(tournaments, groups, colours, z)
        ranked.extend(contents)
        contents = ranked
    contents.title = contents.title or _title_of(list(colours))
    if not contents.findings and max(group.finished.games for group in groups) >= FEWEST_GAMES_FOR_FINDINGS:
        contents.findings = [NO_FINDING]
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

    findings = [f"In “{name}”: " + finding for finding in contents.findings]
    exhibits = list(map(renamed, contents.exhibits))
    summary = {f"run{number}": contents.summary}
    return Contents(findings, exhibits, summary, contents.caveats, lead=f"run{number}_{contents.lead}")


def _called(run: Run, name: str) -> str:
    usual = run.manifest.rules.summary()
    return usual if name in ("", usual) and not run.manifest.rules.name else f"“{name or usual}”"


def _scope(named: Sequence[tuple[Run, str]], summary: dict[str, Any]) -> str:
    manifests = [run.manifest for run, _ in named]
    strategies = dict.fromkeys(player.label for manifest in manifests for player in manifest.strategies)
    strategies |= dict.fromkeys("the trained player" for manifest in manifests if manifest.command == "train")
    rules = dict.fromkeys(_called(run, name) for run, name in named)
    scope = f"This holds for {listed(strategies)}, under {listed(rules)}."
    scope += " These are bots' games, and people may play differently."
    if "players" in summary:
        return f"{scope} The figures come from {counted(summary['games'], 'game')} of {summary['players']} players."
    return scope


def compose(runs: Sequence[Run], names: Sequence[str] = ()) -> Contents:
    named = list(zip(runs, name_for_each(runs, names), strict=True))
    contents = _of_line_ups([(run, name) for run, name in named if not kind_of(run.manifest.command).report])
    contents.summary = {"games": sum(run.store.games_done for run in runs)} | contents.summary
    kinds = {kind_of(run.manifest.command) for run in runs}
    compared = kinds.pop().compared if len(kinds) == 1 < len(runs) and all(run.is_complete for run in runs) else None
    if compared:
        labels = variant_names(named)
        labels = (
            labels
            if len(set(labels)) == len(labels)
            else [f"{number}: {run.folder}" for number, run in enumerate(runs, 1)]
        )
        contents.extend(compared(list(zip(runs, labels, strict=True))))
    for number, (run, name) in enumerate([] if compared else named, start=1):
        if report := kind_of(run.manifest.command).report:
            own = report(run)
            contents.extend(own if len(runs) == 1 else _kept_apart(own, name or str(run.folder), number))
    contents.title = contents.title or f"{len(runs)} experiments side by side"
    if len({run.manifest.rules for run in runs}) > 1:
        named = list(zip(runs, variant_names(named), strict=True))
    evidence = Evidence.of(runs, [name for _, name in named])
    contents.caveats = list(dict.fromkeys(caveats_of(evidence) + contents.caveats))
    if unfinished_share(evidence) >= MANY_UNFINISHED:
        contents.no_finding = "Too few games were finished for a verdict."
    if not contents.exhibits:
        raise InputError("There is nothing to report yet.", *(" " + warning for warning in contents.warnings))
    contents.extend(abilities(evidence.played))
    notes = (" " + caveat.text for caveat in contents.caveats if caveat.is_note)
    contents.scope = Message(_scope(named, contents.summary), *notes)
    seeds = list(dict.fromkeys(run.manifest.seed for run in runs))
    contents.summary |= {"seed": seeds[0]} if len(seeds) == 1 else {"seeds": seeds}
    contents.summary |= {"complete": all(run.is_complete for run in runs)}
    findings = contents.told if contents.findings else []
    contents.summary |= {"findings": findings, "warnings": contents.warnings, "scope": contents.scope}
    return contents

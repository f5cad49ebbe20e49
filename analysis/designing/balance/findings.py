"""The report of `balance`: the best fix for each number of changes, as games that the search never saw judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.balance.imbalance import WEIGHTS, Aim
from lfsim.analysis.designing.before_after import before_and_after
from lfsim.analysis.designing.changes import estimates
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit
from lfsim.analysis.reports.learned_checks import luck_of
from lfsim.analysis.reports.phrases import bare_points, number, percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group, samples_of
from lfsim.simcore.messages import Argument, Message, listed

# A game is called even with every route's share in this range, and every seat this near its fair share.
_EVEN_ROUTES = (0.20, 0.47)
_EVEN_SEATS = 0.02
_COUNTS = ("the game as it is", "one change", "two changes", "three changes")


@dataclass(frozen=True)
class _Verdict:
    """What one panel of players makes of a finalist."""

    groups: Sequence[Group]  # one for each table size
    imbalance: Estimate
    change: Estimate
    keeps_length: bool

    @property
    def players(self) -> str:
        return listed(dict.fromkeys(label for group in self.groups for label in group.strategies))

    @property
    def is_confirmed(self) -> bool:
        return self.change.high < 0 and min(group.games for group in self.groups) >= FEWEST_GAMES_FOR_FINDINGS

    def shares(self, measure: str) -> list[tuple[Estimate, Any, int]]:
        """Each with its route or seat and its table size, the lowest first."""
        found = [(rate, key, group.players) for group in self.groups for key, rate in estimates(measure, group).items()]
        return sorted(found, key=lambda share: share[0].value)

    @property
    def furthest_seat(self) -> tuple[Estimate, int, int]:
        gaps = [(rate - 1 / size, seat, size) for rate, seat, size in self.shares("seats")]
        return max(gaps, key=lambda gap: abs(gap[0].value))

    def is_even(self, aim: Aim) -> bool:
        routes = [share.value for share, *_ in self.shares("conditions")]
        is_met = {
            "conditions": _EVEN_ROUTES[0] <= min(routes) and max(routes) <= _EVEN_ROUTES[1],
            "seats": abs(self.furthest_seat[0].value) <= _EVEN_SEATS,
        }
        return self.keeps_length and all(is_met[name] for name in aim.even)

    def figures(self, aim: Aim) -> dict[str, Any]:
        return {
            "played_by": self.players,
            **self.imbalance.columns("imbalance"),
            **self.change.beside("difference"),
            "confirmed": self.is_confirmed,
            "is_even": self.is_even(aim),
            **({"keeps_length": self.keeps_length} if aim.length else {}),
        }


def _size_summary(group: Group) -> dict[str, Any]:
    routes, seats = (estimates(measure, group).items() for measure in ("conditions", "seats"))
    return {
        "players": group.players,
        "games": group.games,
        "by_condition": [{"condition": route, **share.columns("share")} for route, share in routes],
        "by_seat": [{"seat": seat, **rate.columns("win_rate")} for seat, rate in seats],
        **estimates("length", group)[None].beside("mean_rounds"),
    }


@dataclass(frozen=True)
class _Finalist:
    settings: dict[str, Any]
    file: str | None
    verdicts: Sequence[_Verdict]  # the judges', then any second opinion

    @property
    def name(self) -> str:
        return _COUNTS[count] if (count := len(self.settings)) < len(_COUNTS) else f"{count} changes"

    @property
    def typed(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.settings.items())

    @property
    def verdict(self) -> _Verdict:
        return self.verdicts[0]

    @property
    def is_flagged(self) -> bool:
        return len({verdict.is_confirmed for verdict in self.verdicts}) > 1

    def summary(self, aim: Aim) -> dict[str, Any]:
        own, *second = (by.figures(aim) | {"by_size": list(map(_size_summary, by.groups))} for by in self.verdicts)
        head = {"changes": len(self.settings), "settings": self.settings, "file": self.file}
        return {**head, **own, "second_opinion": second[0] if second else None, "flagged": self.is_flagged}


def _finalists(run: Run, aim: Aim) -> list[_Finalist]:
    """The baseline comes first."""
    samples = samples_of(run)
    stored = run.manifest.result["finalists"]

    @cache
    def group_of(*numbers: int) -> Group:
        return Group(samples[numbers[0]].setup.label, [samples[number] for number in numbers])

    def verdict(finalist: dict[str, Any], panel: str) -> _Verdict:
        groups, usual = ([group_of(*numbers) for numbers in side[panel]] for side in (finalist, stored[0]))
        keeps_length = not any(aim.length_missed(*pair).value for pair in zip(groups, usual, strict=True))
        return _Verdict(groups, aim.imbalance(groups, usual), aim.change(groups, usual, len(stored) - 1), keeps_length)

    return [
        _Finalist(
            finalist["settings"],
            str(run.folder / finalist["file"]) if "file" in finalist else None,
            [verdict(finalist, panel) for panel in ("judges", "second") if finalist[panel][0]],
        )
        for finalist in stored
    ]


def _extremes(verdict: _Verdict, aim: Aim) -> str:
    least, *_, most = verdict.shares("conditions")
    gap, seat, size = verdict.furthest_seat
    ends = [f"{percent(share)} for {route} with {players} players" for share, route, players in (least, most)]
    told = {
        "conditions": f"routes win from {ends[0]} to {ends[1]}",
        "seats": f"the seat furthest from fair is seat {seat} of {size}, at {points(gap)}",
    }
    return "; ".join(told[name] for name in aim.even) + ("" if verdict.keeps_length else "; the length is not kept")


def _about_fix(fix: _Finalist, aim: Aim) -> str:
    change = points(fix.verdict.change)
    judged = f"It changes the imbalance by {change}"
    if not fix.verdict.is_confirmed:
        judged = f"Fresh games do not confirm it: the imbalance changes by {change}"
    told = f"The best fix with {fix.name} is {fix.typed}. {judged}. With it, {_extremes(fix.verdict, aim)}."
    if fix.is_flagged:
        holds, fails = sorted(fix.verdicts, key=lambda verdict: not verdict.is_confirmed)
        return f"{told} Take care: it holds for {holds.players}, but not for {fails.players}."
    return told + "".join(f" It holds for {second.players} too." for second in fix.verdicts[1:] if second.is_confirmed)


def _findings(baseline: _Finalist, found: Sequence[_Finalist], aim: Aim, most: int) -> Iterator[str]:
    aims = {
        "conditions": f"every route between {_EVEN_ROUTES[0]:.0%} and {_EVEN_ROUTES[1]:.0%} of wins",
        "seats": f"every seat within {100 * _EVEN_SEATS:.0f} points of fair",
    }
    wanted = listed(aims.get(name, "the length kept") for name in aim.parts)
    confirmed = [fix for fix in found if fix.verdict.is_confirmed]
    if not confirmed:
        advice = Message(". Free more, or play more ", Argument("games"), ".")
        ending = f", which already has {wanted}." if baseline.verdict.is_even(aim) else advice
        yield "Nothing that was tried clearly beats the game as it is" + ending
    elif even := next((fix for fix in confirmed if fix.verdict.is_even(aim)), None):
        yield f"{even.typed} evens the game for {even.verdict.players}: it leaves {wanted}."
    else:
        best = min(confirmed, key=lambda fix: fix.verdict.imbalance.value)
        told = f"The nearest that the search came is {best.typed}. No fix that it found leaves {wanted}; more "
        yield Message(told, Argument("free"), ", ", Argument("changes"), " or ", Argument("by_size", True), " may.")
    was = baseline.verdict
    yield f"As the game is, the imbalance is {number(was.imbalance * 100, '.1f', ' points')}: {_extremes(was, aim)}."
    yield from (_about_fix(fix, aim) for fix in found)
    if found and len(found[-1].settings) < min(most, len(_COUNTS) - 1):
        yield f"No fix with more than {found[-1].name} did better in the search."


def _table_of_fixes(finalists: Sequence[_Finalist], aim: Aim) -> pd.DataFrame:
    return pd.DataFrame(
        {"changes": len(fix.settings), "settings": fix.typed or fix.name, **verdict.figures(aim)}
        for fix in finalists
        for verdict in fix.verdicts
    )


def _fixes_shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.assign(settings=table["settings"].mask(table["changes"].duplicated(), "  second opinion"))
    for name in ("difference", "confirmed"):
        shown[name] = table[name].astype(object).mask(table["changes"] == 0)
    return shown.drop(columns=["changes", "played_by", "is_even"])


def _front(table: pd.DataFrame, _: pd.DataFrame) -> list[Chart]:
    judged = table.drop_duplicates("changes")
    was, best = judged.iloc[0], judged.loc[judged["imbalance"].idxmin()]
    title = "No fix clearly lowers the imbalance"
    if best["confirmed"]:
        title = f"The imbalance falls from {100 * was['imbalance']:.0f} points to {100 * best['imbalance']:.0f}"
    colours = palette.of_strategies(table["played_by"])
    curves = Curves("imbalance", "changes", "played_by", colours, "Rules changed", "Imbalance (points)", "points")
    return [curves.chart("fixes", title, table)]


def _table_of_shares(finalists: Sequence[_Finalist]) -> pd.DataFrame:
    rows = []
    for fix in finalists:
        for group in fix.verdict.groups:
            figures = estimates("conditions", group)
            figures |= {f"seat_{seat}": rate for seat, rate in estimates("seats", group).items()}
            figures |= {"rounds": estimates("length", group)[None]}
            columns = {name: value for key, figure in figures.items() for name, value in figure.beside(key).items()}
            rows.append({"players": group.players, "changes": len(fix.settings), "games": group.games, **columns})
    table = pd.DataFrame(rows).sort_values("players", kind="stable", ignore_index=True)
    return table[sorted(table.columns, key=lambda name: name.startswith("rounds"))]


def _shares_shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[["players", "changes"]].copy()
    for name in (name for name in table.columns if f"{name}_low" in table):
        scale = 1 if name == "rounds" else 100
        shown[name.replace("_", " ")] = ["" if pd.isna(value) else f"{scale * value:.1f}" for value in table[name]]
    return shown


def _note(run: Run, aim: Aim, is_retrained: bool) -> str:
    terms = {name: f"{weight:g} times the unevenness of {name}" for name, weight in WEIGHTS.items()}
    parts = [terms.get(name, "100 points for each round off the length").removeprefix("1 times ") for name in aim.parts]
    search = run.manifest.result["search"]
    retrained = ", and from players retrained on each fix and on the game as it is" if is_retrained else ""
    files = [finalist["file"] for finalist in run.manifest.result["finalists"][1:]]
    tried = listed([f"{count:,} settings with {size} players" for size, count in search["settings"].items()])
    return (
        f"Imbalance is {' plus '.join(parts)}, with the worst table size counting most. "
        f"The search played {search['games']:,} games, at {tried}. These figures come from other seeds{retrained}."
        + (f" The run folder has the fixes as rules files: {listed(files)}." if files else "")
    )


def balance_report(run: Run) -> Contents:
    if "finalists" not in run.manifest.result or not all(sample.tally.games for sample in samples_of(run)):
        return Contents()
    settings = run.manifest.settings
    aim = Aim(settings["even"], settings["length"])
    baseline, *found = finalists = _finalists(run, aim)
    table = _table_of_fixes(finalists, aim)
    is_retrained = len(baseline.verdicts) > 1
    fewest = min(group.games for group in baseline.verdict.groups)
    margin = Estimate.rate(fewest / 2, fewest).high - 0.5
    exhibit = partial(Exhibit, section="The fixes", is_printed=True, is_open=True)
    contents = Contents(title="Living Forest: the smallest changes that even the game")
    contents.exhibits = [
        exhibit(
            "fixes",
            heading="The best fix for each number of changes",
            make_table=table.copy,
            make_charts=partial(_front, table),
            note=_note(run, aim, is_retrained),
            make_shown=_fixes_shown,
            forms={"imbalance": lambda imbalance: number(imbalance * 100, ".1f"), "difference": bare_points},
        ),
        exhibit(
            "fix_shares",
            heading=f"Percent of games won by each route and seat, played by {baseline.verdict.players}",
            make_table=partial(_table_of_shares, finalists),
            make_shown=_shares_shown,
            note=f"Each rests on {fewest:,} games or more, and is sure to {100 * margin:.1f} points.",
        ),
    ]
    page = before_and_after({fix.name: fix.verdict.groups for fix in finalists})
    contents.exhibits += [replace(shown, is_printed=False) for shown in page.exhibits]
    contents.caveats = [*page.caveats, luck_of("retraining")] if is_retrained else page.caveats
    if fewest >= FEWEST_GAMES_FOR_FINDINGS:
        contents.findings += _findings(baseline, found, aim, min(settings["changes"], len(settings["free"])))
        contents.findings += [told for told in page.findings if told.startswith("What got worse") and "%" in told]
    contents.summary = {
        "baseline": baseline.summary(aim),
        "fixes": [fix.summary(aim) for fix in found],
        "search": run.manifest.result["search"],
    }
    return contents

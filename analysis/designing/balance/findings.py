"""The report of `balance`: the best fix for each number of changes, as games that the search never saw judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.balance.imbalance import WEIGHTS, Aim
from lfsim.analysis.designing.before_after import Variant, before_and_after
from lfsim.analysis.designing.changes import estimates
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit
from lfsim.analysis.reports.phrases import bare_points, number, percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Group, samples_of
from lfsim.simcore.messages import listed

# A game is called even with every route's share in this range, and every seat this near its fair share.
EVEN_ROUTES, EVEN_SEATS = (0.20, 0.47), 0.02
_OF_A_FIX = ("difference", "confirmed")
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
        return listed(list(dict.fromkeys(label for group in self.groups for label in group.strategies)))

    @property
    def is_confirmed(self) -> bool:
        return self.change.high < 0 and min(group.games for group in self.groups) >= FEWEST_GAMES_FOR_FINDINGS

    def shares(self, measure: str) -> list[tuple[Estimate, Any, int]]:
        """Each with its route or seat and its table size, the lowest first."""
        found = [(one, key, group.players) for group in self.groups for key, one in estimates(measure, group).items()]
        return sorted(found, key=lambda share: share[0].value)

    @property
    def furthest_seat(self) -> tuple[Estimate, int, int]:
        gaps = [(rate - 1 / size, seat, size) for rate, seat, size in self.shares("seats")]
        return max(gaps, key=lambda gap: abs(gap[0].value))

    def is_even(self, aim: Aim) -> bool:
        is_met = {
            "conditions": all(EVEN_ROUTES[0] <= one.value <= EVEN_ROUTES[1] for one, *_ in self.shares("conditions")),
            "seats": abs(self.furthest_seat[0].value) <= EVEN_SEATS,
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

    def by_size(self) -> list[dict[str, Any]]:
        return [
            {
                "players": group.players,
                "games": group.games,
                "by_condition": [
                    {"condition": route, **one.columns("share")}
                    for route, one in estimates("conditions", group).items()
                ],
                "by_seat": [
                    {"seat": seat, **one.columns("win_rate")} for seat, one in estimates("seats", group).items()
                ],
                **estimates("length", group)[None].beside("mean_rounds"),
            }
            for group in self.groups
        ]


@dataclass(frozen=True)
class _Finalist:
    settings: dict[str, Any]
    file: str | None
    verdict: _Verdict
    second: _Verdict | None

    @property
    def name(self) -> str:
        return _COUNTS[count] if (count := len(self.settings)) < len(_COUNTS) else f"{count} changes"

    @property
    def typed(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.settings.items())

    @property
    def verdicts(self) -> list[_Verdict]:
        return [self.verdict, self.second] if self.second else [self.verdict]

    @property
    def is_flagged(self) -> bool:
        return len({verdict.is_confirmed for verdict in self.verdicts}) > 1

    def summary(self, aim: Aim) -> dict[str, Any]:
        own, *second = ({**one.figures(aim), "by_size": one.by_size()} for one in self.verdicts)
        head = {"changes": len(self.settings), "settings": self.settings, "file": self.file}
        return {**head, **own, "second_opinion": second[0] if second else None, "flagged": self.is_flagged}


def _finalists(run: Run, aim: Aim) -> list[_Finalist]:
    """The baseline comes first."""
    samples, stored = samples_of(run), run.manifest.result["finalists"]

    @cache
    def group_of(*numbers: int) -> Group:
        return Group(samples[numbers[0]].setup.label, [samples[number] for number in numbers])

    def verdict(finalist: dict[str, Any], panel: str) -> _Verdict:
        groups, usual = ([group_of(*numbers) for numbers in one[panel]] for one in (finalist, stored[0]))
        keeps_length = not any(aim.length_missed(*pair).value for pair in zip(groups, usual, strict=True))
        return _Verdict(groups, aim.imbalance(groups, usual), aim.change(groups, usual, len(stored) - 1), keeps_length)

    return [
        _Finalist(
            one["settings"],
            str(run.folder / one["file"]) if "file" in one else None,
            verdict(one, "judges"),
            verdict(one, "second") if one["second"][0] else None,
        )
        for one in stored
    ]


def _extremes(verdict: _Verdict, aim: Aim) -> str:
    (least, *_, most), (gap, seat, size) = verdict.shares("conditions"), verdict.furthest_seat
    ends = [f"{percent(share)} for {route} with {players} players" for share, route, players in (least, most)]
    told = {
        "conditions": f"routes win from {ends[0]} to {ends[1]}",
        "seats": f"the seat furthest from fair is seat {seat} of {size}, at {points(gap)}",
    }
    return "; ".join([*(told[name] for name in aim.even), *["the length is not kept"] * (not verdict.keeps_length)])


def _about_fix(fix: _Finalist, aim: Aim) -> str:
    change = points(fix.verdict.change)
    judged = f"It changes the imbalance by {change}"
    if not fix.verdict.is_confirmed:
        judged = f"Fresh games do not confirm it: the imbalance changes by {change}"
    told = f"The best fix with {fix.name} is {fix.typed}. {judged}. With it, {_extremes(fix.verdict, aim)}."
    if fix.second and fix.is_flagged:
        holds, fails = sorted(fix.verdicts, key=lambda verdict: not verdict.is_confirmed)
        return f"{told} Take care: it holds for {holds.players}, but not for {fails.players}."
    return told + (f" It holds for {fix.second.players} too." if fix.second and fix.second.is_confirmed else "")


def _findings(baseline: _Finalist, found: Sequence[_Finalist], aim: Aim, most: int) -> Iterator[str]:
    aims = {
        "conditions": f"every route between {EVEN_ROUTES[0]:.0%} and {EVEN_ROUTES[1]:.0%} of wins",
        "seats": f"every seat within {100 * EVEN_SEATS:.0f} points of fair",
    }
    wanted = listed([*(aims[name] for name in aim.even), *["the length kept"] * bool(aim.length)])
    confirmed = [fix for fix in found if fix.verdict.is_confirmed]
    if not confirmed:
        yield "Nothing that was tried clearly beats the game as it is" + (
            f", which already has {wanted}." if baseline.verdict.is_even(aim) else ". Free more, or play more --games."
        )
    elif even := next((fix for fix in confirmed if fix.verdict.is_even(aim)), None):
        yield f"{even.typed} evens the game for {even.verdict.players}: it leaves {wanted}."
    else:
        best = min(confirmed, key=lambda fix: fix.verdict.imbalance.value)
        yield (
            f"The nearest that the search came is {best.typed}. No fix that it found leaves {wanted}; "
            "more --free, --changes or --by-size may."
        )
    was = baseline.verdict
    yield f"As the game is, the imbalance is {number(was.imbalance * 100, '.1f', ' points')}: {_extremes(was, aim)}."
    yield from (_about_fix(fix, aim) for fix in found)
    if found and len(found[-1].settings) < min(most, len(_COUNTS) - 1):
        yield f"No fix with more than {found[-1].name} did better in the search."


def _table_of_fixes(finalists: Sequence[_Finalist], aim: Aim) -> pd.DataFrame:
    return pd.DataFrame(
        {"changes": len(one.settings), "settings": one.typed or one.name, **verdict.figures(aim)}
        for one in finalists
        for verdict in one.verdicts
    )


def _fixes_shown(table: pd.DataFrame) -> pd.DataFrame:
    is_second = table["changes"].duplicated()
    shown = table.assign(settings=table["settings"].mask(is_second, "  second opinion"))
    shown = shown.assign(**{name: table[name].astype(object).mask(table["changes"] == 0) for name in _OF_A_FIX})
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
    for one in finalists:
        for group in one.verdict.groups:
            figures = estimates("conditions", group)
            figures |= {f"seat_{seat}": rate for seat, rate in estimates("seats", group).items()}
            figures |= {"rounds": estimates("length", group)[None]}
            columns = {name: value for key, figure in figures.items() for name, value in figure.beside(key).items()}
            rows.append({"players": group.players, "changes": len(one.settings), "games": group.games, **columns})
    table = pd.DataFrame(rows).sort_values("players", kind="stable", ignore_index=True)
    return table[sorted(table.columns, key=lambda name: name.startswith("rounds"))]


def _shares_shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[["players", "changes"]].copy()
    for name in (name for name in table.columns if f"{name}_low" in table):
        scale = 1 if name == "rounds" else 100
        shown[name.replace("_", " ")] = ["" if pd.isna(value) else f"{scale * value:.1f}" for value in table[name]]
    return shown


def _note(run: Run, aim: Aim, is_retrained: bool) -> str:
    parts = [f"{WEIGHTS[name]:g} times " * (WEIGHTS[name] != 1) + f"the unevenness of {name}" for name in aim.even]
    parts += ["100 points for each round off the length"] * bool(aim.length)
    search = run.manifest.result["search"]
    retrained = ", and from players retrained on each fix and on the game as it is" * is_retrained
    files = [one["file"] for one in run.manifest.result["finalists"][1:]]
    tried = listed([f"{count:,} settings with {size} players" for size, count in search["settings"].items()])
    return (
        f"Imbalance is {' plus '.join(parts)}, with the worst table size counting most. "
        f"The search played {search['games']:,} games, at {tried}. These figures come from other seeds{retrained}."
        + f" The run folder has the fixes as rules files: {listed(files)}."
        * bool(files)
    )


def fixes(run: Run) -> Contents:
    if "finalists" not in run.manifest.result or not all(sample.tally.games for sample in samples_of(run)):
        return Contents()
    settings = run.manifest.settings
    aim = Aim(settings["even"], settings["length"])
    baseline, *found = finalists = _finalists(run, aim)
    table, fewest = _table_of_fixes(finalists, aim), min(group.games for group in baseline.verdict.groups)
    margin = Estimate.rate(fewest / 2, fewest).high - 0.5
    exhibit = partial(Exhibit, section="The fixes", is_printed=True, is_open=True)
    contents = Contents(title="Living Forest: the smallest changes that even the game")
    contents.exhibits = [
        exhibit(
            "fixes",
            heading="The best fix for each number of changes",
            make_table=table.copy,
            make_charts=partial(_front, table),
            note=_note(run, aim, bool(baseline.second)),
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
    before, *after = (Variant(one.name, one.verdict.groups) for one in finalists)
    page = before_and_after(before, after)
    for one in page.exhibits:
        one.is_printed = False
    if fewest >= FEWEST_GAMES_FOR_FINDINGS:
        contents.findings += _findings(baseline, found, aim, min(settings["changes"], len(settings["free"])))
        contents.findings += [told for told in page.findings if told.startswith("What got worse") and "%" in told]
    contents.extend(Contents(warnings=page.warnings, exhibits=page.exhibits))
    contents.summary = {
        "baseline": baseline.summary(aim),
        "fixes": [fix.summary(aim) for fix in found],
        "search": run.manifest.result["search"],
    }
    return contents

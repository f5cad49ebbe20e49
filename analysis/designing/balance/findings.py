"""The report of `balance`: the best fix for each number of changes, as games that the search never saw judge it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.balance.imbalance import STALLING_WEIGHT, WEIGHTS, Aim
from lfsim.analysis.designing.before_after import WORSE, before_and_after, changes_told
from lfsim.analysis.designing.changes import MEASURES, NOUNS, estimates
from lfsim.analysis.measuring.winners import members_of
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit, games_of
from lfsim.analysis.reports.learned_checks import luck_of_retraining
from lfsim.analysis.reports.phrases import MOST_TOLD, bare_points, in_points, number, percentage, percents
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.finished import with_finished
from lfsim.analysis.stats.samples import Group, samples_of
from lfsim.simcore.messages import Argument, Message, listed
from lfsim.simcore.rulebook.keys import parse_key

# A game is called even with every route's share in this range, and every seat this near its fair share.
_EVEN_ROUTES = (0.20, 0.47)
_EVEN_SEATS = 0.02
_COUNTS = {1: "one change", 2: "two changes", 3: "three changes"}


@dataclass(frozen=True)
class _Verdict:
    """What one set of players makes of a finalist."""

    groups: Sequence[Group]  # one for each table size
    imbalance: Estimate
    change: Estimate
    keeps_length: bool
    stalls: bool  # it leaves many more games unfinished than the game as it is

    @property
    def fewest(self) -> int:
        """The finished games at the table size that has fewest."""
        return min(group.finished.games for group in self.groups)

    @property
    def players(self) -> str:
        return listed(dict.fromkeys(label for group in self.groups for label in group.strategies))

    @property
    def is_confirmed(self) -> bool:
        return self.change.high < 0 and self.fewest >= FEWEST_GAMES_FOR_FINDINGS and not self.stalls

    def shares(self, measure: str) -> list[tuple[Estimate, Any, int]]:
        """Each with its route or seat and its table size, the lowest first."""
        found = [
            (rate, key, group.players)
            for group in self.groups
            for key, rate in estimates(measure, group.finished).items()
        ]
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
        return self.keeps_length and not self.stalls and all(is_met[name] for name in aim.even)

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
    routes, seats, (length,) = (
        with_finished(MEASURES[measure][0])(group).to_dict("records") for measure in ("conditions", "seats", "length")
    )
    summary = {"players": group.players, "games": group.games, "unfinished": group.unfinished} | members_of(group)
    return summary | {"by_condition": routes, "by_seat": seats, **Estimate.of(length, "mean").beside("mean_rounds")}


@dataclass(frozen=True)
class _Finalist:
    settings: dict[str, Any]
    file: str | None
    verdicts: Sequence[_Verdict]  # the judges', then any second opinion

    @property
    def name(self) -> str:
        """That of its rules file."""
        return f"fix-{len(self.settings)}" if self.settings else "the game as it is"

    @property
    def changes(self) -> str:
        return _COUNTS.get(len(self.settings), f"{len(self.settings)} changes")

    @property
    def what_it_sets(self) -> str:
        if len(self.settings) > MOST_TOLD:
            return f"It makes {self.changes}, which the first table lists."
        return f"It sets {listed(f'{key}={value}' for key, value in self.settings.items())}."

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

    def verdict(finalist: dict[str, Any], by: str) -> _Verdict:
        groups, usual = ([group_of(*numbers) for numbers in side[by]] for side in (finalist, stored[0]))
        keeps_length = not any(aim.length_missed(*pair).value for pair in zip(groups, usual, strict=True))
        stalls = any(map(Group.stalls, groups, usual))
        change = aim.change(groups, usual, len(stored) - 1)
        return _Verdict(groups, aim.imbalance(groups, usual), change, keeps_length, stalls)

    return [
        _Finalist(
            finalist["settings"],
            str(run.folder / finalist["file"]) if "file" in finalist else None,
            [verdict(finalist, by) for by in ("judges", "second") if finalist[by][0]],
        )
        for finalist in stored
    ]


def _extremes(verdict: _Verdict, aim: Aim) -> str:
    """Sentences on the route and the seat that are furthest from fair."""
    games = games_of(*verdict.groups)
    has_sizes = len(verdict.groups) > 1
    told = []
    if "conditions" in aim.even:
        least, *_, most = verdict.shares("conditions")
        for word, (share, route, size) in (("commonest", most), ("rarest", least)):
            where = f" with {size} players" if has_sizes else ""
            told.append(f"The {word} route is {route}{where}, at {percentage(share.value)} of {games}.")
    if "seats" in aim.even:
        gap, seat, size = verdict.furthest_seat
        rate, fair = percents(gap.value + 1 / size, 1 / size)
        told.append(f"The least fair seat is seat {seat} of {size}, which wins {rate}; a fair share is {fair}.")
    if not verdict.keeps_length:
        told.append("A game does not last as long as you asked.")
    return " ".join(told)


def _about_fix(fix: _Finalist, baseline: _Finalist, aim: Aim) -> str:
    told = f"The best fix with {fix.changes} is {fix.name}. {fix.what_it_sets}"
    if fix.verdict.is_confirmed:
        was, now = percents(baseline.verdict.imbalance.value, fix.verdict.imbalance.value)
        told += f" It lowers the imbalance from {was.rstrip('%')} to {now.rstrip('%')}. {_extremes(fix.verdict, aim)}"
    elif fix.verdict.stalls:
        told += " But it leaves too many games unfinished."
    else:
        told += " But fresh games do not confirm that it helps."
    if fix.is_flagged:
        holds, fails = sorted(fix.verdicts, key=lambda verdict: not verdict.is_confirmed)
        return f"{told} Take care: it clearly helps with {holds.players}, but not with {fails.players}."
    return told + "".join(f" It helps with {second.players} too." for second in fix.verdicts[1:] if second.is_confirmed)


def _ways_to_search_further(found: Sequence[_Finalist], settings: Mapping[str, Any]) -> str:
    advice = Message("Try giving ", Argument("free"), " more rules or values.")
    if found and len(found[-1].settings) == settings["changes"] < len(settings["free"]):
        advice += Message(" More ", Argument("changes"), " may help too.")
    if len(settings["players"]) > 1 and not any(parse_key(key).players for key in settings["free"]):
        advice += Message(" With ", Argument("by_size", True), ", each table size can have its own values.")
    return advice


def _overall(baseline: _Finalist, found: Sequence[_Finalist], aim: Aim, advice: str) -> str:
    aims = {
        "conditions": f"Every route takes between {_EVEN_ROUTES[0]:.0%} and {_EVEN_ROUTES[1]:.0%} of the wins.",
        "seats": f"Every seat is within {in_points(_EVEN_SEATS)} of its fair share.",
    }
    is_even = " ".join(aims[name] for name in aim.even)
    if not (confirmed := [fix for fix in found if fix.verdict.is_confirmed]):
        ending = f"It is already even. {is_even}" if baseline.verdict.is_even(aim) else advice
        return "Nothing that was tried clearly beats the game as it is. " + ending
    if even := next((fix for fix in confirmed if fix.verdict.is_even(aim)), None):
        return f"{even.name} evens the game for {even.verdict.players}, with {even.changes}. {is_even}"
    best = min(confirmed, key=lambda fix: fix.verdict.imbalance.value)
    return f"No fix that was found makes the game even. {best.name} comes nearest, with {best.changes}. " + advice


def _findings(
    baseline: _Finalist, found: Sequence[_Finalist], aim: Aim, settings: Mapping[str, Any], differences: pd.DataFrame
) -> Iterator[str]:
    yield _overall(baseline, found, aim, _ways_to_search_further(found, settings))
    imbalance = percentage(baseline.verdict.imbalance.value).rstrip("%")
    yield f"As the game is, its imbalance is {imbalance}; an even game's is 0. {_extremes(baseline.verdict, aim)}"
    for fix in found:
        yield _about_fix(fix, baseline, aim)
        if worse := changes_told(differences[differences["variant"] == fix.name], WORSE):
            yield f"What gets worse with {fix.name}: {worse}"
    if found and len(found[-1].settings) < min(settings["changes"], len(settings["free"]), len(_COUNTS)):
        yield f"No fix with more than {found[-1].changes} did better in the search."


def _table_of_fixes(finalists: Sequence[_Finalist], aim: Aim) -> pd.DataFrame:
    return pd.DataFrame(
        {"changes": len(fix.settings), "settings": fix.typed or fix.name, **verdict.figures(aim)}
        for fix in finalists
        for verdict in fix.verdicts
    )


def _fixes_shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.assign(settings=table["settings"].mask(table["changes"].duplicated(), "  second opinion"))
    shown.insert(
        0,
        "fix",
        ("fix-" + table["changes"].astype(str)).mask(table["changes"].duplicated() | (table["changes"] == 0), ""),
    )
    for name in ("difference", "confirmed"):
        shown[name] = table[name].astype(object).mask(table["changes"] == 0)
    return shown.drop(columns=["changes", "played_by", "is_even"])


def _front(table: pd.DataFrame, _: pd.DataFrame) -> list[Chart]:
    judged = table.drop_duplicates("changes")
    was, best = judged.iloc[0], judged.loc[judged["imbalance"].idxmin()]
    title = "No fix clearly lowers the imbalance"
    if best["confirmed"]:
        title = f"The imbalance falls from {100 * was['imbalance']:.0f} to {100 * best['imbalance']:.0f}"
    colours = palette.of_strategies(table["played_by"])
    curves = Curves("imbalance", "changes", "played_by", colours, "Rules changed", "Imbalance", "points")
    return [curves.chart("fixes", title, table)]


def _table_of_shares(finalists: Sequence[_Finalist]) -> pd.DataFrame:
    rows = []
    for fix in finalists:
        for group in fix.verdict.groups:
            figures = estimates("conditions", group.finished)
            figures |= {f"seat_{seat}": rate for seat, rate in estimates("seats", group.finished).items()}
            figures |= {"rounds": estimates("length", group.finished)[None]}
            columns = {name: value for key, figure in figures.items() for name, value in figure.beside(key).items()}
            rows.append(
                {"players": group.players, "changes": len(fix.settings), "games": group.finished.games, **columns}
            )
    table = pd.DataFrame(rows).sort_values("players", kind="stable", ignore_index=True)
    return table[sorted(table.columns, key=lambda name: name.startswith("rounds"))]


def _shares_shown(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[["players", "changes"]].copy()
    for name in (name for name in table.columns if f"{name}_low" in table):
        scale = 1 if name == "rounds" else 100
        shown[name.replace("_", " ")] = ["" if pd.isna(value) else f"{scale * value:.1f}" for value in table[name]]
    return shown


def _note(run: Run, aim: Aim, is_retrained: bool) -> str:
    terms = {name: f"{weight:g} times the unevenness of the {NOUNS[name]}" for name, weight in WEIGHTS.items()}
    search = run.manifest.result["search"]
    formula = " plus ".join(terms[name].removeprefix("1 times ") for name in aim.even)
    told = [f"Imbalance is {formula}, in percentage points. The worst table size counts most."]
    if aim.length:
        told.append("Each round off the length adds 100.")
    if any(sample.unfinished for sample in samples_of(run)):
        told.append(f"Each further 1% of games that a fix leaves unfinished adds {STALLING_WEIGHT:g}.")
    told.append(f"The search played {search['games']:,} games, and these figures come from other seeds.")
    if is_retrained:
        told.append("The players were retrained on each fix, and on the game as it is.")
    if files := [finalist["file"] for finalist in run.manifest.result["finalists"][1:]]:
        told.append(f"The run folder has each fix as a rules file: {listed(files)}.")
    return " ".join(told)


def balance_report(run: Run) -> Contents:
    if "finalists" not in run.manifest.result or not all(sample.tally.games for sample in samples_of(run)):
        return Contents()
    settings = run.manifest.settings
    aim = Aim(settings["even"], settings["length"])
    baseline, *found = finalists = _finalists(run, aim)
    table = _table_of_fixes(finalists, aim)
    is_retrained = len(baseline.verdicts) > 1
    fewest = baseline.verdict.fewest
    games = games_of(*(group for fix in finalists for group in fix.verdict.groups))
    margin = Estimate.rate(fewest / 2, fewest).high - 0.5
    sureness = f"A share of {fewest:,} games is sure to within {in_points(margin)}."
    exhibit = partial(Exhibit, section="The fixes", is_printed=True, is_open=True)
    contents = Contents(title=f"Which few changes even the {listed(NOUNS[name] for name in aim.even)}?")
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
            heading=f"Percent of {games} won by each route and seat, played by {baseline.verdict.players}",
            make_table=partial(_table_of_shares, finalists),
            make_shown=_shares_shown,
            note="" if baseline.verdict.groups[0].members else sureness,
        ),
    ]
    page = before_and_after({fix.name: fix.verdict.groups for fix in finalists})
    contents.exhibits += [replace(shown, is_printed=False) for shown in page.exhibits]
    contents.caveats = page.caveats
    if is_retrained:
        contents.caveats.append(luck_of_retraining(settings.get("trainings", 1), run.manifest.strategies))
    if fewest >= FEWEST_GAMES_FOR_FINDINGS:
        contents.findings += _findings(baseline, found, aim, settings, pd.DataFrame(page.summary.get("differences")))
    contents.summary = {
        "baseline": baseline.summary(aim),
        "fixes": [fix.summary(aim) for fix in found],
        "search": run.manifest.result["search"],
    }
    return contents

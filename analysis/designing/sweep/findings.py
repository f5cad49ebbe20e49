"""A sweep's report: each setting against the baseline, and the most even of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.changes import (
    MEASURES,
    NOUNS,
    UNEVENNESS,
    against_baseline,
    difference_columns,
    estimates,
    unevenness,
    unevenness_change,
)
from lfsim.analysis.designing.sweep.sweep_charts import BASELINE, SweepCharts, label_of, largest_change
from lfsim.analysis.measuring.winners import summary_of
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Caveat, Contents, Exhibit, as_decided, games_of
from lfsim.analysis.reports.learned_checks import luck_of_retraining
from lfsim.analysis.reports.phrases import Form, bare_points, first_few, give_or_take, percents, signed
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.finished import as_finished, beside_finished
from lfsim.analysis.stats.paired import are_paired
from lfsim.analysis.stats.samples import MANY_UNFINISHED, Group, groups_by_setting, samples_of
from lfsim.simcore.messages import listed

_Setting = Mapping[str, str]
_MOST_IN_ORDER = 15


class _SweepTables:
    def __init__(self, run: Run) -> None:
        settings = run.manifest.settings
        played = groups_by_setting(samples_of(run), settings.get("line_ups", 1))
        self.baselines = {size: group for size, group in played[0].items() if group.games}
        self.cells = [
            (setting, played[at][size])
            for size in self.baselines
            for setting, at in settings["cells"]
            if played[at][size].games
        ]
        self.axes = list(settings["cells"][0][0])
        self.even = settings["even"]
        self.tests = sum(5 + group.players + len(group.strategies) for _, group in self.cells)
        self.most_even = run.manifest.result.get("most_even")
        groups = [*self.baselines.values(), *(group for _, group in self.cells)]
        self.games = games_of(*groups)
        if self.most_even and "among_finished" not in self.most_even:
            # An earlier release counted unfinished games as uneven ones, so its pick may be about the round cap.
            is_sound = all(group.unfinished_share < MANY_UNFINISHED for group in groups)
            self.most_even = self.most_even | {"confirmed": self.most_even["confirmed"] and is_sound}
        self.confirmed = self.most_even["set"] if self.most_even and self.most_even["confirmed"] else {}

    def _stack(self, measure: str, cells: list[tuple[_Setting, Group]]) -> pd.DataFrame:
        frames = []
        for setting, group in cells:
            frame = self._rows(measure, group)
            first = {**setting, "players": group.players}
            is_sure = (frame["corrected_low"] > 0) | (frame["corrected_high"] < 0)
            is_sure &= (
                min(group.finished.games, self.baselines[group.players].finished.games) >= FEWEST_GAMES_FOR_FINDINGS
            )
            frames.append(frame.assign(**first, differs=is_sure)[[*first, *frame.columns, "differs"]])
        return pd.concat(frames, ignore_index=True)

    def _rows(self, measure: str, group: Group) -> pd.DataFrame:
        baseline = self.baselines[group.players]
        rows = judged = self._against(measure, group, baseline)
        if group.unfinished or baseline.unfinished:
            judged = self._against(measure, group.finished, baseline.finished)
        deciding = judged[["corrected_low", "corrected_high"]]
        return beside_finished(rows, judged).assign(**deciding)

    def _against(self, measure: str, group: Group, baseline: Group) -> pd.DataFrame:
        if measure in MEASURES:
            return against_baseline(measure, group, baseline, self.tests)
        gaps = (unevenness_change(self.even, group, baseline, tests) for tests in (1, self.tests))
        return pd.DataFrame([unevenness(self.even, group).columns("unevenness") | difference_columns(*gaps)])

    def table(self, measure: str) -> pd.DataFrame:
        """Of a measure, or of "evenness": the rows of every setting at every table size."""
        return self._stack(measure, self.cells)

    def with_baseline(self, measure: str, table: pd.DataFrame) -> pd.DataFrame:
        """Among finished games."""
        name = dict.fromkeys(self.axes, "") | {self.axes[0]: BASELINE}
        first = self._stack(measure, [(name, group) for group in self.baselines.values()])
        rows = pd.concat([first.assign(finished_difference=None, differs=None), table], ignore_index=True)
        rows = as_finished(rows, fewest=0).astype({"difference": float})
        return rows.sort_values("players", kind="stable", ignore_index=True)

    def shown(self, measure: str, table: pd.DataFrame) -> pd.DataFrame:
        if measure == "strategies" and table["strategy"].nunique() == 1:
            return table.iloc[:0]
        rows = as_decided(self.with_baseline(measure, table)).query("games > 0")
        return rows if len(self.baselines) > 1 else rows.drop(columns="players")

    def overview(self, size: int, evenness: Exhibit) -> pd.DataFrame:
        """The baseline and each setting in one row: what is to be even, the length, and how even it is."""
        groups = [self.baselines[size], *(group for _, group in self.cells if group.players == size)]
        rows = []
        evens = self.with_baseline("evenness", evenness.table).query("players == @size")
        for group, even in zip(groups, evens.to_dict("records"), strict=True):
            row = {key: even.pop(key) for key in (*self.axes, "players", "games")}
            for key, share in estimates(self.even, group.finished).items():
                row |= share.beside(self._column(key))
            row |= estimates("length", group.finished)[None].beside("rounds")
            if self.games != "games":
                row |= Estimate.rate(group.unfinished, group.games).beside("unfinished")
            rows.append(row | even)
        return pd.DataFrame(rows)

    def _column(self, key: Any) -> str:
        return {"conditions": f"{key}", "seats": f"seat {key}"}.get(self.even, f"{key} wins")

    def _overview_shown(self, table: pd.DataFrame) -> pd.DataFrame:
        rows = as_decided(table).drop(columns=["players", "differs"])
        figures = [name for name in rows if f"{name}_low" in rows and name != "unfinished"]
        rows.loc[table["games"] == 0, [*figures, "unevenness"]] = None
        if table["games"].nunique() == 1 or "unfinished" in table:
            rows = rows.drop(columns="games")
        if len(rows) > _MOST_IN_ORDER:
            rows = pd.concat([rows.iloc[:1], rows.iloc[1:].sort_values("unevenness", kind="stable")])
        if len(self.axes) > 1:
            values = [", ".join(filter(None, setting)) for setting in rows[self.axes].to_numpy()]
            rows = rows.drop(columns=self.axes)
            rows.insert(0, "setting", values)
        return rows

    def overview_exhibit(self, size: int, evenness: Exhibit) -> Exhibit:
        baseline = self.baselines[size]
        forms: dict[str, Form] = dict.fromkeys(map(self._column, estimates(self.even, baseline)), give_or_take)
        forms |= {"unevenness": give_or_take, "rounds": lambda length: f"{length.value:.1f}", "difference": bare_points}
        forms |= {"unfinished": lambda share: f"{100 * share.value:.1f}"}
        heading = f"With {size} players, in % of {baseline.games:,} games"
        if self.games != "games":
            heading = f"With {size} players, in % of the games that were finished, out of {baseline.games:,}"
        if sum(group.players == size for _, group in self.cells) >= _MOST_IN_ORDER:
            heading += ", the most even first"
        if len(self.axes) > 1:
            heading += f". A setting is {', '.join(self.axes)}"
        name = f"sweep_overview_{size}p" if len(self.baselines) > 1 else "sweep_overview"
        exhibit = Exhibit(name, "Settings", heading, partial(self.overview, size, evenness), forms=forms)
        return replace(exhibit, make_shown=self._overview_shown, is_printed=True, is_open=True)

    def evenness_finding(self) -> list[str]:
        best = self.most_even
        if not best or min(best[side]["games"] for side in ("fresh", "fresh_baseline")) < FEWEST_GAMES_FOR_FINDINGS:
            return []
        things = NOUNS[self.even]
        if not best["confirmed"]:
            return [f"No setting clearly makes the {things} more even than the baseline does."]
        now, was = percents(*(best[side]["unevenness"] for side in ("fresh", "fresh_baseline")))
        over = f", on average over {listed(self.baselines)} players" if len(self.baselines) > 1 else ""
        return [
            f"{label_of(best['set'])} makes the {things} most even. "
            f"On fresh games, it lowers their unevenness from {was} to {now}{over}."
        ]

    def worse_sizes(self, evenness: pd.DataFrame) -> list[str]:
        """A setting that is more even over all table sizes may be less even at one."""
        if not self.confirmed:
            return []
        is_best = (evenness[self.axes] == pd.Series(self.confirmed)[self.axes]).all(axis=1)
        sizes = evenness[is_best & evenness["differs"] & (evenness["finished_difference"] > 0)]["players"]
        return [f"But with {listed(sizes)} players it makes them less even."] if len(sizes) else []

    def stalled(self) -> list[str]:
        settings = dict.fromkeys(
            label_of(setting)
            for setting, group in self.cells
            if group.stalls(self.baselines[group.players]) and group.games >= FEWEST_GAMES_FOR_FINDINGS
        )
        told = f"Too many games are unfinished with {first_few(list(settings))}."
        return [f"{told} Such a setting is never picked as the most even."] if settings else []

    def summary(self, exhibits: Mapping[str, Exhibit]) -> dict[str, Any]:
        baselines = [summary_of(group) for group in self.baselines.values()]
        return {
            "baseline": baselines[0],
            "baselines": baselines,
            "settings": [{"set": setting, **summary_of(group)} for setting, group in self.cells],
            **{name: exhibit.table.to_dict("records") for name, exhibit in exhibits.items()},
            "most_even": self.most_even,
            "paired": are_paired(*self.baselines.values()),
        }


def _caveats(run: Run) -> Iterator[Caveat]:
    settings = run.manifest.settings
    played = groups_by_setting(samples_of(run), settings.get("line_ups", 1))
    baseline, *others = ([sample for group in sizes.values() for sample in group.samples] for sizes in played)
    usual = [sample.tally.counts for sample in baseline]
    idle = [samples[0].setup.label for samples in others if [sample.tally.counts for sample in samples] == usual]
    if idle and baseline[0].tally.games >= FEWEST_GAMES_FOR_FINDINGS:
        yield Caveat(f"With {first_few(idle)}, every game went just as the baseline's did.")
    if unplayable := settings.get("unplayable"):
        yield Caveat(f"Two spirits would start on one rock with {first_few(unplayable)}, so that was not played.")
    if settings["even"] == "strategies" and len({player.label for player in run.manifest.strategies}) == 1:
        yield Caveat("One strategy is always even with itself. Seat others, or even conditions or seats.")
    for key, done in (("train_games", "trained"), ("tune_games", "tuned")):
        if games := settings.get(key):
            told = f"The players were {done} on {games:,} games at each setting, and at the baseline."
            if key == "tune_games":
                told += " The intervals leave out the luck of that: another seed shows it."
            yield Caveat(told, is_note=True)
    if settings.get("train_games"):
        yield luck_of_retraining(settings.get("trainings", 1), run.manifest.strategies)


def sweep_report(run: Run) -> Contents:
    if not run.manifest.setups or not (swept := _SweepTables(run)).cells:
        return Contents()
    seeds = ", on the same seeds" if are_paired(*swept.baselines.values()) else ""
    note = f"Differences are from the baseline{seeds}. Their intervals are widened to hold for all rows at once."
    charts = SweepCharts(swept.axes, swept.even, list(swept.baselines), swept.games, swept.confirmed)
    exhibits = {
        measure: Exhibit(
            f"sweep_{measure}",
            "What moves",
            f"{measure.capitalize()} by setting",
            partial(swept.table, measure),
            partial(charts.of, measure),
            f"{UNEVENNESS} {note}" if measure == "evenness" else note,
            make_shown=partial(swept.shown, measure),
            forms={"difference": signed} if measure == "length" else {},
        )
        for measure in ("evenness", *MEASURES)
    }
    overviews = [swept.overview_exhibit(size, exhibits["evenness"]) for size in swept.baselines]
    overviews[-1].note = f"{UNEVENNESS} The last column is its change{seeds}, with an interval that holds for all rows."
    largest = [largest_change(measure, exhibits[measure].shown, swept.axes, swept.games) for measure in MEASURES]
    findings = swept.evenness_finding() + swept.worse_sizes(exhibits["evenness"].table)
    findings += [f"{told}." for told in largest if told] + swept.stalled()
    contents = Contents(findings, [*overviews, *exhibits.values()], swept.summary(exhibits), list(_caveats(run)))
    contents.title = f"How the game changes with {first_few(swept.axes)}"
    contents.lead = "sweep_evenness" if swept.confirmed else f"sweep_{swept.even}"
    return contents

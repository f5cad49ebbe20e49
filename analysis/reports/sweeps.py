"""A sweep's report: each setting against the baseline, and the most even of them."""

from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars, Curves, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit
from lfsim.analysis.reports.phrases import number, percent, points
from lfsim.analysis.reports.winners import summary_of
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.changes import MEASURES, against_baseline, unevenness
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import Group, Sample

_AXES = {
    "conditions": "Share of games",
    "strategies": "Win rate per seat",
    "seats": "Win rate",
    "length": "Mean rounds",
}
_MOST_BARS = 40


def _label(setting: dict[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in setting.items())


def _subject(measure: str, row: Any) -> str:
    if measure == "length":
        return "the length of a game"
    key = row[MEASURES[measure][1]]
    return {"conditions": f"the share of {key}", "seats": f"seat {key}'s win rate"}.get(measure, f"{key}'s win rate")


class _Sweep:
    def __init__(self, run: Run) -> None:
        manifest = run.manifest
        samples = [Sample(setup, done.tally) for setup, done in zip(manifest.setups, run.store.progress, strict=True)]
        self.groups = [Group(sample.setup.label, [sample]) for sample in samples]
        self.cells = [
            (setting, self.groups[table]) for setting, table in manifest.settings["cells"] if self.groups[table].games
        ]
        self.axes, self.even = list(manifest.settings["cells"][0][0]), manifest.settings["even"]
        self.baseline, self.most_even = self.groups[0], manifest.result.get("most_even")
        self.colours = palette.of_strategies(self.baseline.strategies)
        self.z = z_for(tests=len(self.cells) * (4 + self.baseline.players + len(self.baseline.strategies)))

    def _stack(self, table: Any) -> pd.DataFrame:
        frames = [(setting, table(group)) for setting, group in self.cells]
        return pd.concat(
            [frame.assign(**setting)[[*setting, *frame.columns]] for setting, frame in frames], ignore_index=True
        )

    def changes(self, measure: str) -> pd.DataFrame:
        def table(group: Group) -> pd.DataFrame:
            sure = against_baseline(measure, group, self.baseline, self.z)
            differs = (sure["difference_low"] > 0) | (sure["difference_high"] < 0)
            differs &= min(group.games, self.baseline.games) >= FEWEST_GAMES_FOR_FINDINGS
            return against_baseline(measure, group, self.baseline).assign(differs=differs)

        return self._stack(table)

    def evenness(self) -> pd.DataFrame:
        return self._stack(lambda group: pd.DataFrame([unevenness(self.even, group)]))

    def largest_change(self, measure: str, table: pd.DataFrame) -> str | None:
        if not len(sure := table[table["differs"]]):
            return None
        row = sure.loc[sure["difference"].abs().idxmax()]
        gap = Estimate.of(row, "difference")
        size = number(gap, "+.2f", " rounds") if measure == "length" else points(gap)
        return f"{_label({key: row[key] for key in self.axes})} moves {_subject(measure, row)} by {size}"

    def change_charts(self, measure: str, table: pd.DataFrame) -> list[Chart]:
        _, key, value = MEASURES[measure]
        name, unit = f"sweep_{measure}", "" if measure == "length" else "%"
        if len(self.axes) == 1:
            data = table if key else table.assign(series="")
            colours = {"condition": palette.CONDITIONS, "strategy": self.colours}.get(key) or palette.greys(
                data[key or "series"]
            )
            title = self.largest_change(measure, table) or f"No setting measurably changes the {measure}"
            return [
                Curves(value, self.axes[0], key or "series", colours, self.axes[0], _AXES[measure], unit).chart(
                    name, title, data
                )
            ]
        down, across = self.axes[:2]
        charts, heat = [], HeatMap("difference", down, across, down, across, unit=unit and "points")
        parts = [rows for _, rows in table.groupby(key, sort=False)] if key else [table]
        for at, rows in enumerate(parts if len(self.axes) == 2 else ()):
            title = (
                self.largest_change(measure, rows) or f"No setting measurably changes {_subject(measure, rows.iloc[0])}"
            )
            charts.append(heat.chart(name + f"_{at + 1}" * bool(key), title, rows))
        return charts

    def evenness_charts(self, table: pd.DataFrame) -> list[Chart]:
        labels = [_label(setting) for setting, _ in self.cells]
        data = table.assign(setting=labels, group="").nsmallest(_MOST_BARS, "unevenness")
        title = f"{data['setting'].iloc[0]} came out most even in {self.even}"
        return [
            Bars("unevenness", "setting", "Games that would have to end otherwise").chart("sweep_evenness", title, data)
        ]

    def evenness_finding(self) -> list[str]:
        best = self.most_even
        if not best or best["fresh"]["games"] < FEWEST_GAMES_FOR_FINDINGS:
            return []
        fresh, before = (percent(Estimate.of(best[side], "unevenness")) for side in ("fresh", "fresh_baseline"))
        verdict = "confirms it is" if best["confirmed"] else "does not show that it is"
        against = (
            f", against the baseline's {before}, which {verdict} more even" if best["table"] else ". It is the baseline"
        )
        return [
            f"The most even setting in {self.even} is {_label(best['set'])}. "
            f"On {best['fresh']['games']:,} fresh games its unevenness is {fresh}{against}."
        ]

    def summary(self, exhibits: list[Exhibit]) -> dict[str, Any]:
        return {
            "baseline": summary_of(self.baseline),
            "settings": [{"set": setting, **summary_of(group)} for setting, group in self.cells],
            **{exhibit.name.removeprefix("sweep_"): exhibit.table.to_dict("records") for exhibit in exhibits},
            "most_even": self.most_even,
        }


def sweep(run: Run) -> Contents:
    if not run.manifest.setups or not (one := _Sweep(run)).baseline.games or not one.cells:
        return Contents()
    note = "Differences are from the baseline. “Differs” is corrected for the number of comparisons."
    exhibits = [
        Exhibit(
            f"sweep_{measure}",
            "Sweep",
            f"{measure.capitalize()} by setting",
            partial(one.changes, measure),
            partial(one.change_charts, measure),
            note,
            True,
        )
        for measure in MEASURES
    ]
    largest = [one.largest_change(measure, exhibit.table) for measure, exhibit in zip(MEASURES, exhibits, strict=True)]
    note = "Unevenness is the share of games that would have to end otherwise for all to get their fair share."
    exhibits.append(
        Exhibit("sweep_evenness", "Sweep", f"Evenness of {one.even}", one.evenness, one.evenness_charts, note, True)
    )
    findings = one.evenness_finding() + [f"{told}." for told in largest if told]
    return Contents(
        findings,
        [],
        exhibits,
        one.summary(exhibits),
    )

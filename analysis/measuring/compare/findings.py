"""The report of `compare`: one answer, and the two rates behind it."""

from typing import Any

import pandas as pd

from lfsim.analysis.measuring.compare.sequential import BETTER, NO_DIFFERENCE, UNDECIDED, WORSE, SequentialTest
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import ALPHA


def two_rates(name: str, title: str, rows: list[dict[str, Any]], note: str = "") -> Exhibit:
    table = pd.DataFrame(rows)
    bars = Bars("win_rate", "strategy", "Win rate", "strategy", palette.of_strategies(table["strategy"]))
    charts = [bars.chart(name, title, table.assign(group=""))]
    return Exhibit(name, name.capitalize(), "Win rates", table.copy, lambda _: charts, note, is_printed=True)


def comparison_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    test = {key: run.manifest.settings[key] for key in ("alpha", "beta", "smallest")}
    first, second = result["a"]["strategy"], result["b"]["strategy"]
    title = {
        BETTER: f"{first} is better than {second}",
        WORSE: f"{first} is worse than {second}",
        NO_DIFFERENCE: f"There is no difference that matters between {first} and {second}",
        UNDECIDED: f"It is undecided whether {first} is better than {second}",
    }[result["verdict"]]
    gap = Estimate.of(result, "difference")
    error_rate = test["alpha"]
    games = result["a"]["games"]
    if result["verdict"] == NO_DIFFERENCE:
        # That verdict is the one that `beta` decides.
        error_rate = test["beta"]
        radius = SequentialTest(**test, variance=1 / len(run.manifest.setups)).radius(games, error_rate)
        gap = Estimate(gap.value, gap.value - radius, gap.value + radius, games)
    level = f", a {100 * (1 - error_rate):g}% interval," if error_rate != ALPHA else ""
    finding = (
        f"{title}: the difference is {points(gap)}{level} after "
        f"{games:,} games. The test names a false winner at most {100 * test['alpha']:g}% of the "
        f"time, and dismisses a difference of {100 * test['smallest']:g}% or more at most "
        f"{100 * test['beta']:g}% of the time."
    )
    note = "The difference's interval allows for stopping early. The two rates' own intervals do not."
    summary = test | {key: value for key, value in result.items() if key != "finished"}
    return Contents([finding], [two_rates("comparison", title, [result["a"], result["b"]], note)], summary)

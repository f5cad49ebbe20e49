"""The report of `compare`: one answer, and the two rates behind it."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.compare.sequential import BETTER, NO_DIFFERENCE, UNDECIDED, WORSE, SequentialTest
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import in_points, percents, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.finished import as_finished
from lfsim.simcore.messages import Argument, Message, counted, listed


def among_finished(row: dict[str, Any]) -> dict[str, Any]:
    """A stored win rate with the same among `finished` games. An earlier release did not count those."""
    finished = row.get("finished", row["games"])
    rate = Estimate.rate(min(row["win_rate"] * row["games"], finished), finished)
    return row if "among_finished" in row else row | {"finished": finished, **rate.beside("among_finished")}


def games_in(rows: Sequence[dict[str, Any]]) -> str:
    return "games" if all(row["finished"] == row["games"] for row in rows) else "finished games"


def two_rates(name: str, title: str, rows: Sequence[dict[str, Any]], note: str) -> Exhibit:
    table = pd.DataFrame(rows)
    bars = Bars("win_rate", "strategy", "Win rate", "strategy", palette.of_strategies(table["strategy"]))
    return Exhibit(
        name,
        name.capitalize(),
        f"Share of {games_in(rows)} won",
        table.copy,
        lambda shown: [bars.chart(name, title, shown.assign(group=""))],
        note,
        is_printed=True,
        make_shown=as_finished,
        is_open=True,
    )


def _method(gap: Estimate, error_rate: float, test: dict[str, float]) -> str:
    return (
        f"The difference is {points(gap)}. That {100 * (1 - error_rate):g}% interval allows for stopping early, and "
        f"the two rates' own do not. The test names a false winner at most {100 * test['alpha']:g}% of the time. It "
        f"dismisses a difference of {in_points(test['smallest'])} or more at most {100 * test['beta']:g}% of the time."
    )


def comparison_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    test = {key: run.manifest.settings[key] for key in ("alpha", "beta", "smallest")}
    sides = {side: among_finished(result[side]) for side in ("a", "b")}
    rows = list(sides.values())
    first, second = (row["strategy"] for row in rows)
    finished = min(row["finished"] for row in rows)
    title = {
        BETTER: f"{first} is better than {second}",
        WORSE: f"{first} is worse than {second}",
        NO_DIFFERENCE: f"There is no difference that matters between {first} and {second}",
        UNDECIDED: f"It is undecided whether {first} is better than {second}",
    }[result["verdict"]]
    gap = Estimate.of(result, "finished_difference" if "finished_difference" in result else "difference")
    error_rate = test["alpha"]
    own, other = percents(*(row["among_finished"] for row in rows))
    detail = f"It wins {own} of their {games_in(rows)}, and {second} wins {other}."
    if len(run.manifest.setups) > 1:
        field = listed(run.manifest.setups[0].labels[1:])
        detail = f"Against {field}, it wins {own} of {games_in(rows)}. In its place, {second} wins {other}."
    if result["verdict"] == NO_DIFFERENCE:
        # That verdict is the one that `beta` decides.
        error_rate = test["beta"]
        variance, margin = 1 / len(run.manifest.setups), result.get("training_margin", 0.0)
        radius = SequentialTest(**test, variance=variance, training_margin=margin).radius(finished, error_rate)
        gap = Estimate(gap.value, gap.value - radius, gap.value + radius, finished)
        detail = f"Their win rates are less than {in_points(test['smallest'])} apart."
    elif not finished:
        detail = "There are no finished games to compare them by."
    elif result["verdict"] == UNDECIDED:
        doubt = f"After {counted(finished, games_in(rows).removesuffix('s'))}, that could be chance."
        if result.get("training_margin", 0.0) > abs(gap.value):
            detail += " The panel's members differ among themselves by more than that."
        else:
            detail = Message(f"{detail} {doubt} Raise ", Argument("games"), " to find out.")
    summary = test | {key: value for key, value in result.items() if key != "finished"} | sides
    exhibit = two_rates("comparison", title, rows, _method(gap, error_rate, test))
    return Contents([f"{title}. " + detail], [exhibit], summary, title=f"Is {first} better than {second}?")

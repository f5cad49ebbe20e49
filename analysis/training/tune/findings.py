"""The report of `tune`: whether it helped, and the two rates behind that."""

from lfsim.analysis.measuring.compare.findings import among_finished, games_in, two_rates
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents
from lfsim.analysis.reports.phrases import change_told, percents, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import MANY_UNFINISHED


def tuning_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    name = run.manifest.strategies[0].label
    sides = {side: among_finished(result[side]) for side in ("before", "after")}
    rows = [{"strategy": side, **row} for side, row in sides.items()]
    was, now = (row["among_finished"] for row in rows)
    gain = Estimate.of(sides["after"], "among_finished") - Estimate.of(sides["before"], "among_finished")
    is_enough = min(row["finished"] for row in rows) >= FEWEST_GAMES_FOR_FINDINGS
    # An earlier release did not note on which side the games were unfinished.
    is_enough &= "finished" in result["after"] or result.get("unfinished", 0) < MANY_UNFINISHED * rows[0]["games"]
    if is_enough and gain.excludes(0):
        title = f"Tuning makes {name} {'stronger' if gain.value > 0 else 'weaker'}"
        detail = f"Once tuned, {change_told('strategies', 'it', was, now, games_in(rows))}."
    else:
        title = f"Tuning makes no clear difference to {name}"
        before, after = percents(was, now)
        detail = f"It wins {after} of its {games_in(rows)} once tuned, and {before} as it was."
    note = f"The gain is {points(gain)}, on games that the search never saw."
    summary = {key: value for key, value in result.items() if key != "finished"} | sides
    summary |= gain.beside("finished_gain")
    findings = [f"{title}. {detail}"] if is_enough else []
    return Contents(findings, [two_rates("tuning", title, rows, note)], summary, title=f"Does tuning help {name}?")

"""The report of `tune`: whether it helped, and the two rates behind that."""

from lfsim.analysis.measuring.compare.findings import two_rates
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.reports.phrases import percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate


def tuning_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    before, after = (percent(Estimate.of(result[side], "win_rate")) for side in ("before", "after"))
    effect = "helps" if result["low"] > 0 else "harms" if result["high"] < 0 else "does not clearly change"
    title = f"Tuning {effect} {run.manifest.strategies[0].label}"
    finding = (
        f"{title}: on {result['after']['games']:,} fresh games each, it wins {after} against {before} before, "
        f"a gain of {points(Estimate.of(result, 'gain'))}."
    )
    rows = [{"strategy": side, **result[side]} for side in ("before", "after")]
    summary = {key: value for key, value in result.items() if key != "finished"}
    return Contents([finding], [two_rates("tuning", title, rows)], summary)

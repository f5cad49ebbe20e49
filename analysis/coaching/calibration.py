"""Whether stated chances come true: of the seats given 30%, do 30% win?"""

from dataclasses import replace
from typing import Any

import numpy as np

from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import BlockMean

_BANDS = 10


def calibration_bands(curves: list[np.ndarray]) -> list[dict[str, Any]]:
    """Each curve is by point and seat, and ends with the result. A game is the unit of the intervals."""
    counts, stated, won = np.zeros((3, _BANDS, len(curves)))
    for game, curve in enumerate(curves):
        chances, bands = curve[:-1], (curve[:-1] * _BANDS).astype(int).clip(0, _BANDS - 1)
        for sums, amounts in ((counts, 1), (stated, chances), (won, np.broadcast_to(curve[-1], chances.shape))):
            np.add.at(sums[:, game], bands, amounts)
    rows = []
    for band in np.flatnonzero(counts.any(axis=1)).tolist():
        seen, total = counts[band] > 0, counts[band].sum()
        gap = BlockMean.of((won - stated)[band, seen], counts[band, seen]).estimate()
        rows.append(
            {
                "from": band / _BANDS,
                "to": (band + 1) / _BANDS,
                "statements": int(total),
                "stated": float(stated[band].sum() / total),
                "won": float(won[band].sum() / total),
                **replace(gap, games=int(seen.sum())).columns("gap"),
            }
        )
    return rows


def calibration_of(run: Run, setup_number: int, most_games: int) -> dict[str, Any]:
    games, curves, labels = min(most_games, run.manifest.games), [], list[str]()
    with ProgressBar(games) as bar:
        for game in range(games):
            record, labels = run.replayed(setup_number, game)
            curves.append(np.array([point["chances"] for point in chance_curve(record)]))
            bar.update(0, 1)
    bands = calibration_bands(curves)
    return {
        "seed": run.manifest.seed,
        "games": games,
        "strategies": sorted(labels),
        "bands": bands,
        "largest_gap": max(abs(band["gap"]) for band in bands),
    }

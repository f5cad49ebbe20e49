"""Whether stated chances come true: of the seats given 30%, do 30% win?"""

from dataclasses import replace
from typing import Any

import numpy as np

from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import BlockMean

_BANDS = 10


def calibration_bands(curves: list[np.ndarray]) -> list[dict[str, Any]]:
    """Each curve is by point and seat, and ends with the result. A game is the unit of the intervals."""
    counts, stated, won = np.zeros((3, _BANDS, len(curves)))
    for game, curve in enumerate(curves):
        chances = curve[:-1]
        bands = (chances * _BANDS).astype(int).clip(0, _BANDS - 1)
        for sums, amounts in ((counts, 1), (stated, chances), (won, np.broadcast_to(curve[-1], chances.shape))):
            np.add.at(sums[:, game], bands, amounts)
    rows = []
    for band in np.flatnonzero(counts.any(axis=1)).tolist():
        seen = counts[band] > 0
        total = counts[band].sum()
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


def _curve_of(run: Run, setup_number: int, game: int) -> np.ndarray:
    record, _ = run.replayed(setup_number, game)
    return np.array([point["chances"] for point in chance_curve(record)])


def calibration_of(run: Run, setup_number: int, most_games: int, workers: int | None) -> dict[str, Any]:
    games = min(most_games, run.manifest.games)
    # The first game is read here, where what it compiles can be interrupted.
    by_game = {0: _curve_of(run, setup_number, 0)}
    with executor_for(workers) as executor, ProgressBar(games - 1) as bar:
        for number, curve in executor.each(_curve_of, ((run, setup_number, game) for game in range(1, games))):
            by_game[number + 1] = curve
            bar.update(0, 1)
    curves = [by_game[game] for game in range(games)]
    bands = calibration_bands(curves)
    return {
        "seed": run.manifest.seed,
        "games": games,
        "strategies": sorted(run.manifest.setups[setup_number].labels),
        "bands": bands,
        "largest_gap": max(abs(band["gap"]) for band in bands),
    }

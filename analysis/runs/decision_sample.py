"""A run's first games as one Parquet row for each decision. They are played again for it, to the same result."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_choices import stored_choices
from lfsim.analysis.runs.tasks import chunk_size, chunks_of
from lfsim.simcore.decision_log import CERTAIN, NO_CARD, SITUATION, DecisionLog, logs_of
from lfsim.simcore.engine.state import Game
from lfsim.simcore.files import replacing
from lfsim.simcore.positions.choices import choice_text
from lfsim.simcore.terms import DECISION_NAMES, DECISIONS

DECISION_FILE = "decisions.parquet"
MAX_SAMPLE = 1_000_000


def _words(numbers: np.ndarray, names: Any, missing: np.ndarray | None = None) -> Any:
    return pa.array(list(names), pa.string()).take(pa.array(numbers, mask=missing))


def _choices(setup: Setup, log: DecisionLog) -> Any:
    pairs, pair_of = np.unique(log.columns["choice"] * DECISIONS + log.columns["decision"], return_inverse=True)
    game = Game()
    names = []
    for pair in pairs.tolist():
        choice, game.decision = divmod(pair, DECISIONS)
        names.append(choice_text(setup.rules, game, choice))
    return _words(pair_of, names)


def _rows(setup: Setup, log: DecisionLog, shares: np.ndarray) -> dict[str, Any]:
    columns = log.columns
    game, seat, chance, drawn = (columns[name] for name in ("game", "seat", "bust_chance", "drawn"))
    return {
        "game": game.astype(np.int64) + log.games.start,
        "step": (np.arange(len(game)) - np.searchsorted(game, game) + 1).astype(np.int32),
        "round": columns["round"],
        "seat": seat + 1,
        "strategy": _words(log.places[game, seat], setup.labels),
        "decision": _words(columns["decision"], DECISION_NAMES),
        "options": columns["options"],
        "choice": _choices(setup, log),
        "drawn": _words(drawn, (animal.name for animal in setup.rules.animals), drawn == NO_CARD),
        "bust_chance": pa.array(chance / CERTAIN, mask=chance < 0),
        **{name: columns[name] for name in SITUATION},
        "win_share": shares[game, seat],
    }


def _frames(folder: Path, setup: Setup, seed: int, games: int, jit: bool) -> Iterator[Any]:
    for span in chunks_of(range(games), chunk_size(games, setup.effort)):
        chunk = setup.chunk(seed, span, jit, stored_choices(folder, 0, setup, span))
        journal = chunk.keep_journal()
        won = gate.play(chunk).columns["won"]
        shares = won / won.sum(axis=1, keepdims=True).clip(1)
        for log in logs_of(chunk, journal):
            yield pa.table(_rows(setup, log, shares[log.games.start - span.start :]))


def write_decision_sample(folder: Path, setup: Setup, seed: int, games: int, jit: bool = True) -> None:
    """Store games 0 to `games - 1`, unless as many are there already."""
    path = folder / DECISION_FILE
    with suppress(OSError, ValueError, LookupError, TypeError):
        if int(pq.read_schema(path).metadata[b"games"]) >= games:
            return
    frames = _frames(folder, setup, seed, games, jit)
    first = next(frames)
    schema = first.schema.with_metadata({"format": "1", "games": str(games)})
    with replacing(path) as draft, pq.ParquetWriter(draft, schema, compression="zstd") as writer:
        for frame in chain([first], frames):
            writer.write_table(frame)

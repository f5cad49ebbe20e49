"""A run's decisions as arrays, for learning from. Its games are played again, since no run stores them."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.runs.tasks import chunks_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import replacing
from lfsim.simcore.messages import Argument
from lfsim.simcore.position_log import positions_of

Arrays = dict[str, np.ndarray]
_GAMES_AT_ONCE = 100
_MOST_BYTES = 2_000_000_000
# Parquet keeps a little about each group of rows in memory until the file is closed, so groups are large.
_PARTS_IN_A_GROUP = 8


def _spans(run: Run, games: int | None) -> list[range]:
    """For each setup, the games that are wanted."""
    if not run.store.games_done:
        raise InputError(f"{run.folder} stores no games, so it has no positions.")
    if warnings := run.warnings():
        raise InputError(warnings[0])
    return [range(min(games or run.manifest.games, run.manifest.games))] * len(run.manifest.setups)


def _parts(run: Run, games: int | None, with_options: bool) -> Iterator[Arrays]:
    for number, (setup, span) in enumerate(zip(run.manifest.setups, _spans(run, games), strict=True)):
        for some in chunks_of(span, _GAMES_AT_ONCE):
            chunk = run.chunk(number, some)
            journal = chunk.keep_journal()
            played = chunk.play()
            if not some.start or not played:
                played = run.checked(number, some, played)
            won = played.columns["won"]
            shares = (won / won.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)
            seated = np.array(setup.labels)[np.array([order for order, _ in played.seatings])[played.seating]]
            for part in positions_of(chunk, journal, with_options):
                whose = part["game"] - some.start, part["seat"] - 1
                table = np.full(len(part["game"]), number, np.int32)
                yield part | {"table": table, "strategy": seated[whose], "win_share": shares[whose]}


def position_arrays(run: Run, games: int | None, with_options: bool) -> Arrays:
    wanted = sum(map(len, _spans(run, games)))
    parts, size, seen = [], 0, 0
    for part in _parts(run, games, with_options):
        parts.append(part)
        size += sum(array.nbytes for array in part.values())
        seen += len(np.unique(part["game"]))
        # A game that two parts share is counted twice, so this guess is never too high.
        if size * max(wanted / max(seen, 1), 1) > _MOST_BYTES:
            fix = ("Ask for fewer ", Argument("games"), ", or write them to a ", Argument("file"), ".")
            raise InputError(f"The positions of {wanted:,} games would take over 2 GB of memory. ", *fix)
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _column(array: np.ndarray) -> pa.Array:
    if array.ndim == 1:
        return pa.array(array)
    return pa.FixedSizeListArray.from_arrays(array.ravel(), int(np.prod(array.shape[1:])))


def write_positions(run: Run, games: int | None, with_options: bool, file: Path) -> Path:
    if file.exists():
        raise InputError(f"{file} exists, and is left as it is. Give another ", Argument("file"), ".")
    parts = _parts(run, games, with_options)
    tables: Iterator[pa.Table] = (pa.table({name: _column(array) for name, array in part.items()}) for part in parts)
    first = next(tables)
    tables = chain([first], tables)
    with (
        replacing(file) as draft,
        pq.ParquetWriter(draft, first.schema.with_metadata({"format": "1"}), compression="zstd") as writer,
    ):
        while group := list(islice(tables, 1 if with_options else _PARTS_IN_A_GROUP)):
            writer.write_table(pa.concat_tables(group))
    return file

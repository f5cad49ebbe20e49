"""Parquet parts. Each carries its own tally and checksum, so it can be judged alone."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lfsim.simcore.chunks import Played
from lfsim.simcore.terms import COUNT_NAMES, ROUTE_NAMES

_SEAL = b"lfsim-sha256:"
_BLANK = b"0" * 64


def part_name(number: int, first_game: int) -> str:
    return f"part-{number:04d}-{first_game:013d}.parquet"


def rows_of(played: Played, number: int, games: range, labels: Sequence[str]) -> dict[str, Any]:
    """The stored columns: one row for each game and seat."""
    columns = played.columns
    players = len(labels)
    names = list(dict.fromkeys(labels))
    seated = np.array([[names.index(labels[place]) for place in order] for order, _ in played.seatings], np.int8)
    winners = played.by_seat("won").sum(axis=0, dtype=np.int16)
    met = columns["goals_met"].ravel()
    return {
        "table": np.full(len(games) * players, number, np.int32),
        "game": np.arange(games.start, games.stop).repeat(players),
        "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), len(games)),
        "strategy": pa.DictionaryArray.from_arrays(seated.take(played.seating, axis=0).ravel(), names),
        "win_share": columns["won"].ravel() / winners.clip(1).repeat(players),
        **{f"met_{name}": met & (1 << route) != 0 for route, name in enumerate(ROUTE_NAMES)},
        **{name: columns[name].ravel() for name in (*ROUTE_NAMES, "rounds", *COUNT_NAMES, "trace")},
    }


def encode_part(rows: Mapping[str, Any], note: Mapping[str, Any]) -> bytes:
    batch = pa.table(rows)
    sink = pa.BufferOutputStream()
    batch = pa.Table.from_arrays(batch.columns, schema=pa.schema(field.with_nullable(False) for field in batch.schema))
    wide = {"game": "DELTA_BINARY_PACKED", "trace": "PLAIN", "table": "DELTA_BINARY_PACKED"}
    small = {name: "DELTA_BINARY_PACKED" for name, column in rows.items() if getattr(column, "dtype", 0) == np.int32}
    with pq.ParquetWriter(
        sink,
        batch.schema,
        compression="none",
        use_dictionary=["strategy", "win_share"],
        column_encoding=small | wide,
        write_statistics=["table", "game"],
        write_batch_size=1 << 16,
    ) as writer:
        writer.write_table(batch)
        writer.add_key_value_metadata({"lfsim": json.dumps(note), "seal": _SEAL + _BLANK})
    data = bytearray(sink.getvalue())
    at = data.rindex(_SEAL) + len(_SEAL)
    data[at : at + len(_BLANK)] = hashlib.sha256(data).hexdigest().encode()
    return bytes(data)


def note_of(part: bytes) -> dict[str, Any] | None:
    """What a part says of itself; None if any byte of it has changed."""
    at = part.rfind(_SEAL) + len(_SEAL)
    unsealed = part[:at] + _BLANK + part[at + len(_BLANK) :]
    if hashlib.sha256(unsealed).hexdigest().encode() != part[at : at + len(_BLANK)]:
        return None
    return json.loads(pq.read_metadata(pa.BufferReader(part)).metadata[b"lfsim"])

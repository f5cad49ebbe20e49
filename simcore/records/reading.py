"""Game records, and the JSON Lines files that hold them."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lfsim.simcore.engine.setup import Gift
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, decode, fold_key, one_of, read_bytes, whole_number
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.rulebook.rules import Rules, standard_rules

MAX_RECORD_BYTES = 200_000_000
_BETWEEN_RECORDS = re.compile(r"(?:[\s,]|#.*|//.*)*")


@dataclass(frozen=True)
class GameRecord:
    rules: Rules
    players: int
    market: list[str]
    events: list[str]
    gift: Gift | None = None
    source: str = field(default="the record", compare=False)  # where it was read, for messages

    def to_json(self) -> dict[str, Any]:
        variant = {
            "rules": self.rules.changes(),
            "gift": self.gift and asdict(self.gift) | {"seat": self.gift.seat + 1},
        }
        return {
            "format": 1,
            "players": self.players,
            **{key: value for key, value in variant.items() if value},
            "market": self.market,
            "events": self.events,
        }


def _texts(data: dict[str, Any], key: str) -> list[str]:
    if not isinstance(data[key], list) or not all(isinstance(item, str) for item in data[key]):
        raise ValueError(f'"{key}" must be a list of texts in quotes')
    return data[key]


def _gift(data: Any, rules: Rules, players: int) -> Gift | None:
    if not data:
        return None
    if not isinstance(data, dict) or set(data) != {"table", "name", "seat"}:
        raise ValueError('"gift" must give a table, a name and a seat')
    gift = Gift(
        one_of(data["table"], ("animals", "trees")), str(data["name"]), whole_number(data["seat"], 1, players) - 1
    )
    rules.number_of(gift.table, gift.name)
    return gift


def record_from(data: Any, base: Rules) -> GameRecord:
    """Raises ValueError, saying what a record lacks."""
    if not isinstance(data, dict):
        raise ValueError("a game record is a JSON object, in braces")
    data = {fold_key(key): value for key, value in data.items()}
    check_format(data.get("format", 1), "the record")
    for key in ("players", "market", "events"):
        if key not in data:
            raise ValueError(f'the record has no "{key}". It needs "players", "market" and "events"')
    if not isinstance(changes := data.get("rules") or {}, dict):
        raise ValueError('"rules" must be an object, such as {"goal_fire": 13}')
    rules = base.changed(changes) if changes else base
    try:
        players = whole_number(data["players"], MIN_PLAYERS, MAX_PLAYERS)
    except ValueError as error:
        raise ValueError(f'"players": {error}') from None
    return GameRecord(
        rules, players, _texts(data, "market"), _texts(data, "events"), _gift(data.get("gift"), rules, players)
    )


def _text_of(path: Path) -> str:
    data = read_bytes(path, MAX_RECORD_BYTES)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_RECORD_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{path} is a damaged or cut .gz file. Compress it again.") from None
        if len(data) > MAX_RECORD_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_RECORD_BYTES // 1_000_000} MB, the limit. Split it.")
    return decode(data, path).replace("\xa0", " ")


def read_records(path: Path, rules: Rules | None = None) -> Iterator[GameRecord]:
    """A record may also span lines, or stand in a JSON list."""
    text, decoder, end, line, counted, found = _text_of(path), json.JSONDecoder(), 0, 1, 0, False
    while (gap := _BETWEEN_RECORDS.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        place = f"{path}, line {line}"
        try:
            data, end = decoder.raw_decode(text, start)
            records = [
                record_from(one, rules or standard_rules()) for one in (data if isinstance(data, list) else [data])
            ]
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(
                f'{place}: not valid JSON ({error.msg} at {where}). Check its commas and "quotes".'
            ) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: {str(error).rstrip('.')}.") from None
        found = found or bool(records)
        yield from (replace(record, source=place) for record in records)
    if not found:
        raise InputError(f"{path} holds no game record. `lfsim show DIR GAME --record` prints one to start from.")

"""Position files, and reading the one game that a command is asked about, whichever way it is written."""

import json
import re
import textwrap
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import MAX_FILE_BYTES, check_depth, check_format, decode, fold_key, read_bytes, read_toml
from lfsim.simcore.messages import Call
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import MAX_RECORD_BYTES, GameRecord, read_documents, read_records, record_at
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rule_files import settings_toml
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import GAME_OVER

EXAMPLE = Path(__file__).parents[1] / "data" / "position.toml"
# A position shares these with a record. The rest is its `start`.
_VARIANT_KEYS = ("rules", "gift")
_TOML_START = re.compile(r"(?:\s++|#.*+)*+(?:\w++\s*+=|\[++[A-Za-z])")


def _is_toml(path: Path, encoding: str | None) -> bool:
    if path.suffix.lower() in (".toml", ".json", ".jsonl", ".gz"):
        return path.suffix.lower() == ".toml"
    data = read_bytes(path, MAX_RECORD_BYTES)
    is_text = len(data) <= MAX_FILE_BYTES and not data.startswith(b"\x1f\x8b")
    return is_text and bool(_TOML_START.match(decode(data, path, encoding)))


def _position_in(document: Any, path: Path) -> dict[str, Any] | None:
    """The position that a JSON document holds, unless it is a record with events to play."""
    found = {fold_key(key): value for key, value in document.items()} if isinstance(document, dict) else {}
    if found.get("events") or not found.keys() & {"position", "seats"}:
        return None
    check_format(found.get("format", 1), path)
    if not isinstance(position := found.get("position", found), dict):
        raise InputError(f'{path}: "position" must be an object, as in what ', Call("advise"), " gives as JSON.")
    check_depth(position, path)
    if "position" in found and "market" in found:
        warn(f'{path}: "players" and "market" are ignored. The game is taken from "position".')
    return {key: found[key] for key in _VARIANT_KEYS if key in found} | {
        fold_key(key): value for key, value in position.items() if fold_key(key) != "format"
    }


def read_game(path: Path, rules: Rules, encoding: str | None = None) -> GameRecord:
    """A record, or a position in TOML or JSON, which is a record with a start and no events."""
    if _is_toml(path, encoding):
        data: dict[str, Any] | None = read_toml(path, encoding)
    else:
        documents = [document for document, _ in islice(read_documents(path, encoding), 2)]
        if len(documents) > 1:
            raise InputError(f"{path} holds more than one game. Keep just the one that you are asking about.")
        data = _position_in(documents[0], path) if documents else None
    if data is None:
        return next(read_records(path, rules, encoding))
    variant = {key: data.pop(key) for key in _VARIANT_KEYS if key in data}
    return record_at(str(path), {**variant, "start": data, "events": []}, rules)


def last_position(record: GameRecord) -> Position:
    """Where a record stops, which must be at a player's decision."""
    position = replay(record).position
    if position.game.decision == GAME_OVER:
        raise InputError("That game is over. Cut the record's events at a decision, or try ", Call("review"), " on it.")
    if not position.is_at_choice:
        raise InputError("The record stops at the end of a round. Add its last events and the `reveal` events.")
    return position


def _variant(record: GameRecord) -> dict[str, Any]:
    return {key: value for key, value in record.to_json().items() if key in _VARIANT_KEYS}


def position_json(position: Position, record: GameRecord) -> dict[str, Any]:
    """The board as the seat to move sees it, with all else that `read_game` needs to lay it out again."""
    board = position.board(hidden_too=False)
    spec = spec_of(position).to_json()
    for who, (shown, told) in enumerate(zip(board["seats"], spec.pop("seats"), strict=True)):
        unknown = position.unknowns.seats[who]
        counts = {"deck": None, "discard": None} if unknown.split or unknown.line else {}
        shown |= counts | told | {"forest": shown["forest"]}
    return board | spec | _variant(record)


def _toml_line(key: str, value: Any) -> str:
    if key == "forest":
        value = [f"{cell} {tree}" for cell, tree in value.items()]
    if isinstance(value, dict):
        return f"{key} = {{ {', '.join(f'{name} = {json.dumps(part)}' for name, part in value.items())} }}"
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
    return textwrap.fill(line, 110, subsequent_indent="    ", break_on_hyphens=False) if key != "forest" else line


def position_toml(position: Position, record: GameRecord, title: str) -> str:
    shared = spec_of(position).to_json() | _variant(record)
    seats, rules = shared.pop("seats"), shared.pop("rules", {})
    lines = [f"# {' '.join(title.split())}", "format = 1", *(_toml_line(*item) for item in shared.items())]
    for number, seat in enumerate(seats, start=1):
        lines += ["", f"[[seats]]  # {number}", *(_toml_line(*item) for item in seat.items())]
    return "\n".join(lines + (["", "[rules]", *settings_toml(rules)] if rules else []))

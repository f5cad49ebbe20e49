"""Position files, and reading the one game that a command is asked about, whichever way it is written."""

import json
import re
import textwrap
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError, visible, warn
from lfsim.simcore.files import MAX_FILE_BYTES, check_format, decode, read_bytes, read_toml
from lfsim.simcore.messages import Call
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import VARIANT_KEYS
from lfsim.simcore.records.reading import MAX_RECORD_BYTES, GameRecord, folded, read_documents, read_records, record_at
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rule_files import settings_toml
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import GAME_OVER

EXAMPLE = Path(__file__).parents[1] / "data" / "position.toml"
# TOML wants three quotes around a text that runs over several lines, and people type one.
_LONG_TEXT = re.compile(r'^([ \t]*+\w++[ \t]*+=[ \t]*+)"([^"=#\n]*+\n[^"=#]*+)"', re.MULTILINE)
_TOML_START = re.compile(r"(?:\s++|#.*+)*+(?:\w++\s*+=|\[++[A-Za-z])")


def _is_toml(path: Path, encoding: str | None) -> bool:
    if path.suffix.lower() in (".toml", ".json", ".jsonl", ".gz"):
        return path.suffix.lower() == ".toml"
    data = read_bytes(path, MAX_RECORD_BYTES)
    is_text = len(data) <= MAX_FILE_BYTES and not data.startswith(b"\x1f\x8b")
    return is_text and bool(_TOML_START.match(decode(data, path, encoding)))


def _position_in(document: Any, place: object) -> dict[str, Any] | None:
    """The position that a JSON document holds, unless it is a record with events to play."""
    found = folded(document) if isinstance(document, dict) else {}
    if found.get("events") or not found.keys() & {"position", "seats"}:
        return None
    check_format(found.get("format", 1), place)
    if not isinstance(position := found.get("position", found), dict):
        raise InputError(f'{place}: "position" must be an object, as in what ', Call("advise"), " gives as JSON.")
    if "position" in found and "market" in found:
        warn(f'{place}: "players" and "market" are ignored. The game is taken from "position".')
    return {key: found[key] for key in VARIANT_KEYS if key in found} | {
        key: value for key, value in folded(position).items() if key != "format"
    }


def read_game(source: Path | dict[str, Any], rules: Rules, encoding: str | None = None) -> GameRecord:
    """A record, or a position in TOML or JSON, which is a record with a start and no events."""
    place = "The game given" if isinstance(source, dict) else str(source)
    if isinstance(source, dict):
        data = _position_in(source, place)
    elif _is_toml(source, encoding):
        data = read_toml(source, encoding, mend=lambda text: _LONG_TEXT.sub(r'\1"""\2"""', text))
    else:
        documents = [document for document, _ in islice(read_documents(source, encoding), 2)]
        if len(documents) > 1:
            raise InputError(f"{place} holds more than one game. Keep just the one that you are asking about.")
        data = _position_in(documents[0], place) if documents else None
    if data is None:
        return next(read_records([source] if isinstance(source, dict) else source, rules, encoding))
    variant = {key: data.pop(key) for key in VARIANT_KEYS if key in data}
    return record_at(place, {**variant, "start": data, "events": []}, rules)


def last_position(record: GameRecord) -> Position:
    """Where a record stops, which must be at a player's decision."""
    position = replay(record).position
    if position.game.decision == GAME_OVER:
        raise InputError("That game is over. Cut the record's events at a decision, or try ", Call("review"), " on it.")
    if not position.is_at_choice:
        raise InputError("The record stops at the end of a round. Add its last events and the `reveal` events.")
    return position


def _variant(record: GameRecord) -> dict[str, Any]:
    return {key: value for key, value in record.to_json().items() if key in VARIANT_KEYS}


def position_json(position: Position, record: GameRecord) -> dict[str, Any]:
    """The board as the seat to move sees it, with all else that `read_game` needs to lay it out again."""
    board = position.board(hidden_too=False)
    spec = spec_of(position).to_json()
    for who, (shown, told) in enumerate(zip(board["seats"], spec.pop("seats"), strict=True)):
        unknown = position.unknowns.seats[who]
        counts = {"deck": None, "discard": None} if unknown.split or unknown.line else {}
        shown |= counts | told | {"forest": shown["forest"], "rock_bonus": position.rock_bonus(who)}
    return board | spec | _variant(record)


def _toml_line(key: str, value: Any) -> str:
    if key == "forest":
        value = [f"{cell} {tree}" for cell, tree in value.items()]
    if isinstance(value, dict):
        return f"{key} = {{ {', '.join(_toml_line(*item) for item in value.items())} }}"
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
    if key == "forest":
        return line
    return textwrap.fill(line, 110, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False)


def position_toml(position: Position, record: GameRecord, title: str) -> str:
    shared = spec_of(position).to_json() | _variant(record)
    seats = shared.pop("seats")
    rules = shared.pop("rules", {})
    lines = [f"# {visible(' '.join(title.split()))}", "format = 1", *(_toml_line(*item) for item in shared.items())]
    for who, seat in enumerate(seats):
        remarks = {"rock": f"  # its bonus: {position.rock_bonus(who)}"}
        lines += ["", f"[[seats]]  # {who + 1}", *(_toml_line(key, seat[key]) + remarks.get(key, "") for key in seat)]
    return "\n".join(lines + (["", "[rules]", *settings_toml(rules)] if rules else []))

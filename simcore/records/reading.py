"""Game records, and the JSON Lines files that hold them."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from lfsim.simcore import files
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.limits import MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.messages import Argument, Call, Value, suggestion
from lfsim.simcore.positions.spec import PositionSpec, spec_from
from lfsim.simcore.rulebook.components import KINDS
from lfsim.simcore.rulebook.options import OPTIONS, PRESETS
from lfsim.simcore.rulebook.rules import Rules, standard_rules

MAX_RECORD_BYTES = 200_000_000
_MAX_GAME_LENGTH = 5_000_000
_LONGEST_TEXT = 20_000  # a list of every card fits
_LONGEST_KEY = 100
# Possessive, or the matcher keeps a way back for every blank.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]++|#.*+|//.*+)*+")
_KEYS = ("format", "players", "market", "events", "rules", "variant", "gift", "start")
_RULE_KEYS = (*OPTIONS, "varan_stock", "start_rocks")


@dataclass(frozen=True)
class GameRecord:
    rules: Rules
    players: int
    market: list[str]
    events: list[str]
    handicap: Handicap | None = None
    start: PositionSpec | None = None  # in the place of a new game and its market
    strategies: list[str] = field(default_factory=list, compare=False)  # who sat in each seat, if the record says
    source: str = field(default="the record", compare=False)  # where it was read, for messages

    def to_json(self) -> dict[str, Any]:
        variant = {
            "rules": self.rules.changes(),
            "variant": self.rules.name,
            "gift": self.handicap and self.handicap.to_json() | {"seat": self.handicap.seat + 1},
        }
        return {
            "format": 1,
            "players": self.players,
            **{key: value for key, value in variant.items() if value},
            **({"start": self.start.to_json()} if self.start else {"market": self.market}),
            "events": self.events,
        }


def folded(document: dict[Any, Any]) -> dict[str, Any]:
    return {files.fold_key(str(key)[:_LONGEST_KEY]): value for key, value in document.items()}


def check_texts(data: Any) -> None:
    """Refuse a huge text at once, since comparing it with names would take minutes. Raises ValueError."""
    if isinstance(data, str) and len(data) > _LONGEST_TEXT:
        raise ValueError(f"the text that begins {Value(data)} has over {_LONGEST_TEXT:,} letters. Shorten it")
    for inner in (*data, *data.values()) if isinstance(data, dict) else data if isinstance(data, list) else ():
        check_texts(inner)


def _changes(rules: Any) -> dict[str, Any]:
    if isinstance(rules, str) and (name := files.fold_key(rules)) not in PRESETS:
        fix = ("A file of rules is named with ", Argument("rules"), ".")
        raise InputError(
            "there is no preset of rules called ", Value(rules), ". ", suggestion(name, PRESETS), " ", *fix
        )
    if not isinstance(rules, str | dict):
        raise ValueError('"rules" must be a preset, such as "rulebook", or an object, such as {"goal_fire": 13}')
    return PRESETS[name] if isinstance(rules, str) else rules


def _texts(data: dict[str, Any], key: str) -> list[str]:
    if not isinstance(data[key], list) or not all(isinstance(item, str) for item in data[key]):
        raise ValueError(f'"{key}" must be a list of texts in quotes')
    return data[key]


def _gift(data: Any, rules: Rules, players: int) -> Handicap | None:
    if not data:
        return None
    if not isinstance(data, dict) or set(data) - {"barred"} != {"table", "name", "seat"}:
        raise ValueError('"gift" must give a table, a name and a seat')
    kind = files.one_of(data["table"], ("animals", "trees"))
    seat = files.whole_number(data["seat"], 1, players) - 1
    handicap = Handicap(kind, str(data["name"]), seat, files.yes_or_no(data.get("barred", False)))
    rules.number_of(handicap.table, handicap.name)
    return handicap


def record_from(data: Any, base: Rules) -> GameRecord:
    """Raises ValueError, saying what a record lacks."""
    if not isinstance(data, dict):
        raise ValueError("a game record is a JSON object, in braces")
    data = folded(data)
    for key in data.keys() & _KEYS:
        files.check_depth(data[key], f'"{key}"')
        check_texts(data[key])
    files.check_format(data.get("format", 1), "the record")
    if start := spec_from(data["start"]) if "start" in data else None:
        data = {"players": start.players, **data, "market": []}
    for key in ("players", "market", "events"):
        if key not in data:
            raise ValueError(f'the record has no "{key}". It needs "players", "market" and "events"')
    rules = base.changed(_changes(data["rules"])) if data.get("rules") else base
    if data.get("variant") and data.get("rules") and base == standard_rules():
        rules = replace(rules, name=str(data["variant"])[:_LONGEST_KEY])
    try:
        players = files.whole_number(data["players"], MIN_PLAYERS, MAX_PLAYERS)
    except ValueError as error:
        raise ValueError(f'"players": {error}') from None
    if start and start.players != players:
        raise ValueError(f'"players" is {players}, but "start" has {start.players} seats')
    handicap = _gift(data.get("gift"), rules, players)
    named = data.get("strategies")
    seated = [str(name)[:60] for name in named] if isinstance(named, list) and len(named) == players else []
    return GameRecord(rules, players, _texts(data, "market"), _texts(data, "events"), handicap, start, seated)


def full_stop(text: str) -> str:
    """What a text lacks to end a sentence."""
    return "" if text.endswith((".", "?")) else "."


def record_at(place: str, data: Any, base: Rules) -> GameRecord:
    """The record in a document, which messages call `place`."""
    try:
        return replace(record_from(data, base), source=place)
    except ValueError as error:
        raise InputError(f"{place}: ", error, full_stop(str(error))) from None


def _text_of(path: Path, encoding: str | None) -> str:
    data = files.read_bytes(path, MAX_RECORD_BYTES)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_RECORD_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{path} is a damaged or cut .gz file. Compress it again.") from None
        if len(data) > MAX_RECORD_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_RECORD_BYTES // 1_000_000} MB, the limit. Split it.")
    return files.decode(data, path, encoding).replace("\xa0", " ")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        name = files.fold_key(key[:_LONGEST_KEY])
        if seen.setdefault(name, value) not in (value,) and name in _KEYS + _RULE_KEYS:
            raise ValueError(f'"{key}" is given twice. Keep one')
    return dict(pairs)


def read_documents(path: Path, encoding: str | None = None) -> Iterator[tuple[Any, str]]:
    """Each JSON value of a file, and its place. One may span lines, or stand in a list."""
    text = _text_of(path, encoding)
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    end = 0
    line = 1
    counted = 0
    # Parsed JSON can be 30 times the size of its text, so the parser is never shown much at once.
    window, offset = text[: 2 * _MAX_GAME_LENGTH], 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        place = f"{path}, line {line}"
        if start - offset > _MAX_GAME_LENGTH:
            window, offset = text[start : start + 2 * _MAX_GAME_LENGTH], start
        try:
            data, end = decoder.raw_decode(window, start - offset)
        except json.JSONDecodeError as error:
            reached = len(window) if error.msg.startswith("Unterminated") else error.pos
            if offset + reached - start >= _MAX_GAME_LENGTH and offset + len(window) < len(text):
                raise InputError(f"{place}: one game is longer than {_MAX_GAME_LENGTH:,} letters, the limit.") from None
            whole = json.JSONDecodeError(error.msg, text, offset + error.pos)
            fix = files.BACKSLASH_HINT if "escape" in error.msg else 'Check its commas and "quotes".'
            raise InputError(
                f"{place}: not valid JSON ({error.msg} at line {whole.lineno}, column {whole.colno}). {fix}"
            ) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{place}: {error}.") from None
        end += offset
        yield data, place


def _slip_in(key: str) -> str | None:
    """Why a key that is ignored was probably meant to count, if it was."""
    name = files.fold_key(key[:_LONGEST_KEY])
    if name in _KEYS:
        return None
    if name in _RULE_KEYS or name.partition(".")[0] in KINDS:
        return 'Changes to the rules go inside "rules".'
    if name == "position":
        return "A record's game is given by its events alone. To use the position, give it a file of its own."
    nearest = ["rules"] if name in ("set", "settings", "options") else get_close_matches(name, _KEYS, 1, 0.8)
    return f'Did you mean "{nearest[0]}"?' if nearest else None


def read_records(
    source: Path | list[Any], rules: Rules | None = None, encoding: str | None = None
) -> Iterator[GameRecord]:
    """Those of a file, or those that Python code holds as dictionaries."""
    if isinstance(source, list):
        documents: Iterator[tuple[Any, str]] = ((data, f"Record {at}") for at, data in enumerate(source, start=1))
    else:
        documents = read_documents(source, encoding)
    keys_seen = set[str]()
    for data, place in documents:
        for key in sorted(set(map(str, data)) - keys_seen) if isinstance(data, dict) else ():
            keys_seen.add(key)
            if slip := _slip_in(key):
                warn(f'{place}: "{key[:60]}" is ignored. {slip}')
        yield record_at(place, data, rules or standard_rules())
    if not keys_seen:
        example = Call("show", ("DIR", "GAME"), {"record": True})
        raise InputError(f"{source} holds no game record. ", example, " prints one to start from.")

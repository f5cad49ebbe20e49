"""A position as somebody typed it. Reading one checks its form; `building` checks its sense."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from lfsim.simcore import limits
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key, fold_name, one_of, whole_number, yes_or_no
from lfsim.simcore.messages import Call, Message, Value, suggestion
from lfsim.simcore.rulebook.board import BONUS_NAMES
from lfsim.simcore.rulebook.options import OPTIONS
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES, ELEMENT_NAMES, FRAGMENT, LOWEST_FIRE, ROUTE_NAMES

Names = tuple[str, ...]
Counts = tuple[tuple[str, int], ...]
Reader = Callable[[Any], Any]
DRAWING_PHASE = "drawing"
ACTION_PHASE = "actions"
PASS = "pass"
# A position file shares these with a record. The rest is the record's `start`.
VARIANT_KEYS = ("rules", "gift")
# What people call a key, where no letters would lead to it.
_OTHER_WORDS = {"trees": "forest", "cards": "bought", "animals": "bought", "hand": "line", "actions": "taken"}
_LONGEST_LIST = 1000
_MOST = 99_999  # of anything that is counted


@dataclass(frozen=True)
class SeatSpec:
    """None stands for what was left out. docs/advice.md says what each key means."""

    forest: tuple[tuple[str, str], ...] | None = None
    bought: Names | None = None
    varans: int | None = None
    fire: int | None = None
    tiles: Counts | None = None
    rock: int | None = None
    fragments: int | None = None
    line: Names | None = None
    ignored: tuple[int, ...] | None = None
    top: Names | None = None
    discards: Names | None = None
    discard: int | None = None
    deck: int | None = None
    behind: int | None = None
    # These follow from the rest, and are checked against it.
    scores: Counts | None = None
    totals: Counts | None = None
    loneliness: int | None = None
    rock_bonus: str | None = None


@dataclass(frozen=True)
class PositionSpec:
    seats: tuple[SeatSpec, ...]
    round: int | None = None
    sacred_tree: int | None = None
    turn: int | None = None
    phase: str | None = None
    taken: Names | None = None
    jumped: tuple[int, ...] | None = None
    bonus: str | None = None
    actions_left: int | None = None
    bonuses_due: Names | None = None
    just_drawn: bool | None = None
    market: Names | None = None
    attracted: tuple[int, ...] | None = None
    circle: tuple[int, ...] | None = None
    fire_stock: tuple[int, ...] | None = None

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def is_mid_turn(self) -> bool:
        return bool(self.taken or self.jumped or self.bonus) or (self.actions_left, self.bonuses_due) != (None, None)

    def to_json(self) -> dict[str, Any]:
        """As `spec_from` reads it back."""
        return _given(self) | {"seats": [_given(seat) for seat in self.seats]}


def _given(spec: PositionSpec | SeatSpec) -> dict[str, Any]:
    def plain(key: str, value: Any) -> Any:
        if key in ("forest", "tiles", "scores", "totals"):
            return dict(value)
        return list(value) if isinstance(value, tuple) else value

    return {key: plain(key, value) for key, value in vars(spec).items() if value is not None and key != "seats"}


def _items(value: Any) -> list[Any]:
    """A list; or a text with commas and line ends, or else spaces, between its items."""
    if isinstance(value, str):
        value = [item for item in re.split(r"[,;/\n]" if re.search("[,;/]", value) else r"\s", value) if item.strip()]
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > _LONGEST_LIST:
        raise ValueError(f"it lists more than {_LONGEST_LIST:,} things, the limit")
    if any(not isinstance(item, str | int | float) for item in items):
        raise ValueError('write a plain list, such as "bear, owl" or [2, 2, 3]')
    return list(items)


def _names(value: Any) -> Names:
    return tuple(fold_name(str(item)) for item in _items(value))


def _number(low: int, high: int = _MOST) -> Reader:
    return lambda value: whole_number(value, low, high)


def _numbers(low: int, high: int = _MOST) -> Reader:
    return lambda value: tuple(whole_number(item, low, high) for item in _items(value))


def _pile_size(value: Any) -> int:
    if isinstance(value, list):
        raise ValueError("give the number of cards. Name those in the discard pile as `discards`")
    return whole_number(value, 0, _MOST)


def _three_numbers(value: Any) -> tuple[int, ...]:
    if len(numbers := _numbers(0)(value)) != 3:
        raise ValueError("give three numbers, the lowest level first")
    return numbers


def _counts(names: Names, low: int) -> Reader:
    def read(value: Any) -> Counts:
        if not isinstance(value, Mapping):
            if len(numbers := _items(value)) != len(names):
                raise ValueError(f"give {len(names)} numbers, for {', '.join(names)}")
            value = dict(zip(names, numbers, strict=True))
        return tuple(_once((one_of(key, names), whole_number(count, low, _MOST)) for key, count in value.items()))

    return read


def _once(pairs: Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"'{key[:60]}' is given twice. Keep one")
        found[key] = value
    return list(found.items())


def bonus_text(action: int, extra: int) -> str:
    """As on a corner, `fragment+2` is two fragments: one more than the action gives by itself."""
    if not extra:
        return ACTION_NAMES[action]
    return f"{ACTION_NAMES[action]}+{extra + 1 if action == FRAGMENT else extra}"


def bonus_of(text: str) -> tuple[int, int]:
    """A bonus's action, and what it adds."""
    name, _, number = "".join(text.split()).partition("+")
    action = ACTION_NAMES.index(one_of(name, ACTION_NAMES))
    least = 1 if action == FRAGMENT else 0
    return action, whole_number(number or least, least, least + limits.MAX_COST) - least


def _bonuses(value: Any) -> Names:
    if len(typed := _items(re.sub(r" ?\+ ?", "+", value) if isinstance(value, str) else value)) > limits.MAX_BONUSES:
        raise ValueError(f"at most {limits.MAX_BONUSES} bonus actions can be due")
    return tuple(bonus_text(*bonus_of(str(bonus))) for bonus in typed)


def _planted(entry: str) -> tuple[str, str]:
    """From `b2 5-sun`, or from `5-sun b2` as a record has it."""
    for pattern in (r"(?P<cell>\w\d)(?:\s*[:=]\s*|\s+)(?P<tree>.+)", r"(?P<tree>.*[^\s:=])[\s:=]+(?P<cell>\w\d)"):
        if (found := re.fullmatch(pattern, entry.strip())) and (cell := fold_name(found["cell"])) in CELL_NAMES:
            if any(fold_name(word) in CELL_NAMES for word in found["tree"].split()[1:]):
                break
            return cell, fold_name(found["tree"])
    raise ValueError(f'{Value(entry.strip())} is not a cell, a1 to e3, and a tree. Write "b2 5-sun, a2 3-water"')


def _forest(value: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(value, Mapping):
        value = [f"{cell}: {tree}" for cell, tree in value.items()]
    return tuple(_once(_planted(str(entry)) for entry in _items(f"{value}," if isinstance(value, str) else value)))


_SEAT_NUMBER = _number(1, limits.MAX_PLAYERS)
_SEAT_READERS: dict[str, Reader] = {
    "forest": _forest,
    **dict.fromkeys(("bought", "line", "top", "discards"), _names),
    **dict.fromkeys(("varans", "fire", "rock", "fragments"), _number(0)),
    **dict.fromkeys(("discard", "deck"), _pile_size),
    "tiles": _counts(ROUTE_NAMES, 0),
    "ignored": _numbers(1),
    "behind": _number(0, limits.MAX_STOCK),
    "scores": _counts(ROUTE_NAMES, -_MOST),
    "totals": _counts(ELEMENT_NAMES, -_MOST),
    "loneliness": _number(-_MOST),
    "rock_bonus": lambda value: one_of(value, BONUS_NAMES),
    "seat": _SEAT_NUMBER,
}
_READERS: dict[str, Reader] = {
    "round": _number(1, limits.MAX_ROUNDS),
    "sacred_tree": _SEAT_NUMBER,
    "turn": _SEAT_NUMBER,
    "phase": lambda value: one_of(value, (DRAWING_PHASE, ACTION_PHASE)),
    "taken": lambda value: tuple(one_of(name, (*ACTION_NAMES, PASS)) for name in _names(value)),
    "jumped": _numbers(1, limits.MAX_PLAYERS),
    "bonus": lambda value: bonus_text(*bonus_of(str(value))),
    "actions_left": _number(0, 2 + limits.MAX_EXTRA_ACTIONS),
    "bonuses_due": _bonuses,
    "just_drawn": yes_or_no,
    "market": _names,
    "attracted": _three_numbers,
    "circle": _numbers(LOWEST_FIRE, LOWEST_FIRE + 2),
    "fire_stock": _three_numbers,
    "players": _number(limits.MIN_PLAYERS, limits.MAX_PLAYERS),
    "seats": lambda value: value,
}


def _read(data: Any, readers: Mapping[str, Reader], place: str) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        example = Call("advise", keywords={"new": "FILE"})
        raise InputError(f"{place}it must be a set of keys and values. ", example, " writes an example.")
    found = {}
    for typed, value in data.items():
        key = fold_key(str(typed))
        if key not in readers:
            raise InputError(place, _misplaced(key, readers))
        if key in found:
            raise InputError(f"{place}`{key}` is given twice, in different spellings. Keep one.")
        try:
            if value is not None:
                found[key] = readers[key](value)
        except ValueError as error:
            raise InputError(f"{place}`{key}`: {error}.") from None
    return found


def _misplaced(key: str, known: Mapping[str, Reader]) -> str:
    if key in (*_READERS, *VARIANT_KEYS, "format"):
        return f"`{key}` is about the whole game. Move it above the first [[seats]]."
    if key in _SEAT_READERS and key != "seat":
        return f"`{key}` is about one seat. Move it under that seat's [[seats]]."
    meant = suggestion(_OTHER_WORDS.get(key, key), known)
    if key not in OPTIONS:
        return Message("there is no key ", Value(key), ". ", meant)
    if meant.nearest:
        return Message(meant, f" `{key}` is a rule, and would stand at the end, under a line [rules].")
    return f"`{key}` is a rule. Move it to the end, under a line [rules]."


def _seats(listed: Any, players: int | None) -> tuple[SeatSpec, ...]:
    if not isinstance(listed, list) or len(listed) > limits.MAX_PLAYERS:
        raise InputError("Begin each of the 2 to 4 seats with a line [[seats]], in double brackets.")
    seats: dict[int, SeatSpec] = {}
    for number, data in enumerate(listed, start=1):
        found = _read(data, _SEAT_READERS, f"Seat {number}: ")
        if (seat := found.pop("seat", number)) in seats:
            raise InputError(f"Seat {seat} is described twice. Keep one.")
        seats[seat] = SeatSpec(**found)
    described = max(seats, default=0)
    if players is None and described < limits.MIN_PLAYERS:
        raise InputError("Say how many play, as `players = 3`, or begin each seat with a line [[seats]].")
    if players is not None and described > players:
        raise InputError(f"`players` is {players}, but seat {described} is described. Mend one of them.")
    return tuple(seats.get(seat + 1, SeatSpec()) for seat in range(players or described))


def spec_from(data: Any) -> PositionSpec:
    """From the keys of a position file, other than its rules."""
    found = _read(data, _READERS, "")
    return PositionSpec(_seats(found.pop("seats", []), found.pop("players", None)), **found)

"""Arguments as a command line or Python code gives them. `lfsim --help` imports this, so it imports little."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_GAMES, MAX_PLAYERS, MAX_SEED, MAX_WORKERS, MIN_PLAYERS

File = str | PathLike[str]
Named = Any  # a strategy: a name, a file, a class or an instance
Settings = Mapping[str, Any] | Iterable[str]  # a dictionary, or KEY=VALUE texts

_COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9_]{0,24}[0-9](?:\.[0-9]{1,12})?(?:e\+?[0-9]{1,2})?)\s*([kmbg]?)")
_MOST_LISTED = 100_000
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


def whole(flag: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high or value % 1:  # type: ignore[operator]
        raise InputError(f"{flag} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)  # type: ignore[call-overload]


def count(flag: str, value: Any) -> int:
    """A number of games, also as people type it."""
    if not isinstance(value, str):
        return whole(flag, value, 1, MAX_GAMES)
    match = _COUNT.fullmatch(value.strip().lower())
    number = Decimal(re.sub("[,_]", "", match[1])) * _SUFFIXES[match[2]] if match else Decimal(0)
    # 1.000 is one to some people and a thousand to others.
    if not 1 <= number <= MAX_GAMES or number % 1 or re.fullmatch(r"\d+\.\d{3}", value):
        raise InputError(
            f"{flag}: '{value}' is not a number of games from 1 to 1e12. Write it as 1000, 1e6, 1_000_000 or 1M."
        )
    return int(number)


def seed_of(value: Any) -> int:
    """The seed given, or else a new one."""
    import secrets

    return secrets.randbelow(10**9) if value is None else whole("--seed", value, 0, MAX_SEED)


def workers_of(value: Any) -> int | None:
    return None if value is None else whole("--workers", value, 1, MAX_WORKERS)


def size_of(players: Any) -> int | None:
    return None if players is None else whole("--players", players, MIN_PLAYERS, MAX_PLAYERS)


def sizes_of(players: Any) -> list[int]:
    """Numbers of players, from 3, [2, 3] or "2,3"."""
    text = ",".join(map(str, list_of(players))).strip()
    if not re.fullmatch(r"[234]([, ]+[234])*", text):
        raise InputError(f"--players is {players!r}, but the game is for 2 to 4 players. Write it as 3, or as 2,3,4.")
    return sorted({int(size) for size in re.findall("[234]", text)})


def list_of(things: Any) -> list[Any]:
    """One thing stands for a list of one, and None for none."""
    if things is None:
        return []
    if not isinstance(things, Iterable) or isinstance(things, str | bytes | Mapping):
        return [things]
    if len(found := list(islice(things, _MOST_LISTED + 1))) > _MOST_LISTED:
        raise InputError(f"{things!r:.60} holds more than {_MOST_LISTED:,} values, the limit. Give fewer.")
    return found


def each_named(things: Any) -> list[Any]:
    """Names may also be listed with commas. What follows a comma as `key=` is still a parameter."""
    named = []
    for thing in list_of(things):
        if isinstance(thing, str) and thing.strip() and not Path(thing[:255]).is_file():
            named += [name.strip() for name in re.split(r",(?!\s*[\w-]+\s*=)", thing) if name.strip()]
        else:
            named.append(thing)
    return named


def as_texts(settings: Settings | None) -> list[str]:
    """KEY=VALUES texts, as --vary takes them. A list or range is several values; a list in a list is one."""
    if not isinstance(settings, Mapping):
        return list_of(settings)
    return [
        f"{key}={','.join('/'.join(map(str, list_of(value))) for value in list_of(values))}"
        for key, values in settings.items()
    ]

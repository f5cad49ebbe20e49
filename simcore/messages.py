"""Messages that carry their parts, so that each caller is told in its own words.

A terminal reads `--out`, and Python code reads `out`. A `Message` is text in the terminal's words, and `worded`
gives it in any others. An f-string keeps only the text, so join messages with `+` or as the parts of another.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

# The keywords whose flags have another name.
_FLAGS = {"settings": "set", "from_": "from"}
_MOST_CHOICES = 24


def flag_of(keyword: str) -> str:
    return "--" + _FLAGS.get(keyword, keyword).replace("_", "-")


def _as_one_word(value: object) -> str:
    """Double quotes keep a path with spaces together in every shell, on Windows too."""
    return f'"{value}"' if " " in str(value) else str(value)


@dataclass(frozen=True)
class Argument:
    """A command's argument, by its keyword. Its value is True for a switch, and a dictionary for KEY=VALUE."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        flag = flag_of(self.name)
        if isinstance(self.value, Mapping):
            return " ".join(f"{flag} {_as_one_word(f'{key}={value}')}" for key, value in self.value.items())
        return flag if self.value is None or self.value is True else f"{flag} {_as_one_word(self.value)}"


@dataclass(frozen=True)
class Call:
    """A command with its arguments, as an example or a next step."""

    command: str
    positional: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        flags = (Argument(name, value) for name, value in self.keywords.items())
        words = ("lfsim", self.command, *map(_as_one_word, self.positional), *map(str, flags))
        return f"`{' '.join(words)}`"


@dataclass(frozen=True)
class Value:
    """What the user gave, cut short if it is long."""

    given: Any

    def __str__(self) -> str:
        return f"'{self.given[:60]}'" if isinstance(self.given, str) else f"{self.given!r:.60}"


@dataclass(frozen=True)
class Suggestion:
    """What an unknown word may have meant: the nearest known one, or else the choices."""

    nearest: str | None
    choices: tuple[str, ...]

    def __str__(self) -> str:
        if self.nearest:
            return f"Did you mean '{self.nearest}'?"
        if not self.choices:
            return "There are none to choose from."
        ending = ", ..." if len(self.choices) > _MOST_CHOICES else "."
        return f"Choose from: {', '.join(self.choices[:_MOST_CHOICES])}{ending}"


def suggestion(word: str, known: Iterable[str]) -> Suggestion:
    choices = tuple(known)
    typed = word[:100].lower()
    # difflib is poor at two letters that changed places, and at short forms: it takes 'baer' for the beaver.
    anagrams = [choice for choice in choices if sorted(choice) == sorted(typed)]
    longer = [choice for choice in choices if len(typed) >= 4 and choice.startswith(typed)]
    nearest = anagrams or (longer if len(longer) == 1 else get_close_matches(typed, choices, n=1))
    return Suggestion(nearest[0] if nearest else None, choices)


class Message(str):
    """Its parts are texts, the classes above, and other messages or errors."""

    parts: tuple[object, ...]

    def __new__(cls, *parts: object) -> "Message":
        flat = tuple(inner for part in parts for inner in getattr(part, "parts", (part,)))
        message = super().__new__(cls, "".join(map(str, flat)))
        message.parts = flat
        return message

    def __add__(self, other: object) -> "Message":
        return Message(self, other)

    def __radd__(self, other: object) -> "Message":
        return Message(other, self)


def worded(text: str, word: Callable[[object], str]) -> str:
    """Any text, with each of its parts as `word` puts it."""
    return "".join(map(word, Message(text).parts))


def listed(things: Iterable[object], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    words = [str(thing) for thing in things]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "2,000 games"."""
    return f"{count:,} {plural(count, noun)}"

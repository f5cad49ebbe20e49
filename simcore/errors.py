"""The errors a user is meant to read."""

import logging
import re
from collections.abc import Iterable
from difflib import get_close_matches

# Control characters but the line feed, and those that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Text with its control characters spelt out, so that a terminal shows them and does not obey them."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def warn(text: str) -> None:
    logging.getLogger("lfsim").warning(visible(f"Warning: {text}"))


class ReadableError(Exception):
    """Its message may quote a user's file, and is safe to print."""

    def __str__(self) -> str:
        return visible(super().__str__())


class InputError(ReadableError, ValueError):
    """Bad input. The message names the cause and the fix."""


class RecordError(InputError):
    """A game record holds an illegal event. That is a failed check, so a command exits with 1."""


class StrategyError(ReadableError, RuntimeError):
    """A strategy raised an error or made an illegal choice."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message about an unknown word: the nearest known one, or the choices."""
    choices = list(known)
    letters = sorted(typed := word[:100].lower())
    # difflib is poor at two letters that changed places: it takes 'baer' for the beaver.
    if nearest := [one for one in choices if sorted(one) == letters] or get_close_matches(typed, choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:24])}{', ...' if len(choices) > 24 else '.'}"

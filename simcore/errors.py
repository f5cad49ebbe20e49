"""The errors a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


class StrategyError(RuntimeError):
    """A strategy raised an error or made an illegal choice."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message about an unknown word: the nearest known one, or the choices."""
    choices = list(known)
    if nearest := get_close_matches(word[:100].lower(), choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:24])}{', ...' if len(choices) > 24 else '.'}"

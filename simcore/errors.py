"""The errors a user is meant to read."""

import logging
import re
from typing import Any, TypeVar

from lfsim.simcore.messages import Argument, Call, Message, Suggestion, Value

P = TypeVar("P")
# Control characters but the line feed, and those that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Text with its control characters spelt out, so that a terminal shows them and does not obey them."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def warn(*parts: object) -> None:
    safe = (part if isinstance(part, Argument | Call) else visible(str(part)) for part in Message(*parts).parts)
    logging.getLogger("lfsim").warning(Message("Warning: ", *safe))


class ReadableError(Exception):
    """It is made of the parts of a `Message`. They may quote a user's file, and it is safe to print."""

    def __init__(self, *parts: object) -> None:
        message = Message(*parts)
        super().__init__(message)
        self.parts = message.parts

    def __str__(self) -> str:
        return visible(super().__str__())

    def _first(self, kind: type[P]) -> P | None:
        return next((part for part in self.parts if isinstance(part, kind)), None)

    @property
    def argument(self) -> str | None:
        """The keyword at fault, if one is."""
        return part.name if (part := self._first(Argument)) else None

    @property
    def value(self) -> Any:
        """What was given for it, if the message says."""
        return part.given if (part := self._first(Value)) else None

    @property
    def suggestion(self) -> str | None:
        """What was probably meant."""
        return part.nearest if (part := self._first(Suggestion)) else None


class InputError(ReadableError, ValueError):
    """Bad input. The message names the cause and the fix."""


class RecordError(InputError):
    """A game record holds an illegal event. That is a failed check, so a command exits with 1."""


class StrategyError(ReadableError, RuntimeError):
    """A strategy raised an error or made an illegal choice."""

"""An event: one thing that happens in a game. Its text in a record is written and parsed here alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_name
from lfsim.simcore.messages import Value, suggestion
from lfsim.simcore.terms import CELL_NAMES, ROUTE_NAMES

# What a record writes after the seat and the verb. A last `...` stands for more of the same.
FORMS = {
    "draw": "CARD",
    **dict.fromkeys(("discard", "ignore", "stop", "fragment", "decline", "pass"), ""),
    "attract": "CARD...",
    "extinguish": "VALUE...",
    "move": "ROCKS",
    "steal": "SEAT TILE",
    "plant": "TREE CELL",
}


@dataclass(frozen=True)
class Event:
    """Seats count from 1, and a `reveal` has none. Each verb fills only the fields that it needs."""

    seat: int | None
    verb: str
    cards: tuple[str, ...] = ()
    fire: tuple[int, ...] = ()
    rocks: int | None = None
    victim: int | None = None
    tile: str | None = None
    tree: str | None = None
    cell: str | None = None
    # A record does not write these. They are known once the event is played.
    is_bonus: bool = field(default=False, compare=False)
    spent_on: str | None = field(default=None, compare=False)  # the card that a fragment removes or ignores

    @property
    def details(self) -> list[str]:
        fields = (*self.cards, *self.fire, self.rocks, self.victim, self.tile, self.tree, self.cell)
        return [str(detail) for detail in fields if detail is not None]

    @property
    def is_unfinished(self) -> bool:
        """Whether it is an action that has been begun, and still lacks a choice."""
        return self.verb not in ("draw", "reveal") and len(self.details) < len(FORMS[self.verb].split())

    def __str__(self) -> str:
        words = " ".join([self.verb, *self.details])
        return words if self.seat is None else f"{self.seat} {words}"


def _number(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", word):
        raise InputError(Value(word), " stands where a number belongs.")
    return int(word)


def _known(word: str, names: Sequence[str], what: str) -> str:
    if word not in names:
        raise InputError(f"there is no {what} ", Value(word), ". ", suggestion(word, names))
    return word


def fits(verb: str, details: Sequence[str]) -> bool:
    needed = len(FORMS[verb].split())
    return len(details) >= needed if FORMS[verb].endswith("...") else len(details) == needed


def event_from(seat: int, verb: str, details: Sequence[str]) -> Event:
    """Whether the rules know its cards and trees, and allow it, is for a replay to say."""
    if not fits(_known(verb, list(FORMS), "event"), details):
        raise InputError(f"this event is written '{f'SEAT {verb} {FORMS[verb]}'.strip()}'.")
    if verb == "extinguish":
        return Event(seat, verb, fire=tuple(map(_number, details)))
    if verb == "move":
        return Event(seat, verb, rocks=_number(details[0]))
    if verb == "steal":
        return Event(seat, verb, victim=_number(details[0]), tile=_known(details[1], ROUTE_NAMES, "victory tile"))
    if verb == "plant":
        return Event(seat, verb, tree=details[0], cell=_known(details[1], CELL_NAMES, "cell"))
    return Event(seat, verb, cards=tuple(details))


def parse_event(text: str) -> Event:
    words = [fold_name(word) for word in text.split()]
    if len(words) == 2 and words[0] == "reveal":
        return Event(None, "reveal", cards=(words[1],))
    if len(words) < 2 or words[0] == "reveal":
        raise InputError("an event is a seat and what it does, such as '1 draw bear', or 'reveal CARD'.")
    return event_from(_number(words[0]), words[1], words[2:])

"""Finding a point of a recorded game, as people name one."""

import re
from collections.abc import Iterator

from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Value
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import DRAWING

_POINT = re.compile(r"(?:event\W*(?P<event>\d{1,9})|(?P<round>\d{1,9})(?:\s*:\s*(?P<seat>\d{1,9}))?)?", re.ASCII)
_FORMS = "Write 7 for the start of round 7, 7:2 for seat 2's turn in it, or event=240 for just before that event."


def decisions_of(record: GameRecord) -> Iterator[tuple[int, Position]]:
    """The position before each event that is a player's choice, with that event's number."""
    replay = Replay(record)
    for number, event in enumerate(record.events, start=1):
        if replay.position.is_at_choice and not replay.due:
            yield number, replay.position
        replay.play(event)


def position_at(record: GameRecord, point: str) -> tuple[int, Position]:
    """Of a legal record, with the number of the next event. An empty `point` is the start of the last turn."""
    if not (named := _POINT.fullmatch(point.strip().lower())):
        raise InputError(Argument("position"), " is ", Value(point), f". {_FORMS}")
    wanted = {key: int(number) for key, number in named.groupdict().items() if number}
    starts: dict[tuple[int, int | None], tuple[int, Position]] = {}
    for number, position in decisions_of(record):
        if number == wanted.get("event"):
            return number, position
        game = position.game
        if (start := (game.round, None if game.decision == DRAWING else game.seat + 1)) not in starts:
            starts[start] = number, position.copy()
    if "event" in wanted:
        raise InputError(f"Event {wanted['event']} is no player's choice. The game has {len(record.events)} events.")
    if (start := (wanted["round"], wanted.get("seat")) if wanted else list(starts)[-1]) not in starts:
        rounds = [number for number, _ in starts]
        raise InputError(f"The game, of rounds {rounds[0]} to {rounds[-1]}, has no such choice as {point}. {_FORMS}")
    return starts[start]
